"""An exception for each status of the C ABI."""

import re
import reprlib
from typing import ClassVar, NoReturn


class Error(Exception):
    """Whatever dwell refuses. `status` is the number that the C API gives for it."""

    status: ClassVar[int] = 0


class ArgumentError(Error, ValueError):
    """An unknown name, a number out of range, or an array that cannot be used as it is."""

    status = 7001


class HandleError(Error):
    """The object, or its context, has been closed."""

    status = 7002


class SampleTypeError(Error, TypeError):
    """An array has the wrong type of samples."""

    status = 7003


class SizeError(Error, ValueError):
    """A count of bytes or a stride does not fit what it has to hold."""

    status = 7004


class ShapeError(Error, ValueError):
    """A wrong width, height or number of channels."""

    status = 7005


class PipelineError(Error, ValueError):
    """The text is wrong, or does not suit its input."""

    status = 7006


class SplitError(PipelineError):
    """The pipeline's work cannot be shared out in this way."""


class UnsetError(Error):
    """A $value, an @input or a kernel is missing."""

    status = 7007


class OutOfMemoryError(Error, MemoryError):
    """The device or the host is out of memory, or the pool is at its cap."""

    status = 7008


class NoDeviceError(Error):
    """The device, its driver or NVRTC is missing or too old."""

    status = 7009


class CompileError(Error):
    """NVRTC refused a kernel."""

    status = 7010


class DriverError(Error):
    """A call to the driver failed. The context can still be used."""

    status = 7011


class DeviceLostError(Error):
    """The GPU cannot be used until the process is restarted."""

    status = 7012


class ForkedError(Error):
    """A GPU and its objects, a feed and a timer stay with the parent of a forked process."""

    status = 7013


class FeedTimeoutError(Error, TimeoutError):
    """A feed had no room, or no frame, in time."""

    status = 7014


class FeedFinishedError(Error):
    """A finished feed has given its last frame, and takes no more."""

    status = 7015


class NeedsGpuError(Error):
    """A kernel, a stream or device memory was asked of the CPU."""

    status = 7016


class LaunchError(Error, ValueError):
    """The device or the kernel cannot take this grid, block or shared memory."""

    status = 7017


class OverrunError(Error):
    """With DWELL_DEBUG=1: a kernel wrote outside a buffer."""

    status = 7018


class ResultError(Error):
    """A run's result cannot be right: a sum overflowed, or a table is too short."""

    status = 7019


class InterruptError(Error):
    """A signal handler used dwell in the middle of a long call, which ended that call."""

    status = 7020


class RaceError(Error):
    """A kernel's result depends on the order of its threads."""

    status = 7021


class InternalError(Error):
    """A fault in dwell."""

    status = 7099


class FallbackWarning(RuntimeWarning):
    """A GPU is there, but "auto" had to take the CPU."""


_BY_STATUS = {kind.status: kind for kind in Error.__subclasses__()}

# The library's remedies name its C functions.
_REWORDINGS = {
    r"^dwell_\w+: ": "",
    r'call dwell_pipeline_(set|bind)\w* with the name "(\w+)"': r"call the pipeline's \1(\2=...)",
    r"\bdwell_pipeline_(prepare|reset_state)\b": r"Pipeline.\1",
    r"\bdwell_pool_set_cap\b": "Context.set_pool_cap",
    r"\bdwell_copy\b": "Buffer.copy",
    r"\bdwell_pool_trim\b": "Context.trim_pool",
    r"\bdwell_upload\b": "a NumPy array",
    r"\bdwell_kernel_launch(_grid)?\b": r"Kernel.launch\1",
    r"\bdwell_kernel_(load|wrap)\b": r"Kernel.\1",
    r"\bdwell_kernel_create\b": "dwell.Kernel",
    r"\bdwell_kernel_set_bytes\b": "bytes, or a NumPy record",
    r"\bdwell_kernel_set_strided\b": "dwell.Stride",
    r"\bdwell_feed_(acquire|pop)\b": r"Feed.\1",
    r"`pip install nvidia-cuda-nvrtc`": "`pip install 'dwell[nvrtc]'`",
    r"`pip install nvidia-cuda-nvrtc-cu12`": "`pip install 'dwell[nvrtc12]'`",
    r"call dwell_timer_start, then dwell_timer_stop": "read it after its with block",
}


def reworded(text: str) -> str:
    for old, new in _REWORDINGS.items():
        text = re.sub(old, new, text)
    return text


def error_for(status: int, message: bytes) -> Error:
    """What the extension module raises."""
    return _BY_STATUS.get(status, Error)(reworded(message.decode(errors="replace")))


def refuse_handler() -> NoReturn:
    """The interrupted call holds locks that this one would wait for."""
    raise InterruptError("a signal handler cannot use dwell during a long call; let it set a flag, or raise")


def wrong_argument(wanted: str, given: object) -> ArgumentError:
    """What it raises for a value that it cannot pass to the library."""
    return ArgumentError(f"dwell needs {wanted} here, but was given {reprlib.repr(given)}")
