"""Arrays in the host's memory, as the C ABI takes them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._errors import ArgumentError, SampleTypeError
from ._layout import Layout, layout_of

Array = NDArray[Any]
Memory = tuple[int, int, int]  # the address, bytes and stride


class HostImage(NamedTuple):
    layout: Layout
    memory: Memory
    array: Array  # which keeps that memory alive


def as_array(image: Any) -> Array:
    if type(image) is np.ndarray:
        return image
    if isinstance(image, np.ma.MaskedArray):
        raise ArgumentError(
            "dwell would ignore a masked array's mask; pass filled(value), with a value that suits the pipeline"
        )
    if hasattr(image, "__dlpack__") and not hasattr(image, "__array__"):
        return np.from_dlpack(image)
    return np.asarray(image)


def _memory_of(array: Array, layout: Layout) -> Memory | None:
    """None if the array cannot be used where it lies."""
    flags = array.flags
    if not (flags.aligned and array.dtype.isnative):
        return None
    stride = layout.row_bytes if flags.c_contiguous else layout.row_stride(array.strides)
    if stride is None:
        return None
    return _abi.address_of(array), stride * (layout.image[2] - 1) + layout.row_bytes, stride


def zeros_and_ones(bools: Array) -> Array:
    """True is any byte but 0, and Pillow's is 255."""
    stored = bools.view(np.uint8)
    return stored if stored.max(initial=0) <= 1 else np.asarray(np.minimum(stored, 1, order="C"), np.uint8)


def readable(image: object) -> HostImage:
    """The image where it lies, or else a packed copy in native byte order, with bool as 0 and 1."""
    array = as_array(image)
    layout = layout_of(array.dtype, array.shape)
    if array.dtype.kind == "b":
        array = zeros_and_ones(array)
    memory = _memory_of(array, layout)
    if memory is None:
        return readable(np.array(array, layout.dtype, order="C"))
    return HostImage(layout, memory, array)


def require_target(out: object, layout: Layout) -> Array:
    if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
        raise ArgumentError(f"out is a {type(out).__name__}, but in the host's memory it must be a NumPy array")
    if not out.flags.writeable:
        raise ArgumentError("out is read-only")
    if out.dtype.kind == "b":
        raise SampleTypeError(f"out is bool, but must be {layout}")
    layout.require_on_host(layout_of(out.dtype, out.shape), "out")
    return out


def written(layout: Layout, out: object, write: Callable[[int, int, int, int], None]) -> Array:
    """Gives `out`, or a new array, after `write` has filled it. That is called with the sample type and the memory."""
    if out is None:
        array = np.empty(layout.shape, layout.dtype)
        write(layout.image[0], _abi.address_of(array), layout.bytes, 0)
        return array
    array = require_target(out, layout)
    own = layout_of(array.dtype, array.shape)
    if memory := _memory_of(array, own):
        write(layout.image[0], *memory)
    else:
        array[...] = written(layout, None, write).view(own.dtype).reshape(array.shape)
    return array


class Loan:
    """dwell's own host memory. `numpy.asarray` makes an array of it, which keeps `owner` alive."""

    def __init__(
        self, address: int, shape: tuple[int, ...], dtype: np.dtype[Any], owner: _abi.Handle, *, writable: bool
    ) -> None:
        self._owner = owner
        self.__array_interface__ = {"version": 3, "data": (address, not writable), "shape": shape, "typestr": dtype.str}
