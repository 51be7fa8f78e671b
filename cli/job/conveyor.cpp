#include "cli/job/conveyor.h"

#include <system_error>
#include <thread>

#include "cli/errors.h"

namespace dwell::cli {

// A frame under way, and all that it holds.
struct Conveyor::Load {
  Item item;
  int64_t ticket = 0;
  bool past_end = false;  // of a stream, so there is no frame

  Slot<std::byte> slot;
  std::optional<Frame> in_slot;
  bool submitted = false;

  // Once it is decoded.
  Original original;
  std::optional<Frame> colours;  // within the input, if its alpha is dropped

  // Once it is computed.
  std::optional<Shape> result_shape;
  std::vector<Shape> output_shapes;
  std::exception_ptr spoilt;    // a result cannot be right, which counts as one that cannot be delivered
  std::vector<Frame> finished;  // most lie in `results`, or in the feed

  // From the pool.
  std::vector<Frame> inputs;  // the one input, if it has no slot
  std::vector<Frame> results;

  struct Pending {
    Parcel parcel;
    const Frame* frame;
  };
  std::vector<Pending> pending;
  std::vector<Written> files;

  Frame& input() { return colours ? *colours : (in_slot ? *in_slot : inputs.front()); }
  bool from_stream() const { return !item.task->input.frames; }
  bool sound() const { return !item.error && !past_end; }

  template <class Step>
  void attempt(Step step) noexcept {
    if (std::exception_ptr failure = failure_of(step)) item.error = std::move(failure);
  }
};

Conveyor::Conveyor(const Pipeline& pipeline, const std::vector<std::string>& outputs, bool per_file,
                   const Sizing& sizing, Source& source, Finishing& finishing, Delivery& delivery, Publisher& publisher)
    : per_file_(per_file),
      workers_(sizing.workers),
      source_(source),
      finishing_(finishing),
      delivery_(delivery),
      publisher_(publisher),
      engine_(pipeline, outputs, sizing),
      feed_(engine_.feed()),
      pool_(sizing.pool_bytes, workers_ * (1 + outputs.size())),
      codecs_(sizing.codecs),
      computing_(workers_),
      delivering_(workers_),
      committing_(workers_) {}

void Conveyor::run() {
  const auto work = [this] {
    while (carry_one()) continue;
  };
  std::vector<std::jthread> threads;
  for (int i = 1; i < workers_; ++i) {
    try {
      threads.emplace_back(work);
    } catch (const std::system_error&) {
      break;  // fewer threads do the same job
    }
  }
  work();
  threads.clear();
  if (!fatal_ && newest_ && delivery_.any_usable()) write_newest(*newest_);
  if (fatal_) std::rethrow_exception(fatal_);
}

bool Conveyor::waits_for_end(const Load& load) const {
  return load.item.task->only_last && (!per_file_ || load.from_stream());
}

bool Conveyor::is_written_now(const Load& load) const {
  return !load.item.task->only_last || (load.item.last && !waits_for_end(load));
}

bool Conveyor::carry_one() {
  Load load;
  {
    const std::scoped_lock lock(admitting_);
    std::optional<Item> item = stopped_ ? std::nullopt : source_.next();
    if (!item) return false;
    load.item = std::move(*item);
    load.ticket = next_ticket_++;
    load.attempt([&] { admit(load); });
    if (load.from_stream() && !load.sound()) source_.abandon(load.item);
  }
  load.attempt([&] { decode(load); });
  computing_.pass(load.ticket, [&] {
    load.attempt([&] { compute(load); });
    if (load.item.error) broken_task_ = load.item.task;
    load.slot.cancel();
    pool_.give_back(load.inputs);
  });
  delivering_.pass(load.ticket, [&] {
    load.attempt([&] { deliver(load); });
    if (load.item.error) stopped_ = true;
  });

  // From here on, an error is fatal.
  load.attempt([&] { encode(load); });
  pool_.give_back(load.results);
  committing_.pass(load.ticket, [&] {
    commit(load);
    pool_.retire();
  });
  return true;
}

void Conveyor::admit(Load& load) {
  if (!load.sound()) return;
  const Item& item = load.item;
  load.original = {item.place.shape, item.place.metadata, {}};
  if (feed_ && feed_.input_shape() == item.place.shape && !item.place.metadata.alpha) {
    load.slot = engine_.acquire();
    load.in_slot.emplace(item.place.shape, load.slot.data());
  } else {
    load.inputs.push_back(pool_.take(load.ticket, item.place.shape));
  }
  if (!load.from_stream() || item.reader->read(item.place, load.input())) return;
  if (item.number == item.task->frames.start) throw Error("the stream ended before frame {}", item.number);
  load.past_end = true;
}

void Conveyor::decode(Load& load) {
  if (!load.sound() || load.from_stream()) return;
  const std::scoped_lock permit(codecs_);
  load.item.reader->read(load.item.place, load.input());
  load.colours = finishing_.drop_opaque_alpha(*load.item.task, load.input(), load.original);
}

void Conveyor::compute(Load& load) {
  const Task* task = load.item.task;
  if (!load.sound() || stopped_ || task == broken_task_) return;
  if (std::exchange(computed_task_, task) != task && per_file_) engine_.forget_frames();
  if (load.slot) {
    engine_.submit(load.slot, load.item.number);
    load.submitted = true;
    holder_.reset();
    load.output_shapes = engine_.feed_shapes();
    load.result_shape = feed_.output_shape();
    return;
  }
  const std::shared_ptr<Processor>& processor = engine_.processor_for(load.input().shape());
  if (is_written_now(load)) {
    for (const Shape& shape : processor->output_shapes()) load.results.push_back(pool_.take(load.ticket, shape));
    try {
      processor->process(load.input(), load.results);
      load.finished = finishing_.frames(load.original, load.results, nullptr);
    } catch (const ResultError&) {
      load.spoilt = std::current_exception();
    }
  } else {
    processor->compute(load.input());
    if (waits_for_end(load)) holder_ = processor;
  }
  load.output_shapes = processor->output_shapes();
  load.result_shape = processor->result_shape();
}

// Takes over the frame's error, and throws only what must end the job.
void Conveyor::deliver(Load& load) {
  const Item& item = load.item;
  const Task& task = *item.task;
  const std::exception_ptr error = std::exchange(load.item.error, nullptr);
  if (stopped_) return;
  delivery_.receive(item);
  if (load.submitted) engine_.pop();
  if (load.result_shape) newest_.reset();
  if (delivery_.has_ended(task)) return;
  try {
    if (error) std::rethrow_exception(error);
    if (load.spoilt) std::rethrow_exception(load.spoilt);
    if (load.result_shape) {
      const std::vector<Shape> shapes = finishing_.shapes(load.original, load.output_shapes);
      if (is_written_now(load)) {
        if (load.submitted) load.finished = finishing_.frames(load.original, engine_.borrow(), &feed_);
        deliver_results(load);
      } else {
        delivery_.require_fit(task, shapes);  // now, and not after a long job
      }
      if (waits_for_end(load)) newest_ = {&task, item.number, load.original};
      delivery_.count(finishing_.shown_shape(shapes, *load.result_shape));
    }
    if (load.past_end || item.last) load.files = delivery_.succeed(task);
  } catch (const FatalError&) {
    throw;
  } catch (const std::exception& failure) {
    if (error || per_file_ || source_.is_final(task)) source_.abandon(item);
    delivery_.fail(task, failure.what());
  }
}

void Conveyor::deliver_results(Load& load) {
  const Task& task = *load.item.task;
  const std::span<const Frame> results = load.finished;

  // The next pop takes back what the feed has lent, so whatever is still to be encoded then needs a copy.
  std::vector<const Frame*> kept;
  load.results.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    kept.push_back(&results[i]);
    if (!load.submitted || !delivery_.leaves(task, i)) continue;
    load.results.push_back(pool_.take(load.ticket, results[i].shape()));
    load.results.back().copy_from(results[i]);
    kept.back() = &load.results.back();
  }

