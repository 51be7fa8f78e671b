using System;
using System.Linq;

namespace Dwell.Interop;

// How .NET's arrays hold a shape. The library sees only an address and a byte count, and a transposed array has the
// right number of bytes. An element is a sample, or an integer that is a whole pixel of several integer channels.
internal static class Arrays
{
    public static Sample ElementOf(Array array) => Sample.Of(array.GetType().GetElementType()!);

    public static int[] LengthsOf(Array array) => Enumerable.Range(0, array.Rank).Select(array.GetLength).ToArray();

    public static bool Takes(this Shape shape, Sample element) => element.Type == shape.Type || IsPixel(element, shape);

    public static void RequireElements(Array array, Shape shape, string name)
    {
        Sample element = ElementOf(Require.NotNull(array, name));
        if (!shape.Takes(element))
            throw new SampleTypeException($"{name} holds {element.Type}, which is no sample or pixel of {shape}");
    }

    public static T[,] Fitting<T>(T[,] array, Shape shape, string name) where T : unmanaged
    {
        RequireLengths(Require.NotNull(array, name), shape, name);
        return array;
    }

    // The library counts the elements of a flat array. Any other may leave out axes of length 1.
    public static void RequireLengths(Array array, Shape shape, string name)
    {
        if (array.Rank == 1) return;
        int[] given = LengthsOf(array);
        long[] wanted = Lengths(shape, ElementOf(array), array.Rank);
        int matched = 0;
        bool Accounted(long length)
        {
            bool isNext = matched < given.Length && given[matched] == length;
            if (isNext) ++matched;
            return isNext || length == 1;
        }
        if (wanted.All(Accounted) && matched == given.Length) return;
        string remedy = shape.IsImage && array.Rank == 2
            ? "the first index is the row, and the second is x * channels + channel"
            : "for another order, name the axes with a HostArray";
        throw new ShapeException(
            $"{name} is [{string.Join(", ", given)}], but {shape} needs [{string.Join(", ", wanted)}]: {remedy}");
    }

    public static Shape ShapeOf<T>(T[,] array, int channels, string name) where T : unmanaged
    {
        int columns = Require.NotNull(array, name).GetLength(1);
        if (channels > 0 && columns % channels == 0)
            return Shape.Of<T>(columns / channels, array.GetLength(0), channels);
        throw new ShapeException($"{name} has rows of {columns} samples, which are not pixels of {channels} channels");
    }

    public static T[] NewArray<T>(this Shape shape) where T : unmanaged =>
        new T[shape.Samples / (IsPixel(Sample.Of(typeof(T)), shape) ? shape.Channels : 1)];

    public static T[,] NewArray2D<T>(this Shape shape) where T : unmanaged
    {
        long[] lengths = Lengths(shape, Sample.Of(typeof(T)), rank: 2);
        return lengths.Length == 2
            ? new T[lengths[0], lengths[1]]
            : throw new ShapeException($"{shape} does not have two axes; use ToArray or ToArrayND");
    }

    public static Array NewArrayND(this Shape shape) =>
        Array.CreateInstance(Sample.Of(shape.Type).Element, shape.NativeExtents);

    private static long[] Lengths(Shape shape, Sample element, int rank)
    {
        if (IsPixel(element, shape)) return shape.NativeExtents.Take(shape.Rank - 1).ToArray();
        return shape.IsImage && rank == 2 ? [shape.Height, (long)shape.Width * shape.Channels] : shape.NativeExtents;
    }

    private static bool IsPixel(Sample element, Shape shape) =>
        shape.Channels > 1 && shape.Axes[shape.Rank - 1] == 'c' && element.IsInteger &&
        Sample.Of(shape.Type) is { IsInteger: true } sample && element.Bytes == sample.Bytes * shape.Channels;
}
