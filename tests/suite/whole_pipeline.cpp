#include "suite/whole_pipeline.h"

#include "support/data.h"

namespace dwell::test {
namespace {

class WholeWriter {
 public:
  explicit WholeWriter(uint64_t seed) : random_(seed), is_small_(seed % 2 == 0) {}

  RandomPipeline pipeline() {
    using enum Type;
    const Type type =
        is_small_ ? random_.pick({kU8, kU8, kU8, kU16}) : random_.pick({kI32, kU32, kU16, kI16, kU8, kI8});
    const Shape shape{type, random_.between(280, 600), random_.between(24, 40), random_.pick({1, 1, 2, 3})};
    std::string text = stage();
    for (int count = random_.between(1, 3); count > 0; --count) text += filled(" | STAGE");
    if (random_.one_in(5)) text += filled(" | MEASURE");
    return {text, shape};
  }

 private:
  std::string stage() {
    const char* window = random_.pick(
        {"erode(SIDE, SIDE)", "dilate(SIDE, SIDE, border=mirror)", "median(3)", "box_sum(SIDE, 2, type=TYPE)",
         "box_mean(SIDE, SIDE)", "correlate([[DIGIT, DIGIT, 1]] / SCALE, type=TYPE)", "flip(horizontal)",
         "correlate([[1], [DIGIT], [DIGIT]] / SCALE, type=TYPE, border=constant, value=DIGIT)"});
    return filled(random_.one_in(2) ? window : "map(TERM, type=TYPE)");
  }

  // With `is_small_`, most terms have no sign and stay within 16 bits.
  std::string term() {
    if (depth_ > 2 || random_.one_in(6)) return filled("LEAF");
    ++depth_;
    std::string text = filled(
        is_small_ && !random_.one_in(6)
            ? random_.pick({"(TERM + TERM)", "TERM * DIGIT", "min(TERM, TERM)", "max(TERM, TERM)", "TERM / SCALE"})
            : random_.pick({"(TERM + TERM)", "(TERM - TERM)", "abs(TERM) * DIGIT", "min(TERM, TERM)",
                            "max(-LEAF, TERM)", "((TERM < TERM) + (LEAF >= LEAF) + (LEAF != LEAF))",
                            "(TERM <= TERM ? TERM : TERM)", "(LEAF - LEAF) % (DIGIT + 1)",
                            "((LEAF ^ LEAF * DIGIT) >> DIGIT & 0xFFF)",
                            "((~LEAF | LEAF << DIGIT) >> (LEAF & 31) & 255)"}));
    --depth_;
    return text;
  }

  std::string word(const std::string& name) {
    if (name == "STAGE") return stage();
    if (name == "TERM") return term();
    if (name == "LEAF") return random_.pick({"v", "v", "v(1, 0)", "v(-1, 1)", "v(0, -2)", "v(-3, 0)", "x", "77"});
    if (name == "DIGIT") return std::to_string(random_.between(0, 9));
    if (name == "SIDE") return random_.pick({"1", "2", "3", "3", "5", "23"});
    if (name == "SCALE") return random_.pick({"2", "4", "8", "16"});
    if (name == "TYPE")
      return is_small_ ? random_.pick({"u8", "u8", "u16"}) : random_.pick({"u8", "i16", "u16", "i32", "i32", "u32"});
    return random_.pick({"sum", "std", "minimum(axis=x)", "maximum(axis=y)", "maximum", "sum(axis=y)"});
  }

  // Each word in capitals is replaced, from left to right.
  std::string filled(std::string_view form) {
    std::string text;
    for (size_t i = 0; i < form.size();) {
      const size_t end = std::min(form.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", i), form.size());
      const bool is_word = end - i > 3;
      text += is_word ? word(std::string(form.substr(i, end - i))) : std::string(1, form[i]);
      i = is_word ? end : i + 1;
    }
    return text;
  }

  Random random_;
  bool is_small_;
  int depth_ = 0;
};

}  // namespace

RandomPipeline whole_pipeline(uint64_t seed) { return WholeWriter(seed).pipeline(); }

}  // namespace dwell::test
