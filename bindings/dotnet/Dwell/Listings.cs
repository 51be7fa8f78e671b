using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>A device that was found.</summary>
public sealed record DeviceInfo
{
    internal DeviceInfo(int index)
    {
        string Info(string key) => Calls.Text(
            (byte[]? text, long room, out long bytes) => Native.dwell_device_info(index, key, text, room, out bytes));
        (Id, Name, Details, Problem) = (Info("id"), Info("name"), Info("details"), Info("problem"));
    }

    /// <summary>What <see cref="Context(string)"/> takes.</summary>
    public string Id { get; }

    /// <summary>The maker's name for it.</summary>
    public string Name { get; }

    /// <summary>More about it, for people.</summary>
    public string Details { get; }

    /// <summary>What it cannot do and why, or nothing if it can do everything.</summary>
    public string Problem { get; }

    /// <summary>Whether it runs any pipeline. A GPU without NVRTC does not, but opens and runs bundles.</summary>
    public bool IsUsable => Problem.Length == 0;
}

/// <summary>An operator of the pipeline language.</summary>
public sealed class OperatorInfo
{
    internal OperatorInfo(int index)
    {
        string Info(string key) => Calls.Text(
            (byte[]? text, long room, out long bytes) => Native.dwell_operator_info(index, key, text, room, out bytes));
        (Name, Signature, Summary) = (Info("name"), Info("signature"), Info("summary"));
        Arguments = Calls.Lines(Info("arguments")).Select(line => new OperatorArgument(line.Split('\t'))).ToArray();
    }

    /// <summary>Its name.</summary>
    public string Name { get; }

    /// <summary>How it is called.</summary>
    public string Signature { get; }

    /// <summary>What it does.</summary>
    public string Summary { get; }

    /// <summary>Its arguments, in order.</summary>
    public IReadOnlyList<OperatorArgument> Arguments { get; }
}

/// <summary>An argument of an operator.</summary>
public sealed record OperatorArgument
{
    internal OperatorArgument(string[] fields) =>
        (Name, Kind, Default, Description) = (fields[0], fields[1], fields[2], fields[3]);

    /// <summary>Its name.</summary>
    public string Name { get; }

    /// <summary>What it takes.</summary>
    public string Kind { get; }

    /// <summary>Its value when it is left out.</summary>
    public string Default { get; }

    /// <summary>What it means.</summary>
    public string Description { get; }
}

/// <summary>A handle that is not yet released.</summary>
public sealed record LiveObject
{
    private LiveObject(string[] fields)
    {
        Handle = Convert.ToUInt64(fields[0], 16);
        Bytes = long.Parse(fields[2], CultureInfo.InvariantCulture);
        (Kind, Description, Label) = (fields[1], fields[3], fields[4]);
    }

    /// <summary>Its <see cref="DwellObject.Handle"/>.</summary>
    public ulong Handle { get; }

    /// <summary>"context", "buffer", "pipeline" and so on.</summary>
    public string Kind { get; }

    /// <summary>The memory behind it.</summary>
    public long Bytes { get; }

    /// <summary>Its shape, text or signature.</summary>
    public string Description { get; }

    /// <summary>What <see cref="DwellObject.SetLabel"/> gave it.</summary>
    public string Label { get; }

    internal static LiveObject[] List(Context? context)
    {
        string listing = Calls.Text((byte[]? text, long room, out long bytes) =>
            Native.dwell_live_objects(context?.Handle ?? 0, text, room, out bytes));
        return Calls.Lines(listing).Select(line => new LiveObject(line.Split('\t'))).ToArray();
    }
}
