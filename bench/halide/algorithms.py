"""The four workloads in Halide, without schedules.

Sizes are constants. The border is applied once, to the input of a call, and sums are taken in any order.
"""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]

hl: Any = importlib.import_module("halide")  # mypy would take this folder for the package
Expr = Any
Func = Any

x, y, c = hl.Var("x"), hl.Var("y"), hl.Var("c")
MATRIX = [[1.6, -0.4, -0.2], [-0.3, 1.5, -0.2], [-0.1, -0.5, 1.6]]


@dataclass
class Program:
    source: Any
    result: Func
    calls: int = 1  # a workload is this many, each on the result of the one before


def pack(image: Any, *extents: int) -> None:
    """Promises that an input or output has these extents, no padding, and an aligned start."""
    for axis, extent in enumerate(extents):
        image.dim(axis).set_bounds(0, extent).set_stride(math.prod(extents[:axis]))
    image.set_host_alignment(64)


def source_image(type_: Any, width: int, height: int) -> Any:
    source = hl.ImageParam(type_, 2, "source")
    pack(source, width, height)
    return source


def stage(name: str, value: Expr, *axes: Any) -> Func:
    func = hl.Func(name)
    func[axes or (x, y)] = value
    return func


def result_image(value: Expr, width: int, height: int, channels: int = 1) -> Func:
    axes = [(c, channels)] * (channels > 1) + [(x, width), (y, height)]
    result = stage("result", value, *(axis for axis, _ in axes))
    for axis, extent in axes:
        result.bound(axis, 0, extent)
    pack(result.output_buffer(), *(extent for _, extent in axes))
    return result


def clamped(index: Expr, size: int) -> Expr:
    return hl.clamp(hl.likely(index), 0, size - 1)


def mirrored(index: Expr, size: int) -> Expr:
    return hl.unsafe_promise_clamped(hl.min(hl.max(hl.likely(index), -index), 2 * size - 2 - index), 0, size - 1)


def symmetric(index: Expr, size: int) -> Expr:
    """A symmetric filter keeps this border, so applying it once equals clamping in each round."""
    return hl.unsafe_promise_clamped(hl.min(hl.max(hl.likely(index), -1 - index), 2 * size - 1 - index), 0, size - 1)


def nearest_byte(value: Expr) -> Expr:
    """Adding 1.5 * 2^23 leaves the nearest integer in the low bits."""
    return hl.u8(hl.reinterpret(hl.UInt(32), hl.strict_float(value + hl.f32(12582912))))


def half(total: Expr) -> Expr:
    """Ties go to even, as dwell's do."""
    return (total + ((total >> 1) & 1)) >> 1


def quarter(total: Expr) -> Expr:
    return (total + 1 + ((total >> 2) & 1)) >> 2


def gaussian(sample: Callable[[int], Expr], sigma: float, radius: int) -> Expr:
    """Along one axis. Samples that share a tap are added first."""
    taps = [math.exp(-i * i / (2 * sigma * sigma)) for i in range(radius + 1)]
    total = 2 * sum(taps) - taps[0]
    samples = [sample(0), *(sample(-i) + sample(i) for i in range(1, radius + 1))]
    terms = [hl.f32(each) * hl.f32(float(np.float32(tap / total))) for each, tap in zip(samples, taps, strict=True)]
    return reduce(lambda a, b: a + b, terms)


def demosaic(raw: Func) -> list[Expr]:
    """Red, green and blue of an RGGB mosaic."""
    own = raw[x, y]
    beside, upright = raw[x - 1, y] + raw[x + 1, y], raw[x, y - 1] + raw[x, y + 1]
    corners = (raw[x - 1, y - 1] + raw[x - 1, y + 1]) + (raw[x + 1, y - 1] + raw[x + 1, y + 1])
    row, column, cross, diagonal = half(beside), half(upright), quarter(beside + upright), quarter(corners)

    def by_site(red: Expr, green_by_red: Expr, green_by_blue: Expr, blue: Expr) -> Expr:
        even = x % 2 == 0
        return hl.select(y % 2 == 0, hl.select(even, red, green_by_red), hl.select(even, green_by_blue, blue))

    return [by_site(own, row, column, diagonal), by_site(cross, own, own, cross), by_site(diagonal, column, row, own)]


def color_matrix(rgb: list[Expr]) -> Expr:
    """Channel c, as a byte."""
    red, green, blue = map(hl.f32, rgb)
    r, g, b = ([hl.f32(float(np.float32(row[i]))) for row in MATRIX] for i in range(3))
    mixed = hl.mux(c, [red * r[i] + green * g[i] + blue * b[i] for i in range(3)])
    return nearest_byte(stage("mixed", hl.clamp(mixed, 0, 255), x, y, c)[x, y, c])


def gamma(byte: Expr) -> Expr:
    table = np.rint(255 * (np.arange(256) / 255) ** (1 / 2.2)).astype(np.float32)
    return hl.Buffer(table, "gamma_table").copy()[hl.i32(byte)]


def middle(a: Expr, b: Expr, d: Expr) -> Expr:
    return hl.max(hl.min(a, b), hl.min(hl.max(a, b), d))


def sorted_columns(image: Func) -> Func:
    above, own, below = image[x, y - 1], image[x, y], image[x, y + 1]
    low, high = hl.min(hl.min(above, own), below), hl.max(hl.max(above, own), below)
    return stage("sorted", (low, middle(above, own, below), high))


def median(columns: Func) -> Expr:
    lows, middles, highs = ([columns[x + i, y][rank] for i in (-1, 0, 1)] for rank in range(3))
    return middle(reduce(hl.max, lows), middle(*middles), reduce(hl.min, highs))


def threshold(blurred: Expr) -> Expr:
    """Whether it would round to more than 32768."""
    return hl.select(blurred > hl.f32(32768.5), hl.u8(255), hl.u8(0))


def opening(mask: Func) -> list[Func]:
    """Its four steps. The last is the result."""
    down = stage("eroded_down", mask[x, y - 1] & mask[x, y] & mask[x, y + 1])
    eroded = stage("eroded", down[x - 1, y] & down[x, y] & down[x + 1, y])
    grown = stage("dilated_down", eroded[x, y - 1] | eroded[x, y] | eroded[x, y + 1])
    return [down, eroded, grown, stage("opened", grown[x - 1, y] | grown[x, y] | grown[x + 1, y])]


def binomial_sum(image: Func) -> Expr:
    return image[x, y - 1] + image[x, y + 1] + image[x, y] * 2


def diffused(image: Func) -> Expr:
    return (image[x, y - 1] + image[x - 1, y] + image[x + 1, y] + image[x, y + 1]) * hl.f32(0.25)
