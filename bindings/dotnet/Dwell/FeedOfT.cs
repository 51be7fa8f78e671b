using System;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;
using Dwell.Interop;

namespace Dwell;

/// <summary>Runs a pipeline over frames of one shape, and overlaps their upload, compute and download.</summary>
/// <typeparam name="T">The sample of the frames that are pushed.</typeparam>
/// <remarks>
/// A push copies its frame, and its tag (a camera's frame number, say) comes back with the result. Asynchronous pushes
/// go in the order of the calls; leave the frame alone until the task ends. After <see cref="Feed.Finish"/>, pushing
/// and acquiring throw <see cref="FeedFinishedException"/>.
/// </remarks>
public sealed unsafe class Feed<T> : Feed where T : unmanaged
{
    /// <summary>Creates a feed of up to <paramref name="depth"/> frames. Every @input must be bound.</summary>
    public Feed(Pipeline pipeline, int width, int height, int channels = 1, int depth = 4)
        : base(pipeline, Shape.Of<T>(width, height, channels), null, depth) { }

    /// <summary>Creates a feed of arrays, such as batches or volumes. Every @input must be bound.</summary>
    /// <param name="pipeline">What to run.</param>
    /// <param name="axes">The axes of each array that is pushed, and the order of a slot.</param>
    /// <param name="extents">One for each axis.</param>
    /// <param name="resultAxes">The order of the result, or null for the input's.</param>
    /// <param name="depth">How many arrays it holds.</param>
    public Feed(Pipeline pipeline, string axes, int[] extents, string? resultAxes = null, int depth = 4)
        : base(pipeline, Shape.Of<T>(axes, extents), resultAxes, depth) { }

    /// <summary>Pushes a frame, and waits for room if need be.</summary>
    public void Push(HostMemory frame, long tag = 0) => Enqueue(frame, tag, Forever);

    /// <inheritdoc cref="Push(HostMemory, long)"/>
    public void Push(T[] frame, long tag = 0) => Enqueue(frame, tag, Forever);

    /// <inheritdoc cref="Push(HostMemory, long)"/>
    public void Push(T[,] frame, long tag = 0) => Enqueue(frame, tag, Forever);

    /// <inheritdoc cref="Push(HostMemory, long)"/>
    public void Push(HostArray frame, long tag = 0) => Enqueue(frame, tag, Forever);

    /// <summary>Pushes a frame whose elements may be whole pixels, as uint is of four bytes.</summary>
    public void PushPixels<TPixel>(TPixel[] frame, long tag = 0) where TPixel : unmanaged =>
        Push((HostArray)Require.NotNull(frame, nameof(frame)), tag);

    /// <summary>Pushes a frame, or gives false if there is no room in time.</summary>
    public bool TryPush(HostMemory frame, TimeSpan timeout, long tag = 0) =>
        Enqueue(frame, tag, Require.Milliseconds(timeout));

    /// <inheritdoc cref="TryPush(HostMemory, TimeSpan, long)"/>
    public bool TryPush(T[] frame, TimeSpan timeout, long tag = 0) =>
        Enqueue(frame, tag, Require.Milliseconds(timeout));

    /// <inheritdoc cref="TryPush(HostMemory, TimeSpan, long)"/>
    public bool TryPush(T[,] frame, TimeSpan timeout, long tag = 0) =>
        Enqueue(frame, tag, Require.Milliseconds(timeout));

    /// <inheritdoc cref="TryPush(HostMemory, TimeSpan, long)"/>
    public bool TryPush(HostArray frame, TimeSpan timeout, long tag = 0) =>
        Enqueue(frame, tag, Require.Milliseconds(timeout));

    /// <summary>Pushes a frame when there is room.</summary>
    public Task PushAsync(HostMemory frame, long tag = 0, CancellationToken cancellationToken = default) =>
        EnqueueAsync(timeout => Enqueue(frame, tag, timeout), cancellationToken);

    /// <inheritdoc cref="PushAsync(HostMemory, long, CancellationToken)"/>
    public Task PushAsync(T[] frame, long tag = 0, CancellationToken cancellationToken = default) =>
        EnqueueAsync(timeout => Enqueue(frame, tag, timeout), cancellationToken);

