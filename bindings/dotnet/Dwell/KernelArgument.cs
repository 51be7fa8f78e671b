using System;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>Three sides of an extent, a grid or a block.</summary>
public readonly record struct Dim3
{
    /// <summary>Sides that are left out are 1.</summary>
    public Dim3(long x, long y = 1, long z = 1) => (X, Y, Z) = (x, y, z);

    /// <summary>The width.</summary>
    public long X { get; }

    /// <summary>The height.</summary>
    public long Y { get; }

    /// <summary>The depth.</summary>
    public long Z { get; }
}

/// <summary>An argument of a <see cref="Kernel"/> that is neither a number nor a plain buffer.</summary>
public sealed class KernelArgument
{
    private readonly Action<Kernel, int> _set;

    private KernelArgument(int count, Action<Kernel, int> set) => (Count, _set) = (count, set);

    internal int Count { get; }

    /// <summary>Stands for two arguments: a pointer to a buffer or view, and then its stride along y.</summary>
    public static KernelArgument WithStride(DeviceBuffer buffer, StrideUnit unit) =>
        new(2, (kernel, index) => kernel.SetStrided(index, buffer, index + 1, unit));

    /// <summary>Stands for a pointer to a buffer or view, and then its stride along each of some axes.</summary>
    public static KernelArgument WithStrides(DeviceBuffer buffer, string axes, StrideUnit unit) => new(
        1 + Require.NotNull(axes, nameof(axes)).Length,
        (kernel, index) => kernel.SetStrided(index, buffer, axes, [.. Enumerable.Range(index + 1, axes.Length)], unit));

    /// <summary>A struct, or a vector such as float4, by value. Only its size is checked.</summary>
    public static KernelArgument Struct<T>(T value) where T : unmanaged =>
        new(1, (kernel, index) => kernel.SetBytes(index, value));

    internal void SetOn(Kernel kernel, int index) => _set(kernel, index);
}
