"""An array's type, shape and axes."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._constants import DTYPES, U8
from ._errors import SampleTypeError, ShapeError

AXES = "tzyxc"
PIXEL_CHANNELS = 4  # a longer last axis is not taken for channels unless it is named
_TYPES = {dtype.name: code for code, dtype in DTYPES.items()} | {"bool": U8}

# For types that dwell lacks: a way to one that it has, which changes no value.
_CONVERSIONS = {
    ("bfloat16",): "convert the array to float32, which holds every value",
    ("uint64",): "check the array's max(), since astype wraps silently, and convert it to int64 if it fits",
    ("complex64", "complex128"): "give the real and imaginary parts as two channels",
}

Shape = tuple[int, ...]
Describe = Callable[[np.dtype[Any], Shape], "Layout"]


@dataclass(frozen=True, eq=False, slots=True)
class Layout:
    """Made by `layout_of`, which keeps them, so that a look-up by identity is quick and nearly always right."""

    dtype: np.dtype[Any]
    shape: Shape
    axes: str | None  # None for (width,) whose axis has no name: an image of one row, and no signal
    array: tuple[int, str, Shape]  # the sample type, axes and extents that the library is given
    bytes: int

    def __str__(self) -> str:
        return f"{self.dtype} of shape {self.shape}{'' if self.is_image else f' with the axes {self.axes}'}"

    def __reduce__(self) -> tuple[Any, ...]:
        return layout_of, (self.dtype, self.shape, self.axes)

    @property
    def letters(self) -> str:
        return self.axes or "x"

    @property
    def is_image(self) -> bool:
        """It would be the same if its axes had no names."""
        return self.axes in (None, "yx", "yxc") and self.extent("c") <= PIXEL_CHANNELS

    @property
    def stack(self) -> str:
        """The axes along which it has several images, or could have."""
        return "".join(axis for axis in self.letters if axis in "tz")

    def extent(self, axis: str) -> int:
        return self.shape[self.letters.index(axis)] if axis in self.letters else 1

    def strides_for_library(self, strides: Sequence[int]) -> Shape:
        """That of an axis of length 1 says nothing, and may be anything in NumPy."""
        own = tuple(stride if n > 1 else self.dtype.itemsize for n, stride in zip(self.shape, strides, strict=True))
        return own if self.axes else (own[0] * self.shape[0], *own)

    def giving(self, sample_type: int, axes: str, extents: Shape) -> Layout:
        """That of a result in this input's order. Channels that have become one lose their axis."""
        sides = dict(zip(axes, extents, strict=True))
        if sides.get("c") == 1 and self.extent("c") > 1:
            del sides["c"]
        if self.axes is None and axes == "yx" and sides["y"] == 1:
            return layout_of(DTYPES[sample_type], extents[1:])
        return layout_of(DTYPES[sample_type], tuple(sides.values()), "".join(sides))

    def in_order(self, axes: str) -> Layout:
        """It may gain or lose axes of length 1."""
        axes = checked_axes(axes)
        if lost := [axis for axis in AXES if axis not in axes and self.extent(axis) > 1]:
            raise ShapeError(f"the axes {axes} lack {lost[0]}, which {self} needs")
        return layout_of(self.dtype, tuple(map(self.extent, axes)), axes)

    def require(self, given: Layout, name: str) -> Layout:
        """Their axes may come in any order."""
        if given.dtype != self.dtype:
            raise SampleTypeError(f"{name} is {given}, but must be {self}")
        if given.array != self.array and any(given.extent(axis) != self.extent(axis) for axis in AXES):
            raise ShapeError(f"{name} is {given}, but must be {self}")
        return given

    def matching(self, name: str, axes: str | None = None) -> Describe:
        """For an array that must have this type and these extents. Without `axes` it has these axes too."""

        def describe(dtype: np.dtype[Any], shape: Shape) -> Layout:
            if axes is not None or shape == self.shape:
                return self.require(layout_of(dtype, shape, axes or self.axes), name)
            if self.is_image and is_image(shape):
                return self.require(layout_of(dtype, shape), name)
            raise ShapeError(f"{name} is {dtype} of shape {shape}, but must be {self}")

        return describe


def refuse_samples(name: str) -> SampleTypeError:
    advice = next((advice for names, advice in _CONVERSIONS.items() if name in names), None)
    supported = f"it has {', '.join(map(str, DTYPES.values()))}"
    return SampleTypeError(f"dwell has no samples of {name}; {advice or supported}")


def is_image(shape: Sequence[int]) -> bool:
    return len(shape) in (1, 2) or (len(shape) == 3 and shape[2] <= PIXEL_CHANNELS)


def checked_axes(axes: object) -> str:
    letters = axes.lower() if isinstance(axes, str) else ""
    if "x" not in letters or len(set(letters) & set(AXES)) != len(letters):
        raise ShapeError(f'the axes are {axes!r}, but must be different letters of "{AXES}", and x among them')
    return letters


def optional_axes(axes: object) -> str | None:
    return None if axes is None else checked_axes(axes)


def layout_of(dtype: np.dtype[Any], shape: Shape, axes: str | None = None) -> Layout:
    """Either byte order gives the native type, and bool gives uint8."""
    return _layout_of(dtype, shape, axes if axes is None or type(axes) is str else checked_axes(axes))


@lru_cache(maxsize=1024)
def _layout_of(dtype: np.dtype[Any], shape: Shape, axes: str | None) -> Layout:
    if dtype.name not in _TYPES:
        raise refuse_samples(dtype.name)
    if axes is None and not is_image(shape):
        raise ShapeError(
            f"the shape is {shape}, but an image is (width,), (height, width) or (height, width, channels), with up to "
            f'{PIXEL_CHANNELS} channels last; name the axes of any other array, as in axes="zyx", "cyx" or "tyxc", or '
            "give a stack of frames to Pipeline.map"
        )
    named = {2: "yx", 3: "yxc"}.get(len(shape)) if axes is None else checked_axes(axes)
    if named is not None and len(named) != len(shape):
        raise ShapeError(f"the shape is {shape}, which has {len(shape)} axes, but {named} names {len(named)}")
    if min(shape) < 1:
        raise ShapeError(f"the shape is {shape}, but an image needs at least one pixel")
    sample_type = _TYPES[dtype.name]
    array = (sample_type, named, shape) if named else (sample_type, "yx", (1, *shape))
    return Layout(DTYPES[sample_type], shape, named, array, math.prod(shape) * dtype.itemsize)


def as_tuple(sides: int | Sequence[int]) -> Shape:
    if isinstance(sides, int):  # NumPy is slow over so few numbers
        return (sides,)
    return tuple(map(operator.index, sides if isinstance(sides, tuple) else np.atleast_1d(sides)))


def described(shape: int | Sequence[int], dtype: DTypeLike, axes: str | None) -> Layout:
    """From what a caller would give to `numpy.empty`."""
    return layout_of(np.dtype(dtype), as_tuple(shape), axes)
