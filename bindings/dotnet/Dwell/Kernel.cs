using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Dwell.Interop;

namespace Dwell;

/// <summary>Your own CUDA C++ function. Its arguments are checked against its signature, and stay set.</summary>
/// <remarks>
/// An argument is a <see cref="DeviceBuffer"/>, null for a null pointer, a number, a bool, an enum or a
/// <see cref="KernelArgument"/>. A number is converted to the parameter's type, or refused if that cannot hold it.
/// </remarks>
public sealed unsafe class Kernel : ContextObject
{
    // Reclaiming a buffer over wrapped memory would end its use as an argument. This is the lock too, so that no other
    // thread comes between a launch and its arguments.
    private readonly Dictionary<int, DeviceBuffer> _buffers;

    /// <summary>Compiles a __global__ function.</summary>
    /// <param name="context">A context on a GPU.</param>
    /// <param name="source">CUDA C++.</param>
    /// <param name="name">Such as "add", "ns::add" or "add&lt;float, 3&gt;".</param>
    /// <param name="options">NVRTC's, such as -I and -D, parted by spaces.</param>
    /// <exception cref="CompileException">The source is wrong.</exception>
    /// <exception cref="NeedsGpuException">The context is on the CPU.</exception>
    public Kernel(Context context, string source, string name, string? options = null) : this(
        Require.NotNull(context, nameof(context)),
        context.Create((out ulong kernel) =>
            Native.dwell_kernel_create(context.Handle, source, name, options, out kernel)),
        [])
    { }

    private Kernel(Context context, NativeHandle handle, Dictionary<int, DeviceBuffer> buffers) : base(context, handle)
    {
        _buffers = buffers;
        Signature = Info("signature");
        ParameterTypes = Calls.Lines(Info("parameters"));
    }

    /// <summary>The function's name.</summary>
    public string Name => Info("name");

    /// <summary>The name, with the types of the parameters.</summary>
    public string Signature { get; }

    /// <summary>The type of each parameter, such as "const float*".</summary>
    public IReadOnlyList<string> ParameterTypes { get; }

    /// <summary>The compiler's warnings.</summary>
    public string Log => Info("log");

    /// <summary>A hash of all that the code was made from. It is empty for a wrapped function.</summary>
    public string Digest => Info("digest");

    /// <summary>Loads a kernel from PTX, a cubin or a fatbin, which needs no NVRTC.</summary>
    /// <param name="context">A context on a GPU.</param>
    /// <param name="image">What nvcc wrote.</param>
    /// <param name="name">Plain or mangled, or a declaration such as "add(float* values, int count)".</param>
    public static Kernel Load(Context context, byte[] image, string name)
    {
        fixed (byte* first = Require.NotNull(image, nameof(image)))
        {
            var host = HostMemory.Of(first, image.LongLength);
            NativeHandle loaded = Require.NotNull(context, nameof(context)).Create((out ulong kernel) =>
                Native.dwell_kernel_load(context.Handle, host.Pointer, host.Bytes, name, out kernel));
            return new Kernel(context, loaded, []);
        }
    }

    /// <summary>The same from a file.</summary>
    public static Kernel Load(Context context, string path, string name) => Load(context, File.ReadAllBytes(path), name);

    /// <summary>A function of your own DLL, which must stay loaded. An extern "C" one needs its declaration.</summary>
    public static Kernel Wrap(Context context, ulong function, CudaHandleKind kind, string? declaration = null)
    {
        NativeHandle wrapped = Require.NotNull(context, nameof(context)).Create((out ulong kernel) =>
            Native.dwell_kernel_wrap(context.Handle, function, kind, declaration, out kernel));
        return new Kernel(context, wrapped, []);
    }

    /// <summary>A kernel with the same arguments, for another thread. It compiles nothing.</summary>
    public Kernel Clone()
    {
        lock (_buffers)
        {
            NativeHandle clone = Context.Create((out ulong made) => Native.dwell_kernel_clone(Handle, out made));
            return new Kernel(Context, clone, new(_buffers));
        }
    }

