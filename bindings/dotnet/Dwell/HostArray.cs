using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>An array in the host's memory, with its axes in any order. It is not copied.</summary>
/// <remarks>
/// A .NET array of any rank converts to one. It is then taken to be in the order of the buffer, feed or result that it
/// meets, and its lengths are checked against that.
/// </remarks>
public sealed class HostArray
{
    private readonly Array? _array;
    private readonly HostMemory _memory;
    private readonly long[]? _strides;

    /// <summary>An array with a letter for each of its dimensions, such as "zyx" for [z, y, x].</summary>
    public HostArray(Array array, string axes)
    {
        int[] lengths = Arrays.LengthsOf(Require.NotNull(array, nameof(array)));
        Require.OneForEachAxis(axes, lengths, "the array", "dimensions");
        (_array, Shape) = (array, new Shape(Arrays.ElementOf(array).Type, axes, lengths));
    }

    /// <summary>An array, which may be flat, of samples or of whole pixels.</summary>
    /// <param name="shape">What it holds.</param>
    /// <param name="array">The elements.</param>
    /// <param name="strideBytes">One for each axis, or null if it is packed.</param>
    public HostArray(Shape shape, Array array, long[]? strideBytes = null) : this(shape, strideBytes) =>
        _array = Require.NotNull(array, nameof(array));

    /// <summary>Memory that is given by its address. Nothing can check its sample type.</summary>
    /// <param name="shape">What it holds.</param>
    /// <param name="memory">Its own stride must be 0.</param>
    /// <param name="strideBytes">One for each axis, or null if it is packed.</param>
    public HostArray(Shape shape, HostMemory memory, long[]? strideBytes = null) : this(shape, strideBytes) =>
        _memory = memory.Stride == 0
            ? memory
            : throw new SizeException($"memory has a stride of {memory.Stride}; give a stride for each axis instead");

    private HostArray(Shape shape, long[]? strideBytes)
    {
        if (strideBytes is not null) Require.OneForEachAxis(shape.Axes, strideBytes, nameof(strideBytes));
        (Shape, _strides) = (shape, (long[]?)strideBytes?.Clone());
    }

    private HostArray(Array array) => _array = Require.NotNull(array, nameof(array));

    /// <summary>Its shape, or null if it takes that of what it meets.</summary>
    public Shape? Shape { get; }

    /// <summary>An array in the order of what it meets.</summary>
    public static implicit operator HostArray(Array array) => new(array);

    internal static LentArray Lend(HostArray host, Func<Shape> met, string name)
    {
        Shape shape = Require.NotNull(host, name).Shape ?? met();
        if (host._array is not Array array) return new LentArray(shape, host._strides, host._memory);
        Arrays.RequireElements(array, shape, name);
        if (host._strides is null) Arrays.RequireLengths(array, shape, name);
        return new LentArray(shape, host._strides, array);
    }
}
