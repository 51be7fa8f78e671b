"""Other libraries' arrays on a GPU, by DLPack or `__cuda_array_interface__`."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._constants import DTYPES
from ._context import Context
from ._errors import ArgumentError, NeedsGpuError, SampleTypeError
from ._labels import is_a, is_labelled
from ._layout import Shape, refuse_samples

# DLPack's numbers for devices, and for the kinds of sample.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
KIND_OF = {"i": 0, "u": 1, "f": 2, "b": 6}  # by NumPy's letter
_DTYPES = {(KIND_OF[one.kind], 8 * one.itemsize, 1): one for one in (*DTYPES.values(), np.dtype(bool))}


class ForeignImage(NamedTuple):
    dtype: np.dtype[Any]
    shape: Shape
    strides: Sequence[int] | None  # None if it is packed
    address: int
    writable: bool
    owner: object


def device_of(image: Any) -> str | None:
    """None for the host's memory, and "cuda" for an array that does not say which GPU it is on."""
    if isinstance(image, np.ndarray):
        return None
    if is_labelled(image):
        return device_of(image.data)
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


def _capsule_of(image: Any, stream: int) -> object:
    try:
        return image.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # a producer from before version 1
        return image.__dlpack__(stream=stream)


def _by_dlpack(image: Any, context: Context) -> ForeignImage:
    if is_a(image, "torch", "Tensor") and image.get_device() != sys.modules["torch"].cuda.current_device():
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
    # JAX's arrays must never change, but its capsules have no flag to say so.
    writable = writable and not is_a(image, "jax", "Array")
    return ForeignImage(dtype, tuple(shape), strides, address, writable, tensor)


def _by_interface(image: Any, context: Context) -> ForeignImage:
    interface = image.__cuda_array_interface__
    dtype = np.dtype(interface["typestr"])
    if not dtype.isnative:
        raise SampleTypeError("the device array is big-endian; swap its bytes first")
    if interface.get("mask") is not None:
        raise ArgumentError("dwell would ignore the device array's mask; fill the masked samples first")
    if interface.get("stream") is not None:
        context.order_after(interface["stream"])
    address, read_only = interface["data"]
    return ForeignImage(dtype, tuple(interface["shape"]), interface.get("strides"), address, not read_only, image)
