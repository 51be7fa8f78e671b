"""Stacks and streams of frames, for Pipeline.map."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from . import _host, _labels
from ._buffer import is_on_device
from ._errors import ArgumentError, ResultError, ShapeError
from ._feed import Feed
from ._layout import Shape, is_image, optional_axes
from ._settings import PipelineSettings


class Stack(NamedTuple):
    frames: Any  # to iterate over
    axes: str | None  # of each frame
    t: int | None  # where the stack had that axis, if it was named


def stack_of(frames: Any, axes: str | None) -> Stack:
    """`axes` are a frame's, or a whole stack's. Iterating over one image would give its rows, which pass for frames."""
    axes = optional_axes(axes)
    holds_samples = hasattr(frames, "dtype") and hasattr(frames, "shape") and frames.dtype is not np.dtype(object)
    if holds_samples:
        shape = tuple(frames.shape)
        names = _labels.letters_of(frames) if axes is None and _labels.is_labelled(frames) else axes or ""
        if len(names) == len(shape) and "t" in names:
            t = names.index("t")
            order = [t, *(place for place in range(len(shape)) if place != t)]
            return Stack(_transposed(frames, order) if t > 0 else frames, axes and axes.replace("t", ""), t)
        if not (_counts_frames(shape, names) or (axes is None and names.startswith("z"))):
            raise ShapeError(
                f"the shape is {shape}, which is one image and not a stack of frames; call the pipeline on it. If some "
                'axis does count frames, name it t, as in axes="tyx", or give iter(array) to Pipeline.map'
            )
    if getattr(frames, "__iter__", getattr(frames, "__getitem__", None)) is None:
        raise ArgumentError(f"a {type(frames).__name__} is no sequence of frames; call the pipeline on one image")
    return Stack(frames, axes, None)


def _counts_frames(shape: Shape, names: str) -> bool:
    """Whether the first axis may, though it is not named t. `names` may leave it out, or have ? for it."""
    if names and len(names) == len(shape) - 1:
        return True
    return names[:1] in ("", "?") and len(shape) > 2 and not is_image(shape)


def _transposed(stack: Any, order: list[int]) -> Any:
    if _labels.is_labelled(stack):
        return stack.transpose(*(stack.dims[i] for i in order))
    if _labels.is_a(stack, "torch", "Tensor"):
        return stack.permute(order)
    return np.transpose(stack, order)


def results_of(
    pipeline: PipelineSettings,
    frames: Iterable[object],
    directly: Callable[[object], dict[str, Any]],
    places: Mapping[str, Any],
    axes: str | None,
    out_axes: str | None,
    depth: int,
) -> Iterator[dict[str, Any]]:
    """The outputs of each frame that `places` names. `directly` gives them without a feed."""
    feed: Feed | None = None
    held: deque[object] = deque()  # for each frame in the feed, its DataArray or None
    # Nothing goes through the host, or there are no copies to overlap.
    needs_no_feed = pipeline.context.device == "cpu" or any(map(is_on_device, places.values()))

    def read(feed: Feed, name: str, like: object) -> Any:
        array = feed.read(name, places[name])
        if like is None or places[name] is not None:
            return array
        return pipeline._labelled(array, like, feed._layout, name, feed._outputs[name])

    def drain(keep: int = 0) -> Iterator[dict[str, Any]]:
        nonlocal feed
        while feed is not None and len(held) > keep:
            with suppress(ResultError):  # it may be of another output
                feed.pop()
            try:
                like = held.popleft()
                given = {name: read(feed, name, like) for name in places}
            except Exception:
                feed = None  # no later frame may take this one's place
                raise
            yield given

    try:
        for frame in frames:
            if needs_no_feed or is_on_device(frame):
                yield from drain()
                yield directly(frame)
                continue
            image = _host.readable(frame, axes)
            if feed is None or not feed._suits(image.layout):
                yield from drain()
                layout = image.layout
                feed = Feed(pipeline, layout.shape, layout.dtype, axes=layout.axes, out_axes=out_axes, depth=depth)
            feed.push(image.array)
            held.append(frame if _labels.is_labelled(frame) else None)
            yield from drain(keep=depth - 1)
    except Exception:
        yield from drain()  # the frames before a bad one are not lost
        raise
    else:
        yield from drain()
    finally:
        if feed is not None:
            feed.close()
