// The device under test, and how deep to test it.
//
//   DWELL_DEVICE             cpu (the default), cuda or cuda:N
//   DWELL_TEST_DEPTH         full (the default), or sample: few kernels, small images and short loops; or every:
//                            also the cases of arrays that a GPU otherwise leaves to the CPU
//   DWELL_TEST_DRIVER_ONLY   1: a GPU without NVRTC is no reason to skip
//   DWELL_TEST_SEED          the first seed of the random pipelines
//   DWELL_TEST_RANDOM_COUNT  how many of them to run
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "suite/depth.h"
#include "support/abi.h"

namespace dwell::test {

std::string device();

// What dwell_device_info says of the GPU under test. Empty for the CPU.
std::string gpu_info(const char* key);

// Why the GPU that was asked for cannot be used; empty if it can, or if none was asked for.
const std::string& device_problem();

// A context that stays open from test to test, so that they share its kernels. Not for reading counters.
const Context& shared_context(const std::string& id = device(), const Settings& settings = {});

// dwell_release_all, after which shared contexts are opened anew.
void release_everything();

// A new context with fusion, strips and the pool on, whatever the environment says.
Context fresh_context();

// Skips when the device is missing.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;
};

// `Parameter` has a `name`.
template <class Parameter>
class DeviceTestWith : public DeviceTest, public testing::WithParamInterface<Parameter> {};

inline constexpr auto kByName = [](const auto& test) { return std::string(test.param.name); };

}  // namespace dwell::test
