#pragma once

#include <dwell.hpp>

// Owns the one array that the whole program works on.
class Field {
 public:
  static constexpr int kSide = 4096;
  static constexpr int kCount = kSide * kSide;
  static constexpr int kThreads = 256;
  static constexpr int kBlocks = kCount / kThreads;

  explicit Field(const dwell::Context& context);

  const dwell::Buffer& values() const { return values_; }

  void scale(float factor);

 private:
  dwell::Buffer values_;
};
