using Dwell.Interop;

namespace Dwell;

/// <summary>An image's sample type, size and channel count.</summary>
public readonly record struct Shape
{
    /// <summary>Describes <paramref name="width"/> by <paramref name="height"/> pixels.</summary>
    public Shape(SampleType type, int width, int height = 1, int channels = 1) =>
        (Type, Width, Height, Channels) = (type, width, height, channels);

    /// <summary>The type of each sample.</summary>
    public SampleType Type { get; }

    /// <summary>The pixels in a row.</summary>
    public int Width { get; }

    /// <summary>The number of rows.</summary>
    public int Height { get; }

    /// <summary>The interleaved samples in a pixel, from 1 to 4.</summary>
    public int Channels { get; }

    /// <summary>The length of an array that holds the image.</summary>
    public long Samples => RowSamples * Height;

    /// <summary>The image's size with packed rows.</summary>
    public long Bytes => Samples * Sample.Of(Type).Bytes;

    internal long RowSamples => (long)Width * Channels;

    /// <summary>A shape whose samples are <typeparamref name="T"/>.</summary>
    /// <exception cref="SampleTypeException"><typeparamref name="T"/> is not a <see cref="SampleType"/>.</exception>
    public static Shape Of<T>(int width, int height = 1, int channels = 1) where T : unmanaged =>
        new(TypeOf<T>(), width, height, channels);

    /// <summary>Gives, say, "640x480x3 U8".</summary>
    public override string ToString() => $"{Width}x{Height}x{Channels} {Type}";

    internal static SampleType TypeOf<T>() where T : unmanaged => Sample.Of(typeof(T)).Type;

    // An element is a sample, or an integer that is a whole pixel of several integer channels.
    internal bool Takes<T>() where T : unmanaged => TypeOf<T>() == Type || IsWholePixel<T>();

    internal long RowElements<T>() where T : unmanaged => IsWholePixel<T>() ? Width : RowSamples;

    internal T[] NewArray<T>() where T : unmanaged => new T[RowElements<T>() * Height];

    internal T[,] NewArray2D<T>() where T : unmanaged => new T[Height, RowElements<T>()];

    private bool IsWholePixel<T>() where T : unmanaged =>
        Channels > 1 && Sample.Of(Type).IsInteger && Sample.Of(typeof(T)).IsInteger &&
        Of<T>(Width, Height).Bytes == Bytes;
}
