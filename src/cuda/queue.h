// A CUDA stream, and what runs in it.
#pragma once

#include <cstddef>
#include <vector>

#include "backend/interop.h"
#include "cuda/codegen/schedule.h"
#include "cuda/device/layout.h"
#include "cuda/primary_context.h"
#include "plan/tallies.h"

namespace dwell::cuda {

struct Kernel final : backend::Kernel {
  FunctionHandle function = nullptr;
  Schedule schedule;
  std::vector<ir::Precision> uniforms;
  std::vector<ir::Place> shifts;
  plan::Tallies tallies;
  int shared_bytes = 0;
  int resident_blocks = 0;    // on the whole device
  bool scans = false;         // see plan::Pass
  bool starts_early = false;  // see follow_earlier_kernel
};

inline device::Image as_argument(const backend::View& view) {
  return {reinterpret_cast<unsigned char*>(view.address), view.strides.y, static_cast<int>(view.shape.size.width),
          static_cast<int>(view.shape.size.height)};
}

class Event final : public backend::Event {
 public:
  Event(const PrimaryContext& context, Use use);

  [[nodiscard]] EventHandle handle() const { return event_.get(); }
  [[nodiscard]] bool reached() const override;
  void wait() const override;
  [[nodiscard]] double milliseconds_since(const backend::Event& earlier) const override;

  std::atomic<uint64_t> last_launch{0};  // that is over when this is reached; see Health

 private:
  const PrimaryContext& context_;
  Owned<EventHandle, &Driver::event_destroy> event_;
};

class Queue final : public backend::Queue {
 public:
  // A blocking stream is ordered with the legacy default stream, and so with the caller's bare launches.
  enum Kind : unsigned { kBlocking = 0, kNonBlocking = 1 };

  Queue(const PrimaryContext& context, backend::Counters& counters, Kind kind);

  void upload(const backend::View& host, const backend::View& device, std::atomic<int64_t>& counter) override;
  void download(const backend::View& device, const backend::View& host, std::atomic<int64_t>& counter) override;
  void copy(const backend::View& from, const backend::View& to) override;
  void clear(uint64_t address, int64_t bytes) override;
  void launch(const backend::Kernel& kernel, const backend::Launch& launch) override;
  void perform(const backend::Procedure& procedure, const backend::Launch& launch) override;
  void record(backend::Event& event) override;
  void wait_for(const backend::Event& event) override;
  void synchronize() override;
  void settle() noexcept override;

  [[nodiscard]] StreamHandle stream() const { return stream_.get(); }

  // `parameters` and `extra` are cuLaunchKernel's.
  void launch(FunctionHandle function, std::string_view name, const backend::Grid& grid, void** parameters,
              void** extra, bool starts_early = false);

  // The same for a kernel of one argument.
  void launch_packed(FunctionHandle function, std::string_view name, const backend::Grid& grid, void* argument,
                     size_t bytes, bool starts_early);

 private:
  void transfer(const backend::View& from, CopySide::MemoryType source, const backend::View& to,
                CopySide::MemoryType target);
  void transfer_rows(const backend::View& from, CopySide::MemoryType source, const backend::View& to,
                     CopySide::MemoryType target);

  template <class T>
  void add_argument(const T& value);

  // Gives the most results that one of them has in a slice.
  int64_t add_totals(const plan::Tallies& tallies, const backend::Launch& launch);

  const PrimaryContext& context_;
  backend::Counters& counters_;
  Owned<StreamHandle, &Driver::stream_destroy> stream_;
  bool waits_for_launches_ = platform::requested("DWELL_DEBUG");
  std::atomic<uint64_t> last_launch_{0};  // that is over when this queue's work is
  std::vector<std::byte> arguments_;
};

}  // namespace dwell::cuda
