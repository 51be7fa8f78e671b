#include "api/array_arguments.h"

#include <algorithm>

#include "api/arguments.h"
#include "base/text.h"
#include "runtime/pinned.h"

namespace dwell::api {
namespace {

Axes checked_axes(const char* text, std::string_view prefix) {
  const Axes axes = checked_letters(text, prefix);
  if (axes.has(Axis::kX)) return axes;
  fail(DWELL_ERROR_SHAPE, "{}axes is '{}', but every array has an x; a signal is x, and a batch of them tx", prefix,
       axes.letters());
}

// Those that `axes` lacks are `others`.
PerAxis per_axis(const Axes& axes, const int64_t* numbers, int32_t rank, PerAxis others, std::string_view prefix,
                 std::string_view name) {
  if (rank != axes.rank()) {
    fail(DWELL_ERROR_SHAPE, "{0}axes is '{1}', but {0}rank is {2}; there is one number for each letter", prefix,
         axes.letters(), rank);
  }
  if (numbers == nullptr) fail(DWELL_ERROR_ARGUMENT, "{}{} is null; pass a number for each axis", prefix, name);
  for (int i = 0; i < rank; ++i) others[axes[i]] = numbers[i];
  return others;
}

// From the shortest stride up, each must step over all that the shorter ones reach.
void require_apart(const backend::View& view, std::string_view prefix) {
  const PerAxis extents = view.shape.extents();
  std::array axes = kAllAxes;
  std::ranges::sort(axes, {}, [&](Axis axis) { return view.strides[axis]; });
  int64_t reached = info(view.shape.format.type).bytes;
  for (const Axis axis : axes) {
    const int64_t stride = view.strides[axis];
    if (extents[axis] == 1) continue;
    if (stride < reached) {
      fail(DWELL_ERROR_SIZE,
           "{}strides gives {} for the {} of {}, which {}: it must be at least {}; strides count bytes", prefix, stride,
           letter(axis), to_string(view.shape), stride < 0 ? "runs backwards" : "makes samples overlap", reached);
    }
    if (stride > runtime::kBeyondAnyDevice / extents[axis]) {
      fail(DWELL_ERROR_SIZE, "{}strides gives {} for the {} of {}, which is larger than any memory", prefix, stride,
           letter(axis), to_string(view.shape));
    }
    reached += (extents[axis] - 1) * stride;
  }
}

}  // namespace

Axes checked_letters(const char* text, std::string_view prefix) {
  const std::string_view given = required_text(text, fmt::format("{}axes", prefix));
  const std::string letters = lower_case(given);
  const auto refuse = [&](std::string_view why) {
    fail(DWELL_ERROR_SHAPE, "{}axes is '{}', but {}", prefix, leading(given, 16), why);
  };
  if (letters.empty() || letters.find_first_not_of("tzyxc") != std::string::npos)
    refuse("must be letters of t (frames), z, y, x and c (channels), as in zyx or tcyx");
  for (const char one : letters) {
    if (letters.find(one) != letters.rfind(one)) refuse(fmt::format("may name {} only once", one));
  }
  return Axes(letters);
}

runtime::ResultAxes result_axes(const char* dst_axes) {
  if (dst_axes == nullptr || *dst_axes == 0) return {};
  return {checked_axes(dst_axes, "dst_")};
}

Shape ArrayArguments::shape() const {
  const SampleType sample = checked_type(type, fmt::format("{}type", prefix));
  const Axes order = checked_axes(axes, prefix);
  const PerAxis lengths = per_axis(order, extents, rank, {1, 1, 1, 1, 1}, prefix, "extents");
  for (const Axis axis : order) {
    const int64_t most = axis == Axis::kC ? kMaxPlanes : kMaxSide;
    if (lengths[axis] >= 1 && lengths[axis] <= most) continue;
    fail(DWELL_ERROR_SHAPE, "{}extents gives {} for the {} of '{}', but it must be from 1 to {}", prefix, lengths[axis],
         letter(axis), order.letters(), most);
  }
  const Shape shape = Shape::of(sample, lengths, order);
  if (!shape.is_countable()) fail(DWELL_ERROR_MEMORY, "an array of {} is larger than any memory", to_string(shape));
  return shape;
}

backend::View ArrayArguments::at(uint64_t address) const {
  backend::View view = backend::View::packed(address, shape());
  if (strides == nullptr) return view;
  const PerAxis given = per_axis(view.shape.axes, strides, rank, {}, prefix, "strides");
  for (const Axis axis : view.shape.axes) {
    if (view.shape.extents()[axis] > 1) view.strides[axis] = given[axis];  // the stride of a lone item says nothing
  }
  require_apart(view, prefix);
  return view;
}

backend::View ArrayArguments::on_host(std::string_view name, const void* start, int64_t bytes,
                                      const std::optional<Shape>& wanted) const {
  if (wanted) {
    const std::string argument = fmt::format("{}_type", name);
    require_type(checked_type(type, argument), argument, wanted->format.type);
  }
  const backend::View view = at(reinterpret_cast<uintptr_t>(start));
  if (wanted && !view.shape.matches(*wanted)) {
    fail(DWELL_ERROR_SHAPE, "{} is {}, but must be {}", name, to_string(view.shape),
         to_string(wanted->in_order(view.shape.axes)));
  }
  if (start == nullptr) fail(DWELL_ERROR_ARGUMENT, "{} is null; pass the address of the first sample", name);
  const auto needed = static_cast<int64_t>(view.end() - view.address);
  if (strides == nullptr && bytes != needed) {
    fail(DWELL_ERROR_SIZE, "{}_bytes is {}, but {} is exactly {} bytes; for a part of a larger array, give {}strides",
         name, bytes, to_string(view.shape), needed, prefix);
  }
  if (bytes < needed)
    fail(DWELL_ERROR_SIZE, "{}_bytes is {}, but {} with these strides needs {}", name, bytes, to_string(view.shape),
         needed);
  return view;
}

backend::View ArrayArguments::receiving(std::string_view name, const void* start, int64_t bytes,
                                        const Shape& wanted) const {
  const backend::View view = on_host(name, start, bytes, wanted);
  runtime::Pinned::require_writable(view, name);
  return view;
}

Region checked_region(const Shape& whole, const char* axes, const int64_t* starts, const int64_t* extents,
                      int32_t rank) {
  const Axes order = checked_letters(axes);
  Region region{per_axis(order, starts, rank, {}, "", "starts"),
                per_axis(order, extents, rank, whole.extents(), "", "extents")};
  for (const Axis axis : order) {
    const int64_t first = region.first[axis];
    if (first < 0 || region.end[axis] < 1 || region.end[axis] > whole.extents()[axis] - first) {
      fail(DWELL_ERROR_SHAPE, "a view of {} from {} along {} must hold a sample and lie inside its parent, which is {}",
           region.end[axis], first, letter(axis), to_string(whole));
    }
    region.end[axis] += first;
  }
  return region;
}

void ArrayOuts::write(const backend::View& view) const {
  const Axes& order = view.shape.axes;
  if (axes != nullptr && axes_bytes <= order.rank())
    fail(DWELL_ERROR_SIZE, "out_axes_bytes is {}, but '{}' needs {}", axes_bytes, order.letters(), order.rank() + 1);
  if ((extents != nullptr || strides != nullptr) && room < order.rank())
    fail(DWELL_ERROR_SIZE, "room is {}, but '{}' has {} axes", room, order.letters(), order.rank());
  if (type != nullptr) *type = static_cast<int32_t>(view.shape.format.type);
  if (axes != nullptr) axes[order.letters().copy(axes, order.rank())] = 0;
  for (int i = 0; i < order.rank(); ++i) {
    if (extents != nullptr) extents[i] = view.shape.extents()[order[i]];
    if (strides != nullptr) strides[i] = view.strides[order[i]];
  }
}

}  // namespace dwell::api
