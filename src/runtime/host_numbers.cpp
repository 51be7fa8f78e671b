#include "runtime/host_numbers.h"

#include <algorithm>
#include <utility>

#include "runtime/revision.h"

namespace dwell::runtime {

void HostNumbers::evaluate(const ir::Graph& graph, std::span<const double> values) {
  if (values_ && std::equal(values.begin(), values.end(), values_->begin())) return;
  values_.reset();
  uniforms_.clear();
  for (const ir::HostFunction& function : graph.uniforms) {
    const std::vector<double> numbers = function(values);
    uniforms_.insert(uniforms_.end(), numbers.begin(), numbers.end());
  }
  tables_.resize(graph.tables.size());
  for (size_t i = 0; i < tables_.size(); ++i) {
    const ir::Table& table = graph.tables[i];
    if (table.literal && !tables_[i].samples.empty()) continue;
    std::vector<std::byte> samples = as_samples(table.samples(values), graph.images[table.image].format.type);
    if (samples != tables_[i].samples) tables_[i] = {std::move(samples), new_revision(), false, tables_[i].view};
  }
  values_.emplace(values.begin(), values.end());
}

void HostNumbers::reserve(const ir::Graph& graph, int64_t totals_bytes, Pool& pool) {
  if (!blocks_.empty()) return;
  tables_.resize(graph.tables.size());
  std::vector<Pool::Block> blocks;
  for (size_t i = 0; i < tables_.size(); ++i) {
    const ir::ImageId image = graph.tables[i].image;
    const Shape shape{graph.images[image].format, graph.sizes.at(image)};
    blocks.push_back(pool.take(shape.bytes(), Pool::Use::kKept));
    tables_[i].view = {blocks.back().address(), shape.row_bytes(), shape};
  }
  if (totals_bytes > 0) blocks.push_back(pool.take(totals_bytes, Pool::Use::kKept));
  totals_bytes_ = totals_bytes;
  blocks_ = std::move(blocks);
}

void HostNumbers::upload(Context& context) {
  if (!std::exchange(totals_are_zero_, false) && totals_bytes_ > 0) context.queue().clear(totals(), totals_bytes_);
  if (std::ranges::all_of(tables_, &Table::sent)) return;
  context.queue().complete([&] {
    for (const Table& table : tables_) {
      if (table.sent) continue;
      context.queue().upload(backend::View::of_host(table.samples.data(), table.view.strides.y, table.view.shape),
                             table.view, context.device().counters.table_bytes_uploaded);
    }
  });
  for (Table& table : tables_) table.sent = true;
}

}  // namespace dwell::runtime
