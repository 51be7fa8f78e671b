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
    from dask.array.overlap import overlap
    from dask.base import tokenize
    from dask.delayed import delayed
except ImportError as error:
    raise ImportError("dwell.dask needs Dask: install dwell with its extra, as dwell[dask]") from error

from ._buffer import Buffer
from ._bundle import Bundle, context_to_run
from ._demands import Demands, demands_of
from ._errors import ArgumentError, ShapeError, SplitError, UnsetError
from ._host import Array, as_array
from ._layout import Layout, layout_of, refuse_one_image
from ._objects import fitting
from ._pipeline import Pipeline, Recipe

__all__ = ["map_frames", "map_tiles"]

_MOST_KEPT = 8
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

    def apply(self, pipeline: Pipeline, image: Array) -> Array:
        return pipeline.run(as_array(image))[1][self.output] if self.output else pipeline(as_array(image))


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


def _frames_block(frames: Array, job: _Job, result: Layout) -> Array:
    pipeline = job.pipeline()
    block = np.empty((len(frames), *result.shape), result.dtype)
    for frame, out in zip(frames, block, strict=True):
        if job.output:
            out[...] = fitting(job.apply(pipeline, frame), len(out))
        else:
            pipeline(frame, out=out)
    return block


def _dask_array(array: Any, sizes_from_axis: int = 0) -> Any:
    array = da.asarray(array)
    if np.isnan(array.shape[sizes_from_axis:]).any():
        raise ShapeError("the array's size is not known; call its compute_chunk_sizes first")
    return array


def map_frames(pipeline: Pipeline, frames: Any, *, output: str = "", device: str = "auto") -> da.Array:
    """The result, or a named output, of each frame of an array that is (frames, height, width[, channels]).

    The pipeline is taken as it is now. Each worker opens `device` for itself.
    """
    frames = _dask_array(frames, sizes_from_axis=1)
    refuse_one_image(frames)
    if frames.ndim not in (3, 4):
        raise ShapeError(f"the shape is {frames.shape}, but must be (frames, height, width[, channels])")
    demands = demands_of(pipeline, layout_of(frames.dtype, frames.shape[1:]), output)
    if demands.remembering:
        raise SplitError(
            f"the frames cannot be shared out, because {' and '.join(demands.remembering)} must see them all in order; "
            "use Pipeline.map"
        )
    frames = frames.rechunk(dict.fromkeys(range(1, frames.ndim), -1))
    result = demands.output
    block_axes = "fabc"[: 1 + len(result.shape)]
    mapped: da.Array = da.blockwise(
        _frames_block,
        block_axes,
        *(frames, "fyxz"[: frames.ndim], _job(pipeline, pipeline._recipe(), device, output), None),
        new_axes=dict(zip(block_axes[1:], result.shape, strict=True)),
        concatenate=True,
        meta=np.empty((0,) * len(block_axes), result.dtype),
        token="dwell-frames",
        result=result,
    )
    return mapped


def _cuts(chunks: Sequence[int], halo: int) -> tuple[int, ...]:
    """Chunks near those given. Each holds a halo, and starts at an even place, where a Bayer pattern is in step."""
    side, least = sum(chunks), max(halo, 2)
    edges = [0]
    for edge in np.cumsum(chunks[:-1]) // 2 * 2:
        if min(edge - edges[-1], side - edge) >= least:
            edges.append(int(edge))
    return tuple(np.diff([*edges, side]).tolist())


def _tile_demands(pipeline: Pipeline, image: Any, companions: dict[str, Any], output: str) -> Demands:
    """Adds to `companions` the bound images that have to be cut up too."""
    size = image.shape[:2]
    like_image = {name: buffer for name, buffer in pipeline._images.items() if buffer._layout.image[2:0:-1] == size}
    probe = pipeline.clone()
    probed = size
    if companions:
        # They may be too large to bind, and one chunk's worth tells as much.
        probed = tuple(min(side, max(2, chunks[0] // 2 * 2)) for side, chunks in zip(size, image.chunks, strict=False))
        for name, like in (like_image | companions).items():
            probe.bind(**{name: Buffer((*probed, *like.shape[2:]), like.dtype, probe.context)})
    demands = demands_of(probe, layout_of(image.dtype, (*probed, *image.shape[2:])), output)
    for name, buffer in like_image.items():
        if name not in companions and (probed != size or name not in demands.as_whole):
            companions[name] = da.from_array(buffer.download().reshape(*size, -1))
    causes = [
        *filter(None, [demands.whole_image]),
        *(f"@{name} is read as a whole" for name in demands.as_whole if name in companions),
        *(f"@{name} is not cut up like the image" for name in demands.by_pixel if name not in companions),
        *(["the result has another size"] if demands.output.shape[:2] != probed else []),
    ]
    if causes:
        raise SplitError(f"the image cannot be cut into tiles, because {causes[0]}")
    return demands


def _tile_block(
    tile: Array, job: _Job, *companions: Array, names: list[str], halo: Sequence[int], block_info: Any
) -> Array:
    result = job.apply(job.pipeline().bind(**dict(zip(names, companions, strict=True))), tile)
    places, sides = block_info[None]["chunk-location"], block_info[None]["chunk-shape"]
    top, left = (margin if place > 0 else 0 for margin, place in zip(halo, places, strict=False))
    return np.ascontiguousarray(np.atleast_3d(result)[top : top + sides[0], left : left + sides[1]])


def map_tiles(
    pipeline: Pipeline, image: Any, inputs: Mapping[str, Any] | None = None, *, output: str = "", device: str = "auto"
) -> da.Array:
    """The result, or a named output, for one image that is (height, width[, channels]), computed chunk by chunk.

    `inputs` are @inputs of the image's size, which are cut up with it. The bytes are those of one call on the whole
    image, or else `SplitError` says why they cannot be. Each worker opens `device` for itself.
    """
    image = _dask_array(image)
    if image.ndim not in (2, 3):
        raise ShapeError(f"the shape is {image.shape}, but must be (height, width[, channels])")
    companions = {name: _dask_array(array) for name, array in (inputs or {}).items()}
    for name, array in companions.items():
        if array.shape[:2] != image.shape[:2]:
            raise ShapeError(f"@{name} has the shape {array.shape}, but the image has {image.shape}")
    demands = _tile_demands(pipeline, image, companions, output)
    halo = [margin + margin % 2 for margin in demands.halo]
    cuts = [_cuts(chunks, margin) for chunks, margin in zip(image.chunks, halo, strict=False)]
    depth = {axis: halo[axis] if len(cuts[axis]) > 1 else 0 for axis in (0, 1)}

    def tiles(array: Any) -> Any:
        pixels = (array if array.ndim == 3 else array[..., None]).rechunk((*cuts, -1))
        return overlap(pixels, depth, "none", allow_rechunk=False)

    recipe = pipeline._recipe()
    recipe = replace(recipe, images={name: array for name, array in recipe.images.items() if name not in companions})
    result = demands.output
    mapped: da.Array = da.map_blocks(
        _tile_block,
        tiles(image),
        _job(pipeline, recipe, device, output),
        *map(tiles, companions.values()),
        names=list(companions),
        halo=halo,
        chunks=(*cuts, (result.image[3],)),
        meta=np.empty((0, 0, 0), result.dtype),
    )
    return mapped if len(result.shape) == 3 else mapped[..., 0]
