#include "ops/program.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "ops/advice.h"
#include "ops/definitions.h"
#include "ops/late_call.h"
#include "ops/repeat.h"
#include "ops/state.h"

namespace dwell::ops {
namespace {

using lang::fail_at;
using lang::Item;
using Role = lang::Statement::Role;

constexpr int kMaxCalls = 1024;

// Turns the syntax tree into functions that lower it.
class Binder {
 public:
  explicit Binder(Definitions definitions) : definitions_(std::move(definitions)) {}

  Lower text(const lang::Block& statements) { return block(statements, false, {}); }

  [[nodiscard]] Interface names() const {
    Interface all = scope_.names();
    all.stateful = stateful_;
    const auto add = [&](const Heading& heading) {
      all.columns.emplace_back(heading.columns);
      all.kinds.push_back(heading.kind);
      all.table_rows.push_back(heading.table_rows);
      all.orientations.push_back(heading.orientations);
    };
    add(heading_);
    for (const ImageRef& output : outputs_) add(named_headings_.at(output.index));
    return all;
  }

  [[nodiscard]] const ValueChecks& value_checks() const { return scope_.value_checks(); }
  [[nodiscard]] const std::vector<ImageRef>& outputs() const { return outputs_; }

 private:
  // What an operator's traits say of its result.
  struct Heading {
    std::string columns{};
    OutputKind kind = OutputKind::kImage;
    int table_rows = 0;
    ir::Orient turn{};     // of all the stages on its way
    int orientations = 0;  // see Interface
  };

  struct Measurement {
    std::string_view plain;  // the operator's name, if it has no arguments
    ImageRef of;
    ImageRef result;
    Lower lower;
  };

  // One whose `next` is still to come.
  struct OpenState {
    const lang::Statement* statement;
    ImageRef recalled;
  };

  // `entry` is of the image that enters it, and must not be heading_ itself.
  Lower block(const lang::Block& statements, bool repeated, const Heading& entry) {
    if (++nesting_ > lang::kMaxNesting + 1 && !lang::is_built_in(statements.front().at))
      fail_at(statements.front().at, "blocks and calls nest deeper than {} levels", lang::kMaxNesting);
    const size_t mark = scope_.mark();
    std::vector<Lower> steps;
    std::vector<OpenState> states;
    for (const lang::Statement& one : statements) {
      heading_ = entry;
      steps.push_back(statement(one, &one == &statements.back(), repeated, states));
    }
    if (!states.empty()) {
      const lang::Statement& open = *states.front().statement;
      fail_at(open.at, "the state {0} has no next value; add next {0} = ... later in this block", open.name);
    }
    scope_.close(mark);
    --nesting_;
    return [steps = std::move(steps)](Lowering& lowering, ImageId input) {
      ImageId result = input;
      for (const Lower& step : steps) result = step(lowering, input);
      return result;
    };
  }

  Lower call(const Definitions::Expansion& expansion, bool repeated) {
    const size_t mark = scope_.mark();
    const ImageRef own_input = scope_.define_input(expansion.at);
    named_headings_[own_input.index] = heading_;
    Lower body = block(expansion.body, repeated, Heading(heading_));
    scope_.close(mark);
    return [own_input, body = std::move(body)](Lowering& lowering, ImageId input) {
      lowering.define(own_input, input);
      return body(lowering, input);
    };
  }

  Lower statement(const lang::Statement& parsed, bool last, bool repeated, std::vector<OpenState>& states) {
    const bool output = parsed.role == Role::kOutput;
    if (parsed.role == Role::kState && repeated)
      fail_at(parsed.at, "a state goes from frame to frame, so it cannot stand inside repeat");
    if (output && repeated)
      fail_at(parsed.at, "an output cannot stand inside repeat; name the repeat's result instead");
    const std::optional<ImageRef> start = image(parsed.items.front());
    std::vector<Lower> stages;
    if (start) heading_ = start->kind == ImageRef::Kind::kNamed ? named_headings_.at(start->index) : Heading{};
    for (const Item& item : std::span(parsed.items).subspan(start ? 1 : 0)) stages.push_back(stage(item, repeated));
    if (!last && parsed.name.empty()) {
      fail_at(parsed.at, "this statement's value is never used; join it to the next with '|', or give it a name");
    }
    std::optional<ImageRef> name;
    if (parsed.role == Role::kState) stages.push_back(open_state(parsed, states));
    if (parsed.role == Role::kNext) {
      stages.push_back(close_state(parsed, states));
    } else if (!parsed.name.empty()) {
      name = scope_.define(parsed.name, parsed.at, last || output);
    }
    if (name) named_headings_[name->index] = heading_;
    if (output) {
      scope_.add_output(parsed.name, parsed.at);
      outputs_.push_back(*name);
    }
    return [start, name, stages = std::move(stages)](Lowering& lowering, ImageId input) {
      ImageId value = lowering.resolve(start.value_or(ImageRef{}), input);
      for (const Lower& next : stages) value = next(lowering, value);
      if (name) lowering.define(*name, value);
      return value;
    };
  }

