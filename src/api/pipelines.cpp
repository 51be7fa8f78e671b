#include <algorithm>

#include "api/arguments.h"
#include "api/array_arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "lang/parser.h"
#include "ops/operator.h"
#include "runtime/process.h"
#include "runtime/run.h"
#include "runtime/user/kernel.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Buffer;
using runtime::Pipeline;

namespace {

template <class T>
std::string lines(const std::vector<T>& entries) {
  std::string text;
  for (const T& entry : entries) text += fmt::format("{}\n", entry);
  return text;
}

// Plans for a packed input and a packed result, and gives that result.
backend::View arrange_packed(runtime::Run& run, const Shape& input, const runtime::ResultAxes& axes) {
  const backend::View result = backend::View::packed(0, axes.of(run.output_shape(0)));
  run.arrange(backend::View::packed(0, input), std::span(&result, 1));
  return result;
}

std::string explain(Pipeline& pipeline, const Shape& input, const runtime::ResultAxes& axes, int32_t with_source) {
  runtime::Run run(pipeline, input);
  arrange_packed(run, input, axes);
  return run.explain(with_source != 0);
}

}  // namespace

dwell_status dwell_operator_count(int32_t* out) {
  return guarded(__func__, [&] { required(out, "out") = static_cast<int32_t>(ops::operators().size()); });
}

dwell_status dwell_operator_info(int32_t index, const char* key, char* text, int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const ops::Operator one = entry_at(ops::operators(), index);
    std::string arguments;
    for (const ops::Parameter& p : one.parameters)
      arguments += fmt::format("{}\t{}\t{}\t{}\n", p.name, p.kind, p.fallback, p.description);
    TextOut{text, text_bytes, out_bytes}.write(
        key, {{"name", one.name}, {"signature", one.signature()}, {"summary", one.summary}, {"arguments", arguments}});
  });
}

dwell_status dwell_pipeline_create(dwell_context context, const char* text, dwell_pipeline* out) {
  return guarded(__func__, [&] {
    const auto owner = find<runtime::Context>(context, "context");
    dwell_pipeline& handle = required(out, "out");
    const std::string_view checked = lang::checked_length(required_text(text, "text"));
    handle = add_handle(std::make_shared<Pipeline>(owner, std::string(checked)), context);
  });
}

dwell_status dwell_pipeline_clone(dwell_pipeline pipeline, dwell_pipeline* out) {
  return guarded(__func__, [&] {
    const auto original = find<Pipeline>(pipeline, "pipeline");
    dwell_pipeline& handle = required(out, "out");
    handle = add_handle(std::make_shared<Pipeline>(*original), pipeline);
  });
}

dwell_status dwell_pipeline_info(dwell_pipeline pipeline, const char* key, char* text, int64_t text_bytes,
                                 int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const ops::Interface& names = found->names();
    TextOut{text, text_bytes, out_bytes}.write(key, {{"values", lines(names.values)},
                                                     {"sliders", lines(names.sliders)},
                                                     {"inputs", lines(names.inputs)},
                                                     {"outputs", lines(names.outputs)},
                                                     {"text", found->text()},
                                                     {"kernels", lines(names.kernels)},
                                                     {"stateful", lines(names.stateful)},
                                                     {"columns", lines(names.columns)},
                                                     {"limits", lines(names.table_rows)},
                                                     {"orientations", lines(names.orientations)},
                                                     {"reads_c", names.reads_c ? "1" : "0"}});
  });
}

dwell_status dwell_pipeline_output_kind(dwell_pipeline pipeline, const char* output, int32_t* out_kind) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const size_t index = found->output_index(optional_text(output));
    required(out_kind, "out_kind") = static_cast<int32_t>(found->names().kinds[index]);
  });
}

dwell_status dwell_pipeline_set(dwell_pipeline pipeline, const char* name, double value) {
  return guarded(__func__, [&] { find<Pipeline>(pipeline, "pipeline")->set(required_text(name, "name"), value); });
}

dwell_status dwell_pipeline_bind(dwell_pipeline pipeline, const char* name, dwell_buffer buffer) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const std::string_view text = required_text(name, "name");
    found->bind(text, buffer == 0 ? nullptr : find<Buffer>(buffer, "buffer").get());
  });
}

