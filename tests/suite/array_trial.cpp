#include "suite/array_trial.h"

#include <algorithm>
#include <list>
#include <set>

#include "suite/jobs.h"

namespace dwell::test {
namespace {

Image small_taps(const Shape& shape, uint64_t seed) { return noise_between(shape, -1, 1, seed); }

// What a destination holds before a run. Pooled memory could otherwise still hold the last run's right answer.
Image stale(const Shape& shape, uint64_t /*seed*/) { return Image(shape, 93); }

reference::ArrayJob array_job(const std::string& text, const ArrayShape& input, uint64_t seed) {
  const std::map<std::string, ArrayShape> kernels{
      {"cube", {"zyx", {Type::kF32, 3, 3, 1}, 3}},
      {"brick", {"zyx", {Type::kF64, 4, 3, 1}, 2}},
      {"sheet", {"zyx", {Type::kI16, 3, 1, 1}, 4}},
      {"pillar", {"zyx", {Type::kF32, 1, 1, 1}, 9}},
      {"shaft", {"zyx", {Type::kF32, 3, 3, 1}, 1024}},
      {"wall", {"zyx", {Type::kF32, 1, 70, 1}, 2}},
      {"square", {"yx", {Type::kF32, input.slice.channels, input.slice.channels, 1}}},
      {"offsets", {"x", {Type::kF32, input.slice.channels, 1, 1}}},
      {"block", {"zyx", {Type::kF32, 7, 6, 1}, 5}},
      {"bead", {"zyx", {Type::kF32, 31, 31, 1}, 15}}};
  const std::set<std::string> operands{"same", "dark", "flat", "mask", "counts", "colours", "dot", "pixel"};
  reference::ArrayJob job{text};
  std::string rest = text;
  for (const auto& [name, shape] : kernels) {
    if (text.find("@" + name) != std::string::npos) job.inputs[name] = filled(shape, small_taps, seed);
    rest = replaced(rest, "@" + name, "");
  }
  const Job plain = make_job(rest, input.slice, seed);
  job.values = plain.values;
  for (const auto& [name, image] : plain.inputs) {
    Random random(seed + seed_from(name));
    const auto length = [&, varies = operands.contains(name)](int64_t own) {
      return varies && random.one_in(2) ? own : 1;
    };
    const int64_t depth = length(input.depth);
    Array& array = job.inputs[name] = Array(length(input.frames), Volume{{}, !input.has('y') && image.height() == 1});
    for (Volume& frame : array) {
      while (frame.depth() < depth)
        frame.slices.push_back(make_job("@" + name, input.slice, random.next()).inputs.at(name));
    }
  }
  return job;
}

// The axes that `array` cannot do without, in one of their orders.
std::string some_axes(const Array& array, uint64_t seed) {
  Random random(seed);
  const ArrayShape shape = shape_of(array, "tzyxc");
  std::string axes;
  for (const char axis : std::string(random.pick({"tzyxc", "tzyxc", "tzyxc", "tczyx", "ztcyx", "tzycx", "cxyzt"}))) {
    if (shape.extent(axis) > 1 || axis == 'x' || (axis == 'y' && !array.front().is_signal)) axes += axis;
  }
  return axes;
}

}  // namespace

// Some frames of the trial, and the memory that holds them.
class ArrayTrial::Batch {
 public:
  Batch(const ArrayTrial& trial, const Context& context, const Pipeline& pipeline, Spacing spacing, int64_t first,
        int64_t count)
      : trial_(trial), context_(context), pipeline_(pipeline), spacing_(spacing), first_(first), count_(count) {
    for (const auto& [name, array] : trial.job_.inputs) {
      const Array own = array.size() == 1 ? array : frames(array);
      bind(name, place("@" + name, own, own, some_axes(own, trial.seed_ + seed_from(name))));
    }
  }

  [[nodiscard]] dwell_pipeline pipeline() const { return pipeline_.id(); }

  ArrayMemory& source(const Array& after) {
    std::string axes = trial_.axes_;
    if (count_ < std::ssize(trial_.input_) && count_ == 1) std::erase(axes, 't');
    ArrayMemory& memory = place("the source", frames(trial_.input_), frames(after), axes);
    check_prepared(memory.shape());
    return memory;
  }

  // The result has no name.
  ArrayMemory& destination(const std::string& name) {
    const Array after = frames(name.empty() ? trial_.expected() : trial_.expected_.outputs.at(name));
    return place(name.empty() ? "the result" : name, filled(shape_of(after, ""), stale, 0), after,
                 some_axes(after, trial_.seed_ + seed_from(name)));
  }

  void bind_outputs() {
    for (const auto& output : trial_.expected_.outputs) bind(output.first, destination(output.first));
  }

  void run() {
    bind_outputs();
    const dwell_buffer src = source(trial_.input_).move_to(context_);
    check(dwell_run(pipeline(), src, destination("").move_to(context_)));
  }

  void process() {
    bind_outputs();
    ArrayMemory& src = source(trial_.input_);
    test::process(pipeline_, src, destination(""));
  }

  void verify() const {
    for (const Placed& placed : placed_) {
      if (const auto same = same_bits(placed.memory.array(), placed.expected); !same)
        throw std::runtime_error(placed.role + " (" + describe(placed.memory.shape()) + "): " + same.message());
    }
  }

 private:
  struct Placed {
    std::string role;
    ArrayMemory memory;
    Array expected;
  };