  Lower open_state(const lang::Statement& parsed, std::vector<OpenState>& states) {
    note_stateful("state");
    heading_ = {
        .kind = Traits{}.kind_after(heading_.kind), .turn = heading_.turn, .orientations = heading_.orientations};
    states.push_back({&parsed, scope_.define_nameless()});
    return [recalled = states.back().recalled, at = parsed.at](Lowering& lowering, ImageId first) {
      lowering.enter("state", at);
      return recall_state(lowering, first, recalled);
    };
  }

  static Lower close_state(const lang::Statement& parsed, std::vector<OpenState>& states) {
    const auto open = std::ranges::find(states, parsed.name, [](const OpenState& one) { return one.statement->name; });
    if (open == states.end()) {
      fail_at(parsed.at,
              "'{0}' is no state that lacks a next value; each state {0} = ... has one, later in its own block",
              parsed.name);
    }
    const ImageRef recalled = open->recalled;
    states.erase(open);
    return [recalled, name = parsed.name, at = parsed.at](Lowering& lowering, ImageId next) {
      lowering.enter("next", at);
      keep_state(lowering, name, next, recalled);
      return next;
    };
  }

  void note_stateful(std::string_view name) {
    if (std::ranges::count(stateful_, name) == 0) stateful_.emplace_back(name);
  }

  std::optional<ImageRef> image(const Item& item) {
    if (item.kind == Item::Kind::kInput) return scope_.input(item.word, item.at);
    const std::optional<ImageRef> named =
        item.kind == Item::Kind::kWord ? scope_.find(item.word, item.at) : std::nullopt;
    if (named && item.bracketed) fail_at(item.at, "'{}' names an image here, so it takes no arguments", item.word);
    return named;
  }

  Lower stage(const Item& item, bool repeated) {
    count_call(item);
    if (image(item)) {
      if (item.kind == Item::Kind::kWord && std::ranges::count(operators_, item.word, &Operator::name) > 0)
        fail_at(item.at, "'{}' names an image here, which hides the operator; give the image another name", item.word);
      fail_at(item.at, "an image can only start a statement; to combine it with another, use map");
    }
    if (item.kind == Item::Kind::kRepeat) {
      RepeatCount count = repeat_count(item, scope_);
      const Number outer = std::exchange(rounds_, total_rounds(item.at, rounds_, count.early));
      scope_.check_when_set(rounds_);
      const Heading before{
          .kind = Traits{}.kind_after(heading_.kind), .turn = heading_.turn, .orientations = heading_.orientations};
      Lower body = block(item.body, true, {});
      heading_ = before;
      rounds_ = outer;
      return bind_repeat(item, std::move(count), std::move(body));
    }
    if (const std::optional expansion = definitions_.expand(item, scope_)) return call(*expansion, repeated);
    return built_in(item, find_operator(item), repeated);
  }

  // One that an argument of the stage being bound asks for. It is taken before that stage.
  std::optional<ImageRef> measurement(const Item& item, const ImageRef& of) {
    const auto callee = std::ranges::find(operators_, lower_case(item.word), &Operator::name);
    if (std::ranges::count(definitions_.names(item.at), lower_case(item.word)) > 0)
      refuse_as_operand(item.word, item.at);
    if (callee == operators_.end() || !callee->traits.measures) return std::nullopt;
    const std::string_view plain = item.arguments.empty() ? callee->name : "";
    for (const Measurement& earlier : measurements_) {
      if (!plain.empty() && earlier.plain == plain && earlier.of == of) return earlier.result;
    }
    count_call(item);
    const Heading heading = heading_;
    const bool names_z = scope_.take_names_z();
    Lower lower = built_in(item, *callee, false);
    if (names_z) scope_.name_z();
    heading_ = heading;
    return measurements_.emplace_back(Measurement{plain, of, scope_.define_nameless(), std::move(lower)}).result;
  }

  void count_call(const Item& item) {
    if (!lang::is_built_in(item.at) && ++calls_ > kMaxCalls)
      fail_at(item.at, "the pipeline has more than {} operators; use repeat, or split it", kMaxCalls);
  }

