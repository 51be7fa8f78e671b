// The distance transform: see base/portable/distance.h. Lines along y and z go side by side, so that memory is read and
// written by rows.
#include "backend/volumes.h"
#include "base/platform/prefetch.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

using nearest::kNoSite;
using nearest::Parabola;
using nearest::Site;

constexpr int kLinesAbreast = 16;

// Each run of pixels between two sites is shared between them.
template <class T>
void find_sites_in_row(const nearest::Job& job, const T* samples, int y, Site* sites) {
  const int width = job.extents.width;
  const bool expands = job.expands;
  const Site start = job.site(0, y);
  for (int x = 0; x < width;) {
    for (; x < width && (samples[x] != 0) == expands; ++x) sites[x] = start + x;
    const int first = x;
    while (x < width && (samples[x] != 0) != expands) ++x;
    const int middle = x == width ? x : (first == 0 ? 0 : first + (x - first + 1) / 2);
    std::fill(sites + first, sites + middle, first == 0 ? kNoSite : start + first - 1);
    std::fill(sites + middle, sites + x, start + x);
  }
}

// The envelopes of neighbouring lines, in a thread's scratch memory.
template <bool kAlongZ>
class Envelopes {
 public:
  // Lines that lie a power of two apart would meet in the cache.
  static int64_t pitch(int64_t length) { return (length + 1) | 4; }

  Envelopes(const nearest::Job& job, const voxels::Position& start, Site* sites, Parabola* scratch)
      : job_(job),
        start_(start),
        lines_(std::min(kLinesAbreast, job.extents.width - start.x)),
        length_(kAlongZ ? job.extents.depth : job.extents.height),
        step_(int64_t{job.extents.width} * (kAlongZ ? job.extents.height : 1)),
        sites_(sites + job.extents.index_of(start)) {
    for (int i = 0; i < lines_; ++i) first_[i] = end_[i] = scratch + i * pitch(length_);
    for (int place = 0; place < length_; ++place) add(place);
    for (int i = 0; i < lines_; ++i) {
      if (first_[i] == end_[i]) *end_[i]++ = {0, 0, kNoSite};
    }
  }

  // The last axis gives the result, and one before it the sites for the next.
  void store(bool is_last) {
    for (int place = 0; place < length_; ++place) {
      for (int i = 0; i < lines_; ++i) {
        const nearest::Line<kAlongZ> own = line(i);
        Parabola*& best = first_[i];
        while (best + 1 < end_[i] && own.square(best[1], place) < own.square(*best, place)) ++best;
        if (is_last) {
          own.finish(place, *best);
        } else {
          sites_[place * step_ + i] = best->site;
        }
      }
    }
  }

 private:
  [[nodiscard]] nearest::Line<kAlongZ> line(int i) const {
    return {job_, {start_.x + i, start_.y, start_.z, start_.t}};
  }

  void add(int place) {
    constexpr int64_t kRowsAhead = 8;
    const Site* row = sites_ + place * step_;
    platform::prefetch_ahead(row, kRowsAhead * step_ * int64_t{sizeof(Site)});
    for (int i = 0; i < lines_; ++i) {
      if (row[i] == kNoSite) continue;
      const Parabola next = line(i).parabola(place, row[i]);
      Parabola* end = end_[i];
      while (end - first_[i] >= 2 && is_hidden(end[-2], end[-1], next)) --end;
      *end = next;
      end_[i] = end + 1;
    }
  }

  const nearest::Job job_;  // a copy, which no store can change
  const voxels::Position start_;
  const int lines_;
  const int length_;
  const int64_t step_;
  Site* const sites_;
  std::array<Parabola*, kLinesAbreast> first_{};
  std::array<Parabola*, kLinesAbreast> end_{};
};

class DistanceProcedure final : public Procedure {
 public:
  explicit DistanceProcedure(const ir::Distance& method)
      : method_(method), extents_(backend::extents_of(method.extents)), deep_(method.deep && extents_.depth > 1) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    const auto scratch = [&](int length) {
      return std::min<int64_t>(most_threads, groups(length)) * parabolas(length);
    };
    return sites_bytes() +
           std::max(scratch(extents_.height), deep_ ? scratch(extents_.depth) : 0) * int64_t{sizeof(Parabola)};
  }

  [[nodiscard]] std::string strategy() const override { return "lower envelopes of parabolas, an axis at a time"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const nearest::Job job = backend::job_of(method_, launch);
    along_rows(team, job, reinterpret_cast<Site*>(launch.workspace));
    along<false>(team, job, launch.workspace);
    if (deep_) along<true>(team, job, launch.workspace);
  }

 private:
  [[nodiscard]] int64_t sites_bytes() const { return round_up<int64_t>(extents_.count() * int64_t{sizeof(Site)}, 64); }
  [[nodiscard]] int64_t groups_across() const { return divide_up<int64_t>(extents_.width, kLinesAbreast); }
  [[nodiscard]] int64_t groups(int length) const { return extents_.rows() / length * groups_across(); }
  [[nodiscard]] int64_t parabolas(int length) const {
    return std::min(kLinesAbreast, extents_.width) * Envelopes<false>::pitch(length);
  }

  void along_rows(const Team& team, const nearest::Job& job, Site* sites) const {
    constexpr int64_t kTaskPixels = 1 << 16;
    const int64_t each = divide_up<int64_t>(kTaskPixels, extents_.width);
    const auto task = [&](int64_t band, int /*worker*/) {
      for (int64_t row = band * each; row < std::min<int64_t>((band + 1) * each, extents_.rows()); ++row) {
        const voxels::Position at = extents_.in_row(static_cast<int>(row), 0);
        job.input.with_row(
            at, [&](const auto* samples) { find_sites_in_row(job, samples, at.y, sites + row * extents_.width); });
      }
    };
    team.run(divide_up<int64_t>(extents_.rows(), each), 4.0 * extents_.count(), std::ref(task));
  }

  template <bool kAlongZ>
  void along(const Team& team, const nearest::Job& job, uint64_t workspace) const {
    constexpr double kOperations = 32;  // a guess, for each pixel
    const int length = kAlongZ ? extents_.depth : extents_.height;
    const auto task = [&](int64_t group, int worker) {
      const auto x = static_cast<int>(group % groups_across() * kLinesAbreast);
      const auto outer = static_cast<int>(group / groups_across());
      const voxels::Position start = kAlongZ ? voxels::Position{x, outer % extents_.height, 0, outer / extents_.height}
                                             : extents_.in_row(outer * length, x);
      Parabola* scratch = reinterpret_cast<Parabola*>(workspace + sites_bytes()) + worker * parabolas(length);
      Envelopes<kAlongZ>(job, start, reinterpret_cast<Site*>(workspace), scratch).store(kAlongZ == deep_);
    };
    const Team own{team.workers, static_cast<int>(std::min<int64_t>(team.threads, groups(length)))};
    own.run(groups(length), kOperations * extents_.count(), std::ref(task));
  }

  ir::Distance method_;
  voxels::Extents extents_;
  bool deep_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Distance& method, const plan::PrimitiveStep& /*step*/) {
  return std::make_unique<DistanceProcedure>(method);
}

}  // namespace dwell::cpu
