"""Arrays in the host's memory: each layout is handled, or refused by name."""

from functools import partial

import dwell
import numpy as np
import pytest
from support import ADD, noise, same

IMAGE = noise(12, 10, 3, dtype="u2")
READ_ONLY = np.frombuffer(IMAGE.tobytes(), "u2").reshape(IMAGE.shape)
UNALIGNED = np.frombuffer(bytearray(b"\0" + IMAGE.tobytes()), "u2", offset=1).reshape(IMAGE.shape)
LAYOUTS = {
    "rectangle": lambda a: a[2:9, 3:8],
    "every other row": lambda a: a[::2],
    "every other column": lambda a: a[:, ::2],
    "upside down": lambda a: a[::-1],
    "one channel": lambda a: a[..., 1],
    "channels reversed": lambda a: a[..., ::-1],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "one column": lambda a: a[:, 4:5],
    "one row": lambda a: a[3:4],
    "a line with a step": lambda a: a[:, 0, 0],
    "fortran": np.asfortranarray,
    "big-endian": lambda a: a.astype(">u2"),
    "unaligned": lambda _: UNALIGNED,
}


def pipeline(text, **settings):
    return dwell.Pipeline(text, device="cpu", **settings)


@pytest.mark.parametrize("view", LAYOUTS.values(), ids=list(LAYOUTS))
def test_any_layout_is_read_and_written(view):
    image, twice = view(IMAGE), pipeline("map(v * 2, type=u16)")
    expected = np.ascontiguousarray(image * 2, "u2")
    same(twice(image), expected)
    same(dwell.asbuffer(image, "cpu").download(), np.ascontiguousarray(image, "u2"))
    whole, wanted = np.zeros_like(IMAGE), np.zeros_like(IMAGE)
    out = view(whole)
    assert twice(image.copy(), out=out) is out
    view(wanted)[...] = expected
    assert np.array_equal(out, expected)
    same(whole, wanted)


def test_other_things_that_hold_pixels():
    class OnlyDlpack:
        def __dlpack__(self, **options):
            return IMAGE.__dlpack__(**options)

        def __dlpack_device__(self):
            return IMAGE.__dlpack_device__()

    copy = pipeline("identity")
    for image in READ_ONLY, memoryview(IMAGE), OnlyDlpack():
        same(copy(image), IMAGE)
    same(copy(IMAGE > 99), (IMAGE > 99).astype("u1"))
    same(copy(np.broadcast_to(IMAGE[0], (4, 10, 3))), np.stack([IMAGE[0]] * 4))
    same(copy([[1.5, 2]]), np.array([[1.5, 2]]))


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "i4", "u4", "f4", "f8", "i1", "f2", "i8"])
def test_each_type_keeps_its_meaning(dtype):
    image = (noise(3, 4, dtype="i8") - (0 if dtype[0] == "u" else 100)).astype(dtype)
    same(pipeline("convert(f64)")(image), image.astype("f8"))
    same(pipeline("identity")(image), image)


@pytest.mark.parametrize(
    ("shape", "text", "result"),
    [
        ((5,), "identity", (5,)),
        ((5,), "transpose", (5, 1)),
        ((5,), "map([v, v])", (1, 5, 2)),
        ((1, 5), "identity", (1, 5)),
        ((4, 6, 1), "identity", (4, 6, 1)),
        ((4, 6), "demosaic(rggb)", (4, 6, 3)),
        ((4, 6, 3), "gray", (4, 6)),
        ((4, 6), "mean", (1, 1)),
    ],
)
def test_the_axes_of_a_result(shape, text, result):
    assert pipeline(text)(noise(*shape)).shape == pipeline(text).prepare(shape, "u1")[0] == result


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        *((np.zeros(3, name), dwell.SampleTypeError, name) for name in ("uint64", "complex64")),
        (np.zeros(3, object), dwell.SampleTypeError, "object"),
        (np.zeros((3, 8, 8), "u1"), dwell.ShapeError, "channels last"),
        (np.zeros((2, 8, 8, 3), "u1"), dwell.ShapeError, "Pipeline.map"),
        (np.uint8(1), dwell.ShapeError, r"shape is \(\)"),
        (np.zeros((0, 8), "u1"), dwell.ShapeError, "at least one pixel"),
        (np.ma.masked_less(IMAGE, 9), dwell.ArgumentError, "mask"),
    ],
)
def test_what_is_no_image_is_refused(image, error, words):
    with pytest.raises(error, match=words):
        pipeline("identity")(image)


