"""The whole jobs of examples/, each with its frames and its reference in OpenCV and NumPy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
from abi import Dwell, Image
from opencv_stages import CLAMP

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
FRAMES = 8
HEIGHT, WIDTH = 1080, 1920
Y, X = np.ogrid[:HEIGHT, :WIDTH]

Reference = Callable[[Image], list[Image]]  # takes the next frame


def close(ours: Image, theirs: Image) -> bool:
    return bool(np.allclose(ours, theirs, rtol=1e-6, atol=0, equal_nan=True))


@dataclass
class Job:
    text: str
    frames: Callable[[], list[Image]]
    reference: Callable[[Image], Reference]  # given the first frame
    agrees: Callable[[Image, Image], bool] = close
    outputs: list[str] = field(default_factory=lambda: [""])  # the last is the pipeline's result
    values: dict[str, float] = field(default_factory=dict)
    bound: dict[str, Image] = field(default_factory=dict)
    planar: bool = False  # the outputs have a plane for each channel


class RunningJob:
    """A job's pipeline, with its frames and outputs in buffers."""

    def __init__(self, job: Job, dwell: Dwell) -> None:
        self.job, self.dwell, self.frames = job, dwell, job.frames()
        self.sources = [dwell.upload(frame) for frame in self.frames]
        self.pipeline = dwell.pipeline(job.text)
        for name, value in job.values.items():
            dwell.set(self.pipeline, name, value)
        for name, image in job.bound.items():
            dwell.bind(self.pipeline, name, dwell.upload(image))
        self.results = [dwell.room_for(self.pipeline, self.frames[0], name) for name in job.outputs]
        if job.planar:
            self.results = [np.ascontiguousarray(np.moveaxis(result, 2, 0)) for result in self.results]
        self.buffers = [(dwell.planes if job.planar else dwell.upload)(result) for result in self.results]
        for name, buffer in zip(job.outputs[:-1], self.buffers[:-1], strict=True):
            dwell.bind(self.pipeline, name, buffer)

    def run(self, turn: int) -> None:
        self.dwell.run(self.pipeline, self.sources[turn % len(self.sources)], self.buffers[-1])

    def is_right(self) -> bool:
        """Of the first frames that it runs."""
        reference = self.job.reference(self.frames[0])
        right = True
        for turn, frame in enumerate(self.frames):
            self.run(turn)
            for buffer, ours, theirs in zip(self.buffers, self.results, reference(frame), strict=True):
                self.dwell.download(buffer, ours, self.job.planar)
                right = right and self.job.agrees(ours.ravel(), theirs.ravel())
        return right


def noisy(scene: Callable[[int], Image], noise: float, dtype: type = np.uint8) -> Callable[[], list[Image]]:
    @cache
    def frames() -> list[Image]:
        random = np.random.default_rng(0)
        return [(scene(t) + noise * random.random((HEIGHT, WIDTH))).astype(dtype) for t in range(FRAMES)]

    return frames


def laser_scene(t: int) -> Image:
    return 200 * np.exp(-((Y - 540 - 400 * np.sin(X / 200 + t)) ** 2) / 8)


def laser_line(_: Image) -> Reference:
    offsets = np.arange(-5, 6)[:, None]

    def run(frame: Image) -> list[Image]:
        rows = cv2.reduceArgMax(frame, 0) + offsets
        weights = frame[rows.clip(0, HEIGHT - 1), X] * ((rows >= 0) & (rows < HEIGHT))
        return [(weights * rows).sum(0) / weights.sum(0)]

    return run


def beam_scene(t: int) -> Image:
    return 4000 * np.exp(-((X - 900 - 10 * t) ** 2) / 90000 - (Y - X / 5 - 350) ** 2 / 20000)


def beam_profile(_: Image) -> Reference:
    def run(frame: Image) -> list[Image]:
        profiles = [cv2.reduce(frame, axis, cv2.REDUCE_SUM, dtype=cv2.CV_64F) for axis in (0, 1)]
        moments = cv2.moments(frame)
        spread = np.array([moments[name] for name in ("mu20", "mu02", "mu11")]) / moments["m00"]
        return [*profiles, spread[:1], spread[1:]]

    return run


LEVEL, RATE = 30, 0.05


def street_scene(t: int) -> Image:
    mover = (abs(X - 200 * t) < 150) & (abs(Y - 500) < 200) & (t > 0)
    return np.where(mover, 230, 70 + 40 * np.sin(X / 50) * np.cos(Y / 70) + 2 * t)


def background(first: Image) -> Reference:
    learnt = first.astype(np.float32)
    rounded, changed, moving, still = (np.zeros_like(first) for _ in range(4))
    square = np.ones((3, 3), np.uint8)

    def run(frame: Image) -> list[Image]:
        cv2.convertScaleAbs(learnt, rounded)
        cv2.absdiff(frame, rounded, changed)
        cv2.threshold(changed, LEVEL, 255, cv2.THRESH_BINARY, changed)
        cv2.morphologyEx(changed, cv2.MORPH_OPEN, square, moving, borderType=CLAMP)
        cv2.bitwise_not(moving, still)
        cv2.accumulateWeighted(frame, learnt, RATE, still)
        return [moving]

    return run


def tones_scene(t: int) -> Image:
    return 100 * np.sin(X * (Y + t + 1) / 400)


def power_spectrum(first: Image) -> Reference:
    packed, squares = np.zeros_like(first), np.zeros_like(first)
    power = np.zeros((HEIGHT, WIDTH // 2 + 1), np.float32)

    def run(frame: Image) -> list[Image]:
        cv2.dft(frame, packed, cv2.DFT_ROWS)
        cv2.mulSpectrums(packed, packed, cv2.DFT_ROWS, squares, conjB=True)
        power[:, 0], power[:, 1:] = squares[:, 0], squares[:, 1::2]
        return [power]

    return run


def same_spectrum(ours: Image, theirs: Image) -> bool:
    return bool(abs(np.sqrt(ours) - np.sqrt(theirs)).max() <= 1e-5 * np.sqrt(theirs.max()))


def example(name: str) -> str:
    return (EXAMPLES / f"{name}.dwell").read_text(encoding="utf-8")


JOBS = {
    "laser_line": Job(example("laser_line"), noisy(laser_scene, 10), laser_line),
    "beam_profile": Job(
        example("beam_profile"),
        noisy(beam_scene, 20, np.uint16),
        beam_profile,
        outputs=["along_x", "along_y", "xx", "yy_xy"],
    ),
    "power_spectrum": Job(example("power_spectrum"), noisy(tones_scene, 10, np.float32), power_spectrum, same_spectrum),
    "background": Job(
        example("background"), noisy(street_scene, 16), background, values={"level": LEVEL, "rate": RATE}
    ),
}
