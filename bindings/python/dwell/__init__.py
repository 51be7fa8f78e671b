"""Fused image filters that keep their data on the GPU, and give the same bytes on the CPU.

`dwell.Pipeline("median(3) | gaussian(2)")(array)` is the place to start.
"""

from . import _abi
from ._buffer import Buffer, asbuffer
from ._bundle import Bundle
from ._context import Context, Timer
from ._errors import (
    ArgumentError,
    CompileError,
    DeviceLostError,
    DriverError,
    Error,
    FallbackWarning,
    FeedFinishedError,
    FeedTimeoutError,
    ForkedError,
    HandleError,
    InternalError,
    InterruptError,
    LaunchError,
    NeedsGpuError,
    NoDeviceError,
    OutOfMemoryError,
    OverrunError,
    PipelineError,
    RaceError,
    ResultError,
    SampleTypeError,
    ShapeError,
    SizeError,
    SplitError,
    UnsetError,
)
from ._feed import Feed
from ._kernel import Kernel, Stride
from ._listings import DeviceInfo, OperatorInfo, ParameterInfo, devices, operators
from ._pipeline import Pipeline

__version__ = "{}.{}.{}".format(*_abi.version())

__all__ = [
    "ArgumentError",
    "Buffer",
    "Bundle",
    "CompileError",
    "Context",
    "DeviceInfo",
    "DeviceLostError",
    "DriverError",
    "Error",
    "FallbackWarning",
    "Feed",
    "FeedFinishedError",
    "FeedTimeoutError",
    "ForkedError",
    "HandleError",
    "InternalError",
    "InterruptError",
    "Kernel",
    "LaunchError",
    "NeedsGpuError",
    "NoDeviceError",
    "OperatorInfo",
    "OutOfMemoryError",
    "OverrunError",
    "ParameterInfo",
    "Pipeline",
    "PipelineError",
    "RaceError",
    "ResultError",
    "SampleTypeError",
    "ShapeError",
    "SizeError",
    "SplitError",
    "Stride",
    "Timer",
    "UnsetError",
    "asbuffer",
    "devices",
    "operators",
]
