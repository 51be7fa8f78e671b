namespace Dwell.Tests;

internal static class ArrayTests
{
    // Each sample is 100 z + 10 y + x.
    private static int[,,] Volume =>
        new int[,,] { { { 0, 1, 2 }, { 10, 11, 12 } }, { { 100, 101, 102 }, { 110, 111, 112 } } };

    private static int[] Flat(Array array) => array.Cast<int>().ToArray();

    [Test]
    public static void AShapeHasAxes(Context _)
    {
        var shape = Shape.Of<ushort>("tzcyx", 2, 3, 5, 7, 11);
        Equal((2, 3, 5, 7, 11), (shape.Frames, shape.Depth, shape.Channels, shape.Height, shape.Width));
        Items([2, 3, 5, 7, 11], shape.Extents);
        Equal((4620L, "tzcyx 2x3x5x7x11 U16"), (shape.Bytes, shape.ToString()));
        Equal(1, Shape.Of<byte>("x", 4).GetExtent('y'));
        Equal(Shape.Of<byte>(4, 3, 2), Shape.Of<byte>("yxc", 3, 4, 2));
        Equal(Shape.Of<byte>(4, 3, 2).GetHashCode(), Shape.Of<byte>("yxc", 3, 4, 2).GetHashCode());
        That(Shape.Of<byte>("yx", 3, 3) != Shape.Of<byte>("xy", 3, 3), "the order counts");
        foreach (string axes in new[] { "yz", "xx", "wx" })
            Throws<ShapeException>(() => Shape.Of<byte>(axes, 1, 1), $"'{axes}'");
        Throws<ShapeException>(() => Shape.Of<byte>("zyx", 1, 1), "extents has 2");
    }

    [Test]
    public static void AVolumeComesBackInAnyOrder(Context context)
    {
        using var buffer = new DeviceBuffer<int>(context, "zyx", 2, 2, 3);
        Items([24L, 12, 4], buffer.GetStrides());
        buffer.Upload(Volume);
        Items(Flat(Volume), buffer.ToArray());
        Equal(102, ((int[,,])buffer.ToArrayND())[1, 0, 2]);

        var turned = new int[3, 2, 2];
        buffer.Download(new HostArray(turned, "xzy"));
        Items([0, 10, 100, 110, 1, 11, 101, 111, 2, 12, 102, 112], turned);
        using DeviceBuffer other = DeviceBuffer.Create(context, Shape.Of<int>("yxz", 2, 3, 2));
        other.Upload(new HostArray(turned, "xzy"));
        Equal(112, ((int[,,])other.ToArrayND())[1, 2, 1]);
        buffer.Upload(new int[12]);
        other.CopyTo(buffer);
        Items(Flat(Volume), buffer.ToArray());
    }

    [Test]
    public static void TheLengthsOfAnArrayAreChecked(Context context)
    {
        using var buffer = new DeviceBuffer<int>(context, "zyx", 2, 2, 3);
        Throws<ShapeException>(() => buffer.Upload(new int[3, 2, 2]), "[3, 2, 2]", "zyx 2x2x3 I32");
        Throws<ShapeException>(() => buffer.Download(new int[4, 3]), "destination");
        Throws<ShapeException>(() => buffer.Download(new int[2, 2, 3, 1]), "destination");
        Throws<ShapeException>(() => buffer.Upload(new HostArray(buffer.Shape, new int[2, 3, 2])), "source");
        Throws<ShapeException>(() => buffer.Upload(new HostArray(Volume, "xyz")), "xyz 2x2x3");
        Throws<ShapeException>(() => buffer.ToArray2D(), "ToArrayND");
        Throws<SampleTypeException>(() => buffer.Upload(new float[2, 2, 3]), "F32");
        Throws<SampleTypeException>(() => buffer.Upload(new int[2][]), "Int32[]");
        Throws<ShapeException>(() => _ = new HostArray(Volume, "yx"), "3 dimensions");

        using var columns = new DeviceBuffer<int>(context, "xy", 3, 2);
        Throws<ShapeException>(() => columns.Upload(new int[2, 3]), "needs [3, 2]");
        Equal(3, columns.ToArray2D().GetLength(0));
    }