@pytest.mark.parametrize(
    ("out", "error", "words"),
    [
        (READ_ONLY, dwell.ArgumentError, "read-only"),
        (IMAGE.tolist(), dwell.ArgumentError, "NumPy array"),
        (IMAGE.astype("i2"), dwell.SampleTypeError, "out is int16"),
        (IMAGE > 0, dwell.SampleTypeError, "out is bool"),
        (IMAGE.reshape(10, 12, 3).copy(), dwell.ShapeError, r"\(10, 12, 3\)"),
    ],
)
def test_a_wrong_out_is_refused_and_counts_as_no_frame(out, error, words):
    previous = pipeline("previous")
    for image in IMAGE + 1, dwell.asbuffer(IMAGE + 1, "cpu"):
        with pytest.raises(error, match=words):
            previous(image, out=out)
    same(previous(IMAGE), IMAGE)


@pytest.mark.parametrize("strides", [(1, 1), (0, 1), (3, 0), (-1, 1)])
def test_an_out_that_overlaps_itself_is_refused(context, strides):
    memory, image = np.zeros(9, "u1"), np.uint8([[1, 2, 3], [4, 5, 6]])
    out = np.lib.stride_tricks.as_strided(memory[1:], image.shape, strides)
    copy = dwell.Pipeline("identity", device=context)
    for write in partial(copy, image), partial(copy.run, image), dwell.asbuffer(image, context).download:
        with pytest.raises(dwell.ArgumentError, match="make samples overlap"):
            write(out)
    assert not memory.any()


def test_places_on_the_host_may_interleave_but_not_overlap(context):
    image, both = np.uint8([[1, 2, 3]]), np.zeros((1, 6), "u1")
    work = dwell.Pipeline("output q = flip(both); output r = threshold(1); identity", device=context)
    with pytest.raises(dwell.ArgumentError, match="'q' overlaps out"):
        work.run(image, both[:, :3], outputs={"q": both[:, 2:5]})
    with pytest.raises(dwell.ArgumentError, match="'r' overlaps q"):
        work.run(image, outputs={"q": both[:, :3], "r": both[:, :3]})
    assert not both.any()
    work.run(image, both[:, ::2], outputs={"q": both[:, 1::2]})
    assert both.tolist() == [[1, 3, 2, 2, 3, 1]]


def test_host_and_device_mix(context):
    add, image = dwell.Pipeline(ADD, device=context, amount=1), noise(6, 8)
    buffer, array = dwell.Buffer((6, 8), "u1", context), np.empty_like(image)
    assert add(image, out=buffer) is buffer
    assert add(buffer, out=buffer) is buffer
    assert isinstance(add(buffer), dwell.Buffer)
    assert add(buffer, out=array) is array
    same(add(array, out=array), image + 4)


def test_any_true_byte_is_one_on_every_way_in():
    stored = np.uint8([[0, 255, 1, 0, 128], [2, 0, 255, 255, 0]])
    mask, expected = stored.view(bool), np.minimum(stored, 1)
    identity = dwell.Pipeline("identity", device="cpu")
    buffer, feed = dwell.Buffer(mask.shape, bool, "cpu"), dwell.Feed(identity, mask.shape, bool)
    buffer.upload(mask)
    feed.push(mask)
    feed.pop()
    bound = dwell.Pipeline("map(@mask, type=u8)", device="cpu", mask=mask)
    ways = [identity(mask), identity(mask.T).T, identity.run(mask)[0], *identity.map([mask]), feed.read()]
    for found in [*ways, bound(stored), buffer.download(), dwell.asbuffer(mask, "cpu").download()]:
        same(found, expected)
    assert stored.max() == 255


@pytest.mark.parametrize(
    ("dtype", "advice"), [("u8", r"max\(\)"), (">u8", "to int64 if it fits"), ("c8", "two channels")]
)
def test_advice_on_a_missing_type_keeps_the_values(dtype, advice):
    with pytest.raises(dwell.SampleTypeError, match=advice):
        dwell.asbuffer(np.zeros(4, dtype), "cpu")


def test_a_planar_picture_needs_its_axes():
    with pytest.raises(dwell.ShapeError, match=r"axes=.*cyx"):
        dwell.asbuffer(noise(3, 8, 9), "cpu")


def test_an_element_on_the_host_may_be_a_whole_pixel():
    pixels = np.array([[0x04030201, 0x08070605]], np.uint32)
    buffer = dwell.asbuffer(np.zeros((1, 2, 4), np.uint8))
    buffer.upload(pixels)
    assert buffer.download().ravel().tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
    for order in "<>":
        assert buffer.download(np.zeros((1, 2), f"{order}u4")).tolist() == pixels.tolist()
    with pytest.raises(dwell.SampleTypeError):
        buffer.upload(pixels.view(np.float32))

    pipeline = dwell.Pipeline("map([v[3], v[2], v[1], v[0]], type=u8)")
    assert pipeline(buffer.download(), out=np.zeros_like(pixels)).tolist() == pixels.byteswap().tolist()
    feed = dwell.Feed(pipeline, buffer.shape, buffer.dtype)
    feed.push(pixels.byteswap())
    feed.pop()
    assert feed.read(out=np.zeros_like(pixels)).tolist() == pixels.tolist()
