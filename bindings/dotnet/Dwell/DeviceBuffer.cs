using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>An image on a context's device, of any sample type. See <see cref="DeviceBuffer{T}"/>.</summary>
public abstract class DeviceBuffer : ContextObject
{
    private protected DeviceBuffer(Context context, NativeHandle handle) : base(context, handle)
    {
        Shape shape = default;
        Check(() =>
        {
            Status status = Native.dwell_buffer_shape(
                Handle, out SampleType type, out long width, out long height, out int channels);
            shape = new Shape(type, (int)width, (int)height, channels);
            return status;
        });
        Shape = shape;
    }

    /// <summary>The sample type, size and channel count.</summary>
    public Shape Shape { get; }

    /// <summary>Creates a buffer of zeros whose type is known only at run time.</summary>
    /// <returns>A <see cref="DeviceBuffer{T}"/> of that type.</returns>
    public static DeviceBuffer Create(Context context, Shape shape) => Sample.Of(shape.Type).NewBuffer(context, shape);

    /// <summary>A buffer over device memory that stays the caller's. A stride of 0 means packed rows.</summary>
    /// <remarks>Dispose it before the memory is freed. That waits, and ends its views and bindings too.</remarks>
    /// <exception cref="NeedsGpuException">The context is on the CPU.</exception>
    public static DeviceBuffer<T> Wrap<T>(
        Context context, ulong address, int width, int height = 1, int channels = 1, long strideBytes = 0)
        where T : unmanaged
    {
        NativeHandle wrapped = Require.NotNull(context, nameof(context)).Create((out ulong handle) =>
            Native.dwell_buffer_wrap(
                context.Handle, address, Shape.TypeOf<T>(), width, height, channels, strideBytes, out handle));
        return new DeviceBuffer<T>(context, wrapped, parent: null);
    }

    /// <summary>The device pointer, for other CUDA code. It holds while this buffer is alive.</summary>
    /// <param name="strideBytes">Bytes from one row to the next.</param>
    /// <exception cref="NeedsGpuException">The context is on the CPU.</exception>
    public ulong GetAddress(out long strideBytes)
    {
        ulong address = 0;
        long stride = 0;
        Check(() => Native.dwell_buffer_address(Handle, out address, out stride));
        strideBytes = stride;
        return address;
    }

    /// <summary>Copies to a buffer of the same shape. It may overlap, or belong to another context.</summary>
    public void CopyTo(DeviceBuffer destination)
    {
        Require.NotNull(destination, nameof(destination));
        Check(() => Native.dwell_copy(Handle, destination.Handle));
    }

    /// <summary>Copies from host memory that holds samples of this buffer's type.</summary>
    public void Upload(HostMemory source) =>
        Check(() => Native.dwell_upload(Handle, Shape.Type, source.Pointer, source.Bytes, source.Stride));

    /// <summary>Copies to host memory, as samples of this buffer's type. Bytes between rows are left alone.</summary>
    public void Download(HostMemory destination) => Check(() =>
        Native.dwell_download(Handle, Shape.Type, destination.Pointer, destination.Bytes, destination.Stride));

    /// <summary>Copies from packed rows whose elements may be whole pixels, as uint is of four bytes.</summary>
    public unsafe void UploadPixels<TPixel>(TPixel[] source) where TPixel : unmanaged
    {
        fixed (TPixel* first = Require.NotNull(source, nameof(source)))
        {
            var host = HostMemory.Of(first, source.LongLength);
            Check(() => Native.dwell_upload(Handle, Shape.TypeOf<TPixel>(), host.Pointer, host.Bytes, 0));
        }
    }

    /// <summary>Copies to packed rows whose elements may be whole pixels, as uint is of four bytes.</summary>
    public unsafe void DownloadPixels<TPixel>(TPixel[] destination) where TPixel : unmanaged
    {
        fixed (TPixel* first = Require.NotNull(destination, nameof(destination)))
        {
            var host = HostMemory.Of(first, destination.LongLength);
            Check(() => Native.dwell_download(Handle, Shape.TypeOf<TPixel>(), host.Pointer, host.Bytes, 0));
        }
    }
}

/// <summary>An image on a context's device. It starts as zeros.</summary>
/// <typeparam name="T">The sample: byte, ushort, short, int, uint, float or double.</typeparam>
public sealed unsafe class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    /// <summary>Creates a buffer of 1 to 4 interleaved channels, with packed rows.</summary>
    /// <exception cref="DeviceMemoryException">There is no room, even with forgotten objects reclaimed.</exception>
    public DeviceBuffer(Context context, int width, int height = 1, int channels = 1)
        : base(context, Allocate(Require.NotNull(context, nameof(context)), Shape.Of<T>(width, height, channels))) { }

    internal DeviceBuffer(Context context, NativeHandle handle, DeviceBuffer<T>? parent) : base(context, handle) =>
        Parent = parent;

    /// <summary>The buffer that this is a view of, or null. A view keeps it from being reclaimed.</summary>
    public DeviceBuffer<T>? Parent { get; }

    /// <summary>A rectangle that shares this buffer's memory, and keeps that alive.</summary>
    public DeviceBuffer<T> View(int x, int y, int width, int height) => new(
        Context,
        Context.Create((out ulong view) => Native.dwell_buffer_view(Handle, x, y, width, height, out view)),
        this);

    /// <summary>Copies from an array of packed rows.</summary>
    public void Upload(T[] source)
    {
        fixed (T* first = Require.NotNull(source, nameof(source))) Upload(HostMemory.Of(first, source.LongLength));
    }

    /// <summary>Copies from an array that is indexed [y, x * channels + channel].</summary>
    public void Upload(T[,] source)
    {
        fixed (T* first = Require.Fitting(source, Shape, nameof(source)))
            Upload(HostMemory.Of(first, source.LongLength));
    }

    /// <summary>Copies to an array of packed rows.</summary>
    public void Download(T[] destination)
    {
        fixed (T* first = Require.NotNull(destination, nameof(destination)))
            Download(HostMemory.Of(first, destination.LongLength));
    }

    /// <summary>Copies to an array that is indexed [y, x * channels + channel].</summary>
    public void Download(T[,] destination)
    {
        fixed (T* first = Require.Fitting(destination, Shape, nameof(destination)))
            Download(HostMemory.Of(first, destination.LongLength));
    }

#if NET
    /// <summary>Copies from rows that are <paramref name="strideBytes"/> apart, or packed if that is 0.</summary>
    public void Upload(ReadOnlySpan<T> source, long strideBytes = 0)
    {
        fixed (T* first = source) Upload(HostMemory.Of(first, source.Length, strideBytes));
    }

    /// <summary>Copies to rows that are <paramref name="strideBytes"/> apart, or packed if that is 0.</summary>
    public void Download(Span<T> destination, long strideBytes = 0)
    {
        fixed (T* first = destination) Download(HostMemory.Of(first, destination.Length, strideBytes));
    }
#endif

    /// <summary>Copies to a new array of packed rows.</summary>
    public T[] ToArray()
    {
        T[] array = Shape.NewArray<T>();
        Download(array);
        return array;
    }

    /// <summary>Copies to a new array that is indexed [y, x * channels + channel].</summary>
    public T[,] ToArray2D()
    {
        T[,] array = Shape.NewArray2D<T>();
        Download(array);
        return array;
    }

    private static NativeHandle Allocate(Context context, Shape shape) => context.Create(
        (out ulong buffer) => Native.dwell_buffer_create(
            context.Handle, shape.Type, shape.Width, shape.Height, shape.Channels, out buffer),
        shape.Bytes);
}
