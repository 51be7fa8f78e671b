"""Canny, CLAHE, matching, deconvolution and transforms on a GPU beside cuCIM and cuFFT, and regions through a feed.

On the CPU, small images run beside scikit-image and NumPy, whose calls are the same. That only checks the benchmark.
"""

import importlib
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import dwell
import numpy as np
from timing import median_us

ROUNDS, CALLS = 15, 4
RL_ROUNDS = 20
REGIONS, FEED_DEPTH = 64, 4


class Race(NamedTuple):
    pipeline: str
    image: Any
    bound: dict[str, Any]
    peer: str
    way: Callable[..., Any]  # of the image and what is bound, on the device
    wanted: float  # the least gain
    tolerance: float | None  # of the largest magnitude; none for a peer that does other work


def scene(side: int) -> Any:
    """Patches with noise, from 0 to 1."""
    random = np.random.default_rng(0)
    return np.kron(random.random((side // 32,) * 2), np.ones((32, 32))) * 0.9 + random.random((side, side)) * 0.1


def bell(side: int) -> Any:
    line = np.exp(-(np.linspace(-3, 3, side) ** 2) / 2)
    return (np.outer(line, line) / line.sum() ** 2).astype(np.float32)


def races(arrays: Any, package: str, side: int) -> Iterator[Race]:
    def call(module: str, function: str, *more: Any, **named: Any) -> Callable[..., Any]:
        return lambda *given: getattr(importlib.import_module(f"{package}.{module}"), function)(*given, *more, **named)

    large, real = (255 * scene(2 * side)).astype(np.uint8), scene(side).astype(np.float32)
    canny = call("feature", "canny", sigma=1, low_threshold=25, high_threshold=75)
    yield Race("gaussian(1) | canny(25, 75, norm=l2)", large, {}, package, canny, 10, None)
    yield Race("clahe(2)", large, {}, "a copy", arrays.copy, 1 / 8, None)
    part = {"part": real[16:80, 48:112].copy()}
    yield Race("match_template(@part)", real, part, package, call("feature", "match_template"), 4, 0.01)
    for taps in 31, 63:
        restore = call("restoration", "richardson_lucy", RL_ROUNDS, clip=False)
        yield Race(f"deconvolve(@psf{taps}, {RL_ROUNDS})", real, {f"psf{taps}": bell(taps)}, package, restore, 4, 0.001)
    # dwell writes the whole spectrum, and the peer half of it.
    yield Race("fft", real, {}, f"{arrays.__name__}.fft.rfft2", arrays.fft.rfft2, 0.7, None)


def run_race(race: Race, context: dwell.Context, arrays: Any) -> bool:
    on_gpu = arrays is not np
    pipeline = dwell.Pipeline(race.pipeline, device=context).bind(**race.bound)
    source = dwell.asbuffer(race.image, context)
    result = pipeline(source)
    given = [arrays.asarray(one) for one in (race.image, *race.bound.values())]

    def each_us(call: Callable[[], object], wait: Callable[[], None]) -> float:
        def calls() -> None:
            for _ in range(CALLS):
                call()
            wait()

        return median_us(calls, ROUNDS if on_gpu else 1) / CALLS

    own = each_us(lambda: pipeline(source, result), context.synchronize)
    try:
        theirs = race.way(*given)
        other = each_us(
            lambda: race.way(*given), arrays.cuda.get_current_stream().synchronize if on_gpu else lambda: None
        )
        right = race.tolerance is None or bool(
            abs(theirs - arrays.asarray(result.download())).max() <= race.tolerance * abs(theirs).max()
        )
    except Exception:  # the other figures are still worth having
        traceback.print_exc()
        other, right = np.nan, False
    verdict = f"{race.wanted:.3g}x, {'met' if other >= race.wanted * own else 'missed'}" if right else "FAILED"
    text = race.pipeline.replace("|", "\\|")
    print(
        f"| {text} | {len(race.image)}² | {own:.0f} | {race.peer} | {other:.0f} | {other / own:.2f} | {verdict} |",
        flush=True,
    )
    return right


def regions_a_second(context: dwell.Context, frames: int) -> float:
    """Of 512x512 u16 frames that a camera writes into the feed's own memory."""
    random = np.random.default_rng(0)
    sizes = random.integers(16, 128, (REGIONS, 2))
    places = np.hstack([random.integers(0, 512 - sizes), sizes]).astype(np.int32)
    pipeline = dwell.Pipeline("rectangles(@places)", device=context).bind(places=places)
    with dwell.Feed(pipeline, (512, 512), np.uint16, depth=FEED_DEPTH) as feed:
        start = 0.0
        for number in range(-2 * FEED_DEPTH, frames):
            if number == 0:
                start = time.perf_counter()
            if number >= -FEED_DEPTH:
                feed.pop()
                feed.borrow()
            feed.submit(feed.acquire())
        return frames / (time.perf_counter() - start)


def compare_inspection(context: dwell.Context) -> bool:
    on_gpu = context.device != "cpu"
    arrays = importlib.import_module("cupy") if on_gpu else np
    print("| Pipeline | Size | dwell, µs | Peer | µs | Faster by | Wanted |\n|---|--:|--:|---|--:|--:|--:|")
    all_races = races(arrays, *(("cucim.skimage", 2048) if on_gpu else ("skimage", 128)))
    right = [run_race(race, context, arrays) for race in all_races]
    print(
        f"\n{REGIONS} regions through a feed: {regions_a_second(context, 20_000 if on_gpu else 20):.0f} frames a second"
    )
    return all(right)
