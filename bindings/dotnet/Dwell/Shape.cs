using System;
using System.Collections.Generic;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>An array's sample type, its axes in order, and its extent along each.</summary>
public readonly record struct Shape
{
    private const string AllAxes = "tzyxc";
    private const string ImageAxes = "yxc";

    // Null for the short form. That changes only the words of messages.
    private readonly string? _axes;

    /// <summary>Describes <paramref name="width"/> by <paramref name="height"/> pixels, with the axes "yxc".</summary>
    public Shape(SampleType type, int width, int height = 1, int channels = 1) =>
        (Type, Frames, Depth, Height, Width, Channels) = (type, 1, 1, height, width, channels);

    /// <summary>Describes an array.</summary>
    /// <param name="type">The type of each sample.</param>
    /// <param name="axes">Some of t (frames), z, y, x and c (channels), outermost first, and x among them.</param>
    /// <param name="extents">One for each axis.</param>
    public Shape(SampleType type, string axes, params int[] extents)
    {
        Require.OneForEachAxis(axes, extents, nameof(extents));
        axes = axes.ToLowerInvariant();
        if (!axes.Any(axis => axis == 'x') || axes.Intersect(AllAxes).Count() != axes.Length)
            throw new ShapeException($"axes is '{axes}', but must have x, and any of t, z, y and c, once each");
        int Along(char axis) => axes.IndexOf(axis) is >= 0 and int index ? extents[index] : 1;
        (Type, _axes) = (type, axes);
        (Frames, Depth, Height, Width, Channels) = (Along('t'), Along('z'), Along('y'), Along('x'), Along('c'));
    }

    internal delegate Status Telling(out SampleType type, byte[] axes, long[] extents);

    /// <summary>The type of each sample.</summary>
    public SampleType Type { get; }

    /// <summary>A letter for each axis, outermost first.</summary>
    public string Axes => _axes ?? ImageAxes;

    /// <summary>The extent along each of <see cref="Axes"/>.</summary>
    public IReadOnlyList<int> Extents => Axes.Select(GetExtent).ToArray();

    /// <summary>The extent along x.</summary>
    public int Width { get; }

    /// <summary>The extent along y, or 1.</summary>
    public int Height { get; }

    /// <summary>The extent along c, or 1.</summary>
    public int Channels { get; }

    /// <summary>The extent along z, or 1.</summary>
    public int Depth { get; }

    /// <summary>The extent along t, or 1.</summary>
    public int Frames { get; }

    /// <summary>The length of a flat array that holds it all.</summary>
    public long Samples => (long)Frames * Depth * Height * Width * Channels;

    /// <summary>Its size when it is packed.</summary>
    public long Bytes => Samples * Sample.Of(Type).Bytes;

    internal bool IsShortForm => _axes is null;

    internal bool IsImage => Axes == ImageAxes;

    internal int Rank => Axes.Length;

    internal long[] NativeExtents => Widened(Extents);

    /// <summary>A shape whose samples are <typeparamref name="T"/>.</summary>
    /// <exception cref="SampleTypeException"><typeparamref name="T"/> is not a <see cref="SampleType"/>.</exception>
    public static Shape Of<T>(int width, int height = 1, int channels = 1) where T : unmanaged =>
        new(TypeOf<T>(), width, height, channels);

    /// <inheritdoc cref="Of{T}(int, int, int)"/>
    public static Shape Of<T>(string axes, params int[] extents) where T : unmanaged => new(TypeOf<T>(), axes, extents);

    /// <summary>The extent along t, z, y, x or c. It is 1 along an axis that this lacks.</summary>
    public int GetExtent(char axis) => axis switch
    {
        't' => Frames,
        'z' => Depth,
        'y' => Height,
        'x' => Width,
        'c' => Channels,
        _ => throw new ShapeException($"axis is '{axis}', but must be t, z, y, x or c"),
    };

    /// <summary>Whether the type, the axes, their order and their extents are the same.</summary>
    public bool Equals(Shape other) => Identity.Equals(other.Identity);

    /// <inheritdoc/>
    public override int GetHashCode() => Identity.GetHashCode();

    /// <summary>Gives, say, "zyx 30x480x640 U16". The short form gives "640x480x3 U8".</summary>
    public override string ToString() =>
        IsShortForm ? $"{Width}x{Height}x{Channels} {Type}" : $"{Axes} {string.Join("x", Extents)} {Type}";

    internal static SampleType TypeOf<T>() where T : unmanaged => Sample.Of(typeof(T)).Type;

    internal static long[] Widened(IEnumerable<int> numbers) => numbers.Select(number => (long)number).ToArray();

    internal static Shape Read(DwellObject owner, Telling tell)
    {
        SampleType type = default;
        var letters = new byte[Native.DWELL_MAX_AXES + 1];
        var extents = new long[Native.DWELL_MAX_AXES];
        owner.Check(() => tell(out type, letters, extents));
        string axes = Calls.Decode(letters);
        return new Shape(type, axes, [.. extents.Take(axes.Length).Select(extent => (int)extent)]);
    }

    // The shape of a view, which has its parent's axes.
    internal Shape Part(string axes, params int[] extents)
    {
        Shape whole = this;
        axes = axes.ToLowerInvariant();
        int Along(char axis) => axes.IndexOf(axis) is >= 0 and int index ? extents[index] : whole.GetExtent(axis);
        return IsShortForm ? new(Type, Along('x'), Along('y'), Along('c')) : new(Type, Axes, [.. Axes.Select(Along)]);
    }

    private (SampleType, string, int, int, int, int, int) Identity =>
        (Type, Axes, Frames, Depth, Height, Width, Channels);
}
