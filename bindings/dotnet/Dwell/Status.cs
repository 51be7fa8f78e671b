namespace Dwell;

/// <summary>What a native call returned. The numbers are those of dwell.h.</summary>
public enum Status
{
    /// <summary>The call succeeded.</summary>
    Ok = 0,

    /// <summary>A name is unknown, or a number is out of range.</summary>
    Argument = 7001,

    /// <summary>A handle is stale or foreign, or wrapped memory has been released.</summary>
    Handle = 7002,

    /// <summary>Host memory, a buffer or a kernel argument has the wrong type.</summary>
    Type = 7003,

    /// <summary>A length or stride does not fit what it has to hold.</summary>
    Size = 7004,

    /// <summary>A width, height or channel count is wrong.</summary>
    Shape = 7005,

    /// <summary>Pipeline text is wrong, or does not suit its input.</summary>
    Pipeline = 7006,

    /// <summary>A $value, an @input, a kernel or its argument is missing.</summary>
    Unset = 7007,

    /// <summary>Device or pinned memory has run out, or the pool's cap is reached.</summary>
    Memory = 7008,

    /// <summary>The device, its driver or NVRTC is missing or too old.</summary>
    NoDevice = 7009,

    /// <summary>NVRTC refused a kernel. The message has the compiler's log.</summary>
    Compile = 7010,

    /// <summary>A driver call failed. The context is still usable.</summary>
    Driver = 7011,

    /// <summary>The GPU is unusable until the process restarts.</summary>
    DeviceLost = 7012,

    /// <summary>The handle or the GPU belongs to the parent process.</summary>
    Forked = 7013,

    /// <summary>A feed had no room, or no frame, in time. This is never thrown.</summary>
    Timeout = 7014,

    /// <summary>The feed is finished, and takes no more frames.</summary>
    End = 7015,

    /// <summary>A kernel, a device pointer or a stream was asked of the CPU.</summary>
    NeedsGpu = 7016,

    /// <summary>The device or the kernel cannot take this grid, block or shared memory.</summary>
    Launch = 7017,

    /// <summary>With DWELL_DEBUG=1: a kernel wrote outside a buffer.</summary>
    Overrun = 7018,

    /// <summary>A run's result cannot be right: a sum overflowed, or a table is too short.</summary>
    Result = 7019,

    /// <summary>The thread's interrupt check ended the call.</summary>
    Interrupted = 7020,

    /// <summary>A kernel's result depends on the order of its threads.</summary>
    Race = 7021,

    /// <summary>A fault in dwell.</summary>
    Internal = 7099,
}
