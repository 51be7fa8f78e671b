"""The short forms, IMAQ images and messages."""

import re

import numpy as np
import pytest
from kit import DTYPES, ROOT, Failure, call, code, each_sample, nodes_under, refusal

WIDTH, HEIGHT, PADDING = 5, 3, 111


def ramp(sample, channels=1):
    return np.arange(HEIGHT * WIDTH * channels, dtype=DTYPES[sample]).reshape(HEIGHT, WIDTH, channels)


def padded(pixels):
    """The memory of an IMAQ image with these pixels, which has a border all round."""
    return np.pad(pixels, ((3, 3), (3, 8), (0, 0)), constant_values=PADDING)


def image(sample, memory):
    """What IMAQ tells of such an image: type, width, height, channels, pixel pointer and line width."""
    rows, line_width, channels = memory.shape
    return code(sample), line_width - 11, rows - 6, channels, memory[3:, 3:].ctypes.data, line_width


def feed_of(context, sample, channels=1):
    pipeline = call("pipeline_create", context, f"map(v + 1, type={sample})")
    return call("feed_create", pipeline, code(sample), WIDTH, HEIGHT, channels, 1)


def test_the_guides_vi_for_your_own_dll_is_the_example():
    calls = re.findall(r": return (?:dwell_lv_)?(\w+)\(", (ROOT / "examples/labview_own_dll.c").read_text())
    assert len(calls) == 11
    assert nodes_under("Your own DLL") == calls


def test_the_guides_first_vi():
    assert nodes_under("A first VI") == ["open", "pipeline_create", "pipeline_set", "process_u16_to_f32", "release"]
    context = call("open", "auto")
    pipeline = call("pipeline_create", context, "map(v * $gain + y, type=f32)")
    call("pipeline_set", pipeline, "gain", 0.5)
    result = np.zeros((2, 3), "f4")
    call("process_u16_to_f32", pipeline, 3, 2, 1, np.array([[2, 4, 6], [2, 4, 6]], "u2"), result)
    call("release", context)
    assert result.tolist() == [[1, 2, 3], [2, 3, 4]]


def test_a_bundle_loads_from_a_path_and_from_an_array(context):
    path = ROOT / "tests/cli/format1.dwellc"
    for pipeline in (
        call("pipeline_load", context, str(path)),
        call("pipeline_load_bytes_u8", context, np.fromfile(path, "u1")),
    ):
        result = np.zeros(2, "u1")
        call("process_u8_to_u8", pipeline, 1, 2, 1, np.array([1, 2], "u1"), result)
        assert result.tolist() == [2, 1]
    with pytest.raises(Failure, match="'u9'"):
        call("bundle_compile", "identity", "u9", "", "never.dwellc")


@each_sample
def test_arrays_go_through_a_buffer_and_a_feed(context, sample):
    pixels = ramp(sample, 3)
    result = np.zeros_like(pixels)
    buffer = call("buffer_create", context, code(sample), WIDTH, HEIGHT, 3)
    call(f"upload_{sample}", buffer, pixels)
    call(f"download_{sample}", buffer, result)
    assert (result == pixels).all()
    feed = feed_of(context, sample, 3)
    call(f"feed_push_{sample}", feed, pixels, 2**40, -1)
    assert call("feed_pop", feed, -1) == 2**40
    call(f"feed_read_{sample}", feed, "", result)
    assert (result == pixels + 1).all()


@each_sample
def test_process_goes_to_every_type(context, sample):
    for other, dtype in DTYPES.items():
        pipeline = call("pipeline_create", context, f"map(v + x + 10 * y, type={other})")
        result = np.zeros((HEIGHT, WIDTH, 1), dtype)
        call(f"process_{sample}_to_{other}", pipeline, WIDTH, HEIGHT, 1, ramp(sample), result)
        rows, columns, _ = np.indices(result.shape)
        assert (result == ramp(sample) + columns + 10 * rows).all()


@pytest.mark.parametrize(("element", "sample", "channels"), [("u32", "u8", 4), ("u32", "u16", 2), ("u16", "u8", 2)])
def test_the_source_of_process_may_be_whole_pixels(context, element, sample, channels):
    pixels = ramp(sample, channels) + 150
    pipeline = call("pipeline_create", context, "map(v + c, type=f64)")
    result = np.zeros(pixels.shape)
    call(f"process_{element}_to_f64", pipeline, WIDTH, HEIGHT, channels, pixels.view(DTYPES[element]), result)
    assert (result == pixels + np.arange(channels)).all()


def test_elements_that_are_no_plain_pixels_are_refused(context):
    pipeline = call("pipeline_create", context, "identity")
    result = ramp("u8", 4)
    assert "sign" in refusal("ERROR_TYPE", "process_i32_to_u8", pipeline, WIDTH, HEIGHT, 4, ramp("i32"), result)
    refusal("ERROR_SIZE", "process_f32_to_u8", pipeline, WIDTH, HEIGHT, 4, ramp("f32"), result)
    refusal("ERROR_SIZE", "process_u32_to_u8", pipeline, WIDTH, HEIGHT, 3, ramp("u32"), result)


