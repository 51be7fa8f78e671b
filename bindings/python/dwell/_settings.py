"""The part of a pipeline that runs nothing: its text, $values and bindings, and what it would give."""

from __future__ import annotations

import numbers
import os
import threading
import weakref
from contextlib import suppress
from typing import Any, TypeVar

from . import _abi, _labels, _objects
from ._buffer import Borrowing, Buffer, asbuffer, is_on_device
from ._bundle import Bundle, context_to_run
from ._context import Context
from ._errors import ArgumentError, Error, ShapeError
from ._kernel import Kernel
from ._layout import Layout

Self = TypeVar("Self", bound="PipelineSettings")

_MOST_LAYOUTS = 256


def _is_number(value: Any) -> bool:
    """Reductions in NumPy, PyTorch, CuPy and JAX give theirs as arrays without axes."""
    if isinstance(value, numbers.Real):
        return True
    return getattr(value, "shape", None) == () and hasattr(value, "item") and isinstance(value.item(), numbers.Real)


class PipelineSettings:
    """The base of `Pipeline`, and all that a feed needs of one."""

    def __init__(self, source: str | Bundle, /, *, device: str | Context = "auto", **settings: Any) -> None:
        context = context_to_run(source, device)
        if isinstance(source, Bundle):
            self._adopt(source, context, _abi.pipeline_load_bytes(context._id, *source._memory))
        else:
            self._adopt(source, context, _abi.pipeline_create(context._id, source))
        self._device = device if isinstance(device, str) else device.device
        for name, value in settings.items():
            is_value, is_bound = name in self.values, name in (*self.inputs, *self._names("kernels"))
            if is_value == is_bound:  # a $value and an @input may share a name, and a wrong one is neither
                is_value = _is_number(value)
            if is_value:
                self.set(**{name: value})
            else:
                self._bind(name, value)

    def _adopt(self, source: str | Bundle, context: Context, value: int) -> None:
        self._id = value
        self._handle = context._own(value)
        self._source = source
        self._context = context
        self._lock = threading.RLock()  # outputs are bound, and lists are chosen, only while it is held
        self._values: dict[str, float] = {}
        self._images: dict[str, Buffer] = {}
        self._state: Buffer | None = None
        self._kernels: dict[str, Kernel] = {}
        self._layouts: dict[tuple[Layout, str, str | None], Layout] = {}
        self._sliders = frozenset(self._names("sliders"))  # the $values that may change a result's shape
        about = zip(("", *self.outputs), map(int, self._names("limits")), self._names("columns"), strict=True)
        self._tables = {name: _objects.Form(limit, line.split()) for name, limit, line in about if limit}  # of objects
        _pipelines.add(self)

    def _after_fork(self) -> None:
        if self._lock.acquire(blocking=False):
            self._lock.release()
            return
        # The thread that holds it is gone, and may have been anywhere in `set`, `bind` or `run`.
        self._lock = threading.RLock()
        self._layouts.clear()
        with suppress(Error):  # it is on a GPU, or closed
            for name in (*self.inputs, *self.outputs):
                _abi.pipeline_bind(self._id, name, 0)
            self.set(**self._values).bind(**self._images)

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

    def set(self: Self, /, **values: float) -> Self:
        """Sets $values. If one is refused, none is changed. Only a new window or shape may compile, at the next run."""
        for name, value in values.items():
            if not _is_number(value):
                raise ArgumentError(f"${name} must be a number, not a {type(value).__name__}")
        with self._lock:
            if len(values) > 1:
                self._try_values(values)
            for name, value in values.items():
                _abi.pipeline_set(self._id, name, float(value))
                if name in self._sliders and self._values.get(name) != value:
                    self._layouts.clear()
                self._values[name] = float(value)
        return self

    def bind(self: Self, /, **bindings: object) -> Self:
        """Binds @inputs and kernels, and None unbinds one. A `Buffer` is not copied; any other array is, as it is now.

        An array that is no plain image needs its axes: give a `Buffer` that has them, or a DataArray.
        """
        with self._lock:
            for name, value in bindings.items():
                if value is None:
                    self._unbind(name)
                else:
                    self._bind(name, value)
        return self

    def reset_state(self) -> None:
        """Forgets the earlier frames that `previous`, the `running_` operators and each `state` go by."""
        _abi.pipeline_reset_state(self._id)

    def bind_state(self: Self, buffer: Buffer | None) -> Self:
        """Keeps the state that the result is in `buffer`, which may also be `out`. None unbinds it.

        Either way, the next frame is the first. Clones and pickles have no such buffer.
        """
        if buffer is not None and not isinstance(buffer, Buffer):
            raise ArgumentError(f"a state must be a Buffer, not a {type(buffer).__name__}")
        with self._lock:
            _abi.pipeline_bind_state(self._id, 0 if buffer is None else buffer._for_writing("the state"))
            self._state = buffer
        return self

    def clone(self: Self) -> Self:
        """A pipeline with the same values and bindings. It compiles nothing, and remembers no frames."""
        with self._lock:
            clone = object.__new__(type(self))
            clone._adopt(self._source, self._context, _abi.pipeline_clone(self._id))
            clone._device = self._device
            clone._values, clone._images, clone._kernels = dict(self._values), dict(self._images), dict(self._kernels)
        return clone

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

    def _bind(self, name: str, value: object) -> None:
        if isinstance(value, Kernel):
            _abi.pipeline_bind_kernel(self._id, name, value._id)
            self._kernels[name] = value
            return
        if name in self.outputs:
            raise ArgumentError(f"{name} is an output; Pipeline.run takes and gives those")
        if value is None or isinstance(value, str) or _is_number(value):
            raise ArgumentError(f"{name} must be an image or a Kernel, not {value!r}")
        try:
            buffer = value if isinstance(value, Buffer) else self._copy_of(value)
        except ShapeError as error:
            raise ShapeError(
                f"@{name} is no plain image, so bind dwell.asbuffer(array, pipeline.context, axes=...): {error}"
            ) from None
        _abi.pipeline_bind(self._id, name, buffer._id)
        self._images[name] = buffer
        self._layouts.clear()

    def _unbind(self, name: str) -> None:
        is_kernel = name in self._names("kernels")
        if is_kernel:
            _abi.pipeline_bind_kernel(self._id, name, 0)
            self._kernels.pop(name, None)
        if name in self.inputs or not is_kernel:
            _abi.pipeline_bind(self._id, name, 0)
            self._images.pop(name, None)
            self._layouts.clear()

    def _copy_of(self, image: object) -> Buffer:
        if not is_on_device(image):
            return asbuffer(image, self._context)
        with Borrowing(self._context) as borrowing:
            return borrowing.buffer(image).copy()

    def _await_inputs(self) -> None:
        for buffer in list(self._images.values()):
            buffer._for_reading()
        if (state := self._state) is not None:
            state._for_reading()

    def _choose_lists(self, source: Layout, out_axes: str | None) -> _objects.Forms:
        """Gives the tables that are now lists of all their objects, which the library makes for one image only."""
        lists = {name: form for name, form in self._tables.items() if not source.stack and (name or not out_axes)}
        for name in self._tables:
            (_abi.pipeline_list_objects if name in lists else _abi.pipeline_unlist_objects)(self._id, name)
        return lists

    def _layout_for(self, source: Layout, output: str, out_axes: str | None) -> Layout:
        """What the library gives, which for a list is its length. `out_axes` is of the result, whatever `output` is."""
        if known := self._layouts.get((source, output, out_axes)):
            return known
        with self._lock:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            self._choose_lists(source, out_axes)
            layout = source.giving(*_abi.pipeline_prepare_array(self._id, *source.array, out_axes or "", output))
            if out_axes and not output:
                layout = layout.in_order(out_axes)
            self._layouts[source, output, out_axes] = layout
            return layout

    def _layout_given(self, source: Layout, output: str, out_axes: str | None) -> Layout:
        """What the caller gets."""
        with self._lock:
            layout = self._layout_for(source, output, out_axes)
            form = self._choose_lists(source, out_axes).get(output)
        return _objects.table_layout(form) if form else layout

    def _kept(self, source: Layout, output: str) -> str:
        """The axes along which each place of an output stands for the same place of the input."""
        _, axes, _, aligned = _abi.pipeline_plan_output(self._id, *source.array, "", output)
        return "".join(axis for place, axis in enumerate(axes) if aligned >> place & 1)

    def _labelled(self, values: Any, like: Any, source: Layout, output: str, result: Layout) -> Any:
        """An output of the DataArray `like`."""
        with self._lock:
            self._choose_lists(source, None)
            return _labels.labelled(values, like, source.letters, result.letters, self._kept(source, output))


_pipelines: weakref.WeakSet[PipelineSettings] = weakref.WeakSet()


def _after_fork() -> None:
    for pipeline in _pipelines:
        pipeline._after_fork()


os.register_at_fork(after_in_child=_after_fork)
