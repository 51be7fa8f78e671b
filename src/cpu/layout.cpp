#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "cpu/program.h"

namespace dwell::cpu {
namespace {

// A strip's lines should stay in a core's own cache, and be long enough to repay each call.
constexpr size_t kCacheBytes = size_t{512} << 10;
constexpr int kNarrowestStrip = 512;
constexpr int kWidestStrip = 4096;
constexpr int kMostRowsAtOnce = 4;
constexpr size_t kLargeCacheBytes = size_t{1} << 20;  // a tall window narrows its strip further to stay in this

// Also gives each plane's last reader.
std::vector<size_t> find_depths(Program& program) {
  std::vector<size_t> last_reader(program.planes.size());
  for (size_t i = 0; i < program.instructions.size(); ++i) {
    const Instruction& instruction = program.instructions[i];
    const int halo_y = instruction.results.empty() ? 0 : program.planes[instruction.results.front()].halo_y;
    for (const PlaneId result : instruction.results) last_reader[result] = i;
    for (const Operand& operand : instruction.operands) {
      Plane& plane = program.planes[operand.plane];
      if (plane.varies_along_y) plane.depth = std::max(plane.depth, plane.halo_y - halo_y + operand.reach_y() + 1);
      last_reader[operand.plane] = i;
    }
  }
  return last_reader;
}

// A window finds most of its rows in the nearest cache if it has just read them for the row before. Its ring must then
// hold the rows that are computed before the next group starts.
void form_groups(Program& program, const std::vector<size_t>& last_reader) {
  std::vector<Instruction>& all = program.instructions;
  size_t end = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    for (const PlaneId result : all[i].results) {
      const Plane& plane = program.planes[result];
      if (plane.depth == 1 && plane.varies_along_y) end = std::max(end, last_reader[result]);
    }
    all[i].ends_group = end <= i;
  }
  std::vector<Plane*> crossing;
  for (size_t i = all.size(); i-- > 0;) {
    if (all[i].ends_group) end = i;
    for (const PlaneId result : all[i].results) {
      if (program.planes[result].varies_along_y && last_reader[result] > end)
        crossing.push_back(&program.planes[result]);
    }
  }
  if (crossing.size() < 2) return;  // nothing comes between the rows of a lone window
  size_t bytes = 0;                 // for a column of the rings, and for each row more
  size_t more = 0;
  for (const Plane* plane : crossing) {
    bytes += static_cast<size_t>(plane->depth) * info(plane->lane).bytes;
    more += info(plane->lane).bytes;
  }
  constexpr size_t kRoom = kCacheBytes / kNarrowestStrip;
  program.rows_at_once = std::min(kMostRowsAtOnce, 1 + static_cast<int>((kRoom - std::min(bytes, kRoom)) / more));
  for (Plane* plane : crossing) plane->depth += program.rows_at_once - 1;
}

// Offsets in bytes for one column. A plane of one row hands its line on after its last reader.
void place_planes(Program& program, const std::vector<size_t>& last_reader) {
  std::multimap<size_t, size_t> vacant;        // offsets by pitch
  std::multimap<size_t, const Plane*> leases;  // by last reader
  const auto place = [&](Plane& plane) {
    plane.pitch = info(plane.lane).bytes;
    const auto found = plane.depth == 1 ? vacant.find(plane.pitch) : vacant.end();
    if (found != vacant.end()) {
      plane.offset = found->second;
      vacant.erase(found);
    } else {
      plane.offset = std::exchange(program.bytes_per_column, program.bytes_per_column + plane.pitch * plane.depth);
    }
  };
  for (Plane& plane : program.planes) {
    if (plane.uniform) place(plane);
  }
  for (const Instruction& instruction : program.instructions) {
    for (const PlaneId result : instruction.results) {
      if (program.planes[result].is_kept()) place(program.planes[result]);
    }
    if (instruction.scratch != kAbsent) place(program.planes[instruction.scratch]);
  }
  for (size_t i = 0; i < program.instructions.size(); ++i) {
    for (const PlaneId result : program.instructions[i].results) {
      if (program.planes[result].is_kept()) continue;
      place(program.planes[result]);
      if (program.planes[result].depth == 1) leases.emplace(last_reader[result], &program.planes[result]);
    }
    const auto [first, end] = leases.equal_range(i);
    for (auto lease = first; lease != end; ++lease) vacant.emplace(lease->second->pitch, lease->second->offset);
  }
}

// Each row of an output must be written, and nothing beside the tile.
void find_avoidable_copies(Program& program) {
  for (Instruction& instruction : program.instructions) {
    const RoutineKey& key = instruction.key;
    if (key.channels > 1 || key.mapped) continue;
    if (key.family == Family::kSplit) instruction.avoidable = instruction.from == Displacement{};
    if (key.family == Family::kEither) instruction.avoidable = !program.planes[instruction.results.front()].pad;
    if (key.family != Family::kMerge) continue;
    const Plane& plane = program.planes[instruction.operands.front().plane];
    instruction.avoidable = plane.halo_x == 0 && plane.halo_y == 0 && plane.varies_along_x && !plane.is_kept() &&
                            !plane.wrapped && !plane.pad && program.step == Size{1, 1};
  }
}

// A lone loop's stores are as quick without another to stream them.
void find_streaming_stores(Program& program) {
  const auto loops = std::ranges::count(program.instructions, false, &Instruction::avoidable);
  for (Instruction& instruction : program.instructions) {
    instruction.may_stream =
        instruction.key.family == Family::kMerge && !instruction.key.mapped && (loops > 1 || !instruction.avoidable);
  }
}

}  // namespace

