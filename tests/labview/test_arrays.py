"""The long forms, which take axes."""

import ctypes

import numpy as np
import pytest
from kit import CONSTANTS, DTYPES, call, code, each_sample, nodes_under, refusal

PACKED = []


def volume(sample):
    return np.arange(24).astype(DTYPES[sample]).reshape(2, 3, 4)


def described(array, axes):
    """Axes, extents, strides, rank and elements, for a packed array."""
    return axes, list(array.shape), PACKED, array.ndim, array


def test_the_guides_vi_for_a_volume():
    assert nodes_under("Volumes and batches") == [
        "pipeline_create",
        "pipeline_prepare_array",
        "process_array_u16_to_f32",
    ]
    context = call("open", "auto")
    pipeline = call("pipeline_create", context, "map(v + 10 * x, type=f32)")
    axes, extents = ctypes.create_string_buffer(6), np.zeros(5, "i8")
    assert call("pipeline_prepare_array", pipeline, 2, "zyx", [2, 1, 3], 3, "xzy", "", axes, 6, extents, 5) == 6
    assert (axes.value, extents[:3].tolist()) == (b"xzy", [3, 2, 1])
    source, result = np.array([[[1, 2, 3]], [[4, 5, 6]]], "u2"), np.zeros((3, 2, 1), "f4")
    call("process_array_u16_to_f32", pipeline, 2, *described(source, "zyx"), *described(result, "xzy"))
    call("release", context)
    assert result.tolist() == [[[1], [4]], [[12], [15]], [[23], [26]]]


def test_a_plan_tells_what_a_pixel_covers(context):
    def pixel(text):
        pipeline = call("pipeline_create", context, text)
        return call("pipeline_plan_pixel", pipeline, code("u8"), "zyx", [3, 24, 12], 3, "")

    assert pixel("bin(5, 2) | transpose") == [2, 5, 1, 0]
    assert pixel("bin(3) | count(axis=zx)") == [3, 3, 0, CONSTANTS["COUNTED_Z"] | CONSTANTS["COUNTED_X"]]


@each_sample
def test_a_volume_goes_through_a_buffer_and_a_feed(context, sample):
    source = volume(sample)
    turned = np.zeros((4, 2, 3), source.dtype)
    buffer = call("buffer_create_array", context, code(sample), "zyx", [2, 3, 4], 3)
    call(f"upload_array_{sample}", buffer, *described(source, "zyx"))
    call(f"download_array_{sample}", buffer, *described(turned, "xzy"))
    assert (turned == source.transpose(2, 0, 1)).all()

    pipeline = call("pipeline_create", context, "identity")
    feed = call("feed_create_array", pipeline, code(sample), "zyx", [2, 3, 4], 3, "", 1)
    call(f"feed_push_array_{sample}", feed, *described(turned, "xzy"), 5, -1)
    assert "last step" in refusal("TIMEOUT", f"feed_push_array_{sample}", feed, *described(turned, "xzy"), 6, 25)
    assert call("feed_pop", feed, -1) == 5
    result = np.zeros_like(source)
    call(f"feed_read_array_{sample}", feed, "", *described(result, "zyx"))
    assert (result == source).all()


def test_strides_reach_a_part_of_an_array_and_a_view_tells_its_own(context):
    source = volume("u16")
    buffer = call("buffer_create_array", context, code("u16"), "tyx", [2, 3, 2], 3)
    call("upload_array_u16", buffer, "tyx", [2, 3, 2], [24, 8, 4], 3, source)
    view = call("buffer_view_array", buffer, "y", [1], [2], 1)
    axes, extents, strides = ctypes.create_string_buffer(6), np.zeros(3, "i8"), np.zeros(3, "i8")
    assert call("buffer_shape_array", view, axes, 6, extents, strides, 3) == code("u16")
    assert (axes.value, extents.tolist(), strides.tolist()) == (b"tyx", [2, 2, 2], [12, 4, 2])
    result = np.zeros((2, 2, 2), "u2")
    call("download_u16", view, result)
    assert (result == source[:, 1:, ::2]).all()
    assert "strides_count is 2" in refusal(
        "ERROR_SIZE", "upload_array_u16", buffer, "tyx", [2, 3, 2], [24, 8], 3, source
    )
    refusal("ERROR_SIZE", "upload_array_u16", buffer, "tyx", [2, 3, 2], [24, 8, 4], 3, (source, 22))


@pytest.mark.parametrize(("element", "sample"), [("u32", "u8"), ("i32", "u8"), ("i32", "i16"), ("u32", "i16")])
def test_whole_pixels_have_the_type_that_is_given(context, element, sample):
    channels = 4 // np.dtype(DTYPES[sample]).itemsize
    pixels = (np.arange(24) - 12).astype(DTYPES[sample]).reshape(2, -1, channels)
    result = np.zeros(pixels.shape)
    pipeline = call("pipeline_create", context, "map(v, type=f64)")
    source = *described(pixels, "txc")[:-1], pixels.view(DTYPES[element])
    call(f"process_array_{element}_to_f64", pipeline, code(sample), *source, *described(result, "txc"))
    assert (result == pixels).all()


@pytest.mark.parametrize(
    ("element", "sample", "axes", "extents"),
    [
        ("u32", "f32", "yx", [6, 4]),
        ("f32", "u8", "xc", [24, 4]),
        ("u32", "u8", "cx", [4, 24]),
        ("u32", "u8", "xc", [48, 2]),
    ],
)
def test_a_source_of_another_type_is_refused(context, element, sample, axes, extents):
    pipeline = call("pipeline_create", context, "map(v, type=f64)")
    source, result = (axes, extents, PACKED, 2, volume(element)), described(np.zeros(extents), axes)
    assert element in refusal("ERROR_TYPE", f"process_array_{element}_to_f64", pipeline, code(sample), *source, *result)
