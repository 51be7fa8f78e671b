#include "cli/job/frame_loop.h"

#include <system_error>
#include <thread>

#include "cli/errors.h"

namespace dwell::cli {

// A frame under way, and all that it holds.
struct FrameLoop::InFlight {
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

FrameLoop::FrameLoop(const Pipeline& pipeline, const std::vector<std::string>& outputs, bool per_file,
                     const Sizing& sizing, Source& source, Finishing& finishing, Delivery& delivery,
                     Publisher& publisher)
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

void FrameLoop::run() {
  const auto work = [this] {
    while (process_one()) continue;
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

bool FrameLoop::waits_for_end(const InFlight& flight) const {
  return flight.item.task->only_last && (!per_file_ || flight.from_stream());
}

bool FrameLoop::is_written_now(const InFlight& flight) const {
  return !flight.item.task->only_last || (flight.item.ends_position() && !waits_for_end(flight));
}

bool FrameLoop::process_one() {
  InFlight flight;
  {
    const std::scoped_lock lock(admitting_);
    std::optional<Item> item = stopped_ ? std::nullopt : source_.next();
    if (!item) return false;
    flight.item = std::move(*item);
    flight.ticket = next_ticket_++;
    flight.attempt([&] { admit(flight); });
    if (flight.from_stream() && !flight.sound()) source_.abandon(flight.item);
  }
  flight.attempt([&] { decode(flight); });
  computing_.pass(flight.ticket, [&] {
    flight.attempt([&] { compute(flight); });
    if (flight.item.error) broken_task_ = flight.item.task;
    flight.slot.cancel();
    pool_.give_back(flight.inputs);
  });
  delivering_.pass(flight.ticket, [&] {
    flight.attempt([&] { deliver(flight); });
    if (flight.item.error) stopped_ = true;
  });

  // From here on, an error is fatal.
  flight.attempt([&] { encode(flight); });
  pool_.give_back(flight.results);
  committing_.pass(flight.ticket, [&] {
    commit(flight);
    pool_.retire();
  });
  return true;
}

void FrameLoop::admit(InFlight& flight) {
  if (!flight.sound()) return;
  const Item& item = flight.item;
  flight.original = {item.place.shape, item.place.metadata, {}};
  flight.original.metadata.scale = item.task->scale_of(item.place.metadata);
  if (engine_.feeds(item.place.shape) && !item.place.metadata.alpha) {
    flight.slot = engine_.acquire();
    flight.in_slot.emplace(item.place.shape, flight.slot.data());
  } else {
    flight.inputs.push_back(pool_.take(flight.ticket, item.place.shape));
  }
  if (!flight.from_stream() || item.reader->read(item.place, flight.input())) return;
  if (item.number == item.task->frames.start) throw Error("the stream ended before frame {}", item.number);
  flight.past_end = true;
}

void FrameLoop::decode(InFlight& flight) {
  if (!flight.sound() || flight.from_stream()) return;
  const std::scoped_lock permit(codecs_);
  flight.item.reader->read(flight.item.place, flight.input());
  flight.colours = finishing_.drop_opaque_alpha(*flight.item.task, flight.input(), flight.original);
}

void FrameLoop::compute(InFlight& flight) {
  const Task* task = flight.item.task;
  if (!flight.sound() || stopped_ || task == broken_task_) return;
  const std::pair sequence{task, flight.item.place.metadata.at.position};
  if (std::exchange(computed_, sequence) != sequence && per_file_) engine_.forget_frames();
  if (flight.slot) {
    engine_.submit(flight.slot, flight.item.number);
    flight.submitted = true;
    holder_.reset();
    flight.output_shapes = engine_.feed_shapes();
    flight.result_shape = engine_.feed_shape("");
    return;
  }
  const std::shared_ptr<Processor>& processor = engine_.processor_for(flight.input().shape());
  if (is_written_now(flight)) {
    for (const Shape& shape : processor->output_shapes()) flight.results.push_back(pool_.take(flight.ticket, shape));
    try {
      processor->process(flight.input(), flight.results);
      flight.finished = finishing_.frames(flight.original, flight.results, nullptr);
    } catch (const ResultError&) {
      flight.spoilt = std::current_exception();
    }
  } else {
    processor->compute(flight.input());
    if (waits_for_end(flight)) holder_ = processor;
  }
  flight.output_shapes = processor->output_shapes();
  flight.result_shape = processor->result_shape();
}

// Takes over the frame's error, and throws only what must end the job.
void FrameLoop::deliver(InFlight& flight) {
  const Item& item = flight.item;
  const Task& task = *item.task;
  const std::exception_ptr error = std::exchange(flight.item.error, nullptr);
  if (stopped_) return;
  delivery_.receive(item);
  if (flight.submitted) engine_.pop();
  if (flight.result_shape) newest_.reset();
  if (delivery_.has_ended(task)) return;
  try {
    if (error) std::rethrow_exception(error);
    if (flight.spoilt) std::rethrow_exception(flight.spoilt);
    if (flight.result_shape) {
      const std::vector<Shape> shapes = finishing_.shapes(flight.original, flight.output_shapes);
      if (is_written_now(flight)) {
        if (flight.submitted) flight.finished = finishing_.frames(flight.original, engine_.borrow(), &feed_);
        deliver_results(flight);
      } else {
        delivery_.require_fit(task, shapes);  // now, and not after a long job
      }
      if (waits_for_end(flight)) newest_ = {&task, item.number, flight.original};
      delivery_.count(finishing_.shown_shape(shapes, *flight.result_shape));
    }
    if (flight.past_end || item.last) flight.files = delivery_.succeed(task);
  } catch (const FatalError&) {
    throw;
  } catch (const std::exception& failure) {
    if (error || per_file_ || source_.is_final(task)) source_.abandon(item);
    delivery_.fail(task, failure.what());
  }
}

void FrameLoop::deliver_results(InFlight& flight) {
  const Task& task = *flight.item.task;
  const std::span<const Frame> results = flight.finished;

  // The next pop takes back what the feed has lent, so whatever is still to be encoded then needs a copy.
  std::vector<const Frame*> kept;
  flight.results.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    kept.push_back(&results[i]);
    if (!flight.submitted || !delivery_.leaves(task, i)) continue;
    flight.results.push_back(pool_.take(flight.ticket, results[i].shape()));
    flight.results.back().copy_from(results[i]);
    kept.back() = &flight.results.back();
  }

  for (Parcel& parcel : delivery_.deliver(task, flight.item.number, results)) {
    const Frame* frame = kept[parcel.output];
    flight.pending.push_back({std::move(parcel), frame});
  }
}

void FrameLoop::encode(InFlight& flight) {
  for (const auto& [parcel, frame] : flight.pending) {
    const std::scoped_lock permit(codecs_);
    const OwnFile& file = parcel.file;
    auto output = std::make_unique<OutputFile>(file.path, *file.format, *file.options);
    file.format->is_table() ? output->write(file.text) : output->write(*frame);
    flight.files.push_back({std::move(output), parcel.destination, parcel.recipe});
  }
}

void FrameLoop::commit(InFlight& flight) {
  if (fatal_) return;
  flight.attempt([&] {
    if (flight.item.error) return;
    for (Written& file : flight.files) publisher_.publish(std::move(file));
  });
  if (!flight.item.error) return;

  // The frames behind this one pass the remaining steps untouched. One of them may be waiting for a stream or a slot.
  fatal_ = flight.item.error;
  stopped_ = true;
  source_.abandon(flight.item);
  if (feed_) failure_of([&] { feed_.finish(); });  // the first failure is the one to report
}

void FrameLoop::write_newest(const Newest& newest) {
  InFlight flight;
  flight.item.task = newest.task;
  flight.item.number = newest.number;
  flight.ticket = next_ticket_;
  try {
    if (holder_) {
      for (const Shape& shape : holder_->output_shapes()) flight.results.push_back(pool_.take(flight.ticket, shape));
      holder_->fetch(flight.results);
      flight.finished = finishing_.frames(newest.original, flight.results, nullptr);
    } else if (feed_) {
      flight.finished = finishing_.frames(newest.original, engine_.borrow(), &feed_);
    }
    deliver_results(flight);
  } catch (const FatalError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", newest.task->input.name(), error.what());
  }
  encode(flight);
  commit(flight);
}

}  // namespace dwell::cli
