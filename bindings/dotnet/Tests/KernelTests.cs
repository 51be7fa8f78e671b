namespace Dwell.Tests;

internal static class KernelTests
{
    private const string Source = """
        __constant__ float bias[2];
        __global__ void add(float* data, int stride, float amount, float2 more, const float* optional,
                            unsigned long long big) {
          const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          data[y * stride + x] += amount + more.y + bias[1] + (optional ? *optional : 0) + (big >> 63);
        }
        """;

    private const string Stage = """
        __global__ void negate(const float* in, float* out, int width, int height) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i >= width * height) return;
          if (in[i] == TRAP) __trap();
          out[i] = -in[i];
        }
        """;

    private const float Trap = 13;

    [Test(Needs.Gpu)]
    public static void EveryKindOfArgumentArrives(Context context)
    {
        using var kernel = new Kernel(context, Source, "add");
        Equal(("add", ""), (kernel.Name, kernel.Log));
        using var data = new DeviceBuffer<float>(context, 3, 2);
        using DeviceBuffer<float> view = data.View(1, 0, 2, 2);
        kernel.SetVariable("bias", 0f, 100f);
        kernel.Launch(
            new Dim3(2, 2), KernelArgument.WithStride(view, StrideUnit.Elements), 1000,
            KernelArgument.Struct(new Float2(0, 10)), null, ulong.MaxValue);
        Items([0f, 1111, 1111, 0, 1111, 1111], data.ToArray());

        using Kernel clone = kernel.Clone();
        clone.Set(2, -0.5);
        clone.Set(5, DayOfWeek.Monday);
        clone.LaunchGrid(new Dim3(1), new Dim3(2), sharedBytes: 0);
        Items([0f, 1220.5f, 1220.5f, 0, 1111, 1111], data.ToArray());

        Throws<DwellArgumentException>(() => kernel.Launch(new Dim3(1), data, 3), "takes 6", "given 2");
        Throws<DwellException>(() => kernel.Set(1, 0.5), "argument 1");
        Throws<DwellException>(() => kernel.Set(1, ulong.MaxValue), "argument 1");
        Throws<SampleTypeException>(() => kernel.Set(0, new float[6]), "DeviceBuffer");
        Throws<LaunchException>(() => kernel.LaunchGrid(new Dim3(1), new Dim3(2048), 0), "2048");
        Throws<CompileException>(() => _ = new Kernel(context, "__global__ void f() { wrong; }", "f"), "wrong");
    }

    [Test(Needs.Gpu)]
    public static void AViewOfAVolumeGetsAStrideForEachAxis(Context context)
    {
        using var kernel = new Kernel(context, """
            __global__ void mark(int* data, int slice, int row) {
              const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
              const int z = blockIdx.z * blockDim.z + threadIdx.z;
              data[z * slice + y * row + x] = 1 + z;
            }
            """, "mark");
        Items(["int*", "int", "int"], kernel.ParameterTypes);
        using var volume = new DeviceBuffer<int>(context, "zyx", 2, 3, 2);
        using DeviceBuffer<int> part = volume.View("yx", [1, 1], [2, 1]);
        kernel.Launch(new Dim3(1, 2, 2), KernelArgument.WithStrides(part, "zy", StrideUnit.Elements));
        Items([0, 0, 0, 1, 0, 1, 0, 0, 0, 2, 0, 2], volume.ToArray());
        Throws<DwellArgumentException>(() => kernel.SetStrided(0, part, 2, StrideUnit.Elements), "along z");
    }

    [Test(Needs.Gpu)]
    public static void AKernelIsAStage(Context context)
    {
        using var pipeline = new Pipeline(context, "kernel(negate)");
        Items(["negate"], pipeline.KernelNames);
        using (Kernel kernel = Negate(context)) pipeline.Bind("negate", kernel);
        Items([-1f, -2f], pipeline.Process<float, float>([1, 2], 2, 1));
        pipeline.UnbindKernel("negate");
        Throws<UnsetException>(() => pipeline.Process<float, float>([1, 2], 2, 1), "negate");
    }

    // ILGPU 1305: Dispose threw after a kernel fault.
    [Test(Needs.FakeGpuToLose)]
    public static void AfterAFaultTheErrorNamesTheKernelAndDisposeSucceeds(Context context)
    {
        Kernel kernel = Negate(context);
        var input = new DeviceBuffer<float>(context, 1);
        var output = new DeviceBuffer<float>(context, 1);
        var pipeline = new Pipeline(context, "identity");
        var feed = new Feed<float>(pipeline, 1, 1);
        FeedSlot<float> slot = feed.Acquire();
        Task waiting = feed.PopAsync();
        input.Upload(new[] { Trap });
        Throws<DeviceLostException>(
            () =>
            {
                kernel.Launch(new Dim3(1), input, output, 1, 1);
                context.Synchronize();
            },
            "'negate'",
            "restart");
        Fails<DeviceLostException>(waiting);
        foreach (IDisposable each in new IDisposable[] { slot, input, kernel, feed, context, pipeline, output })
            each.Dispose();
        Equal(0, DwellLibrary.GetLiveObjects().Count);
    }

    private static Kernel Negate(Context context) => new(context, Stage, "negate", $"-DTRAP={Trap}");

    private record struct Float2(float X, float Y);
}
