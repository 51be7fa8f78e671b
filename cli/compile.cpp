// dwell compile

#include <filesystem>

#include "cli/bundle.h"
#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/library_errors.h"
#include "cli/messages.h"
#include "cli/pipeline.h"
#include "cli/source_file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::string as_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list += item + ' ';
  return list;
}

}  // namespace

int compile_command(const Options& options) {
  const std::string& source = options.pipeline;
  if (options.output == "-" || extension_of(options.output) == ".dwell")
    throw UsageError("-o {}: name the bundle's own file, such as camera.dwellc", options.output);
  std::string inputs = as_list(options.input_types);
  std::string text = source;
  if (is_bundle(source)) {
    const BundleFile old(source);
    text = old.info("text");
    if (inputs.empty()) inputs = old.info("inputs");
  } else if (is_pipeline_file(source)) {
    if (std::error_code error; std::filesystem::equivalent(source, options.output, error))
      throw UsageError("-o {} is the pipeline's own file", options.output);
    text = read_pipeline(source);
  }
  if (inputs.empty()) throw UsageError("name the type of the input, as in --input u16 or --input u8x3");
  for (const Assignment& value : options.values) {
    for (const std::string_view number : split(value.text, ',')) inputs += fmt::format(" ${}={}", value.name, number);
  }
  try {
    reworded([&] { compile_bundle(text, inputs, options.output, as_list(options.architectures)); });
  } catch (const FatalError&) {
    throw;
  } catch (const Error& error) {
    throw TextError("{}{}", text == source ? "" : source + ": ", error.what());
  }
  if (!options.quiet) {
    const BundleFile made(options.output);
    say("compiled {} for {} on {}", options.output, made.info("inputs"), made.info("architectures"));
  }
  return 0;
}

}  // namespace dwell::cli