    /// <summary>Sets the argument at <paramref name="index"/>, counted from 0.</summary>
    public void Set(int index, object? argument)
    {
        switch (argument)
        {
            case KernelArgument special:
                special.SetOn(this, index);
                break;
            case DeviceBuffer buffer:
                Set(index, buffer, () => Native.dwell_kernel_set_buffer(Handle, index, buffer.Handle));
                break;
            case null:
                Set(index, null, () => Native.dwell_kernel_set_null(Handle, index));
                break;
            case float or double:
                double real = Convert.ToDouble(argument, CultureInfo.InvariantCulture);
                Set(index, null, () => Native.dwell_kernel_set_real(Handle, index, real));
                break;
            case Enum named:
                Set(index, Convert.ChangeType(named, named.GetTypeCode(), CultureInfo.InvariantCulture));
                break;
            case ulong huge and > long.MaxValue:
                // The library takes these only as unchecked bytes. No type but a 64-bit unsigned one holds both 2^63
                // and the integer before it, so setting those first checks the parameter.
                Set(index, long.MaxValue);
                Set(index, -(double)long.MinValue);
                SetBytes(index, huge);
                break;
            case bool or sbyte or byte or short or ushort or int or uint or long or ulong:
                long integer = Convert.ToInt64(argument, CultureInfo.InvariantCulture);
                Set(index, null, () => Native.dwell_kernel_set_integer(Handle, index, integer));
                break;
            default:
                throw new SampleTypeException(
                    $"argument {index} of {Signature} was given a {argument.GetType()}; upload an array to a " +
                    "DeviceBuffer, and pass a struct as KernelArgument.Struct(value)");
        }
    }

    /// <summary>Sets a pointer to a buffer or view, and another argument to its stride along y.</summary>
    public void SetStrided(int index, DeviceBuffer buffer, int strideIndex, StrideUnit unit) => Set(
        index,
        Require.NotNull(buffer, nameof(buffer)),
        () => Native.dwell_kernel_set_strided(Handle, index, buffer.Handle, strideIndex, unit));

    /// <summary>The same, with an argument for the stride along each of some axes. The others must be packed.</summary>
    public void SetStrided(int index, DeviceBuffer buffer, string axes, int[] strideIndices, StrideUnit unit)
    {
        Require.OneForEachAxis(axes, strideIndices, nameof(strideIndices));
        Set(index, Require.NotNull(buffer, nameof(buffer)), () => Native.dwell_kernel_set_strided_array(
            Handle, index, buffer.Handle, axes, Shape.Widened(strideIndices), strideIndices.Length, unit));
    }

    /// <summary>Sets every argument. If one is refused, those before it stay set.</summary>
    public void SetAll(params object?[]? arguments)
    {
        arguments ??= [null]; // C# takes a lone null for the whole array
        int given = arguments.Sum(CountOf);
        if (given != ParameterTypes.Count)
        {
            throw new DwellArgumentException(
                $"{Signature} takes {ParameterTypes.Count} argument(s), but was given {given}; give them all, or " +
                "change one with Set");
        }
        lock (_buffers)
        {
            int index = 0;
            foreach (object? argument in arguments)
            {
                Set(index, argument);
                index += CountOf(argument);
            }
        }
    }

    /// <summary>Writes the whole of a __constant__ or __device__ variable.</summary>
    public void SetVariable<T>(string name, params T[] values) where T : unmanaged
    {
        fixed (T* first = Require.NotNull(values, nameof(values)))
        {
            var host = HostMemory.Of(first, values.LongLength);
            Check(() => Native.dwell_kernel_set_variable(Handle, name, host.Pointer, host.Bytes));
        }
    }

    /// <summary>Runs a thread for each position, in blocks that dwell chooses.</summary>
    /// <param name="extent">The positions.</param>
    /// <param name="arguments">All of them, or none to use those that are set.</param>
    public void Launch(Dim3 extent, params object?[]? arguments) =>
        Launch(arguments, () => Native.dwell_kernel_launch(Handle, extent.X, extent.Y, extent.Z));

    /// <summary>Runs as &lt;&lt;&lt;grid, block, sharedBytes&gt;&gt;&gt;, with all the arguments or none.</summary>
    public void LaunchGrid(Dim3 grid, Dim3 block, long sharedBytes, params object?[]? arguments) => Launch(
        arguments,
        () => Native.dwell_kernel_launch_grid(Handle, grid.X, grid.Y, grid.Z, block.X, block.Y, block.Z, sharedBytes));

    internal void SetBytes<T>(int index, T value) where T : unmanaged
    {
        var host = HostMemory.Of(&value, 1);
        Set(index, null, () => Native.dwell_kernel_set_bytes(Handle, index, host.Pointer, host.Bytes));
    }

    private static int CountOf(object? argument) => (argument as KernelArgument)?.Count ?? 1;

    private void Launch(object?[]? arguments, Func<Status> launch)
    {
        lock (_buffers)
        {
            if (arguments is not { Length: 0 }) SetAll(arguments);
            Check(launch);
        }
    }

    private void Set(int index, DeviceBuffer? buffer, Func<Status> set)
    {
        lock (_buffers)
        {
            Check(set);
            if (buffer is null)
                _buffers.Remove(index);
            else
                _buffers[index] = buffer;
        }
    }

    private string Info(string key) => Calls.Text(
        (byte[]? text, long room, out long bytes) => Native.dwell_kernel_info(Handle, key, text, room, out bytes));
}
