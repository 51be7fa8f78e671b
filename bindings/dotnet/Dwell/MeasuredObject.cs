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

    internal static MeasuredObject[] Read(DwellObject owner, Func<ulong> handle, string? output)
    {
        long Fill(IntPtr start, long room)
        {
            long found = 0;
            owner.Check(() => Native.dwell_objects_read(
                handle(), output, SampleType.F64, start, room * sizeof(MeasuredObject), out found));
            return found;
        }

        var list = new MeasuredObject[Fill(IntPtr.Zero, 0)];
        if (list.Length == 0) return list;
        long count;
        fixed (MeasuredObject* first = list) count = Fill((IntPtr)first, list.LongLength);
        Array.Resize(ref list, (int)count);
        return list;
    }
}
