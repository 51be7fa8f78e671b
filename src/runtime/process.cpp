#include "runtime/process.h"

#include "base/trace.h"
#include "runtime/exchange.h"
#include "runtime/run.h"

namespace dwell::runtime {
namespace {

using backend::Pinning;
using backend::View;

// Kernels read whole samples, and a GPU's read whole words.
bool kernels_can_use(const Context& context, const HostImage& host) {
  const View& view = host.view;
  const int64_t sample = info(view.shape.format.type).bytes;
  if (context.device().shares_host_memory()) return view.address_bits() % sample == 0;
  return host.pinning == Pinning::kMapped && view.is_image() &&
         (view.address | view.strides.y | view.shape.row_bytes()) % std::max<int64_t>(sample, 4) == 0;
}

// The caller's memory if kernels can use it, or else pinned staging for it.
struct Reachable {
  Reachable(Context& context, const HostImage& host) : view(host.view) {
    if (kernels_can_use(context, host)) return;
    staging.emplace(context.pinned_pool().take(view.shape.bytes()));
    view = view.packed_alike(staging->address());
  }

  std::optional<Pool::Block> staging;
  View view;
};

bool runs_in_host_memory(Context& context, const HostImage& source, const HostImage& target) {
  const auto suits = [&](const HostImage& host) { return kernels_can_use(context, host) || !host.pinned(); };
  if (context.device().shares_host_memory())
    return kernels_can_use(context, source) && kernels_can_use(context, target);
  return source.view.is_image() && target.view.is_image() &&
         std::max(source.view.shape.bytes(), target.view.shape.bytes()) <= context.link().tiny_bytes() &&
         suits(source) && suits(target);
}

void run_in_host_memory(Context& context, Run& run, const HostImage& source, const HostImage& target) {
  backend::Counters& counters = context.device().counters;
  const Reachable in(context, source);
  const Reachable out(context, target);
  std::optional<Scratch>
      resident;  // a GPU does not cache the host's memory between blocks, so each read crosses the bus
  if (!context.device().shares_host_memory() && !run.reads_source_once())
    resident.emplace(context.pool(), in.view.packed_alike(0));
  run.place(resident ? resident->view : in.view, std::span(&out.view, 1));
  if (in.staging) copy_piece(source.view, in.view, kStoresForBus);
  context.queue().complete([&] {
    run.begin();
    if (resident) context.queue().upload(in.view, resident->view, counters.bytes_uploaded);
    run.compute({.source_on_host = !resident});
    run.end();
  });
  if (out.staging) copy_piece(out.view, target.view, Stores::kCached);
  if (!resident) counters.bytes_uploaded += in.view.shape.bytes();
  counters.bytes_downloaded += out.view.shape.bytes();
  if (in.staging) context.count_staging(source.view);
  if (out.staging) context.count_staging(target.view);
}

void run_on_device(Context& context, Run& run, const HostImage& source, const HostImage& target) {
  const Scratch in(context.pool(), source.view.packed_alike(0));
  const Scratch out(context.pool(), target.view.packed_alike(0));
  run.place(in.view, std::span(&out.view, 1));
  Exchange exchange(context, {{source, in.view}}, {{target, out.view}}, run.halo());
  run.begin();
  exchange.run([&](std::optional<Rows> rows) { run.compute({.rows = rows}); });
  run.end();
}

}  // namespace

void process(Pipeline& pipeline, const View& source, const std::function<View(const Shape&)>& target_for) {
  const Trace trace("process");
  Context& context = *pipeline.context();
  const HostImage from(context, source, "src");
  Run run(pipeline, source.shape);
  const HostImage to(context, target_for(run.output_shape(0)), "dst");
  const bool in_host_memory = pipeline.names().kernels.empty() && runs_in_host_memory(context, from, to);
  const View result = in_host_memory ? to.view : to.view.packed_alike(0);
  run.arrange(in_host_memory ? source : source.packed_alike(0), std::span(&result, 1));
  run.check();
  const std::lock_guard order(context.order());
  (in_host_memory ? run_in_host_memory : run_on_device)(context, run, from, to);
  run.hand_over();
  context.check_log().require_finished(run.checks(0));
}

}  // namespace dwell::runtime
