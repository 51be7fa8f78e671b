#include "runtime/user/races.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace dwell::runtime {
namespace {

using backend::View;

// The first is a chessboard, which parts all direct neighbours. The second has irrational ratios to 2^32, so that it
// parts some of the threads that lie any other distance apart.
constexpr std::array<std::array<uint32_t, 3>, 2> kSplits{
    {{1U << 31, 1U << 31, 1U << 31}, {0x9E3779B9, 0x6A09E667, 0xBB67AE85}}};

View on_host(const std::vector<std::byte>& bytes, const View& like) {
  return View::packed(reinterpret_cast<uintptr_t>(bytes.data()), like.shape);
}

std::vector<std::byte> fetched(backend::Queue& queue, const View& view) {
  std::vector<std::byte> bytes(view.shape.bytes());
  std::atomic<int64_t> uncounted{0};
  queue.complete([&] { queue.download(view, on_host(bytes, view), uncounted); });
  return bytes;
}

// "x = 3, y = 4, z = 1", for a byte of a packed array. The short form's channel is left out.
std::string position_of(int64_t byte, const Shape& shape) {
  const PerAxis strides = View::packed(0, shape).strides;
  std::vector<std::string> parts;
  for (const Axis axis : {Axis::kX, Axis::kY, Axis::kZ, Axis::kT, Axis::kC}) {
    if (!shape.axes.has(axis) || (axis == Axis::kC && !shape.axes.named())) continue;
    parts.push_back(fmt::format("{} = {}", letter(axis), byte / strides[axis] % shape.extents()[axis]));
  }
  return join(parts, ", ");
}

// Device memory that the kernel may write, and copies of it on the host.
class Watched {
 public:
  Watched(backend::Queue& queue, const View& view, std::string name, const backend::Access& access)
      : queue_(queue),
        view_(view),
        name_(std::move(name)),
        is_compared_(!access.atomic),
        start_(fetched(queue, view)) {}

  // Says where the memory is not what the first trial left.
  std::optional<std::string> difference() {
    if (!is_compared_) return std::nullopt;
    std::vector<std::byte> now = fetched(queue_, view_);
    if (first_.empty()) first_ = now;
    if (now == first_) return std::nullopt;
    return fmt::format("{} differs, first at {}", name_,
                       position_of(std::ranges::mismatch(now, first_).in1 - now.begin(), view_.shape));
  }

  void restore() const {
    std::atomic<int64_t> uncounted{0};
    queue_.complete([&] { queue_.upload(on_host(start_, view_), view_, uncounted); });
  }

 private:
  backend::Queue& queue_;
  View view_;
  std::string name_;
  bool is_compared_;
  std::vector<std::byte> start_;
  std::vector<std::byte> first_;
};

// Empty if some of what the kernel writes could not be put back.
std::vector<Watched> watch(Context& context, const backend::UserKernel& kernel,
                           std::span<const KernelArgument> arguments) {
  std::vector<Watched> watched;
  for (const auto& [name, access] : kernel.written_variables) {
    const std::optional<View> variable = context.interop().variable(kernel, name);
    if (!variable) return {};
    watched.emplace_back(context.queue(), *variable, fmt::format("the variable '{}'", name), access);
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const backend::Parameter& parameter = kernel.parameters[index];
    const std::optional<View>& buffer = arguments[index].buffer;
    if (!buffer || !parameter.access.may_write) continue;
    const std::string name = fmt::format("{}, which is argument {}{},",
                                         context.guards()->name_at(buffer->address).value_or("wrapped memory"), index,
                                         parameter.name.empty() ? "" : " ('" + parameter.name + "')");
    watched.emplace_back(context.queue(), *buffer, name, parameter.access);
  }
  return watched;
}

}  // namespace

bool differ(backend::Queue& queue, const View& a, const View& b) { return fetched(queue, a) != fetched(queue, b); }

std::optional<std::string> find_race(Context& context, const backend::UserKernel& kernel, const backend::Grid& grid,
                                     std::span<const KernelArgument> arguments, std::span<void*> values) {
  if (!kernel.repeatable || !kernel.can_halve ||
      grid.threads[0] * grid.threads[1] * grid.threads[2] > kernel.most_threads_in_forms)
    return std::nullopt;
  std::vector<Watched> watched = watch(context, kernel, arguments);
  if (watched.empty()) return std::nullopt;
  backend::Grid part = grid;
  for (const auto& weights : kSplits) {
    for (const bool backwards : {false, true}) {
      for (const bool second : {backwards, !backwards}) {
        part.half = {weights, second};
        context.interop().launch(context.queue(), kernel, part, values);
      }
      std::vector<std::string> differences;
      for (Watched& memory : watched) {
        if (std::optional<std::string> where = memory.difference()) differences.push_back(std::move(*where));
        memory.restore();
      }
      if (differences.empty()) continue;
      return fmt::format(
          "the kernel '{}' has a race: when its threads run in another order, {}; no thread may read or write what "
          "another writes, so read from one buffer and write to another, or use atomics",
          kernel.name, join(differences, ", and "));
    }
  }
  return std::nullopt;
}

}  // namespace dwell::runtime