  for (Parcel& parcel : delivery_.deliver(task, load.item.number, results)) {
    const Frame* frame = kept[parcel.output];
    load.pending.push_back({std::move(parcel), frame});
  }
}

void Conveyor::encode(Load& load) {
  for (const auto& [parcel, frame] : load.pending) {
    const std::scoped_lock permit(codecs_);
    const OwnFile& file = parcel.file;
    auto output = std::make_unique<OutputFile>(file.path, *file.format);
    file.format->is_table() ? output->write(file.text) : output->write(*frame);
    load.files.push_back({std::move(output), parcel.destination, parcel.recipe});
  }
}

void Conveyor::commit(Load& load) {
  if (fatal_) return;
  load.attempt([&] {
    if (load.item.error) return;
    for (Written& file : load.files) publisher_.publish(std::move(file));
  });
  if (!load.item.error) return;

  // The frames behind this one pass the remaining steps untouched. One of them may be waiting for a stream or a slot.
  fatal_ = load.item.error;
  stopped_ = true;
  source_.abandon(load.item);
  if (feed_) failure_of([&] { feed_.finish(); });  // the first failure is the one to report
}

void Conveyor::write_newest(const Newest& newest) {
  Load load;
  load.item.task = newest.task;
  load.item.number = newest.number;
  load.ticket = next_ticket_;
  try {
    if (holder_) {
      for (const Shape& shape : holder_->output_shapes()) load.results.push_back(pool_.take(load.ticket, shape));
      holder_->fetch(load.results);
      load.finished = finishing_.frames(newest.original, load.results, nullptr);
    } else if (feed_) {
      load.finished = finishing_.frames(newest.original, engine_.borrow(), &feed_);
    }
    deliver_results(load);
  } catch (const FatalError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", newest.task->input.name(), error.what());
  }
  encode(load);
  commit(load);
}

}  // namespace dwell::cli
