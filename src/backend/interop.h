// What only a GPU offers: users' own kernels, and sharing memory and order with other CUDA code.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/device.h"

namespace dwell::backend {

// What a kernel does with the memory behind a pointer or a variable. The defaults are for code that cannot be read.
struct Access {
  bool may_read = true;
  bool may_write = true;
  bool writes = false;                         // it has a store that can only go there
  bool atomic = false;                         // and may use atomics on it
  bool escapes = false;                        // the address is stored, or passed to a function
  std::optional<int64_t> most_bytes_stored{};  // by one thread
};

// A kernel's parameter. For a pointer, all but `pointer` describe what it points to.
struct Parameter {
  // Compiled code may leave it open: a kInteger has either sign, and a kUnknown has at most a size.
  enum class Kind { kVoid, kBool, kChar, kSigned, kUnsigned, kFloat, kStruct, kPointer, kInteger, kUnknown };

  static Parameter of_size(int64_t bytes) { return {.kind = Kind::kUnknown, .bytes = bytes}; }

  bool pointer = false;
  bool constant = false;
  Kind kind = Kind::kVoid;
  int lanes = 0;  // of a vector such as uchar4; otherwise 0
  int64_t bytes = 0;
  int64_t alignment = 1;
  std::string name{};  // if it is known
  Access access{};
};

using Extent = std::array<int64_t, 3>;

// One of two sets that a grid's threads fall into, by the top bit of a weighted sum of their coordinates. Where
// threads work together, whole blocks do.
struct Half {
  std::array<uint32_t, 3> weights;
  bool second;
};

struct Grid {
  Extent blocks{1, 1, 1};
  Extent threads{1, 1, 1};
  int64_t shared_bytes = 0;

  // Only the threads within this extent run. Each sees itself as a block of one thread, in a grid that is the extent.
  // So the kernel does just what it would in that exact grid, but in full warps.
  std::optional<Extent> packed{};

  std::optional<Half> half{};  // only it runs
};

struct ThreadUse {
  // Which of threadIdx, blockIdx and blockDim the code may read, along one axis.
  struct Indices {
    bool thread = false;
    bool block = false;
    bool block_size = false;

    bool operator==(const Indices&) const = default;
  };

  // Of code that cannot be read.
  static ThreadUse unknown() {
    constexpr Indices kAll{true, true, true};
    return {.reads{kAll, kAll, kAll}, .multiplies_24_bits = true, .whole_blocks = true, .known = false};
  }

  std::array<Indices, 3> reads;
  bool only_position = false;     // it uses them for nothing but blockIdx * blockDim + threadIdx
  bool indices_in_calls = false;  // a function that was not inlined reads one
  bool multiplies_24_bits = false;
  bool shared_memory = false;
  bool whole_blocks = false;  // it has barriers, or asks for its lane
  bool warps = false;         // shuffles, votes and the like
  bool known = true;

  [[nodiscard]] bool independent() const { return !shared_memory && !whole_blocks && !warps; }
};

// It lasts as long as its device.
struct UserKernel : Polymorphic {
  std::string name;
  std::string log;
  std::string digest;  // of all that its code was made from; empty if that is not known
  std::vector<Parameter> parameters;
  ThreadUse use;
  std::vector<std::pair<std::string, Access>> written_variables;

  // It writes only to its buffers and those variables, and only a race or an atomic could change what it writes.
  bool repeatable = false;

  bool can_pack = false;   // it takes a Grid that is `packed`
  bool can_halve = false;  // and one that has a `half`

  Grid largest;                       // along each axis
  int64_t device_threads = 0;         // in a block
  int64_t most_threads = 0;           // the same for this kernel, with its registers and launch bounds
  int64_t most_threads_in_forms = 0;  // when it is packed or halved, which may take more registers
};

class Interop : public Polymorphic {
 public:
  virtual std::unique_ptr<UserKernel> compile(const std::string& source, const std::string& name,
                                              const std::string& options) = 0;

  // From PTX, a cubin or a fatbin. `name` may be a whole declaration.
  virtual std::unique_ptr<UserKernel> load(const std::string& bytes, const std::string& name) = 0;

  // A CUkernel if it is `of_any_context`, or else a CUfunction. It stays the caller's. `declaration` may be empty.
  virtual std::unique_ptr<UserKernel> wrap(uint64_t handle, bool of_any_context, const std::string& declaration) = 0;

  // A global variable, as a row of bytes.
  virtual std::optional<View> variable(const UserKernel& kernel, const std::string& name) = 0;

  // `arguments` point to the values.
  virtual void launch(Queue& queue, const UserKernel& kernel, const Grid& grid, std::span<void*> arguments) = 0;

  // Throws unless the whole of `view` is this device's memory.
  virtual void require_device_memory(const View& view) = 0;

  virtual uint64_t stream_of(Queue& queue) = 0;
  virtual void order_after(Queue& queue, uint64_t stream, Event& through) = 0;
  virtual void order_before(Queue& queue, uint64_t stream, Event& through) = 0;
};

}  // namespace dwell::backend
