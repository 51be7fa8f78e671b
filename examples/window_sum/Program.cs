// window_sum [DEVICE DEVICE]: filters a small int image again and again, on two devices in turn.
//
// Any device can be opened at any time, no error path frees anything by hand, and a call gives an array.
using System;
using Dwell;

const int Width = 200, Height = 8, Window = 50, Offset = 10, Calls = 10_000, WarmUp = 1000;

// Each sum is of 50 samples of a row, and starts 10 to the left of its own. 0 to 255 in, 0 to 12750 out.
string text = $"box_sum({Window}, 1, anchor=[{Offset}, 0], border=constant)";
var image = new int[Height, Width];
var random = new Random(5);

try
{
    using var first = new Context(args.Length > 0 ? args[0] : "cpu");
    using var onFirst = new Pipeline(first, text);
    Filter(onFirst);

    using var second = new Context(args.Length > 1 ? args[1] : "auto");
    using var onSecond = new Pipeline(second, text);

    string Usage() => $"{Counters(first)}; {Counters(second)}";
    string usage = "";
    long heap = 0, resident = 0;
    for (int call = 0; call < Calls; ++call)
    {
        if (call == WarmUp) (usage, heap, resident) = (Usage(), GC.GetTotalMemory(true), Environment.WorkingSet);
        Filter(call % 2 == 0 ? onFirst : onSecond);
        if (call % 100 == 0) GC.Collect(); // so that garbage does not pass for growth
    }
    heap = GC.GetTotalMemory(true) - heap;
    resident = Environment.WorkingSet - resident;

    Console.WriteLine($"{Calls} calls on {first.Id} and {second.Id} in turn: every sum is exact");
    Console.WriteLine($"after {WarmUp}: {usage}\nat the end: {Usage()}");
    Console.WriteLine($"the heap grew by {heap / 1024} KiB, and the process by {resident / 1024} KiB");
    return usage == Usage() && heap < 256 << 10 && resident < 8 << 20 ? 0 : 1;
}
catch (DwellException error)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

void Filter(Pipeline pipeline)
{
    for (int y = 0; y < Height; ++y)
        for (int x = 0; x < Width; ++x) image[y, x] = y == 0 ? 255 : random.Next(256);

    int[,] sums = pipeline.Process<int, int>(image);

    for (int y = 0; y < Height; ++y)
    {
        int Sample(int x) => x >= 0 && x < Width ? image[y, x] : 0;
        for (int x = -Window, sum = 0; x < Width; ++x)
        {
            sum += Sample(x - Offset + Window - 1) - Sample(x - Offset - 1);
            if (x >= 0 && sums[y, x] != sum) throw new InvalidOperationException($"({x}, {y}) should be {sum}");
        }
    }
}

static string Counters(Context context) =>
    $"{context.GetCounter("live_handles")} handles, {context.GetCounter("driver_allocations")} allocations, " +
    $"{context.GetCounter("bytes_reserved") + context.GetCounter("pinned_bytes_reserved")} bytes";
