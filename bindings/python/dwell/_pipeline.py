"""Pipelines."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike

from . import _abi, _constants, _frames, _host, _measurements, _objects
from ._buffer import Borrowing, Buffer, asbuffer, is_on_device, new_buffer
from ._bundle import Bundle
from ._context import Context
from ._errors import ArgumentError, PipelineError
from ._host import Array
from ._kernel import KernelRecipe
from ._labels import is_labelled
from ._layout import checked_axes, described, optional_axes
from ._settings import PipelineSettings

Out = TypeVar("Out")
Outputs = Literal[True] | str | Iterable[str] | Mapping[str, object]  # all, some by name, or each with its place


class _OnDevice(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


@dataclass
class Recipe:
    """A pipeline as plain data, which any process can build. It holds no earlier frames."""

    source: str | Bundle
    values: dict[str, float]
    images: dict[str, tuple[Array, str | None]]  # with their axes
    kernels: dict[str, KernelRecipe]

    def build(self, device: str | Context) -> Pipeline:
        pipeline = Pipeline(self.source, device=device).set(**self.values)
        for name, (array, axes) in self.images.items():
            pipeline.bind(**{name: asbuffer(array, pipeline.context, axes=axes)})
        return pipeline.bind(**{name: kernel.build(pipeline.context) for name, kernel in self.kernels.items()})


def _deliver(made: Buffer | Array, target: Buffer | _host.Target) -> None:
    """An array is a table of objects."""
    if isinstance(target, Buffer):
        if made is not target:
            target.upload(made, axes="yx")
    elif isinstance(made, Buffer):
        target.fill(partial(_abi.download_array, made._for_reading()))
    else:
        target.assign(made)


class Pipeline(PipelineSettings):
    """Text in the pipeline language, or a `Bundle`, with its $values, its bindings and the frames it remembers.

    Further keywords go to `set` if they name $values, and else to `bind`. Calls take turns: `clone` gives another
    thread a pipeline of its own.

    Wherever a method takes `axes`, that has a letter of "tzyxc" for each axis of the input. The result has the input's
    order, or that of `out_axes`. Named outputs always have the input's.
    """

    def __repr__(self) -> str:
        return f"<dwell.Pipeline {self.text!r} on {self._context.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe().build, (self._device,)

    def __copy__(self) -> Pipeline:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Pipeline:
        clone = self.clone()
        return clone.bind(**copy.deepcopy(clone._images, memo))

    def prepare(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        output: str = "",
        *,
        axes: str | None = None,
        out_axes: str | None = None,
    ) -> tuple[tuple[int, ...], np.dtype[Any]]:
        """Compiles ahead of the first frame, and tells the shape and type of the result, or of a named output."""
        layout = self._layout_given(described(shape, dtype, axes), output, optional_axes(out_axes))
        return layout.shape, layout.dtype

    def pixel_size(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        size: tuple[float, float] = (1, 1),
        output: str = "",
        *,
        axes: str | None = None,
    ) -> tuple[float, float] | None:
        """The height and width of a result's pixel, if those of the input are `size`. None after a warp."""
        with self._lock:
            width, height, transposed, _ = _abi.pipeline_plan_pixel(
                self._id, *described(shape, dtype, axes).array, output
            )
        down, across = size[::-1] if transposed else size
        return (height * down, width * across) if width else None

    def explain(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        *,
        axes: str | None = None,
        out_axes: str | None = None,
        source: bool = False,
    ) -> str:
        """The passes that such an input would run as, for people, and with `source` their code."""
        layout = described(shape, dtype, axes)
        with self._lock:
            self._choose_lists(layout, out_axes)
            return _abi.pipeline_explain_array(self._id, *layout.array, optional_axes(out_axes) or "", int(source))

    @overload
    def __call__(
        self, image: Array, /, out: None = None, *, axes: str | None = None, out_axes: str | None = None
    ) -> Array: ...
    @overload
    def __call__(
        self, image: _OnDevice, /, out: None = None, *, axes: str | None = None, out_axes: str | None = None
    ) -> Buffer: ...
    @overload
    def __call__(
        self, image: object, /, out: None = None, *, axes: str | None = None, out_axes: str | None = None
    ) -> Any: ...
    @overload
    def __call__(self, image: object, /, out: Out, *, axes: str | None = None, out_axes: str | None = None) -> Out: ...
    def __call__(
        self, image: object, /, out: object = None, *, axes: str | None = None, out_axes: str | None = None
    ) -> Any:
        """Gives the result: a NumPy array or a DataArray for one on the host, and a `Buffer` for one on a device."""
        if out_axes is not None:
            out_axes = checked_axes(out_axes)
        with self._lock:
            if self._tables:
                return self._run(image, {"": out}, axes, out_axes)[""]
            if type(image) is Buffer and (out is None or type(out) is Buffer) and axes is None:
                return self._launch(image, out, out_axes)
            if is_on_device(image) or (out is not None and is_on_device(out)):
                return self._run(image, {"": out}, axes, out_axes)[""]
            source = _host.readable(image, axes)
            layout = self._layout_for(source.layout, "", out_axes)
            if self._images or self._state is not None:
                self._await_inputs()
            result = _host.Target(layout, out).fill(partial(_abi.process_array, self._id, *source.memory))
            if out is None and type(image) is not np.ndarray and is_labelled(image):
                return self._labelled(result, image, source.layout, "", layout)
            return result

    def run(
        self,
        image: object,
        /,
        out: object = None,
        *,
        outputs: Outputs = True,
        axes: str | None = None,
        out_axes: str | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Gives the result, and the named outputs.

        `outputs` names those that are wanted. As a dictionary, it gives each its place as `out` does, or None.
        """
        given = self._run(image, {"": out, **self._places(outputs)}, axes, optional_axes(out_axes))
        return given.pop(""), given

    def measure(self, image: object, /, *, axes: str | None = None) -> dict[str, Any]:
        """Gives the outputs that are numbers, tables or one row, on the host. Pictures are not downloaded.

        The pipeline's own result is called "result", unless an output has that name.
        """
        found = {}
        with self._lock, Borrowing(self._context) as borrowing:
            source = borrowing.buffer(image, axes)
            buffers = {name: self._new_output(source, name, None) for name in ("", *self.outputs)}
            lists = self._launch_into(source, buffers, None)
            for (name, buffer), line in zip(buffers.items(), self._names("columns"), strict=True):
                columns = line.split()
                if name in lists:
                    found[name or "result"] = _objects.records(_objects.rows(self._id, name, columns), columns)
                elif name in self._tables:
                    found[name or "result"] = _objects.records_of_stack(buffer, columns)
                elif _abi.pipeline_output_kind(self._id, name) == _constants.OUTPUT_TABLE:
                    found[name or "result"] = _measurements.records(buffer, columns)
                elif _measurements.is_measurement(buffer):
                    found[name or "result"] = _measurements.plain(buffer, columns)
        if not found:
            raise PipelineError(
                "the pipeline gives only pictures; end it, or an output, with a measurement such as mean"
            )
        return found

    @overload
    def map(
        self,
        frames: Iterable[Array],
        /,
        *,
        outputs: None = None,
        axes: str | None = None,
        out_axes: str | None = None,
        depth: int = 4,
    ) -> Iterator[Array]: ...
    @overload
    def map(
        self,
        frames: Iterable[object],
        /,
        *,
        outputs: Outputs | None = None,
        axes: str | None = None,
        out_axes: str | None = None,
        depth: int = 4,
    ) -> Iterator[Any]: ...
    def map(
        self,
        frames: Iterable[object],
        /,
        *,
        outputs: Outputs | None = None,
        axes: str | None = None,
        out_axes: str | None = None,
        depth: int = 4,
    ) -> Iterator[Any]:
        """Gives each frame's result, in order. It takes up to `depth` frames ahead, so that a GPU's copies overlap.

        With `outputs`, which is as for `run`, it gives pairs of the result and those.
        """
        if depth < 1:
            raise ArgumentError(f"depth is {depth}, but must be 1 or more")
        out_axes = optional_axes(out_axes)
        if not isinstance(frames, Iterator):
            frames, axes, t = _frames.stack_of(frames, axes)
            if out_axes and t is not None:  # it speaks of the whole stack too
                out_axes = out_axes.replace("t", "")
        places = {"": None, **({} if outputs is None else self._places(outputs))}

        def directly(frame: object) -> dict[str, Any]:
            if len(places) > 1:
                return self._run(frame, places, axes, out_axes)
            return {"": self(frame, axes=axes, out_axes=out_axes)}

        results = _frames.results_of(self, frames, directly, places, axes, out_axes, depth)
        return (given.pop("") if outputs is None else (given.pop(""), given) for given in results)

    def _recipe(self) -> Recipe:
        with self._lock:
            images = {name: (buffer.download(), buffer.axes) for name, buffer in self._images.items()}
            kernels = {name: kernel._recipe for name, kernel in self._kernels.items()}
            # This text holds the files that it included, which another process may lack.
            source = self._source if isinstance(self._source, Bundle) else _abi.pipeline_info(self._id, "text")
            return Recipe(source, dict(self._values), images, kernels)

    def _places(self, outputs: Outputs) -> dict[str, object]:
        known = self.outputs
        names = known if outputs is True else [outputs] if isinstance(outputs, str) else outputs
        places = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names)
        if unknown := [name for name in places if name not in known]:
            raise ArgumentError(f"the pipeline has no output named {unknown[0]!r}; it has {known}")
        return places

    def _new_output(self, source: Buffer, name: str, out_axes: str | None) -> Buffer:
        return new_buffer(self._context, self._layout_for(source._layout, name, out_axes))

    def _launch(self, source: Buffer, out: Buffer | None, out_axes: str | None) -> Buffer:
        layout = self._layout_for(source._layout, "", out_axes)
        if out is None:
            out = new_buffer(self._context, layout)
        elif out._layout is not layout:
            layout.require(out._layout, "out")
        if self._images or self._state is not None:
            self._await_inputs()
        _abi.run(self._id, source._for_reading(), out._for_writing("out"))
        return out

    def _launch_into(self, source: Buffer, buffers: dict[str, Buffer], out_axes: str | None) -> _objects.Forms:
        """Gives the tables that are lists. The result's name is empty."""
        lists = self._choose_lists(source._layout, out_axes)
        self._await_inputs()
        ids = {name: buffer._for_writing(name or "out") for name, buffer in buffers.items()}
        _abi.run_with_outputs(self._id, source._for_reading(), ids.pop(""), list(ids.items()))
        return lists

    def _run(
        self, image: object, places: Mapping[str, object], axes: str | None, out_axes: str | None
    ) -> dict[str, Any]:
        """Any call. A place is an array anywhere, or None for a new one where `image` is."""
        with self._lock, Borrowing(self._context) as borrowing:
            source = borrowing.buffer(image, axes)
            lists = self._choose_lists(source._layout, out_axes)
            layouts = {name: self._layout_given(source._layout, name, out_axes) for name in places}
            # A wrong place is refused before a frame is remembered.
            targets = {
                name: borrowing.target(layouts[name], place, name or "out")
                for name, place in places.items()
                if place is not None
            }
            _host.require_apart(targets)
            buffers = {}
            for name in places:
                target = None if name in lists else targets.get(name)
                buffers[name] = target if isinstance(target, Buffer) else self._new_output(source, name, out_axes)
            self._launch_into(source, buffers, out_axes)
            given = {}
            for name, place in places.items():
                made = _objects.table(self._id, name, lists[name]) if name in lists else buffers[name]
                if place is not None:
                    fitted = made if isinstance(made, Buffer) else _objects.fitting(made, lists[name].limit)
                    _deliver(fitted, targets[name])
                    given[name] = place
                elif is_on_device(image):
                    given[name] = asbuffer(made, self._context)
                elif is_labelled(image):
                    given[name] = self._labelled(np.asarray(made), image, source._layout, name, layouts[name])
                else:
                    given[name] = np.asarray(made)
            return given
