// What the tile and the strip body share in writing source: lines, literals and arithmetic.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <utility>

#include "plan/pass.h"

namespace dwell::cuda {

class Writer {
 public:
  explicit Writer(int depth = 0) : depth_(depth) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += std::string(2 * depth_, ' ') + fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  // A line and its opening brace.
  template <class... Args>
  void open(fmt::format_string<Args...> format, Args&&... args) {
    line("{} {{", fmt::format(format, std::forward<Args>(args)...));
    ++depth_;
  }

  void close(std::string_view after = "") {
    --depth_;
    line("}}{}", after);
  }

  void append(const std::string& text) { text_ += text; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  int depth_;
};

std::string_view real_type(ir::Precision precision);
std::string literal(double value, ir::Precision precision);

// "x", "x + 2" or "x - 2".
std::string plus(std::string_view name, int offset);

// A Channel of the kernel's input or output `slot`.
std::string input_channel(const plan::Pass& pass, int slot, int channel);
std::string output_channel(const plan::Pass& pass, int slot, int channel);

// Whether a node is a division that takes three instructions.
bool divides_by_reciprocal(const ir::Nodes& nodes, const ir::Node& node);

// An arithmetic node other than kStore, over operands of its own type.
std::string arithmetic(const ir::Nodes& nodes, const ir::Node& node, std::span<const std::string> operands);

// The clamps of a kStore, and whether what is left is small enough to be rounded by `biased`.
std::string clamped(const ir::Nodes& nodes, const ir::Node& store, std::string value);
bool rounds_by_bias(const ir::Node& store);

// A value that is the same in each pixel of a scalar body, or everywhere, in `precision`. A comparison's f64 answer
// becomes a float by `truth`: sums of several that were converted gave wrong samples on an H200 with NVRTC 13.0.
std::string scalar(const ir::Nodes& nodes, ir::NodeId id, ir::Precision precision);

// Defines a node that reads no window as one number. x and y are in scope if it varies.
void write_scalar(Writer& out, const plan::Pass& pass, ir::NodeId id);

// Defines source0, result0 and so on: the images of the block's slice.
void write_images(Writer& out, const plan::Pass& pass);

// Stores one pixel of each output that is not measured. x, y and its nodes are in scope.
void write_pixel(Writer& out, const plan::Pass& pass);

// Defines the nodes that do not vary.
void write_uniforms(Writer& out, const plan::Pass& pass);

// `sum` continued by one tap, or started by it if `sum` is empty.
std::string add_tap(const ir::Node& weight, const std::string& weight_text, const std::string& sample,
                    const std::string& sum);

// The same for a window that is no tap sum.
std::string add_sample(ir::Op op, const std::string& sample, const std::string& result);

}  // namespace dwell::cuda
