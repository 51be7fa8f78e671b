using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>A call that dwell refused, or that failed. The message names the cause and the remedy.</summary>
public class DwellException : Exception
{
    internal DwellException(Status status, string message) : base(message) => Status = status;

    /// <summary>The status of the native call.</summary>
    public Status Status { get; }

    internal static DwellException From(Status status, string message) => status switch
    {
        Status.Argument => new DwellArgumentException(message),
        Status.Handle => new InvalidHandleException(message),
        Status.Type => new SampleTypeException(message),
        Status.Size => new SizeException(message),
        Status.Shape => new ShapeException(message),
        Status.Pipeline => new PipelineException(message),
        Status.Unset => new UnsetException(message),
        Status.Memory => new DeviceMemoryException(message),
        Status.NoDevice => new NoDeviceException(message),
        Status.Compile => new CompileException(message),
        Status.Driver => new DriverException(message),
        Status.DeviceLost => new DeviceLostException(message),
        Status.End => new FeedFinishedException(message),
        Status.NeedsGpu => new NeedsGpuException(message),
        Status.Launch => new LaunchException(message),
        Status.Overrun => new OverrunException(message),
        Status.Result => new ResultException(message, Calls.FailedTag()),
        Status.Interrupted => new InterruptedException(message),
        Status.Race => new RaceException(message),
        _ => new DwellException(status, message),
    };
}

/// <summary>A name is unknown, or a number is out of range.</summary>
public sealed class DwellArgumentException : DwellException
{
    internal DwellArgumentException(string message) : base(Status.Argument, message) { }
}

/// <summary>A handle is stale or foreign, or wrapped memory has been released.</summary>
public sealed class InvalidHandleException : DwellException
{
    internal InvalidHandleException(string message) : base(Status.Handle, message) { }
}

/// <summary>Host memory, a buffer or a kernel argument has the wrong type.</summary>
public sealed class SampleTypeException : DwellException
{
    internal SampleTypeException(string message) : base(Status.Type, message) { }
}

/// <summary>A length or stride does not fit what it has to hold.</summary>
public sealed class SizeException : DwellException
{
    internal SizeException(string message) : base(Status.Size, message) { }
}

/// <summary>A width, height or channel count is wrong.</summary>
public sealed class ShapeException : DwellException
{
    internal ShapeException(string message) : base(Status.Shape, message) { }
}

/// <summary>Pipeline text is wrong, or does not suit its input.</summary>
public sealed class PipelineException : DwellException
{
    internal PipelineException(string message) : base(Status.Pipeline, message) { }
}

/// <summary>A $value, an @input, a kernel or its argument is missing.</summary>
public sealed class UnsetException : DwellException
{
    internal UnsetException(string message) : base(Status.Unset, message) { }
}

/// <summary>Device or pinned memory has run out, or the pool's cap is reached.</summary>
public sealed class DeviceMemoryException : DwellException
{
    internal DeviceMemoryException(string message) : base(Status.Memory, message) { }
}

/// <summary>The device, its driver or NVRTC is missing or too old.</summary>
public sealed class NoDeviceException : DwellException
{
    internal NoDeviceException(string message) : base(Status.NoDevice, message) { }
}

/// <summary>NVRTC refused a kernel. The message has the compiler's log.</summary>
public sealed class CompileException : DwellException
{
    internal CompileException(string message) : base(Status.Compile, message) { }
}

/// <summary>A driver call failed. The context is still usable.</summary>
public sealed class DriverException : DwellException
{
    internal DriverException(string message) : base(Status.Driver, message) { }
}

/// <summary>The GPU is unusable until the process restarts.</summary>
public sealed class DeviceLostException : DwellException
{
    internal DeviceLostException(string message) : base(Status.DeviceLost, message) { }
}

/// <summary>The feed is finished, and takes no more frames.</summary>
public sealed class FeedFinishedException : DwellException
{
    internal FeedFinishedException(string message) : base(Status.End, message) { }
}

/// <summary>A kernel, a device pointer or a stream was asked of the CPU.</summary>
public sealed class NeedsGpuException : DwellException
{
    internal NeedsGpuException(string message) : base(Status.NeedsGpu, message) { }
}

/// <summary>The device or the kernel cannot take this grid, block or shared memory.</summary>
public sealed class LaunchException : DwellException
{
    internal LaunchException(string message) : base(Status.Launch, message) { }
}

/// <summary>With DWELL_DEBUG=1: a kernel wrote outside a buffer.</summary>
public sealed class OverrunException : DwellException
{
    internal OverrunException(string message) : base(Status.Overrun, message) { }
}

/// <summary>A run's result cannot be right: a sum overflowed, or a table is too short.</summary>
public sealed class ResultException : DwellException
{
    internal ResultException(string message, long? tag) : base(Status.Result, message) => Tag = tag;

    /// <summary>The tag of the feed's frame that failed, or null if it was no such frame.</summary>
    public long? Tag { get; }
}

/// <summary>The call was cancelled. Its frame does not count, and its outputs may be partly written.</summary>
public sealed class InterruptedException : DwellException
{
    internal InterruptedException(string message) : base(Status.Interrupted, message) { }
}

/// <summary>A kernel's result depends on the order of its threads.</summary>
public sealed class RaceException : DwellException
{
    internal RaceException(string message) : base(Status.Race, message) { }
}
