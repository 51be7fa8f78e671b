// gray, reorder and yuv_to_rgb.
#include <array>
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

std::string advise_on_layout(const std::string& word) {
  return word == "yuy2" ? "that one is called yuyv" : "the letters give the order of the bytes";
}

Lower bind_yuv_to_rgb(const Arguments& arguments) {
  const int luma = arguments.choice("layout", advise_on_layout);  // the channel
  const auto [of_red, of_blue] = arguments.choice("matrix") == 0 ? std::pair{0.299, 0.114} : std::pair{0.2126, 0.0722};
  const bool limited = arguments.choice("range") == 0;
  const double red = (limited ? 255.0 / 112 : 2) * (1 - of_red);
  const double blue = (limited ? 255.0 / 112 : 2) * (1 - of_blue);
  const double of_green = 1 - of_red - of_blue;
  const std::array<std::array<double, 2>, 3> from_chroma{
      {{0, red}, {-blue * of_blue / of_green, -red * of_red / of_green}, {blue, 0}}};
  return [=, type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    if (stage.format() != PixelFormat{SampleType::kU8, 2} || stage.size().width % 2 != 0) {
      lowering.refuse("yuv_to_rgb needs 2-channel u8 of an even width, not {}",
                      to_string(Shape{stage.format(), stage.size()}));
    }
    const auto less = [&](int channel, int zero) {
      return stage.apply(Op::kSubtract, {stage.load(channel), stage.constant(zero)});
    };
    const NodeId chroma = less(1 - luma, 128);
    const NodeId left = stage.shift(stage.extend(chroma, Border::kClamp, chroma), -1, 0);
    const NodeId right = stage.shift(stage.extend(chroma, Border::kClamp, chroma), 1, 0);
    const std::array samples{stage.apply(Op::kMax, {less(luma, limited ? 16 : 0), stage.constant(0)}),
                             stage.apply(Op::kParity, {chroma, left, chroma, left}),
                             stage.apply(Op::kParity, {right, chroma, right, chroma})};
    std::vector<NodeId> channels;
    channels.reserve(from_chroma.size());
    for (const auto& [u, v] : from_chroma) {
      const std::array weights{stage.constant(limited ? 255.0 / 219 : 1), stage.constant(u), stage.constant(v)};
      channels.push_back(stage.weighted_sum(weights, samples));
    }
    return stage.finish(std::move(channels), type.value_or(SampleType::kU8));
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
      {"yuv_to_rgb",
       "RGB from YUV 4:2:2, which comes as 2-channel u8.",
       with_type(
           {{"layout", Use::kOptional, "yuyv|uyvy", "yuyv", "The four bytes of two pixels."},
            {"matrix", Use::kNamed, "bt601|bt709", "bt601", "The standard that made Y, U and V."},
            {"range", Use::kNamed, "limited|full", "limited", "Whether Y goes from 16 to 235, or from 0 to 255."}}),
       bind_yuv_to_rgb,
       {.sees_size = true}},
  };
}

}  // namespace dwell::ops
