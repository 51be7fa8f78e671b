"""An exception for each status of the C ABI."""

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
    """Wrong extents, or too many or too few axes."""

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

# By the function of the C ABI that helps: how the advice goes on in Python.
_REMEDIES = {
    "dwell_copy": "; bring it over with Buffer.copy",
    "dwell_feed_acquire": "; pass what Feed.acquire gave, once",
    "dwell_feed_pop": "; call Feed.pop first",
    "dwell_kernel_create": ", or give CUDA C++ to dwell.Kernel",
    "dwell_kernel_launch": ", or let Kernel.launch choose them",
    "dwell_kernel_launch_grid": ", or else use Kernel.launch_grid",
    "dwell_kernel_set_bytes": "; give bytes, or a NumPy record",
    "dwell_kernel_set_strided": ", or give dwell.Stride if the kernel takes that stride",
    "dwell_kernel_set_strided_array": ", or give dwell.Stride if the kernel takes that stride",
    "dwell_kernel_wrap": ", or give Kernel.wrap a function of the loaded library",
    "dwell_pipeline_bind": "; call Pipeline.bind first",
    "dwell_pipeline_bind_kernel": "; call Pipeline.bind first",
    "dwell_pipeline_prepare": "; Pipeline.prepare tells what to create",
    "dwell_pipeline_reset_state": "; call Pipeline.reset_state first",
    "dwell_pipeline_set": "; call Pipeline.set first",
    "dwell_pool_set_cap": ", or raise it with Context.set_pool_cap",
    "dwell_pool_trim": ", or call Context.trim_pool",
    "dwell_timer_start": "; read it after its with block",
    "dwell_timer_stop": "; read it after its with block",
    "dwell_upload": "; for host memory give a NumPy array",
}


def error_for(status: int, cause: str, tag: str, remedy: str) -> Error:
    """What the extension module raises."""
    frame = f"in the frame with tag {tag}, " if tag else ""
    return _BY_STATUS.get(status, Error)(frame + cause + _REMEDIES.get(remedy, ""))


def refuse_handler() -> NoReturn:
    """The interrupted call holds locks that this one would wait for."""
    raise InterruptError("a signal handler cannot use dwell during a long call; let it set a flag, or raise")


def wrong_argument(wanted: str, given: object) -> ArgumentError:
    """What it raises for a value that it cannot pass to the library."""
    return ArgumentError(f"dwell needs {wanted} here, but was given {reprlib.repr(given)}")
