using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>A pipeline with its kernels compiled ahead of time, for a GPU that has only its driver.</summary>
/// <seealso cref="Pipeline.Load(Context, string)"/>
public static class Bundle
{
    /// <summary>Writes a bundle. It needs NVRTC, but no GPU.</summary>
    /// <param name="text">The pipeline.</param>
    /// <param name="inputs">The types of the input and of each @input, as in "u8 u16x3 dark=u16".</param>
    /// <param name="path">The file to write.</param>
    /// <param name="architectures">Compute capabilities, as in "75 86", or null for every generation.</param>
    public static void Compile(string text, string inputs, string path, string? architectures = null) =>
        Calls.Check(() => Native.dwell_bundle_compile(text, inputs, architectures, path));

    /// <summary>Tells about a bundle's file.</summary>
    /// <param name="path">The file.</param>
    /// <param name="key">
    /// "text", "inputs", "architectures", "format", "release", "compiler", or "device": what to open for it.
    /// </param>
    public static string Info(string path, string key) => Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_bundle_info(path, key, text, room, out bytes));

    /// <summary>The same as <see cref="Info(string, string)"/>, for a bundle in memory.</summary>
    public static string Info(byte[] bundle, string key) => Pinning(bundle, (start, length) => Calls.Text(
        (byte[]? text, long room, out long bytes) =>
            Native.dwell_bundle_info_bytes(start, length, key, text, room, out bytes)));

    internal static unsafe T Pinning<T>(byte[] bundle, Func<IntPtr, long, T> use)
    {
        fixed (byte* start = Require.NotNull(bundle, nameof(bundle)))
            return use((IntPtr)start, bundle.LongLength);
    }
}
