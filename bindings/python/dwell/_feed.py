"""Frame loops that overlap upload, compute and download."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from numpy.typing import ArrayLike, DTypeLike

from . import _abi, _constants, _host, _objects
from ._buffer import is_on_device
from ._errors import ArgumentError, FeedFinishedError, FeedTimeoutError, HandleError
from ._host import Array, Loan
from ._layout import Layout, described, optional_axes
from ._settings import PipelineSettings

T = TypeVar("T")

_LONGEST_WAIT_MS = 50  # Python sees a Ctrl-C only between calls


class Feed:
    """A pipeline over frames of one shape from the host. It holds up to `depth` that have not been popped.

    A push to a full feed waits, or with `drop_oldest` drops the oldest frame that has not been started. One thread may
    push while another pops. Timeouts are in seconds, and None waits for ever. `axes` and `out_axes` are as for
    a call of the pipeline, and with t among them each push is a batch.
    """

    def __init__(
        self,
        pipeline: PipelineSettings,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        *,
        axes: str | None = None,
        out_axes: str | None = None,
        depth: int = 4,
        drop_oldest: bool = False,
    ) -> None:
        self._pipeline = pipeline
        self._layout = described(shape, dtype, axes)
        self._out_axes = optional_axes(out_axes)
        with pipeline._lock:
            self._outputs = {
                name: pipeline._layout_given(self._layout, name, self._out_axes) for name in ("", *pipeline.outputs)
            }
            self._lists = pipeline._choose_lists(self._layout, self._out_axes)
            self._id = _abi.feed_create_array(pipeline._id, *self._layout.array, self._out_axes or "", depth)
            self._handle: _abi.Handle | None = pipeline.context._own(self._id)
        if drop_oldest:
            _abi.feed_set_when_full(self._id, _constants.FULL_DROP_OLDEST)

    def __enter__(self) -> Feed:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[tuple[int, Array]]:
        """Pops each frame, until the feed is finished and empty, and gives its tag and result."""
        while True:
            try:
                tag = self.pop()
            except FeedFinishedError:
                return
            yield tag, self.read()

    def close(self) -> None:
        """Ends the calls that wait. The memory is released with the last array that lies in it."""
        self._handle = None

    def push(self, frame: ArrayLike, tag: int = 0, timeout: float | None = None, *, axes: str | None = None) -> None:
        """The tag, such as a camera's frame number, comes back from `pop`. `axes` may give another order."""
        if is_on_device(frame):
            raise ArgumentError("a feed takes frames from the host; call the pipeline on one that is on a device")
        image = _host.readable_as(self._layout, "the frame", frame, axes)
        self._pipeline._await_inputs()
        push = partial(_abi.feed_push_array, self._id, *image.memory, tag)
        shares_settings = len(self._outputs) > 1 or self._pipeline._tables
        self._wait(partial(self._push_between_runs, push) if shares_settings else push, timeout, "room")

    def acquire(self, timeout: float | None = None) -> Array:
        """A push without the copy: lends a pinned array to fill, and then to `submit` or `cancel`."""
        address, _ = self._wait(partial(_abi.feed_acquire, self._id), timeout, "room")
        return self._lend(address, self._layout, writable=True)

    def submit(self, slot: Array, tag: int = 0) -> None:
        self._require_open()
        self._pipeline._await_inputs()
        self._between_runs(_abi.feed_submit, self._id, slot.ctypes.data, tag)
        slot.flags.writeable = False

    def cancel(self, slot: Array) -> None:
        self._require_open()
        _abi.feed_cancel(self._id, slot.ctypes.data)
        slot.flags.writeable = False

    def finish(self) -> None:
        """No more frames will come."""
        self._require_open()
        _abi.feed_finish(self._id)

    def pop(self, timeout: float | None = None) -> int:
        """Waits for the oldest frame, and gives its tag."""
        return self._wait(partial(_abi.feed_pop, self._id), timeout, "frame")

    def read(self, output: str = "", out: Array | None = None) -> Array:
        """A copy of the result of the frame last popped, or of a named output."""
        layout = self._output(output)
        if (form := self._lists.get(output)) is None:
            array: Array = _host.Target(layout, out).fill(partial(_abi.feed_read_array, self._id, output))
            return array
        table = _objects.table(self._id, output, form)
        if out is None:
            return table
        _host.Target(layout, out).assign(_objects.fitting(table, form.limit))
        return out

    def borrow(self, output: str = "") -> Array:
        """A read without the copy. The array holds this frame only until the next pop."""
        layout = self._output(output)
        if output in self._lists:
            return self.read(output)
        return self._lend(_abi.feed_borrow(self._id, output)[0], layout, writable=False)

    def counter(self, name: str) -> int:
        """One of "frames_pushed", "frames_popped", "frames_dropped" and "frames_held"."""
        self._require_open()
        return _abi.feed_counter(self._id, name)

    def _suits(self, layout: Layout) -> bool:
        """For such frames, with the pipeline's bindings as they are now."""
        return (layout.array, layout.axes) == (self._layout.array, self._layout.axes) and all(
            self._pipeline._layout_given(layout, name, self._out_axes).array == own.array
            for name, own in self._outputs.items()
        )

    def _between_runs(self, enter: Callable[..., None], *arguments: int) -> None:
        """A frame takes the pipeline's bound outputs and lists as they are, so it must not enter during a call."""
        with self._pipeline._lock:
            self._pipeline._choose_lists(self._layout, self._out_axes)
            enter(*arguments)

    def _push_between_runs(self, push: Callable[[int], None], milliseconds: int) -> None:
        """It does not wait with the pipeline's lock."""
        try:
            self._between_runs(push, 0)
        except FeedTimeoutError:
            _abi.feed_await_room(self._id, milliseconds)
            self._between_runs(push, 0)

    def _require_open(self) -> _abi.Handle:
        if (handle := self._handle) is None:
            raise HandleError("the feed is closed")
        return handle

    def _output(self, name: str) -> Layout:
        self._require_open()
        if name not in self._outputs:
            raise ArgumentError(f"the pipeline has no output named {name!r}; it has {self._pipeline.outputs}")
        return self._outputs[name]

    def _lend(self, address: int, layout: Layout, *, writable: bool) -> Array:
        loan = Loan(address, layout.shape, layout.dtype, self._require_open(), writable=writable)
        return self._pipeline.context._lend(loan)

    def _wait(self, attempt: Callable[[int], T], timeout: float | None, wanted: str) -> T:
        if timeout is not None and not timeout >= 0:
            raise ArgumentError(f"timeout is {timeout}, but must be 0 or more seconds, or None to wait for ever")
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while True:
            self._require_open()
            left_ms = max(0, 1000 * (deadline - time.monotonic()))
            try:
                return attempt(math.ceil(min(left_ms, _LONGEST_WAIT_MS)))
            except FeedTimeoutError:
                if left_ms <= _LONGEST_WAIT_MS:
                    raise FeedTimeoutError(f"the feed had no {wanted} within {timeout} s") from None
