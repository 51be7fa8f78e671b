#include "cuda/codegen/kernel_source.h"

#include <algorithm>

#include "cuda/codegen/bodies.h"
#include "cuda/codegen/writer.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {
namespace {

void write_arguments(Writer& out, const plan::Pass& pass, const Design& design) {
  out.open("struct Arguments");
  out.line("Layout layout;");
  for (size_t i = 0; i < pass.inputs.size(); ++i) out.line("Images in{};  // {}", i, to_string(pass.inputs[i]));
  for (size_t i = 0; i < pass.outputs.size(); ++i)
    out.line("Images out{};  // {}", i, to_string(pass.outputs[i].format));
  const std::vector<ir::Precision> uniforms = uniform_precisions(pass);
  for (size_t i = 0; i < uniforms.size(); ++i) out.line("{} uniform{};", real_type(uniforms[i]), i);
  for (size_t i = 0; i < design.tiles.borders.size(); ++i) out.line("Border border{};", i);
  for (size_t i = 0; i < pass.shifts().size(); ++i) out.line("SliceShift shift{};", i);
  out.close(";");
}

}  // namespace

std::vector<ir::Precision> uniform_precisions(const plan::Pass& pass) {
  std::vector<ir::Precision> precisions(pass.uniform_count);
  for (const ir::Node& node : pass.nodes) {
    // Stages of both precisions may read the count of frames.
    if (node.op == ir::Op::kUniform) precisions[node.index] = std::max(precisions[node.index], node.precision);
  }
  return precisions;
}

std::string kernel_source(const plan::Pass& pass, const Design& design) {
  Writer out;
  out.line("#include \"cuda/device/stack.cuh\"");
  if (design.strips) out.line("#include \"cuda/device/strip.cuh\"");
  const bool median = design.runs && design.runs->kind == RunPlan::Kind::kMedian;
  out.line("#include \"cuda/device/{}.cuh\"\n\nnamespace dwell::device {{\n",
           median ? "median" : (design.runs ? "runs" : "tile"));
  write_arguments(out, pass, design);
  out.append("\n" + (design.runs ? write_run_body(pass, *design.runs) : write_tile_body(pass, design.tiles)));
  if (design.strips) out.append("\n" + write_strip_body(pass, *design.strips));
  out.line("\n}}  // namespace dwell::device\n\nusing dwell::device::Arguments;\n");
  // No bound on registers: NVRTC 13.0 has been seen to mix up values in an f64 kernel that one forced to spill.
  out.open("extern \"C\" __global__ void __launch_bounds__({}) {}(const Arguments arguments)", device::kBlockThreads,
           kKernelName);
  out.line("dwell::device::follow_earlier_kernel();");
  out.line("dwell::device::Slice slice(arguments.layout.stack);");
  std::string body = fmt::format("{}(arguments, slice);", design.runs ? "runs" : "rim");
  if (design.strips)
    body = "blockIdx.x < unsigned(arguments.layout.rim[0].first_block) ? strips(arguments, slice) : " + body;
  if (pass.is_scan()) body = "for (; slice.t < unsigned(arguments.layout.stack.frames); ++slice.t) " + body;
  out.line("{}", body);
  out.close();
  return out.text();
}

}  // namespace dwell::cuda
