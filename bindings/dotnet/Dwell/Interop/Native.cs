// Generated from dwell.h by scripts/generate_dotnet.py. Do not edit.
using System;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.UnmanagedType;

namespace Dwell.Interop;

// Handles cross as integers. Marshalling a SafeHandle would put its release off until the calls that use it return: a
// waiting pop would then never be woken, and the release could come between a failure and the reading of its message.
// The library makes a release during a call safe by itself.
internal static class Native
{
    public const int DWELL_MAX_AXES = 5;

    public const int DWELL_COUNTED_X = 1;

    public const int DWELL_COUNTED_Y = 2;

    public const int DWELL_COUNTED_Z = 4;

    [DllImport("dwell")]
    public static extern Status dwell_version(
        out int outMajor, out int outMinor, out int outPatch);

    [DllImport("dwell")]
    public static extern Status dwell_last_error(
        [Out] byte[]? text, long textBytes);

    [DllImport("dwell")]
    public static extern Status dwell_last_error_part(
        [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes);

    [DllImport("dwell")]
    public static extern Status dwell_recent_error(
        Status status, [Out] byte[]? text, long textBytes);

    [DllImport("dwell")]
    public static extern Status dwell_release(
        ulong any);

    [DllImport("dwell")]
    public static extern Status dwell_release_all(
        );

    [DllImport("dwell")]
    public static extern Status dwell_set_interrupt_check(
        ulong function, ulong argument);

    [DllImport("dwell")]
    public static extern Status dwell_set_label(
        ulong any, [MarshalAs(LPUTF8Str)] string? label);

    [DllImport("dwell")]
    public static extern Status dwell_live_objects(
        ulong context, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_device_count(
        out int result);

    [DllImport("dwell")]
    public static extern Status dwell_device_info(
        int index, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_operator_count(
        out int result);

    [DllImport("dwell")]
    public static extern Status dwell_operator_info(
        int index, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_open(
        [MarshalAs(LPUTF8Str)] string? device, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_context_info(
        ulong context, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_sync(
        ulong context);

    [DllImport("dwell")]
    public static extern Status dwell_counter(
        ulong context, [MarshalAs(LPUTF8Str)] string? name, out long result);

    [DllImport("dwell")]
    public static extern Status dwell_pool_set_cap(
        ulong context, long bytes);

    [DllImport("dwell")]
    public static extern Status dwell_pool_trim(
        ulong context, long keepBytes);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_create(
        ulong context, SampleType type, long width, long height, int channels, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_view(
        ulong parent, long x, long y, long width, long height, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_shape(
        ulong buffer, out SampleType outType, out long outWidth, out long outHeight, out int outChannels);

    [DllImport("dwell")]
    public static extern Status dwell_upload(
        ulong buffer, SampleType hostType, IntPtr host, long hostBytes, long hostStride);

    [DllImport("dwell")]
    public static extern Status dwell_download(
        ulong buffer, SampleType hostType, IntPtr host, long hostBytes, long hostStride);

    [DllImport("dwell")]
    public static extern Status dwell_copy(
        ulong src, ulong dst);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_create(
        ulong context, [MarshalAs(LPUTF8Str)] string? text, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_clone(
        ulong pipeline, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_info(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_output_kind(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? output, out OutputKind outKind);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_set(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? name, double value);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_bind(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? name, ulong buffer);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_bind_kernel(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? name, ulong kernel);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_reset_state(
        ulong pipeline);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_bind_state(
        ulong pipeline, ulong buffer);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_prepare(
        ulong pipeline, SampleType type, long width, long height, int channels, [MarshalAs(LPUTF8Str)] string? output,
        out SampleType outType, out long outWidth, out long outHeight, out int outChannels);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_explain(
        ulong pipeline, SampleType type, long width, long height, int channels, int withSource, [Out] byte[]? text,
        long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_run(
        ulong pipeline, ulong src, ulong dst);

    [DllImport("dwell")]
    public static extern Status dwell_process(
        ulong pipeline, SampleType type, long width, long height, int channels, IntPtr src, long srcBytes,
        long srcStride, SampleType dstType, IntPtr dst, long dstBytes, long dstStride);

    [DllImport("dwell")]
    public static extern Status dwell_bundle_compile(
        [MarshalAs(LPUTF8Str)] string? text, [MarshalAs(LPUTF8Str)] string? inputs,
        [MarshalAs(LPUTF8Str)] string? architectures, [MarshalAs(LPUTF8Str)] string? path);

    [DllImport("dwell")]
    public static extern Status dwell_bundle_info(
        [MarshalAs(LPUTF8Str)] string? path, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes,
        out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_bundle_info_bytes(
        IntPtr host, long hostBytes, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes,
        out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_load(
        ulong context, [MarshalAs(LPUTF8Str)] string? path, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_load_bytes(
        ulong context, IntPtr host, long hostBytes, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_pinned_create(
        ulong context, long bytes, out ulong result, out ulong outAddress);

    [DllImport("dwell")]
    public static extern Status dwell_pinned_register(
        ulong context, IntPtr host, long hostBytes, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_feed_create(
        ulong pipeline, SampleType type, long width, long height, int channels, int depth, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_feed_set_when_full(
        ulong feed, FullFeedPolicy policy);

    [DllImport("dwell")]
    public static extern Status dwell_feed_push(
        ulong feed, SampleType hostType, IntPtr host, long hostBytes, long hostStride, long tag, int timeoutMs);

    [DllImport("dwell")]
    public static extern Status dwell_feed_acquire(
        ulong feed, int timeoutMs, out ulong outAddress, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_feed_submit(
        ulong feed, ulong address, long tag);

    [DllImport("dwell")]
    public static extern Status dwell_feed_cancel(
        ulong feed, ulong address);

    [DllImport("dwell")]
    public static extern Status dwell_feed_finish(
        ulong feed);

    [DllImport("dwell")]
    public static extern Status dwell_feed_pop(
        ulong feed, int timeoutMs, out long outTag);

    [DllImport("dwell")]
    public static extern Status dwell_feed_read(
        ulong feed, [MarshalAs(LPUTF8Str)] string? output, SampleType hostType, IntPtr host, long hostBytes,
        long hostStride);

    [DllImport("dwell")]
    public static extern Status dwell_feed_borrow(
        ulong feed, [MarshalAs(LPUTF8Str)] string? output, out ulong outAddress, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_feed_counter(
        ulong feed, [MarshalAs(LPUTF8Str)] string? name, out long result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_create_array(
        ulong context, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_view_array(
        ulong parent, [MarshalAs(LPUTF8Str)] string? axes, long[]? starts, long[]? extents, int rank, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_wrap_array(
        ulong context, ulong address, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents,
        long[]? strides, int rank, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_shape_array(
        ulong buffer, out SampleType outType, [Out] byte[]? outAxes, long outAxesBytes, [Out] long[]? outExtents,
        [Out] long[]? outStrides, int room);

    [DllImport("dwell")]
    public static extern Status dwell_upload_array(
        ulong buffer, SampleType hostType, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, long[]? strides,
        int rank, IntPtr host, long hostBytes);

    [DllImport("dwell")]
    public static extern Status dwell_download_array(
        ulong buffer, SampleType hostType, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, long[]? strides,
        int rank, IntPtr host, long hostBytes);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_prepare_array(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? dstAxes, [MarshalAs(LPUTF8Str)] string? output, out SampleType outType,
        [Out] byte[]? outAxes, long outAxesBytes, [Out] long[]? outExtents, int room);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_explain_array(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? dstAxes, int withSource, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_process_array(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, long[]? strides,
        int rank, IntPtr src, long srcBytes, SampleType dstType, [MarshalAs(LPUTF8Str)] string? dstAxes,
        long[]? dstExtents, long[]? dstStrides, int dstRank, IntPtr dst, long dstBytes);

    [DllImport("dwell")]
    public static extern Status dwell_feed_create_array(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? dstAxes, int depth, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_feed_push_array(
        ulong feed, SampleType hostType, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, long[]? strides,
        int rank, IntPtr host, long hostBytes, long tag, int timeoutMs);

    [DllImport("dwell")]
    public static extern Status dwell_feed_read_array(
        ulong feed, [MarshalAs(LPUTF8Str)] string? output, SampleType hostType, [MarshalAs(LPUTF8Str)] string? axes,
        long[]? extents, long[]? strides, int rank, IntPtr host, long hostBytes);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_declare_input(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? name, SampleType type, [MarshalAs(LPUTF8Str)] string? axes,
        long[]? extents, int rank);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_plan_output(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? dstAxes, [MarshalAs(LPUTF8Str)] string? output, out SampleType outType,
        [Out] byte[]? outAxes, long outAxesBytes, [Out] long[]? outExtents, int room, out int outAligned);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_plan_reach(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? axis, out long outBefore, out long outAfter, [Out] byte[]? text, long textBytes,
        out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_plan_input(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? name, [MarshalAs(LPUTF8Str)] string? axis, out int outByPixel,
        out int outAsWhole);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_plan_pixel(
        ulong pipeline, SampleType type, [MarshalAs(LPUTF8Str)] string? axes, long[]? extents, int rank,
        [MarshalAs(LPUTF8Str)] string? output, out double outWidth, out double outHeight, out int outTransposed,
        out int outCounted);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_list_objects(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? output);

    [DllImport("dwell")]
    public static extern Status dwell_pipeline_unlist_objects(
        ulong pipeline, [MarshalAs(LPUTF8Str)] string? output);

    [DllImport("dwell")]
    public static extern Status dwell_objects_read(
        ulong pipelineOrFeed, [MarshalAs(LPUTF8Str)] string? output, SampleType hostType, IntPtr host, long hostBytes,
        out long outCount);

    [DllImport("dwell")]
    public static extern Status dwell_objects_read_column(
        ulong pipelineOrFeed, [MarshalAs(LPUTF8Str)] string? output, [MarshalAs(LPUTF8Str)] string? column,
        SampleType hostType, IntPtr host, long hostBytes, out long outCount);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_create(
        ulong context, [MarshalAs(LPUTF8Str)] string? source, [MarshalAs(LPUTF8Str)] string? name,
        [MarshalAs(LPUTF8Str)] string? options, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_load(
        ulong context, IntPtr image, long imageBytes, [MarshalAs(LPUTF8Str)] string? name, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_wrap(
        ulong context, ulong function, CudaHandleKind kind, [MarshalAs(LPUTF8Str)] string? declaration,
        out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_clone(
        ulong kernel, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_info(
        ulong kernel, [MarshalAs(LPUTF8Str)] string? key, [Out] byte[]? text, long textBytes, out long outBytes);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_buffer(
        ulong kernel, int index, ulong buffer);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_strided_array(
        ulong kernel, int index, ulong buffer, [MarshalAs(LPUTF8Str)] string? axes, long[]? strideIndices, int rank,
        StrideUnit strideUnit);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_strided(
        ulong kernel, int index, ulong buffer, int strideIndex, StrideUnit strideUnit);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_null(
        ulong kernel, int index);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_integer(
        ulong kernel, int index, long value);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_real(
        ulong kernel, int index, double value);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_bytes(
        ulong kernel, int index, IntPtr host, long hostBytes);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_set_variable(
        ulong kernel, [MarshalAs(LPUTF8Str)] string? name, IntPtr host, long hostBytes);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_launch(
        ulong kernel, long width, long height, long depth);

    [DllImport("dwell")]
    public static extern Status dwell_kernel_launch_grid(
        ulong kernel, long gridX, long gridY, long gridZ, long blockX, long blockY, long blockZ, long sharedBytes);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_address(
        ulong buffer, out ulong outAddress, out long outStride);

    [DllImport("dwell")]
    public static extern Status dwell_buffer_wrap(
        ulong context, ulong address, SampleType type, long width, long height, int channels, long stride,
        out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_context_stream(
        ulong context, out ulong outStream);

    [DllImport("dwell")]
    public static extern Status dwell_order_after(
        ulong context, ulong stream);

    [DllImport("dwell")]
    public static extern Status dwell_order_before(
        ulong context, ulong stream);

    [DllImport("dwell")]
    public static extern Status dwell_timer_create(
        ulong context, out ulong result);

    [DllImport("dwell")]
    public static extern Status dwell_timer_start(
        ulong timer);

    [DllImport("dwell")]
    public static extern Status dwell_timer_stop(
        ulong timer);

    [DllImport("dwell")]
    public static extern Status dwell_timer_elapsed(
        ulong timer, out double outMilliseconds);
}
