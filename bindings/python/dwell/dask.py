"""Pipelines over Dask arrays. This needs the extra: `pip install 'dwell[dask]'`."""

import os
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

try:
    import dask.array as da
    from dask.array.overlap import overlap, trim_internal
    from dask.base import tokenize
    from dask.delayed import delayed
except ImportError as error:
    raise ImportError("dwell.dask needs Dask: install dwell with its extra, as dwell[dask]") from error

from ._buffer import asbuffer
from ._bundle import Bundle, context_to_run
from ._errors import ArgumentError, ShapeError, SplitError, UnsetError
from ._frames import stack_of
from ._host import Array
from ._labels import is_labelled, labelled, unwrapped
from ._layout import Layout, layout_of
from ._pipeline import Pipeline, Recipe
from ._plan import Plan

__all__ = ["map_frames", "map_tiles"]

_MOST_KEPT = 8
_BATCH_BYTES = 64 << 20  # enough to hide the cost of a call, whatever the size of a chunk
_kept: OrderedDict[tuple[str, int], Pipeline] = OrderedDict()
_keeping = threading.Lock()


def _after_fork() -> None:
    global _keeping  # another thread may have held it
    _keeping = threading.Lock()


os.register_at_fork(after_in_child=_after_fork)


class _Job(NamedTuple):
    """Plain data, so that a scheduler opens no device in passing it on."""

    token: str
    recipe: Recipe
    device: str
    output: str

    def pipeline(self) -> Pipeline:
        """A clone of the one that this process keeps, so it is compiled and its images are uploaded once."""
        context = context_to_run(self.recipe.source, self.device)
        key = self.token, context._id
        with _keeping:
            if key not in _kept:
                _kept[key] = self.recipe.build(context)
            _kept.move_to_end(key)
            if len(_kept) > _MOST_KEPT:
                _kept.popitem(last=False)
            return _kept[key].clone()

    def apply(self, pipeline: Pipeline, image: Array, axes: str | None, out: Array) -> None:
        if self.output:
            pipeline.run(image, outputs={self.output: out}, axes=axes)
        else:
            pipeline(image, out, axes=axes)


def _job(pipeline: Pipeline, recipe: Recipe, device: str, output: str) -> Any:
    """A key of its own in the graph, so that each worker fetches the bound images once."""
    if not isinstance(device, str):
        raise ArgumentError('device must be a name, such as "auto" or "cuda", since each worker opens its own')
    for name, value in pipeline.values.items():
        if value is None:
            raise UnsetError(f"${name} is not set; call the pipeline's set({name}=...)")
    source = bytes(recipe.source) if isinstance(recipe.source, Bundle) else recipe.source
    token = tokenize(source, recipe.values, recipe.images, repr(recipe.kernels))
    job = _Job(token, recipe, device, output)
    return delayed(job, name=f"dwell-pipeline-{tokenize(token, device, output)}", traverse=False)


def _dask_array(array: Any, sizes_from_axis: int = 0) -> Any:
    array = da.asarray(array)
    if np.isnan(array.shape[sizes_from_axis:]).any():
        raise ShapeError("the array's size is not known; call its compute_chunk_sizes first")
    return array


def _refuse_state(pipeline: Pipeline) -> None:
    if remembering := sorted(set(pipeline._names("stateful"))):
        raise SplitError(
            f"the work cannot be shared out, because {' and '.join(remembering)} remembers earlier frames, and must "
            "see them all in order; use Pipeline.map"
        )


