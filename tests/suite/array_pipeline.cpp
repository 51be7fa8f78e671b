#include "suite/array_pipeline.h"

#include <algorithm>

#include "suite/depth.h"
#include "suite/random_pipeline.h"

namespace dwell::test {
namespace {

class ArrayWriter {
 public:
  explicit ArrayWriter(uint64_t seed) : random_(seed) {}

  ArrayPipeline slice_by_slice(const RandomPipeline& plain) {
    choose_input({plain.input.type, plain.input.width / 4, plain.input.height / 2, plain.input.channels}, true, 3);
    return {plain.text, input_};
  }

  // Several measurements of one computed image, which may share its pass.
  ArrayPipeline measuring() {
    choose_any_input(random_.one_in(4) ? 40 : 5);
    std::string text = "seen = " + (random_.one_in(3) ? "identity" : stage());
    if (random_.one_in(3)) text += " | flip(" + one_of({"horizontal", "vertical"}) + ")";
    for (int left = random_.between(0, 2); left > 0; --left)
      text += "\noutput out" + std::string(left, 's') + " = seen | " + measurement(true);
    if (random_.one_in(2)) return {text + "\nseen | " + measurement(true), input_};
    if (random_.one_in(3)) {
      const std::string call = measurement(false);
      return {text + "\nseen | " + (call.starts_with("cumsum") ? call : "map(v - " + call + ")"), input_};
    }
    text += "\nlevel = seen | " + measurement(false);
    return {text + "\nseen | map(v - level" + (random_.one_in(3) ? offsets() : "") + ")", input_};
  }

  ArrayPipeline write() {
    choose_any_input(8);
    std::string text = "input";
    if (random_.one_in(3)) {
      const std::string first = random_.one_in(3) ? one_of({"mean", "maximum", "@flat | box_mean(3)"}) : window_stage();
      text = one_of({"", "output "}) + "first = " + first;
      text += "\nmap(v - first" + offsets();
      text += border() + ")";
    }
    for (int left = random_.between(1, is_sample() ? 2 : 3); left > 0; --left) text += " | " + stage();
    if (random_.one_in(4)) text += " | " + last_stage();
    return {text, input_};
  }

 private:
  void choose_any_input(int deepest) {
    const bool has_y = !random_.one_in(5);
    channels_ = random_.pick({1, 1, 1, 1, 2, 3, 4, 5, 7});
    const int widest = channels_ > 1 || is_sample() ? 70 : 170;
    choose_input({some_type(), random_.between(1, widest), has_y ? random_.between(1, 20) : 1, channels_}, has_y,
                 deepest);
  }

  void choose_input(const Shape& slice, bool has_y, int deepest) {
    const bool has_t = random_.one_in(2);
    const bool has_z = !random_.one_in(5);
    std::string axes = random_.pick({"tzyxc", "tzyxc", "tzcyx", "tczyx", "ctzyx", "ztyxc", "tzycx", "tyzxc", "any"});
    if (axes == "any") {
      axes = "tzyxc";
      for (int i = 4; i > 0; --i) std::swap(axes[i], axes[random_.between(0, i)]);
    }
    if (!has_t) std::erase(axes, 't');
    if (!has_z) std::erase(axes, 'z');
    if (!has_y) std::erase(axes, 'y');
    if (slice.channels == 1 && !random_.one_in(4)) std::erase(axes, 'c');
    input_ = {axes, slice, has_z ? random_.between(1, deepest) : 1, has_t ? random_.between(1, 4) : 1};
  }

  std::string one_of(std::initializer_list<const char*> words) { return random_.pick(words); }
  std::string whole(int low, int high) { return std::to_string(random_.between(low, high)); }
  std::string if_z(const std::string& text) { return input_.has('z') && !random_.one_in(6) ? text : ""; }
  std::string type_argument() { return random_.one_in(4) ? std::string(", type=") + info(some_type()).name : ""; }

  Type some_type() {
    return random_.one_in(2) ? random_.pick({Type::kU8, Type::kU16, Type::kF32}) : random_.pick(reference::kTypes);
  }

  std::string border() {
    return one_of({"", "", ", border=mirror", ", border=symmetric", ", border=wrap", ", border=constant",
                   ", border=constant, value=$gain", ", border=constant, value=100.5"});
  }

  // `each` gives an item's text.
  template <class Each>
  static std::string list_of(int count, const Each& each) {
    std::string items;
    for (int i = 0; i < count; ++i) items += (i == 0 ? "" : ", ") + each();
    return "[" + items + "]";
  }

  std::string numbers(int count) {
    return list_of(count, [&] { return one_of({"0", "1", "0.5", "0.25", "-1", "0.1", "2", "$gain"}); });
  }

  std::string offsets() {
    std::string text = "(" + whole(-2, 2);
    text += ", " + (input_.has('y') ? whole(-2, 2) : "0");
    return text + if_z(", " + whole(-3, 3)) + ")";
  }

  std::string rectangle() {
    const int width = random_.between(1, 4);
    const int height = input_.has('y') ? random_.between(1, 3) : 1;
    const int depth = random_.pick({1, 2, 3, 3, 4, 5, 6, 13});
    const std::string z = if_z(", z=" + std::to_string(depth));
    std::string text = std::to_string(width) + (input_.has('y') ? ", " + std::to_string(height) : "") + z;
    if (!random_.one_in(3)) return text;
    text += ", anchor=[" + whole(0, width - 1);
    text += ", " + whole(0, height - 1);
    return text + (z.empty() ? "" : ", " + whole(0, depth - 1)) + "]";
  }

