using System;

namespace Dwell.Interop;

// The checks that the library cannot make, since it sees only an address and a byte count.
internal static class Require
{
    public static T NotNull<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

    public static T[] Elements<T>(T[] array, Shape shape, string name) where T : unmanaged => shape.Takes<T>()
        ? NotNull(array, name)
        : throw new SampleTypeException($"{name} holds {Shape.TypeOf<T>()}, which is no sample or pixel of {shape}");

    // A transposed array has the right number of bytes.
    public static T[,] Fitting<T>(T[,] array, Shape shape, string name) where T : unmanaged
    {
        int rows = NotNull(array, name).GetLength(0);
        int columns = array.GetLength(1);
        if (rows == shape.Height && columns == shape.RowElements<T>()) return array;
        throw new ShapeException(
            $"{name} is [{rows}, {columns}], but {shape} needs [{shape.Height}, {shape.RowElements<T>()}]: " +
            "the first index is the row, and the second is x * channels + channel");
    }

    public static Shape ShapeOf<T>(T[,] array, int channels, string name) where T : unmanaged
    {
        int columns = NotNull(array, name).GetLength(1);
        if (channels > 0 && columns % channels == 0)
            return Shape.Of<T>(columns / channels, array.GetLength(0), channels);
        throw new ShapeException($"{name} has rows of {columns} samples, which are not pixels of {channels} channels");
    }

    // Rounded up, so that a short wait is not a poll.
    public static int Milliseconds(TimeSpan timeout)
    {
        if (timeout == System.Threading.Timeout.InfiniteTimeSpan) return -1;
        if (timeout >= TimeSpan.Zero && timeout.TotalMilliseconds <= int.MaxValue)
            return (int)Math.Ceiling(timeout.TotalMilliseconds);
        throw new ArgumentOutOfRangeException(
            nameof(timeout), timeout, "A timeout is from zero to 24 days, or Timeout.InfiniteTimeSpan.");
    }
}
