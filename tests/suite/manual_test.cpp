// The examples of docs/language.md and docs/operators.
// Each is a `dwell` code block, whose comments may say what it takes and gives:
//
//   # in u16x3: 1 2 3 4 5 6 / 7 8 9 10 11 12
//   # out u8: 0 255 / 255 0
//
// An array with axes names them first, as in `# in zyx u8: 1 2 // 3 4`, and has // between its slices.
// With no `in` line the input is one channel of u8; with no samples on it, noise.
#include <algorithm>
#include <sstream>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/manual.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

std::vector<Example> examples() {
  std::vector<Example> found;
  for (const std::string& page : manual_pages()) {
    if (page == "recipes") continue;  // they have a test of their own
    for (Example& example : examples_of(page)) found.push_back(std::move(example));
  }
  if (is_sample()) found.resize(2);
  return found;
}

// The rest of the line that starts with `label`; empty if there is none.
std::string line_after(const std::string& text, const std::string& label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? "" : text.substr(at + label.size(), text.find('\n', at) - at - label.size());
}

Image image_from(const std::string& line) {
  const size_t colon = line.find(':');
  const std::string kind = line.substr(0, colon);
  const size_t by = kind.find('x');
  Shape shape{reference::type_named(kind.substr(0, by)), 290, 33,
              by == std::string::npos ? 1 : std::stoi(kind.substr(by + 1))};
  if (colon == std::string::npos) return noise(shape, 1);
  std::istringstream words(line.substr(colon + 1));
  std::vector<double> samples;
  for (std::string word; words >> word;) {
    if (word != "/") samples.push_back(store(std::stod(word), shape.type));
  }
  shape.height = 1 + std::ranges::count(line, '/');
  shape.width = std::ssize(samples) / shape.height / shape.channels;
  return {shape, samples};
}

bool names_axes(const std::string& line) { return line.find_first_not_of("tzyxc") == line.find(' ') && !line.empty(); }

Array array_from(const std::string& line) {
  const std::string axes = line.substr(0, line.find(' '));
  const std::string rest = line.substr(axes.size() + 1);
  const std::string kind = rest.substr(0, rest.find(':'));
  Volume volume{{}, axes.find('y') == std::string::npos};
  if (kind == rest) volume.slices.assign(3, noise({reference::type_named(kind), 40, 9, 1}, 1));
  for (size_t at = rest.find(':'); at != std::string::npos;) {
    const size_t first = rest.find(' ', at);
    at = rest.find("//", first);
    volume.slices.push_back(image_from(kind + ":" + rest.substr(first, at - first)));
  }
  return {volume};
}

class Manual : public DeviceTestWith<Example> {};

TEST_P(Manual, ExampleRuns) {
  const std::string& text = GetParam().text;
  const std::string given = line_after(text, "# in ");
  const std::string stated = line_after(text, "# out ");
  if (names_axes(given)) {
    const ArrayTrial trial(text, array_from(given), given.substr(0, given.find(' ')));
    EXPECT_TRUE(trial.on_device(shared_context()));
    EXPECT_TRUE(stated.empty() ? testing::AssertionSuccess() : same_bits(trial.expected(), array_from(stated))) << text;
    return;
  }
  const Trial trial(text, image_from(given.empty() ? "u8" : given));
  EXPECT_TRUE(trial.packed(shared_context()));
  if (!stated.empty()) {
    EXPECT_TRUE(same_bits(trial.expected(), image_from(stated))) << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Language, Manual, testing::ValuesIn(examples()), kByName);

}  // namespace
}  // namespace dwell::test
