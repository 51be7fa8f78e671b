// The command line's grammar, and the one place where an exception becomes an exit status.

#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "cli/commands.h"
#include "cli/errors.h"
#include "cli/library_errors.h"
#include "cli/messages.h"
#include "cli/typography.h"

namespace dwell::cli {
namespace {

// Declares one command's arguments, each of which parses itself into `options`.
class Command {
 public:
  Command(CLI::App& app, const char* name, const char* summary, Options& options)
      : command_(app.add_subcommand(name, summary)), options_(options) {}

  bool given() const { return command_->parsed(); }

  template <class Parse>
  CLI::Option* text(const char* name, const char* form, const char* help, Parse parse) {
    return command_->add_option_function<std::string>(name, parse, help)->type_name(form);
  }

  CLI::Option* text(const char* name, const char* form, const char* help, std::string Options::*field) {
    return command_->add_option(name, options_.*field, help)->type_name(form);
  }

  void flag(const char* name, const char* help, bool Options::*field) {
    command_->add_flag(name, options_.*field, help);
  }

  void assignments(const char* name, const char* form, const char* help, std::vector<Assignment> Options::*field) {
    const auto parse = [&list = options_.*field, name, form, help](const std::vector<std::string>& texts) {
      list = parse_assignments(name, fmt::format("{} ({})", form, help), texts);
    };
    command_->add_option_function<std::vector<std::string>>(name, parse, help)
        ->type_name(form)
        ->allow_extra_args(false);
  }

  void list(const char* name, const char* form, const char* help, std::vector<std::string> Options::*field) {
    command_->add_option(name, options_.*field, help)->type_name(form)->allow_extra_args(false);
  }

  // Takes one input, or with `most` of -1 any number.
  CLI::Option* inputs(const char* name, const char* help, int most) {
    CLI::Option* paths =
        command_->add_option(name, options_.inputs, help)->type_name("")->required()->expected(1, most);
    text("--raw", "WxH[xC]:TYPE", "The shape of raw frames, as in 1920x1080:u16[,header=N][,stride=N][,trailer=N]",
         [&options = options_](const std::string& shape) {
           options.reading.raw = parse_raw_layout("--raw " + shape, shape);
         });
    text("--palette", "colors|indices", "What a picture with a palette gives; indices are for labels",
         [&options = options_](const std::string& word) { options.reading.palette_indices = parse_palette(word); });
    text("--axes", "LETTERS", "The axes of files that do not say, or say wrongly, as in zyx or tzcyx",
         [&options = options_](const std::string& word) { options.reading.axes = parse_axes("--axes " + word, word); });
    text("--channel", "N|NAME[,...]", "The channels to take from each file, by name or counted from 0",
         [&options = options_](const std::string& list) { options.reading.channels = parse_channels(list); });
    return paths;
  }

  void pipeline() {
    text("PIPELINE", "", "Pipeline text, a .dwell file, or a bundle", &Options::pipeline)->required();
    text("--device", "D", "auto (the default), cpu, cuda or cuda:N", &Options::device);
    assignments("--set", "NAME=VALUE", "The number that $NAME stands for", &Options::values);
    assignments("--bind", "NAME=FILE", "The image that @NAME stands for", &Options::bindings);
    assignments("--kernel", "NAME=FILE[:FUNCTION]", "The .cu, .ptx, .cubin or .fatbin of kernel(NAME)",
                &Options::kernels);
    text("--kernel-options", "TEXT", "For compiling kernels, as in '-DSIZE=5 -I include'", &Options::kernel_options);
  }

