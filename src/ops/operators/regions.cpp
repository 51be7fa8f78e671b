// label and objects: the connected regions of a mask, and a table that measures them.
#include "base/portable/objects.h"
#include "ops/advice.h"
#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Task = ir::Regions::Task;

constexpr int64_t kMaxPixels = INT32_MAX;
constexpr int kMaxLimit = 1 << 24;

void check_input(const Lowering& lowering, ImageId input, std::string_view name) {
  if (const PixelFormat format = lowering.format(input); format.channels != 1) {
    lowering.refuse("{} takes one channel, but its input is {}; {}", name, to_string(format),
                    name == "label"
                        ? "make a mask first: all that is not black is " + all_channels(format.channels, " || ")
                        : "give it the labels' numbers, not their colours");
  }
  if (const Size size = lowering.size(input); size.width * size.height > kMaxPixels) {
    lowering.refuse("{} takes at most {} pixels, but its input is {}; work on it in parts", name, kMaxPixels,
                    to_string(size));
  }
}

Lower bind_label(const Arguments& arguments) {
  const double connectivity = arguments.known("connectivity", arguments.number("connectivity"));
  if (connectivity != 4 && connectivity != 8) {
    lang::fail_at(arguments.position("connectivity"),
                  "label's connectivity is {}, but must be 4 (edges connect) or 8 (corners do too)", connectivity);
  }
  return [diagonals = connectivity == 8](Lowering& lowering, ImageId input) {
    check_input(lowering, input, "label");
    return lowering.add_primitive({ir::Regions{Task::kLabel, diagonals}, {input}},
                                  lowering.blank({SampleType::kI32, 1}, input));
  };
}

ImageId checked_intensity(const Lowering& lowering, const Term& term, ImageId labels) {
  const ImageId image = lowering.resolve(term.image, labels);
  if (const PixelFormat format = lowering.shape(image).format; format.channels != 1) {
    lang::fail_at(
        term.at,
        "objects's intensity is {}, but must have one channel; give each channel a name and a table of its own",
        to_string(format));
  }
  if (lowering.size(image) != lowering.size(labels)) {
    lang::throw_at(DWELL_ERROR_SHAPE, term.at,
                   fmt::format("objects's intensity is {}, but must have the size of the labels, {}",
                               to_string(lowering.size(image)), to_string(lowering.size(labels))));
  }
  return image;
}

// Labels of 0 and below are all background, so only high ones do not survive this.
ImageId narrowed(Lowering& lowering, ImageId labels) {
  if (lowering.format(labels).type != SampleType::kI64) return labels;
  const ImageId narrow = copy_stage(lowering, labels, SampleType::kU32);
  require_within(lowering, labels, {-kInfinity, UINT32_MAX}, narrow,
                 "a label is above 4294967295; number the regions from 1");
  return narrow;
}

int limit_of(const Arguments& arguments) { return arguments.whole("limit", 1, kMaxLimit); }

Lower bind_objects(const Arguments& arguments) {
  std::optional<Term> intensity;
  if (arguments.given("intensity")) intensity = arguments.image("intensity");
  return [intensity, limit = limit_of(arguments)](Lowering& lowering, ImageId input) {
    check_input(lowering, input, "objects");
    if (const TypeInfo& type = info(lowering.format(input).type); !type.integer) {
      lowering.refuse(
          "objects takes integer labels, but its input is {}; only if all its samples are whole numbers that i32 holds "
          "does convert(i32) keep them apart, and a mask needs label first",
          type.name);
    }
    ir::Primitive primitive{ir::Regions{Task::kMeasure}, {narrowed(lowering, input)}};
    if (intensity) primitive.inputs.push_back(checked_intensity(lowering, *intensity, input));
    const ImageId like = lowering.sized({objects::kColumns, limit});
    return lowering.add_primitive(
        std::move(primitive), lowering.blank({SampleType::kF64, 1}, like),
        fmt::format("objects met labels up to {{0}}, but its table has rows for {}; give it limit={{0}} or more",
                    limit));
  };
}

}  // namespace

std::vector<Operator> regions_operators() {
  return {
      {"label",
       "Numbers the connected regions of samples that are not zero, from 1 in raster order, as i32.",
       {{"connectivity", Use::kOptional, "4 or 8", "8", "With 8, pixels that meet at a corner are connected."}},
       bind_label,
       {.sees_size = true, .needs_image = true}},
      {"objects",
       "A table of f64 with a row for each label: its area, box, centroid and mean intensity.",
       {{"intensity", Use::kOptional, "image", "none", "The one-channel image that the mean is taken of."},
        {"limit", Use::kNamed, "whole number", "1024", "The rows of the table as an image. A list has no limit."}},
       bind_objects,
       {.sees_size = true, .needs_image = true, .columns = objects::kColumnNames, .table_rows = limit_of}},
  };
}

}  // namespace dwell::ops
