#include "suite/device.h"

#include <iostream>
#include <map>

namespace dwell::test {
namespace {

auto& shared_contexts() {
  static std::map<std::pair<std::string, Settings>, Context> contexts;
  return contexts;
}

std::string find_problem() {
  try {
    shared_context();
  } catch (const AbiError& error) {
    if (error.status() != DWELL_ERROR_NO_DEVICE || !device().starts_with("cuda")) throw;
    return error.what();
  }
  // A GPU opens without the NVRTC that most tests need.
  return setting("DWELL_TEST_DRIVER_ONLY") == "1" ? "" : gpu_info("problem");
}

}  // namespace

std::string device() { return setting("DWELL_DEVICE", "cpu"); }

std::string gpu_info(const char* key) {
  const std::string id = shared_context().info("id");
  if (id == "cpu") return "";
  return read_text(
      [&](auto... outs) { return dwell_device_info(1 + std::stoi(id.substr(id.find(':') + 1)), key, outs...); });
}

const std::string& device_problem() {
  static const std::string problem = find_problem();
  return problem;
}

const Context& shared_context(const std::string& id, const Settings& settings) {
  return shared_contexts().try_emplace({id, settings}, id, settings).first->second;
}

void release_everything() {
  check(dwell_release_all());
  shared_contexts().clear();
}

Context fresh_context() { return Context(device(), {{"DWELL_FUSE", ""}, {"DWELL_STRIPS", ""}, {"DWELL_POOL", ""}}); }

void DeviceTest::SetUp() {
  if (!device_problem().empty()) GTEST_SKIP();
  // An open context keeps the GPU initialised while a test opens and closes its own.
  shared_context();
}

}  // namespace dwell::test

int main(int argc, char** argv) {
  using namespace dwell::test;
  constexpr int kSkipped = 77;  // as CTest and Automake read it

  testing::InitGoogleTest(&argc, argv);
  if (const std::string depth = setting("DWELL_TEST_DEPTH", "full");
      depth != "full" && depth != "sample" && depth != "every") {
    std::cerr << "DWELL_TEST_DEPTH is " << depth << ", but must be full, sample or every\n";
    return 2;
  }
  const int result = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const bool no_device = result == 0 && tests.skipped_test_count() > 0 && !device_problem().empty();
  if (no_device) std::cout << "Nothing ran on " << device() << ": " << device_problem() << "\n";
  release_everything();
  return no_device ? kSkipped : result;
}
