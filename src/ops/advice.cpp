#include "ops/advice.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "base/error.h"
#include "base/image.h"
#include "base/text.h"

namespace dwell::ops {
namespace {

struct Hint {
  std::string_view words;  // each between spaces
  std::string_view text;
};

std::string hint_for(const std::string& word, std::initializer_list<Hint> hints) {
  for (const Hint& hint : hints) {
    if (hint.words.find(" " + word + " ") != std::string_view::npos) return std::string(hint.text);
  }
  return "";
}

}  // namespace

std::string advise_on_type(const std::string& word) {
  const size_t digits = std::min(word.find_first_of("0123456789"), word.size());
  const std::string kind = word.substr(0, digits);
  const int bits = parse_count(word.substr(digits)).value_or(0);
  const bool real = kind == "f" || kind == "float" || kind == "fp" || kind == "bf" || kind == "bfloat";
  const bool is_signed = kind == "i" || kind == "int" || kind == "s";
  if (bits > 0 && (real || is_signed || kind == "u" || kind == "uint")) {
    auto types = kSampleTypes;
    std::ranges::stable_sort(types, {}, &TypeInfo::bytes);
    for (const TypeInfo& type : types) {
      const bool is_kind = real ? !type.integer : type.integer && (type.lowest < 0) == is_signed;
      if (!is_kind || 8 * type.bytes < bits || (kind.starts_with('b') && type.type == SampleType::kF16)) continue;
      return 8 * type.bytes == bits ? fmt::format("did you mean '{}'?", type.name)
                                    : fmt::format("{} holds every such value", type.name);
    }
    return "no type holds every such value; i64 and f64 are the widest, and are exact for whole numbers up to 2^53";
  }
  return "u is unsigned, i signed and f float, and the number counts bits";
}

std::string advise_on_border(const std::string& word) {
  return hint_for(word, {{" reflect ",
                          "'reflect' means different things in OpenCV and SciPy; write mirror (dcb|abcd) or symmetric "
                          "(cba|abcd)"},
                         {" replicate nearest ", "here that border is called clamp"}});
}

std::string advise_on_function(const std::string& word) {
  return hint_for(word, {{" log2 ", "write log(a) / log(2)"},
                         {" log1p ", "write log(1 + a)"},
                         {" exp2 exp10 ", "write pow(2, a) or pow(10, a)"},
                         {" expm1 ", "write exp(a) - 1"},
                         {" sinh cosh tanh ", "write it with exp"},
                         {" asin ", "write atan2(a, sqrt(1 - a * a))"},
                         {" acos ", "write atan2(sqrt(1 - a * a), a)"},
                         {" atan ", "write atan2(a, 1)"},
                         {" xor bitxor bitwise_xor ", "write a ^ b"},
                         {" bitand bitwise_and bitor bitwise_or ", "write a & b, or a | b"},
                         {" sinc ", "write a == 0 ? 1 : sin(a) / a"},
                         {" sign ", "write (a > 0) - (a < 0)"},
                         {" rsqrt ", "write 1 / sqrt(a)"},
                         {" fmax fmin ", "max and min pass over NaN"},
                         {" absdiff ", "write abs(a - b)"},
                         {" z t e ", "a position is x, y and c, and a number set at run time starts with $"}});
}

std::string advise_on_operator(const std::string& word) {
  return hint_for(
      word, {{" min minimum_filter min_filter ", "a window's least sample is erode, and the image's is minimum"},
             {" max maximum_filter max_filter ", "a window's greatest sample is dilate, and the image's is maximum"},
             {" mean_filter mean_blur ", "a window's mean is box_mean"},
             {" binary binarize binarise ", "a mask is made by threshold"},
             {" threshold_otsu otsu_threshold ", "write threshold(otsu)"},
             {" threshold_li threshold_yen threshold_triangle ",
              "write threshold(li), threshold(yen) or threshold(triangle)"},
             {" rotate rotate180 rotate270 ", "rotate90(n) makes n quarter turns, and affine turns by any angle"},
             {" clip ", "write map(clamp(v, low, high))"},
             {" deconvolve running_std running_median gaussian_laplace histogram_equalize ",
              "there is no such operator; 'dwell ops' lists those that there are"}});
}

std::string all_channels(int channels, std::string_view joint) {
  std::string text = "map(v[0]";
  for (int channel = 1; channel < channels; ++channel) text += fmt::format("{}v[{}]", joint, channel);
  return text + (channels % 2 == 0 ? "), less any alpha channel" : ")");
}

}  // namespace dwell::ops
