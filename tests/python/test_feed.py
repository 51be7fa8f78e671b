"""Pipeline.map, and feeds."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import dwell
import numpy as np
import pytest
from support import ADD, noise, same

FRAMES = noise(9, 6, 8)


@pytest.fixture
def add(context):
    return dwell.Pipeline(ADD, device=context, amount=1)


@pytest.mark.parametrize("depth", [1, 4, 20])
def test_map_gives_each_frame_in_order(add, depth):
    same(np.stack(list(add.map(FRAMES, depth=depth))), FRAMES + 1)
    assert list(add.map([], depth=depth)) == []


def test_map_takes_frames_of_any_shape_from_anywhere(add):
    frames = [*FRAMES[:3], noise(4, 5), dwell.asbuffer(FRAMES[3], add.context), FRAMES[4].T]
    for frame, result in zip(frames, add.map(frames), strict=True):
        assert type(result) is type(frame)
        same(np.asarray(result), np.asarray(frame) + 1)


def test_a_camera_may_reuse_its_array_and_never_end(add):
    def camera():
        frame = np.empty((6, 8), "u1")
        for frame[...] in taken:
            yield frame

    taken, handles = itertools.count(), add.context.counter("live_handles")
    assert [result[0, 0] for result in itertools.islice(add.map(camera()), 7)] == list(range(1, 8))
    assert next(taken) <= 7 + 3
    assert add.context.counter("live_handles") == handles


@pytest.mark.parametrize(("bad", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: [1j], dwell.SampleTypeError)])
def test_frames_before_a_failure_are_not_lost(add, bad, error):
    results = []
    with pytest.raises(error):
        for result in add.map(frame if turn < 5 else bad() for turn, frame in enumerate(FRAMES)):
            results.append(result)
    same(np.stack(results), FRAMES[:5] + 1)


def test_one_thread_pushes_while_another_pops(add):
    def produce():
        for tag, frame in enumerate(FRAMES):
            feed.push(frame, tag)
        feed.finish()

    with dwell.Feed(add, (6, 8), "u1", depth=2) as feed, ThreadPoolExecutor(1) as pool:
        pushing = pool.submit(produce)
        tags, results = zip(*feed, strict=True)
        pushing.result()
        with pytest.raises(dwell.FeedFinishedError):
            feed.push(FRAMES[0])
    assert tags == tuple(range(9))
    same(np.stack(results), FRAMES + 1)


def test_timeouts_and_closing(add):
    with ThreadPoolExecutor(1) as pool, dwell.Feed(add, (6, 8), "u1", depth=1) as feed:
        with pytest.raises(TimeoutError, match=r"no frame within 0\.06 s"):
            feed.pop(0.06)
        with pytest.raises(dwell.ArgumentError, match="timeout is -1"):
            feed.pop(-1)
        with pytest.raises(dwell.ShapeError, match=r"\(8, 6\)"):
            feed.push(FRAMES[0].T)
        feed.push(FRAMES[0])
        with pytest.raises(dwell.FeedTimeoutError, match="no room"):
            feed.push(FRAMES[1], timeout=0)
        waiting = pool.submit(feed.push, FRAMES[1])
    assert isinstance(waiting.exception(), dwell.HandleError)


def test_a_live_view_drops_frames(add):
    feed = dwell.Feed(add, (6, 8), "u1", depth=2, drop_oldest=True)
    for tag, frame in enumerate(FRAMES):
        feed.push(frame, tag, timeout=0)
    feed.finish()
    assert (feed.counter("frames_dropped"), [tag for tag, _ in feed][-1]) == (7, 8)


def test_lent_arrays_outlive_the_feed_and_context(add):
    with add.context, dwell.Feed(add, (6, 8), "u1") as feed:
        feed.cancel(feed.acquire())
        slot = feed.acquire()
        slot[...] = FRAMES[0]
        feed.submit(slot, 5)
        assert feed.pop() == 5
        result = feed.borrow()
    assert not (slot.flags.writeable or result.flags.writeable)
    same(result, FRAMES[0] + 1)


def test_named_outputs_are_read():
    feed = dwell.Feed(dwell.Pipeline("output top = maximum; identity", device="cpu"), (6, 8), "u1")
    feed.push(FRAMES[0])
    feed.pop()
    assert feed.read("top").item() == FRAMES[0].max()
    with pytest.raises(dwell.ArgumentError, match="'top'"):
        feed.read("tpo")


@pytest.mark.parametrize("drop_oldest", [False, True])
def test_a_feed_leaves_what_run_returned(drop_oldest):
    pipeline = dwell.Pipeline("output peak = maximum; identity")
    feed = dwell.Feed(pipeline, (8, 8), np.uint8, depth=2, drop_oldest=drop_oldest)
    bright, dim = np.full((8, 8), 200, np.uint8), dwell.asbuffer(np.full((8, 8), 7, np.uint8))

    def camera():
        for _ in range(100):
            feed.push(bright)
        feed.finish()

    thread = threading.Thread(target=camera)
    thread.start()
    kept = []
    for _ in feed:
        assert feed.read("peak").item() == 200
        kept.append(pipeline.run(dim)[1]["peak"])
    thread.join()
    assert {peak.download().item() for peak in kept} == {7}


def test_later_calls_leave_what_run_returned_and_hold_no_memory_for_it():
    with dwell.Context() as context:
        pipeline = dwell.Pipeline("output twice = map(2 * v, type=u8); identity", device=context)
        kept = pipeline.run(dwell.asbuffer(np.ones((8, 8), np.uint8), context))[1]["twice"]
        for shape in [(8, 8), (5, 9)]:
            other = np.full(shape, 50, np.uint8)
            pipeline(other), pipeline.clone()(other), list(pipeline.map([other]))
        assert (kept.download() == 2).all()
        before = context.counter("bytes_in_use")
        del kept
        assert context.counter("bytes_in_use") < before


class Picture:
    """As Pillow's are: an array to NumPy, with no shape and no items."""

    def __array__(self, *_, **__):
        return noise(6, 8)


def test_map_refuses_one_image_at_once_and_takes_any_stack():
    identity = dwell.Pipeline("identity", device="cpu")
    for image in noise(8), noise(6, 8), noise(6, 8, 1), noise(6, 8, 3), dwell.asbuffer(FRAMES[0], "cpu"), Picture():
        with pytest.raises(dwell.Error, match="one image"):
            identity.map(image)
    ragged = np.array([noise(2, 3), noise(4, 5)], object)
    for stack in noise(3, 6, 5), noise(2, 6, 8, 3), noise(2, 6, 3, 1), list(noise(2, 6, 3)), ragged:
        for found, frame in zip(identity.map(stack), stack, strict=True):
            same(found, frame)


def test_map_takes_and_gives_named_outputs(context):
    both = dwell.Pipeline(f"output before = identity; {ADD}", device=context, amount=1)
    for place in None, np.zeros((6, 8), "u1"), dwell.Buffer((6, 8), "u1", context):
        for frame, (result, named) in zip(FRAMES, both.map(FRAMES, outputs={"before": place}), strict=True):
            same(result, frame + 1)
            same(np.asarray(named["before"]), frame)
            assert place is None or named["before"] is place
    assert list(next(both.map(FRAMES, outputs=True))[1]) == ["before"]
