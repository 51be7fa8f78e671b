using System;
using System.Runtime.InteropServices;
using Dwell.Interop;

namespace Dwell;

/// <summary>An object in an image of labels. See <see cref="Pipeline.ListObjects"/>.</summary>
[StructLayout(LayoutKind.Sequential)]
public unsafe struct MeasuredObject
{
    private fixed double _columns[10];

    /// <summary>The label of its pixels.</summary>
    public readonly long Label => (long)_columns[0];

    /// <summary>The number of its pixels.</summary>
    public readonly int Area => (int)_columns[1];

    /// <summary>The least x.</summary>
    public readonly int Left => (int)_columns[2];

    /// <summary>The least y.</summary>
    public readonly int Top => (int)_columns[3];

    /// <summary>The width of the bounding box.</summary>
    public readonly int Width => (int)_columns[4];

    /// <summary>The height of the bounding box.</summary>
    public readonly int Height => (int)_columns[5];

    /// <summary>The centroid's x.</summary>
    public readonly double X => _columns[6];

    /// <summary>The centroid's y.</summary>
    public readonly double Y => _columns[7];

    /// <summary>The mean intensity, or NaN if the pipeline names none.</summary>
    public readonly double Mean => _columns[8];

    private delegate Status Reader(IntPtr start, long bytes, out long count);

    internal static MeasuredObject[] Read(DwellObject owner, Func<ulong> handle, string? output) =>
        Read<MeasuredObject>(owner, (IntPtr start, long bytes, out long count) =>
            Native.dwell_objects_read(handle(), output, SampleType.F64, start, bytes, out count));

    internal static double[] ReadColumn(DwellObject owner, Func<ulong> handle, string? output, string column) =>
        Read<double>(owner, (IntPtr start, long bytes, out long count) =>
            Native.dwell_objects_read_column(handle(), output, column, SampleType.F64, start, bytes, out count));

    private static T[] Read<T>(DwellObject owner, Reader read) where T : unmanaged
    {
        long Fill(IntPtr start, long room)
        {
            long found = 0;
            owner.Check(() => read(start, room * sizeof(T), out found));
            return found;
        }

        var list = new T[Fill(IntPtr.Zero, 0)];
        if (list.Length == 0) return list;
        long count;
        fixed (T* first = list) count = Fill((IntPtr)first, list.LongLength);
        Array.Resize(ref list, (int)count);
        return list;
    }
}
