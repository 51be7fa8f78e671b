"""Contexts, the shared one of each device, and timers."""

from __future__ import annotations

import math
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _abi, _nvrtc
from ._constants import DTYPES
from ._errors import ArgumentError, FallbackWarning, ShapeError
from ._host import Array, Loan
from ._layout import as_tuple, refuse_samples

EVERY_STREAM = 2**64 - 1


class Context:
    """One device, with its memory pool and its order of work.

    `device` is "auto", "cpu", "cuda" or "cuda:N". Such a name, given where a context is wanted, stands for one that the
    whole process shares.
    """

    def __init__(self, device: str = "auto") -> None:
        if device != "cpu":
            _nvrtc.load()
        self._id = _abi.open(device)
        self._handle = _abi.Handle(self._id, None)
        self._loans: weakref.WeakSet[object] = weakref.WeakSet()
        self.device = _abi.context_info(self._id, "id")
        self.name = _abi.context_info(self._id, "name")
        self.reason = _abi.context_info(self._id, "reason")
        self.fallback = _abi.context_info(self._id, "fallback")
        if self.fallback:
            _warn_once(self.fallback)

    def __repr__(self) -> str:
        return f"<dwell.Context on {self.device}: {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return context_for, (self.device,)

    def __copy__(self) -> Context:
        return self

    def __deepcopy__(self, _: object) -> Context:
        return self

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Releases all that was made from it. While another library's array lies in its memory, that is put off."""
        for name in [name for name, context in _shared.copy().items() if context is self]:
            _shared.pop(name, None)
        if not self._loans:
            self._handle.release()

    def synchronize(self) -> None:
        """Waits for the context's work. Results are right without it."""
        _abi.sync(self._id)

    def counter(self, name: str) -> int:
        """One of the C API's counters, such as "bytes_uploaded" or "compilations"."""
        return _abi.counter(self._id, name)

    def live_objects(self) -> list[str]:
        """A line for each object not yet released. Tabs part its handle, kind, bytes, description and label."""
        return _abi.live_objects(self._id).splitlines()

    def set_pool_cap(self, nbytes: int | None) -> None:
        """Bounds the memory that the context holds. None is the whole device's."""
        _abi.release_retired(self._id)
        _abi.pool_set_cap(self._id, nbytes or 0)

    def trim_pool(self, keep_bytes: int = 0) -> None:
        """Gives idle memory back."""
        _abi.release_retired(self._id)
        _abi.pool_trim(self._id, keep_bytes)

    @cached_property
    def stream(self) -> int:
        """The `cudaStream_t` that the context works in."""
        return _abi.context_stream(self._id)

    def order_after(self, stream: int) -> None:
        """The context's later work waits for what is in a `cudaStream_t` now. The host does not wait."""
        _abi.order_after(self._id, stream)

    def order_before(self, stream: int) -> None:
        """Later work in a `cudaStream_t` waits for what is in the context now. The host does not wait."""
        _abi.order_before(self._id, stream)

    def pinned_array(self, shape: int | Sequence[int], dtype: DTypeLike) -> Array:
        """A NumPy array of zeros that a GPU copies without staging."""
        sides, samples = as_tuple(shape), np.dtype(dtype)
        if samples not in DTYPES.values():
            raise refuse_samples(str(samples))
        if min(sides, default=0) < 1:
            raise ShapeError(f"the shape is {sides}, but an array needs at least one sample")
        pinned, address = _abi.pinned_create(self._id, math.prod(sides) * samples.itemsize)
        return self._lend(Loan(address, sides, samples, self._own(pinned), writable=True))

    @contextmanager
    def pin(self, array: Array) -> Iterator[Array]:
        """Pins an array of your own for the length of a `with` block. It is slow, so do it round a whole loop."""
        if not array.flags.c_contiguous:
            raise ArgumentError("only a contiguous array can be pinned; pin the one that this is a view of")
        handle = self._own(_abi.pinned_register(self._id, array.ctypes.data, array.nbytes), array)
        try:
            yield array
        finally:
            handle.release()

    @cached_property
    def _to_zero_or_one(self) -> int:
        """A pipeline for the bytes of bools, which goes with the context."""
        return _abi.pipeline_create(self._id, "map(min(v, 1), type=u8)")

    def _own(self, value: int, *kept: object) -> _abi.Handle:
        return _abi.Handle(value, (self._handle, kept))

    def _lend(self, loan: Loan) -> Array:
        self._loans.add(loan)
        return np.asarray(loan)


_shared: dict[str, Context] = {}
_warned: set[str] = set()


def _after_fork() -> None:
    _abi.set_main_thread(threading.get_ident())
    for name in [name for name, context in _shared.items() if context.device != "cpu"]:
        del _shared[name]


_abi.set_main_thread(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=_after_fork)


def _warn_once(fallback: str) -> None:
    """At the line that called into the package."""
    if fallback in _warned:
        return
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(f'{fallback}. Give device="cpu" if that is meant.', FallbackWarning, stacklevel=level)
    _warned.add(fallback)


def context_for(device: str | Context) -> Context:
    if isinstance(device, Context):
        return device
    if not isinstance(device, str):
        raise ArgumentError(f'device is {device!r}, but must be a Context, or a name such as "cpu" or "cuda:1"')
    if known := _shared.get(device):
        return known
    # "auto", "cuda" and "cuda:0" may be one device, and then their buffers must mix.
    opened = Context(device)
    return _shared.setdefault(device, _shared.setdefault(opened.device, opened))


class Timer:
    """Measures the device's time for the work that is queued in a `with` block."""

    def __init__(self, device: str | Context = "auto") -> None:
        context = context_for(device)
        self._id = _abi.timer_create(context._id)
        self._handle = context._own(self._id)

    def __enter__(self) -> Timer:
        _abi.timer_start(self._id)
        return self

    def __exit__(self, *_: object) -> None:
        _abi.timer_stop(self._id)

    @property
    def milliseconds(self) -> float:
        """Waits until the device has done that work."""
        return _abi.timer_elapsed(self._id)
