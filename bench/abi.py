"""As much of dwell's C ABI as the benchmarks in Python need."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]

Image = Any  # a packed NumPy array: height, width and perhaps channels
TYPE_CODES = {"uint8": 1, "uint16": 2, "int32": 4, "float32": 6, "float64": 7, "float16": 9}


def type_code(image: Image) -> c_int32:
    return c_int32(TYPE_CODES[image.dtype.name])


def shape_arguments(image: Image) -> tuple[object, ...]:
    height, width, channels = np.atleast_3d(image).shape
    return type_code(image), c_int64(width), c_int64(height), c_int32(channels)


def host_arguments(image: Image) -> tuple[object, ...]:
    return type_code(image), c_void_p(image.ctypes.data), c_int64(image.nbytes), c_int64(0)


def array_arguments(image: Image, axes: str) -> tuple[object, ...]:
    return type_code(image), axes.encode(), (c_int64 * image.ndim)(*image.shape)


class Dwell:
    """A context. Its handles last until `close`."""

    def __init__(self, library: str, device: str = "cpu") -> None:
        self._library = ctypes.CDLL(library)
        self._context = self._create("open", device.encode())

    def close(self) -> None:
        self._call("release", self._context)

    def name(self) -> str:
        text = ctypes.create_string_buffer(512)
        self._call("context_info", self._context, b"name", text, c_int64(len(text)), None)
        return text.value.decode()

    def pipeline(self, text: str) -> c_uint64:
        return self._create("pipeline_create", self._context, text.encode())

    def set(self, pipeline: c_uint64, name: str, value: float) -> None:
        self._call("pipeline_set", pipeline, name.encode(), c_double(value))

    def bind(self, pipeline: c_uint64, name: str, buffer: c_uint64) -> None:
        self._call("pipeline_bind", pipeline, name.encode(), buffer)

    def room_for(self, pipeline: c_uint64, source: Image, output: str) -> Image:
        """An array of the shape that an output has for this input. An empty name is the pipeline's result."""
        code, width, height, channels = shape = c_int32(), c_int64(), c_int64(), c_int32()
        self._call("pipeline_prepare", pipeline, *shape_arguments(source), output.encode(), *map(byref, shape))
        dtype = next(name for name, own in TYPE_CODES.items() if own == code.value)
        return np.zeros((height.value, width.value, channels.value), dtype)

    def address(self, buffer: c_uint64) -> tuple[int, int]:
        """Of the first sample on a GPU, with the bytes from row to row."""
        address, stride = c_uint64(), c_int64()
        self._call("buffer_address", buffer, byref(address), byref(stride))
        return address.value, stride.value

    def upload(self, image: Image) -> c_uint64:
        buffer = self._create("buffer_create", self._context, *shape_arguments(image))
        self._call("upload", buffer, *host_arguments(image))
        return buffer

    def planes(self, image: Image) -> c_uint64:
        """A buffer for an array of channel, row and column."""
        return self._create("buffer_create_array", self._context, *array_arguments(image, "cyx"), image.ndim)

    def download(self, buffer: c_uint64, image: Image, planar: bool = False) -> None:
        if planar:
            self._call(
                "download_array", buffer, *array_arguments(image, "cyx"), None, image.ndim, *host_arguments(image)[1:3]
            )
        else:
            self._call("download", buffer, *host_arguments(image))

    def run(self, pipeline: c_uint64, source: c_uint64, result: c_uint64) -> None:
        """Returns when the result is there."""
        self._call("run", pipeline, source, result)
        self._call("sync", self._context)

    def run_in(self, loop: Callable[[object], int]) -> None:
        """Gives `dwell_run` to a loop in C, which returns a status, and waits for the results."""
        self._check(loop(self._library.dwell_run))
        self._call("sync", self._context)

    def _create(self, function: str, *arguments: object) -> c_uint64:
        handle = c_uint64()
        self._call(function, *arguments, byref(handle))
        return handle

    def _call(self, function: str, *arguments: object) -> None:
        self._check(self._library["dwell_" + function](*arguments))

    def _check(self, status: int) -> None:
        if status != 0:
            message = ctypes.create_string_buffer(4096)
            self._library.dwell_last_error(message, c_int64(len(message)))
            raise RuntimeError(message.value.decode())