@each_sample
@pytest.mark.parametrize("channels", [1, 4])
def test_images_keep_their_borders(context, sample, channels):
    pixels = ramp(sample, channels)
    source = padded(pixels)
    buffer = call("buffer_create", context, code(sample), WIDTH, HEIGHT, channels)
    call("upload_image", buffer, *image(sample, source))
    result = padded(0 * pixels)
    call("download_image", buffer, *image(sample, result))
    assert (result == source).all()

    feed = feed_of(context, sample, channels)
    call("feed_push_image", feed, *image(sample, source), 0, 0)
    call("feed_pop", feed, 0)
    call("feed_read_image", feed, "", *image(sample, result))
    assert (result == padded(pixels + 1)).all()

    first = padded(0 * ramp("f64"))
    call(
        "process_image",
        call("pipeline_create", context, "map(v[0], type=f64)"),
        *image(sample, source),
        *image("f64", first),
    )
    assert (first == padded(pixels[:, :, :1])).all()


def test_memory_is_registered_by_address(context):
    memory = np.zeros(4096, "u1")
    call("pinned_register", context, memory.ctypes.data, memory.size)
    assert "overlap" in refusal("ERROR_ARGUMENT", "pinned_register", context, memory.ctypes.data + 4095, 1)


@pytest.mark.parametrize("count", [0, -15, 14, 16, 60, 2**62 + 15])
def test_a_wrong_count_is_refused(context, count):
    buffer = call("buffer_create", context, code("f32"), WIDTH, HEIGHT, 1)
    assert "host_bytes" in refusal("ERROR_SIZE", "upload_f32", buffer, (ramp("f32"), count))


def test_an_array_of_another_type_is_refused(context):
    buffer = call("buffer_create", context, code("f32"), WIDTH, HEIGHT, 1)
    assert "f64" in refusal("ERROR_TYPE", "upload_f64", buffer, ramp("f64"))


@pytest.mark.parametrize(
    ("field", "value", "status", "words"),
    [
        (0, 0, "ERROR_ARGUMENT", "not IMAQ's image type"),
        (0, 99, "ERROR_ARGUMENT", "no sample type"),
        (0, code("i16"), "ERROR_TYPE", "i16"),
        (1, WIDTH + 1, "ERROR_SHAPE", "is yxc 3x6x1 u16, but must be yxc 3x5x1"),
        (2, 0, "ERROR_SHAPE", "is 5x0x1, but needs pixels"),
        (3, 4, "ERROR_SHAPE", "is yxc 3x5x4 u16, but must be yxc 3x5x1"),
        (4, 0, "ERROR_ARGUMENT", "is null"),
        (5, 0, "ERROR_SIZE", "line width of 0"),
        (5, WIDTH - 1, "ERROR_SIZE", "line width of 4"),
        (5, 2**62, "ERROR_SIZE", "line width"),
    ],
)
def test_a_wrong_image_is_refused_and_left_alone(context, field, value, status, words):
    source, memory = padded(0 * ramp("u16")), padded(ramp("u16"))
    wrong = list(image("u16", memory))
    wrong[field] = value
    buffer = call("buffer_create", context, code("u16"), WIDTH, HEIGHT, 1)
    pipeline = call("pipeline_create", context, "identity")
    assert words in refusal(status, "upload_image", buffer, *wrong)
    assert words in refusal(status, "download_image", buffer, *wrong)
    assert words in refusal(status, "process_image", pipeline, *image("u16", source), *wrong)
    assert (memory == padded(ramp("u16"))).all()


def test_a_feed_refuses_an_image_of_another_size(context):
    feed = feed_of(context, "u8")
    assert "set its size" in refusal("ERROR_SHAPE", "feed_push_image", feed, code("u8"), 0, 0, 1, 0, 0, 0, 0)
    call("feed_push_u8", feed, ramp("u8"), 0, 0)
    call("feed_pop", feed, -1)
    for other in (padded(ramp("u8")[:-1]), padded(np.zeros((HEIGHT + 1, WIDTH + 1, 1), "u1"))):
        refusal("ERROR_SHAPE", "feed_push_image", feed, *image("u8", other), 0, 0)
        refusal("ERROR_SHAPE", "feed_read_image", feed, "", *image("u8", other))


def test_timeouts_are_kept(context):
    feed = feed_of(context, "u8")
    assert "step" not in refusal("TIMEOUT", "feed_pop", feed, 0)
    assert re.search(r"\b5 ms.*the last step of a wait of 45 ms", refusal("TIMEOUT", "feed_pop", feed, 45))
    assert "timeout_ms is -2" in refusal("ERROR_ARGUMENT", "feed_pop", feed, -2)
    call("feed_finish", feed)
    refusal("END", "feed_pop", feed, -1)


def test_messages_are_cut_to_fit():
    for status, *arguments in [("ERROR_HANDLE", "sync", 0), ("ERROR_ARGUMENT", "feed_read_image", 0, "", *[0] * 6)]:
        assert refusal(status, *arguments, message_bytes=7) == "dwell_"
        for room in (0, -1):
            assert set(refusal(status, *arguments, message_bytes=room)) == {"?"}
