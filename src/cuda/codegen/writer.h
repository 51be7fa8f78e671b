// What the tile and the strip body share in writing source: lines, literals and arithmetic.
#pragma once

#include <fmt/core.h>

#include <optional>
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

// For the types that nodes are held as.
std::string_view scalar_type(SampleType type);
std::string literal(double value, SampleType type);

// "x", "x + 2" or "x - 2".
std::string plus(std::string_view name, int offset);

// A Channel of the kernel's input or output `slot`. Its samples are read as floats, unless `as` is an integer type.
std::string input_channel(const plan::Pass& pass, int slot, int channel, SampleType as = SampleType::kF32);
std::string output_channel(const plan::Pass& pass, int slot, int channel);

// A division by a constant takes three instructions, and a few more where the dividend's size must be checked.
enum class Division { kByReciprocal, kChecked, kOther };
Division division_of(const ir::Nodes& nodes, const ir::Node& node);

// An arithmetic node other than kStore, over operands of its own type.
std::string arithmetic(const ir::Nodes& nodes, const ir::Node& node, std::span<const std::string> operands);

// The clamps of a kStore, and whether what is left is small enough to be rounded by `biased`.
std::string clamped(const ir::Nodes& nodes, const ir::Node& store, std::string value);
bool rounds_by_bias(const ir::Node& store);

// The first step from `node`, held as `from`, to the type `to`; nothing if a cast does all. A comparison's
// f64 answer is never cast: sums of several that were gave wrong samples on an H200 with NVRTC 13.0.
struct Conversion {
  std::string_view function;
  SampleType gives;
};
std::optional<Conversion> special_conversion(const ir::Node& node, SampleType from, SampleType to);

// A value that is the same in each pixel of a scalar body, or everywhere, as `type`.
std::string scalar(const ir::Nodes& nodes, ir::NodeId id, SampleType type);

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
