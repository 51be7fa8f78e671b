// The samples come frame after frame. The header is written last, when the lengths of the axes are known, and an
// array that is to have another order than that of its frames is then rearranged.

#include <sys/mman.h>
#include <unistd.h>

#include "cli/errors.h"
#include "cli/formats/blocks.h"
#include "cli/formats/npy.h"
#include "cli/formats/strided.h"

namespace dwell::cli {
namespace {

// An axis of the array, and the samples from each place along it to the next as they were written.
struct Dimension {
  char letter;
  int64_t length;
  int64_t step;
};

// The axes as they were written, the slowest first. Blocks that differ are one sequence.
std::vector<Dimension> written_axes(const std::vector<Block>& blocks) {
  const Block& first = blocks.front();
  const bool even = std::ranges::all_of(blocks, [&](const Block& one) { return one.slices == first.slices; });
  const bool positions = blocks.back().metadata.at.position > 0 && even &&
                         std::ranges::all_of(blocks, [&](const Block& one) { return one.times == first.times; });
  int64_t frames = 0;
  int64_t arrays = 0;
  for (const Block& block : blocks) {
    frames += block.arrays * block.times * block.slices;
    arrays += block.arrays;
  }
  const int64_t slices = even ? first.slices : 1;
  std::vector<Dimension> axes{{'p', positions ? arrays : 1, 0},
                              {'t', positions ? first.times : frames / slices, 0},
                              {'z', slices, 0},
                              {'c', first.planes_per_frame(), 0},
                              {'y', first.shape.height, 0},
                              {'x', first.shape.width, 0},
                              {'s', first.samples, 0}};
  int64_t step = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) axis->step = std::exchange(step, step * axis->length);
  return axes;
}

// The input's axes in its order, without those that have shrunk to 1, and with any more that are needed.
std::vector<Dimension> axes_like(const Series& input, const std::vector<Dimension>& written) {
  const auto letters_for = [&](char letter) {
    if (letter == 'p' || letter == 't')
      return std::string(letter == 'p' ? input.position_letters() : input.time_letters());
    if (input.is_planar() || (letter != 'c' && letter != 's')) return std::string{letter};
    return std::string(letter == 's' && !input.has('s') ? "c" : "");
  };
  std::vector<std::optional<Dimension>> kept(input.axes.size());
  std::vector<Dimension> before;
  std::vector<Dimension> after;
  for (const Dimension& whole : written) {
    const std::string letters = letters_for(whole.letter);
    const bool same = input.count(letters) == whole.length;
    const bool needed = whole.length > 1 || whole.letter == 'y' || whole.letter == 'x';
    bool placed = false;
    int64_t step = whole.step;
    for (size_t i = kept.size(); i-- > 0;) {
      const Axis& axis = input.axes[i];
      if (letters.find(axis.letter) == std::string::npos || (!same && (placed || !needed))) continue;
      const int64_t length = same ? axis.length : whole.length;
      kept[i] = {axis.letter, length, std::exchange(step, step * length)};
      placed = true;
    }
    if (placed || whole.length == 1) continue;
    if (whole.letter == 's') {
      after.push_back({'c', whole.length, whole.step});
    } else {
      before.push_back({whole.letter == 't' ? 'i' : whole.letter, whole.length, whole.step});
    }
  }
  for (const std::optional<Dimension>& axis : kept) {
    if (axis) before.push_back(*axis);
  }
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

bool is_in_order(const std::vector<Dimension>& axes) {
  std::vector<int64_t> steps;
  for (const Dimension& axis : axes) {
    if (axis.length > 1) steps.push_back(axis.step);
  }
  return std::ranges::is_sorted(steps, std::greater());
}

class NpyWriter final : public Writer {
 public:
  explicit NpyWriter(const File& file) : file_(file), writer_(file) { file_.seek(kHeaderBytes); }

  void write(const Frame& frame) override {
    const Series* series = frame.metadata.series.get();
    const int channels = frame.shape().channels;
    if (samples_ == 0) samples_ = series != nullptr && series->is_planar() ? series->samples_among(channels) : channels;
    boolean_ = boolean_ && series != nullptr && series->boolean && frame.shape().type == Type::kU8 &&
               std::ranges::max(frame.bytes()) <= 1;
    writer_.write(frame, samples_);
  }

  void forget(int64_t count) override { writer_.forget(count); }

  void finish() override {
    const Block& first = writer_.blocks().front();
    Series image;
    image.set_page(first.shape);
    std::vector<Dimension> axes =
        axes_like(first.metadata.series ? *first.metadata.series : image, written_axes(writer_.blocks()));
    if (!is_in_order(axes)) rearrange(axes, sample_of(first.shape).bytes);
    write_header(axes, sample_of(first.shape));
  }

 private:
  static constexpr int kHeaderBytes = 128;

  // Makes a copy in the right order at the file's end, and moves that to the front.
  void rearrange(const std::vector<Dimension>& axes, int size) const {
    const Dimension& across = axes.back();
    const Dimension& down = axes.end()[-2];
    const std::span outer = std::span(axes).first(axes.size() - 2);
    int64_t planes = 1;
    for (const Dimension& axis : outer) planes *= axis.length;
    std::vector<uint8_t> plane(across.length * down.length * size);
    const size_t end = kHeaderBytes + planes * plane.size();

    const auto unmap = [end](void* start) { munmap(start, end); };
    void* start = mmap(nullptr, end, PROT_READ, MAP_SHARED, file_.descriptor(), 0);
    if (start == MAP_FAILED) throw_system_error();
    const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
    for (int64_t number = 0; number < planes; ++number) {
      int64_t first = 0;
      int64_t rest = number;
      for (auto axis = outer.rbegin(); axis != outer.rend(); ++axis)
        first += std::exchange(rest, rest / axis->length) % axis->length * axis->step;
      copy_strided({static_cast<const uint8_t*>(start) + kHeaderBytes + first * size, across.step, down.step},
                   {plane.data(), 1, across.length}, across.length, down.length, size);
      file_.write(plane);
      madvise(start, end, MADV_DONTNEED);  // or what has been read would count as the process's memory
    }
    file_.seek(kHeaderBytes);
    for (int64_t number = 0; number < planes; ++number) {
      file_.read_exactly_at(end + number * plane.size(), plane);
      file_.write(plane);
    }
    if (ftruncate(file_.descriptor(), end) != 0) throw_system_error();
  }

  void write_header(const std::vector<Dimension>& axes, const SampleType& type) const {
    constexpr int kDictionaryBytes = kHeaderBytes - 10;
    std::string letters;
    std::vector<int64_t> lengths;
    for (const Dimension& axis : axes) {
      letters += axis.letter;
      lengths.push_back(axis.length);
    }

    // A sequence of narrow frames would pass for one picture in colour.
    if (letters == "iyx" && guess_npy_axes(lengths) == "yxc") {
      letters += 'c';
      lengths.push_back(1);
    }
    std::string dictionary =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}", type.bytes == 1 ? '|' : '<',
                    boolean_ ? 'b' : type.kind, type.bytes, npy_shape(lengths));
    std::string unnamed = letters;
    std::ranges::replace(unnamed, 't', 'i');
    if (unnamed != guess_npy_axes(lengths)) dictionary.append(kNpyAxesComment).append(letters);
    if (dictionary.size() >= kDictionaryBytes) throw Error("the array has too many axes: {}", npy_shape(lengths));

    std::string header(kNpySignature);
    header += {1, 0, kDictionaryBytes, 0};
    header += dictionary;
    header.resize(kHeaderBytes - 1, ' ');
    header += '\n';
    file_.seek(0);
    file_.write({reinterpret_cast<const uint8_t*>(header.data()), header.size()});
  }

  const File& file_;
  BlockWriter writer_;
  int samples_ = 0;      // of a plane's pixel, as in the first frame's input
  bool boolean_ = true;  // so were the inputs, and the results are still 0 and 1
};

}  // namespace

std::unique_ptr<Writer> write_npy(const File& file) { return std::make_unique<NpyWriter>(file); }

}  // namespace dwell::cli
