"""As much of dwell's C ABI as these tests need."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import byref, c_double, c_int32, c_int64, c_uint64, c_void_p

import numpy as np

# In the order of their numbers in dwell.h, which start at 1.
TYPES = {
    "u8": np.uint8,
    "u16": np.uint16,
    "i16": np.int16,
    "i32": np.int32,
    "u32": np.uint32,
    "f32": np.float32,
    "f64": np.float64,
}
DTYPES = list(TYPES.values())
NO_DEVICE = 7009
DEVICE = os.environ.get("DWELL_DEVICE") or "cpu"


class DwellError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def memory(array: np.ndarray) -> tuple[c_void_p, c_int64, c_int64]:
    """A packed array as pointer, size and stride."""
    return c_void_p(array.ctypes.data), c_int64(array.nbytes), c_int64(0)


def shape_of(image: np.ndarray) -> tuple[int, c_int64, c_int64, int]:
    """Type, width, height and channels. Images are indexed by row, column and channel."""
    return DTYPES.index(image.dtype.type) + 1, c_int64(image.shape[1]), c_int64(image.shape[0]), image.shape[2]


def describe(array: np.ndarray, axes: str) -> tuple[int, bytes, object]:
    """Type, axes and extents."""
    return DTYPES.index(array.dtype.type) + 1, axes.encode(), (c_int64 * array.ndim)(*array.shape)


def host(array: np.ndarray, axes: str) -> tuple[object, ...]:
    """A packed array, as the long forms take one."""
    return *describe(array, axes), None, array.ndim, *memory(array)[:2]


class Dwell:
    """The library, with one context open."""

    def __init__(self, path: str, device: str) -> None:
        self._library = ctypes.CDLL(path)
        self._context = c_uint64()
        self._call("open", device.encode(), byref(self._context))

    def close(self) -> None:
        self._call("release", self._context)

    def operators(self) -> list[str]:
        count = c_int32()
        self._call("operator_count", byref(count))
        text = ctypes.create_string_buffer(256)
        names = []
        for index in range(count.value):
            self._call("operator_info", index, b"name", text, c_int64(len(text)), None)
            names.append(text.value.decode())
        return names

    def process(self, text: str, image: np.ndarray, **given: float | np.ndarray) -> np.ndarray:
        """Runs a pipeline. `given` holds its $values and @inputs."""
        return self.process_each(text, [image], **given)[0]

    def process_each(self, text: str, frames: Iterable[np.ndarray], **given: float | np.ndarray) -> list[np.ndarray]:
        pipeline = c_uint64()
        self._call("pipeline_create", self._context, text.encode(), byref(pipeline))
        try:
            for name, value in given.items():
                if isinstance(value, np.ndarray):
                    self._bind(pipeline, name, np.ascontiguousarray(value))
                else:
                    self._call("pipeline_set", pipeline, name.encode(), c_double(value))
            return [self._process(pipeline, np.ascontiguousarray(frame)) for frame in frames]
        finally:
            self._call("release", pipeline)

    def process_array(self, text: str, array: np.ndarray, axes: str, **bound: tuple[np.ndarray, str]) -> np.ndarray:
        """Runs a pipeline whose result has the input's axes. `bound` holds its @inputs, each with its axes."""
        pipeline, buffer, kind, extents = c_uint64(), c_uint64(), c_int32(), (c_int64 * array.ndim)()
        self._call("pipeline_create", self._context, text.encode(), byref(pipeline))
        try:
            for name, (samples, own_axes) in bound.items():
                self._call(
                    "buffer_create_array", self._context, *describe(samples, own_axes), samples.ndim, byref(buffer)
                )
                self._call("upload_array", buffer, *host(samples, own_axes))
                self._call("pipeline_bind", pipeline, name.encode(), buffer)
                self._call("release", buffer)
            told = byref(kind), None, c_int64(0), extents, array.ndim
            self._call("pipeline_prepare_array", pipeline, *describe(array, axes), array.ndim, None, None, *told)
            source, result = np.ascontiguousarray(array), np.empty(tuple(extents), DTYPES[kind.value - 1])
            self._call("process_array", pipeline, *host(source, axes), *host(result, axes))
            return result
        finally:
            self._call("release", pipeline)

    def _bind(self, pipeline: c_uint64, name: str, image: np.ndarray) -> None:
        buffer = c_uint64()
        self._call("buffer_create", self._context, *shape_of(image), byref(buffer))
        self._call("upload", buffer, shape_of(image)[0], *memory(image))
        self._call("pipeline_bind", pipeline, name.encode(), buffer)
        self._call("release", buffer)

    def _process(self, pipeline: c_uint64, image: np.ndarray) -> np.ndarray:
        kind, width, height, channels = c_int32(), c_int64(), c_int64(), c_int32()
        self._call("pipeline_prepare", pipeline, *shape_of(image), b"", *map(byref, (kind, width, height, channels)))
        result = np.empty((height.value, width.value, channels.value), DTYPES[kind.value - 1])
        self._call("process", pipeline, *shape_of(image), *memory(image), kind, *memory(result))
        return result

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self._library, f"dwell_{name}")(*arguments)
        if status != 0:
            message = ctypes.create_string_buffer(4096)
            self._library.dwell_last_error(message, c_int64(len(message)))
            raise DwellError(status, message.value.decode())
