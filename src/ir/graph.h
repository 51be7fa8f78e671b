// A whole pipeline for one set of input formats: images, and the stages that compute them. It holds no
// $value and no input's width or height, so one graph serves them all, unless an operator's result has a size of its
// own. One for a batch or a volume has its extents.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ir/measure.h"
#include "ir/node.h"
#include "ir/primitives/chords.h"
#include "ir/primitives/denoise.h"
#include "ir/primitives/distance.h"
#include "ir/primitives/flood.h"
#include "ir/primitives/fourier.h"
#include "ir/primitives/objects.h"
#include "ir/primitives/rectangles.h"
#include "ir/primitives/reduce.h"
#include "ir/primitives/regions.h"
#include "ir/primitives/reorder.h"
#include "ir/primitives/resample.h"
#include "ir/primitives/tile_curves.h"

namespace dwell::ir {

using ImageId = int;

// A rectangle of another image, read where it lies. Only stages and primitives read one, and nothing writes one.
struct Part {
  ImageId of = 0;
  int origin_uniform = 0;  // x, and then y
};

struct Image {
  PixelFormat format;      // one channel, if the stack has planes
  ImageId sized_like = 0;  // an input, or an image that is in Graph::sizes
  Range range;
  Stack stack{};

  // Only an input or an output has another than the usual one. Only stages read and write the planes of a few
  // channels, and only a Reorder touches kOther.
  Layout layout = Layout::kPixels;

  std::optional<Part> part{};

  [[nodiscard]] int channels() const { return format.channels * static_cast<int>(stack.planes); }
};

// Numbers that the host computes from the $values. It throws if those are out of range.
using HostFunction = std::function<std::vector<double>(std::span<const double> values)>;

// An image of one row that the host computes.
struct Table {
  ImageId image = 0;
  bool literal = false;  // needs no $value
  HostFunction samples;
};

// Work that is no expression over samples, so each back end has code of its own for it.
struct Primitive {
  std::variant<Resample, Reduce, Regions, Objects, Denoise, Chords, Reorder, Fourier, TileCurves, Rectangles, Distance,
               Flood>
      method;
  std::vector<ImageId> inputs;
  std::vector<int> uniforms{};
  std::optional<Reach> reach{};  // if a part of the result needs only the same part of the inputs, and this round it
  ImageId result = 0;
  std::string label{};
  std::optional<int> check{};  // among the graph's, if it reports to one

  // Whether its launch has one view of each whole array, and is no stack.
  [[nodiscard]] bool takes_whole_arrays() const {
    return std::holds_alternative<Reorder>(method) || std::holds_alternative<Fourier>(method) ||
           std::holds_alternative<Distance>(method) || std::holds_alternative<Flood>(method);
  }
};

// How a result's pixels lie on those of the image that it gathers from.
enum class Grid {
  kSame,       // they are as large
  kStretched,  // the outer edges meet
  kWarped,
};

// In `nodes`, an image's index is its ImageId, and a uniform's is its place in the graph's list.
struct Stage {
  std::string label;
  Nodes nodes;
  std::vector<NodeId> channels;  // one for all of the result's planes, or else one for each channel
  ImageId result = 0;

  // Its rows are the slices: where its nodes speak of y they mean z, and each y is worked on alone. It may load
  // anything, but gathers only from images with one slice.
  bool along_z = false;

  Grid grid = Grid::kSame;

  // With this, the nodes range over an image like `over`, and `result` is their measurement.
  std::optional<Measure> measure{};
  ImageId over = 0;
  std::vector<NodeId> seconds{};  // for each of `channels`, if the measure has them

  // A Resample that gives the same result from the same images, and may be quicker than a pass of this stage alone.
  std::optional<Primitive> alone{};

  [[nodiscard]] bool is_alarm() const { return measure && measure->is_alarm(); }
  [[nodiscard]] ImageId domain() const { return measure ? over : result; }
};

// A stage that a user's kernel computes.
struct External {
  enum class Fill { kZero, kInput, kNone };  // what the result holds before the kernel runs

