#include "cli/formats/ome_writer.h"

#include <fmt/core.h>

#include "cli/formats/xml.h"

namespace dwell::cli {
namespace {

// T, Z and C, with the fastest first.
std::string order_of(const Block& block) {
  const std::string given = block.metadata.series ? block.metadata.series->letters() : "";
  const std::string letters = "tzc" + given;
  std::string order;
  for (auto letter = letters.rbegin(); letter != letters.rend(); ++letter) {
    const size_t place = std::string_view("itzc").find(*letter);
    if (place != std::string_view::npos && order.find("TTZC"[place]) == std::string::npos) order += "TTZC"[place];
  }
  return order;
}

// OME has no name for f16 or i64. Those of NumPy say what they are, where a near one would mislead.
std::string type_name(const SampleType& type) {
  if (type.code == Type::kF32) return "float";
  if (type.code == Type::kF64) return "double";
  return fmt::format("{}{}", type.kind == 'f' ? "float" : (type.kind == 'u' ? "uint" : "int"), 8 * type.bytes);
}

std::string name_attribute(std::string_view name) { return fmt::format(R"( Name="{}")", xml_escaped(name)); }

std::string scale_attributes(const Scale& scale) {
  const std::optional<std::string_view> unit = ome_symbol(scale.unit);
  std::string text;
  for (const auto& [axis, size] : {std::pair{"X", scale.x}, {"Y", scale.y}, {"Z", scale.z}}) {
    if (unit && size != 0)
      text += fmt::format(R"( PhysicalSize{0}="{1}" PhysicalSize{0}Unit="{2}")", axis, size, *unit);
  }
  if (scale.seconds > 0) text += fmt::format(R"( TimeIncrement="{}")", scale.seconds);
  return text;
}

std::string image_element(const Block& block, int64_t array, int64_t number, int64_t first_page) {
  const Series* series = block.metadata.series.get();
  const std::string name = series != nullptr ? series->name_at(block.position(array)) : "";
  const Shape& shape = block.shape;
  std::string text = fmt::format(R"(<Image ID="Image:{}"{}>)", number, name.empty() ? "" : name_attribute(name));
  text += fmt::format(R"(<Pixels ID="Pixels:{}" DimensionOrder="XY{}" Type="{}")", number, order_of(block),
                      type_name(sample_of(shape)));
  text += fmt::format(R"( SizeX="{}" SizeY="{}" SizeZ="{}" SizeC="{}" SizeT="{}"{}{}>)", shape.width, shape.height,
                      block.slices, shape.channels, block.times, block.samples > 1 ? R"( Interleaved="true")" : "",
                      scale_attributes(block.metadata.scale));
  const bool named = block.samples == 1 && !block.channel_names().empty();
  for (int64_t plane = 0; plane < block.planes_per_frame(); ++plane) {
    text += fmt::format(R"(<Channel ID="Channel:{}:{}"{} SamplesPerPixel="{}"/>)", number, plane,
                        named ? name_attribute(block.channel_names()[plane]) : "", block.samples);
  }
  return text + fmt::format(R"(<TiffData IFD="{}" PlaneCount="{}"/></Pixels></Image>)", first_page, block.planes());
}

}  // namespace

void ome_description(std::span<const Block> blocks, const std::function<void(std::string_view)>& take) {
  take(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?><OME xmlns="{0}")"
                   R"( xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance")"
                   R"( xsi:schemaLocation="{0} {0}/ome.xsd" Creator="dwell">)",
                   "http://www.openmicroscopy.org/Schemas/OME/2016-06"));
  int64_t page = 0;
  int64_t number = 0;
  for (const Block& block : blocks) {
    for (int64_t array = 0; array < block.arrays; ++array, page += block.planes())
      take(image_element(block, array, number++, page));
  }
  take("</OME>");
}

int64_t ome_plane(const Block& block, int64_t page) {
  const int64_t channels = block.planes_per_frame();
  int64_t plane = 0;
  for (const char axis : order_of(block)) {
    const int64_t length = axis == 'C' ? channels : (axis == 'Z' ? block.slices : block.times);
    const int64_t step = axis == 'C' ? 1 : (axis == 'Z' ? channels : channels * block.slices);
    plane += std::exchange(page, page / length) % length * step;
  }
  return plane;
}

}  // namespace dwell::cli
