using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>A frame that was popped. Its outputs can be read, any number of times, until the next is popped.</summary>
/// <remarks>
/// Each method takes an output's name, or null for the result. Its type argument must be that output's sample.
/// </remarks>
public sealed unsafe class FeedFrame
{
    private readonly Feed _feed;

    internal FeedFrame(Feed feed, long tag) => (_feed, Tag) = (feed, tag);

    /// <summary>The tag that the frame was pushed with.</summary>
    public long Tag { get; }

    // The library would read the later frame without a word.
    private ulong FeedHandle => _feed.Popped == this
        ? _feed.Handle
        : throw new InvalidOperationException($"The frame with the tag {Tag} has gone: a later one has been popped.");

    /// <summary>Copies an output to host memory.</summary>
    public void Read<T>(HostMemory destination, string? output = null) where T : unmanaged => _feed.Check(() =>
        Native.dwell_feed_read(
            FeedHandle, output, Shape.TypeOf<T>(), destination.Pointer, destination.Bytes, destination.Stride));

    /// <summary>Copies an output to an array of packed rows.</summary>
    public void Read<T>(T[] destination, string? output = null) where T : unmanaged
    {
        fixed (T* first = Require.NotNull(destination, nameof(destination)))
            Read<T>(HostMemory.Of(first, destination.LongLength), output);
    }

    /// <summary>Copies an output to an array that is indexed [y, x * channels + channel].</summary>
    public void Read<T>(T[,] destination, string? output = null) where T : unmanaged
    {
        fixed (T* first = Arrays.Fitting(destination, _feed.GetOutputShape(output), nameof(destination)))
            Read<T>(HostMemory.Of(first, destination.LongLength), output);
    }

    /// <summary>Copies an output to an array of any rank, with its extents.</summary>
    public void Read(HostArray destination, string? output = null)
    {
        using LentArray host = HostArray.Lend(destination, () => _feed.GetOutputShape(output), nameof(destination));
        _feed.Check(() => Native.dwell_feed_read_array(
            FeedHandle, output, host.Type, host.Axes, host.Extents, host.Strides, host.Rank, host.Pointer, host.Bytes));
    }

    /// <summary>Copies an output to a new array with a dimension for each axis. Cast it, as to float[,,].</summary>
    public Array ToArrayND(string? output = null)
    {
        Array array = _feed.GetOutputShape(output).NewArrayND();
        Read(array, output);
        return array;
    }

    /// <summary>Copies an output to a new array of packed rows.</summary>
    public T[] ToArray<T>(string? output = null) where T : unmanaged
    {
        T[] array = _feed.GetOutputShape(output).NewArray<T>();
        Read(array, output);
        return array;
    }

    /// <summary>Copies an output to a new array that is indexed [y, x * channels + channel].</summary>
    public T[,] ToArray2D<T>(string? output = null) where T : unmanaged
    {
        T[,] array = _feed.GetOutputShape(output).NewArray2D<T>();
        Read(array, output);
        return array;
    }

    /// <summary>A list of objects. See <see cref="Pipeline.ListObjects"/>.</summary>
    public MeasuredObject[] GetObjects(string? output = null) => MeasuredObject.Read(_feed, () => FeedHandle, output);

    /// <summary>Any one column of that list, such as "perimeter": a number for each object.</summary>
    public double[] GetObjectColumn(string column, string? output = null) =>
        MeasuredObject.ReadColumn(_feed, () => FeedHandle, output, column);

    /// <summary>Lends an output, with packed rows, until the next frame is popped or the feed is released.</summary>
    /// <remarks>An address does not keep the feed alive, so hold on to it meanwhile.</remarks>
    public HostMemory Borrow(string? output = null)
    {
        ulong address = 0;
        long bytes = 0;
        _feed.Check(() => Native.dwell_feed_borrow(FeedHandle, output, out address, out bytes));
        return new HostMemory(new IntPtr((long)address), bytes);
    }

#if NET
    /// <summary>Copies an output to rows that are <paramref name="strideBytes"/> apart. 0 means packed.</summary>
    public void Read<T>(Span<T> destination, string? output = null, long strideBytes = 0) where T : unmanaged
    {
        fixed (T* first = destination) Read<T>(HostMemory.Of(first, destination.Length, strideBytes), output);
    }

    /// <inheritdoc cref="Borrow(string)"/>
    public ReadOnlySpan<T> Borrow<T>(string? output = null) where T : unmanaged
    {
        Shape shape = _feed.GetOutputShape(output);
        if (shape.Takes(Sample.Of(typeof(T)))) return Borrow(output).AsSpan<T>();
        throw new SampleTypeException($"the output is {shape.Type}, but was borrowed as {Shape.TypeOf<T>()}");
    }
#endif
}
