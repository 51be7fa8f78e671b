"""Batches, volumes, planes and signals, in any order."""

import itertools
import pickle

import dwell
import numpy as np
import pytest
from support import ADD, arranged, noise, same

HYPERSTACK = noise(2, 3, 5, 6, 3)  # tzyxc
ORDERS = ["tzyxc", "tzcyx", "ctzyx", "xyzct", "ycxtz"]


def pipeline(text, **settings):
    return dwell.Pipeline(text, device="cpu", **settings)


def slice_by_slice(call, array):
    return np.array([[call(image) for image in volume] for volume in array])


@pytest.mark.parametrize("axes", ORDERS)
@pytest.mark.parametrize("text", ["box_sum(3, 2)", "rotate90", "mean", "map([v[2], v[0]])"])
def test_any_order_gives_the_results_of_its_images(text, axes):
    work = pipeline(text)
    expected, view = slice_by_slice(work, HYPERSTACK), arranged(HYPERSTACK, "tzyxc", axes)
    for array in view, view.copy(), np.flip(np.flip(view).copy()):
        same(work(array, axes=axes), arranged(expected, "tzyxc", axes))
        same(work(array, axes=axes.upper(), out_axes="ctzyx"), arranged(expected, "tzyxc", "ctzyx"))
    result = work(dwell.asbuffer(view, "cpu", axes=axes))
    assert result.axes == axes
    same(result.download(axes="tzyxc"), expected)
    assert work.prepare(view.shape, "u1", axes=axes, out_axes="tzyxc") == (expected.shape, expected.dtype)


@pytest.mark.parametrize(
    ("axes", "shape", "text", "out_axes", "result", "result_shape"),
    [
        ("zyx", (2, 4, 6), "demosaic(rggb)", None, "zyxc", (2, 4, 6, 3)),
        ("cyx", (3, 4, 6), "gray", None, "yx", (4, 6)),
        ("cyx", (1, 4, 6), "identity", None, "cyx", (1, 4, 6)),
        ("cyx", (3, 4, 6), "gray", "tcyx", "tcyx", (1, 1, 4, 6)),
        ("tyx", (2, 4, 6), "mean", None, "tyx", (2, 1, 1)),
        ("tyx", (2, 4, 6), "mean", "tx", "tx", (2, 1)),
        ("yxc", (4, 6, 9), "identity", None, "yxc", (4, 6, 9)),
        ("x", (6,), "map([v, v])", None, "xc", (6, 2)),
        (None, (4, 6, 3), "identity", "cyx", "cyx", (3, 4, 6)),
        (None, (6,), "identity", None, None, (6,)),
    ],
)
def test_the_axes_of_a_result(axes, shape, text, out_axes, result, result_shape):
    buffer = pipeline(text)(dwell.asbuffer(noise(*shape), "cpu", axes=axes), out_axes=out_axes)
    assert (buffer.axes, buffer.shape) == (result, result_shape)
    same(pipeline(text)(noise(*shape), axes=axes, out_axes=out_axes), buffer.download())


def test_the_size_of_a_results_pixel():
    assert pipeline("bin(2, 1) | transpose").pixel_size((8, 8), "u1", (0.5, 3)) == (6, 0.5)
    assert pipeline("affine([[2, 0, 0], [0, 2, 0]])").pixel_size((8, 8), "u1") is None


def test_a_signal_is_no_image_of_one_row():
    ones, total = np.ones(6, "u1"), pipeline("box_sum(3)")
    assert (total(ones).tolist(), total(ones, axes="x").tolist()) == ([9] * 6, [3] * 6)


def test_a_window_over_z_and_an_input_that_has_z():
    volume, dark = noise(5, 4, 6), noise(5, 4, 6, seed=1)
    work = pipeline("map(v(0, 0, 1) - @dark)", dark=dwell.asbuffer(dark.T, "cpu", axes="xyz"))
    for copy in work, pickle.loads(pickle.dumps(work)):
        same(copy(volume, axes="zyx"), volume[[1, 2, 3, 4, 4]] - dark.astype("f4"))
    with pytest.raises(dwell.PipelineError, match=r"\bz\b"):
        pipeline("map(v(0, 0, 1))")(volume, axes="tyx")


def test_a_bound_volume_needs_its_axes():
    with pytest.raises(dwell.ShapeError, match=r"@dark .* dwell\.asbuffer"):
        pipeline("map(v - @dark)", dark=noise(5, 4, 6))
    with pytest.raises(dwell.ShapeError, match="yxc 3x3x3 f32, but taps have one channel"):
        pipeline("correlate(@taps)", taps=noise(3, 3, 3, dtype="f4"))(noise(5, 4, 6), axes="zyx")


def test_a_batch_is_its_frames_one_by_one():
    frames, whole, parts = noise(7, 4, 6), pipeline("running_mean"), pipeline("running_mean")
    found = [whole(frames[:3], axes="tyx"), whole(frames[3])[None], whole(frames[4:], axes="tyx")]
    same(np.concatenate(found), np.stack([parts(frame) for frame in frames]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(({"axes": axes}, "different letters") for axes in ("zyy", "zyw", "tzy", "", 3, ["z", "y", "x"])),
        ({"axes": "yx"}, r"\(5, 6, 7\), which has 3 axes, but yx names 2"),
        ({"axes": "zyx", "out_axes": "yx"}, "zyx 5x6x7 u8, so its axes cannot be 'yx'"),
        ({"axes": "zyx", "out_axes": "zyq"}, "different letters"),
        ({"axes": "xzy", "out": np.zeros((6, 7, 5), "u1")}, r"must be uint8 of shape \(5, 6, 7\) with the axes xzy"),
    ],
)
def test_wrong_axes_are_refused_in_the_callers_order(options, words):
    with pytest.raises(dwell.ShapeError, match=words):
        pipeline("identity")(noise(5, 6, 7), **options)


