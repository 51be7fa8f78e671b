"""Times workloads, whole jobs and lone operators on the CPU, beside OpenCV on the same number of threads."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
import opencv_stages
import report
from abi import Dwell, Image
from camera_jobs import CAMERA_JOBS, made_photo
from common import PAST_THE_CACHE, WORKLOADS, processor_name, race
from cpu_jobs import JOBS, Job, RunningJob
from cpu_operators import OPERATORS
from opencv_stages import Stage

# The two round differently, so their results only have to follow each other.
# The test suite is what checks dwell's exact bytes.
LEAST_CORRELATION = 0.95

STAGES = {
    "camera": opencv_stages.camera,
    "iterate": opencv_stages.iterate,
    "diffuse": opencv_stages.diffuse,
    "cells": opencv_stages.cells,
}


def measure_copy(threads: int) -> report.Row:
    source = np.ones(2 * PAST_THE_CACHE, np.uint8)
    targets, sources = np.array_split(source.copy(), threads), np.array_split(source, threads)
    with ThreadPoolExecutor(threads) as pool:
        [microseconds] = race([lambda _: list(pool.map(np.copyto, targets, sources))], 1)
    return {"id": "cpu_copy/memcpy", "bytes": 2 * source.nbytes, "us": microseconds}


def fastest_ways(stages: list[Stage], source: Image) -> tuple[list[str], str]:
    """A way for each stage, and the microseconds of one call of each way, for people."""

    def once(stage: Stage, way: str, source: Image, _: int) -> None:
        stage.run(way, source, stage.result, 1)

    fastest, notes = [], ""
    for stage in stages:
        times = race([partial(once, stage, way, source) for way in stage.ways], 0.1 * len(stage.ways))
        ranking = sorted(zip(times, stage.ways, strict=True))
        fastest.append(ranking[0][1])
        notes += ", ".join(f"{way} {microseconds:.0f}" for microseconds, way in ranking) + "\n"
        source = stage.result
    return fastest, notes


def measure(name: str, dwell: Dwell, seconds: float) -> report.Row:
    workload = WORKLOADS[name]
    pixels = workload.random_pixels()
    stages = STAGES[name](pixels)
    ways, notes = fastest_ways(stages, pixels)
    rotation = max(2, PAST_THE_CACHE // pixels.nbytes)
    arrays = [(pixels.copy(), np.ones_like(stages[-1].result)) for _ in range(rotation)]
    buffers = [(dwell.upload(source), dwell.upload(result)) for source, result in arrays]
    pipeline = dwell.pipeline(workload.pipeline)

    def run_dwell(turn: int) -> None:
        dwell.run(pipeline, *buffers[turn % rotation])

    def run_opencv(turn: int) -> None:
        source, last = arrays[turn % rotation]
        for stage, way in zip(stages, ways, strict=True):
            result = last if stage is stages[-1] else stage.result
            stage.run(way, source, result, stage.times)
            source = result

    run_dwell(0)
    run_opencv(0)
    theirs = arrays[0][1]
    ours = np.empty_like(theirs)
    dwell.download(buffers[0][1], ours)
    correlation = float(np.corrcoef(ours[::7].ravel(), theirs[::7].ravel())[0, 1])
    microseconds, opencv_microseconds = race([run_dwell, run_opencv], seconds)
    return {
        "id": f"cpu/{name}",
        "pipeline": workload.pipeline,
        "bytes": pixels.nbytes + ours.nbytes,
        "right": correlation >= LEAST_CORRELATION,
        "us": microseconds,
        "peer_us": opencv_microseconds,
        "notes": f"{notes}The results' correlation is {correlation:.4f}.",
    }


def measure_job(key: str, job: Job, dwell: Dwell, seconds: float) -> report.Row:
    ours = RunningJob(job, dwell)
    right = ours.is_right()
    frames = ours.frames
    reference = job.reference(frames[0])
    microseconds, opencv_microseconds = race([ours.run, lambda turn: reference(frames[turn % len(frames)])], seconds)
    return {"id": key, "pipeline": job.text, "right": right, "us": microseconds, "peer_us": opencv_microseconds}


def measure_camera_job(name: str, dwell: Dwell, seconds: float) -> report.Row:
    return measure_job(f"cpu_jobs/{name}", CAMERA_JOBS[name](made_photo()), dwell, seconds)


def measurements(seconds: float) -> dict[str, Callable[[Dwell], report.Row]]:
    """By the id of their rows."""
    each: dict[str, Callable[[Dwell], report.Row]] = {
        f"cpu/{name}": partial(measure, name, seconds=seconds) for name in WORKLOADS
    }
    for section, jobs, share in (("cpu_jobs", JOBS, 1), ("cpu_operators", OPERATORS, 0.1)):
        for name, job in jobs.items():
            key = f"{section}/{name}"
            each[key] = partial(measure_job, key, job, seconds=share * seconds)
    return each | {f"cpu_jobs/{name}": partial(measure_camera_job, name, seconds=seconds) for name in CAMERA_JOBS}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libdwell.so")
    parser.add_argument(
        "names", nargs="*", help="only the rows with one of these parts in their id: cells, cpu_jobs, u8"
    )
    parser.add_argument("--json", type=Path, help="where to write the figures, with the time of each of OpenCV's ways")
    parser.add_argument("--threads", type=int, default=int(os.environ.get("DWELL_THREADS", cv2.getNumberOfCPUs())))
    parser.add_argument(
        "--seconds", type=float, default=3, help="how long to time a workload or job; an operator gets a tenth"
    )
    options = parser.parse_intermixed_args()
    known = measurements(options.seconds)
    if unknown := set(options.names) - {part for key in known for part in key.split("/")}:
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    if options.threads < 1:
        parser.error("--threads must be 1 or more")

    os.environ["DWELL_THREADS"] = str(options.threads)
    cv2.setNumThreads(options.threads)
    with closing(Dwell(options.library)) as dwell:
        hardware = dwell.name().replace("CPU", processor_name(), 1)
    rows = [measure_copy(options.threads)]
    for key, measurement in known.items():
        if not options.names or set(options.names) & set(key.split("/")):
            with closing(Dwell(options.library)) as dwell:
                rows.append(measurement(dwell))
    run: report.Run = {"hardware": hardware, "peer": f"OpenCV {cv2.__version__}", "rows": rows}
    if options.json:
        options.json.write_text(json.dumps(run, indent=1) + "\n")
    print("\n\n".join(report.blocks([run]).values()))
    return 0 if all(row.get("right", True) for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
