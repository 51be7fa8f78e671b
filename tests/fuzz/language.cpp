// Any text is refused with a message, or gives the same samples fused and stage by stage.
// An input is four bytes, which choose the array, the bound buffers and the $values, and then the text.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <list>
#include <sstream>

#include "support/arrays.h"

namespace dwell::test {
namespace {

struct Job {
  ArrayShape shape;
  uint8_t buffers;
  uint8_t values;
  std::string text;
};

constexpr size_t kHeadBytes = 4;

Job job_from(std::span<const uint8_t> bytes) {
  constexpr std::array kWidths{6, 1, 2, 3, 8, 15, 20, 33};
  constexpr std::array kHeights{4, 1, 2, 7};
  constexpr std::array kAxes{"yxc", "zyxc", "xc", "tyxc", "tzcyx", "xczt", "cyx", "zyxc"};
  constexpr size_t kTypes = reference::kTypes.size();
  ArrayShape shape{kAxes[bytes[1] / 32], {reference::kTypes[bytes[0] % kTypes], kWidths[bytes[1] % 8]}};
  shape.slice.channels = static_cast<int>(bytes[0] / kTypes % 6 + 1);
  if (shape.has('y')) shape.slice.height = kHeights[bytes[1] / 8 % 4];
  if (shape.has('z')) shape.depth = bytes[1] / 32 == kAxes.size() - 1 ? 1 : 3;
  if (shape.has('t')) shape.frames = 2;
  return {
      shape, bytes[2], bytes[3], {bytes.begin() + kHeadBytes, std::find(bytes.begin() + kHeadBytes, bytes.end(), 0)}};
}

// What an image, a map of positions, taps, a matrix, a table or a number may look like, with or without depth.
ArrayShape bound_shape(const ArrayShape& array, int choice) {
  const Shape& input = array.slice;
  const std::array<Shape, 8> shapes{{input,
                                     {Type::kF32, input.width, input.height, 1},
                                     {Type::kF32, input.width, input.height, 2},
                                     {Type::kF32, 3, 3, 1},
                                     {Type::kF64, 3, 2, 1},
                                     {Type::kU8, 5, 1, 1},
                                     {Type::kI32, 4, 1, input.channels},
                                     {Type::kU16, 1, 1, 1}}};
  return {"zyxc", shapes[choice % shapes.size()], choice % 16 < 8 ? 1 : 3};
}

double value_of(int choice) {
  constexpr std::array<double, 16> kValues{2,     1,    0,      0.5,  3,          7,   -1,       -0.25,
                                           255.5, 1e-9, 5e-324, 1e30, 2147483648, NAN, INFINITY, -INFINITY};
  return kValues[choice % kValues.size()];
}

std::vector<std::string> names(const Pipeline& pipeline, const char* key) {
  std::vector<std::string> all;
  std::istringstream lines(pipeline.info(key));
  for (std::string name; std::getline(lines, name);) all.push_back(name);
  return all;
}

// A few bytes may rightly ask for hours of work. Only a repeat whose count or limit is a digit or a $value is run; the
// larger values above are beyond a count's range.
bool is_brief(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  int loops = 0;
  for (size_t at = text.find("repeat"); at != std::string::npos; at = text.find("repeat", at + 1)) {
    constexpr std::string_view kLimit = "stable, limit=";
    std::string rest = text.substr(at + std::size("repeat") - 1, 4 + kLimit.size()) + "    ";
    if (rest.compare(1, kLimit.size(), kLimit) == 0) rest.erase(1, kLimit.size());
    const bool small = rest[0] == '(' && (rest[1] == '$' ? rest[3] : rest[2]) == ')';
    if (!small || ++loops > 2) return false;
  }
  return true;
}

Context open_capped(const char* fuse) {
  constexpr int64_t kCap = 128 << 10;
  Context context("cpu", {{"DWELL_FUSE", fuse}, {"DWELL_POOL", "0"}, {"DWELL_THREADS", "1"}});
  check(dwell_pool_set_cap(context.id(), kCap));
  return context;
}

[[noreturn]] void report(const Job& job, const std::string& fault) {
  std::cerr << "On " << describe(job.shape) << ", the text\n" << job.text << "\nfails: " << fault << "\n";
  std::abort();
}

// The result and each output, after a second frame if the first was taken. Empty if the job was refused or not run.
// A run that was right in one context must not be found wrong in another.
std::vector<Array> results(const Context& context, const Job& job, bool was_right) try {
  const Pipeline pipeline(context, job.text);
  int count = 0;
  for (const std::string& name : names(pipeline, "values")) pipeline.set(name, value_of(job.values >> count++ % 2 * 4));
  const auto bind = [&](const std::string& name, ArrayMemory& memory) {
    check(dwell_pipeline_bind(pipeline.id(), name.c_str(), memory.move_to(context)));
  };
  count = 0;
  for (const std::string& name : names(pipeline, "inputs")) {
    const ArrayShape shape = bound_shape(job.shape, job.buffers >> count++ % 2 * 4);
    ArrayMemory memory(filled(shape, harsh, job.buffers), shape.axes);
    bind(name, memory);
  }

  std::list<ArrayMemory> outputs;
  const auto add_output = [&](const std::string& name) -> ArrayMemory& {
    const ArrayShape shape = prepare(pipeline, job.shape, "", name);
    // The device refuses a large one before the host makes its copy.
    check(dwell_buffer_create_array(context.id(), code(shape.slice.type), shape.axes.c_str(), shape.extents().data(),
                                    static_cast<int32_t>(shape.axes.size()), Handle().out()));
    return outputs.emplace_back(filled(shape, noise, 0), shape.axes);
  };
  const dwell_buffer result = add_output("").move_to(context);
  int64_t bytes = 0;
  check(dwell_pipeline_explain_array(pipeline.id(), code(job.shape.slice.type), job.shape.axes.c_str(),
                                     job.shape.extents().data(), static_cast<int32_t>(job.shape.axes.size()), nullptr,
                                     1, nullptr, 0, &bytes));
  for (const std::string& name : names(pipeline, "outputs")) bind(name, add_output(name));
  if (!is_brief(job.text)) return {};
  for (const int frame : {1, 2}) {
    ArrayMemory source(filled(job.shape, harsh, job.values + frame), job.shape.axes);
    check(dwell_run(pipeline.id(), source.move_to(context), result));
  }

  std::vector<Array> arrays;
  arrays.reserve(outputs.size());
  for (const ArrayMemory& output : outputs) arrays.push_back(output.array());
  return arrays;
} catch (const AbiError& error) {
  constexpr std::array kRefusals{DWELL_ERROR_ARGUMENT, DWELL_ERROR_SHAPE, DWELL_ERROR_PIPELINE, DWELL_ERROR_MEMORY,
                                 DWELL_ERROR_NEEDS_GPU};
  if (error.status() == DWELL_ERROR_RESULT && !was_right) return {};
  if (std::ranges::count(kRefusals, error.status()) == 0) report(job, error.what());
  return {};
}

void try_text(const Job& job) {
  static const Context kFusing = open_capped("1");
  static const Context kStepping = open_capped("0");
  const std::vector<Array> fused = results(kFusing, job, /*was_right=*/false);
  if (kFusing.counter("bytes_in_use") != 0) report(job, "memory is still in use");
  if (fused.empty()) return;
  const std::vector<Array> stepped = results(kStepping, job, /*was_right=*/true);
  for (size_t i = 0; i < stepped.size(); ++i) {
    if (const auto same = same_bits(fused[i], stepped[i]); !same) report(job, same.message());
  }
}

}  // namespace
}  // namespace dwell::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= dwell::test::kHeadBytes) dwell::test::try_text(dwell::test::job_from({data, size}));
  return 0;
}
