#include "suite/jobs.h"

#include <stdexcept>

#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

double value_named(const std::string& name, uint64_t seed) {
  Random random(seed);
  if (name == "gain" || name == "amount") return random.real(0.25, 2);
  if (name == "offset") return random.real(-20, 20);
  if (name == "level") return random.between(0, 500) * 0.5;
  if (name == "fill") return random.real(0, 255);  // every type but i8 holds it
  if (name == "sigma" || name == "g") return random.real(0.5, 2.5);
  if (name == "white") return random.real(200, 5000);
  if (name == "n") return random.between(1, 3);
  if (name == "zero") return 0;
  throw std::invalid_argument("the tests have no $" + name);
}

Image input_named(const std::string& name, const Shape& input, uint64_t seed) {
  // Image operands.
  if (name == "same") return harsh(input, seed);
  if (name == "dark") return noise_between(input, 0, 16, seed);
  if (name == "flat") return noise_between({kF32, input.width, input.height, 1}, 0.5, 1.5, seed);
  if (name == "mask") return harsh({kU8, input.width, input.height, 1}, seed);
  if (name == "counts") return harsh({kI32, input.width, input.height, 1}, seed);
  if (name == "colours") return harsh({kU16, input.width, input.height, 3}, seed);
  if (name == "dot") return noise({kI16, 1, 1, 1}, seed);
  if (name == "pixel") return noise({kF32, 1, 1, input.channels}, seed);
  // Taps. Those of a small integer type include zeros, which must not be skipped.
  if (name == "psf") return noise_between({kF32, 5, 3, 1}, 0.03, 0.1, seed);
  if (name == "taps") return noise_between({kF64, 4, 3, 1}, -1, 1, seed);
  if (name == "sparse") return noise_between({kI16, 3, 3, 1}, -1, 1, seed);
  if (name == "large") return noise_between({kF32, 21, 18, 1}, -1, 1, seed);
  if (name == "row") return noise_between({kF32, 5, 1, 1}, -1, 1, seed);
  if (name == "column") return noise_between({kI16, 1, 4, 1}, -3, 3, seed);
  if (name == "long") return noise_between({kF32, 130, 1, 1}, -1, 1, seed);
  // Tables and matrices.
  if (name == "table") return noise({kU8, 256, 1, 1}, seed);
  if (name == "curves") return noise({kU16, 1000, 1, input.channels}, seed);
  if (name == "full") return noise({kU16, 65536, 1, 1}, seed);
  if (name == "reals") return harsh({kF64, 200, 1, 1}, seed);
  if (name == "matrix") return noise_between({kF32, input.channels, 3, 1}, -0.5, 1, seed);
  throw std::invalid_argument("the tests have no @" + name);
}

}  // namespace

Job make_job(const std::string& text, const Shape& input, uint64_t seed) {
  Job job{text};
  for (size_t at = text.find_first_of("$@"); at != std::string::npos; at = text.find_first_of("$@", at + 1)) {
    const std::string name = text.substr(at + 1, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1) - at - 1);
    if (text[at] == '$') {
      job.values[name] = value_named(name, seed + seed_from(name));
    } else if (!job.inputs.contains(name)) {
      job.inputs[name] = input_named(name, input, seed + seed_from(name));
    }
  }
  if (job.values.contains("fill") && (input.type == kI8 || text.find("i8") != std::string::npos))
    job.values["fill"] = job.values["fill"] * 127 / 255;
  return job;
}

std::string replaced(std::string text, const std::string& word, const std::string& replacement) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + replacement.size())) {
    text.replace(at, word.size(), replacement);
  }
  return text;
}

}  // namespace dwell::test
