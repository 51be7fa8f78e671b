#include "cli/formats/ome_writer.h"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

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

template <class Value>
void set(pugi::xml_node element, const std::string& name, const Value& value) {
  element.append_attribute(name.c_str()) = fmt::format("{}", value).c_str();
}

void set_scale(const pugi::xml_node& pixels, const Scale& scale) {
  const std::optional<std::string_view> unit = ome_symbol(scale.unit);
  for (const auto& [axis, size] : {std::pair{"X", scale.x}, {"Y", scale.y}, {"Z", scale.z}}) {
    if (!unit || size == 0) continue;
    set(pixels, fmt::format("PhysicalSize{}", axis), size);
    set(pixels, fmt::format("PhysicalSize{}Unit", axis), *unit);
  }
  if (scale.seconds > 0) set(pixels, "TimeIncrement", scale.seconds);
}

void add_image(pugi::xml_node root, const Block& block, size_t number, int64_t first_page) {
  pugi::xml_node image = root.append_child("Image");
  set(image, "ID", fmt::format("Image:{}", number));
  if (block.metadata.series && !block.metadata.series->name.empty()) set(image, "Name", block.metadata.series->name);
  pugi::xml_node pixels = image.append_child("Pixels");
  set(pixels, "ID", fmt::format("Pixels:{}", number));
  set(pixels, "DimensionOrder", "XY" + order_of(block));
  set(pixels, "Type", type_name(sample_of(block.shape)));
  set(pixels, "SizeX", block.shape.width);
  set(pixels, "SizeY", block.shape.height);
  set(pixels, "SizeZ", block.slices);
  set(pixels, "SizeC", block.shape.channels);
  set(pixels, "SizeT", block.times);
  if (block.samples > 1) set(pixels, "Interleaved", true);
  set_scale(pixels, block.metadata.scale);
  for (int64_t plane = 0; plane < block.planes_per_frame(); ++plane) {
    const pugi::xml_node channel = pixels.append_child("Channel");
    set(channel, "ID", fmt::format("Channel:{}:{}", number, plane));
    if (block.samples == 1 && !block.channel_names().empty()) set(channel, "Name", block.channel_names()[plane]);
    set(channel, "SamplesPerPixel", block.samples);
  }
  const pugi::xml_node data = pixels.append_child("TiffData");
  set(data, "IFD", first_page);
  set(data, "PlaneCount", block.planes());
}

}  // namespace

std::string ome_description(std::span<const Block> blocks) {
  constexpr std::string_view kSchema = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  const pugi::xml_node root = document.append_child("OME");
  set(root, "xmlns", kSchema);
  set(root, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
  set(root, "xsi:schemaLocation", fmt::format("{0} {0}/ome.xsd", kSchema));
  set(root, "Creator", "dwell");
  int64_t page = 0;
  for (size_t i = 0; i < blocks.size(); ++i)
    add_image(root, blocks[i], i, std::exchange(page, page + blocks[i].planes()));
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return std::move(text).str();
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
