// Each part prints its tables, and throws if a call fails. None needs another to have run.
#pragma once

namespace dwell::bench {

void bench_feed();
void bench_process_ordinary();
void bench_process_pinned();
void bench_idle();
void bench_roundtrip();
void bench_overhead();
void bench_latency();
void bench_batches();
void bench_volumes();
void bench_axes();

}  // namespace dwell::bench
