// Measures objects run by run. A task keeps tallies of the labels that it has met lately, so it seldom needs atomics.
#include <array>
#include <cstring>
#include <utility>

#include "base/interrupt.h"
#include "base/portable/label_ranks.h"
#include "base/portable/object_values.h"
#include "cpu/atomics.h"
#include "cpu/primitives/object_terms.h"
#include "ir/evaluate.h"

namespace dwell::cpu {
namespace {

void clear_interruptibly(unsigned char* memory, int64_t bytes) {
  constexpr int64_t kClearedAtOnce = int64_t{1} << 24;
  for (int64_t done = 0; done < bytes; done += kClearedAtOnce) {
    if (done > 0) interrupt::throw_if_requested();
    std::memset(memory + done, 0, std::min(kClearedAtOnce, bytes - done));
  }
}

unsigned char* workspace_of(const backend::Launch& launch) {
  return reinterpret_cast<unsigned char*>(launch.workspace);
}

template <class T, class Sum = objects::SumOf<T>>
void add_samples(const std::byte* row, int64_t x, int64_t end, Sum& sum, typename Sum::Total& total) {
  const auto* samples = reinterpret_cast<const T*>(row);
  Sum local{};  // a short sum of floats seldom rounds, which keeps its branches predictable
  if constexpr (sizeof(T) <= 2) {
    constexpr int kStep = 16;  // a loop of fixed length is vectorised
    for (; x + kStep <= end; x += kStep) {
      int32_t part = 0;
      for (int i = 0; i < kStep; ++i) part += samples[x + i];
      local.template add<Atomics>(part, total);
    }
  }
  for (; x < end; ++x) local.template add<Atomics>(samples[x], total);
  sum.template merge<Atomics>(local, total);
}

// Fills a ledger.
template <class Sum>
class ObjectMeasurer {
 public:
  using Ledger = objects::Ledger<Sum>;
  using Adder = void (*)(const std::byte* row, int64_t x, int64_t end, Sum& sum, typename Sum::Total& total);

  // Without a mean, `add_samples` is null.
  ObjectMeasurer(const ir::Objects& method, const plan::PrimitiveStep& step, Adder add_samples)
      : runs_(step.input_formats[0].type), add_samples_(add_samples), terms_(method, step.input_formats) {}

  [[nodiscard]] const LabelRuns& runs() const { return runs_; }

  void measure(const Team& team, const backend::Launch& launch, const Ledger& ledger) const {
    clear_interruptibly(ledger.memory, ledger.bytes());
    RowBands(team, launch.inputs[0].shape.size).run(team, [&](Rows rows) { measure_band(launch, ledger, rows); });
  }

 private:
  void measure_band(const backend::Launch& launch, const Ledger& ledger, Rows rows) const {
    std::array<objects::Tally<Sum>, 512> tallies{};
    std::array<LabelRun, 1024> waiting;  // for their terms
    size_t count = 0;
    const auto add_waiting = [&] {
      terms_.add(std::span(waiting).first(std::exchange(count, 0)), launch.inputs, ledger.further(1));
    };
    unsigned highest = 0;
    runs_.for_each(launch.inputs[0], rows, [&](LabelRun run) {
      highest = std::max(highest, run.label);
      const unsigned row = run.label = ledger.template row_of<Atomics>(run.label);
      if (row == 0 || row > ledger.rows) return;
      objects::Tally<Sum>& tally = tallies[row % tallies.size()];
      if (tally.label != row) std::exchange(tally, {{}, {}, row}).template commit<Atomics>(ledger);
      tally.add_run(run.x, run.y, run.end - run.x);
      if (add_samples_ != nullptr)
        add_samples_(launch.inputs[1].row(run.y), run.x, run.end, tally.sum, ledger[row].total);
      if (terms_.empty()) return;
      waiting[count++] = run;
      if (count == waiting.size()) add_waiting();
    });
    add_waiting();
    for (const objects::Tally<Sum>& tally : tallies) tally.template commit<Atomics>(ledger);
    Atomics::raise(ledger.summary().highest, highest);
  }

  LabelRuns runs_;
  Adder add_samples_;
  TermGatherer terms_;
};

void write_further_columns(const objects::Object& object, std::span<const objects::Column> columns, double* row) {
  for (const objects::Column& column : columns) *row++ = object.value(column);
}

template <class Sum>
class ObjectTable final : public Procedure {
 public:
  using Measurer = ObjectMeasurer<Sum>;

