"""How an array's type and axes stand for an image."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ._constants import DTYPES, U8
from ._errors import ArgumentError, SampleTypeError, ShapeError

_TYPES = {dtype.name: code for code, dtype in DTYPES.items()} | {"bool": U8}
_MOST_CHANNELS = 4

# For types that dwell lacks: a way to one that it has, which changes no value.
_CONVERSIONS = {
    ("float16", "bfloat16"): "convert the array to float32, which holds every value",
    ("int8",): "convert the array to int16, which holds every value",
    ("int64", "uint64"): (
        "check the array's min() and max(), since astype wraps silently, and convert it to int32 or uint32 if they "
        "fit; float64 is exact up to 2**53"
    ),
    ("complex64", "complex128"): "give the real and imaginary parts as two channels",
}


class Layout(NamedTuple):
    """`image` is what the C ABI takes: the sample type, width, height and channels."""

    image: tuple[int, int, int, int]
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    row_bytes: int
    bytes: int

    def __str__(self) -> str:
        return f"{self.dtype} of shape {self.shape}"

    def giving(self, sample_type: int, width: int, height: int, channels: int) -> "Layout":
        """That of a result, which has as many axes as this input where it can."""
        axes = max(len(self.shape), 3 if channels > 1 else 2 if height > 1 else 1)
        if channels == 1 and self.image[3] > 1:
            axes = 2
        return layout_of(DTYPES[sample_type], ((width,), (height, width), (height, width, channels))[axes - 1])

    def strides(self, row_stride: int) -> tuple[int, ...]:
        sample = self.dtype.itemsize
        if len(self.shape) == 1:
            return (sample,)
        return (row_stride, sample * self.image[3], sample)[: len(self.shape)]

    def row_stride(self, strides: Sequence[int]) -> int | None:
        """None unless each row is packed, and lies after the one before. The stride of a lone item says nothing."""
        stride = strides[0] if self.image[2] > 1 else self.row_bytes
        axes = zip(self.shape, strides, self.strides(stride), strict=True)
        return stride if stride >= self.row_bytes and all(n == 1 or given == ours for n, given, ours in axes) else None

    def require(self, given: "Layout", name: str) -> None:
        if given.image != self.image:
            error = SampleTypeError if given.dtype != self.dtype else ShapeError
            raise error(f"{name} is {given}, but must be {self}")

    def require_on_host(self, given: "Layout", name: str) -> None:
        """There an element may also be a whole pixel of several integer channels, as uint32 is of four uint8."""
        integers = self.dtype.kind in "iu" and given.dtype.kind in "iu"
        pixels = self.image[3] > 1 and given.image[1:] == (*self.image[1:3], 1) and given.bytes == self.bytes
        if not (integers and pixels):
            self.require(given, name)


def refuse_samples(name: str) -> SampleTypeError:
    advice = next((advice for names, advice in _CONVERSIONS.items() if name in names), None)
    supported = f"it has {', '.join(map(str, DTYPES.values()))}"
    return SampleTypeError(f"dwell has no samples of {name}; {advice or supported}")


def refuse_one_image(frames: Any) -> None:
    """Iterating over one image would give its rows, which pass for frames."""
    if getattr(frames, "dtype", None) is np.dtype(object):  # its items are the frames
        return
    shape = getattr(frames, "shape", None) if hasattr(frames, "dtype") else None
    if shape is not None and (len(shape) < 3 or (len(shape) == 3 and shape[2] <= _MOST_CHANNELS)):
        raise ShapeError(
            f"the shape is {tuple(shape)}, which is one image and not a stack of frames; call the pipeline on it. If "
            "the first axis does count frames, give (frames, height, width, channels), or iter(array) to Pipeline.map"
        )
    if getattr(frames, "__iter__", getattr(frames, "__getitem__", None)) is None:
        raise ArgumentError(f"a {type(frames).__name__} is no sequence of frames; call the pipeline on one image")


@lru_cache(maxsize=1024)
def layout_of(dtype: np.dtype[Any], shape: tuple[int, ...]) -> Layout:
    """Either byte order gives the native type, and bool gives uint8."""
    if dtype.name not in _TYPES:
        raise refuse_samples(dtype.name)
    if not 1 <= len(shape) <= 3 or (len(shape) == 3 and shape[2] > _MOST_CHANNELS):
        planar = "if the channels come first, move them with numpy.moveaxis(array, 0, -1); "
        raise ShapeError(
            f"the shape is {shape}, but an image is (width,), (height, width) or (height, width, channels), with up to "
            f"{_MOST_CHANNELS} channels last; {planar if len(shape) == 3 and shape[0] <= _MOST_CHANNELS else ''}"
            "if the first axis counts frames, give the stack to Pipeline.map"
        )
    if min(shape) < 1:
        raise ShapeError(f"the shape is {shape}, but an image needs at least one pixel")
    height, width, channels = (1, *shape, 1) if len(shape) == 1 else (*shape, 1)[:3]
    sample_type = _TYPES[dtype.name]
    row_bytes = width * channels * dtype.itemsize
    return Layout((sample_type, width, height, channels), DTYPES[sample_type], shape, row_bytes, row_bytes * height)


def as_tuple(sides: int | Sequence[int]) -> tuple[int, ...]:
    if isinstance(sides, int):  # NumPy is slow over so few numbers
        return (sides,)
    return tuple(map(operator.index, sides if isinstance(sides, tuple) else np.atleast_1d(sides)))


def described(shape: int | Sequence[int], dtype: DTypeLike) -> Layout:
    """From what a caller would give to `numpy.empty`."""
    return layout_of(np.dtype(dtype), as_tuple(shape))
