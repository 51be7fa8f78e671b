using System;
using System.Collections.Generic;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>Text in the pipeline language, with its $values, its bindings and the frames it remembers.</summary>
/// <remarks>Names come without their $ or @. Calls take turns; <see cref="Clone"/> serves another thread.</remarks>
public sealed partial class Pipeline : ContextObject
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

    /// <summary>Whether an output is an image, a number, a row or a table, whatever the input.</summary>
    /// <param name="output">A named output, or null for the result.</param>
    public OutputKind GetOutputKind(string? output = null)
    {
        OutputKind kind = default;
        Check(() => Native.dwell_pipeline_output_kind(Handle, output, out kind));
        return kind;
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

    /// <summary>Sets a $value. Only a new window or shape may compile, at the next run.</summary>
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

    /// <summary>Lets go of the buffer of an @input or of a named output.</summary>
    public void Unbind(string name)
    {
        lock (_bound)
        {
            Check(() => Native.dwell_pipeline_bind(Handle, name, 0));
            _bound.Remove(name);
        }
    }

    /// <summary>Lets go of the kernel of the stages kernel(name).</summary>
    public void UnbindKernel(string name) => Check(() => Native.dwell_pipeline_bind_kernel(Handle, name, 0));

    /// <summary>Makes a table of objects a list of them all. Its image is then one uint, their number.</summary>
    /// <param name="output">A named output, or null for the result.</param>
    public void ListObjects(string? output = null) => Check(() => Native.dwell_pipeline_list_objects(Handle, output));

    /// <summary>Makes a list a table again, as it must be for a batch or a volume.</summary>
    public void UnlistObjects(string? output = null) =>
        Check(() => Native.dwell_pipeline_unlist_objects(Handle, output));

    /// <summary>A list of the last frame that was run or processed. See <see cref="ListObjects"/>.</summary>
    public MeasuredObject[] GetObjects(string? output = null) => MeasuredObject.Read(this, () => Handle, output);

    /// <summary>Any one column of that list, such as "perimeter": a number for each object.</summary>
    public double[] GetObjectColumn(string column, string? output = null) =>
        MeasuredObject.ReadColumn(this, () => Handle, output, column);

    /// <summary>Forgets the earlier frames that previous and the running_ operators go by.</summary>
    public void ResetState() => Check(() => Native.dwell_pipeline_reset_state(Handle));

    /// <summary>The buffer that was given to <see cref="BindState"/>, or null.</summary>
    public DeviceBuffer? State { get; private set; }

    /// <summary>
    /// Keeps the state that the result is in this buffer, which may also be a run's result. Null unbinds it. Either
    /// way, the next frame is the first.
    /// </summary>
    public void BindState(DeviceBuffer? buffer)
    {
        lock (_bound)
        {
            Check(() => Native.dwell_pipeline_bind_state(Handle, buffer?.Handle ?? 0));
            State = buffer;
        }
    }

    /// <summary>Compiles and reserves for this input, ahead of the first frame. Every @input must be bound.</summary>
    /// <param name="input">Its shape.</param>
    /// <param name="output">The named output whose shape to tell, or null for the result.</param>
    /// <param name="resultAxes">The order of the result, or null for the input's.</param>
    public Shape Prepare(Shape input, string? output = null, string? resultAxes = null)
    {
        if (!input.IsShortForm || resultAxes is not null)
        {
            return Shape.Read(this, (out SampleType type, byte[] axes, long[] extents) =>
                Native.dwell_pipeline_prepare_array(
                    Handle, input.Type, input.Axes, input.NativeExtents, input.Rank, resultAxes, output,
                    out type, axes, axes.Length, extents, extents.Length));
        }
        (SampleType sample, long width, long height, int channels) = (default, 0, 0, 0);
        Check(() => Native.dwell_pipeline_prepare(
            Handle, input.Type, input.Width, input.Height, input.Channels, output,
            out sample, out width, out height, out channels));
        return new Shape(sample, (int)width, (int)height, channels);
    }

    /// <summary>Tells, as data, what would be done with this input. It compiles nothing.</summary>
    public Plan GetPlan(Shape input, string? resultAxes = null) => new(this, input, resultAxes);

    /// <summary>Gives an @input a shape, for <see cref="GetPlan"/> only, until it is bound or unbound.</summary>
    public void DeclareInput(string name, Shape shape) => Check(() =>
        Native.dwell_pipeline_declare_input(Handle, name, shape.Type, shape.Axes, shape.NativeExtents, shape.Rank));

    /// <summary>Describes, for people, the passes that this input would run as. The wording may change.</summary>
    public string Explain(Shape input, bool withSource = false, string? resultAxes = null) => Calls.Text(
        (byte[]? text, long room, out long bytes) => input.IsShortForm && resultAxes is null
            ? Native.dwell_pipeline_explain(
                Handle, input.Type, input.Width, input.Height, input.Channels, withSource ? 1 : 0,
                text, room, out bytes)
            : Native.dwell_pipeline_explain_array(
                Handle, input.Type, input.Axes, input.NativeExtents, input.Rank, resultAxes, withSource ? 1 : 0,
                text, room, out bytes));

    /// <summary>Runs on the device. The destination has the result's extents, and may overlap the source.</summary>
    public void Run(DeviceBuffer source, DeviceBuffer destination)
    {
        Require.NotNull(source, nameof(source));
        Require.NotNull(destination, nameof(destination));
        Check(() => Native.dwell_run(Handle, source.Handle, destination.Handle));
    }

    internal static DwellArgumentException NoSuchOutput(string? output, IEnumerable<string> names) =>
        new($"output is '{output}', but must be null for the result, or one of [{string.Join(", ", names)}]");

    private string[] Info(string key) => Calls.Lines(Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_pipeline_info(Handle, key, text, room, out bytes)));
}
