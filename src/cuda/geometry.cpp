#include "cuda/geometry.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace dwell::cuda {
namespace {

using device::kBlockThreads;
using device::kBlockWarps;
using device::kWarp;

constexpr int64_t kLongestTile = 256;

// The room in a block's shared memory. It does not change between launches, so neither does occupancy.
struct Room {
  int64_t cells;
  int64_t columns;
  int64_t rows;
};

Room room_of(const TilePlan& tiles) {
  constexpr int64_t kRoomyTile = 32;
  constexpr int64_t kPreferredBytes = 16 << 10;  // more would take from the L1 cache, which strips need
  Room room{0, kLongestTile + 2 * tiles.halo_x, kLongestTile + 2 * tiles.halo_y};
  const auto cells = [&](int64_t side) { return (side + 2 * tiles.halo_x) * (side + 2 * tiles.halo_y); };
  const auto fitting = [&](int64_t bytes) {
    return (bytes - tiles.shared_bytes(0, room.columns + room.rows)) / (4 * std::max(tiles.plane_words, 1));
  };
  room.cells = std::min({cells(kRoomyTile), std::max(fitting(kPreferredBytes), cells(kRoomyTile / 2)),
                         fitting(kMostSharedBytes)}) /
               2 * 2;
  return room;
}

// Tiles of about `pixels`, `width` wide if the part, the halo and the room allow.
Size tile_size(const TilePlan& tiles, const Room& room, Size image, const Rect& part, int64_t pixels, int64_t width) {
  const auto cells = [&](Size tile) {
    const auto span = [](int64_t length, int64_t first, int64_t end, int64_t side, int halo) {
      return std::min(length + 2 * halo, std::min(end + halo, side) - std::max<int64_t>(first - halo, 0));
    };
    return span(tile.width, part.x0, part.x1, image.width, tiles.halo_x) *
           span(tile.height, part.y0, part.y1, image.height, tiles.halo_y);
  };
  const Phase& widest = tiles.phases.front();
  const auto side = [](int64_t wanted, int64_t halo, int64_t whole) {
    return std::min({std::max(wanted, 3 * halo), whole, kLongestTile});
  };
  Size tile;
  tile.height = side(pixels / std::min(part.width(), width), widest.halo_y, part.height());
  tile.width = side(divide_up(pixels, tile.height), widest.halo_x, part.width());
  while (tiles.plane_words > 0 && cells(tile) > room.cells) {
    if (tile == Size{1, 1}) bug("a tile does not fit in shared memory");
    int64_t& longer = tile.width > tile.height ? tile.width : tile.height;
    longer = longer * 3 / 4;
  }
  return tile;
}

// The whole groups of pixels whose every window lies inside the image; empty if there are none.
Rect interior_of(const StripPlan& strips, Size size, const Rect& region) {
  const int64_t pixels = strips.pixels;
  const ir::Reach& reach = strips.lags.reach;
  const Rect inside{round_up(strips.left_lanes, strips.granule) * pixels, reach.up,
                    (size.width / pixels - strips.right_lanes) / strips.granule * strips.granule * pixels,
                    size.height - reach.down};
  return inside.intersection({round_up(region.x0, pixels), region.y0, region.x1 / pixels * pixels, region.y1});
}

// Tall bands repeat less halo, and short ones even out the end of a launch. Whole waves of warps do best.
int64_t band_rows(const StripPlan& strips, int64_t rows, int64_t across, int64_t resident_warps) {
  constexpr int64_t kRowsPerHaloRow = 12;
  const int64_t halo = strips.lags.reach.up + strips.lags.reach.down + strips.period - 1;
  const int64_t tallest = strips.measures ? device::kMostTalliedRows - strips.batch_rows : INT32_MAX;
  const int64_t ample =
      strips.measures && halo == 0 ? tallest / 2 : std::max<int64_t>(kRowsPerHaloRow * halo, strips.batch_rows);
  const int64_t waves = std::max<int64_t>(rows * across / (ample * resident_warps), 1);
  const int64_t bands = std::max<int64_t>(waves * resident_warps / across, 1);
  const int64_t least = std::min<int64_t>(divide_up(rows, bands), strips.short_band.value_or(tallest));
  return round_up<int64_t>(least + halo, strips.batch_rows) - halo;
}

// Gives the blocks that they take.
int64_t place_strips(const StripPlan& strips, const Rect& inner, int64_t slices, int resident_blocks,
                     device::Layout& layout) {
  const int64_t across =
      divide_up<int64_t>(inner.width() / strips.pixels, kWarp - strips.left_lanes - strips.right_lanes);
  const int64_t rows = band_rows(strips, inner.height(), across * slices, int64_t{resident_blocks} * kBlockWarps);
  layout.first_group = static_cast<int>(inner.x0 / strips.pixels);
  layout.end_group = static_cast<int>(inner.x1 / strips.pixels);
  layout.y0 = static_cast<int>(inner.y0);
  layout.y1 = static_cast<int>(inner.y1);
  layout.strips = device::Divider::by(static_cast<unsigned>(across));
  layout.band_rows = static_cast<int>(rows);
  const int64_t bands = divide_up(inner.height(), rows);
  return divide_up<int64_t>(across * (strips.stacked_bands ? round_up<int64_t>(bands, kBlockWarps) : bands),
                            kBlockWarps);
}

device::TileGrid grid_of(const Rect& part, Size tile, int64_t first_block) {
  const auto narrow = [](int64_t value) { return static_cast<int>(value); };
  return {narrow(part.x0),
          narrow(part.y0),
          narrow(part.x1),
          narrow(part.y1),
          narrow(tile.width),
          narrow(tile.height),
          narrow(divide_up(part.width(), tile.width)),
          narrow(first_block)};
}

Geometry checked(const device::Layout& layout, int64_t blocks) {
  if (blocks <= INT32_MAX / kBlockWarps) return {layout, static_cast<unsigned>(blocks)};
  fail(DWELL_ERROR_SHAPE, "an image of {} is too large for one launch; run it in parts",
       to_string(Size{layout.width, layout.height}));
}

// Along rows a warp takes a tile, and otherwise a block does.
Geometry place_runs(const RunPlan& runs, const Rect& region, device::Layout layout) {
  layout.tiles[0] = grid_of(region, runs.tile(), 0);
  const int64_t tiles = layout.tiles[0].across * divide_up(region.height(), runs.tile().height);
  return checked(layout, runs.kind == RunPlan::Kind::kRow ? divide_up<int64_t>(tiles, kBlockWarps) : tiles);
}

Geometry place_side_by_side(const StripPlan& strips, const backend::Launch& launch, int resident_blocks,
                            device::Layout layout) {
  const auto by = [](int64_t divisor) { return device::Divider::by(static_cast<unsigned>(divisor)); };
  const int64_t groups = launch.size.width / strips.pixels;
  const bool whole_rows = kWarp % groups == 0;
  device::LaneLayout lanes{};
  lanes.groups = by(groups);
  lanes.planes = by(launch.stack.planes);
  lanes.depth = by(launch.stack.depth);
  lanes.all_groups = static_cast<int>(groups * launch.stack.count());
  lanes.left_lanes = whole_rows ? 0 : strips.left_lanes;
  lanes.writing_lanes = whole_rows ? kWarp : kWarp - strips.left_lanes - strips.right_lanes;

  // Tables are read sample by sample, so their alignment does not count.
  const backend::Slice* step = launch.steps.data();
  for (const std::span<const backend::View> views : {launch.inputs, launch.outputs}) {
    for (const backend::View& view : views) {
      if (view.shape.size == launch.size)
        lanes.address_bits |=
            (view.address - std::min<int64_t>(view.strides.x, 0)) | view.strides.y | step->t | step->z | step->c;
      ++step;
    }
  }
  const backend::Slice& written = launch.steps.back();
  lanes.bands_first = std::max({written.t, written.z, written.c}) > launch.outputs.back().strides.y &&
                      (written.z == 0 || written.z > launch.outputs.back().strides.y);

  const int64_t across = divide_up<int64_t>(lanes.all_groups, lanes.writing_lanes);
  layout.band_rows =
      static_cast<int>(band_rows(strips, launch.size.height, across, int64_t{resident_blocks} * kBlockWarps));
  const int64_t bands = divide_up<int64_t>(launch.size.height, layout.band_rows);
  lanes.minor = by(lanes.bands_first ? bands : across);
  Geometry geometry = checked(layout, divide_up<int64_t>(across * bands, kBlockWarps));
  geometry.lanes = lanes;
  return geometry;
}

}  // namespace