 private:
  CLI::App* command_;
  Options& options_;
};

int parse_and_run(int argc, char** argv) {
  CLI::App app("Runs image pipelines on the GPU, or on the CPU where there is none.", "dwell");
  app.set_version_flag("--version", "dwell " + to_string(version()), "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  app.footer("Exit status: 0, 1 for a failed job, 2 for a wrong call.");
  Options options;

  Command run(app, "run", "Run a pipeline over every frame of the inputs", options);
  run.pipeline();
  run.inputs("INPUT", "PNG, TIFF, JPEG, BMP, PNM, NPY, video or raw files, folders, or - for standard input", -1);
  run.text("-o", "OUTPUT",
           "The result: an image, video, .csv or .jsonl file, a folder, a pattern such as %04d.png, or -",
           &Options::output);
  run.assignments("--output", "NAME=OUTPUT", "Where a named output goes; the result goes to -o",
                  &Options::named_outputs);
  run.text("--frames", "START:STOP:STEP", "The frames to take, counted from 0 through all the inputs",
           [&](const std::string& text) {
             options.frames = parse_frames(text);
             options.writing.step = options.frames.step;
           });
  run.text("--format", "FORMAT", "png, tiff, npy, raw, jpg, mkv or mp4 for a folder; csv or jsonl for a folder or -",
           [&](const std::string& text) { options.format = parse_format(text); });
  run.text("--codec", "NAME", "FFmpeg's encoder for a video, as in h264; the default is lossless",
           [&](const std::string& text) { options.writing.codec = text; });
  run.text("--quality", "1..100", "For JPEG, or a video that may lose detail",
           [&](const std::string& text) { options.writing.quality = parse_quality(text); });
  run.text("--fps", "RATE", "A video's frames a second; the default is the input's, or 25",
           [&](const std::string& text) { options.writing.rate = parse_rate(text); });
  run.flag("--last", "Write only the last frame's results, as for a projection", &Options::last);
  run.flag("--per-file", "Start each input afresh; --last then writes the last frame of each", &Options::per_file);
  run.flag("--resume", "Skip what an earlier run of the same command has finished", &Options::resume);
  run.flag("--traffic", "Print the bytes that went to and from the GPU", &Options::traffic);
  run.flag("-q,--quiet", "Print only errors and warnings", &Options::quiet);

  Command compile(app, "compile", "Compile a pipeline into a bundle, which a GPU runs without NVRTC", options);
  compile.text("PIPELINE", "", "Pipeline text, a .dwell file, or a bundle to compile again", &Options::pipeline)
      ->required();
  compile.text("-o", "BUNDLE", "The file to write, such as camera.dwellc", &Options::output)->required();
  compile.list("--input", "[NAME=]TYPE", "A type of the input or of @NAME: u16, u8x3, 5x1:f32, or with axes zyx:u16",
               &Options::input_types);
  compile.assignments("--set", "NAME=N[,N...]", "The numbers that $NAME will take, if it sets a window or a shape",
                      &Options::values);
  compile.list("--arch", "N[,N...]", "Compute capabilities, as in 75,86; the default is every generation",
               &Options::architectures);
  compile.flag("-q,--quiet", "Print only errors", &Options::quiet);

  Command info(app, "info", "Tell the frames, type, axes and pixel size of files, or what a bundle holds", options);
  info.inputs("FILE", "Files or folders", -1);
  info.flag("--json", "One JSON object a line", &Options::json);

  Command explain(app, "explain", "Show the passes that a pipeline runs as, and the bytes they move", options);
  explain.pipeline();
  CLI::Option* file = explain.inputs("INPUT", "A file that has the shape to plan for, or - with --raw", 1);
  explain
      .text("--input", "AXES:EXTENTS:TYPE[:AXES]",
            "An array in place of INPUT, as in zyx:30x512x512:u16; then the result's order",
            [&](const std::string& text) { options.array = parse_array(text); })
      ->excludes(file->required(false));
  explain.flag("--source", "Show the generated code too", &Options::source);

  Command bench(app, "bench", "Time a pipeline's upload, compute and download, and say which one limits it", options);
  bench.pipeline();
  bench.inputs("INPUT", "A file or folder whose first frame is used, or - with --raw", 1);

  Command ops(app, "ops", "List the operators, or describe one", options);
  ops.text("NAME", "", "An operator", &Options::operator_name);

  const Command devices(app, "devices", "List the devices, and why any is not usable", options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> given = app.get_subcommands();
    throw UsageError("{}; see 'dwell {}--help'", error.what(), given.empty() ? "" : given.front()->get_name() + " ");
  }

  if (run.given()) return run_command(options);
  if (compile.given()) return compile_command(options);
  if (info.given()) return info_command(options);
  if (explain.given()) return explain_command(options);
  if (bench.given()) return bench_command(options);
  if (ops.given()) return ops_command(options);
  if (devices.given()) return devices_command(options);
  write_to_standard_error(app.help());
  return kExitWrongCall;
}

// For the first argument that has some and names no file.
std::string advice_on_arguments(std::span<char*> arguments) {
  for (const char* argument : arguments) {
    std::string advice = typography_advice(argument);
    if (!advice.empty() && access(argument, F_OK) != 0) return advice;
  }
  return "";
}

}  // namespace
}  // namespace dwell::cli

int main(int argc, char** argv) {
  using namespace dwell::cli;
  try {
    hold_standard_descriptors();
    const int status = reworded([&] { return parse_and_run(argc, argv); });
    if (std::fflush(stdout) != 0) throw_system_error();
    return status;
  } catch (const TextError& error) {
    say("{}", error.what());
    return kExitWrongCall;
  } catch (const UsageError& error) {
    say("{}{}", error.what(), advice_on_arguments({argv, argv + argc}));
    return kExitWrongCall;
  } catch (const std::exception& error) {
    say("{}", error.what());
    return kExitFailed;
  }
}
