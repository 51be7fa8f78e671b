using System;

namespace Dwell.Interop;

// The checks that the library cannot make.
internal static class Require
{
    public static T NotNull<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

    public static void OneForEachAxis(string axes, Array numbers, string name, string unit = "numbers")
    {
        if (NotNull(numbers, name).Length == NotNull(axes, nameof(axes)).Length) return;
        throw new ShapeException($"{name} has {numbers.Length} {unit}, but needs one for each of '{axes}'");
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