    /// <inheritdoc cref="PushAsync(HostMemory, long, CancellationToken)"/>
    public Task PushAsync(T[,] frame, long tag = 0, CancellationToken cancellationToken = default) =>
        EnqueueAsync(timeout => Enqueue(frame, tag, timeout), cancellationToken);

    /// <inheritdoc cref="PushAsync(HostMemory, long, CancellationToken)"/>
    public Task PushAsync(HostArray frame, long tag = 0, CancellationToken cancellationToken = default) =>
        EnqueueAsync(timeout => Enqueue(frame, tag, timeout), cancellationToken);

#if NET
    /// <inheritdoc cref="Push(HostMemory, long)"/>
    public void Push(ReadOnlySpan<T> frame, long tag = 0, long strideBytes = 0) =>
        Enqueue(frame, strideBytes, tag, Forever);

    /// <inheritdoc cref="TryPush(HostMemory, TimeSpan, long)"/>
    public bool TryPush(ReadOnlySpan<T> frame, TimeSpan timeout, long tag = 0, long strideBytes = 0) =>
        Enqueue(frame, strideBytes, tag, Require.Milliseconds(timeout));

    /// <inheritdoc cref="PushAsync(HostMemory, long, CancellationToken)"/>
    public Task PushAsync(ReadOnlyMemory<T> frame, long tag = 0, CancellationToken cancellationToken = default) =>
        EnqueueAsync(timeout => Enqueue(frame.Span, 0, tag, timeout), cancellationToken);
#endif

    /// <summary>Lends a pinned slot to fill and submit, which saves a push's copy. It waits for room.</summary>
    public FeedSlot<T> Acquire()
    {
        Acquire(Forever, out FeedSlot<T>? slot);
        return slot!;
    }

    /// <summary>Lends a slot, or gives false if there is no room in time.</summary>
    public bool TryAcquire(TimeSpan timeout, [NotNullWhen(true)] out FeedSlot<T>? slot) =>
        Acquire(Require.Milliseconds(timeout), out slot);

    /// <summary>Lends a slot when there is room.</summary>
    public Task<FeedSlot<T>> AcquireAsync(CancellationToken cancellationToken = default)
    {
        FeedSlot<T>? slot = null;
        return WaitAsync(Producer, timeout => Acquire(timeout, out slot), () => slot!, cancellationToken);
    }

    private Task<bool> EnqueueAsync(Func<int, bool> push, CancellationToken cancellationToken) =>
        WaitAsync(Producer, push, () => true, cancellationToken);

    private bool Enqueue(HostMemory frame, long tag, int timeout) => InTime(Calls.Try(() =>
        Native.dwell_feed_push(Handle, InputShape.Type, frame.Pointer, frame.Bytes, frame.Stride, tag, timeout)));

    private bool Enqueue(HostArray frame, long tag, int timeout)
    {
        using LentArray host = HostArray.Lend(frame, () => InputShape, nameof(frame));
        return InTime(Calls.Try(() => Native.dwell_feed_push_array(
            Handle, host.Type, host.Axes, host.Extents, host.Strides, host.Rank, host.Pointer, host.Bytes, tag,
            timeout)));
    }

    private bool Enqueue(T[] frame, long tag, int timeout)
    {
        fixed (T* first = Require.NotNull(frame, nameof(frame)))
            return Enqueue(HostMemory.Of(first, frame.LongLength), tag, timeout);
    }

    private bool Enqueue(T[,] frame, long tag, int timeout)
    {
        fixed (T* first = Arrays.Fitting(frame, InputShape, nameof(frame)))
            return Enqueue(HostMemory.Of(first, frame.LongLength), tag, timeout);
    }

#if NET
    private bool Enqueue(ReadOnlySpan<T> frame, long strideBytes, long tag, int timeout)
    {
        fixed (T* first = frame) return Enqueue(HostMemory.Of(first, frame.Length, strideBytes), tag, timeout);
    }
#endif

    private bool Acquire(int timeout, [NotNullWhen(true)] out FeedSlot<T>? slot)
    {
        ulong address = 0;
        long bytes = 0;
        bool lent = InTime(Calls.Try(() => Native.dwell_feed_acquire(Handle, timeout, out address, out bytes)));
        slot = lent ? new FeedSlot<T>(this, new HostMemory(new IntPtr((long)address), bytes)) : null;
        return slot is not null;
    }
}
