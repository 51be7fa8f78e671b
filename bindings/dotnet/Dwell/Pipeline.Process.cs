using System;
using Dwell.Interop;

namespace Dwell;

// The runs from host memory to host memory.
public sealed unsafe partial class Pipeline
{
    /// <summary>Runs from host memory to host memory, which may overlap.</summary>
    /// <typeparam name="TIn">The source's sample.</typeparam>
    /// <typeparam name="TOut">The result's sample. Nothing is converted to it.</typeparam>
    public void Process<TIn, TOut>(HostMemory source, HostMemory destination, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged =>
        Check(() => Native.dwell_process(
            Handle, Shape.TypeOf<TIn>(), width, height, channels, source.Pointer, source.Bytes, source.Stride,
            Shape.TypeOf<TOut>(), destination.Pointer, destination.Bytes, destination.Stride));

    /// <summary>Runs from one array of packed rows to another, or to the same.</summary>
    public void Process<TIn, TOut>(TIn[] source, TOut[] destination, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = Require.NotNull(source, nameof(source)))
        fixed (TOut* to = Require.NotNull(destination, nameof(destination)))
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.LongLength), HostMemory.Of(to, destination.LongLength),
                width, height, channels);
        }
    }

    /// <summary>Runs between flat arrays whose elements may be whole pixels, as uint is of four bytes.</summary>
    public void Process<TIn, TOut>(Shape input, TIn[] source, TOut[] destination)
        where TIn : unmanaged where TOut : unmanaged =>
        Process(new HostArray(input, Require.NotNull(source, nameof(source))), destination);

    /// <summary>Runs between arrays of any rank and order, which may overlap.</summary>
    /// <param name="source">It must have its axes named.</param>
    /// <param name="destination">If its axes are not named, they are those that <see cref="Prepare"/> tells.</param>
    public void Process(HostArray source, HostArray destination)
    {
        using LentArray from = HostArray.Lend(
            source,
            () => throw new DwellArgumentException("source has no axes; pass new HostArray(array, \"zyx\"), say"),
            nameof(source));
        using LentArray to = HostArray.Lend(destination, () => Prepare(from.Shape), nameof(destination));
        Check(() => Native.dwell_process_array(
            Handle, from.Type, from.Axes, from.Extents, from.Strides, from.Rank, from.Pointer, from.Bytes,
            to.Type, to.Axes, to.Extents, to.Strides, to.Rank, to.Pointer, to.Bytes));
    }

    /// <summary>Runs on an array of any rank, and gives a new one with a dimension for each of its axes.</summary>
    /// <param name="source">The input.</param>
    /// <param name="axes">A letter for each of its dimensions, such as "zyx".</param>
    /// <param name="resultAxes">The order of the result, or null for the input's.</param>
    public Array Process(Array source, string axes, string? resultAxes = null)
    {
        var input = new HostArray(source, axes);
        Shape shape = Prepare(input.Shape!.Value, null, resultAxes);
        Array result = shape.NewArrayND();
        Process(input, new HostArray(shape, result));
        return result;
    }

    /// <summary>Runs between arrays that are indexed [y, x * channels + channel].</summary>
    public void Process<TIn, TOut>(TIn[,] source, TOut[,] destination, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        Shape input = Arrays.ShapeOf(source, channels, nameof(source));
        Process(source, input, Arrays.Fitting(destination, Prepare(input), nameof(destination)));
    }

#if NET
    /// <summary>Runs between spans. A stride is in bytes, and 0 means packed rows.</summary>
    public void Process<TIn, TOut>(
        ReadOnlySpan<TIn> source, Span<TOut> destination, int width, int height, int channels = 1,
        long sourceStride = 0, long destinationStride = 0)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = source)
        fixed (TOut* to = destination)
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.Length, sourceStride),
                HostMemory.Of(to, destination.Length, destinationStride),
                width, height, channels);
        }
    }
#endif

    /// <summary>Runs on an array of packed rows, and gives the result in a new one.</summary>
    public TOut[] Process<TIn, TOut>(TIn[] source, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        TOut[] result = Prepare(Shape.Of<TIn>(width, height, channels)).NewArray<TOut>();
        Process(source, result, width, height, channels);
        return result;
    }

    /// <summary>Runs on an array that is indexed [y, x * channels + channel], and gives a new one.</summary>
    public TOut[,] Process<TIn, TOut>(TIn[,] source, int channels = 1) where TIn : unmanaged where TOut : unmanaged
    {
        Shape input = Arrays.ShapeOf(source, channels, nameof(source));
        TOut[,] result = Prepare(input).NewArray2D<TOut>();
        Process(source, input, result);
        return result;
    }

    private void Process<TIn, TOut>(TIn[,] source, Shape input, TOut[,] destination)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = source)
        fixed (TOut* to = destination)
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.LongLength), HostMemory.Of(to, destination.LongLength),
                input.Width, input.Height, input.Channels);
        }
    }
}
