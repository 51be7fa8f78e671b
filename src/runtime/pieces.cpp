#include "runtime/pieces.h"

#include "backend/transfer.h"
#include "base/platform.h"

namespace dwell::runtime {

using backend::View;

Pieces::Pieces(const Shape& shape, int64_t most_bytes)
    : size_(shape.size),
      piece_{std::clamp<int64_t>(most_bytes / shape.format.bytes(), 1, size_.width),
             std::clamp<int64_t>(most_bytes / shape.row_bytes(), 1, size_.height)},
      across_(divide_up(size_.width, piece_.width)),
      count_(across_ * divide_up(size_.height, piece_.height)) {}

Rect Pieces::operator[](int64_t index) const {
  const int64_t x = index % across_ * piece_.width;
  const int64_t y = index / across_ * piece_.height;
  return Rect::of(size_).intersection({x, y, x + piece_.width, y + piece_.height});
}

void copy_piece(const View& from, const View& to, Stores stores) {
  constexpr int64_t kShortRow = 1024;
  const backend::Transfer transfer(from, to);
  if (stores == Stores::kCached || transfer.row_bytes() <= kShortRow) return transfer.copy_on_host();
  transfer.for_each_rows([](const View& source, const View& target) {
    for (int64_t y = 0; y < source.shape.size.height; ++y)
      platform::copy_past_cache(target.row(y), source.row(y), source.shape.row_bytes());
  });
}

void copy_on_host(const View& from, const View& to, Stores stores, Workers& workers, int threads) {
  constexpr int64_t kPieceBytes = 256 << 10;
  constexpr int64_t kPiecesPerThread = 2;  // fewer do not repay waking it
  const backend::TransferParts parts(from, to, from.shape.bytes() / kPieceBytes);
  workers.run(
      parts.count(), static_cast<int>(std::min<int64_t>(threads, parts.count() / kPiecesPerThread)),
      [&](int64_t i, int /*worker*/) { copy_piece(from.part(parts.region(i)), to.part(parts.region(i)), stores); });
}

}  // namespace dwell::runtime
