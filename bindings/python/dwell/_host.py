"""Arrays in the host's memory, as the C ABI takes them."""

from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._errors import ArgumentError, SampleTypeError
from ._labels import unwrapped
from ._layout import Layout, Shape, layout_of

Array = NDArray[Any]
Memory = tuple[int, str, Shape, Shape | None, int, int]  # the sample type, axes, extents, strides, address and bytes
Write = Callable[[int, str, Shape, Shape | None, int, int], None]


class HostImage(NamedTuple):
    layout: Layout
    memory: Memory
    array: Array  # which keeps that memory alive


def _as_array(image: Any) -> Array:
    if isinstance(image, np.ma.MaskedArray):
        raise ArgumentError(
            "dwell would ignore a masked array's mask; pass filled(value), with a value that suits the pipeline"
        )
    if hasattr(image, "__dlpack__") and not hasattr(image, "__array__"):
        return np.from_dlpack(image)
    return np.asarray(image)


def _span(array: Array) -> int | None:
    """The bytes from its first element to its last. None if it overlaps itself, by the library's rule."""
    span = array.itemsize
    for stride, side in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if side > 1 and stride < span:
            return None
        span += stride * (side - 1)
    return span


def _memory_of(array: Array, layout: Layout) -> Memory | None:
    """None if the array cannot be used without a copy."""
    flags = array.flags
    if not (flags.aligned and array.dtype.isnative):
        return None
    if flags.c_contiguous:
        return (*layout.array, None, _abi.address_of(array), layout.bytes)
    span = _span(array)
    if span is None or any(stride < 0 and side > 1 for stride, side in zip(array.strides, array.shape, strict=True)):
        return None
    return (*layout.array, layout.strides_for_library(array.strides), _abi.address_of(array), span)


def _holds_pixels(array: Array, layout: Layout) -> bool:
    """An element may be a whole pixel of several integer channels, as uint32 is of four uint8."""
    *places, channels = layout.shape
    return (
        array.itemsize == channels * layout.dtype.itemsize > layout.dtype.itemsize
        and layout.letters[-1] == "c"
        and array.dtype.kind in "iu"
        and layout.dtype.kind in "iu"
        and array.shape in (tuple(places), (*places, 1), tuple(places[1:]) if places[0] == 1 else None)
    )


def _split_pixels(array: Array, layout: Layout) -> Array:
    return array.reshape(*layout.shape[:-1], 1).view(layout.dtype)


def zeros_and_ones(bools: Array) -> Array:
    """True is any byte but 0, and Pillow's is 255."""
    stored = bools.view(np.uint8)
    return stored if stored.max(initial=0) <= 1 else np.asarray(np.minimum(stored, 1, order="C"), np.uint8)


def _held(array: Array, layout: Layout) -> HostImage:
    if array.dtype.kind == "b":
        array = zeros_and_ones(array)
    memory = _memory_of(array, layout)
    if memory is None:
        return _held(np.array(array, layout.dtype, order="C"), layout)
    return HostImage(layout, memory, array)


def readable(image: Any, axes: str | None) -> HostImage:
    """The array itself, or else a packed copy in native byte order, with bool as 0 and 1."""
    if type(image) is not np.ndarray:
        image, axes = unwrapped(image, axes)
        image = _as_array(image)
    return _held(image, layout_of(image.dtype, image.shape, axes))


def readable_as(layout: Layout, name: str, image: object, axes: str | None) -> HostImage:
    """The same, for an array that must have the type and the extents of `layout`."""
    if type(image) is np.ndarray and axes is None and image.dtype is layout.dtype and image.shape == layout.shape:
        return _held(image, layout)
    samples, axes = unwrapped(image, axes)
    array = _as_array(samples)
    if axes in (None, layout.letters[:-1]) and _holds_pixels(array, layout):
        return _held(_split_pixels(np.asarray(array, array.dtype.newbyteorder("=")), layout), layout)
    return _held(array, layout.matching(name, axes)(array.dtype, array.shape))


class Target:
    """Where an array of `layout` goes on the host: into `out`, or a new array. A wrong `out` is refused at once."""

    __slots__ = ("_array", "_layout", "_out")

    def __init__(self, layout: Layout, out: Any, name: str = "out") -> None:
        self._layout = layout
        self._out = self._array = np.empty(layout.shape, layout.dtype) if out is None else out
        if out is None or (
            type(out) is np.ndarray and out.dtype is layout.dtype and out.shape == layout.shape and out.flags.carray
        ):
            return
        array, axes = unwrapped(out, None)
        if not isinstance(array, np.ndarray) or isinstance(array, np.ma.MaskedArray):
            kind = type(array).__name__
            raise ArgumentError(f"{name} is a {kind}, but in the host's memory it must be a NumPy array")
        if not array.flags.writeable:
            raise ArgumentError(f"{name} is read-only")
        if array.size and _span(array) is None:
            raise ArgumentError(f"{name} has the strides {array.strides}, which make samples overlap")
        if array.dtype.kind == "b":
            raise SampleTypeError(f"{name} is bool, but must be {layout}")
        pixels = axes in (None, layout.letters[:-1]) and _holds_pixels(array, layout)
        self._layout = layout if pixels else layout.matching(name, axes)(array.dtype, array.shape)
        self._array = np.asarray(array)

    def fill(self, write: Write) -> Any:
        """Gives the array, after `write` has filled the memory that it is called with."""
        array, layout = self._array, self._layout
        whole_pixels = array.itemsize > layout.dtype.itemsize
        if array.dtype.isnative and (
            memory := _memory_of(_split_pixels(array, layout) if whole_pixels else array, layout)
        ):
            write(*memory)
        else:
            array[...] = Target(layout, None).fill(write).view(array.dtype.newbyteorder("=")).reshape(array.shape)
        return self._out

    def assign(self, table: Array) -> None:
        """From the host, for a layout that is `yx`."""
        letters = self._layout.letters
        self._array[...] = (table.T if letters.find("x") < letters.find("y") else table).reshape(self._array.shape)


def require_apart(targets: Mapping[str, object]) -> None:
    """The library does the same for those that are buffers."""
    arrays = [(name or "out", target._array) for name, target in targets.items() if isinstance(target, Target)]
    for (name, array), (other_name, other) in combinations(arrays, 2):
        if np.shares_memory(array, other):
            raise ArgumentError(f"the output '{other_name}' overlaps {name}; give each its own memory")


class Loan:
    """dwell's own host memory. `numpy.asarray` makes an array of it, which keeps `owner` alive."""

    def __init__(self, address: int, shape: Shape, dtype: np.dtype[Any], owner: _abi.Handle, *, writable: bool) -> None:
        self._owner = owner
        self.__array_interface__ = {"version": 3, "data": (address, not writable), "shape": shape, "typestr": dtype.str}
