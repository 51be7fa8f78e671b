"""Lone operators that OpenCV has, as jobs. Its rounding and its borders differ, so results need only be near."""

from collections.abc import Callable
from functools import partial

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
from abi import Image
from cpu_jobs import HEIGHT, WIDTH, Job, Reference, X, Y, noisy
from opencv_stages import CLAMP

Call = Callable[[Image, Image], Image]  # gives its result, in the second image unless that is None
TYPES = {"u8": (np.uint8, 255), "u16": (np.uint16, 65535), "f32": (np.float32, 255)}
ANY = list(TYPES)
TURN = np.array([[0.8, -0.6, 500], [0.6, 0.8, -450]])
BACKWARD = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def median(side: int) -> Call:
    return lambda a, b: cv2.medianBlur(a, side, b)


def gaussian(sigma: int) -> Call:
    return lambda a, b: cv2.GaussianBlur(a, (6 * sigma + 1,) * 2, sigma, b, borderType=CLAMP)


def box_mean(side: int) -> Call:
    return lambda a, b: cv2.blur(a, (side, side), b, borderType=CLAMP)


def erode(side: int) -> Call:
    square = np.ones((side, side), np.uint8)
    return lambda a, b: cv2.erode(a, square, b, borderType=CLAMP)


def centroid(frame: Image, _: Image) -> Image:
    moments = cv2.moments(frame)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


CALLS: dict[str, tuple[str, Call, list[str]]] = {
    **{f"median({side})": ("", median(side), ANY if side <= 5 else ["u8"]) for side in (3, 5, 7, 15, 63)},
    **{f"gaussian({sigma})": ("", gaussian(sigma), ANY) for sigma in (1, 8)},
    **{f"box_mean({side})": ("", box_mean(side), ANY) for side in (3, 51)},
    **{f"erode({side})": ("", erode(side), ANY) for side in (3, 25)},
    "sobel(x)": ("", lambda a, b: cv2.Sobel(a, cv2.CV_32F, 1, 0, b, borderType=CLAMP), ANY),
    "threshold(100)": ("", lambda a, b: cv2.compare(a, 100.0, cv2.CMP_GT, b), ANY),
    "demosaic(rggb)": ("", lambda a, b: cv2.cvtColor(a, cv2.COLOR_BayerRGGB2RGB, b), ["u8", "u16"]),
    "flip(horizontal)": ("", lambda a, b: cv2.flip(a, 1, b), ANY),
    "transpose": ("", cv2.transpose, ANY),
    "bin(2)": ("", lambda a, b: cv2.resize(a, (WIDTH // 2, HEIGHT // 2), b, interpolation=cv2.INTER_AREA), ANY),
    "resize(1280, 720)": ("", lambda a, b: cv2.resize(a, (1280, 720), b), ANY),
    "affine": (f"({TURN.tolist()})", lambda a, b: cv2.warpAffine(a, TURN, (WIDTH, HEIGHT), b, BACKWARD, CLAMP), ANY),
    "sum": ("", lambda a, _: np.array(cv2.sumElems(a)[0]), ANY),
    "std": ("", lambda a, _: cv2.meanStdDev(a)[1], ANY),
    "minimum": ("", lambda a, _: np.array(cv2.minMaxLoc(a)[0]), ANY),
    "centroid": ("", centroid, ANY),
}


def near(ours: Image, theirs: Image) -> bool:
    return bool(np.abs(ours.astype(float) - theirs).mean() <= 0.01 * np.abs(theirs.astype(float)).mean())


def scene(white: float, t: int) -> Image:
    return white * (0.3 + 0.25 * np.sin(X / 50 + t) * np.cos(Y / 70))


def reference(call: Call, first: Image) -> Reference:
    result = call(first, None)
    return lambda frame: [call(frame, result)]


FRAMES = {name: noisy(partial(scene, white), 0.4 * white, dtype) for name, (dtype, white) in TYPES.items()}
OPERATORS = {
    f"{name}/{type_}": Job(name + arguments, FRAMES[type_], partial(reference, call), near)
    for name, (arguments, call, types) in CALLS.items()
    for type_ in types
}