def test_a_buffer_keeps_its_axes():
    with pytest.raises(dwell.ArgumentError, match="has the axes yxc, and not zyx"):
        pipeline("identity")(dwell.Buffer((3, 3, 3), "u1", "cpu"), axes="zyx")


def test_buffers_and_their_views_in_any_order(context):
    expected = arranged(HYPERSTACK, "tzyxc", "tczyx").copy()
    buffer = dwell.Buffer(expected.shape, "u1", context, axes="tczyx")
    buffer.upload(HYPERSTACK, axes="tzyxc")
    for key in np.s_[1:], np.s_[:, 1:2, :2], np.s_[..., 2:5], np.s_[:1, ..., 1:4, -3:]:
        same(buffer[key].download(), expected[key])
        same(buffer[key].download(axes="xyzct"), expected[key].T)
        expected[key] = noise(*expected[key].shape, seed=3)
        buffer[key].upload(expected[key])
    out = np.zeros((2, 3, 3, 10, 6), "u1")
    buffer.download(out[..., ::2, :])
    assert not out[..., 1::2, :].any()
    for found in out[..., ::2, :], np.asarray(buffer.copy("cpu")), pickle.loads(pickle.dumps(buffer)).download():
        same(found, expected)
    same(buffer[:1, :1, :1].download(axes="yx"), expected[0, 0, 0])
    with pytest.raises(dwell.ShapeError, match="lack t"):
        buffer.download(axes="czyx")


def test_a_result_goes_into_a_buffer_of_another_order(context):
    add, planes = dwell.Pipeline(ADD, device=context, amount=1), dwell.Buffer((2, 3, 5, 6), "u1", context, axes="tcyx")
    assert add(HYPERSTACK[:, 0], planes, axes="tyxc") is planes
    same(planes.download(axes="tyxc"), HYPERSTACK[:, 0] + 1)


def test_a_feed_of_batches(context):
    add, batches = dwell.Pipeline(ADD, device=context, amount=1), HYPERSTACK
    with dwell.Feed(add, batches[0].shape, "u1", axes="tyxc", out_axes="tcyx") as feed:
        feed.push(batches[0].T, axes="cxyt")
        slot = feed.acquire()
        slot[...] = batches[1]
        feed.submit(slot)
        for batch in batches:
            feed.pop()
            for found in feed.read(), feed.borrow():
                same(found, arranged(batch + 1, "tyxc", "tcyx"))


def test_map_takes_the_axes_of_a_frame_or_of_the_stack(context):
    add, planes = dwell.Pipeline(ADD, device=context, amount=1), arranged(HYPERSTACK[0], "tyxc", "tcyx")
    for results in (
        add.map(planes, axes="cyx", out_axes="yxc"),
        add.map(list(planes), axes="cyx", out_axes="yxc"),
        add.map(planes, axes="tcyx", out_axes="tyxc"),
        add.map(np.moveaxis(HYPERSTACK[0], 0, 2), axes="yxtc"),
    ):
        same(np.stack(list(results)), HYPERSTACK[0] + 1)
    with pytest.raises(dwell.ShapeError, match="one image"):
        add.map(planes[0], axes="cyx")


def test_measurements_of_a_stack_have_its_axes_first():
    meter = pipeline(
        "output centre = gray | centroid; output counts = gray | histogram; output top = gray | maximum; sum"
    )
    found = meter.measure(arranged(HYPERSTACK, "tzyxc", "cyztx"), axes="cyztx")
    assert [found[name].shape for name in ("result", "centre", "counts", "top")] == [
        (3, 2, 3),
        (3, 2),
        (3, 2, 256),
        (3, 2),
    ]
    for t, z in itertools.product(range(2), range(3)):
        for name, value in meter.measure(HYPERSTACK[t, z]).items():
            assert np.array_equal(found[name][z, t], value)


def test_a_profile_along_either_axis_is_measured_as_a_row(context):
    image = np.uint8([[1, 2, 3], [4, 5, 6]])
    found = dwell.Pipeline("output rows = sum(axis=x); sum(axis=y)", device=context).measure(image)
    assert (found["rows"].tolist(), found["result"].tolist()) == ([6, 15], [5, 7, 9])


def test_each_slice_has_a_table_of_objects(context):
    finder, frames = dwell.Pipeline("objects(limit=3)", device=context), np.uint8([[[1, 0, 3]], [[0, 2, 2]]])
    many = np.uint8([[1, 2, 3, 4, 5]])
    with dwell.Feed(finder, many.shape, "u1") as feed:
        same(finder(frames, axes="tyx"), np.stack([finder(frame) for frame in frames]))
        records = finder.measure(frames, axes="tyx")["result"]
        feed.push(many)
        feed.pop()
        assert len(feed.read()) == len(finder(many)) == 5
    assert records[["t", "label", "area"]].tolist() == [(0, 1, 1), (0, 3, 1), (1, 2, 2)]
    with pytest.raises(dwell.ResultError, match="limit=5"):
        finder(np.stack([many, many]), axes="tyx")


def test_explain_gives_shapes_in_the_callers_order():
    assert "xzy 5x6x7 u16" in pipeline("median(3)").explain((5, 6, 7), "u2", axes="xzy")