// Halos are symmetric, so that a row or column that a border folds back has been computed.
void find_halos(Program& program) {
  std::vector<Plane>& planes = program.planes;
  std::vector<bool> read(planes.size());
  std::vector<Instruction> kept;
  for (auto instruction = program.instructions.rbegin(); instruction != program.instructions.rend(); ++instruction) {
    bool needed = instruction->results.empty();
    int halo_x = 0;
    int halo_y = 0;
    for (const PlaneId result : instruction->results) {
      needed = needed || read[result];
      halo_x = std::max(halo_x, planes[result].halo_x);
      halo_y = std::max(halo_y, planes[result].halo_y);
    }
    if (!needed) continue;
    for (const PlaneId result : instruction->results)
      std::tie(planes[result].halo_x, planes[result].halo_y) = std::pair{halo_x, halo_y};
    for (const Operand& operand : instruction->operands) {
      Plane& plane = planes[operand.plane];
      read[operand.plane] = true;
      plane.pad_columns = std::max(plane.pad_columns, operand.reach_x());
      plane.halo_x = std::max(plane.halo_x, halo_x + operand.reach_x());
      plane.halo_y = std::max(plane.halo_y, halo_y + operand.reach_y());
      program.halo_x = std::max(program.halo_x, plane.halo_x);
      program.halo_y = std::max(program.halo_y, plane.halo_y);
    }
    kept.push_back(std::move(*instruction));
  }
  std::reverse(kept.begin(), kept.end());
  program.instructions = std::move(kept);
}

void lay_out(Program& program) {
  find_constant_lines(program);
  find_avoidable_copies(program);
  find_streaming_stores(program);
  const std::vector<size_t> last_reader = find_depths(program);
  form_groups(program, last_reader);
  place_planes(program, last_reader);
  const auto columns_in = [&](size_t bytes) { return static_cast<int>(bytes / program.bytes_per_column); };
  const int narrowest = std::clamp(columns_in(kLargeCacheBytes), kOverrun, kNarrowestStrip);
  program.strip_width =
      round_up(std::max({narrowest, std::min(columns_in(kCacheBytes), kWidestStrip), 2 * program.halo_x}),
               std::lcm(kOverrun, static_cast<int>(program.step.width)));
  program.margin = round_up(program.halo_x + kColumnStep, kOverrun);
  // An odd number of cache lines spreads a ring's rows over the cache's sets.
  const size_t columns = (program.strip_width + 2 * program.margin + kOverrun) | kOverrun;
  for (Plane& plane : program.planes) {
    plane.offset *= columns;
    plane.pitch *= columns;
  }
  program.histogram_offset = program.bytes_per_column * columns;
  const auto counts = [](const Instruction& instruction) { return instruction.key.family == Family::kHuang; };
  program.workspace_bytes =
      program.histogram_offset + (std::ranges::any_of(program.instructions, counts) ? kHistogramBytes : 0);
}

}  // namespace dwell::cpu