def _frames_block(frames: Array, job: _Job, frame: Layout, result: Layout) -> Array:
    pipeline = job.pipeline()
    block = np.empty((len(frames), *result.shape), result.dtype)
    if pipeline._tables or "t" in frame.letters + result.letters:  # only one frame has a list of all its objects
        for one, out in zip(frames, block, strict=True):
            job.apply(pipeline, one, frame.axes, out)
        return block
    step = max(1, _BATCH_BYTES // max(frame.bytes, result.bytes))
    for first in range(0, len(frames), step):
        job.apply(pipeline, frames[first : first + step], f"t{frame.axes}", block[first : first + step])
    return block


def map_frames(
    pipeline: Pipeline, frames: Any, *, axes: str | None = None, output: str = "", device: str = "auto"
) -> Any:
    """The result, or a named output, of each frame of a stack, as a Dask array or a DataArray over one.

    `axes` are those of a frame, or those of the stack with t among them. Without them, the stack is
    (frames, height, width[, channels]). The pipeline is taken as it is now. Each worker opens `device` for itself.
    """
    stack, axes, t = stack_of(frames if is_labelled(frames) else da.asarray(frames), axes)
    if is_labelled(stack):
        axes = unwrapped(stack[0], axes)[1]
    array = _dask_array(stack.data if is_labelled(stack) else stack, sizes_from_axis=1)
    if axes is None and array.ndim not in (3, 4):
        raise ShapeError(f"the shape is {array.shape}, but without axes must be (frames, height, width[, channels])")
    _refuse_state(pipeline)
    frame = layout_of(array.dtype, array.shape[1:], axes)
    plan = Plan(pipeline, frame, {})
    result = plan.output(output)
    block_axes = f"#{result.letters.upper()}"
    mapped = da.blockwise(
        _frames_block,
        block_axes,
        *(array.rechunk(dict.fromkeys(range(1, array.ndim), -1)), f"#{frame.letters}"),
        *(_job(pipeline, pipeline._recipe(), device, output), None),
        new_axes=dict(zip(block_axes[1:], result.shape, strict=True)),
        concatenate=True,
        meta=np.empty((0,) * len(block_axes), result.dtype),
        token="dwell-frames",
        frame=frame,
        result=result,
    )
    place = sum(axis in result.letters for axis in frame.letters[: t or 0])
    mapped = da.moveaxis(mapped, 0, place)
    if not is_labelled(frames):
        return mapped
    letters = dict(zip(stack.dims, f"t{frame.letters}", strict=True))
    own, given = "".join(letters[name] for name in frames.dims), f"{result.letters[:place]}t{result.letters[place:]}"
    return labelled(mapped, frames, own, given, f"t{plan.kept(output)}")


def _cuts(chunks: Sequence[int], halo: int, step: int) -> tuple[int, ...]:
    """Chunks near those given. Each holds a halo, and starts at a multiple of `step`."""
    side, least = sum(chunks), max(halo, step)
    edges = [0]
    for edge in np.cumsum(chunks[:-1]) // step * step:
        if min(edge - edges[-1], side - edge) >= least:
            edges.append(int(edge))
    return tuple(np.diff([*edges, side]).tolist())


class _Operand(NamedTuple):
    array: Any
    layout: Layout


def _operand(array: Any, axes: str | None, image: Layout | None = None) -> _Operand:
    """One without axes that has the shape of `image` has its axes too."""
    samples, axes = unwrapped(array, axes)
    samples = _dask_array(samples)
    if axes is None and image is not None and samples.shape == image.shape:
        axes = image.axes
    return _Operand(samples, layout_of(samples.dtype, samples.shape, axes))


def _refuse_cut(axis: str, cause: str) -> SplitError:
    return SplitError(f"the image cannot be cut into tiles along {axis}, because {cause}")


def _axes_to_cut(plan: Plan, name: str, own: Layout, image: Layout, cut: str, *, is_bound: bool) -> str:
    """Those of `cut` along which an @input goes with the image."""
    found = ""
    for axis in cut:
        by_pixel, as_whole = plan.reading(name, axis)
        if axis in "tz" and own.extent(axis) == 1:
            continue
        if as_whole and (by_pixel or not is_bound):
            raise _refuse_cut(axis, f"@{name} is read as a whole")
        if by_pixel and own.extent(axis) != image.extent(axis):
            raise _refuse_cut(axis, f"@{name} is not cut up like the image")
        found += axis if own.extent(axis) == image.extent(axis) and (by_pixel or not is_bound) else ""
    return found


def _tile_block(tile: Array, job: _Job, *parts: Array, axes: str | None, inputs: dict[str, str | None]) -> Array:
    pipeline = job.pipeline()
    for (name, own), part in zip(inputs.items(), parts, strict=True):
        pipeline.bind(**{name: asbuffer(part, pipeline.context, axes=own)})
    block = np.empty(*pipeline.prepare(tile.shape, tile.dtype, job.output, axes=axes))
    job.apply(pipeline, tile, axes, block)
    return block


def map_tiles(
    pipeline: Pipeline,
    image: Any,
    inputs: Mapping[str, Any] | None = None,
    *,
    axes: str | None = None,
    output: str = "",
    device: str = "auto",
) -> Any:
    """The result, or a named output, of one image, volume or batch, as a Dask array or a DataArray over one.

    `inputs` are @inputs of the image's size, which are cut up with it. The bytes are those of one call on the whole
    array, or else `SplitError` says why they cannot be. Each worker opens `device` for itself.
    """
    whole = _operand(image, axes)
    layout = whole.layout
    if layout.axes is None:
        raise ShapeError(f"the shape is {layout.shape}, but without axes must be (height, width[, channels])")
    operands = {name: _operand(array, None, layout) for name, array in (inputs or {}).items()}
    for name, (_, own) in operands.items():
        if any(own.extent(axis) != layout.extent(axis) for axis in "yx"):
            raise ShapeError(f"@{name} is {own}, but the image is {layout}")
    _refuse_state(pipeline)
    plan = Plan(pipeline, layout, {name: operand.layout for name, operand in operands.items()})
    result = plan.output(output)

    cuts, halos = {}, {}
    for axis, chunks in zip(layout.axes, whole.array.chunks, strict=True):
        if axis == "c" or len(chunks) == 1:
            continue
        before, after, cause = plan.reach(axis)
        if cause:
            raise _refuse_cut(axis, cause)
        step = 2 if axis in "yx" else 1  # so that a Bayer pattern stays in step
        halos[axis] = before + after + (before + after) % step  # a border can turn a step one way into one the other
        cuts[axis] = _cuts(chunks, halos[axis], step)

    recipe = pipeline._recipe()
    bound = {name: buffer._layout for name, buffer in pipeline._images.items() if name not in operands}
    cut_along = {
        name: _axes_to_cut(plan, name, own, layout, "".join(cuts), is_bound=name in bound)
        for name, own in (bound | {name: operand.layout for name, operand in operands.items()}).items()
    }
    operands |= {
        name: _Operand(da.from_array(recipe.images[name][0]), bound[name]) for name in bound if cut_along[name]
    }
    recipe = replace(recipe, images={name: array for name, array in recipe.images.items() if name not in operands})
    if other := [axis for axis in cuts if result.extent(axis) != layout.extent(axis)]:
        raise _refuse_cut(other[0], "the result has another size")

    def depth(letters: str, cut: str) -> dict[int, int]:
        return {place: halos[axis] if axis in cut and len(cuts[axis]) > 1 else 0 for place, axis in enumerate(letters)}

    def tiles(operand: _Operand, cut: str) -> tuple[Any, list[str]]:
        letters = operand.layout.letters
        array = operand.array.rechunk(tuple(cuts[axis] if axis in cut else -1 for axis in letters))
        indices = [axis if axis in cut else f"all {axis}" for axis in letters]
        return overlap(array, depth(letters, cut), "none", allow_rechunk=False), indices

    mapped = da.blockwise(
        _tile_block,
        result.letters,
        *tiles(whole, "".join(cuts)),
        *(_job(pipeline, recipe, device, output), None),
        *(part for name, operand in operands.items() for part in tiles(operand, cut_along[name])),
        new_axes={axis: result.extent(axis) for axis in result.letters if axis not in cuts},
        align_arrays=False,
        concatenate=True,
        meta=np.empty((0,) * len(result.shape), result.dtype),
        token="dwell-tiles",
        axes=layout.axes,
        inputs={name: operand.layout.axes for name, operand in operands.items()},
    )
    mapped = trim_internal(mapped, depth(result.letters, "".join(cuts)), "none")
    return labelled(mapped, image, layout.letters, result.letters, plan.kept(output)) if is_labelled(image) else mapped
