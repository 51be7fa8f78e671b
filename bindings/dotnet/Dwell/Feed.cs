using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Dwell.Interop;

namespace Dwell;

/// <summary>Overlaps the upload, compute and download of different frames. See <see cref="Feed{T}"/>.</summary>
/// <remarks>
/// Any threads may push, while one consumer pops. Disposing the feed or its context ends the calls that wait, with
/// <see cref="ObjectDisposedException"/>. A call that is cancelled has taken no frame and pushed none.
/// </remarks>
public abstract class Feed : ContextObject
{
    private protected const int Forever = -1;

    // The library cannot end one wait without releasing the feed, so a wait that can be cancelled is made of these.
    private const int SliceMilliseconds = 10;

    private readonly Dictionary<string, Shape> _outputs;
    private readonly Lane _consumer = new("dwell pop");
    private FullFeedPolicy _whenFull;
    private volatile bool _isCompleted;
    private volatile FeedFrame? _popped;

    private protected Feed(Pipeline pipeline, Shape input, string? resultAxes, int depth)
        : this(pipeline, input, resultAxes, depth, OutputsOf(pipeline, input, resultAxes)) { }

    private Feed(
        Pipeline pipeline, Shape input, string? resultAxes, int depth, Dictionary<string, Shape> outputs) : base(
        pipeline.Context,
        pipeline.Context.Create(
            (out ulong feed) => input.IsShortForm
                ? Native.dwell_feed_create(
                    pipeline.Handle, input.Type, input.Width, input.Height, input.Channels, depth, out feed)
                : Native.dwell_feed_create_array(
                    pipeline.Handle, input.Type, input.Axes, input.NativeExtents, input.Rank, resultAxes, depth,
                    out feed),
            // Each slot has every image on the device, and again pinned.
            2 * (depth + 1L) * (input.Bytes + outputs.Values.Sum(shape => shape.Bytes)))) =>
        (Pipeline, InputShape, _outputs) = (pipeline, input, outputs);

    /// <summary>The pipeline. Each frame takes its $values and bindings as they stand at the push.</summary>
    public Pipeline Pipeline { get; }

    /// <summary>The shape of the frames that are pushed.</summary>
    public Shape InputShape { get; }

    /// <summary>What a push does when the feed is full. It can be set only while the feed is empty.</summary>
    public FullFeedPolicy WhenFull
    {
        get => _whenFull;
        set
        {
            Check(() => Native.dwell_feed_set_when_full(Handle, value));
            _whenFull = value;
        }
    }

    /// <summary>Whether a pop has found the feed finished and empty.</summary>
    public bool IsCompleted => _isCompleted;

    /// <summary>The frames that have been pushed.</summary>
    public long FramesPushed => Counter("frames_pushed");

    /// <summary>The frames that have been popped.</summary>
    public long FramesPopped => Counter("frames_popped");

    /// <summary>The frames that <see cref="FullFeedPolicy.DropOldest"/> has dropped.</summary>
    public long FramesDropped => Counter("frames_dropped");

    /// <summary>The frames that were pushed, and neither popped nor dropped.</summary>
    public long FramesHeld => Counter("frames_held");

    internal FeedFrame? Popped => _popped;

    private protected Lane Producer { get; } = new("dwell push");

    /// <summary>The shape of a named output, or of the result if that is null.</summary>
    public Shape GetOutputShape(string? output = null) => _outputs.TryGetValue(output ?? "", out Shape shape)
        ? shape
        : throw Pipeline.NoSuchOutput(output, _outputs.Keys.Where(name => name.Length > 0));

    /// <summary>No more frames will come. Pops drain the feed, and pushes throw.</summary>
    /// <remarks>Await the pushes first.</remarks>
    public void Finish() => Check(() => Native.dwell_feed_finish(Handle));

    /// <summary>Waits for the oldest frame, and hands back the one popped before.</summary>
    /// <returns>The frame, or null when the feed is finished and empty.</returns>
    public FeedFrame? Pop()
    {
        Pop(Forever, out FeedFrame? frame);
        return frame;
    }

    /// <summary>As <see cref="Pop()"/>, with a timeout.</summary>
    /// <returns>False when the time is up or the feed is at its end. <see cref="IsCompleted"/> says which.</returns>
    public bool TryPop(TimeSpan timeout, [NotNullWhen(true)] out FeedFrame? frame)
    {
        Pop(Require.Milliseconds(timeout), out frame);
        return frame is not null;
    }

    /// <inheritdoc cref="Pop()"/>
    public Task<FeedFrame?> PopAsync(CancellationToken cancellationToken = default)
    {
        FeedFrame? frame = null;
        return WaitAsync(_consumer, timeout => Pop(timeout, out frame), () => frame, cancellationToken);
    }

#if NET
    /// <summary>Pops until the feed is finished and empty. A frame can be read until the next comes.</summary>
    public async IAsyncEnumerable<FeedFrame> PopAllAsync(
        [System.Runtime.CompilerServices.EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        while (await PopAsync(cancellationToken).ConfigureAwait(false) is FeedFrame frame) yield return frame;
    }
#endif

    // Repeats `attempt` until it says that it did not time out.
    private protected static Task<TResult> WaitAsync<TResult>(
        Lane lane, Func<int, bool> attempt, Func<TResult> result, CancellationToken cancellationToken) =>
        lane.Run(
            () =>
            {
                while (!attempt(cancellationToken.CanBeCanceled ? SliceMilliseconds : Forever))
                    cancellationToken.ThrowIfCancellationRequested();
                return result();
            },
            cancellationToken);

    private protected bool InTime(Status status)
    {
        if (status == Status.Timeout) return false;
        Check(status);
        return true;
    }

    private static Dictionary<string, Shape> OutputsOf(Pipeline pipeline, Shape input, string? resultAxes) =>
        Require.NotNull(pipeline, nameof(pipeline)).OutputNames.Prepend("")
            .ToDictionary(name => name, name => pipeline.Prepare(input, name, resultAxes));

    private bool Pop(int timeout, out FeedFrame? frame)
    {
        frame = null;
        long tag = 0;
        Status status = Calls.Try(() => Native.dwell_feed_pop(Handle, timeout, out tag));
        if (status == Status.Result) _popped = null; // the frame before has gone
        if (status == Status.End)
            _isCompleted = true;
        else if (InTime(status))
            _popped = frame = new FeedFrame(this, tag);
        return status != Status.Timeout;
    }

    private long Counter(string name)
    {
        long value = 0;
        Check(() => Native.dwell_feed_counter(Handle, name, out value));
        return value;
    }
}
