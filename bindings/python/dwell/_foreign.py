"""Other libraries' arrays on a GPU, by DLPack or `__cuda_array_interface__`."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._constants import DTYPES
from ._context import Context
from ._errors import ArgumentError, NeedsGpuError, SampleTypeError
from ._layout import Layout, layout_of, refuse_samples

# DLPack's numbers for devices, and for the kinds of sample.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
KIND_OF = {"i": 0, "u": 1, "f": 2, "b": 6}  # by NumPy's letter
_DTYPES = {(KIND_OF[one.kind], 8 * one.itemsize, 1): one for one in (*DTYPES.values(), np.dtype(bool))}


class ForeignImage(NamedTuple):
    layout: Layout
    address: int
    stride: int
    writable: bool
    is_bool: bool
    owner: object


def device_of(image: Any) -> str | None:
    """None for the host's memory, and "cuda" for an array that does not say which GPU it is on."""
    if isinstance(image, np.ndarray):
        return None
    if not hasattr(image, "__dlpack_device__"):
        return "cuda" if hasattr(image, "__cuda_array_interface__") else None
    kind, ordinal = image.__dlpack_device__()
    if kind in (CPU, CUDA_HOST):
        return None
    if kind not in (CUDA, CUDA_MANAGED):
        raise ArgumentError(f"the array is on DLPack's device type {int(kind)}, but dwell needs the host or CUDA")
    return f"cuda:{ordinal}"


def borrowed(image: Any, device: str, context: Context) -> ForeignImage:
    """The context's later work comes after what the array's producer has queued."""
    if context.device == "cpu":
        raise NeedsGpuError(f"the array is on {device}, but the context is on the CPU, as {context.reason}")
    if device == "cuda":
        return _by_interface(image, context)
    if device != context.device:
        raise ArgumentError(f'the array is on {device}, but the context is on {context.device}; give device="{device}"')
    return _by_dlpack(image, context)


def _is_a(image: object, library: str, name: str) -> bool:
    """A library that has not been imported has no arrays."""
    return isinstance(image, getattr(sys.modules.get(library), name, ()))


def _capsule_of(image: Any, stream: int) -> object:
    try:
        return image.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # a producer from before version 1
        return image.__dlpack__(stream=stream)


def _by_dlpack(image: Any, context: Context) -> ForeignImage:
    if _is_a(image, "torch", "Tensor") and image.get_device() != sys.modules["torch"].cuda.current_device():
        with sys.modules["torch"].cuda.device(image.device):  # it exports from its current GPU only
            capsule = _capsule_of(image, context.stream)
    else:
        capsule = _capsule_of(image, context.stream)
    tensor = _abi.consume(capsule)
    address, sample, shape, strides, writable = tensor.describe()
    if (dtype := _DTYPES.get(sample)) is None:
        kind, bits, lanes = sample
        name = f"{_KINDS.get(kind, f'kind {kind}, bits ')}{bits}"
        raise refuse_samples(name if lanes == 1 else f"{name} in vectors of {lanes}")
    layout = layout_of(dtype, tuple(shape))
    # JAX's arrays must never change, but its capsules have no flag to say so.
    writable = writable and not _is_a(image, "jax", "Array")
    return ForeignImage(layout, address, _row_stride(layout, strides), writable, dtype.kind == "b", tensor)


def _by_interface(image: Any, context: Context) -> ForeignImage:
    interface = image.__cuda_array_interface__
    dtype = np.dtype(interface["typestr"])
    layout = layout_of(dtype, tuple(interface["shape"]))
    if not dtype.isnative:
        raise SampleTypeError("the device array is big-endian; swap its bytes first")
    if interface.get("mask") is not None:
        raise ArgumentError("dwell would ignore the device array's mask; fill the masked samples first")
    stride = _row_stride(layout, interface.get("strides") or layout.strides(layout.row_bytes))
    if interface.get("stream") is not None:
        context.order_after(interface["stream"])
    address, read_only = interface["data"]
    return ForeignImage(layout, address, stride, not read_only, dtype.kind == "b", image)


def _row_stride(layout: Layout, strides: Sequence[int]) -> int:
    stride = layout.row_stride(strides)
    if stride is None:
        raise ArgumentError(
            f"the device array of shape {layout.shape} has strides of {tuple(strides)} bytes, so it is transposed, "
            "reversed, broadcast or sliced with a step within its rows; make it contiguous first"
        )
    return stride
