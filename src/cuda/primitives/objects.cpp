#include <fmt/core.h>

#include "base/portable/label_ranks.h"
#include "base/text.h"
#include "cuda/codegen/writer.h"
#include "cuda/device/objects_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

static_assert(device::FormulaArguments::kUniforms == ir::Objects::kMostUniforms);

std::string place_text(const objects::Place& place) {
  return fmt::format("{{{}, {{{}, {}, {}}}}}", place.first_word, place.format.first, place.format.digits,
                     place.format.infinities);
}

std::string value_text(const objects::Column& column) {
  std::vector<std::string> places;
  int digits = 1;
  for (const objects::Place& place : column.totals) {
    places.push_back(place_text(place));
    digits = std::max(digits, place.format.digits);
  }
  return fmt::format("object.value<{}>({{dwell::objects::Property({}), {{{}}}}})", digits,
                     static_cast<int>(column.property), join(places, ", "));
}

// Its kernels are launched in turn.
class ObjectProcedure : public Procedure {
 public:
  ObjectProcedure(ir::Objects method, const plan::PrimitiveStep& step)
      : method_(std::move(method)), formats_(step.input_formats) {}

  [[nodiscard]] std::vector<std::string> sources() const final {
    std::vector<std::string> all;
    for (const Step& step : steps_) {
      all.push_back(kernel_source(is_table() ? "objects.cuh" : "objects_paint.cuh",
                                  step.grid == Grid::kFormula ? "FormulaArguments" : "ObjectArguments", step.function));
    }
    return all;
  }

  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const final {
    return static_cast<int>(steps_.size()) + (is_table() ? 1 : 0);
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const final {
    constexpr int64_t kBlocksPerMultiprocessor = 8;
    const device::ObjectArguments arguments = arguments_for(launcher, launch);
    const auto blocks = [](int64_t threads) { return divide_up<int64_t>(threads, device::kBlockThreads); };
    const int64_t bands = divide_up(arguments.labels.height, arguments.band_rows);
    const int64_t shared_out = std::min(blocks(arguments.rows), launcher.share_of(kBlocksPerMultiprocessor));
    if (is_table()) launcher.clear_workspace();
    for (size_t i = 0; i < steps_.size(); ++i) {
      const int bytes = steps_[i].thread_bytes * device::kBlockThreads;
      switch (steps_[i].grid) {
        case Grid::kOneBlock: launcher.launch(i, 1, arguments, bytes); break;
        case Grid::kColumns:
          launcher.launch(i, blocks(bands * arguments.strips * device::kWarp), arguments, bytes);
          break;
        case Grid::kRows: launcher.launch(i, blocks(arguments.rows), arguments); break;
        case Grid::kSharedOut: launcher.launch(i, shared_out, arguments); break;
        case Grid::kFormula: {
          device::FormulaArguments all{arguments, {}};
          std::ranges::copy(launch.uniforms, all.uniforms);
          launcher.launch(i, shared_out, all);
        }
      }
    }
  }

 protected:
  enum class Grid { kOneBlock, kColumns, kRows, kSharedOut, kFormula /* shared out too */ };

  // `thread_bytes` are of shared memory.
  void add(Grid grid, std::string function, int thread_bytes = 0) {
    steps_.push_back({grid, std::move(function), thread_bytes});
  }

  template <class Sum>
  void add_tallies(SampleType intensity) {
    add(Grid::kColumns, fmt::format("tally_objects<{}, {}>", labels(), info(intensity).name),
        sizeof(objects::Tally<Sum>));
    for (const ir::Objects::Total& total : method_.totals) {
      const PixelFormat format = formats_[total.input];
      add(Grid::kColumns,
          fmt::format(
              "[](const ObjectArguments& a) {{ tally_term<{}, {}, dwell::objects::Term({}), {}>(a, a.{}, {}, {}, "
              "{}); }}",
              labels(), record_type(intensity), static_cast<int>(total.term), info(format.type).name,
              std::array{"labels", "second", "last"}[total.input], total.channel, format.channels,
              place_text(total.place)),
          device::kLargestTermTally);
    }
  }

  void add_search_for_highest() {
    add(Grid::kOneBlock, "clear_summary");
    add(Grid::kColumns, fmt::format("find_highest<{}>", labels()));
  }

  // All integers have the same records.
  static std::string_view record_type(SampleType intensity) {
    return info(intensity).integer ? "i32" : info(intensity).name;
  }

  [[nodiscard]] const ir::Objects& method() const { return method_; }
  [[nodiscard]] std::string_view labels() const { return info(formats_[0].type).name; }

 private:
  struct Step {
    Grid grid;
    std::string function;
    int thread_bytes;
  };

  [[nodiscard]] bool is_table() const { return !method_.paints() && method_.task != ir::Objects::Task::kRelabel; }

  [[nodiscard]] device::ObjectArguments arguments_for(const Launcher& launcher, const backend::Launch& launch) const {
    // Taller bands make fewer atomics, but there must be enough of them to fill the GPU. This many warps fit at once
    // with the registers that float sums take.
    constexpr int64_t kWarpsPerMultiprocessor = 20;
    constexpr int64_t kShortestBand = 2 * device::kObjectBatchRows;
    constexpr int64_t kTallestBand = 256;
    const Size size = launch.inputs[0].shape.size;
    const int64_t strips = divide_up<int64_t>(size.width, device::kWarp);
    const int64_t bands = std::max<int64_t>(launcher.share_of(kWarpsPerMultiprocessor) / strips, 1);
    const int64_t rows = std::clamp(round_up<int64_t>(divide_up(size.height, bands), device::kObjectBatchRows),
                                    kShortestBand, kTallestBand);
    return {.labels = as_argument(launch.inputs[0]),
            .second = launch.inputs.size() > 1 ? as_argument(launch.inputs[1]) : device::Image{},
            .last = launch.inputs.size() > 2 ? as_argument(launch.inputs[2]) : device::Image{},
            .result = as_argument(launch.outputs[0]),
            .workspace = reinterpret_cast<unsigned char*>(launch.workspace),
            .report = reinterpret_cast<unsigned*>(launch.report),
            .rows = static_cast<unsigned>(is_table() ? launch.size.height : method_.room),
            .row_words = method_.words,
            .strips = static_cast<int>(strips),
            .band_rows = static_cast<int>(rows),
            .has_mean = method_.has_mean,
            .hashed = method_.task == ir::Objects::Task::kList && launch.uniforms[0] != 0,
            .fitted = method_.paints()};
  }

  ir::Objects method_;
  std::vector<PixelFormat> formats_;
  std::vector<Step> steps_;
};

template <class Sum>
class ObjectTable final : public ObjectProcedure {
 public:
  ObjectTable(const ir::Objects& table, const plan::PrimitiveStep& step, SampleType intensity)
      : ObjectProcedure(table, step) {
    add_tallies<Sum>(intensity);
    Writer writer(2);
    int place = objects::kColumns;
    for (const objects::Column& column : table.columns) writer.line("row[{}] = {};", place++, value_text(column));
    add(Grid::kRows, fmt::format("[](const ObjectArguments& a) {{ write_table<{}>(a, [](const dwell::objects::Object& "
                                 "object, double* row) {{\n{}  }}); }}",
                                 record_type(intensity), writer.text()));
  }

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size result) const override {
    return objects::Ledger<Sum>::bytes(result.height, method().words);
  }
  [[nodiscard]] std::string strategy() const override {
    return "exact sums down columns, merged within a warp and a block before any atomic";
  }
};

