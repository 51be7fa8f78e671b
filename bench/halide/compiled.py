"""Calls the library that build_library.py makes."""

import ctypes
import os
from collections.abc import Callable
from ctypes import byref, c_bool, c_char, c_int, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]
from abi import Dwell, Image

HalideImage = Any  # the memory of an `Image` of calls.c
ALIGNMENT = 64  # bytes, as algorithms.py promises
VERSION = "21.0.0"  # as in scripts/setup


def instruction_set() -> str:
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if flags >= {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}:
        return "avx512"
    if flags >= {"avx2", "fma", "f16c"}:
        return "avx2"
    raise RuntimeError("the schedules need AVX2")


def primary_context() -> c_void_p:
    """Of the first GPU. dwell uses it too, so the two can share memory. It is kept until the process ends."""
    driver = ctypes.CDLL("libcuda.so.1", ctypes.RTLD_GLOBAL)  # so that Halide finds it where there is no libcuda.so
    device, context = c_int(), c_void_p()
    if (
        driver.cuInit(0)
        or driver.cuDeviceGet(byref(device), 0)
        or driver.cuDevicePrimaryCtxRetain(byref(context), device)
    ):
        raise RuntimeError("cuda:0 has no context to give to Halide")
    return context


class Compiled:
    """One workload, on a number of the CPU's threads or, given none, on the GPU."""

    def __init__(self, library: Path, name: str, threads: int | None) -> None:
        self._library = ctypes.CDLL(str(library.resolve()))
        if threads:
            self._library.use_cpu(threads)
        else:
            os.environ["HL_CUDA_JIT_MAX_REGISTERS"] = "255"  # Halide's default of 64 would spill
            self._library.use_gpu(primary_context())
        symbol = f"{instruction_set() if threads else 'cuda'}_{name}"
        self._program = self._library[symbol]
        self._calls = c_int.in_dll(self._library, f"{symbol}_calls").value

    def wrap(self, address: int, stride: int, like: Image) -> HalideImage:
        """Three channels are an axis of their own. Other channels are part of the row."""
        if address % ALIGNMENT or stride != like[0].nbytes:
            raise RuntimeError(f"the schedules need packed images that start at a multiple of {ALIGNMENT} bytes")
        extents = like.shape[::-1] if like.shape[2:] == (3,) else (like[0].size, len(like))
        image = ctypes.create_string_buffer(c_int.in_dll(self._library, "image_bytes").value)
        sample = c_bool(like.dtype.kind == "f"), 8 * like.itemsize
        axes = len(extents), (c_int * len(extents))(*extents)
        self._check(self._library.wrap(image, c_uint64(address), *sample, *axes))
        return image

    def batch(self, pairs: list[tuple[HalideImage, HalideImage]], spare: HalideImage) -> Callable[[], None]:
        """Makes each result from its source, and waits. A loop's calls alternate between the result and `spare`."""
        images = []
        for source, result in pairs:
            for left in range(self._calls, 0, -1):
                images += [source, result if left % 2 == 1 else spare]
                source = images[-1]
        table = (c_void_p * len(images))(*map(ctypes.addressof, images))
        return lambda: self._check(self._library.call_halide(self._program, table, len(images) // 2))

    def dwell_batch(
        self, dwell: Dwell, pipeline: c_uint64, pairs: list[tuple[c_uint64, c_uint64]]
    ) -> Callable[[], None]:
        """The same for dwell, so that neither waits for Python."""
        table = (c_uint64 * (2 * len(pairs)))(*(buffer for pair in pairs for buffer in pair))
        return lambda: dwell.run_in(lambda run: self._library.call_dwell(run, pipeline, table, len(pairs)))

    def _check(self, status: int) -> None:
        message = ctypes.string_at(ctypes.addressof(c_char.in_dll(self._library, "first_error"))).decode()
        if status != 0 or message:
            raise RuntimeError(f"Halide: {message.strip() or status}")


class OnHost:
    """A copy of an array for Halide, in aligned memory."""

    def __init__(self, halide: Compiled, array: Image) -> None:
        room = np.empty(array.nbytes + ALIGNMENT, np.uint8)
        self._array = room[-room.ctypes.data % ALIGNMENT :][: array.nbytes].view(array.dtype).reshape(array.shape)
        self._array[...] = array
        self.image = halide.wrap(self._array.ctypes.data, array[0].nbytes, array)

    def read(self) -> Image:
        return self._array


class OnDevice:
    """A copy of an array for Halide, in a buffer of dwell's."""

    def __init__(self, halide: Compiled, dwell: Dwell, array: Image) -> None:
        self._dwell, self._buffer, self._like = dwell, dwell.upload(array), array
        self.image = halide.wrap(*dwell.address(self._buffer), array)

    def read(self) -> Image:
        array = np.empty_like(self._like)
        self._dwell.download(self._buffer, array)
        return array
