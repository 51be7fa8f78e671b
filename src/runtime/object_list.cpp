#include "runtime/object_list.h"

#include <algorithm>
#include <utility>

#include "base/interrupt.h"
#include "base/portable/objects.h"

namespace dwell::runtime {
namespace {

using backend::View;

constexpr int64_t kFirstRows = 4096;
constexpr int64_t kGrowth = 8;

constexpr Shape kCountShape{{SampleType::kU32, 1}, {1, 1}};

void download_to(Context& context, const View& device, void* host) {
  context.queue().complete([&] {
    context.queue().download(device, View::of_host(host, device.strides.y, device.shape),
                             context.device().counters.bytes_downloaded);
  });
}

objects::Summary measure_into(Context& context, const backend::Procedure& procedure, backend::Launch launch,
                              const View& table, bool hashed) {
  const double uniform = hashed ? 1 : 0;
  const Pool::Block ledger =
      context.pool().take(procedure.workspace_bytes(launch.inputs.front().shape.size, table.shape.size));
  launch.size = table.shape.size;
  launch.region = Rect::of(launch.size);
  launch.outputs = {&table, 1};
  launch.uniforms = {&uniform, 1};
  launch.workspace = ledger.address();
  context.queue().perform(procedure, launch);
  objects::Summary summary{};
  download_to(context, {ledger.address(), sizeof summary, {{SampleType::kU8, 1}, {sizeof summary, 1}}}, &summary);
  return summary;
}

ObjectList rows_with_pixels(Context& context, const View& table) {
  constexpr int64_t kBandRows = 1 << 16;  // an interruption waits for a band
  const auto [columns, height] = table.shape.size;
  ObjectList list{columns};
  list.cells.reserve(height * columns);
  for (int64_t y = 0; y < height; y += kBandRows) {
    interrupt::throw_if_requested();
    const View part = table.rows({y, std::min(y + kBandRows, height)});
    std::vector<double> band(part.shape.size.height * columns);
    download_to(context, part, band.data());
    for (auto row = band.begin(); row != band.end(); row += columns) {
      if (row[objects::kAreaColumn] > 0) list.cells.insert(list.cells.end(), row, row + columns);
    }
  }
  return list;
}

ObjectList by_label(const ObjectList& list) {
  std::vector<std::pair<double, const double*>> rows;
  for (size_t start = 0; start < list.cells.size(); start += list.columns)
    rows.emplace_back(list.cells[start + objects::kLabelColumn], &list.cells[start]);
  std::ranges::sort(rows);
  ObjectList sorted{list.columns};
  sorted.cells.reserve(list.cells.size());
  for (const auto& [label, row] : rows) sorted.cells.insert(sorted.cells.end(), row, row + list.columns);
  return sorted;
}

// Rows are hashed once the labels are known to be higher than the table is long, since they may be few all the same.
ObjectList find_objects(Context& context, int64_t columns, const backend::Procedure& procedure,
                        const backend::Launch& launch) {
  int64_t highest = 0;
  for (int64_t rows = kFirstRows;; rows *= kGrowth) {
    const bool hashed = highest > rows;
    const Scratch table(context.pool(), {{SampleType::kF64, 1}, {columns, rows}}, Scratch::kPacked);
    const objects::Summary summary = measure_into(context, procedure, launch, table.view, hashed);
    highest = summary.highest;
    if (!hashed && highest <= rows) return rows_with_pixels(context, table.view.rows({0, highest}));
    if (hashed && summary.crowded == 0) return by_label(rows_with_pixels(context, table.view));
  }
}

}  // namespace

ObjectList list_objects(Context& context, const ir::Objects& method, const backend::Procedure& procedure,
                        const backend::Launch& launch) {
  ObjectList list = find_objects(context, objects::kColumns + std::ssize(method.columns), procedure, launch);
  const auto count = static_cast<uint32_t>(list.count());
  const Scratch on_device(context.pool(), kCountShape);  // the result may be pinned memory, which takes no upload
  context.queue().complete([&] {
    context.queue().upload(View::of_host(&count, sizeof count, kCountShape), on_device.view,
                           context.device().counters.table_bytes_uploaded);
    context.queue().copy(on_device.view, launch.outputs.front());
  });
  return list;
}

}  // namespace dwell::runtime