int shared_bytes(const Schedule& schedule) {
  const int64_t tallies = schedule.tally_bytes;
  if (schedule.runs() != nullptr) return std::max(schedule.runs()->shared_bytes, static_cast<int>(tallies));
  const int64_t tables =
      schedule.strips() != nullptr ? 4 * std::ssize(schedule.strips()->shared_tables) * device::kSharedEntries : 0;
  if (schedule.strips_do_all()) return static_cast<int>(tables);
  const Room room = room_of(schedule.tiles);
  return static_cast<int>(
      std::max({schedule.tiles.shared_bytes(room.cells, room.columns + room.rows), tables, tallies}));
}

Geometry share_out(const Schedule& schedule, const backend::Launch& launch, int64_t slices, int resident_blocks) {
  const Size size = launch.size;
  const Rect& region = launch.region;
  device::Layout layout{};
  layout.width = static_cast<int>(size.width);
  layout.height = static_cast<int>(size.height);
  if (schedule.runs() != nullptr) return place_runs(*schedule.runs(), region, layout);
  if (schedule.strips_do_all()) return place_side_by_side(*schedule.strips(), launch, resident_blocks, layout);

  const Room room = room_of(schedule.tiles);
  layout.plane_cells = static_cast<int>(room.cells);
  layout.map_columns = static_cast<int>(room.columns);
  layout.map_rows = static_cast<int>(room.rows);

  // A few pixels a thread share the cost of a tile, unless that would leave the device short of blocks.
  const int64_t tile_pixels =
      kBlockThreads *
      std::clamp<int64_t>(region.width() * region.height() * slices / (int64_t{resident_blocks} * kBlockThreads), 1, 3);

  // Across the bus, strips and the narrow tiles beside them would each fetch the other's columns, in small requests.
  const bool by_rows = launch.reads_host && schedule.tiles.halo_x > 0;
  const Rect inner = schedule.strips() != nullptr && !by_rows ? interior_of(*schedule.strips(), size, region) : Rect{};
  std::array<Rect, device::kTileGrids> parts{region};
  int64_t blocks = 0;
  if (!inner.empty()) {
    blocks = place_strips(*schedule.strips(), inner, slices, resident_blocks, layout);
    parts = {Rect{region.x0, region.y0, region.x1, inner.y0}, Rect{region.x0, inner.y1, region.x1, region.y1},
             Rect{region.x0, inner.y0, inner.x0, inner.y1}, Rect{inner.x1, inner.y0, region.x1, inner.y1}};
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    const Rect& part = parts[i];
    const Size tile = part.empty()
                          ? Size{1, 1}
                          : tile_size(schedule.tiles, room, size, part, tile_pixels, by_rows ? kBlockThreads : kWarp);
    layout.tiles[i] = grid_of(part, tile, blocks);
    blocks += layout.tiles[i].across * divide_up(part.height(), tile.height);
  }
  return checked(layout, blocks);
}

}  // namespace dwell::cuda
