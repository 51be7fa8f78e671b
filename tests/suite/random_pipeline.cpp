#include "suite/random_pipeline.h"

#include <cmath>

#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// Puts `parts` in place of each {}. A braced list is evaluated left to right, unlike the operands of +, so a seed
// gives the same text with any compiler.
std::string fill(std::string form, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) form.replace(form.find("{}"), 2, part);
  return form;
}

class Writer {
 public:
  explicit Writer(uint64_t seed) : random_(seed), beyond_core_(seed % 3 == 2) {
    input_ = {some_type(), random_.between(130, is_sample() ? 200 : 700), random_.between(20, is_sample() ? 40 : 70),
              random_.pick({1, 1, 1, 2, 3, 3, 4})};
    probe_ = noise({input_.type, 9, 7, input_.channels}, seed);
  }

  RandomPipeline write() {
    for (int left = random_.between(0, is_sample() ? 1 : 2); left > 0; --left) {
      const std::string name = "n" + std::to_string(names_.size());
      const std::string line = chain(start(), random_.between(1, 2));
      const int channels = value_of(line).channels();
      if (random_.one_in(4)) {
        const std::string update = random_.one_in(2) ? window_stage() : map_stage(channels);
        earlier_ += fill("state {} = {}\nnext {} = {} | {} | convert({})\n",
                         {name, line, name, name, update, info(value_of(line).type()).name});
      } else {
        earlier_ += fill("{}{} = {}\n", {random_.one_in(3) ? "output " : "", name, line});
      }
      names_.push_back({name, channels});
    }
    std::string line = chain(start(), random_.between(1, 3));
    // Every statement must be used.
    std::string sum = "v";
    const int channels = value_of(line).channels();
    for (const Name& name : names_) sum += fill(" {} {}", {one_of({"+", "-"}), operand(name, channels)});
    if (!names_.empty()) line += fill(" | map({}{}{})", {sum, border(), type_argument()});
    // Only here may the size change, since operands and @inputs have the input's.
    if (beyond_core_ && random_.one_in(2)) {
      const bool measured = random_.one_in(3);
      line +=
          " | " + (measured ? one_of({"minimum", "sum", "std", "count", "percentile(30)", "otsu"}) : resizing_stage());
      if (random_.one_in(2)) line += " | " + (measured ? point_stage(value_of(line), false) : window_stage());
    }
    return {earlier_ + line, input_};
  }

 private:
  struct Name {
    std::string word;
    int channels;
  };

  // The reference tells what a line gives, so nothing here needs to know the rules for types.
  [[nodiscard]] Image value_of(const std::string& line) const {
    return reference::evaluate(make_job(earlier_ + line, probe_.shape(), 0), probe_).image;
  }

  std::string one_of(std::initializer_list<const char*> words) { return random_.pick(words); }
  std::string whole(int low, int high) { return std::to_string(random_.between(low, high)); }
  Type some_type() {
    return random_.pick({kU8, kU8, kU8, kU16, kU16, kI16, kI32, kU32, kF32, kF32, kF64, kI8, kF16, kI64});
  }
  std::string type_argument() { return random_.one_in(3) ? std::string(", type=") + info(some_type()).name : ""; }
  std::string start() { return names_.empty() || random_.one_in(2) ? "input" : random_.pick(names_).word; }
  std::string number() { return one_of({"1", "2", "3", "0.5", "0.25", "-1", "0.1", "-2.7", "16", "255", "$gain"}); }

  std::string border() {
    return one_of({"", "", "", ", border=mirror", ", border=symmetric", ", border=wrap", ", border=constant",
                   ", border=constant, value=$fill", ", border=constant, value=120.5"});
  }

  std::string window_arguments(int width, int height) {
    const std::string anchor = fill(", anchor=[{}, {}]", {whole(0, width - 1), whole(0, height - 1)});
    return fill("{}{}{}", {random_.one_in(4) ? anchor : "", border(), type_argument()});
  }

