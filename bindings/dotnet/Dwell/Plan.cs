using System;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>How far before and after a part of an output the inputs are needed, along one axis.</summary>
public readonly record struct Reach
{
    /// <summary>Both count samples.</summary>
    public Reach(long before, long after) => (Before, After) = (before, after);

    /// <summary>Towards the start of the axis.</summary>
    public long Before { get; }

    /// <summary>Towards its end.</summary>
    public long After { get; }

    /// <summary>What a tile needs on each side. A border can turn a step one way into a step the other.</summary>
    public long Halo => Before + After;
}

/// <summary>How an @input is read along an axis.</summary>
[Flags]
public enum InputUse
{
    /// <summary>No output depends on it.</summary>
    None = 0,

    /// <summary>Round each result's own place, so it is cut up with the input, unless it broadcasts.</summary>
    ByPixel = 1,

    /// <summary>Anywhere, as tables and taps are, so each tile needs all of it.</summary>
    AsWhole = 2,
}

/// <summary>The axes along which an output has counted pixels.</summary>
[Flags]
public enum CountedAxes
{
    /// <summary>Its values are no numbers of pixels.</summary>
    None = 0,

    /// <summary>Along rows.</summary>
    X = 1,

    /// <summary>Down columns.</summary>
    Y = 2,

    /// <summary>Through slices.</summary>
    Z = 4,
}

/// <summary>What a pipeline would do with an input, for a program that shares the work out in tiles.</summary>
/// <remarks>
/// It compiles nothing and takes no memory, so the input may be larger than any device. Each call goes by the pipeline
/// as it then stands, and every @input must be bound or declared. An axis is t, z, y or x.
/// </remarks>
public sealed class Plan
{
    private readonly Pipeline _pipeline;
    private readonly string? _resultAxes;

    internal Plan(Pipeline pipeline, Shape input, string? resultAxes) =>
        (_pipeline, Input, _resultAxes) = (pipeline, input, resultAxes);

    /// <summary>The shape that this is a plan for.</summary>
    public Shape Input { get; }

    /// <summary>The shape of a named output, or of the result if that is null.</summary>
    public Shape GetOutputShape(string? output = null) => GetOutput(output).Shape;

    /// <summary>The axes of an output along which each place stands for the same place of the input.</summary>
    public string GetAlignedAxes(string? output = null)
    {
        (Shape shape, int aligned) = GetOutput(output);
        return string.Concat(shape.Axes.Where((_, place) => (aligned >> place & 1) == 1));
    }

    /// <summary>The reach along an axis, or null if all of that axis is needed.</summary>
    public Reach? GetReach(char axis) => GetReach(axis, out _);

    /// <summary>The same, with the reason, for people, when it is null.</summary>
    public Reach? GetReach(char axis, out string reason)
    {
        (long before, long after) = (0, 0);
        reason = Calls.Text((byte[]? text, long room, out long bytes) => Native.dwell_pipeline_plan_reach(
            _pipeline.Handle, Input.Type, Input.Axes, Input.NativeExtents, Input.Rank, $"{axis}",
            out before, out after, text, room, out bytes));
        return before < 0 ? null : new Reach(before, after);
    }

    /// <summary>How an @input is read along an axis.</summary>
    public InputUse GetInputUse(string name, char axis)
    {
        (int byPixel, int asWhole) = (0, 0);
        _pipeline.Check(() => Native.dwell_pipeline_plan_input(
            _pipeline.Handle, Input.Type, Input.Axes, Input.NativeExtents, Input.Rank, name, $"{axis}",
            out byPixel, out asWhole));
        return (byPixel == 0 ? InputUse.None : InputUse.ByPixel) | (asWhole == 0 ? InputUse.None : InputUse.AsWhole);
    }

    /// <summary>The size of an output's pixel, in pixels of the input. It is 0 by 0 after a warp.</summary>
    /// <remarks>If it is transposed, the width lies along the input's y.</remarks>
    public (double Width, double Height, bool Transposed, CountedAxes Counted) GetPixel(string? output = null)
    {
        (double width, double height, int transposed, int counted) = (0, 0, 0, 0);
        _pipeline.Check(() => Native.dwell_pipeline_plan_pixel(
            _pipeline.Handle, Input.Type, Input.Axes, Input.NativeExtents, Input.Rank, output,
            out width, out height, out transposed, out counted));
        return (width, height, transposed != 0, (CountedAxes)counted);
    }

    private (Shape Shape, int Aligned) GetOutput(string? output)
    {
        int aligned = 0;
        Shape shape = Shape.Read(_pipeline, (out SampleType type, byte[] axes, long[] extents) =>
            Native.dwell_pipeline_plan_output(
                _pipeline.Handle, Input.Type, Input.Axes, Input.NativeExtents, Input.Rank, _resultAxes, output,
                out type, axes, axes.Length, extents, extents.Length, out aligned));
        return (shape, aligned);
    }
}
