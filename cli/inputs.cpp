#include "cli/inputs.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/errors.h"
#include "cli/formats/foreign.h"
#include "cli/messages.h"
#include "cli/name_order.h"
#include "cli/text.h"
#include "cli/typography.h"

namespace dwell::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> images_in(const std::string& folder, const Options& options) {
  require_not_foreign(folder);
  std::vector<std::string> images;
  std::vector<std::string> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    std::error_code broken_link;
    if (name.starts_with('.') || entry.is_directory(broken_link) || is_stream(entry.path())) continue;
    if (looks_like_image(entry.path(), options.reading.raw)) {
      images.push_back(name);
    } else {
      others.push_back(name);
    }
  }
  if (images.empty()) {
    const auto is_no_input = [&](const std::string& name) { return !looks_like_other_input(fs::path(folder) / name); };
    const auto rest = std::partition(others.begin(), others.end(), is_no_input);
    images.assign(rest, others.end());
    others.erase(rest, others.end());
  }
  if (images.empty()) throw Error("the folder holds no {} file, and none that ends in .raw", kReadFormats);
  if (!others.empty() && !options.quiet) {
    say("{}: passing over {} of no image format ({}{})", folder, counted(others.size(), "file"),
        *std::min_element(others.begin(), others.end()), others.size() > 1 ? ", ..." : "");
  }

  sort_names(images);
  for (std::string& name : images) name = fs::path(folder) / name;
  return images;
}

Input unreadable(const std::string& path, const std::string& problem) {
  return {path, problem, nullptr, {}, 1, {}, {}};
}

Input input_of(const std::string& path, const Image& image) {
  const Reader& reader = *image.reader;
  return {path, "", image.format, reader.shape(), reader.frames(), reader.notes(), reader.metadata(), reader.layout()};
}

Input describe(const std::string& path, const ReadOptions& options) {
  try {
    return input_of(path, open_image(path, options));
  } catch (const std::exception& error) {
    std::error_code unknown;
    return unreadable(path, error.what() + (fs::exists(path, unknown) ? "" : typography_advice(path)));
  }
}

// A stream of raw frames is not opened here: closing it again would end the program that writes it.
Input describe_stream(const std::string& path, const Options& options) {
  Input stream{path, "", &kRaw, options.reading.raw.value_or(RawLayout{}).shape, std::nullopt, {}, {}};
  if (options.inputs.size() > 1) throw UsageError("{} is a stream, so it must be the only input", stream.name());
  if (!options.reading.axes.empty())
    throw UsageError("--axes is for files: the length of {} is not known", stream.name());
  if (options.reading.raw) {
    if (!options.reading.channels.empty())
      stream.shape.channels = static_cast<int32_t>(options.reading.channels.size());
    return stream;
  }
  try {
    Image clip = open_image(path, options.reading);
    stream = input_of(path, clip);
    stream.stream = std::move(clip.reader);
    return stream;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", stream.name(), error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", stream.name(), error.what());
  }
}

// Each once, since a camera gives a whole folder the same.
void print_notes(const std::vector<Input>& inputs) {
  std::map<std::string_view, int64_t> counts;
  for (const Input& input : inputs) {
    for (const std::string& note : input.notes) ++counts[note];
  }
  for (const Input& input : inputs) {
    for (const std::string& note : input.notes) {
      const int64_t count = std::exchange(counts[note], 0);
      if (count == 1) report(input, note);
      if (count > 1) say("{} and {}: {}", input.path, counted(count - 1, "other file"), note);
    }
  }
}

}  // namespace

std::shared_ptr<Reader> Input::open(ReadOptions options) const {
  options.volumes = volumes;
  return stream ? stream : open_image(path, std::move(options)).reader;
}

void Input::take_volumes() {
  volumes = true;
  if (layout.series.front()->has('z')) shape = volume_of(shape, layout.series.front()->count("z"));
  frames = 0;
  for (const auto& series : layout.series) *frames += series->positions() * series->frames(true);
}

void warn_of_moved_channels(const std::vector<Input>& inputs) {
  struct Seen {
    size_t number;
    const Input* input;
  };
  std::map<std::string, Seen> seen;
  for (const Input& input : inputs) {
    for (const auto& series : input.layout.series) {
      const std::vector<std::string>& names = series->channel_names;
      for (size_t number = 0; number < names.size(); ++number) {
        const std::string& name = names[number];
        if (name.empty() || std::ranges::count(names, name) > 1) continue;
        const Seen& first = seen.try_emplace(name, Seen{number, &input}).first->second;
        if (first.number == number) continue;
        say("warning: {} is channel {} of {}, but {} of {}; channels go by number, unless --channel names them", name,
            first.number, first.input->path, number, input.path);
        return;
      }
    }
  }
}

std::vector<Input> find_inputs(const Options& options) {
  std::vector<Input> inputs;

  // The files of a set are one input, under the name that comes first.
  std::set<fs::path> sisters;
  const auto add = [&](const std::string& path) {
    std::error_code missing;
    if (!sisters.empty() && sisters.contains(fs::canonical(path, missing))) return;
    for (const std::string& sister : inputs.emplace_back(describe(path, options.reading)).layout.sisters)
      sisters.insert(fs::canonical(sister, missing));
  };
  for (const std::string& argument : options.inputs) {
    if (is_stream(argument)) {
      inputs.push_back(describe_stream(argument, options));
      break;
    }
    if (std::error_code missing; !fs::is_directory(argument, missing)) {
      add(argument);
      continue;
    }
    try {
      for (const std::string& path : images_in(argument, options)) add(path);
    } catch (const fs::filesystem_error& error) {
      inputs.push_back(unreadable(argument, error.code().message()));
    } catch (const Error& error) {
      inputs.push_back(unreadable(argument, error.what()));
    }
  }
  if (!options.quiet) print_notes(inputs);
  return inputs;
}

void report(const Input& input, std::string_view problem) { say("{}: {}", input.name(), problem); }

}  // namespace dwell::cli
