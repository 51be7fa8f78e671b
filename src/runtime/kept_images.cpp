#include "runtime/kept_images.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace dwell::runtime {

void KeptImages::reserve(Pool& pool, const std::shared_ptr<Variant>& variant, std::span<const Shape> inputs,
                         Scratch::Spacing spacing) {
  const plan::Plan& plan = variant->plan();
  if (plan.invariants.empty() || (variant == variant_ && std::ranges::equal(inputs, inputs_))) return;
  rooms_.resize(std::max(rooms_.size(), plan.kept.size()));
  std::vector<backend::View> views;
  std::vector<Room> larger(plan.kept.size());
  for (size_t i = 0; i < larger.size(); ++i) {
    views.push_back(Scratch::laid_out(variant->shape(plan.kept[i], inputs), spacing));
    const auto bytes = static_cast<int64_t>(views[i].end());
    if (bytes > rooms_[i].bytes) larger[i].block.emplace(pool.take(larger[i].bytes = bytes, Pool::Use::kKept));
  }
  variant_.reset();
  for (size_t i = 0; i < larger.size(); ++i) {
    if (larger[i].block) rooms_[i].block.emplace(std::move(*larger[i].block));
    rooms_[i].bytes = std::max(rooms_[i].bytes, larger[i].bytes);
    views[i].address = rooms_[i].block->address();
  }
  views_ = std::move(views);
  records_.assign(plan.invariants.size(), {});
  checks_.assign(variant->graph().checks.size(), nullptr);
  inputs_.assign(inputs.begin(), inputs.end());
  variant_ = variant;
}

void KeptImages::begin_run(const Variant& variant, const HostNumbers& numbers,
                           std::span<const std::optional<Buffer>> bound, std::span<std::shared_ptr<Check>> checks) {
  const std::vector<ir::Table>& tables = variant.graph().tables;
  for (size_t i = 0; const plan::Invariant& invariant : variant.plan().invariants) {
    basis_.clear();
    for (const int uniform : invariant.uniforms) basis_.push_back(std::bit_cast<uint64_t>(numbers.uniforms()[uniform]));
    for (const ir::ImageId image : invariant.sources) {
      if (image < variant.graph().input_count) {
        basis_.insert(basis_.end(), {bound[image - 1]->revision(), bound[image - 1]->view().address});
      } else {
        basis_.push_back(numbers.table_revision(std::ranges::find(tables, image, &ir::Table::image) - tables.begin()));
      }
    }
    // After a fault the work is done again, since the caller is told of each check only once.
    Record& record = records_[i++];
    record.finished = record.finished && record.basis == basis_ &&
                      std::ranges::none_of(invariant.checks, [&](int check) { return checks_[check]->failed(); });
    record.basis.swap(basis_);
    for (const int check : invariant.checks) {
      if (!record.finished) checks_[check] = checks[check];
      checks[check] = checks_[check];
    }
  }
}

void KeptImages::end_run(const Variant& variant) {
  if (&variant != variant_.get()) return;
  for (Record& record : records_) record.finished = true;
}

}  // namespace dwell::runtime