    [Test]
    public static void AViewHasItsParentsAxes(Context context)
    {
        using var buffer = new DeviceBuffer<int>(context, "zyx", 2, 2, 3);
        buffer.Upload(Volume);
        using DeviceBuffer<int> corner = buffer.View("XZ", [1, 1], [2, 1]), columns = buffer.View(2, 0, 1, 2);
        Equal(Shape.Of<int>("zyx", 1, 2, 2), corner.Shape);
        Items([101, 102, 111, 112], corner.ToArray());
        Items([2, 12, 102, 112], columns.ToArrayND());
        using DeviceBuffer<int> first = buffer.Slice('z', 0);
        first.Upload(new[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        Items([1, 2, 3, 4, 5, 6, 100, 101, 102, 110, 111, 112], buffer.ToArray());
        Throws<ShapeException>(() => buffer.View("zy", [0], [1, 1]), "starts");
        Throws<ShapeException>(() => buffer.Slice('z', 2), "along z");
    }

    [Test]
    public static void HostStridesAndWholePixels(Context context)
    {
        using var buffer = new DeviceBuffer<byte>(context, "txc", 2, 1, 4);
        buffer.Upload(new uint[,] { { 0x04030201 }, { 0x08070605 } });
        using var pinned = PinnedMemory.Allocate(context, 9);
        buffer.Download(new HostArray(buffer.Shape, pinned.Memory, [5, 4, 1]));
        using var bytes = new DeviceBuffer<byte>(context, 9);
        bytes.Upload(pinned.Memory);
        Items<byte>([1, 2, 3, 4, 0, 5, 6, 7, 8], bytes.ToArray());
        Throws<SizeException>(() => buffer.Upload(new HostArray(buffer.Shape, new byte[8], [5, 4, 1])));
        Throws<SizeException>(() => _ = new HostArray(buffer.Shape, new HostMemory(pinned.Memory.Pointer, 9, 5)));
        Throws<ShapeException>(() => _ = new HostArray(buffer.Shape, pinned.Memory, [5]), "strideBytes");

        using var planes = new DeviceBuffer<byte>(context, "cx", 4, 2);
        Throws<SampleTypeException>(() => planes.Upload(new uint[2]), "no sample or pixel");
    }

    [Test]
    public static void EveryFormOfProcessTakesAxes(Context context)
    {
        using var pipeline = new Pipeline(context, "map(v + 1000 * x, type=i32)");
        int[] expected = [0, 1001, 2002, 10, 1011, 2012, 100, 1101, 2102, 110, 1111, 2112];
        Items(expected, (int[,,])pipeline.Process(Volume, "tyx"));
        Equal(2102, ((int[,,,])pipeline.Process(Volume, "tyx", resultAxes: "xcyt"))[2, 0, 0, 1]);

        int[,,] inPlace = Volume;
        pipeline.Process(new HostArray(inPlace, "zyx"), inPlace);
        Items(expected, inPlace);
        var flat = new int[12];
        Shape input = Shape.Of<int>("zyx", 2, 2, 3);
        pipeline.Process(input, Flat(Volume), flat);
        Items(expected, flat);
        Throws<DwellArgumentException>(() => pipeline.Process(inPlace, inPlace), "source has no axes");
        Throws<ShapeException>(() => pipeline.Process(new HostArray(inPlace, "zyx"), new int[3, 2, 2]), "destination");

        Equal(input, pipeline.Prepare(input));
        Equal(Shape.Of<int>("cyx", 3, 4, 5), pipeline.Prepare(Shape.Of<byte>(5, 4, 3), resultAxes: "cyx"));
        Has(pipeline.Explain(input), "zyx 2x2x3");
    }

#if NET
    [Test]
    public static void PixelsBecomePlanesOfHalves(Context context)
    {
        using var pipeline = new Pipeline(context, "map(v / 4, type=f16)");
        var planes = (Half[,,,])pipeline.Process(new byte[,,] { { { 1, 2, 3 }, { 4, 5, 6 } } }, "yxc", "tcyx");
        Items([0.25, 1, 0.5, 1.25, 0.75, 1.5], planes.Cast<Half>().Select(half => (double)half));
    }
#endif

    [Test]
    public static async Task AFeedTakesBatches(Context context)
    {
        using var pipeline = new Pipeline(context, "output same = identity; running_max");
        using var feed = new Feed<int>(pipeline, "tyx", [2, 2, 3], resultAxes: "yxt");
        Equal(Shape.Of<int>("yxt", 2, 3, 2), feed.GetOutputShape());
        Throws<ShapeException>(() => feed.Push(new int[3, 2, 2]), "frame");
        feed.Push(Volume, tag: 7);
        await feed.PushAsync(new HostArray(new int[3, 2, 2], "xyt"));

        FeedFrame first = feed.Pop()!;
        Equal((7, 12), (first.Tag, ((int[,,])first.ToArrayND())[1, 2, 0]));
        var batch = new int[2, 2, 3];
        first.Read(batch, "same");
        Items(Flat(Volume), batch);
        feed.Pop()!.Read(new HostArray(batch, "tyx"));
        Items([100, 101, 102, 110, 111, 112, 100, 101, 102, 110, 111, 112], batch);
    }

    [Test(Needs.Gpu)]
    public static void DeviceMemoryIsWrappedWithStrides(Context context)
    {
        using var owner = new DeviceBuffer<int>(context, "zyx", 2, 2, 3);
        owner.Upload(Volume);
        ulong address = owner.GetAddress(out _);
        using DeviceBuffer<int> wrapped = DeviceBuffer.Wrap<int>(context, address, "xt", [3, 2], [4, 24]);
        Items([0, 100, 1, 101, 2, 102], wrapped.ToArray2D());
    }
}
