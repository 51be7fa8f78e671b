// The real NVRTC in this process, with no GPU: what it leaves of the host, and where its files come from.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "base/platform/paths.h"
#include "cuda/compiler.h"
#include "scratch_folder.h"

namespace dwell {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

constexpr const char* kHalves = "#include <cuda_fp16.h>\n__global__ void k(__half* v) { *v = __float2half(1.5f); }";

cuda::Compiler find_nvrtc() { return {13000, 90}; }

std::string failure_of(const std::string& source) {
  const cuda::Compiler compiler = find_nvrtc();
  std::vector<std::string> options;
  for (const std::string& folder : compiler.include_folders()) options.push_back("-I" + folder);
  const cuda::Compiler::Answer answer = compiler.run({source, "kernel.cu", {}, options, {}});
  return answer.failure.empty() ? "" : answer.failure + answer.log;
}

void compile() { EXPECT_EQ(failure_of("__global__ void k(float* v) { *v = sqrtf(*v) * 1.5f; }"), ""); }

std::atomic<int> signals_heard{0};

void listen_for(int number) {
  struct sigaction action {};
  action.sa_sigaction = [](int, siginfo_t*, void*) { ++signals_heard; };
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaddset(&action.sa_mask, SIGUSR2);
  sigaction(number, &action, nullptr);
}

bool is_listening(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return (action.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART)) == (SA_SIGINFO | SA_ONSTACK) &&
         sigismember(&action.sa_mask, SIGUSR2) == 1 && sigismember(&action.sa_mask, number) == 0;
}

// Repeats `step` on this thread while two others compile.
void while_compiling(const std::function<void()>& step) {
  std::atomic<int> running{2};
  const auto work = [&] { compile(), --running; };
  const std::jthread first(work);
  const std::jthread second(work);
  for (; running > 0; std::this_thread::sleep_for(std::chrono::microseconds(200))) step();
}

class RealNvrtc : public ScratchFolder {
 protected:
  void SetUp() override {
    if (!platform::setting("DWELL_NVRTC")) GTEST_SKIP() << "DWELL_NVRTC does not name an NVRTC";
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  // Only a process's first compilation touches signals.
  static void in_a_new_process(const std::function<void()>& body) {
    EXPECT_EXIT((body(), std::_Exit(HasFailure() ? 1 : 0)), testing::ExitedWithCode(0), "");
  }
};

TEST_F(RealNvrtc, LeavesHandlersLocaleAndLimitsAsTheyWere) {
  in_a_new_process([] {
    for (const int number : {SIGINT, SIGTERM, SIGXFSZ}) listen_for(number);
    ASSERT_NE(std::setlocale(LC_ALL, "C.UTF-8"), nullptr);
    rlimit seconds{};
    getrlimit(RLIMIT_CPU, &seconds);
    seconds.rlim_cur = 500;
    ASSERT_EQ(setrlimit(RLIMIT_CPU, &seconds), 0);
    compile();
    EXPECT_NE(failure_of("no kernel"), "");
    for (const int number : {SIGINT, SIGTERM, SIGXFSZ}) EXPECT_TRUE(is_listening(number)) << number;
    EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "C.UTF-8");
    EXPECT_EQ(uselocale(nullptr), LC_GLOBAL_LOCALE);
    getrlimit(RLIMIT_CPU, &seconds);
    EXPECT_EQ(seconds.rlim_cur, 500);
  });
}

TEST_F(RealNvrtc, EverySignalOnAnotherThreadReachesTheHostAtOnce) {
  in_a_new_process([] {
    for (const int number : {SIGINT, SIGTERM}) listen_for(number);
    int sent = 0;
    while_compiling([&] {
      std::raise(sent++ % 2 == 0 ? SIGINT : SIGTERM);
      ASSERT_EQ(signals_heard, sent);
    });
    EXPECT_GT(sent, 0);
  });
}

TEST_F(RealNvrtc, AHandlerInstalledMeanwhileStays) {
  in_a_new_process([] {
    int turn = 0;
    sighandler_t installed = SIG_DFL;
    const auto swap_handler = [&] {
      const sighandler_t next = ++turn % 2 == 0 ? +[](int) { ++signals_heard; } : SIG_IGN;
      EXPECT_EQ(std::signal(SIGTERM, next), std::exchange(installed, next));
    };
    while_compiling(swap_handler);
    swap_handler();
  });
}