  Lower bind(const Item& item, const Operator& callee, const Arguments& arguments, bool repeated) {
    Lower lower;
    bool slides = false;
    try {
      lower = callee.bind(arguments);
    } catch (const NotYetKnown&) {
      slides = true;
    }
    if (callee.traits.composite) {
      const Heading heading = heading_;
      const bool names_z = scope_.take_names_z();
      lower = call(definitions_.expand(callee, item, arguments), repeated);
      if (names_z) scope_.name_z();
      heading_ = heading;
      return lower;
    }
    return slides || arguments.goes_by_type() ? bind_late(callee, item, arguments, slides, scope_) : lower;
  }

  Lower built_in(const Item& item, Operator callee, bool repeated) {
    if (lang::is_built_in(item.at) && !callee.traits.composite) callee.name = lang::call_by_user(item.at).name;
    std::vector<Measurement> outer = std::exchange(measurements_, {});
    if (callee.traits.remembers && repeated)
      fail_at(item.at, "{} goes from frame to frame, so it cannot stand inside repeat", callee.name);
    if (callee.traits.remembers) note_stateful(callee.name);
    if (callee.traits.sees_size) scope_.see_size();
    const Arguments arguments(callee, item, scope_);
    if (callee.traits.refine != nullptr) callee.traits = callee.traits.refine(arguments, callee.traits);
    if (callee.traits.sees_size) scope_.see_size();  // the arguments may make it so
    heading_.columns = callee.traits.columns;
    if (callee.traits.asked_columns != nullptr) heading_.columns += callee.traits.asked_columns(arguments);
    heading_.kind = callee.traits.kind_after(heading_.kind);
    heading_.table_rows = callee.traits.table_rows != nullptr ? callee.traits.table_rows(arguments) : 0;
    if (callee.traits.turn != nullptr) heading_.turn = heading_.turn.then(callee.traits.turn(arguments));
    heading_.orientations |= 1 << heading_.turn.exif();
    Lower lower = bind(item, callee, arguments, repeated);
    const bool names_z = scope_.take_names_z();
    Traits traits = callee.traits;
    traits.needs_image =
        traits.needs_image && !names_z && !traits.composite;  // the measurements of slices are a profile along z
    return [name = lang::is_built_in(item.at) ? lang::call_by_user(item.at).name : callee.name, traits, names_z,
            at = item.at, lower = std::move(lower),
            measurements = std::exchange(measurements_, std::move(outer))](Lowering& lowering, ImageId input) {
      for (const Measurement& one : measurements)
        lowering.define(one.result, one.lower(lowering, lowering.resolve(one.of, input)));
      lowering.enter(name, at);
      if (const int64_t planes = lowering.stack(input).planes; planes > 1 && !traits.any_channels) {
        lowering.refuse("{} takes at most {} channels, but its input has {}; choose some with map, as in map(v[0])",
                        name, kMaxChannels, planes);
      }
      if (traits.needs_rows) require_rows(lowering, input, name);
      if (names_z) input = with_depth(lowering, input);
      if (traits.remembers) input = with_all_slices(lowering, input);
      lowering.origins().enter(name, traits, input);
      const ImageId result = lower(lowering, input);
      lowering.origins().leave(name, traits, input, result);
      return result;
    };
  }

  [[nodiscard]] const Operator& find_operator(const Item& item) const {
    const std::string word = lower_case(item.word);
    std::vector<std::string> known;
    for (const Operator& candidate : operators_) {
      if (candidate.name == word) return candidate;
      known.emplace_back(candidate.name);
    }
    if (definitions_.has(word))
      fail_at(item.at, "a definition can call only those above it, so not '{}'; to go round, use repeat", item.word);
    known.emplace_back("repeat");
    for (std::string& name : definitions_.names(item.at)) known.push_back(std::move(name));
    for (std::string& name : scope_.visible_names(item.at)) known.push_back(std::move(name));
    const std::string advice = advise_on_operator(word);
    const std::string hint = advice.empty() ? suggestion(item.word, known) : "; " + advice;
    fail_at(item.at, "unknown operator or name '{}'{}", item.word,
            hint.empty() ? "; 'dwell ops' lists the operators" : hint);
  }

