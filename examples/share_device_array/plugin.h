// A second shared library, with its own copy of the CUDA runtime and its own stream.
#pragma once

#include <dwell.hpp>

class __attribute__((visibility("default"))) Plugin {
 public:
  explicit Plugin(const dwell::Context& context);
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  ~Plugin();

  // Replaces each value, a whole number, with its remainder.
  void reduce(const dwell::Buffer& values, int modulus);

 private:
  const dwell::Context& context_;
  dwell::Stream stream_ = nullptr;
};
