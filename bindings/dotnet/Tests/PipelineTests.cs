namespace Dwell.Tests;

internal static class PipelineTests
{
    private const string Scale = "map(v * $gain)";

    [Test]
    public static void ATokenEndsALongCall(Context context)
    {
        using var pipeline = new Pipeline(context, "repeat($n) { box_mean(3) }");
        pipeline.Set("n", 1e9);
        DwellLibrary.SetCancellation(new System.Threading.CancellationToken(canceled: true));
        Throws<InterruptedException>(() => pipeline.Process<float, float>([1, 1, 1, 1], 2, 2), "interrupted");
        DwellLibrary.SetCancellation(default);
        pipeline.Set("n", 1);
        float[] zeros = [0, 0, 0, 0];
        Items(zeros, pipeline.Process<float, float>(zeros, 2, 2));
    }

    [Test]
    public static void ABundleLoadsFromAFileAndFromMemory(Context context)
    {
        string path = System.IO.Path.GetTempFileName();
        try
        {
            Bundle.Compile(Scale, "f32", path, "90");
            byte[] bytes = System.IO.File.ReadAllBytes(path);
            Items([Scale, "f32"], new[] { Bundle.Info(path, "text"), Bundle.Info(bytes, "inputs") });
            using Pipeline fromFile = Pipeline.Load(context, path), fromMemory = Pipeline.Load(context, bytes);
            foreach (Pipeline pipeline in new[] { fromFile, fromMemory })
            {
                pipeline.Set("gain", 2);
                Items([2f, 4f], pipeline.Process<float, float>([1, 2], 2, 1));
            }
            bytes[bytes.Length / 2] ^= 1;
            Throws<PipelineException>(() => Pipeline.Load(context, bytes), "altered");
        }
        catch (NoDeviceException missing) when (context.Id == "cpu" && missing.Message.Contains("NVRTC was not found"))
        {
            // Only a machine with NVRTC can make a bundle.
        }
        finally
        {
            System.IO.File.Delete(path);
        }
    }

    [Test]
    public static unsafe void EveryFormOfProcessGivesTheResult(Context context)
    {
        using var pipeline = new Pipeline(context, Scale);
        pipeline.Set("gain", 2);
        float[] expected = [2, 4, 6, 8];
        Items(expected, pipeline.Process<float, float>([1, 2, 3, 4], 2, 2));
        Items(expected, pipeline.Process<float, float>(new float[,] { { 1, 2 }, { 3, 4 } }));

        float[,] inPlace = { { 1, 2 }, { 3, 4 } };
        pipeline.Process(inPlace, inPlace);
        Items(expected, inPlace);
        Throws<ShapeException>(() => pipeline.Process(inPlace, new float[1, 4]), "destination");
        Throws<ShapeException>(() => pipeline.Process(inPlace, inPlace, channels: 3), "3 channels");

        float[] padded = [1, 2, -1, 3, 4];
        fixed (float* first = padded)
        {
            var memory = new HostMemory((IntPtr)first, 20, stride: 12);
            pipeline.Process<float, float>(memory, memory, 2, 2);
        }
        Items([2f, 4, -1, 6, 8], padded);
#if NET
        pipeline.Process<float, float>(padded, padded.AsSpan(0, 4), 2, 2, sourceStride: 12);
        Items([4f, 8, 12, 16, 8], padded);
#endif
    }

    [Test]
    public static void ACloneHasItsOwnValuesAndTheSameBindings(Context context)
    {
        using var pipeline = new Pipeline(context, "output less = map(v - @dark); less | map(v * $gain)");
        Items(["gain", "dark", "less"], pipeline.ValueNames.Concat(pipeline.InputNames).Concat(pipeline.OutputNames));
        using var dark = new DeviceBuffer<float>(context, 2);
        using var less = new DeviceBuffer<float>(context, 2);
        using var image = new DeviceBuffer<float>(context, 2);
        dark.Upload(new[] { 1f, 2f });
        image.Upload(new[] { 5f, 5f });
        pipeline.Bind("dark", dark);
        pipeline.Bind("less", less);
        pipeline.Set("gain", 10);
        using Pipeline clone = pipeline.Clone();
        pipeline.Set("gain", 0);
        clone.Run(image, image);
        Items([40f, 30, 4, 3], image.ToArray().Concat(less.ToArray()));
    }

    [Test]
    public static void StateLastsUntilItIsReset(Context context)
    {
        using var pipeline = new Pipeline(context, "running_sum");
        double Add(byte sample) => pipeline.Process<byte, double>([sample], 1, 1)[0];
        Items([1.0, 3.0], new[] { Add(1), Add(2) });
        pipeline.ResetState();
        Equal(4, Add(4));

        using var sum = new DeviceBuffer<double>(context, 1, 1);
        pipeline.BindState(sum);
        Items([5.0, 11.0, 11.0], new[] { Add(5), Add(6), sum.ToArray()[0] });
        pipeline.BindState(null);
        Equal(7, Add(7));
    }

    [Test]
    public static void APipelineDescribesItself(Context context)
    {
        using var cpu = new Context("cpu");
        using var pipeline = new Pipeline(cpu, "output at = centroid; threshold(1)");
        Shape input = Shape.Of<ushort>(5, 4);
        Equal(Shape.Of<byte>(5, 4), pipeline.Prepare(input));
        Equal(Shape.Of<float>(1, 1, 2), pipeline.Prepare(input, "at"));
        Equal((OutputKind.Image, OutputKind.Number), (pipeline.GetOutputKind(), pipeline.GetOutputKind("at")));
        Items<string>([], pipeline.GetColumns());
        Items(["x", "y"], pipeline.GetColumns("at"));
        Throws<DwellArgumentException>(() => pipeline.GetColumns("et"), "'et'", "[at]");

        using var scale = new Pipeline(context, Scale);
        Has(scale.Explain(input), "map");
        That(scale.Explain(input, withSource: true).Length > scale.Explain(input).Length, "the source is added");
    }
}
