using System;
using System.Collections.Generic;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>Text in the pipeline language, with its $values, its bindings and the frames it remembers.</summary>
/// <remarks>Names come without their $ or @. Calls take turns; <see cref="Clone"/> serves another thread.</remarks>
public sealed unsafe class Pipeline : ContextObject
{
    // Reclaiming a buffer over wrapped memory would end its bindings.
    private readonly Dictionary<string, DeviceBuffer> _bound;

    /// <summary>Checks the text. It is compiled when an input's type is known.</summary>
    /// <exception cref="PipelineException">The text is wrong. The message shows where.</exception>
    public Pipeline(Context context, string text) : this(
        Require.NotNull(context, nameof(context)),
        context.Create((out ulong pipeline) => Native.dwell_pipeline_create(context.Handle, text, out pipeline)),
        [])
    { }

    private Pipeline(Context context, NativeHandle handle, Dictionary<string, DeviceBuffer> bound)
        : base(context, handle) => _bound = bound;

    /// <summary>The $values, in order of first use.</summary>
    public IReadOnlyList<string> ValueNames => Info("values");

    /// <summary>The @inputs, in order of first use.</summary>
    public IReadOnlyList<string> InputNames => Info("inputs");

    /// <summary>The named outputs. The result is not among them.</summary>
    public IReadOnlyList<string> OutputNames => Info("outputs");

    /// <summary>The names in the kernel(name) stages.</summary>
    public IReadOnlyList<string> KernelNames => Info("kernels");

    /// <summary>Loads a <see cref="Bundle"/>'s file. A GPU needs no NVRTC for it, and the CPU runs its text.</summary>
    /// <exception cref="PipelineException">The bundle is cut short or altered.</exception>
    public static Pipeline Load(Context context, string path) => new(
        Require.NotNull(context, nameof(context)),
        context.Create((out ulong pipeline) => Native.dwell_pipeline_load(context.Handle, path, out pipeline)),
        []);

    /// <summary>Loads a <see cref="Bundle"/> from memory, such as an embedded resource.</summary>
    /// <exception cref="PipelineException">The bundle is cut short or altered.</exception>
    public static Pipeline Load(Context context, byte[] bundle)
    {
        Require.NotNull(context, nameof(context));
        return Bundle.Pinning(bundle, (start, bytes) => new Pipeline(
            context,
            context.Create((out ulong id) => Native.dwell_pipeline_load_bytes(context.Handle, start, bytes, out id)),
            []));
    }

    /// <summary>The names of the samples in a row of a measurement or a table. An image has none.</summary>
    /// <param name="output">A named output, or null for the result.</param>
    public IReadOnlyList<string> GetColumns(string? output = null)
    {
        int index = string.IsNullOrEmpty(output) ? 0 : 1 + Array.IndexOf(Info("outputs"), output);
        if (index == 0 && !string.IsNullOrEmpty(output)) throw NoSuchOutput(output, OutputNames);
        string line = Info("columns").ElementAtOrDefault(index) ?? "";
        return line.Length == 0 ? [] : line.Split('\t');
    }

    /// <summary>A pipeline with the same values and bindings. It compiles nothing, and remembers no frames.</summary>
    public Pipeline Clone()
    {
        lock (_bound)
        {
            NativeHandle clone = Context.Create((out ulong made) => Native.dwell_pipeline_clone(Handle, out made));
            return new Pipeline(Context, clone, new(_bound));
        }
    }

    /// <summary>Sets a $value. That compiles nothing.</summary>
    public void Set(string name, double value) => Check(() => Native.dwell_pipeline_set(Handle, name, value));

    /// <summary>Binds an @input, or says where a named output goes. The pipeline keeps its memory alive.</summary>
    public void Bind(string name, DeviceBuffer buffer)
    {
        Require.NotNull(buffer, nameof(buffer));
        lock (_bound)
        {
            Check(() => Native.dwell_pipeline_bind(Handle, name, buffer.Handle));
            _bound[name] = buffer;
        }
    }

    /// <summary>Binds the kernel that the stages kernel(name) run. The pipeline keeps it alive.</summary>
    public void Bind(string name, Kernel kernel)
    {
        Require.NotNull(kernel, nameof(kernel));
        Check(() => Native.dwell_pipeline_bind_kernel(Handle, name, kernel.Handle));
    }

    /// <summary>Makes a table of objects a list of them all. Its image is then one uint, their number.</summary>
    /// <param name="output">A named output, or null for the result.</param>
    public void ListObjects(string? output = null) => Check(() => Native.dwell_pipeline_list_objects(Handle, output));

    /// <summary>A list of the last frame that was run or processed. See <see cref="ListObjects"/>.</summary>
    public MeasuredObject[] GetObjects(string? output = null) => MeasuredObject.Read(this, () => Handle, output);

    /// <summary>Forgets the earlier frames that previous and the running_ operators go by.</summary>
    public void ResetState() => Check(() => Native.dwell_pipeline_reset_state(Handle));