  // Up to its border.
  std::string window_call() {
    std::string text;
    switch (random_.between(0, 8)) {
      case 0:
      case 1:
        text = one_of({"gaussian(0.6", "gaussian(0.3", "unsharp(0.6"});
        return text + if_z(one_of({", z=0.3", ", z=0.6", ", z=1.4", ", z=$sigma, z_radius=2", ", z=$g, z_radius=4"}));
      case 2:
        text = "separable(" + numbers(random_.between(1, 3));
        return text + if_z(", z=" + (random_.one_in(4) ? one_of({"@row", "@column"}) : numbers(random_.between(1, 7))));
      case 3:
        text = one_of({"median(3", "median(3", "median(1", "median(5"});
        return text + if_z(text == "median(1" ? ", z=7" : ", z=3");
      case 4:
        text = one_of({"correlate(", "convolve("});
        if (!input_.has('z')) return text + (input_.has('y') ? "@taps" : "@row");
        return text + (input_.has('y') ? one_of({"@cube", "@brick", "@block"}) : one_of({"@sheet", "@pillar"}));
      case 5:
        text = one_of({"erode(3", "dilate(5", "close(3"}) + ", shape=disc";
        return text + if_z(one_of({", z=3", ", z=5"}));
      default:
        text = one_of({"box_sum(", "box_mean(", "box_mean(", "erode(", "dilate(", "open(", "close(", "top_hat("});
        return text + rectangle();
    }
  }

  std::string window_stage() {
    const std::string text = window_call();
    return text + border() + ")";
  }

  std::string channel_stage() {
    const int from = std::exchange(channels_, random_.pick({1, 2, 3, 5, 6}));
    if (random_.one_in(2)) return "color_matrix(" + list_of(channels_, [&] { return numbers(from); }) + ")";
    return "map(" + list_of(channels_, [&] { return "c + v[" + whole(0, from - 1) + "]"; }) + ")";
  }

  std::string map_stage() {
    std::string text = "map(v" + offsets() + " * 0.5 + ";
    text += random_.one_in(2) ? one_of({"@mask", "@flat", "@dot", "v"}) : numbers(channels_);
    if (text.back() != ']' && random_.one_in(2)) text += offsets();
    text += one_of({"", " - c", " + x - y", " - v[0]"});
    text += if_z(one_of({"", " + z", " * (z + 1) / depth"}));
    text += border();
    return text + type_argument() + ")";
  }

  std::string stage() {
    switch (random_.between(0, 11)) {
      case 0:
      case 1: return map_stage();
      case 2: return channel_stage();
      case 3: return one_of({"previous", "running_sum", "running_max", "running_mean", "running_mean(weight=0.01)"});
      case 4: return one_of({"threshold(50)", "lut(@table)", "sobel(x)", "hot_pixels(20)", "flat_field(3, @flat)"});
      case 5: {
        const std::string text = "repeat(" + one_of({"2", "5", "$n"}) + ") { ";
        const std::string call = one_of({"box_mean(", "dilate("});
        return text + call + rectangle() + ") }";
      }
      default: {
        std::string text = window_call();
        text += border();
        return text + type_argument() + ")";
      }
    }
  }

  // Unless `any_shape`, the result broadcasts over its input.
  std::string measurement(bool any_shape) {
    std::string call =
        one_of({"minimum(", "maximum(", "sum(", "mean(", "std(", "count(", "argmin(", "argmax(", "centroid(", "cumsum(",
                "percentile(40, ", "otsu(", "histogram(range=[0, 99], bins=7, "});
    if (call.starts_with("histogram") && !any_shape) call = "sum(";
    std::string axes = input_.has('y') ? one_of({"x", "y", "yx", ""}) : one_of({"x", ""});
    if (input_.has('z') && random_.one_in(2)) axes += 'z';
    if (axes.empty() || random_.one_in(4)) axes += 'c';
    const bool places = call.starts_with("arg") || call == "centroid(";
    if (places && (channels_ > 1 || !any_shape) && (call == "centroid(" || axes.back() != 'c' || !any_shape))
      axes.resize(1);
    if (call == "centroid(" && axes.size() > 1) std::erase(axes, 'c');
    if (call.back() == ' ' || call == "otsu(") axes = "yx" + if_z(one_of({"", "z"}));
    call += "axis=" + axes;
    if (!call.starts_with("cumsum"))
      call += one_of({"", "", "", ", mask=@mask", ", mask=v > 20", ", mask=x % 3 && @flat > 1", ", mask=v > mean"});
    return call + type_argument() + ")";
  }

  std::string last_stage() {
    return one_of({"sum", "std", "percentile(30)", "normalize", "histogram(bins=5, range=[0, 200])", "crop(0, 0, 1, 1)",
                   "flip(horizontal)", "resize(9, 1)", "affine([[0.9, 0, 2], [0, 1, 0]])"});
  }

  Random random_;
  ArrayShape input_;
  int channels_ = 1;
};

}  // namespace

ArrayPipeline array_pipeline(uint64_t seed) {
  if (seed % 4 == 2) return ArrayWriter(seed).measuring();
  return seed % 3 == 0 ? ArrayWriter(seed).slice_by_slice(random_pipeline(seed / 3)) : ArrayWriter(seed).write();
}

}  // namespace dwell::test