  [[nodiscard]] Array frames(const Array& all) const { return {all.begin() + first_, all.begin() + first_ + count_}; }

  ArrayMemory& place(const std::string& role, const Array& before, const Array& after, const std::string& axes) {
    // What is bound must be on the device, and the CPU wraps no memory.
    const bool is_bound = !role.starts_with("the ");
    const Spacing spacing = is_bound && spacing_ == Spacing::kGaps && !context_.is_gpu() ? Spacing::kPart : spacing_;
    return placed_.emplace_back(Placed{role, {before, axes, spacing, trial_.seed_ + seed_from(role)}, after}).memory;
  }

  void bind(const std::string& name, ArrayMemory& memory) const {
    check(dwell_pipeline_bind(pipeline(), name.c_str(), memory.move_to(context_)));
  }

  // A result has the input's axes in their order, and then c if it needs one.
  void check_prepared(const ArrayShape& input) const {
    ArrayShape wanted = shape_of(frames(trial_.expected()), input.axes);
    if (wanted.slice.channels > 1 && !wanted.has('c')) wanted.axes += 'c';
    ArrayShape told = prepare(pipeline_, input);
    if (!input.has('y') && wanted.slice.height > 1) std::erase(told.axes, 'y');
    if (told != wanted) throw std::runtime_error("prepared for " + describe(told) + ", not " + describe(wanted));
  }

  const ArrayTrial& trial_;
  const Context& context_;
  const Pipeline& pipeline_;
  Spacing spacing_;
  int64_t first_;
  int64_t count_;
  std::list<Placed> placed_;
};

ArrayTrial::ArrayTrial(const std::string& text, Array input, std::string axes, uint64_t seed)
    : input_(std::move(input)),
      axes_(std::move(axes)),
      seed_(seed),
      job_(array_job(text, shape_of(input_, axes_), seed)),
      expected_(reference::evaluate(job_, input_)) {}

testing::AssertionResult ArrayTrial::on_device(const Context& context, Spacing spacing) const {
  return attempt(context, "by dwell_run", spacing, {std::ssize(input_)}, &Batch::run);
}

testing::AssertionResult ArrayTrial::from_host(const Context& context, Spacing spacing) const {
  return attempt(context, "by dwell_process_array", spacing, {std::ssize(input_)}, &Batch::process);
}

testing::AssertionResult ArrayTrial::through_feed(const Context& context, Spacing spacing) const {
  return attempt(context, "through a feed", spacing, {std::ssize(input_)}, [&](Batch& batch) {
    ArrayMemory& src = batch.source(input_);
    Handle feed;
    check(
        src.pass_to([&](int32_t type, const char* axes, const int64_t* extents, const int64_t*, int32_t rank, auto...) {
          return dwell_feed_create_array(batch.pipeline(), type, axes, extents, rank, nullptr, 2, feed.out());
        }));
    check(src.pass_to([&](auto... host) { return dwell_feed_push_array(feed.id(), host..., 0, -1); }));
    check(dwell_feed_pop(feed.id(), -1, nullptr));
    const auto read = [&](const std::string& name) {
      check(batch.destination(name).pass_to(
          [&](auto... host) { return dwell_feed_read_array(feed.id(), name.c_str(), host...); }));
    };
    read("");
    for (const auto& output : expected_.outputs) read(output.first);
  });
}

testing::AssertionResult ArrayTrial::in_place(const Context& context) const {
  if (shape_of(expected(), axes_) != shape_of(input_, axes_)) return on_device(context);
  return attempt(context, "in place", Spacing::kPacked, {std::ssize(input_)}, [&](Batch& batch) {
    batch.bind_outputs();
    const dwell_buffer both = batch.source(expected()).move_to(context);
    check(dwell_run(batch.pipeline(), both, both));
  });
}

testing::AssertionResult ArrayTrial::in_batches(const Context& context, const std::vector<int64_t>& lengths) const {
  int turn = 0;
  return attempt(context, "in batches of " + testing::PrintToString(lengths), Spacing::kPacked, lengths,
                 [&](Batch& batch) { return ++turn % 3 == 0 ? batch.process() : batch.run(); });
}

testing::AssertionResult ArrayTrial::attempt(const Context& context, const std::string& manner, Spacing spacing,
                                             const std::vector<int64_t>& lengths,
                                             const std::function<void(Batch&)>& run) const {
  int64_t first = 0;
  try {
    const Pipeline pipeline(context, job_.text);
    for (const auto& [name, value] : job_.values) pipeline.set(name, value);
    for (size_t turn = 0; first < std::ssize(input_); ++turn) {
      const int64_t count = std::min(lengths[turn % lengths.size()], std::ssize(input_) - first);
      Batch batch(*this, context, pipeline, spacing, first, count);
      run(batch);
      batch.verify();
      first += count;
    }
    return testing::AssertionSuccess();
  } catch (const std::runtime_error& error) {
    const auto* refusal = dynamic_cast<const AbiError*>(&error);
    if (expected_.fails && refusal != nullptr && refusal->status() == DWELL_ERROR_RESULT)
      return testing::AssertionSuccess();
    const std::array spacings{"packed", "as parts", "with gaps"};
    return testing::AssertionFailure() << "\n"
                                       << job_.text << "\non " << describe(shape_of(input_, axes_)) << ", " << manner
                                       << ", " << spacings.at(static_cast<size_t>(spacing)) << ", from frame " << first
                                       << "\n"
                                       << error.what();
  }
}

}  // namespace dwell::test
