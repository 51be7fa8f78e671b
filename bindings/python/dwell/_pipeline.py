"""Pipelines."""

from __future__ import annotations

import copy
import numbers
import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike

from . import _abi, _constants, _host, _measurements, _objects
from ._buffer import Borrowing, Buffer, asbuffer, is_on_device, new_buffer
from ._bundle import Bundle, context_to_run
from ._context import Context
from ._errors import ArgumentError, Error, PipelineError
from ._feed import results_of
from ._host import Array
from ._kernel import Kernel, KernelRecipe
from ._layout import Layout, described, refuse_one_image

Out = TypeVar("Out")

_MOST_LAYOUTS = 256


class _OnDevice(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


def _is_number(value: Any) -> bool:
    """Reductions in NumPy, PyTorch, CuPy and JAX give theirs as arrays without axes."""
    if isinstance(value, numbers.Real):
        return True
    return getattr(value, "shape", None) == () and hasattr(value, "item") and isinstance(value.item(), numbers.Real)


@dataclass
class Recipe:
    """A pipeline as plain data, which any process can build. It holds no earlier frames."""

    source: str | Bundle
    values: dict[str, float]
    images: dict[str, Array]
    kernels: dict[str, KernelRecipe]

    def build(self, device: str | Context) -> Pipeline:
        pipeline = Pipeline(self.source, device=device).set(**self.values).bind(**self.images)
        return pipeline.bind(**{name: kernel.build(pipeline.context) for name, kernel in self.kernels.items()})


class Pipeline:
    """Text in the pipeline language, or a `Bundle`, with its $values, its bindings and the frames it remembers.

    Further keywords go to `set` if they name $values, and else to `bind`. Calls take turns: `clone` gives another
    thread a pipeline of its own.
    """

    def __init__(self, source: str | Bundle, /, *, device: str | Context = "auto", **settings: Any) -> None:
        context = context_to_run(source, device)
        if isinstance(source, Bundle):
            self._adopt(source, context, _abi.pipeline_load_bytes(context._id, *source._memory))
        else:
            self._adopt(source, context, _abi.pipeline_create(context._id, source))
        self._device = device if isinstance(device, str) else device.device
        for name in self._limits:
            _abi.pipeline_list_objects(self._id, name)
        for name, value in settings.items():
            is_value, is_bound = name in self.values, name in (*self.inputs, *self._names("kernels"))
            if is_value == is_bound:  # a $value and an @input may share a name, and a wrong one is neither
                is_value = _is_number(value)
            (self.set if is_value else self.bind)(**{name: value})

    def _adopt(self, source: str | Bundle, context: Context, value: int) -> None:
        self._id = value
        self._handle = context._own(value)
        self._source = source
        self._context = context
        self._lock = threading.RLock()  # outputs are bound only while it is held
        self._values: dict[str, float] = {}
        self._images: dict[str, Buffer] = {}
        self._kernels: dict[str, Kernel] = {}
        self._layouts: dict[tuple[Layout, str], Layout] = {}
        limits = zip(("", *self.outputs), map(int, self._names("limits")), strict=True)
        kind_of = partial(_abi.pipeline_output_kind, value)
        self._limits = {name: limit for name, limit in limits if kind_of(name) == _constants.OUTPUT_TABLE}
        _pipelines.add(self)

    def _after_fork(self) -> None:
        if self._lock.acquire(blocking=False):
            self._lock.release()
            return
        # The thread that holds it is gone, and may have been anywhere in `set`, `bind` or `run`.
        self._lock = threading.RLock()
        self._layouts.clear()
        with suppress(Error):  # it is on a GPU, or closed
            self.set(**self._values).bind(**self._images)
            for name in self.outputs:
                _abi.pipeline_bind(self._id, name, 0)

    @property
    def text(self) -> str:
        return self._source.text if isinstance(self._source, Bundle) else self._source

    @property
    def context(self) -> Context:
        return self._context

    @property
    def values(self) -> dict[str, float | None]:
        """Each $value, or None where it is not set."""
        return {name: self._values.get(name) for name in self._names("values")}

    @property
    def inputs(self) -> list[str]:
        """The names of the @inputs."""
        return self._names("inputs")

    @property
    def outputs(self) -> list[str]:
        """The names of the outputs beside the result."""
        return self._names("outputs")

    def __repr__(self) -> str:
        return f"<dwell.Pipeline {self.text!r} on {self._context.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe().build, (self._device,)

    def __copy__(self) -> Pipeline:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Pipeline:
        clone = self.clone()
        return clone.bind(**copy.deepcopy(clone._images, memo))

    def set(self, /, **values: float) -> Pipeline:
        """Sets $values, which compiles nothing. If one is refused, none is changed."""
        for name, value in values.items():
            if not _is_number(value):
                raise ArgumentError(f"${name} must be a number, not a {type(value).__name__}")
        with self._lock:
            if len(values) > 1:
                self._try_values(values)
            for name, value in values.items():
                _abi.pipeline_set(self._id, name, float(value))
                self._values[name] = float(value)
        return self

    def bind(self, /, **bindings: object) -> Pipeline:
        """Binds @inputs and kernels. A `Buffer` is used where it lies, and any other array is copied as it is now."""
        with self._lock:
            for name, value in bindings.items():
                if isinstance(value, Kernel):
                    _abi.pipeline_bind_kernel(self._id, name, value._id)
                    self._kernels[name] = value
                    continue
                if name in self.outputs:
                    raise ArgumentError(f"{name} is an output; Pipeline.run gives those")
                if value is None or isinstance(value, str) or _is_number(value):
                    raise ArgumentError(f"{name} must be an image or a Kernel, not {value!r}")
                buffer = value if isinstance(value, Buffer) else self._copy_of(value)
                _abi.pipeline_bind(self._id, name, buffer._id)
                self._images[name] = buffer
                self._layouts.clear()
        return self

    def reset_state(self) -> None:
        """Forgets the earlier frames that `previous` and the `running_` operators go by."""
        _abi.pipeline_reset_state(self._id)

    def clone(self) -> Pipeline:
        """A pipeline with the same values and bindings. It compiles nothing, and remembers no frames."""
        with self._lock:
            clone = object.__new__(Pipeline)
            clone._adopt(self._source, self._context, _abi.pipeline_clone(self._id))
            clone._device = self._device
            clone._values, clone._images, clone._kernels = dict(self._values), dict(self._images), dict(self._kernels)
        return clone

    def prepare(
        self, shape: int | Sequence[int], dtype: DTypeLike, output: str = ""
    ) -> tuple[tuple[int, ...], np.dtype[Any]]:
        """Compiles ahead of the first frame, and tells the shape and type of the result, or of a named output."""
        layout = self._layout_for(described(shape, dtype), output)
        if output in self._limits:
            layout = _objects.table_layout(self._limits[output])
        return layout.shape, layout.dtype

    def explain(self, shape: int | Sequence[int], dtype: DTypeLike, *, source: bool = False) -> str:
        """The passes that such an input would run as, for people, and with `source` their code."""
        return _abi.pipeline_explain(self._id, *described(shape, dtype).image, int(source))

    @overload
    def __call__(self, image: Array, /, out: None = None) -> Array: ...
    @overload
    def __call__(self, image: _OnDevice, /, out: None = None) -> Buffer: ...
    @overload
    def __call__(self, image: object, /, out: None = None) -> Any: ...
    @overload
    def __call__(self, image: object, /, out: Out) -> Out: ...
    def __call__(self, image: object, /, out: object = None) -> Any:
        """Gives the result: a NumPy array for an image on the host, and a `Buffer` for one on a device."""
        with self._lock:
            if "" in self._limits:
                return self._call_for_table(image, out)
            if type(image) is Buffer and (out is None or type(out) is Buffer):
                return self._launch(image, out)
            if is_on_device(image) or (out is not None and is_on_device(out)):
                return self._call_on_device(image, out)
            source = _host.readable(image)
            if self._images:
                self._await_inputs()
            process = partial(_abi.process, self._id, *source.layout.image, *source.memory)
            return _host.written(self._layout_for(source.layout), out, process)

    @overload
    def run(self, image: Array, /) -> tuple[Array, dict[str, Array]]: ...
    @overload
    def run(self, image: _OnDevice, /) -> tuple[Buffer, dict[str, Buffer]]: ...
    @overload
    def run(self, image: object, /) -> tuple[Any, dict[str, Any]]: ...
    def run(self, image: object, /) -> tuple[Any, dict[str, Any]]:
        """Gives the result, and the named outputs."""
        with self._lock:
            buffers = self._run_on_device(image)
            tables = {name: _objects.table(self._id, name, limit) for name, limit in self._limits.items()}
        given: dict[str, Any]
        if is_on_device(image):
            given = buffers | {name: asbuffer(table, self._context) for name, table in tables.items()}
        else:
            given = {name: tables[name] if name in tables else buffer.download() for name, buffer in buffers.items()}
        return given.pop(""), given

    def measure(self, image: object, /) -> dict[str, Any]:
        """Gives the outputs that are numbers, tables or one row, on the host. Pictures are not downloaded.

        The pipeline's own result is called "result", unless an output has that name.
        """
        found = {}
        with self._lock:
            for (name, buffer), line in zip(self._run_on_device(image).items(), self._names("columns"), strict=True):
                if name in self._limits:
                    found[name or "result"] = _objects.records(self._id, name, line.split())
                elif _measurements.is_measurement(buffer):
                    found[name or "result"] = _measurements.plain(buffer, line.split())
        if not found:
            raise PipelineError(
                "the pipeline gives only pictures; end it, or an output, with a measurement such as mean"
            )
        return found

    @overload
    def map(self, frames: Iterable[Array], /, *, depth: int = 4) -> Iterator[Array]: ...
    @overload
    def map(self, frames: Iterable[object], /, *, depth: int = 4) -> Iterator[Any]: ...
    def map(self, frames: Iterable[object], /, *, depth: int = 4) -> Iterator[Any]:
        """Gives each frame's result, in order. It takes up to `depth` frames ahead, so that a GPU's copies overlap."""
        if depth < 1:
            raise ArgumentError(f"depth is {depth}, but must be 1 or more")
        if not isinstance(frames, Iterator):
            refuse_one_image(frames)
        return results_of(self, frames, depth)

    def _names(self, key: str) -> list[str]:
        return _abi.pipeline_info(self._id, key).splitlines()

    def _try_values(self, values: dict[str, float]) -> None:
        clone = _abi.pipeline_clone(self._id)
        handle = self._context._own(clone)
        try:
            for name, value in values.items():
                _abi.pipeline_set(clone, name, float(value))
        finally:
            handle.release()

    def _recipe(self) -> Recipe:
        with self._lock:
            images = {name: buffer.download() for name, buffer in self._images.items()}
            kernels = {name: kernel._recipe for name, kernel in self._kernels.items()}
            return Recipe(self._source, dict(self._values), images, kernels)

    def _copy_of(self, image: object) -> Buffer:
        if not is_on_device(image):
            return asbuffer(image, self._context)
        with Borrowing(self._context) as borrowing:
            return borrowing.buffer(image).copy()

    def _layout_for(self, source: Layout, output: str = "") -> Layout:
        if known := self._layouts.get((source, output)):
            return known
        with self._lock:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            layout = source.giving(*_abi.pipeline_prepare(self._id, *source.image, output))
            self._layouts[source, output] = layout
            return layout

    def _await_inputs(self) -> None:
        for buffer in list(self._images.values()):
            buffer._for_reading()

    def _launch(self, source: Buffer, out: Buffer | None) -> Buffer:
        layout = self._layout_for(source._layout)
        if out is None:
            out = new_buffer(self._context, layout)
        elif out._layout is not layout:
            layout.require(out._layout, "out")
        if self._images:
            self._await_inputs()
        _abi.run(self._id, source._for_reading(), out._for_writing("out"))
        return out

    def _call_on_device(self, image: object, out: Any) -> Any:
        with Borrowing(self._context) as borrowing:
            source = borrowing.buffer(image)
            if out is None:
                return self._launch(source, None)
            if is_on_device(out):
                self._launch(source, borrowing.buffer(out))
                return out
            _host.require_target(out, self._layout_for(source._layout))  # before a frame is remembered
            return self._launch(source, None).download(out)

    def _call_for_table(self, image: object, out: Any) -> Any:
        limit = self._limits[""]
        with Borrowing(self._context) as borrowing:
            target = borrowing.buffer(out) if is_on_device(out) else None
            if target is not None:
                _objects.table_layout(limit).require(target._layout, "out")
            elif out is not None:
                _host.require_target(out, _objects.table_layout(limit))
            self._launch(borrowing.buffer(image), None)
            table = _objects.table(self._id, "", limit)
            if out is None:
                return asbuffer(table, self._context) if is_on_device(image) else table
            if target is None:
                out[...] = _objects.fitting(table, limit).reshape(out.shape)
            else:
                target.upload(_objects.fitting(table, limit))
            return out

    def _run_on_device(self, image: object) -> dict[str, Buffer]:
        """The result's name is empty."""
        with self._lock, Borrowing(self._context) as borrowing:
            source = borrowing.buffer(image)
            result = new_buffer(self._context, self._layout_for(source._layout))
            outputs = {name: new_buffer(self._context, self._layout_for(source._layout, name)) for name in self.outputs}
            self._await_inputs()
            places = [(name, buffer._id) for name, buffer in outputs.items()]
            _abi.run_with_outputs(self._id, source._for_reading(), result._id, places)
            return {"": result, **outputs}


_pipelines: weakref.WeakSet[Pipeline] = weakref.WeakSet()


def _after_fork() -> None:
    for pipeline in _pipelines:
        pipeline._after_fork()


os.register_at_fork(after_in_child=_after_fork)
