"""Times the four workloads beside Halide, on the GPU or on the CPU."""

import argparse
import json
import math
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np  # type: ignore[import-not-found, unused-ignore]
import report
from abi import Dwell, Image
from common import PAST_THE_CACHE, WORKLOADS, processor_name, race
from compiled import VERSION, Compiled, OnDevice, OnHost, instruction_set

LEAST_CORRELATION = 0.99  # borders and the order of sums differ, so the bytes may
GPU_RUNS_A_BATCH = 64  # enough to hide the first launch and the wait at the end
SECONDS_TO_HANG = 60


def correlation(ours: Image, theirs: Image) -> float:
    """Of every 37th row, which meets each row of a tile."""
    return float(np.corrcoef(ours[::37].ravel(), theirs[::37].ravel())[0, 1])


def measure(options: argparse.Namespace, name: str, threads: int | None) -> tuple[str, report.Row]:
    """The hardware and the figures. It needs a process of its own."""
    signal.alarm(SECONDS_TO_HANG + math.ceil(options.seconds))
    if threads:
        os.environ["DWELL_THREADS"] = str(threads)
    dwell = Dwell(options.dwell, "cpu" if threads else "cuda:0")
    halide = Compiled(options.halide, name, threads)
    pixels = WORKLOADS[name].random_pixels()
    pipeline = dwell.pipeline(WORKLOADS[name].pipeline)
    ours = dwell.room_for(pipeline, pixels, "")

    def for_halide(image: Image) -> OnHost | OnDevice:
        return OnHost(halide, image) if threads else OnDevice(halide, dwell, image)

    rotation = math.ceil(PAST_THE_CACHE / (pixels.nbytes + ours.nbytes))
    buffers = [(dwell.upload(pixels), dwell.upload(ours)) for _ in range(rotation)]
    copies = [(for_halide(pixels), for_halide(ours)) for _ in range(rotation)]
    images, spare = [(source.image, result.image) for source, result in copies], for_halide(ours)

    dwell.run(pipeline, *buffers[0])
    dwell.download(buffers[0][1], ours)
    halide.batch(images[:1], spare.image)()
    agreement = correlation(ours, copies[0][1].read())

    runs = 1 if threads else GPU_RUNS_A_BATCH
    turns = [[(first + i) % rotation for i in range(runs)] for first in range(rotation)]
    dwells = [halide.dwell_batch(dwell, pipeline, [buffers[i] for i in turn]) for turn in turns]
    halides = [halide.batch([images[i] for i in turn], spare.image) for turn in turns]
    times = race([lambda turn: dwells[turn % rotation](), lambda turn: halides[turn % rotation]()], options.seconds)
    return f"{processor_name()} ({instruction_set()})" if threads else dwell.name(), {
        "pipeline": WORKLOADS[name].pipeline,
        "right": agreement >= LEAST_CORRELATION,
        "us": times[0] / runs,
        "peer_us": times[1] / runs,
        "notes": f"The results' correlation is {agreement:.4f}.",
    }


def parse_options() -> argparse.Namespace:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "cpu"])
    parser.add_argument("dwell", help="the path of libdwell.so")
    parser.add_argument("halide", type=Path, help="the path of libworkloads.so, from build_library.py")
    parser.add_argument("names", nargs="*", help=f"only these of {', '.join(WORKLOADS)}")
    parser.add_argument("--json", type=Path, help="where to write the figures")
    parser.add_argument(
        "--threads", type=int, action="append", help="for the CPU; may be repeated (default: 2 and 16, or all if fewer)"
    )
    parser.add_argument("--seconds", type=float, default=0.8, help="how long to time each row")
    options = parser.parse_intermixed_args()
    options.threads = options.threads or sorted({min(2, cores), min(16, cores)})
    if unknown := set(options.names) - set(WORKLOADS):
        parser.error(f"there is no workload {', '.join(sorted(unknown))}")
    if min(options.threads) < 1:
        parser.error("--threads must be 1 or more")
    return options


def main() -> int:
    options = parse_options()
    run: report.Run = {"hardware": "Unknown hardware", "peer": f"Halide {VERSION}", "rows": []}
    for threads in options.threads if options.device == "cpu" else [None]:
        for name in options.names or WORKLOADS:
            key = f"halide_{options.device}/{name}" + (f"/{threads}" if threads else "")
            try:
                # A crash, a hang or a broken CUDA context then loses only this row.
                with ProcessPoolExecutor(1) as process:
                    run["hardware"], row = process.submit(measure, options, name, threads).result()
            except (OSError, RuntimeError) as error:
                row = {"failed": True, "notes": str(error)}
            if not row.get("right"):
                print(f"{key} failed: {row['notes']}", file=sys.stderr)
            run["rows"].append({"id": key, **row})
            if options.json:
                options.json.write_text(json.dumps(run, indent=1) + "\n")
    print("\n\n".join(report.blocks([run]).values()), end="\n\n")
    return 0 if all(row.get("right") for row in run["rows"]) else 1


if __name__ == "__main__":
    sys.exit(main())
