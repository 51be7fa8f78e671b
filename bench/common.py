"""What the benchmarks beside OpenCV and Halide share: the workloads, and how two libraries are timed."""

import platform
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np  # type: ignore[import-not-found, unused-ignore]
from abi import Image

PAST_THE_CACHE = 256 << 20  # bytes


@dataclass
class Workload:
    shape: tuple[int, ...]
    type: str
    pipeline: str

    def random_pixels(self) -> Image:
        random = np.random.default_rng(0)
        if self.type == "f32":
            return random.random(self.shape, np.float32)
        return random.integers(0, 1 << 16, self.shape, np.uint16).astype(np.uint8 if self.type == "u8" else np.uint16)


# cases.cpp has them too.
WORKLOADS = {
    "camera": Workload(
        (3072, 4096),
        "u8",
        "demosaic(rggb) | color_matrix([[1.6,-0.4,-0.2],[-0.3,1.5,-0.2],[-0.1,-0.5,1.6]]) | gamma(2.2) | "
        "gaussian(1, radius=2)",
    ),
    "iterate": Workload((2160, 3840, 4), "u8", "repeat(100) { correlate([[1],[2],[1]] / 4) }"),
    "diffuse": Workload((4096, 4096), "f32", "repeat(64) { map((v(0,-1) + v(-1,0) + v(1,0) + v(0,1)) * 0.25) }"),
    "cells": Workload((4096, 4096), "u16", "median(3) | gaussian(2) | threshold(32768) | open(3)"),
}


def race(works: list[Callable[[int], object]], seconds: float) -> list[float]:
    """Each work's median microseconds. They take turns, so that a busy machine slows all alike, and get the round."""
    times: list[list[float]] = [[] for _ in works]
    end = time.perf_counter() + seconds
    while len(times[0]) < 4 or time.perf_counter() < end:
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            work(len(own))
            own.append(1e6 * (time.perf_counter() - start))
    return [statistics.median(own[1:]) for own in times]  # the first round warms up


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", info.read_text(), re.MULTILINE) if info.exists() else None
    return model[1] if model else platform.machine()