  ObjectTable(const ir::Objects& method, const plan::PrimitiveStep& step, typename Measurer::Adder add_samples)
      : method_(method), measurer_(method, step, add_samples) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size result) const override {
    return Measurer::Ledger::bytes(result.height, method_.words);
  }
  [[nodiscard]] std::string strategy() const override { return "exact sums over runs, in bands of rows"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const objects::Ledger<Sum> ledger{workspace_of(launch), static_cast<unsigned>(launch.size.height), method_.words,
                                      method_.task == ir::Objects::Task::kList && launch.uniforms[0] != 0};
    measurer_.measure(team, launch, ledger);
    ledger.summary().template check_room<Atomics>(ledger.rows, reinterpret_cast<unsigned*>(launch.report));
    RowBands(team, launch.size).run(team, [&](Rows rows) {
      for (int64_t y = rows.first; y < rows.end; ++y) {
        auto* row = reinterpret_cast<double*>(launch.outputs[0].row(y));
        ledger.write_row(y + 1, method_.has_mean, row);
        if (!method_.columns.empty())
          write_further_columns(objects::Object(ledger, y + 1), method_.columns, row + objects::kColumns);
      }
    });
  }

 private:
  ir::Objects method_;
  Measurer measurer_;
};

class ObjectPainter final : public Procedure {
 public:
  using Ledger = objects::Ledger<objects::IntegerSum>;

  ObjectPainter(const ir::Objects& method, const plan::PrimitiveStep& step)
      : method_(method), measurer_(method, step, nullptr) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return Ledger::bytes(method_.room, method_.words);
  }
  [[nodiscard]] std::string strategy() const override {
    return "exact sums over runs, then the expression once for each object";
  }

  void run(const Team& team, const backend::Launch& launch) const override {
    *reinterpret_cast<objects::Summary*>(launch.workspace) = {measurer_.runs().highest(team, launch.inputs[0]), 0};
    const Ledger ledger = Ledger::fitted(workspace_of(launch), method_.room, method_.words);
    measurer_.measure(team, launch, ledger);
    RowBands(team, {std::ssize(method_.formula), std::max(ledger.rows, 1U)}).run(team, [&](Rows rows) {
      for (int64_t number = rows.first + 1; number <= std::min<int64_t>(rows.end, ledger.rows); ++number) {
        const objects::Object object(ledger, number);
        if (object.has_pixels()) *ledger.further(number) = math::to_bits(value_of(object, launch.uniforms));
      }
    });
    measurer_.runs().paint(
        team, launch, [&](unsigned label) { return math::from_bits(*ledger.further(ledger.row_of<Atomics>(label))); });
  }

 private:
  [[nodiscard]] double value_of(const objects::Object& object, std::span<const double> uniforms) const {
    std::array<double, ir::Objects::kMostSteps> values;
    const auto compute = [&](const ir::Node& node) {
      if (node.op == ir::Op::kConstant) return node.constant();
      if (node.op == ir::Op::kUniform) return uniforms[node.index];
      if (node.op == ir::Op::kLoad) return object.value(method_.columns[node.index]);
      std::array<double, 3> operands{};
      std::ranges::transform(node.operands, operands.begin(), [&](ir::NodeId id) { return values[id]; });
      return ir::evaluate(node, operands);
    };
    return *std::prev(std::ranges::transform(method_.formula, values.begin(), compute).out);
  }

  ir::Objects method_;
  ObjectMeasurer<objects::IntegerSum> measurer_;
};

class Relabeller final : public Procedure {
 public:
  Relabeller(SampleType labels, int64_t room) : runs_(labels), room_(static_cast<unsigned>(room)) {}

  [[nodiscard]] int64_t workspace_bytes(Size /*input*/, Size /*result*/) const override {
    return objects::Ranks::bytes(room_);
  }
  [[nodiscard]] std::string strategy() const override { return "a bit for each label, and a scan over those"; }

  void run(const Team& team, const backend::Launch& launch) const override {
    const objects::Ranks ranks{workspace_of(launch), room_};
    ranks.summary() = {runs_.highest(team, launch.inputs[0]), 0};
    ranks.summary().check_room<Atomics>(room_, reinterpret_cast<unsigned*>(launch.report));
    const std::span words(ranks.words(), ranks.used_words());
    clear_interruptibly(reinterpret_cast<unsigned char*>(words.data()), static_cast<int64_t>(words.size_bytes()));
    RowBands(team, launch.size).run(team, [&](Rows rows) {
      runs_.for_each(launch.inputs[0], rows, [&](const LabelRun& run) { ranks.mark<Atomics>(run.label); });
    });
    unsigned count = 0;
    for (objects::RankWord& word : words) word.before = std::exchange(count, count + word.count());
    runs_.paint(team, launch, [&](unsigned label) -> double { return ranks.rank(label); });
  }

 private:
  LabelRuns runs_;
  unsigned room_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Objects& method, const plan::PrimitiveStep& step) {
  if (method.task == ir::Objects::Task::kRelabel)
    return std::make_unique<Relabeller>(step.input_formats[0].type, method.room);
  if (method.paints()) return std::make_unique<ObjectPainter>(method, step);
  if (!method.has_mean) return std::make_unique<ObjectTable<objects::IntegerSum>>(method, step, nullptr);
  return with_type(step.input_formats[1].type, [&]<class T>(T) -> std::unique_ptr<Procedure> {
    return std::make_unique<ObjectTable<objects::SumOf<T>>>(method, step, &add_samples<T>);
  });
}

}  // namespace dwell::cpu