  // Whole numbers, and the divisor that makes them an average. That is often a power of two, which invites the
  // narrowest arithmetic.
  std::pair<std::string, std::string> averaging_taps(int width, int height, bool nested) {
    std::vector<int> weights(static_cast<size_t>(width * height));
    const int total = random_.pick({2, 4, 4, 8, 16, 16, 256, 3, 10});
    for (int i = 0; i < total; ++i) ++weights[random_.between(0, width * height - 1)];
    std::string text;
    for (int i = 0; i < width * height; ++i) {
      if (i > 0) text += i % width == 0 ? "], [" : ", ";
      text += std::to_string(weights[i]);
    }
    return {nested ? "[[" + text + "]]" : "[" + text + "]", std::to_string(total)};
  }

  std::string list_of(int count) {
    std::string items;
    for (int i = 0; i < count; ++i) items += (i == 0 ? "" : ", ") + (random_.one_in(6) ? "0" : number());
    return "[" + items + "]";
  }

  std::string rows_of(int width, int height) {
    std::string rows;
    for (int i = 0; i < height; ++i) rows += (i == 0 ? "" : ", ") + list_of(width);
    return "[" + rows + "]";
  }

  std::string taps(int width, int height, bool nested) {
    if (random_.one_in(3)) return nested ? rows_of(width, height) : list_of(width);
    const auto [list, divisor] = averaging_taps(width, height, nested);
    return list + " / " + divisor;
  }

  // `name`, in a form that can stand beside an image of `channels`.
  std::string operand(const Name& name, int channels) {
    std::string text = name.word;
    if (random_.one_in(2)) text += fill("({}, {})", {whole(-2, 2), whole(-2, 2)});
    if (name.channels != channels || random_.one_in(8)) text += "[" + whole(0, name.channels - 1) + "]";
    return text;
  }

  std::string expression(int depth, int channels) {
    if (depth == 0) {
      if (random_.one_in(3)) return random_.one_in(3) ? one_of({"x", "y", "c", "@mask", "@flat", "@dot"}) : number();
      return operand(names_.empty() || !random_.one_in(3) ? Name{"v", channels} : random_.pick(names_), channels);
    }
    std::string form = one_of({"({} + {})",
                               "({} + {})",
                               "({} - {})",
                               "({} - {})",
                               "({} * {})",
                               "({} / {})",
                               "({} % 7)",
                               "({} * 0.25)",
                               "min({}, {})",
                               "max({}, {})",
                               "abs({})",
                               "floor({} / 3)",
                               "round({} / 2)",
                               "sqrt({})",
                               "fma({}, {}, {})",
                               "clamp({}, 3, 200)",
                               "({} > {} ? {} : 1)",
                               "-{}",
                               "({} <= {})",
                               "({} && !{})",
                               "(99 * sin({}))",
                               "({} < {} <= 99)",
                               "hypot({}, {})",
                               "log10({})",
                               "tan({})",
                               "((round(clamp({}, -999, 999)) ^ x) >> $n)",
                               "(~floor(clamp({}, 0, 255)) & 0x5A | (y & 3) << 8)",
                               "(v($n, -$n) - {})"});
    while (form.find("{}") != std::string::npos)
      form = fill(form, {expression(random_.between(0, depth - 1), channels)});
    return form;
  }

  std::string window_stage() {
    const int width = random_.between(1, 5);
    const int height = random_.between(1, 4);
    switch (random_.between(0, 8)) {
      case 8:
        return fill("{}{}{})", {one_of({"box_sum($n, 2", "open($n + 1", "gaussian($sigma / 2",
                                        "erode(min(width / 50 + 1, 5), 2", "dilate(2, $n, offsets=negated"}),
                                border(), type_argument()});
      case 0:
      case 1:
        return fill("{}({}{})",
                    {one_of({"correlate", "convolve"}), taps(width, height, true), window_arguments(width, height)});
      case 2:
        return fill("separable({}, {}{})",
                    {taps(width, 1, false), taps(height, 1, false), window_arguments(width, height)});
      case 3: return fill("gaussian({}, radius=2{})", {one_of({"0.7", "1", "$sigma"}), window_arguments(5, 5)});
      case 4:
        return fill("{}{})", {one_of({"median(3", "median(3", "sobel(x", "sobel(y", "sobel(magnitude"}),
                              window_arguments(3, 3)});
      default:
        return fill("{}({}, {}{})", {one_of({"box_sum", "box_mean", "erode", "dilate", "open", "close"}),
                                     std::to_string(random_.one_in(12) ? 40 : width), std::to_string(height),
                                     window_arguments(width, height)});
    }
  }

