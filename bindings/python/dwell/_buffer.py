"""Images on a device, and their exchange with other libraries."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _abi, _foreign, _host
from ._context import EVERY_STREAM, Context, context_for
from ._errors import ArgumentError
from ._host import Array
from ._labels import unwrapped
from ._layout import Describe, Layout, checked_axes, described, layout_of

_LEGACY_STREAM = 1
_NO_STREAM = -1


class Buffer:
    """An array on a device, which starts as zeros. Its memory goes back to the pool with its last user.

    `axes` has a letter of "tzyxc" for each of its axes. Without them it is an image.
    """

    __slots__ = (
        "__weakref__",
        "_bools",
        "_context",
        "_exposed",
        "_handle",
        "_id",
        "_layout",
        "_whole",
        "_wrapped",
        "_writable",
    )
    __iter__ = None  # or else Python would try it with __getitem__

    def __init__(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        device: str | Context = "auto",
        *,
        axes: str | None = None,
        label: str | None = None,
    ) -> None:
        context, layout = context_for(device), described(shape, dtype, axes)
        self._adopt(context, layout, _abi.buffer_create_array(context._id, *layout.array), context._handle)
        if label is not None:
            _abi.set_label(self._id, label)

    def _adopt(self, context: Context, layout: Layout, value: int, kept: object) -> Buffer:
        self._id = value
        self._handle = _abi.Handle(value, kept)
        self._context = context
        self._layout = layout
        self._whole: Buffer | None = None  # of a view
        self._bools: Buffer | None = None  # another library's, of which this is the copy as 0 and 1
        self._wrapped = False
        self._writable = True
        self._exposed = False  # another library has been given it since dwell last used it
        return self

    @property
    def context(self) -> Context:
        return self._context

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._layout.dtype

    @property
    def axes(self) -> str | None:
        """None for `(width,)` without a name, which is an image of one row and no signal."""
        return self._layout.axes

    @property
    def ndim(self) -> int:
        return len(self._layout.shape)

    @property
    def nbytes(self) -> int:
        return self._layout.bytes

    def __repr__(self) -> str:
        return f"<dwell.Buffer: {self._layout} on {self._context.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(asbuffer, axes=self.axes), (self.download(), self._context.device)

    def __copy__(self) -> Buffer:
        return self.copy()

    def __deepcopy__(self, _: object) -> Buffer:
        return self.copy()

    def __getitem__(self, key: slice | EllipsisType | tuple[slice | EllipsisType, ...]) -> Buffer:
        """A part that shares this buffer's memory and has its axes, as in `buffer[10:20, ..., 30:]`."""
        given = key if isinstance(key, tuple) else (key,)
        slices = [one for one in given if isinstance(one, slice) and one.step in (None, 1)]
        gaps = [place for place, one in enumerate(given) if one is Ellipsis][:1]
        if len(slices) > self.ndim or len(slices) + len(gaps) < len(given):
            raise ArgumentError(f"a view takes up to {self.ndim} slices without steps, not {key!r}")
        gap = gaps[0] if gaps else len(slices)
        slices[gap:gap] = [slice(None)] * (self.ndim - len(slices))
        spans = [range(side)[one] for side, one in zip(self.shape, slices, strict=True)]
        layout = layout_of(self.dtype, tuple(map(len, spans)), self.axes)
        value = _abi.buffer_view_array(self._id, layout.letters, tuple(span.start for span in spans), layout.shape)
        view = object.__new__(Buffer)._adopt(self._context, layout, value, self._handle)
        view._whole = self._whole or self
        view._writable = self._writable
        return view

    def upload(self, array: object, *, axes: str | None = None) -> None:
        """Overwrites the buffer with an array of its type and extents, from the host or a device.

        That has the buffer's axes, unless it brings its own or `axes` gives another order.
        """
        if is_on_device(array):
            with Borrowing(self._context) as borrowing:
                source = borrowing.like(self._layout, "the array", array, axes)
                _abi.copy(source._for_reading(), self._for_writing("the buffer"))
            return
        image = _host.readable_as(self._layout, "the array", array, axes)
        _abi.upload_array(self._for_writing("the buffer"), *image.memory)

    def download(self, out: Array | None = None, *, axes: str | None = None) -> Array:
        """A copy on the host, in `out` if that is given. `axes` may reorder, and add or leave out axes of length 1."""
        target = _host.Target(self._layout if axes is None else self._layout.in_order(axes), out)
        array: Array = target.fill(partial(_abi.download_array, self._for_reading()))
        return array

    def copy(self, device: str | Context | None = None) -> Buffer:
        """A packed copy, in this context or in another."""
        result = new_buffer(self._context if device is None else context_for(device), self._layout)
        _abi.copy(self._for_reading(), result._id)
        return result

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ArgumentError("a buffer reaches NumPy only as a copy")
        return np.asarray(self.download(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self._context.device
        return (_foreign.CPU, 0) if device == "cpu" else (_foreign.CUDA, int(device.removeprefix("cuda:")))

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        own = self.__dlpack_device__()
        kind, ordinal = dl_device or own
        if kind == _foreign.CPU:
            if copy is False:
                raise BufferError("a buffer reaches the host only as a copy")
            # Only a versioned capsule can be writable. An older NumPy's TypeError makes the consumer ask again without.
            array = self.download()
            return array.__dlpack__(max_version=max_version) if max_version else array.__dlpack__()
        if (kind, ordinal) != own:
            raise BufferError(f"the buffer is on {self._context.device}; Buffer.copy brings it to another device")
        if copy:
            return self.copy().__dlpack__(stream=stream, max_version=max_version)
        if stream is not None and stream < _NO_STREAM:
            raise BufferError(f"stream is {stream}, which is no CUDA stream")
        address, strides = self._expose()
        if stream != _NO_STREAM:
            self._context.order_before(stream or _LEGACY_STREAM)
        size = self.dtype.itemsize
        in_samples = tuple(stride // size for stride in strides)
        kind = _foreign.KIND_OF[self.dtype.kind]
        offer = _abi.offer(address, kind, 8 * size, self.shape, in_samples, ordinal, self._writable, self)
        return offer.__dlpack__(max_version=max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._context.device == "cpu":
            raise AttributeError("a buffer on the CPU has no __cuda_array_interface__")
        address, strides = self._expose()
        self._context.synchronize()  # PyTorch ignores "stream", and CuPy and Numba wait for it on the host
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (address, not self._writable),
            "strides": None if strides == _packed_strides(self._layout) else strides,
            "stream": self._context.stream,
        }

    def _expose(self) -> tuple[int, tuple[int, ...]]:
        whole = self._whole or self
        address, _ = _abi.buffer_address(self._id if whole._bools is None else self._for_reading())
        whole._exposed = True
        whole._handle.lend(self._context._id, whole.nbytes, whole._wrapped)
        self._context._loans.add(whole)
        return address, _abi.buffer_shape_array(self._id)[3][-self.ndim :]

    def _for_reading(self) -> int:
        """The handle, once whatever another library has queued on the memory is done."""
        whole = self._whole or self
        if whole._exposed:
            _abi.order_after(self._context._id, EVERY_STREAM)
            whole._exposed = False
        if whole._bools is not None:  # their owner may have changed them
            _abi.run(self._context._to_zero_or_one, whole._bools._id, whole._id)
        return self._id

    def _for_writing(self, name: str) -> int:
        if not self._writable:
            raise ArgumentError(f"{name} lies in a device array that is read-only, or bool")
        return self._for_reading()


def _packed_strides(layout: Layout) -> tuple[int, ...]:
    return tuple(math.prod(layout.shape[place + 1 :]) * layout.dtype.itemsize for place in range(len(layout.shape)))


def new_buffer(context: Context, layout: Layout) -> Buffer:
    value = _abi.buffer_create_array(context._id, *layout.array)
    return object.__new__(Buffer)._adopt(context, layout, value, context._handle)


def is_on_device(image: object) -> bool:
    return isinstance(image, Buffer) or _foreign.device_of(image) is not None


def asbuffer(image: object, device: str | Context | None = None, *, axes: str | None = None) -> Buffer:
    """A buffer over another library's device array, without a copy, or with a copy of an array from the host.

    Without `device`, a device array stays where it is, and any other goes to "auto".
    """
    if isinstance(image, Buffer):
        _require_axes(image, axes)
        return image if device is None or context_for(device) is image._context else image.copy(device)
    own_device = _foreign.device_of(image)
    context = context_for(device or own_device or "auto")
    if own_device is not None:
        image, axes = unwrapped(image, axes)
        return _wrapping(image, own_device, context, partial(layout_of, axes=axes))
    source = _host.readable(image, axes)
    buffer = new_buffer(context, source.layout)
    _abi.upload_array(buffer._id, *source.memory)
    return buffer


def _require_axes(buffer: Buffer, axes: str | None) -> Buffer:
    if axes is not None and checked_axes(axes) != buffer.axes:
        own = f"the axes {buffer.axes}" if buffer.axes else "one row of an image"
        raise ArgumentError(f"the buffer has {own}, and not {axes}; give its axes where it is made")
    return buffer


def _wrapping(image: object, device: str, context: Context, describe: Describe) -> Buffer:
    foreign = _foreign.borrowed(image, device, context)
    layout = describe(foreign.dtype, foreign.shape)
    strides = None if foreign.strides is None else layout.strides_for_library(foreign.strides)
    if strides is not None and min(strides) <= 0:
        raise ArgumentError(
            f"the device array of shape {layout.shape} has strides of {tuple(foreign.strides or ())} bytes, so it is "
            "reversed or broadcast; make it contiguous first"
        )
    value = _abi.buffer_wrap_array(context._id, foreign.address, *layout.array, strides)
    buffer = object.__new__(Buffer)._adopt(context, layout, value, (context._handle, foreign.owner))
    buffer._wrapped = True
    buffer._writable = foreign.writable
    if foreign.dtype.kind != "b":
        return buffer
    mask = new_buffer(context, layout)
    mask._bools, mask._writable = buffer, False
    return mask


class Borrowing:
    """Other libraries' arrays as buffers, for one call.

    Nothing says in which stream their owners will next write or free them. So the `with` block ends by releasing the
    buffers, which waits for the context's work.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._buffers: list[Buffer] = []

    def __enter__(self) -> Borrowing:
        return self

    def __exit__(self, *_: object) -> None:
        for buffer in self._buffers:
            (buffer._bools or buffer)._handle.release()

    def buffer(self, image: object, axes: str | None = None) -> Buffer:
        """An array on the host is uploaded."""
        if isinstance(image, Buffer):
            return _require_axes(image, axes)
        self._buffers.append(asbuffer(image, self._context, axes=axes))
        return self._buffers[-1]

    def described(self, image: object, describe: Describe) -> Buffer:
        """For another library's device array."""
        self._buffers.append(_wrapping(image, _foreign.device_of(image) or "cuda", self._context, describe))
        return self._buffers[-1]

    def like(self, layout: Layout, name: str, image: object, axes: str | None = None) -> Buffer:
        """For a device array that must have the type and the extents of `layout`."""
        if isinstance(image, Buffer):
            layout.require(image._layout, name)
            return _require_axes(image, axes)
        image, axes = unwrapped(image, axes)
        return self.described(image, layout.matching(name, axes))

    def target(self, layout: Layout, out: object, name: str) -> Buffer | _host.Target:
        """Where an output of `layout` goes."""
        if not is_on_device(out):
            return _host.Target(layout, out, name)
        buffer = self.like(layout, name, out)
        buffer._for_writing(name)
        return buffer
