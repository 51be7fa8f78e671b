using System;
using System.Globalization;
using System.Text;

namespace Dwell.Interop;

internal delegate Status TextCall(byte[]? text, long textBytes, out long outBytes);

// Turns statuses into exceptions. A call is a delegate so that it can be repeated, and so that every wrapper that it
// mentions stays alive until it returns.
internal static class Calls
{
    private const int MessageBytes = 2048;

    // Other threads may fill the pool with new garbage each time, while the request is one that can never fit.
    private const int MostCollections = 64;

    // What a finalizer lets go of is found only by the collection after.
    private const int MostFruitlessCollections = 2;

    public static void Check(Func<Status> call)
    {
        Status status = Try(call);
        if (status != Status.Ok) throw Failure(status);
    }

    // A refused call changes nothing, so one that lacked memory is repeated while forgotten wrappers give some back.
    public static Status Try(Func<Status> call)
    {
        for (int collections = 0, fruitless = 0; ; ++collections)
        {
            long reclaimed = Reclaimer.Count;
            Status status = call();
            GC.KeepAlive(call);
            if (status != Status.Memory || collections == MostCollections || fruitless == MostFruitlessCollections)
                return status;
            Reclaimer.Collect();
            fruitless = Reclaimer.Count == reclaimed ? fruitless + 1 : 0;
        }
    }

    // The message belongs to the thread, so this comes straight after the call that failed.
    public static DwellException Failure(Status status)
    {
        var text = new byte[MessageBytes];
        _ = Native.dwell_last_error(text, text.Length);
        return DwellException.From(status, Decode(text));
    }

    // Of this thread's last failure.
    public static long? FailedTag()
    {
        var text = new byte[MessageBytes];
        _ = Native.dwell_last_error_part("tag", text, text.Length);
        return text[0] == 0 ? null : long.Parse(Decode(text), CultureInfo.InvariantCulture);
    }

    public static string RecentMessage(Status status)
    {
        var text = new byte[MessageBytes];
        return Native.dwell_recent_error(status, text, text.Length) == Status.Ok
            ? Decode(text)
            : throw new ArgumentOutOfRangeException(nameof(status), status, "This is not a status of dwell's.");
    }

    // A listing can grow between asking for its size and reading it.
    public static string Text(TextCall call)
    {
        while (true)
        {
            long bytes = 0;
            Check(() => call(null, 0, out bytes));
            var text = new byte[bytes + bytes / 8];
            Status status = Try(() => call(text, text.Length, out _));
            if (status == Status.Ok) return Decode(text);
            if (status != Status.Size) throw Failure(status);
        }
    }

    public static string[] Lines(string text)
    {
        if (text.Length == 0) return [];
        return (text[text.Length - 1] == '\n' ? text.Remove(text.Length - 1) : text).Split('\n');
    }

    public static string Decode(byte[] text) => Encoding.UTF8.GetString(text, 0, Array.IndexOf(text, (byte)0));
}
