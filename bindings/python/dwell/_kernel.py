"""The user's own CUDA kernels."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from . import _abi, _constants
from ._buffer import Borrowing, Buffer, is_on_device
from ._context import Context, context_for
from ._errors import ArgumentError, LaunchError
from ._host import Array, zeros_and_ones
from ._labels import is_labelled
from ._layout import PIXEL_CHANNELS, Layout, Shape, as_tuple, is_image, layout_of

_STRIDE_UNITS = {"bytes": _constants.STRIDE_BYTES, "elements": _constants.STRIDE_ELEMENTS}
_FUNCTION_KINDS = {"CUfunction": _constants.CUDA_FUNCTION, "CUkernel": _constants.CUDA_KERNEL}
_PLAIN = frozenset({Buffer, int, float})  # arguments that need no borrowing and no stride
_WHOLE, _REAL = (int, np.integer, np.bool_), (float, np.floating)


class Stride(NamedTuple):
    """As a kernel's argument: the stride along `axis` of its argument number `of`, counted from 0."""

    of: int
    unit: Literal["bytes", "elements"] = "bytes"
    axis: Literal["t", "z", "y", "x", "c"] = "y"


@dataclass(frozen=True)
class _Wrapped:
    function: int
    kind: int

    def __reduce__(self) -> NoReturn:
        raise ArgumentError("a wrapped function exists only in this process; use Kernel.load with its PTX or cubin")

    def __deepcopy__(self, _: object) -> _Wrapped:
        return self


@dataclass
class KernelRecipe:
    """A kernel as plain data, which any process can build unless it is wrapped. Bytes are compiled code."""

    code: str | bytes | _Wrapped
    name: str
    options: str = ""
    variables: dict[str, bytes] = field(default_factory=dict)

    def create(self, context: int) -> int:
        if isinstance(self.code, _Wrapped):
            return _abi.kernel_wrap(context, self.code.function, self.code.kind, self.name)
        if isinstance(self.code, bytes):
            image = np.frombuffer(self.code, np.uint8)
            return _abi.kernel_load(context, image.ctypes.data, image.nbytes, self.name)
        return _abi.kernel_create(context, self.code, self.name, self.options)

    def build(self, device: str | Context) -> Kernel:
        kernel = object.__new__(Kernel)
        kernel._create(KernelRecipe(self.code, self.name, self.options), device)
        for name, value in self.variables.items():
            kernel.set_variable(name, value)
        return kernel


def _three(name: str, sides: int | Sequence[int]) -> tuple[int, int, int]:
    if type(sides) is int:
        return sides, 1, 1
    given = as_tuple(sides)
    if not 1 <= len(given) <= 3:
        raise LaunchError(f"{name} is {given}, but must be x, (x, y) or (x, y, z)")
    x, y, z = (*given, 1, 1)[:3]
    return x, y, z


def _as_bytes(value: bytes | Array | np.generic) -> Array:
    """In native byte order."""
    array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
    if array.dtype.hasobject or not isinstance(value, bytes | np.ndarray | np.generic):
        raise ArgumentError(f"a {type(value).__name__} has no C layout; give bytes, or a NumPy array or scalar")
    if array.dtype.kind == "b":
        array = zeros_and_ones(array)
    return np.frombuffer(array.astype(array.dtype.newbyteorder("=")).tobytes(), np.uint8)


def _any_layout(dtype: np.dtype[Any], shape: Shape) -> Layout:
    """A pointer needs no names for its array's axes. It ends with rows, or with rows of pixels."""
    if is_image(shape) or not shape:
        return layout_of(dtype, shape)
    return layout_of(dtype, shape, ("tzyxc" if shape[-1] <= PIXEL_CHANNELS else "ctzyx")[-len(shape) :])


def _pointee(borrowing: Borrowing, value: object) -> Buffer:
    if isinstance(value, Buffer):
        return value
    if is_labelled(value):
        return borrowing.buffer(value)
    return borrowing.described(value, _any_layout)


