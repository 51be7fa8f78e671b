#include "cuda/codegen/kernel_source.h"

#include <algorithm>

#include "cuda/codegen/bodies.h"
#include "cuda/codegen/tally_writer.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {
namespace {

void write_arguments(Writer& out, const plan::Pass& pass, const Schedule& schedule) {
  out.open("struct Arguments");
  out.line("Layout layout;");
  if (schedule.strips_do_all()) out.line("LaneLayout lanes;");
  for (size_t i = 0; i < pass.inputs.size(); ++i) out.line("Images in{};  // {}", i, to_string(pass.inputs[i]));
  for (size_t i = 0; i < pass.outputs.size(); ++i)
    out.line("Images out{};  // {}", i, to_string(pass.outputs[i].format));
  const std::vector<ir::Precision> uniforms = uniform_precisions(pass);
  for (size_t i = 0; i < uniforms.size(); ++i) out.line("{} uniform{};", scalar_type(ir::float_type(uniforms[i])), i);
  for (size_t i = 0; i < schedule.tiles.borders.size(); ++i) out.line("Border border{};", i);
  for (size_t i = 0; i < pass.shifts().size(); ++i) out.line("SliceShift shift{};", i);
  TallyWriter(pass).write_arguments(out);
  out.close(";");
}

std::vector<std::string_view> headers_of(const Schedule& schedule) {
  if (schedule.strips_do_all()) return {"border_strip"};
  if (schedule.runs() != nullptr) return {schedule.runs()->kind == RunPlan::Kind::kMedian ? "median" : "runs", "stack"};
  if (schedule.strips() != nullptr) return {"stack", "strip", "tile"};
  return {"stack", "tile"};
}

void write_calls(Writer& out, const plan::Pass& pass, const Schedule& schedule) {
  if (schedule.strips_do_all()) return out.line("strips(arguments);");
  out.line("dwell::device::Slice slice({});", schedule.one_slice ? "0, 0, 0, 1" : "arguments.layout.stack");
  if (pass.launches() > 1) out.line("if (arguments.finishes) return finish(arguments, slice);");
  if (pass.is_scan()) out.open("for (; slice.t < unsigned(arguments.layout.stack.frames); ++slice.t)");
  if (pass.measures()) out.line("dwell::device::Tallies tallies(arguments, slice);");
  const std::string given = fmt::format("(arguments, slice{})", TallyWriter(pass).argument());
  out.line("{}{}{};",
           schedule.strips() != nullptr
               ? "blockIdx.x < unsigned(arguments.layout.tiles[0].first_block) ? strips" + given + " : "
               : "",
           schedule.runs() != nullptr ? "runs" : "tiles", given);
  if (pass.measures()) out.line("commit_all(tallies);");
  if (pass.measures() && pass.is_scan()) out.line("__syncthreads();");
  if (pass.is_scan()) out.close();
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

std::string kernel_source(const plan::Pass& pass, const Schedule& schedule) {
  Writer out;
  for (const std::string_view header : headers_of(schedule)) out.line("#include \"cuda/device/{}.cuh\"", header);
  if (pass.measures()) out.line("#include \"cuda/device/tallies.cuh\"");
  out.line("\nnamespace dwell::device {{\n");
  write_arguments(out, pass, schedule);
  TallyWriter(pass).write_types(out);
  if (schedule.runs() != nullptr) out.append("\n" + write_run_body(pass, *schedule.runs()));
  if (schedule.runs() == nullptr && !schedule.strips_do_all()) out.append("\n" + write_tile_body(pass, schedule.tiles));
  if (schedule.strips() != nullptr) out.append("\n" + write_strip_body(pass, *schedule.strips()));
  out.line("\n}}  // namespace dwell::device\n\nusing dwell::device::Arguments;\n");
  // No bound on registers: NVRTC 13.0 has been seen to mix up values in an f64 kernel that one forced to spill.
  out.open("extern \"C\" __global__ void __launch_bounds__({}) {}(const Arguments arguments)", device::kBlockThreads,
           kKernelName);
  out.line("dwell::device::follow_earlier_kernel();");
  write_calls(out, pass, schedule);
  out.close();
  return out.text();
}

}  // namespace dwell::cuda
