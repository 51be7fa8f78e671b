using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Dwell.Interop;

namespace Dwell;

/// <summary>What belongs to the whole process.</summary>
public static class DwellLibrary
{
    /// <summary>The version of the native library that is loaded.</summary>
    public static Version Version => Loader.Require();

    /// <summary>The CPU, then each GPU. When CUDA cannot start, an entry with the id "cuda" says why.</summary>
    public static IReadOnlyList<DeviceInfo> GetDevices() =>
        Indices(Native.dwell_device_count).Select(index => new DeviceInfo(index)).ToArray();

    /// <summary>The operators of the pipeline language.</summary>
    public static IReadOnlyList<OperatorInfo> GetOperators() =>
        Indices(Native.dwell_operator_count).Select(index => new OperatorInfo(index)).ToArray();

    /// <summary>Every handle that is not yet released, oldest first.</summary>
    public static IReadOnlyList<LiveObject> GetLiveObjects()
    {
        Loader.Require();
        return LiveObject.List(null);
    }

    /// <summary>The latest message that any thread got with a status, native callers included.</summary>
    public static string GetRecentError(Status status)
    {
        Loader.Require();
        return Calls.RecentMessage(status);
    }

    /// <summary>Collects garbage, and waits until the objects that were forgotten have been released.</summary>
    /// <remarks>A call that runs out of memory does this by itself.</remarks>
    public static void ReclaimForgotten() => Reclaimer.Collect();

    /// <summary>Releases every context in the process, also those that other code opened.</summary>
    public static void ReleaseAll()
    {
        Loader.Require();
        Calls.Check(Epochs.ReleaseAll);
    }

    /// <summary>Lets a token end this thread's long calls, until another is set. The default token ends none.</summary>
    /// <remarks>Such a call throws <see cref="InterruptedException"/>.</remarks>
    public static void SetCancellation(CancellationToken token)
    {
        Loader.Require();
        Cancellation.Set(token);
    }

    private delegate Status Counting(out int count);

    private static IEnumerable<int> Indices(Counting counting)
    {
        Loader.Require();
        int count = 0;
        Calls.Check(() => counting(out count));
        return Enumerable.Range(0, count);
    }
}
