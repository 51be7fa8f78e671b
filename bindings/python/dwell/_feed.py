"""Frame loops that overlap upload, compute and download."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from numpy.typing import ArrayLike, DTypeLike

from . import _abi, _constants, _host, _objects
from ._buffer import Buffer, is_on_device
from ._errors import ArgumentError, FeedFinishedError, FeedTimeoutError, HandleError, ResultError
from ._host import Array, Loan
from ._layout import Layout, described

if TYPE_CHECKING:
    from ._pipeline import Pipeline

T = TypeVar("T")

_LONGEST_WAIT_MS = 50  # Python sees a Ctrl-C only between calls


class Feed:
    """A pipeline over frames of one shape from the host. It holds up to `depth` that have not been popped.

    A push to a full feed waits, or with `drop_oldest` drops the oldest frame that has not been started. One thread may
    push while another pops. Timeouts are in seconds, and None waits for ever.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        *,
        depth: int = 4,
        drop_oldest: bool = False,
    ) -> None:
        self._pipeline = pipeline
        self._layout = described(shape, dtype)
        self._outputs = {name: pipeline._layout_for(self._layout, name) for name in ("", *pipeline.outputs)}
        self._id = _abi.feed_create(pipeline._id, *self._layout.image, depth)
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

    def push(self, frame: ArrayLike, tag: int = 0, timeout: float | None = None) -> None:
        """The tag, such as a camera's frame number, comes back from `pop`."""
        if is_on_device(frame):
            raise ArgumentError("a feed takes frames from the host; call the pipeline on one that is on a device")
        image = _host.readable(frame)
        self._layout.require_on_host(image.layout, "the frame")
        self._pipeline._await_inputs()
        push = partial(_abi.feed_push, self._id, self._layout.image[0], *image.memory, tag)
        self._wait(partial(self._push_between_runs, push) if len(self._outputs) > 1 else push, timeout, "room")

    def acquire(self, timeout: float | None = None) -> Array:
        """A push without the copy: lends a pinned array to fill, and then to `submit` or `cancel`."""
        address, _ = self._wait(partial(_abi.feed_acquire, self._id), timeout, "room")
        return self._lend(address, self._layout, writable=True)

    def submit(self, slot: Array, tag: int = 0) -> None:
        self._require_open()
        self._pipeline._await_inputs()
        with self._pipeline._lock:
            _abi.feed_submit(self._id, slot.ctypes.data, tag)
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
        if (limit := self._pipeline._limits.get(output)) is None:
            return _host.written(layout, out, partial(_abi.feed_read, self._id, output))
        table = _objects.table(self._id, output, limit)
        if out is None:
            return table
        _host.require_target(out, _objects.table_layout(limit))[...] = _objects.fitting(table, limit).reshape(out.shape)
        return out

    def borrow(self, output: str = "") -> Array:
        """A read without the copy. The array holds this frame only until the next pop."""
        layout = self._output(output)
        if output in self._pipeline._limits:
            return self.read(output)
        return self._lend(_abi.feed_borrow(self._id, output)[0], layout, writable=False)

    def counter(self, name: str) -> int:
        """One of "frames_pushed", "frames_popped", "frames_dropped" and "frames_held"."""
        self._require_open()
        return _abi.feed_counter(self._id, name)

    def _push_between_runs(self, push: Callable[[int], None], milliseconds: int) -> None:
        """A frame goes to whatever outputs are bound, so it must not enter during `run`, nor wait with the lock."""
        try:
            with self._pipeline._lock:
                push(0)
        except FeedTimeoutError:
            _abi.feed_await_room(self._id, milliseconds)
            with self._pipeline._lock:
                push(0)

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


def results_of(pipeline: Pipeline, frames: Iterable[object], depth: int) -> Iterator[Array | Buffer]:
    """Pipeline.map."""
    feed: Feed | None = None

    def drain(keep: int = 0) -> Iterator[Array]:
        nonlocal feed
        while feed is not None and feed.counter("frames_held") > keep:
            with suppress(ResultError):  # it may be of another output
                feed.pop()
            try:
                result = feed.read()
            except ResultError:
                feed = None  # no later frame may take this one's place
                raise
            yield result

    try:
        for frame in frames:
            if pipeline.context.device == "cpu" or is_on_device(frame):  # there are no copies to overlap
                yield from drain()
                yield pipeline(frame)
                continue
            image = _host.readable(frame)
            if feed is None or (feed._layout, feed._outputs[""]) != (image.layout, pipeline._layout_for(image.layout)):
                yield from drain()
                feed = Feed(pipeline, image.layout.shape, image.layout.dtype, depth=depth)
            feed.push(image.array)
            yield from drain(keep=depth - 1)
    except Exception:
        yield from drain()  # the frames before a bad one are not lost
        raise
    else:
        yield from drain()
    finally:
        if feed is not None:
            feed.close()
