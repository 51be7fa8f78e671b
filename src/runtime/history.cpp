#include "runtime/history.h"

#include "base/error.h"
#include "base/per_process.h"

namespace dwell::runtime {

void History::check(std::span<const Shape> shapes) const {
  constexpr Error::Parts kReset{.remedy = "dwell_pipeline_reset_state"};
  if (frames_ > 0 && lost_) {
    throw Error(DWELL_ERROR_RESULT,
                "the bound state is lost: a run was interrupted or failed while it wrote that buffer", kReset);
  }
  if (frames_ > 0 && 2 * shapes.size() != views_.size())
    throw Error(DWELL_ERROR_TYPE, "the pipeline remembers frames of another type than this one", kReset);
  for (size_t i = 0; frames_ > 0 && i < shapes.size(); ++i) {
    const Shape held = before(i).shape;
    if (held.matches(shapes[i])) continue;
    throw Error(held.format.type != shapes[i].format.type ? DWELL_ERROR_TYPE : DWELL_ERROR_SHAPE,
                fmt::format("the pipeline remembers {} from earlier frames, but this frame gives {}", to_string(held),
                            to_string(shapes[i])),
                kReset);
  }
}

void History::reserve(Pool& pool, std::span<const Shape> shapes, std::optional<size_t> bound) {
  check(shapes);
  if (frames_ > 0) return;
  blocks_.clear();
  views_.clear();
  std::vector<std::optional<Pool::Block>> blocks;
  std::vector<backend::View> views;
  for (size_t i = 0; i < 2 * shapes.size(); ++i) {
    if (i / 2 == bound) {
      views.push_back(backend::View::packed(0, shapes[i / 2]));
      continue;
    }
    Scratch image(pool, shapes[i / 2]);
    views.push_back(image.view);
    blocks.emplace_back(std::move(image.block));
  }
  blocks_ = std::move(blocks);
  views_ = std::move(views);
}

void History::advance(int64_t frames, std::vector<Checks> checks) {
  const std::lock_guard lock(fork_lock());
  checks_ = std::move(checks);
  frames_ += frames;
  turn_ ^= 1;
  lost_ = false;
}

void History::move_to(Context& heir) {
  for (std::optional<Pool::Block>& block : blocks_) heir.pool().inherit(block);
}

}  // namespace dwell::runtime
