namespace Dwell.Tests;

internal static unsafe class BufferTests
{
    [Test]
    public static void EverySampleTypeComesBack(Context context)
    {
        void RoundTrip<T>(SampleType type, params T[] samples) where T : unmanaged
        {
            using var buffer = (DeviceBuffer<T>)DeviceBuffer.Create(context, new Shape(type, samples.Length));
            Equal(Shape.Of<T>(samples.Length), buffer.Shape);
            Equal(samples.Length * sizeof(T), buffer.Shape.Bytes);
            Items(new T[samples.Length], buffer.ToArray());
            buffer.Upload(samples);
            Items(samples, buffer.ToArray());
        }
        RoundTrip<byte>(SampleType.U8, 1, byte.MaxValue);
        RoundTrip<ushort>(SampleType.U16, 1, ushort.MaxValue);
        RoundTrip<short>(SampleType.I16, 1, short.MinValue);
        RoundTrip(SampleType.I32, 1, int.MinValue);
        RoundTrip<uint>(SampleType.U32, 1, uint.MaxValue);
        RoundTrip(SampleType.F32, 0.5f, float.Epsilon);
        RoundTrip(SampleType.F64, 0.1, double.MaxValue);
        RoundTrip<sbyte>(SampleType.I8, 1, sbyte.MinValue);
        RoundTrip(SampleType.I64, 1, long.MaxValue);
#if NET
        RoundTrip(SampleType.F16, Half.Epsilon, Half.MaxValue);
#endif
        Throws<SampleTypeException>(() => _ = new DeviceBuffer<ulong>(context, 1), "UInt64");
    }

    [Test]
    public static void AnElementMayBeAWholePixel(Context context)
    {
        uint[] pixels = [0x04030201, 0x08070605], reversed = [0x01020304, 0x05060708], result = new uint[2];
        using var buffer = new DeviceBuffer<byte>(context, 2, 1, 4);
        buffer.UploadPixels(pixels);
        Items<byte>([1, 2, 3, 4, 5, 6, 7, 8], buffer.ToArray());
        buffer.DownloadPixels(result);
        Items(pixels, result);
        Throws<SampleTypeException>(() => buffer.UploadPixels(new float[2]), "f32");

        using var pipeline = new Pipeline(context, "map([v[3], v[2], v[1], v[0]], type=u8)");
        pipeline.Process(buffer.Shape, pixels, result);
        Items(reversed, result);
        Items(reversed, pipeline.Process<byte, uint>(buffer.ToArray(), 2, 1, 4));
        Throws<SampleTypeException>(() => pipeline.Process(buffer.Shape, new ushort[4], result), "U16");

        using var feed = new Feed<byte>(pipeline, 2, 1, 4);
        feed.PushPixels(reversed);
        Items(pixels, feed.Pop()!.ToArray2D<uint>());
    }

    [Test]
    public static void TwoDimensionalArraysAreRowsFirst(Context context)
    {
        using var buffer = new DeviceBuffer<int>(context, width: 2, height: 3, channels: 2);
        buffer.Upload(new[,] { { 1, 2, 3, 4 }, { 5, 6, 7, 8 }, { 9, 10, 11, 12 } });
        using DeviceBuffer<int> corner = buffer.View(1, 1, 1, 2);
        Items([7, 8, 11, 12], corner.ToArray2D());
        Equal(5, buffer.ToArray2D()[1, 0]);
        Throws<ShapeException>(() => buffer.Upload(new int[4, 3]), "[4, 3]", "[3, 4]");
        Throws<ShapeException>(() => buffer.Download(new int[4, 3]), "destination");
    }

    [Test]
    public static void APointerWithAStrideLeavesThePaddingAlone(Context context)
    {
        // As a locked bitmap of 24 bits: rows are padded to four bytes.
        using var buffer = new DeviceBuffer<byte>(context, width: 1, height: 2, channels: 3);
        byte[] source = [1, 2, 3, 99, 4, 5, 6, 99];
        byte[] destination = [7, 7, 7, 7, 7, 7, 7, 7];
        fixed (byte* from = source, to = destination)
        {
            var scan0 = (IntPtr)from;
            buffer.Upload(new HostMemory(scan0, 8, stride: 4));
            buffer.Download(new HostMemory((IntPtr)to, 8, stride: 4));
            Throws<SizeException>(() => buffer.Upload(new HostMemory(scan0, 6, stride: 4)), "dwell_upload");
            Throws<SizeException>(() => buffer.Upload(new HostMemory(scan0 + 4, 8, stride: -4)), "-4");
        }
        Items<byte>([1, 2, 3, 7, 4, 5, 6, 7], destination);
    }

#if NET
    [Test]
    public static void SpansMayBeStridedOrPinned(Context context)
    {
        using var buffer = new DeviceBuffer<short>(context, 2, 2);
        buffer.Upload(stackalloc short[] { 1, 2, 0, 3, 4 }, strideBytes: 6);
        using var pinned = PinnedMemory.Allocate(context, 12);
        buffer.Download(pinned.AsSpan<short>()[1..], strideBytes: 6);
        Items<short>([0, 1, 2, 0, 3, 4], pinned.AsSpan<short>().ToArray());
    }
#endif

    [Test]
    public static void CopiesCrossContexts(Context context)
    {
        using var other = new Context("cpu");
        using var here = new DeviceBuffer<float>(context, 2);
        using var there = new DeviceBuffer<float>(other, 2);
        here.Upload(new[] { 1f, 2f });
        here.CopyTo(there);
        Items([1f, 2f], there.ToArray());
    }

    [Test]
    public static void ARegisteredArrayStaysPutAndIsNotStaged(Context context)
    {
        var frame = new int[512, 512];
        frame[3, 4] = 5;
        using var buffer = new DeviceBuffer<int>(context, 512, 512);
        using (var pinned = PinnedMemory.Register(context, frame))
        {
            GC.Collect();
            fixed (int* first = frame) Equal(pinned.Memory.Pointer, (IntPtr)first);
            buffer.Upload(frame);
            Equal(0, context.GetCounter("bytes_staged"));
            Throws<DwellArgumentException>(() => PinnedMemory.Register(context, pinned.Memory), "already pinned");
        }
        using var again = PinnedMemory.Register(context, frame);
        Equal(5, buffer.ToArray2D()[3, 4]);
    }

    [Test]
    public static void AllocatedPinnedMemoryIsRefusedOnceDisposed(Context context)
    {
        var pinned = PinnedMemory.Allocate(context, 8);
        using var buffer = new DeviceBuffer<int>(context, 2);
        ((int*)pinned.Memory.Pointer)[1] = 6;
        buffer.Upload(pinned.Memory);
        Items([0, 6], buffer.ToArray());
        pinned.Dispose();
        Throws<ObjectDisposedException>(() => _ = pinned.Memory);
    }

    [Test(Needs.Gpu)]
    public static void DeviceMemoryAndStreamsAreShared(Context context)
    {
        using var other = new Context(context.Id);
        using var owner = new DeviceBuffer<int>(context, 3, 2);
        owner.Upload(new[] { 1, 2, 3, 4, 5, 6 });
        ulong address = owner.GetAddress(out long stride);
        Equal(12, stride);
        context.OrderBefore(other.Stream);
        using DeviceBuffer<int> wrapped = DeviceBuffer.Wrap<int>(other, address + 4, 2, 2, strideBytes: stride);
        Items([2, 3, 5, 6], wrapped.ToArray());
        wrapped.Upload(new int[4]);
        context.OrderAfter(other.Stream);
        Items([1, 0, 0, 4, 0, 0], owner.ToArray());
    }
}