  std::vector<Operator> operators_ = operators();
  Definitions definitions_;
  Scope scope_{[this](const Item& item, const ImageRef& of) { return measurement(item, of); }};
  std::vector<Measurement> measurements_;  // of the stage being bound
  std::vector<ImageRef> outputs_;
  std::vector<std::string> stateful_;
  Heading heading_;  // of the value last bound
  std::map<int, Heading> named_headings_;
  Number rounds_{1};  // of the block being bound
  int calls_ = 0;
  int nesting_ = 0;
};

// Stands in for a table of objects as an output. The table is then computed only if some stage reads it.
ImageId add_list(Lowering& lowering, ImageId table) {
  const ir::Primitive* measuring = lowering.primitive_for(table);
  if (measuring == nullptr) bug("no primitive gives a table");
  if (lowering.stack(table) != Stack{}) {
    fail(DWELL_ERROR_SHAPE,
         "a list of objects is for one image, but the table is {}; take the table, or run each alone",
         to_string(lowering.shape(table)));
  }
  ir::Primitive listing{measuring->method, measuring->inputs};
  std::get<ir::Objects>(listing.method).task = ir::Objects::Task::kList;
  return lowering.add_primitive(std::move(listing), lowering.blank({SampleType::kU32, 1}, lowering.sized({1, 1})));
}

}  // namespace

Program::Program(std::string text) {
  lang::Text parsed = sources_.read(std::move(text));
  Binder binder(Definitions(std::move(parsed.definitions), calls_));
  body_ = binder.text(parsed.statements);
  names_ = binder.names();
  value_checks_ = binder.value_checks();
  outputs_ = binder.outputs();
}

void Program::check_value(size_t index, double value) const {
  const auto [first, end] = value_checks_.equal_range(static_cast<int>(index));
  if (first == end) return;
  const std::vector values(index + 1, value);  // only the last is read
  try {
    for (auto check = first; check != end; ++check) check->second(values);
  } catch (const Error& error) {
    fail(error.status(), "${} cannot be {}: {}", names_.values[index], value, error.what());
  }
}

ir::Graph Program::lower(std::span<const Shape> inputs, const std::set<size_t>& listed, std::span<const Layout> layouts,
                         GivenValues values) const {
  for (size_t i = 1; i < inputs.size(); ++i) {
    if (inputs[i].frames == 1 || inputs[i].frames == inputs[0].frames) continue;
    fail(DWELL_ERROR_SHAPE, "@{} is {}, but the input is {}; it must have as many frames, or one", names_.inputs[i - 1],
         to_string(inputs[i]), to_string(inputs[0]));
  }
  Lowering lowering(inputs, layouts);
  lowering.sliders() = Sliders(values);
  std::vector<ImageId> outputs;
  try {
    outputs.push_back(body_(lowering, lowering.input()));
  } catch (const UnsetValue& unset) {
    fail(DWELL_ERROR_UNSET, call_first("dwell_pipeline_set"), "${} sets a window or a shape, but is not set",
         names_.values[unset.index]);
  }
  for (const ImageRef& output : outputs_) outputs.push_back(lowering.resolve(output, 0));
  lowering.enter("objects", {text(), 0});
  for (const size_t output : listed) outputs[output] = add_list(lowering, outputs[output]);
  lowering.enter("identity", {text(), 0});
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (listed.contains(output - outputs.begin())) continue;  // the runtime finds a list by its count, so no copy
    *output = with_all_slices(lowering, *output);
    const size_t place = inputs.size() + (output - outputs.begin());
    const int channels = lowering.image(*output).channels();
    const Layout wanted = place < layouts.size() ? layouts[place] : Layout::kPixels;
    const bool unusual = wanted == Layout::kOther || (wanted == Layout::kPlanes && channels > 1);
    const bool taken = std::cmp_less(*output, inputs.size()) || std::find(outputs.begin(), output, *output) != output;
    const Layout layout = unusual ? wanted : usual_layout(channels);
    if (taken || lowering.image(*output).part || lowering.image(*output).layout != layout)
      *output = copy_in_layout(lowering, *output, layout);
  }
  ir::Graph graph = lowering.finish(std::move(outputs));
  graph.serves = lowering.sliders().test();
  return graph;
}

std::vector<Shape> Program::key(std::span<const Shape> inputs) const {
  const auto is_stack = [](const Shape& shape) { return !shape.is_slice() || shape.format.channels > kMaxChannels; };
  const Size size = inputs.front().size;
  const auto may_broadcast = [&](const Shape& other) {
    const Size own = other.size;
    return own != size && (own.width == size.width ? std::min(own.height, size.height) == 1
                                                   : own.height == size.height && std::min(own.width, size.width) == 1);
  };
  if (names_.sees_size || std::ranges::any_of(inputs, is_stack) || std::ranges::any_of(inputs, may_broadcast))
    return {inputs.begin(), inputs.end()};
  // Of the input's size, lowering sees only whether it is 1x1 and which sides are too long for f32.
  const auto side_class = [](int64_t side) -> int64_t { return side > kLongestExactSide ? -1 : 0; };
  const Size size_class = size == Size{1, 1} ? size : Size{side_class(size.width), side_class(size.height)};
  std::vector<Shape> result(inputs.begin(), inputs.end());
  for (size_t i = 0; i < result.size(); ++i) {
    if (result[i].size != size) continue;
    const bool exact = i > 0 && names_.size_matters[i - 1];
    result[i].size = exact ? Size{-size.width, size.height} : size_class;  // negative: as large as the input
  }
  return result;
}

}  // namespace dwell::ops