    /// <summary>Compiles and reserves for this input, ahead of the first frame. Every @input must be bound.</summary>
    /// <returns>The shape of <paramref name="output"/>, or of the result if that is null.</returns>
    public Shape Prepare(Shape input, string? output = null)
    {
        Shape shape = default;
        Check(() =>
        {
            Status status = Native.dwell_pipeline_prepare(
                Handle, input.Type, input.Width, input.Height, input.Channels, output,
                out SampleType type, out long width, out long height, out int channels);
            shape = new Shape(type, (int)width, (int)height, channels);
            return status;
        });
        return shape;
    }

    /// <summary>Describes, for people, the passes that this input would run as. The wording may change.</summary>
    public string Explain(Shape input, bool withSource = false) => Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_pipeline_explain(
            Handle, input.Type, input.Width, input.Height, input.Channels, withSource ? 1 : 0, text, room, out bytes));

    /// <summary>Runs on the device. The destination has the result's shape, and may overlap the source.</summary>
    public void Run(DeviceBuffer source, DeviceBuffer destination)
    {
        Require.NotNull(source, nameof(source));
        Require.NotNull(destination, nameof(destination));
        Check(() => Native.dwell_run(Handle, source.Handle, destination.Handle));
    }

    /// <summary>Runs from host memory to host memory, which may overlap.</summary>
    /// <typeparam name="TIn">The source's sample.</typeparam>
    /// <typeparam name="TOut">The result's sample. Nothing is converted to it.</typeparam>
    public void Process<TIn, TOut>(HostMemory source, HostMemory destination, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged =>
        Check(() => Native.dwell_process(
            Handle, Shape.TypeOf<TIn>(), width, height, channels, source.Pointer, source.Bytes, source.Stride,
            Shape.TypeOf<TOut>(), destination.Pointer, destination.Bytes, destination.Stride));

    /// <summary>Runs from one array of packed rows to another, or to the same.</summary>
    public void Process<TIn, TOut>(TIn[] source, TOut[] destination, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = Require.NotNull(source, nameof(source)))
        fixed (TOut* to = Require.NotNull(destination, nameof(destination)))
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.LongLength), HostMemory.Of(to, destination.LongLength),
                width, height, channels);
        }
    }

    /// <summary>Runs between packed rows whose elements may be whole pixels, as uint is of four bytes.</summary>
    public void Process<TIn, TOut>(Shape input, TIn[] source, TOut[] destination)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* first = Require.Elements(source, input, nameof(source)))
        fixed (TOut* result = Require.NotNull(destination, nameof(destination)))
        {
            var from = HostMemory.Of(first, source.LongLength);
            var to = HostMemory.Of(result, destination.LongLength);
            Check(() => Native.dwell_process(
                Handle, input.Type, input.Width, input.Height, input.Channels, from.Pointer, from.Bytes, 0,
                Shape.TypeOf<TOut>(), to.Pointer, to.Bytes, 0));
        }
    }

    /// <summary>Runs between arrays that are indexed [y, x * channels + channel].</summary>
    public void Process<TIn, TOut>(TIn[,] source, TOut[,] destination, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        Shape input = Require.ShapeOf(source, channels, nameof(source));
        Process(source, input, Require.Fitting(destination, Prepare(input), nameof(destination)));
    }

#if NET
    /// <summary>Runs between spans. A stride is in bytes, and 0 means packed rows.</summary>
    public void Process<TIn, TOut>(
        ReadOnlySpan<TIn> source, Span<TOut> destination, int width, int height, int channels = 1,
        long sourceStride = 0, long destinationStride = 0)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = source)
        fixed (TOut* to = destination)
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.Length, sourceStride),
                HostMemory.Of(to, destination.Length, destinationStride),
                width, height, channels);
        }
    }
#endif

    /// <summary>Runs on an array of packed rows, and gives the result in a new one.</summary>
    public TOut[] Process<TIn, TOut>(TIn[] source, int width, int height, int channels = 1)
        where TIn : unmanaged where TOut : unmanaged
    {
        TOut[] result = Prepare(Shape.Of<TIn>(width, height, channels)).NewArray<TOut>();
        Process(source, result, width, height, channels);
        return result;
    }

    /// <summary>Runs on an array that is indexed [y, x * channels + channel], and gives a new one.</summary>
    public TOut[,] Process<TIn, TOut>(TIn[,] source, int channels = 1) where TIn : unmanaged where TOut : unmanaged
    {
        Shape input = Require.ShapeOf(source, channels, nameof(source));
        TOut[,] result = Prepare(input).NewArray2D<TOut>();
        Process(source, input, result);
        return result;
    }

    internal static DwellArgumentException NoSuchOutput(string? output, IEnumerable<string> names) =>
        new($"output is '{output}', but must be null for the result, or one of [{string.Join(", ", names)}]");

    private void Process<TIn, TOut>(TIn[,] source, Shape input, TOut[,] destination)
        where TIn : unmanaged where TOut : unmanaged
    {
        fixed (TIn* from = source)
        fixed (TOut* to = destination)
        {
            Process<TIn, TOut>(
                HostMemory.Of(from, source.LongLength), HostMemory.Of(to, destination.LongLength),
                input.Width, input.Height, input.Channels);
        }
    }

    private string[] Info(string key) => Calls.Lines(Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_pipeline_info(Handle, key, text, room, out bytes)));
}
