namespace Dwell.Tests;

internal static class LibraryTests
{
    [Test]
    public static void ListingsDescribeTheLibrary(Context context)
    {
        Equal(typeof(Context).Assembly.GetName().Version!.ToString(3), DwellLibrary.Version.ToString());
        DeviceInfo device = DwellLibrary.GetDevices().Single(found => found.Id == context.Id);
        That(device.IsUsable && device.Name == context.Name, $"{device} is the context's");
        That(context.Reason.Length > 0, "there is a reason");
        That(context.Fallback.Length == 0, "no GPU is left unused");
        OperatorInfo gaussian = DwellLibrary.GetOperators().Single(found => found.Name == "gaussian");
        Has(gaussian.Signature, "sigma");
        Equal("sigma", gaussian.Arguments[0].Name);
    }

    [Test]
    public static void LabelsAreUtf8(Context context)
    {
        using var buffer = new DeviceBuffer<ushort>(context, 10, 10);
        buffer.SetLabel("5 µm 暗");
        LiveObject live = context.GetLiveObjects()[1];
        Equal((buffer.Handle, "buffer", 200L, "5 µm 暗"), (live.Handle, live.Kind, live.Bytes, live.Label));
    }

    [Test]
    public static void ErrorsHaveTheirTypeAndTheNativeMessage(Context context)
    {
        using var cpu = new Context("cpu");
        using var buffer = new DeviceBuffer<float>(context, 4);
        using var gain = new Pipeline(context, "map(v * $gain)");
        Throws<DwellArgumentException>(() => context.GetCounter("zählen"), "dwell_counter", "zählen");
        Throws<SizeException>(() => buffer.Upload(new float[3]), "dwell_upload", "12", "16");
        Throws<ShapeException>(() => _ = new DeviceBuffer<byte>(context, 1, 1, 5), "channels");
        Throws<PipelineException>(() => _ = new Pipeline(context, "gausian(1)"), "gaussian");
        Throws<UnsetException>(() => gain.Run(buffer, buffer), "gain");
        Throws<NoDeviceException>(() => _ = new Context("cuda:99"), "dwell_open");
        Throws<NeedsGpuException>(() => _ = new Kernel(cpu, "", "add"), "needs a GPU");
        Throws<ArgumentNullException>(() => buffer.Upload((float[])null!), "source");
        Throws<ArgumentNullException>(() => _ = new Pipeline(null!, "identity"), "context");
        gain.Set("gain", 1);
        DwellException error = Throws<SampleTypeException>(() => gain.Process<float, int>(new float[4], 4, 1), "f32");
        Equal(Status.Type, error.Status);
        Equal(error.Message, DwellLibrary.GetRecentError(Status.Type));
    }

    [Test]
    public static void ThePoolIsCappedAndTrimmed(Context context)
    {
        context.SetPoolCap(4096);
        using (new DeviceBuffer<byte>(context, 4096))
            Throws<DeviceMemoryException>(() => _ = new DeviceBuffer<byte>(context, 512), "512 bytes", "cap of 4096");
        Equal(4096, context.GetCounter("bytes_reserved"));
        context.TrimPool();
        Equal(0, context.GetCounter("bytes_reserved"));
    }

    [Test]
    public static void ATimerNeedsBothMarks(Context context)
    {
        using var timer = new DeviceTimer(context);
        timer.Start();
        Throws<DwellException>(() => timer.GetElapsed(), "dwell_timer_elapsed");
        timer.Stop();
        context.Synchronize();
        That(timer.GetElapsed() >= TimeSpan.Zero, "time goes forward");
    }
}
