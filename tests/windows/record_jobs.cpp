// dwell_record_jobs FILE: runs the suite's cases and random pipelines on this system's CPU, and writes them to FILE
// with their results.
#include <array>
#include <fstream>
#include <iostream>

#include "suite/cases.h"
#include "suite/jobs.h"
#include "suite/random_pipeline.h"
#include "support/data.h"
#include "windows/recording.h"

namespace dwell::test {
namespace {

constexpr std::array kBorders = {"clamp", "mirror", "symmetric", "wrap", "constant, value=$fill"};
constexpr int kRandomPipelines = 100;

void record_jobs(std::ostream& file) {
  const Context context("cpu");
  uint64_t seed = 0;
  const auto record = [&](const Case& item) {
    const std::string border = kBorders.at(++seed % kBorders.size());
    const std::string text = replaced(item.text, "BORDER", "border=" + border);
    const Shape shape{item.shape.type, 45, 14, item.shape.channels};
    Image input = harsh(shape, seed);
    Job job = item.fit ? item.fit(text, input, seed) : make_job(text, shape, seed);
    Recording recording{std::move(job), std::move(input)};
    recording.outputs = play(context, recording);
    write(file, recording);
  };
  for (const auto cases : {operator_cases, feature_cases, family_cases}) {
    for (const Case& item : cases()) record(item);
  }
  for (int i = 1; i <= kRandomPipelines; ++i) {
    const RandomPipeline random = random_pipeline(i);
    Recording recording{make_job(random.text, random.input, i), harsh(random.input, i)};
    recording.outputs = play(context, recording);
    write(file, recording);
  }
}

}  // namespace
}  // namespace dwell::test

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give the file to write");
  std::ofstream file(argv[1], std::ios::binary);
  dwell::test::record_jobs(file);
  return file.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