class Kernel:
    """The `__global__` function `name` of CUDA C++ source. `options` are NVRTC's, such as -I and -D."""

    def __init__(self, source: str, name: str, options: str = "", *, device: str | Context = "auto") -> None:
        self._create(KernelRecipe(source, name, options), device)

    @staticmethod
    def load(image: bytes | str | os.PathLike[str], name: str, *, device: str | Context = "auto") -> Kernel:
        """From PTX, a cubin or a fatbin, as bytes or a path. `name` may be a declaration, as in "add(float*, int)"."""
        code = Path(image).read_bytes() if isinstance(image, str | os.PathLike) else bytes(memoryview(image))
        return KernelRecipe(code, name).build(device)

    @staticmethod
    def wrap(
        function: int, kind: Literal["CUfunction", "CUkernel"], declaration: str = "", *, device: str | Context = "auto"
    ) -> Kernel:
        """A function of a library that stays loaded, by its handle."""
        if kind not in _FUNCTION_KINDS:
            raise ArgumentError(f'kind is {kind!r}, but must be "CUfunction" or "CUkernel"')
        return KernelRecipe(_Wrapped(function, _FUNCTION_KINDS[kind]), declaration).build(device)

    def _create(self, recipe: KernelRecipe, device: str | Context) -> None:
        self.context = context_for(device)
        self._device = device if isinstance(device, str) else device.device
        self._id = recipe.create(self.context._id)
        self._handle = self.context._own(self._id)
        self._recipe = recipe
        self.signature = _abi.kernel_info(self._id, "signature")
        self.log = _abi.kernel_info(self._id, "log")
        self.digest = _abi.kernel_info(self._id, "digest")
        self._parameters = _abi.kernel_info(self._id, "parameters").splitlines()
        self._only_reads = ["const" in one.rpartition("*")[0].split() for one in self._parameters]

    def __repr__(self) -> str:
        return f"<dwell.Kernel {self.signature}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe.build, (self._device,)

    def __copy__(self) -> Kernel:
        return self  # a context's kernels of one source share their variables, and it has no other state

    def __deepcopy__(self, _: object) -> Kernel:
        return self

    def set_variable(self, name: str, value: bytes | Array | np.generic) -> None:
        """Writes the whole of a `__constant__` or `__device__` variable. Only the size is checked."""
        data = _as_bytes(value)
        _abi.kernel_set_variable(self._id, name, data.ctypes.data, data.nbytes)
        self._recipe.variables[name] = data.tobytes()

    def launch(self, extent: int | Sequence[int], *arguments: object) -> None:
        """A thread for each position of `extent`, which is x first, in blocks that dwell chooses."""
        self._launch(_abi.kernel_launch, _three("extent", extent), arguments)

    def launch_grid(
        self, grid: int | Sequence[int], block: int | Sequence[int], *arguments: object, shared_bytes: int = 0
    ) -> None:
        """As `<<<grid, block, shared_bytes>>>`."""
        self._launch(_abi.kernel_launch_grid, (*_three("grid", grid), *_three("block", block), shared_bytes), arguments)

    def _launch(self, function: Callable[..., None], shape: Sequence[int], arguments: Sequence[object]) -> None:
        """A clone takes the arguments, so that threads do not mix theirs and no buffer is held after the launch."""
        if len(arguments) != len(self._parameters):
            raise ArgumentError(f"{self.signature} takes {len(self._parameters)} arguments, not {len(arguments)}")
        kernel = _abi.kernel_clone(self._id)
        handle = _abi.Handle(kernel, None)
        try:
            if not _PLAIN.issuperset(map(type, arguments)):
                with Borrowing(self.context) as borrowing:
                    self._set_any(kernel, borrowing, arguments)
                    return function(kernel, *shape)
            for index, value in enumerate(arguments):
                if type(value) is Buffer:
                    _abi.kernel_set_buffer(kernel, index, self._id_of(index, value))
                else:
                    self._set_value(kernel, index, value)
            return function(kernel, *shape)
        finally:
            handle.release()

    def _set_any(self, kernel: int, borrowing: Borrowing, arguments: Sequence[object]) -> None:
        strides: dict[int, dict[int, Stride]] = {}  # by the places of the array, and of the stride
        for index, value in enumerate(arguments):
            if not isinstance(value, Stride):
                continue
            others = strides.setdefault(value.of, {})
            others[index] = value
            units = {one.unit for one in others.values()}
            names_array = value.of in range(len(arguments)) and is_on_device(arguments[value.of])
            if not names_array or len(units) > 1 or value.unit not in _STRIDE_UNITS:
                raise ArgumentError(
                    f'argument {index} must name a device array, and one unit for its strides: "bytes" or "elements"'
                )
        for index, value in enumerate(arguments):
            if own := strides.get(index):
                buffer = self._id_of(index, _pointee(borrowing, value))
                _, units_given, axes = zip(*own.values(), strict=True)
                unit = _STRIDE_UNITS[units_given[0]]
                _abi.kernel_set_strided_array(kernel, index, buffer, "".join(axes), tuple(own), unit)
            elif is_on_device(value):
                _abi.kernel_set_buffer(kernel, index, self._id_of(index, _pointee(borrowing, value)))
            elif not isinstance(value, Stride):
                self._set_value(kernel, index, value)

    def _id_of(self, index: int, buffer: Buffer) -> int:
        if buffer._writable or self._only_reads[index]:
            return buffer._for_reading()
        return buffer._for_writing(f"argument {index} is not const, but")

    def _set_value(self, kernel: int, index: int, value: Any) -> None:
        if value is None:
            _abi.kernel_set_null(kernel, index)
        elif isinstance(value, _WHOLE):
            if not -(2**63) <= int(value) < 2**63:
                raise ArgumentError(f"argument {index} is {value}, which 64 signed bits cannot hold; give its bytes")
            _abi.kernel_set_integer(kernel, index, int(value))
        elif isinstance(value, _REAL):
            _abi.kernel_set_real(kernel, index, float(value))
        elif "*" in self._parameters[index]:
            raise ArgumentError(f"argument {index} is in the host's memory; bring it to the GPU with dwell.asbuffer")
        else:
            data = _as_bytes(value)
            _abi.kernel_set_bytes(kernel, index, data.ctypes.data, data.nbytes)
