using System;
using System.Runtime.InteropServices;

namespace Dwell.Interop;

// A HostArray as the long forms of dwell.h take it. A .NET array stays pinned until this is disposed.
internal sealed class LentArray(Shape shape, long[]? strides, HostMemory memory) : IDisposable
{
    private GCHandle _pin;

    public LentArray(Shape shape, long[]? strides, Array array) : this(shape, strides, default(HostMemory))
    {
        Bytes = array.LongLength * Arrays.ElementOf(array).Bytes;
        _pin = GCHandle.Alloc(array, GCHandleType.Pinned);
        Pointer = _pin.AddrOfPinnedObject();
    }

    public Shape Shape => shape;

    public SampleType Type => shape.Type;

    public string Axes => shape.Axes;

    public long[] Extents => shape.NativeExtents;

    public long[]? Strides => strides;

    public int Rank => shape.Rank;

    public IntPtr Pointer { get; } = memory.Pointer;

    public long Bytes { get; } = memory.Bytes;

    public void Dispose()
    {
        if (_pin.IsAllocated) _pin.Free();
    }
}