TEST_F(RealNvrtc, LoadsNothingFromTheWorkingFolder) {
  in_a_new_process([this] {
    for (const char* name : {"libpthread.so.0", "librt.so.1", "libdl.so.2"}) write(name, "no library");
    fs::current_path(root_);
    compile();
    fs::remove_all(root_);
  });
}

TEST_F(RealNvrtc, FindsTheToolkitsHeadersFromAnywhere) {
  if (!fs::exists("/usr/local/cuda/include/cuda_fp16.h")) GTEST_SKIP() << "no toolkit is installed";
  EXPECT_EQ(failure_of(kHalves), "");
}

// The versions are beyond any that the machine has.
class Headers : public ScratchFolder {
 protected:
  Headers() { setenv("CUDA_PATH", (root_ / "toolkit").c_str(), 1); }
  ~Headers() override { unsetenv("CUDA_PATH"); }

  void install_runtime(const std::string& folder, int version) const {
    write(folder + "/include/cuda_fp16.h");
    write(folder + "/include/cuda_runtime_api.h", "// API\n#define CUDART_VERSION  " + std::to_string(version) + "\n");
  }

  void install_all(const std::string& folder, int version) const {
    install_runtime(folder, version);
    write(folder + "/include/cuda/std/limits");
    write(folder + "/include/crt/mma.h");
  }

  [[nodiscard]] cuda::ToolkitHeaders find(const std::string& wheel) const {
    return cuda::find_toolkit_headers(root_ / wheel / "lib/libnvrtc.so", 40020);
  }

  [[nodiscard]] std::string include(const std::string& folder) const { return root_ / folder / "include"; }
};

TEST_F(Headers, AWheelTakesTheToolkitsUntilItHasAWholeSetOfItsOwn) {
  install_all("toolkit", 40000);
  const cuda::ToolkitHeaders borrowed = find("nvidia/cu40");
  EXPECT_THAT(borrowed.folders, ElementsAre(include("toolkit")));
  EXPECT_FALSE(borrowed.want_another_nvrtc);
  install_runtime("nvidia/cu40", 40020);
  EXPECT_THAT(find("nvidia/cu40").folders, ElementsAre(include("toolkit"), include("nvidia/cu40")));
  install_all("nvidia/cu40", 40020);
  EXPECT_THAT(find("nvidia/cu40").folders, ElementsAre(include("nvidia/cu40"), include("toolkit")));
}

TEST_F(Headers, WheelsInFoldersOfTheirOwnAreJoinedButNotWithAnotherMajorVersion) {
  install_all("toolkit", 41000);
  install_runtime("nvidia/cuda_runtime", 40010);
  write("nvidia/cuda_cccl/include/cuda/std/limits");
  EXPECT_THAT(find("nvidia/cuda_nvrtc").folders,
              ElementsAre(include("nvidia/cuda_runtime"), include("nvidia/cuda_cccl")));
  EXPECT_TRUE(find("nvidia/cuda_nvrtc").want_another_nvrtc);
  write("nvidia/cuda_nvcc/include/crt/mma.h");
  EXPECT_FALSE(find("nvidia/cuda_nvrtc").want_another_nvrtc);
}

TEST_F(Headers, AnotherVersionInTheSamePlaceHasAnotherFingerprint) {
  install_all("toolkit", 40000);
  const std::string earlier = find("wheel").fingerprint;
  EXPECT_EQ(find("wheel").fingerprint, earlier);
  install_all("toolkit", 40010);
  EXPECT_NE(find("wheel").fingerprint, earlier);
}

TEST_F(Headers, ARelativeToolkitIsIgnored) {
  install_all("toolkit", 40000);
  const std::string relative = fs::relative(root_ / "toolkit");
  setenv("CUDA_PATH", relative.c_str(), 1);
  EXPECT_THAT(find("wheel").folders, Not(Contains(include("toolkit"))));
  EXPECT_THAT(platform::nvrtc_folders(), Not(Contains(relative + "/lib64")));
}

}  // namespace
}  // namespace dwell
