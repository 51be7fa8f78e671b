#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cli/job/delivery.h"
#include "cli/job/engine.h"
#include "cli/job/finishing.h"
#include "cli/job/frame_pool.h"
#include "cli/job/locks.h"
#include "cli/job/sizing.h"
#include "cli/job/source.h"

namespace dwell::cli {

// Runs a job on several threads, each of which carries one frame through all the steps:
//
//   admit     in order   find the frame and its memory; read it, if it comes from a stream
//   decode    at once
//   compute   in order   submit it to the feed; a frame of another shape, or with alpha, goes through dwell_process
//   deliver   in order   pop it, write it to stacks and streams, or report its input's failure
//   encode    at once    write the files that hold this frame alone
//   commit    in order   hand those files to the publisher
//
// So no frame waits for a later one, and there is no queue to grow. An error travels with its frame and counts only
// when the frames before it are through, which gives the files and messages that one thread would.
//
// The pipeline may remember earlier frames, so which frames it sees must not depend on timing either. It sees those of
// an input up to the first that cannot be read or computed, even if their results cannot be delivered.
class FrameLoop {
 public:
  // `outputs` are those that have a destination, with "" for the result. With `per_file`, each stage position of each
  // task starts afresh.
  FrameLoop(const Pipeline& pipeline, const std::vector<std::string>& outputs, bool per_file, const Sizing& sizing,
            Source& source, Finishing& finishing, Delivery& delivery, Publisher& publisher);

  // Throws the first FatalError, once every thread has stopped.
  void run();

 private:
  struct InFlight;

  // With --last and one sequence, only the job's end shows which frame was the last: a stream may go on, and an input
  // may fail. Until then the newest results wait on the device, in the feed's popped slot or in a processor.
  struct Newest {
    const Task* task;
    int64_t number;
    Original original;
  };

  bool waits_for_end(const InFlight& flight) const;
  bool is_written_now(const InFlight& flight) const;

  bool process_one();
  void admit(InFlight& flight);
  void decode(InFlight& flight);
  void compute(InFlight& flight);
  void deliver(InFlight& flight);
  void deliver_results(InFlight& flight);
  void encode(InFlight& flight);
  void commit(InFlight& flight);
  void write_newest(const Newest& newest);

  const bool per_file_;
  const int workers_;
  Source& source_;
  Finishing& finishing_;
  Delivery& delivery_;
  Publisher& publisher_;
  Engine engine_;
  const Feed& feed_;
  FramePool pool_;
  Permits codecs_;

  std::mutex admitting_;
  int64_t next_ticket_ = 0;

  Turnstile computing_;
  std::pair<const Task*, int64_t> computed_;  // the task and the stage position of the frame before
  const Task* broken_task_ = nullptr;         // a frame of it could not be read or computed
  std::shared_ptr<const Processor> holder_;   // of the newest results, unless the feed has them

  Turnstile delivering_;
  std::optional<Newest> newest_;
  std::atomic<bool> stopped_ = false;  // no more frames are admitted, computed or delivered

  Turnstile committing_;
  std::exception_ptr fatal_;
};

}  // namespace dwell::cli