  struct Argument {
    bool image;  // or else a uniform
    int index;
  };

  // Indices of the kernel's parameters. The arguments take the others, in order.
  struct Places {
    int input;
    int result;
    int width;
    int height;
  };

  int kernel = 0;  // among the program's
  ImageId input = 0;
  ImageId result = 0;
  Fill fill = Fill::kZero;
  std::vector<Argument> arguments;
  std::optional<Places> places{};  // these three if the text says
  std::optional<bool> input_is_first{};
  std::optional<bool> one_index{};
  bool names_channels = false;
  std::optional<Size> block{};
  int shared_bytes = 0;
  bool surplus_runs = false;  // threads that a block has outside the image

  [[nodiscard]] std::vector<ImageId> reads() const {
    std::vector<ImageId> images{input};
    for (const Argument& argument : arguments) {
      if (argument.image) images.push_back(argument.index);
    }
    return images;
  }
};

// A fault that shows only on the device. A primitive or an alarm reports it as a number that is not zero.
struct Check {
  ImageId spoils = 0;              // and all that is computed from it
  std::string message;             // {0} stands for the number
  std::optional<ImageId> alarm{};  // the result of that stage, which lies in the word that is reported to
};

struct Repeat;
using Block = std::vector<std::variant<Stage, Repeat, External, Primitive>>;

struct RepeatHead {
  ImageId initial = 0;
  ImageId carried = 0;  // what the body reads: `initial`, then its own last `next`
  ImageId next = 0;     // computed by the body
  ImageId result = 0;
  std::optional<int64_t> count;
  int count_uniform = 0;  // where the count is, unless it is literal

  // An alarm of the body, which compares `next` with `carried`. With it the rounds end when one changes nothing, and
  // the count is their limit. Its check is told of that limit if the last round still raises it.
  std::optional<ImageId> changed{};
};

struct Repeat : RepeatHead {
  Block body;
};

// An image that lasts from one frame to the next. In the first frame, `before` holds anything, and its readers
// have no windows.
struct State {
  ImageId before = 0;
  ImageId after = 0;  // computed in the graph's block
};

struct Graph {
  std::vector<Image> images;  // the pipeline's input, the @inputs, and then the rest
  int input_count = 0;
  std::map<ImageId, Size> sizes;  // that are not an input's
  std::vector<Size> input_sizes;  // only if some input is a stack, since a graph for stacks is for one size
  std::vector<ImageId> outputs;   // the result, then the named ones; distinct, and computed in `block`
  std::vector<Table> tables;
  std::vector<HostFunction> uniforms;  // their results, end to end, are the uniforms
  std::vector<State> states;
  std::vector<Check> checks;
  std::optional<int> frames_uniform;  // is overwritten with the number of earlier frames
  Block block;

  // So many at the head of the block are the same in each frame. They compute no output and no state.
  size_t invariant_entries = 0;

  // Whether it is right for these $values too, where some set a window or a shape. Null if it is for all.
  std::function<bool(std::span<const std::optional<double>>)> serves;

  // For each axis, an operator whose arguments go by the length along it.
  std::map<Axis, std::string> length_readers;

  // Over 1: the graph is for one frame, and a run takes so many through it, one after the other. Only its inputs and
  // outputs then have them all.
  int64_t frames_in_turn = 1;
  std::vector<ImageId> inputs_in_turn;  // those that have

  // The image whose memory `image` lies in.
  [[nodiscard]] ImageId whole(ImageId image) const {
    while (const std::optional<Part>& part = images[image].part) image = part->of;
    return image;
  }

  // All that a run leaves behind.
  [[nodiscard]] std::vector<ImageId> results() const {
    std::vector<ImageId> all = outputs;
    for (const State& state : states) all.push_back(state.after);
    return all;
  }
};

}  // namespace dwell::ir
