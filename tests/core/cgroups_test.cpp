// A container's limits, read from files laid out as Linux has them.
#include "base/platform/cgroups.h"

#include "scratch_folder.h"

namespace dwell {
namespace {

class Limits : public ScratchFolder {
 protected:
  void join_version_2(const std::string& group) const {
    write("proc/self/cgroup", "0::" + group + "\n");
    write("proc/self/mountinfo",
          "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
          "30 21 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  }

  [[nodiscard]] platform::ControlGroups read() const { return platform::ControlGroups(root_); }
};

TEST_F(Limits, AreAbsentWithoutFilesOrWithoutNumbers) {
  EXPECT_EQ(read().cores(), std::nullopt);
  join_version_2("/");
  for (const char* text : {"max 100000\n", "", "\n", "-1\n", "many\n", "99999999999999999999999\n"}) {
    write("sys/fs/cgroup/cpu.max", text);
    write("sys/fs/cgroup/memory.max", text);
    EXPECT_EQ(read().cores(), std::nullopt) << text;
    EXPECT_EQ(read().memory(), std::nullopt) << text;
    EXPECT_EQ(read().memory_left(), std::nullopt) << text;
  }
}

TEST_F(Limits, AQuotaIsRoundedUpToWholeCores) {
  join_version_2("/");
  for (const auto& [text, cores] : {std::pair{"1000 100000\n", 1}, {"200000 100000\n", 2}, {"125000 50000\n", 3}}) {
    write("sys/fs/cgroup/cpu.max", text);
    EXPECT_EQ(read().cores(), cores) << text;
  }
}

TEST_F(Limits, TheTightestOfNestedGroupsCounts) {
  join_version_2("/pods/pod:1/box");
  write("sys/fs/cgroup/pods/cpu.max", "300000 100000\n");
  write("sys/fs/cgroup/pods/pod:1/box/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/pods/memory.max", "9000\n");
  write("sys/fs/cgroup/pods/pod:1/memory.max", "5000\n");
  write("sys/fs/cgroup/pods/pod:1/box/memory.max", "max\n");
  write("sys/fs/cgroup/pods/another/memory.max", "1\n");
  EXPECT_EQ(read().cores(), 3);
  EXPECT_EQ(read().memory(), 5000);

  write("sys/fs/cgroup/pods/pod:1/memory.current", "4900\n");
  write("sys/fs/cgroup/pods/pod:1/memory.stat", "anon 1900\nfile 3000\nactive_file 1000\ninactive_file 2000\n");
  EXPECT_EQ(read().memory_left(), 3100) << "cached files give way";
  write("sys/fs/cgroup/pods/memory.current", "8800\n");
  EXPECT_EQ(read().memory_left(), 200) << "a neighbour fills the group above";
  write("sys/fs/cgroup/pods/memory.current", "9100\n");
  EXPECT_EQ(read().memory_left(), 0);
}

TEST_F(Limits, Version1IsReadWhereOnlyTheContainersPartIsMounted) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/a b/job\n3:cpu,cpuacct:/docker/a b\n0::/\n");
  write("proc/self/mountinfo",
        "31 30 0:27 /docker/a\\040b /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n"
        "32 30 0:28 /docker/a\\040b /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
        "33 30 0:28 /docker/foreign /mnt/foreign ro - cgroup cgroup rw,memory\n"
        "34 30 0:29 / /sys/fs/cgroup/unified ro - cgroup2 cgroup2 rw\n");
  write("mnt/foreign/memory.limit_in_bytes", "1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(read().cores(), std::nullopt);
  EXPECT_EQ(read().memory(), std::nullopt);

  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
  write("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 8000\n");
  EXPECT_EQ(read().cores(), 2);
  EXPECT_EQ(read().memory(), 8000);

  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "6000\n");
  write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  EXPECT_EQ(read().memory(), 6000);
  EXPECT_EQ(read().memory_left(), 1500);
}

}  // namespace
}  // namespace dwell
