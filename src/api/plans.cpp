#include "api/arguments.h"
#include "api/array_arguments.h"
#include "api/barrier.h"
#include "api/handles.h"
#include "plan/alignment.h"
#include "plan/demands.h"
#include "plan/footprint.h"

using namespace dwell;
using namespace dwell::api;
using runtime::Pipeline;

namespace {

Axis axis_to_cut(const char* axis) {
  const std::string_view given = required_text(axis, "axis");
  if (given.size() == 1 && std::string_view("tzyx").find(given) != std::string_view::npos) return Axis{given.front()};
  fail(DWELL_ERROR_ARGUMENT, "axis is '{}', but must be t, z, y or x", given);
}

}  // namespace

dwell_status dwell_pipeline_declare_input(dwell_pipeline pipeline, const char* name, int32_t type, const char* axes,
                                          const int64_t* extents, int32_t rank) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    found->declare(required_text(name, "name"), ArrayArguments{type, axes, extents, nullptr, rank}.shape());
  });
}

dwell_status dwell_pipeline_plan_output(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                        int32_t rank, const char* dst_axes, const char* output, int32_t* out_type,
                                        char* out_axes, int64_t out_axes_bytes, int64_t* out_extents, int32_t room,
                                        int32_t* out_aligned) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const Shape input = ArrayArguments{type, axes, extents, nullptr, rank}.shape();
    const size_t index = found->output_index(optional_text(output));
    const auto [variant, inputs] = found->outline(input);
    const ir::ImageId image = variant->graph().outputs[index];
    const Shape shape = result_axes(index == 0 ? dst_axes : nullptr).of(variant->shape(image, inputs));
    const bool is_image = found->names().kinds[index] == ops::OutputKind::kImage;
    int32_t aligned = 0;
    for (int place = 0; place < shape.axes.rank(); ++place) {
      const Axis axis = shape.axes[place];
      const bool is_position = is_image || (axis != Axis::kY && axis != Axis::kX);
      const bool same_length = shape.extents()[axis] == input.extents()[axis];
      if (is_position && same_length && plan::stays_aligned(variant->graph(), image, axis)) aligned |= 1 << place;
    }
    ArrayOuts{out_type, out_axes, out_axes_bytes, out_extents, nullptr, room}.write(backend::View::packed(0, shape));
    if (out_aligned != nullptr) *out_aligned = aligned;
  });
}

dwell_status dwell_pipeline_plan_reach(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                       int32_t rank, const char* axis, int64_t* out_before, int64_t* out_after,
                                       char* text, int64_t text_bytes, int64_t* out_bytes) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const auto outline = found->outline(ArrayArguments{type, axes, extents, nullptr, rank}.shape());
    const plan::Margin margin = plan::demands_along(outline.variant->graph(), axis_to_cut(axis)).margin;
    if (text != nullptr || text_bytes != 0 || out_bytes != nullptr)
      TextOut{text, text_bytes, out_bytes}.write(margin.whole);
    if (out_before != nullptr) *out_before = margin.whole.empty() ? margin.before : -1;
    if (out_after != nullptr) *out_after = margin.whole.empty() ? margin.after : -1;
  });
}

dwell_status dwell_pipeline_plan_input(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                       int32_t rank, const char* name, const char* axis, int32_t* out_by_pixel,
                                       int32_t* out_as_whole) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const auto image = static_cast<ir::ImageId>(1 + found->input_index(required_text(name, "name")));
    const auto outline = found->outline(ArrayArguments{type, axes, extents, nullptr, rank}.shape());
    const plan::Demands demands = plan::demands_along(outline.variant->graph(), axis_to_cut(axis));
    if (out_by_pixel != nullptr) *out_by_pixel = demands.by_pixel.contains(image) ? 1 : 0;
    if (out_as_whole != nullptr) *out_as_whole = demands.as_whole.contains(image) ? 1 : 0;
  });
}

dwell_status dwell_pipeline_plan_pixel(dwell_pipeline pipeline, int32_t type, const char* axes, const int64_t* extents,
                                       int32_t rank, const char* output, double* out_width, double* out_height,
                                       int32_t* out_transposed, int32_t* out_counted) {
  return guarded(__func__, [&] {
    const auto found = find<Pipeline>(pipeline, "pipeline");
    const size_t index = found->output_index(optional_text(output));
    const auto outline = found->outline(ArrayArguments{type, axes, extents, nullptr, rank}.shape());
    const ir::Graph& graph = outline.variant->graph();
    const plan::Footprint pixel = plan::footprint_of(
        graph, graph.outputs[index], [&](ir::ImageId image) { return outline.variant->size(image, outline.inputs); });
    const auto bit = [&](Axis axis, int32_t value) { return pixel.counted.contains(axis) ? value : 0; };
    if (out_width != nullptr) *out_width = pixel.width;
    if (out_height != nullptr) *out_height = pixel.height;
    if (out_transposed != nullptr) *out_transposed = pixel.transposed ? 1 : 0;
    if (out_counted != nullptr)
      *out_counted = bit(Axis::kX, DWELL_COUNTED_X) | bit(Axis::kY, DWELL_COUNTED_Y) | bit(Axis::kZ, DWELL_COUNTED_Z);
  });
}
