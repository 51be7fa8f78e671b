// gray and reorder.
#include <utility>

#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

std::vector<NodeId> load_channels(StageBuilder& stage) {
  std::vector<NodeId> channels(stage.format().channels);
  for (int channel = 0; channel < stage.format().channels; ++channel) channels[channel] = stage.load(channel);
  return channels;
}

Lower bind_gray(const Arguments& arguments) {
  return [type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const std::vector<NodeId> samples = load_channels(stage);
    const std::vector weights{stage.constant(0.299), stage.constant(0.587), stage.constant(0.114)};
    const NodeId gray = samples.size() < weights.size() ? samples[0] : stage.weighted_sum(weights, samples);
    return stage.finish({gray}, type.value_or(stage.format().type));
  };
}

constexpr std::string_view kLetters = "rgba";

double opaque_alpha(Lowering& lowering, ImageId input, SampleType result) {
  const PixelFormat format = lowering.format(input);
  for (const SampleType type : {result, format.type}) {
    if (info(type).integer) return info(type).highest;
  }
  if (lowering.origins().assume_white_of_one(input)) return 1;
  lowering.refuse(
      "reorder cannot tell what opaque is: this {} image did not come in as floats, and may pass 1; add alpha while "
      "it is integers, or give the value, as in map([{}, 255])",
      info(format.type).name, format.channels == 1 ? "v, v, v" : "v[0], v[1], v[2]");
}

// A channel of the input, or opaque alpha where it has none. One or two channels are grey, and then alpha.
NodeId lettered_channel(StageBuilder& stage, ImageId input, SampleType result, char letter) {
  const int channels = stage.format().channels;
  if (letter != 'a') return stage.load(channels < 3 ? 0 : static_cast<int>(kLetters.find(letter)));
  return channels % 2 == 0 ? stage.load(channels - 1) : stage.constant(opaque_alpha(stage.lowering(), input, result));
}

Lower bind_reorder(const Arguments& arguments) {
  const std::string letters = arguments.word("order").value_or("");
  std::vector<int> numbers;
  if (letters.empty()) {
    const Term list = arguments.term("order");
    if (list.kind == Term::Kind::kList) {
      for (const Term& item : list.operands) numbers.push_back(whole_number(item, "a channel", 0, kMaxPlanes - 1));
    }
  }
  const size_t count = letters.size() + numbers.size();
  if (count == 0 || letters.size() > kMaxChannels || letters.find_first_not_of(kLetters) != std::string::npos) {
    lang::fail_at(arguments.position("order"),
                  "reorder's order must be 1 to 4 of the letters r, g, b and a, as in bgra, or a list of channel "
                  "numbers, as in [2, 1, 0]");
  }
  return [letters, numbers, type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const SampleType result = type.value_or(stage.format().type);
    const int own = lowering.image(input).channels();
    if (own > kMaxChannels && !letters.empty())
      lowering.refuse("letters name at most {} channels, but the input has {}; list their numbers", kMaxChannels, own);
    stage.mix_channels();
    std::vector<NodeId> channels;
    for (const char letter : letters) channels.push_back(lettered_channel(stage, input, result, letter));
    for (const int number : numbers) {
      if (number >= own) lowering.refuse("there is no channel {}: this image has {} (counted from 0)", number, own);
      channels.push_back(stage.load_channel(input, number));
    }
    return stage.finish(std::move(channels), result);
  };
}

}  // namespace

std::vector<Operator> color_operators() {
  return {
      {"gray", "0.299 R + 0.587 G + 0.114 B. Alpha is dropped, and one channel stays as it is.", with_type({}),
       bind_gray},
      {"reorder", "Picks channels, taking the input's as r, g, b and a. Alpha that it lacks is opaque.",
       with_type({{"order", Use::kRequired, "letters or list", "", "Such as bgr, bgra or [2, 1, 0]."}}), bind_reorder,
       kPointwise},
  };
}

}  // namespace dwell::ops