class ObjectPainter final : public ObjectProcedure {
 public:
  ObjectPainter(const ir::Objects& painting, const plan::PrimitiveStep& step) : ObjectProcedure(painting, step) {
    const std::string_view result = info(step.result_format.type).name;
    add_search_for_highest();
    add(Grid::kSharedOut, "clear_rows");
    add_tallies<objects::IntegerSum>(SampleType::kU16);
    add(Grid::kFormula, fmt::format("[](const FormulaArguments& a) {{ work_out_values<{}>(a.objects, [&](const "
                                    "dwell::objects::Object& object) {{\n{}  }}); }}",
                                    result, formula_text()));
    add(Grid::kColumns, fmt::format("paint_values<{}, {}>", labels(), result));
  }

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return objects::Ledger<objects::IntegerSum>::bytes(method().room, method().words);
  }
  [[nodiscard]] std::string strategy() const override {
    return "exact sums down columns, then the expression once for each object";
  }

 private:
  [[nodiscard]] std::string formula_text() const {
    const ir::Nodes& nodes = method().formula;
    const auto expression = [&](const ir::Node& node) {
      if (node.op == ir::Op::kConstant) return literal(node.constant(), SampleType::kF64);
      if (node.op == ir::Op::kUniform) return fmt::format("a.uniforms[{}]", node.index);
      if (node.op == ir::Op::kLoad) return value_text(method().columns[node.index]);
      std::vector<std::string> operands;
      for (const ir::NodeId operand : node.operands) operands.push_back(fmt::format("v{}", operand));
      std::string text = arithmetic(nodes, node, operands);
      return text.ends_with(')') ? "dwell::device::" + text : text;  // CUDA has functions of the same names
    };
    Writer writer(2);
    for (size_t i = 0; i < nodes.size(); ++i) writer.line("const double v{} = {};", i, expression(nodes[i]));
    writer.line("return v{};", nodes.size() - 1);
    return writer.text();
  }
};

class Relabeller final : public ObjectProcedure {
 public:
  Relabeller(const ir::Objects& ranking, const plan::PrimitiveStep& step) : ObjectProcedure(ranking, step) {
    add_search_for_highest();
    add(Grid::kSharedOut, "clear_ranks");
    add(Grid::kColumns, fmt::format("mark_labels<{}>", labels()));
    add(Grid::kOneBlock, "count_earlier_labels", sizeof(int));
    add(Grid::kColumns, fmt::format("paint_ranks<{}>", labels()));
  }

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return objects::Ranks::bytes(method().room);
  }
  [[nodiscard]] std::string strategy() const override { return "a bit for each label, and a scan over those"; }
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Objects& method, const plan::PrimitiveStep& step) {
  if (method.task == ir::Objects::Task::kRelabel) return std::make_unique<Relabeller>(method, step);
  if (method.paints()) return std::make_unique<ObjectPainter>(method, step);
  const SampleType intensity = method.has_mean ? step.input_formats[1].type : SampleType::kU16;
  return with_type(intensity, [&]<class T>(T) -> std::unique_ptr<Procedure> {
    return std::make_unique<ObjectTable<objects::SumOf<T>>>(method, step, intensity);
  });
}

}  // namespace dwell::cuda
