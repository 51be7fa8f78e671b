// Frames in Fortran order: the frame's index runs fastest, then the row, the column and the channel.

#include <algorithm>
#include <mutex>

#include "cli/formats/raw.h"

namespace dwell::cli {
namespace {

// Takes every step-th sample of `columns`. In blocks, so that both sides stay in cache.
template <int kBytes>
void transpose_into(const uint8_t* columns, int64_t step, Frame& frame) {
  constexpr int64_t kBlock = 32;
  const Shape shape = frame.shape();
  uint8_t* out = frame.row(0);
  for (int64_t channel = 0; channel < shape.channels; ++channel) {
    for (int64_t left = 0; left < shape.width; left += kBlock) {
      for (int64_t y = 0; y < shape.height; ++y) {
        for (int64_t x = left; x < std::min(left + kBlock, shape.width); ++x) {
          std::memcpy(out + ((y * shape.width + x) * shape.channels + channel) * kBytes,
                      columns + ((channel * shape.width + x) * shape.height + y) * step * kBytes, kBytes);
        }
      }
    }
  }
}

// Each frame is spread over the whole file, so one pass over it gathers a batch of them.
class FortranReader final : public Reader {
 public:
  FortranReader(File file, const PackedFrames& layout) : file_(std::move(file)), layout_(layout) {}

  Shape shape() const override { return layout_.shape; }
  std::optional<int64_t> frames() const override { return layout_.frames; }

  bool read(const Place& place, Frame& frame) override {
    const std::shared_ptr<const Batch> batch = batch_with(place.position);
    const int size = sample_of(layout_.shape).bytes;
    const uint8_t* columns = &batch->samples[(place.position - batch->first) * size];
    switch (size) {
      case 1: transpose_into<1>(columns, batch->count, frame); break;
      case 2: transpose_into<2>(columns, batch->count, frame); break;
      case 4: transpose_into<4>(columns, batch->count, frame); break;
      default: transpose_into<8>(columns, batch->count, frame);
    }
    layout_.decode(frame);
    return true;
  }

 private:
  // The array [first : first + count], still in Fortran order.
  struct Batch {
    int64_t first;
    int64_t count;
    std::vector<uint8_t> samples;
  };

  std::shared_ptr<const Batch> batch_with(int64_t index) {
    constexpr int64_t kBatchBytes = 128 << 20;
    const int64_t most = std::max<int64_t>(kBatchBytes / layout_.shape.bytes(), 1);
    const int64_t first = index / most * most;
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const Batch>& batch = batches_.at(index / most % batches_.size());
    if (!batch || batch->first != first) {
      batch.reset();
      batch = std::make_shared<Batch>(gather(first, std::min(most, layout_.frames - first)));
    }
    return batch;
  }

  Batch gather(int64_t first, int64_t count) const {
    constexpr int64_t kChunkBytes = 1 << 20;
    const int64_t size = sample_of(layout_.shape).bytes;
    const int64_t samples = layout_.shape.bytes() / size;
    const int64_t stored = layout_.frames * size;  // one sample of every frame
    const int64_t wanted = count * size;
    Batch batch{first, count, std::vector<uint8_t>(samples * wanted)};
    if (wanted == stored) {
      file_.read_exactly_at(layout_.offset, batch.samples);
      return batch;
    }
    const int64_t chunk_samples = std::max<int64_t>(kChunkBytes / stored, 1);
    std::vector<uint8_t> chunk;
    for (int64_t done = 0; done < samples; done += chunk_samples) {
      const int64_t taken = std::min(chunk_samples, samples - done);
      chunk.resize((taken - 1) * stored + wanted);
      file_.read_exactly_at(layout_.offset + done * stored + first * size, chunk);
      for (int64_t i = 0; i < taken; ++i) std::memcpy(&batch.samples[(done + i) * wanted], &chunk[i * stored], wanted);
    }
    return batch;
  }

  File file_;
  PackedFrames layout_;
  std::mutex mutex_;
  std::array<std::shared_ptr<const Batch>, 2> batches_;  // two, since threads come slightly out of order
};

}  // namespace

std::unique_ptr<Reader> read_fortran(File file, const PackedFrames& layout) {
  return std::make_unique<FortranReader>(std::move(file), layout);
}

}  // namespace dwell::cli
