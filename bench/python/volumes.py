"""Filters over a volume of u16: on a GPU beside CuPy and cuCIM, and on the CPU beside SciPy."""

import importlib
import importlib.util
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import dwell
import numpy as np
from timing import median_us

GPU_ROUNDS, CPU_ROUNDS = 15, 5

Way = Callable[[], Any]


class Job(NamedTuple):
    pipeline: str
    by_ndimage: Callable[[Any, Any, Any], Any]  # of the module, the volume and the output
    by_cucim: Callable[[Any, Any, Any], Any]  # of the module, the volume and a box of 3x3x3
    tolerance: int
    wanted: dict[str, int]  # the gain over each peer


JOBS = [
    Job(
        "gaussian(2, z=2)",
        lambda ndimage, volume, out: ndimage.gaussian_filter(volume, 2, truncate=3, mode="nearest", output=out),
        lambda filters, volume, _: filters.gaussian(volume, sigma=2, truncate=3, mode="nearest", preserve_range=True),
        tolerance=3,  # ndimage cuts the fraction off after each axis
        wanted={"CuPy": 6, "cuCIM": 6, "SciPy": 5},
    ),
    Job(
        "median(3, z=3)",
        lambda ndimage, volume, out: ndimage.median_filter(volume, 3, mode="nearest", output=out),
        lambda filters, volume, box: filters.median(volume, box, mode="nearest"),
        tolerance=0,
        wanted={"cuCIM": 5, "SciPy": 5},
    ),
]


class Cpu:
    """SciPy takes seconds, so its one checked run is the one that is timed."""

    def __init__(self, volume: Any) -> None:
        self.volume, self.own, self.other = volume, np.empty_like(volume), np.ones_like(volume)

    def own_us(self, pipeline: dwell.Pipeline) -> float:
        return median_us(lambda: pipeline(self.volume, self.own, axes="zyx"), CPU_ROUNDS)

    def peers(self, job: Job) -> dict[str, Way]:
        return {"SciPy": partial(job.by_ndimage, importlib.import_module("scipy.ndimage"), self.volume, self.other)}

    def peer_us(self, way: Way) -> tuple[float, float]:
        return median_us(way, 1), float(np.abs(self.other.astype(np.int32) - self.own).max())


class Gpu:
    """The volume is larger than the GPU's cache. Each time includes a synchronise."""

    def __init__(self, volume: Any, context: dwell.Context) -> None:
        self.cupy: Any = importlib.import_module("cupy")
        self.source = dwell.asbuffer(volume, context, axes="zyx")
        self.own = dwell.Buffer(volume.shape, volume.dtype, context, axes="zyx")
        self.volume = self.cupy.asarray(volume)

    def own_us(self, pipeline: dwell.Pipeline) -> float:
        return median_us(lambda: pipeline(self.source, self.own).context.synchronize(), GPU_ROUNDS)

    def peers(self, job: Job) -> dict[str, Way]:
        ndimage, box = importlib.import_module("cupyx.scipy.ndimage"), self.cupy.ones((3, 3, 3), bool)
        ways: dict[str, Way] = {
            "CuPy": partial(job.by_ndimage, ndimage, self.volume, self.cupy.empty_like(self.volume))
        }
        if importlib.util.find_spec("cucim"):
            ways["cuCIM"] = lambda: job.by_cucim(importlib.import_module("cucim.skimage.filters"), self.volume, box)
        return ways

    def peer_us(self, way: Way) -> tuple[float, float]:
        difference = float(abs(way().astype(np.float32) - self.cupy.asarray(self.own)).max())
        wait = self.cupy.cuda.get_current_stream().synchronize
        return median_us(lambda: (way(), wait()), GPU_ROUNDS), difference


def compare_volumes(context: dwell.Context, shape: Sequence[int]) -> bool:
    volume = np.random.default_rng(0).integers(0, 1 << 16, shape, np.uint16)
    device = Cpu(volume) if context.device == "cpu" else Gpu(volume, context)
    complete = True
    print(f"| zyx {'x'.join(map(str, shape))} u16 | dwell, µs | Peer | µs | Largest difference | Faster by | Wanted |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for job in JOBS:
        own = device.own_us(dwell.Pipeline(job.pipeline, device=context))
        for peer, way in device.peers(job).items():
            try:
                other, difference = device.peer_us(way)
            except Exception:  # the other figures are still worth having
                traceback.print_exc()
                other = difference = np.nan
            wanted, right = job.wanted.get(peer), difference <= job.tolerance
            complete &= right
            verdict = f"{wanted}x, {'met' if other >= wanted * own else 'missed'}" if wanted else ""
            print(
                f"| {job.pipeline} | {own:.0f} | {peer} | {other:.0f} | {difference:.2g} | {other / own:.1f} "
                f"| {verdict if right else 'FAILED'} |",
                flush=True,
            )
    return complete
