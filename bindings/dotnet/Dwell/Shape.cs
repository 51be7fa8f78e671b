namespace Dwell;

/// <summary>The type of one sample.</summary>
public enum SampleType
{
    /// <summary><see cref="byte"/></summary>
    U8 = 1,

    /// <summary><see cref="ushort"/></summary>
    U16 = 2,

    /// <summary><see cref="short"/></summary>
    I16 = 3,

    /// <summary><see cref="int"/></summary>
    I32 = 4,

    /// <summary><see cref="uint"/></summary>
    U32 = 5,

    /// <summary><see cref="float"/></summary>
    F32 = 6,

    /// <summary><see cref="double"/></summary>
    F64 = 7,
}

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
    public long Bytes => Samples * Type switch
    {
        SampleType.U8 => 1,
        SampleType.U16 or SampleType.I16 => 2,
        SampleType.F64 => 8,
        _ => 4,
    };

    internal long RowSamples => (long)Width * Channels;

    /// <summary>A shape whose samples are <typeparamref name="T"/>.</summary>
    /// <exception cref="SampleTypeException"><typeparamref name="T"/> is not a <see cref="SampleType"/>.</exception>
    public static Shape Of<T>(int width, int height = 1, int channels = 1) where T : unmanaged =>
        new(TypeOf<T>(), width, height, channels);

    /// <summary>Gives, say, "640x480x3 U8".</summary>
    public override string ToString() => $"{Width}x{Height}x{Channels} {Type}";

    internal static SampleType TypeOf<T>() where T : unmanaged => default(T) switch
    {
        byte => SampleType.U8,
        ushort => SampleType.U16,
        short => SampleType.I16,
        int => SampleType.I32,
        uint => SampleType.U32,
        float => SampleType.F32,
        double => SampleType.F64,
        _ => throw new SampleTypeException(
            $"{typeof(T)} is not a sample type; use byte, ushort, short, int, uint, float or double"),
    };

    // An element is a sample, or an integer that is a whole pixel of several integer channels.
    internal bool Takes<T>() where T : unmanaged => TypeOf<T>() == Type || IsWholePixel<T>();

    internal long RowElements<T>() where T : unmanaged => IsWholePixel<T>() ? Width : RowSamples;

    internal T[] NewArray<T>() where T : unmanaged => new T[RowElements<T>() * Height];

    internal T[,] NewArray2D<T>() where T : unmanaged => new T[Height, RowElements<T>()];

    private bool IsWholePixel<T>() where T : unmanaged =>
        Channels > 1 && Type < SampleType.F32 && TypeOf<T>() < SampleType.F32 && Of<T>(Width, Height).Bytes == Bytes;
}