  std::string point_stage(const Image& value, bool mosaic = true) {
    // A level from the data keeps a mask from being all one value.
    const double sample = random_.pick(value.samples());
    switch (random_.between(0, 5)) {
      case 0: return fill("threshold({}{})", {describe(std::isfinite(sample) ? sample : 1), type_argument()});
      case 1: return fill("gamma({}, white={}{})", {one_of({"2.2", "$g"}), one_of({"255", "4095"}), type_argument()});
      case 2: return fill("lut({}{})", {one_of({"@table", "@full", "[5, 0, 250, 3]"}), type_argument()});
      case 3:
        return fill("color_matrix({} / 4{})", {rows_of(value.channels(), random_.between(1, 4)), type_argument()});
      case 4:
        return mosaic && value.channels() == 1 ? "demosaic(" + one_of({"rggb", "grbg", "gbrg", "bggr"}) + ")" : "gray";
      default: return fill("convert({}, scale={}, offset={})", {info(some_type()).name, number(), number()});
    }
  }

  std::string stage_beyond_core(const Image& value) {
    switch (random_.between(0, 7)) {
      case 0: return fill("flip({}{})", {one_of({"horizontal", "vertical", "both"}), type_argument()});
      case 1:
        return fill("affine([[0.9, {}, 2], [-0.25, 1.1, {}]], method={}{})",
                    {one_of({"0", "0.3"}), number(), one_of({"linear", "nearest"}), border()});
      case 2:
        return fill("{}({}, shape=disc{})",
                    {one_of({"erode", "close", "top_hat", "black_hat"}), one_of({"3", "5", "13"}), border()});
      case 3:
        return fill("{}{}{})",
                    {one_of({"unsharp(1, radius=2", "bilateral(1, 40, radius=2", "nl_means(30, patch=3, search=3"}),
                     border(), type_argument()});
      case 4:
        return one_of({"previous", "running_sum", "running_max", "running_mean", "running_mean(weight=0.25)",
                       "running_mean(weight=0.01)"});
      case 5: return one_of({"normalize", "flat_field(3, @flat, scale=2)", "hot_pixels(20)", "transpose | transpose"});
      default:
        if (value.channels() != 1) return "map(v[0])";
        return fill("threshold({}) | label({})", {whole(1, 200), one_of({"4", "8"})});
    }
  }

  std::string resizing_stage() {
    return one_of({"transpose", "rotate90", "resize(37, 21)", "resize(50, 9, method=nearest)", "crop(0, 0, 1, 1)",
                   "resize(23, 11, method=area)", "resize(40, 30) | crop(3, 5, 30, 20)", "resize(36, 18) | bin(3, 2)",
                   "histogram(bins=20, range=[0, 300])", "crop(width / 3, 0, ceil(width / 2), ceil(height * 2 / 3))",
                   "resize(width + $n, ceil(height / 2))"});
  }

  std::string map_stage(int channels) {
    // Adding v keeps the channel count.
    return fill("map(v * 0.5 + {}{}{})", {expression(2, channels), border(), type_argument()});
  }

  std::string repeat_stage(const std::string& line, const Image& value) {
    std::string body = random_.one_in(3) ? map_stage(value.channels()) : window_stage();
    if (value_of(line + " | " + body).type() != value.type()) body += fill(" | convert({})", {info(value.type()).name});
    return "repeat(" + one_of({"0", "2", "3", "5", "$n"}) + ") { " + body + " }";
  }

  std::string stage(const std::string& line) {
    const Image value = value_of(line);
    if (beyond_core_ && random_.one_in(2)) return stage_beyond_core(value);
    const int choice = random_.between(0, 9);
    if (choice < 5) return window_stage();
    if (choice < 7) return point_stage(value);
    return choice < 9 ? map_stage(value.channels()) : repeat_stage(line, value);
  }

  std::string chain(std::string line, int stages) {
    for (int i = 0; i < stages; ++i) line += " | " + stage(line);
    return line;
  }

  Random random_;
  bool beyond_core_;
  Shape input_;
  Image probe_;
  std::string earlier_;
  std::vector<Name> names_;
};

}  // namespace

RandomPipeline random_pipeline(uint64_t seed) { return Writer(seed).write(); }

}  // namespace dwell::test
