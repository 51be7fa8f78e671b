// What a pipeline's invariant steps have computed, for the variant and the shapes that it last ran with. Nothing tells
// it of a change: each run compares all that those steps read with what they read the last time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/host_numbers.h"
#include "runtime/variant.h"

namespace dwell::runtime {

// The calls come in the order of their declarations, and need the pipeline's lock.
class KeptImages {
 public:
  // Takes the memory: all of it or none. A block is given back only for a larger one, so that a loop over several
  // shapes has its steady state too.
  void reserve(Pool& pool, const std::shared_ptr<Variant>& variant, std::span<const Shape> inputs,
               Scratch::Spacing spacing);

  // Finds which of the plan's invariants are due. For the others, it replaces the run's `checks` by those of the run
  // that computed them. `bound` are the @inputs. It needs the context's order().
  void begin_run(const Variant& variant, const HostNumbers& numbers, std::span<const std::optional<Buffer>> bound,
                 std::span<std::shared_ptr<Check>> checks);

  [[nodiscard]] bool is_due(size_t invariant) const { return !records_[invariant].finished; }
  [[nodiscard]] const backend::View& view(size_t kept) const { return views_[kept]; }

  // A run that does not get this far leaves due what was due.
  void end_run(const Variant& variant);

 private:
  struct Record {
    std::vector<uint64_t> basis;  // the bits of uniforms, and the revisions and addresses of images
    bool finished = false;
  };

  struct Room {
    std::optional<Pool::Block> block;
    int64_t bytes = 0;
  };

  std::shared_ptr<Variant> variant_;
  std::vector<Shape> inputs_;
  std::vector<Room> rooms_;
  std::vector<backend::View> views_;
  std::vector<Record> records_;
  std::vector<std::shared_ptr<Check>> checks_;  // a place for each of the graph's
  std::vector<uint64_t> basis_;                 // the one being gathered
};

}  // namespace dwell::runtime
