using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Dwell.Interop;

namespace Dwell;

/// <summary>One device, with its memory pool and its order of work. Any number may be open.</summary>
/// <remarks>Disposing it waits for its work, and releases everything that was made from it.</remarks>
public sealed class Context : DwellObject
{
    /// <summary>Opens a device.</summary>
    /// <param name="device">
    /// "cpu", "cuda", "cuda:N", or "auto": DWELL_DEVICE if that is set, else the first usable GPU, else the CPU.
    /// </param>
    /// <exception cref="NoDeviceException">A GPU was asked for, and cannot be used.</exception>
    public Context(string device = "auto") : base(Open(device)) { }

    internal delegate Status Creation(out ulong handle);

    /// <summary>The device: "cpu" or "cuda:N".</summary>
    public string Id => Info("id");

    /// <summary>The device's name.</summary>
    public string Name => Info("name");

    /// <summary>Why this device was taken.</summary>
    public string Reason => Info("reason");

    /// <summary>Empty, unless "auto" took the CPU although a GPU is there. It then says why, for the user.</summary>
    public string Fallback => Info("fallback");

    /// <summary>The context's cudaStream_t.</summary>
    /// <exception cref="NeedsGpuException">The context is on the CPU.</exception>
    public IntPtr Stream
    {
        get
        {
            ulong stream = 0;
            Check(() => Native.dwell_context_stream(Handle, out stream));
            return new IntPtr((long)stream);
        }
    }

    /// <summary>Waits for the context's work. Results are right without it.</summary>
    public void Synchronize() => Check(() => Native.dwell_sync(Handle));

    /// <summary>Reads a counter of the C API, such as "live_handles", "bytes_in_use" or "compilations".</summary>
    public long GetCounter(string name)
    {
        long value = 0;
        Check(() => Native.dwell_counter(Handle, name, out value));
        return value;
    }

    /// <summary>Bounds the device memory that the context holds. 0 restores the default, all of it.</summary>
    public void SetPoolCap(long bytes) => Check(() => Native.dwell_pool_set_cap(Handle, bytes));

    /// <summary>Gives unused memory back until at most <paramref name="keepBytes"/> of it are left.</summary>
    public void TrimPool(long keepBytes = 0) => Check(() => Native.dwell_pool_trim(Handle, keepBytes));

    /// <summary>The context and what it owns, oldest first.</summary>
    public IReadOnlyList<LiveObject> GetLiveObjects() => LiveObject.List(this);

    /// <summary>Makes the context's later work wait for what is in a cudaStream_t now.</summary>
    public void OrderAfter(IntPtr stream) => Check(() => Native.dwell_order_after(Handle, (ulong)stream.ToInt64()));

    /// <summary>Makes later work in a cudaStream_t wait for what is in the context now.</summary>
    public void OrderBefore(IntPtr stream) => Check(() => Native.dwell_order_before(Handle, (ulong)stream.ToInt64()));

    internal NativeHandle Create(Creation creation, long bytes = 0, GCHandle pin = default)
    {
        ulong handle = 0;
        Check(() => creation(out handle));
        return new NativeHandle(handle, Epoch, bytes, pin);
    }

    private static NativeHandle Open(string device)
    {
        // A guess at the idle blocks and threads of a context, so that forgotten ones prompt a collection.
        const long Pressure = 1 << 20;
        Loader.Require();
        ulong handle = 0;
        int epoch = 0;
        Calls.Check(() => Epochs.Open(device, out handle, out epoch));
        return new NativeHandle(handle, epoch, Pressure);
    }

    private string Info(string key) => Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_context_info(Handle, key, text, room, out bytes));
}