dwell_status dwell_pipeline_bind_kernel(dwell_pipeline pipeline, const char* name, dwell_kernel kernel) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    found->bind_kernel(required_text(name, "name"),
                       kernel == 0 ? nullptr : find<runtime::Kernel>(kernel, "kernel")->code());
  });
}

dwell_status dwell_pipeline_reset_state(dwell_pipeline pipeline) {
  return guarded(__func__, [&] { find<Pipeline>(pipeline, "pipeline")->reset_state(); });
}

dwell_status dwell_pipeline_bind_state(dwell_pipeline pipeline, dwell_buffer buffer) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    found->bind_state(buffer == 0 ? nullptr : find<Buffer>(buffer, "buffer").get());
  });
}

dwell_status dwell_pipeline_prepare(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                    int32_t channels, const char* output, int32_t* out_type, int64_t* out_width,
                                    int64_t* out_height, int32_t* out_channels) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const Shape input = checked_shape(type, width, height, channels);
    const size_t index = found->output_index(optional_text(output));
    runtime::Run run(*found, input);
    arrange_packed(run, input, {});
    run.warm_up(1);
    ShapeOuts{out_type, out_width, out_height, out_channels}.write(run.output_shape(index));
  });
}

dwell_status dwell_pipeline_prepare_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                          const int64_t* extents, int32_t rank, const char* dst_axes,
                                          const char* output, int32_t* out_type, char* out_axes, int64_t out_axes_bytes,
                                          int64_t* out_extents, int32_t room) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const Shape input = ArrayArguments{type, axes, extents, nullptr, rank}.shape();
    const size_t index = found->output_index(optional_text(output));
    runtime::Run run(*found, input);
    const backend::View result = arrange_packed(run, input, result_axes(dst_axes));
    run.warm_up(1);
    ArrayOuts{out_type, out_axes, out_axes_bytes, out_extents, nullptr, room}.write(
        index == 0 ? result : backend::View::packed(0, run.output_shape(index)));
  });
}

dwell_status dwell_pipeline_explain(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height,
                                    int32_t channels, int32_t with_source, char* text, int64_t text_bytes,
                                    int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    TextOut{text, text_bytes, out_bytes}.write(
        explain(*found, checked_shape(type, width, height, channels), {}, with_source));
  });
}

dwell_status dwell_pipeline_explain_array(dwell_pipeline pipeline, int32_t type, const char* axes,
                                          const int64_t* extents, int32_t rank, const char* dst_axes,
                                          int32_t with_source, char* text, int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const Shape input = ArrayArguments{type, axes, extents, nullptr, rank}.shape();
    TextOut{text, text_bytes, out_bytes}.write(explain(*found, input, result_axes(dst_axes), with_source));
  });
}

dwell_status dwell_run(dwell_pipeline pipeline, dwell_buffer src, dwell_buffer dst) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const auto source = find<Buffer>(src, "src");
    runtime::run(*found, *source, *find<Buffer>(dst, "dst"));
  });
}

dwell_status dwell_process(dwell_pipeline pipeline, int32_t type, int64_t width, int64_t height, int32_t channels,
                           const void* src, int64_t src_bytes, int64_t src_stride, int32_t dst_type, void* dst,
                           int64_t dst_bytes, int64_t dst_stride) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    found->context()->await_backlog();
    runtime::process(
        *found,
        HostMemory{"src", type, src, src_bytes, src_stride}.holding(checked_shape(type, width, height, channels)),
        [&](const Shape& result) {
          return HostMemory{"dst", dst_type, dst, dst_bytes, dst_stride}.receiving(result);
        });
  });
}

dwell_status dwell_process_array(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                 const int64_t* strides, int32_t rank, const void* src, int64_t src_bytes,
                                 int32_t dst_type, const char* dst_axes, const int64_t* dst_extents,
                                 const int64_t* dst_strides, int32_t dst_rank, void* dst, int64_t dst_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    found->context()->await_backlog();
    const ArrayArguments target{dst_type, dst_axes, dst_extents, dst_strides, dst_rank, "dst_"};
    runtime::process(*found, ArrayArguments{type, axes, extents, strides, rank}.on_host("src", src, src_bytes),
                     [&](const Shape& result) { return target.receiving("dst", dst, dst_bytes, result); });
  });
}
