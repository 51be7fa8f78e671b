using System;
using Dwell.Interop;

namespace Dwell;

/// <summary>An array on a context's device, of any sample type. See <see cref="DeviceBuffer{T}"/>.</summary>
public abstract class DeviceBuffer : ContextObject
{
    private protected DeviceBuffer(Context context, NativeHandle handle, Shape shape) : base(context, handle) =>
        Shape = shape;

    /// <summary>The sample type, the axes and their extents.</summary>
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
        return new DeviceBuffer<T>(context, wrapped, Shape.Of<T>(width, height, channels), parent: null);
    }

    /// <summary>The same for an array, with a stride for each axis, or null if it is packed.</summary>
    public static DeviceBuffer<T> Wrap<T>(
        Context context, ulong address, string axes, int[] extents, long[]? strideBytes = null) where T : unmanaged
    {
        var shape = Shape.Of<T>(axes, extents);
        if (strideBytes is not null) Require.OneForEachAxis(axes, strideBytes, nameof(strideBytes));
        NativeHandle wrapped = Require.NotNull(context, nameof(context)).Create((out ulong handle) =>
            Native.dwell_buffer_wrap_array(
                context.Handle, address, shape.Type, axes, shape.NativeExtents, strideBytes, shape.Rank, out handle));
        return new DeviceBuffer<T>(context, wrapped, shape, parent: null);
    }

    /// <summary>The bytes from one sample to the next, along each of the shape's axes.</summary>
    public long[] GetStrides()
    {
        var strides = new long[Shape.Rank];
        Check(() => Native.dwell_buffer_shape_array(Handle, out _, null, 0, null, strides, strides.Length));
        return strides;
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

    /// <summary>Copies to a buffer of the same extents, in any order or context. They may overlap.</summary>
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

    /// <summary>Copies from an array of any rank, with this buffer's extents.</summary>
    public void Upload(HostArray source)
    {
        using LentArray host = HostArray.Lend(source, () => Shape, nameof(source));
        Check(() => Native.dwell_upload_array(
            Handle, host.Type, host.Axes, host.Extents, host.Strides, host.Rank, host.Pointer, host.Bytes));
    }

    /// <summary>Copies to an array of any rank, with this buffer's extents.</summary>
    public void Download(HostArray destination)
    {
        using LentArray host = HostArray.Lend(destination, () => Shape, nameof(destination));
        Check(() => Native.dwell_download_array(
            Handle, host.Type, host.Axes, host.Extents, host.Strides, host.Rank, host.Pointer, host.Bytes));
    }

    /// <summary>Copies to a new array with a dimension for each axis. Cast it, as to float[,,].</summary>
    public Array ToArrayND()
    {
        Array array = Shape.NewArrayND();
        Download(array);
        return array;
    }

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
