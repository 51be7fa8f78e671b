using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>An array on a context's device. It starts as zeros.</summary>
/// <typeparam name="T">The sample: byte, sbyte, ushort, short, uint, int, long, Half, float or double.</typeparam>
public sealed unsafe class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    /// <summary>Creates a buffer of 1 to 4 interleaved channels, with packed rows.</summary>
    /// <exception cref="DeviceMemoryException">There is no room, even with forgotten objects reclaimed.</exception>
    public DeviceBuffer(Context context, int width, int height = 1, int channels = 1)
        : this(context, Shape.Of<T>(width, height, channels)) { }

    /// <summary>Creates an array, packed in the order of its axes, as in (context, "zyx", 30, 480, 640).</summary>
    /// <exception cref="DeviceMemoryException">There is no room, even with forgotten objects reclaimed.</exception>
    public DeviceBuffer(Context context, string axes, params int[] extents)
        : this(context, Shape.Of<T>(axes, extents)) { }

    internal DeviceBuffer(Context context, Shape shape)
        : base(context, Allocate(Require.NotNull(context, nameof(context)), shape), shape) { }

    internal DeviceBuffer(Context context, NativeHandle handle, Shape shape, DeviceBuffer<T>? parent)
        : base(context, handle, shape) => Parent = parent;

    /// <summary>The buffer that this is a view of, or null. A view keeps it from being reclaimed.</summary>
    public DeviceBuffer<T>? Parent { get; }

    /// <summary>A rectangle that shares this buffer's memory, and keeps that alive.</summary>
    public DeviceBuffer<T> View(int x, int y, int width, int height) => new(
        Context,
        Context.Create((out ulong view) => Native.dwell_buffer_view(Handle, x, y, width, height, out view)),
        Shape.Part("yx", height, width),
        this);

    /// <summary>A view of a part along some axes, and of all along the others. It has this buffer's axes.</summary>
    public DeviceBuffer<T> View(string axes, int[] starts, int[] extents)
    {
        Require.OneForEachAxis(axes, starts, nameof(starts));
        Require.OneForEachAxis(axes, extents, nameof(extents));
        NativeHandle handle = Context.Create((out ulong view) => Native.dwell_buffer_view_array(
            Handle, axes, Shape.Widened(starts), Shape.Widened(extents), axes.Length, out view));
        return new(Context, handle, Shape.Part(axes, extents), this);
    }

    /// <summary>A view of a part along one axis: a frame, some slices or a channel.</summary>
    public DeviceBuffer<T> Slice(char axis, int start, int length = 1) => View($"{axis}", [start], [length]);

    /// <summary>Copies from a flat array, packed in the order of the axes.</summary>
    public void Upload(T[] source)
    {
        fixed (T* first = Require.NotNull(source, nameof(source))) Upload(HostMemory.Of(first, source.LongLength));
    }

    /// <summary>Copies from an array of two axes. An image is indexed [y, x * channels + channel].</summary>
    public void Upload(T[,] source)
    {
        fixed (T* first = Arrays.Fitting(source, Shape, nameof(source)))
            Upload(HostMemory.Of(first, source.LongLength));
    }

    /// <summary>Copies to a flat array, packed in the order of the axes.</summary>
    public void Download(T[] destination)
    {
        fixed (T* first = Require.NotNull(destination, nameof(destination)))
            Download(HostMemory.Of(first, destination.LongLength));
    }

    /// <summary>Copies to an array of two axes. An image is indexed [y, x * channels + channel].</summary>
    public void Download(T[,] destination)
    {
        fixed (T* first = Arrays.Fitting(destination, Shape, nameof(destination)))
            Download(HostMemory.Of(first, destination.LongLength));
    }

#if NET
    /// <summary>Copies from rows that are <paramref name="strideBytes"/> apart, or packed if that is 0.</summary>
    public void Upload(ReadOnlySpan<T> source, long strideBytes = 0)
    {
        fixed (T* first = source) Upload(HostMemory.Of(first, source.Length, strideBytes));
    }

    /// <summary>Copies to rows that are <paramref name="strideBytes"/> apart, or packed if that is 0.</summary>
    public void Download(Span<T> destination, long strideBytes = 0)
    {
        fixed (T* first = destination) Download(HostMemory.Of(first, destination.Length, strideBytes));
    }
#endif

    /// <summary>Copies to a new flat array, packed in the order of the axes.</summary>
    public T[] ToArray()
    {
        T[] array = Shape.NewArray<T>();
        Download(array);
        return array;
    }

    /// <summary>Copies to a new array of two axes. An image is indexed [y, x * channels + channel].</summary>
    public T[,] ToArray2D()
    {
        T[,] array = Shape.NewArray2D<T>();
        Download(array);
        return array;
    }

    private static NativeHandle Allocate(Context context, Shape shape) => context.Create(
        (out ulong buffer) => shape.IsShortForm
            ? Native.dwell_buffer_create(
                context.Handle, shape.Type, shape.Width, shape.Height, shape.Channels, out buffer)
            : Native.dwell_buffer_create_array(
                context.Handle, shape.Type, shape.Axes, shape.NativeExtents, shape.Rank, out buffer),
        shape.Bytes);
}
