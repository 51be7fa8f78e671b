#include "cli/formats/blocks.h"

#include <tuple>

#include "cli/formats/strided.h"

namespace dwell::cli {
namespace {

auto kind_of(const Block& block) {
  const Metadata& about = block.metadata;
  return std::tie(block.shape, block.samples, about.orientation, about.alpha, about.premultiplied, about.scale);
}

bool are_alike(const Block& a, const Block& b) { return kind_of(a) == kind_of(b) && a.position(0) == b.position(0); }

}  // namespace

std::span<const std::string> Block::channel_names() const {
  const bool named =
      metadata.series && metadata.own_channels && std::ssize(metadata.series->channel_names) == shape.channels;
  return named ? metadata.series->channel_names : std::span<const std::string>();
}

void BlockWriter::write(const Frame& frame, int samples) {
  const Block block{frame.shape(), frame.metadata, samples};
  const Shape& shape = block.shape;
  if (samples == shape.channels) {
    file_.write(frame.bytes());
  } else {
    const int size = sample_of(shape).bytes;
    plane_.resize(block.plane().bytes());
    for (int first = 0; first < shape.channels; first += samples) {
      copy_strided({frame.row(0) + first * size, shape.channels, 1}, {plane_.data(), samples, 1},
                   shape.width * shape.height, samples, size);
      file_.write(plane_);
    }
  }

  const Coordinates before = std::exchange(newest_, frame.metadata.at);
  if (time_ && before.z && newest_.z > before.z && newest_.t == before.t && are_alike(*time_, block)) {
    ++time_->slices;
    return;
  }
  end_time();
  time_ = block;
}

void BlockWriter::end_time() {
  if (!time_) return;
  if (blocks_.empty() || !are_alike(blocks_.back(), *time_) || blocks_.back().slices != time_->slices) {
    fold_last_block();
    blocks_.push_back(std::move(*time_));
  } else {
    Block& last = blocks_.back();
    ++last.times;
    if (!std::ranges::equal(last.channel_names(), time_->channel_names())) last.metadata.own_channels = false;
  }
  time_.reset();
}

void BlockWriter::fold_last_block() {
  if (blocks_.size() < 2) return;
  Block& before = blocks_.end()[-2];
  const Block& last = blocks_.back();
  const auto array_of = [](const Block& one) {
    return std::tie(one.times, one.slices, one.metadata.series, one.metadata.own_channels);
  };
  if (kind_of(before) != kind_of(last) || array_of(before) != array_of(last)) return;
  if (before.arrays == 1) before.position_step = last.position(0) - before.position(0);
  if (before.position(before.arrays) != last.position(0)) return;
  ++before.arrays;
  blocks_.pop_back();
}

void BlockWriter::forget(int64_t count) {
  end_time();
  blocks_.back().times -= count;
}

const std::vector<Block>& BlockWriter::blocks() {
  end_time();
  return blocks_;
}

}  // namespace dwell::cli
