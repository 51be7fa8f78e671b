// Generated from dwell.h by scripts/generate_dotnet.py. Do not edit.
namespace Dwell;

/// <summary>What a native call returned.</summary>
public enum Status
{
    /// <summary>DWELL_OK.</summary>
    Ok = 0,

    /// <summary>DWELL_ERROR_ARGUMENT: a null pointer, an unknown name, a number out of range.</summary>
    Argument = 7001,

    /// <summary>DWELL_ERROR_HANDLE: a zero, released, foreign or wrong-kind handle.</summary>
    Handle = 7002,

    /// <summary>DWELL_ERROR_TYPE: host memory or a buffer has the wrong sample type.</summary>
    Type = 7003,

    /// <summary>DWELL_ERROR_SIZE: a byte count or stride does not fit what it has to hold.</summary>
    Size = 7004,

    /// <summary>DWELL_ERROR_SHAPE: wrong axes, or a wrong extent.</summary>
    Shape = 7005,

    /// <summary>DWELL_ERROR_PIPELINE: pipeline text is wrong, or does not suit its input.</summary>
    Pipeline = 7006,

    /// <summary>DWELL_ERROR_UNSET: a $value, an @input, a kernel or its argument is missing.</summary>
    Unset = 7007,

    /// <summary>DWELL_ERROR_MEMORY: out of device or host memory, or over the pool's cap.</summary>
    Memory = 7008,

    /// <summary>DWELL_ERROR_NO_DEVICE: the device, its driver or NVRTC is missing or too old.</summary>
    NoDevice = 7009,

    /// <summary>DWELL_ERROR_COMPILE: NVRTC refused a kernel.</summary>
    Compile = 7010,

    /// <summary>DWELL_ERROR_DRIVER: a driver call failed; the context is still usable.</summary>
    Driver = 7011,

    /// <summary>DWELL_ERROR_DEVICE_LOST: the GPU is unusable until the process restarts.</summary>
    DeviceLost = 7012,

    /// <summary>DWELL_ERROR_FORKED: the GPU, or this handle, stayed with the parent process.</summary>
    Forked = 7013,

    /// <summary>DWELL_TIMEOUT: a feed had no room, or no frame, in time.</summary>
    Timeout = 7014,

    /// <summary>DWELL_END: a finished feed has given its last frame, and takes no more.</summary>
    End = 7015,

    /// <summary>DWELL_ERROR_NEEDS_GPU: a kernel, a device pointer or a stream was asked of the CPU.</summary>
    NeedsGpu = 7016,

    /// <summary>DWELL_ERROR_LAUNCH: the device or the kernel cannot take this grid, block or shared memory.</summary>
    Launch = 7017,

    /// <summary>DWELL_ERROR_OVERRUN: with DWELL_DEBUG=1: a kernel wrote outside a buffer.</summary>
    Overrun = 7018,

    /// <summary>DWELL_ERROR_RESULT: a run's result cannot be right: a sum overflowed, or a table is too short.</summary>
    Result = 7019,

    /// <summary>DWELL_ERROR_INTERRUPTED: the thread's interrupt check ended the call.</summary>
    Interrupted = 7020,

    /// <summary>DWELL_ERROR_RACE: a kernel's result depends on the order of its threads.</summary>
    Race = 7021,

    /// <summary>DWELL_ERROR_INTERNAL: a fault in dwell.</summary>
    Internal = 7099,
}

/// <summary>The type of one sample.</summary>
public enum SampleType
{
    /// <summary>DWELL_U8.</summary>
    U8 = 1,

    /// <summary>DWELL_U16.</summary>
    U16 = 2,

    /// <summary>DWELL_I16.</summary>
    I16 = 3,

    /// <summary>DWELL_I32.</summary>
    I32 = 4,

    /// <summary>DWELL_U32.</summary>
    U32 = 5,

    /// <summary>DWELL_F32.</summary>
    F32 = 6,

    /// <summary>DWELL_F64.</summary>
    F64 = 7,

    /// <summary>DWELL_I8.</summary>
    I8 = 8,

    /// <summary>DWELL_F16: IEEE binary16.</summary>
    F16 = 9,

    /// <summary>DWELL_I64.</summary>
    I64 = 10,
}

/// <summary>What an output of a pipeline holds.</summary>
public enum OutputKind
{
    /// <summary>DWELL_OUTPUT_IMAGE.</summary>
    Image = 1,

    /// <summary>DWELL_OUTPUT_NUMBER: 1x1, with a number in each channel, as from mean.</summary>
    Number = 2,

    /// <summary>DWELL_OUTPUT_ROW: one row, as from histogram.</summary>
    Row = 3,

    /// <summary>DWELL_OUTPUT_TABLE: a row for each object, or for each of some other things; see "limits".</summary>
    Table = 4,
}

/// <summary>What a push does when the feed is full.</summary>
public enum FullFeedPolicy
{
    /// <summary>DWELL_FULL_WAIT: the default: it waits for a pop, or times out.</summary>
    Wait = 0,

    /// <summary>DWELL_FULL_DROP_OLDEST: it drops the oldest frame not yet started; depth must be 2 or more.</summary>
    DropOldest = 1,
}

/// <summary>What a kernel's stride argument counts.</summary>
public enum StrideUnit
{
    /// <summary>DWELL_STRIDE_BYTES.</summary>
    Bytes = 1,

    /// <summary>DWELL_STRIDE_ELEMENTS: of the pointer's type.</summary>
    Elements = 2,
}

/// <summary>What the handle of a __global__ function is.</summary>
public enum CudaHandleKind
{
    /// <summary>DWELL_CUDA_FUNCTION: a CUfunction of the context's GPU, as from cudaGetFuncBySymbol.</summary>
    Function = 1,

    /// <summary>DWELL_CUDA_KERNEL: a CUkernel, as from cudaGetKernel, which suits every GPU.</summary>
    Kernel = 2,
}
