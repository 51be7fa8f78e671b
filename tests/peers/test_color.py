"""Colour spaces, colour maps and drawing, against OpenCV and scikit-image."""

import numpy as np
import pytest
from abi import DwellError

cv2 = pytest.importorskip("cv2")

RANDOM = np.random.default_rng(5)
RGB = RANDOM.integers(0, 256, (66, 150, 3), np.uint8)
RGB[0, :, :] = RGB[0, :, :1]  # greys
RGB[1, :, 1] = RGB[1, :, 0]  # two channels tie


def difference(ours, theirs):
    assert ours.shape == np.atleast_3d(theirs).shape
    return abs(ours.astype(float) - np.atleast_3d(theirs))


@pytest.mark.parametrize("layout", ["nv12", "nv21", "i420", "yv12"])
def test_420_to_rgb(dwell, layout):
    frame = RANDOM.integers(0, 256, (99, 150, 1), np.uint8)  # a plane ends in the middle of a row
    wanted = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{layout.upper()}"))
    assert difference(dwell.process(f"yuv_to_rgb({layout})", frame), wanted).max() <= 1


@pytest.mark.parametrize("layout", ["i420", "yv12"])
def test_rgb_to_420(dwell, layout):
    """OpenCV takes the colour of a block's first pixel, so here its four pixels are alike."""
    blocks = RGB[:33, :75].repeat(2, 0).repeat(2, 1)
    wanted = cv2.cvtColor(blocks, getattr(cv2, f"COLOR_RGB2YUV_{layout.upper()}"))
    assert difference(dwell.process(f"rgb_to_yuv({layout})", blocks), wanted).max() <= 1


@pytest.mark.parametrize("layout", ["yuyv", "uyvy", "nv12", "nv21", "i420", "YUV422_8", "YCbCr709_422_8_CbYCrY"])
def test_yuv_and_back(dwell, layout):
    blocks = RGB[:33, :75].repeat(2, 0).repeat(2, 1)
    assert difference(dwell.process(f"rgb_to_yuv({layout}) | yuv_to_rgb({layout})", blocks), blocks).max() <= 2


def test_genicam_names_have_their_own_range(dwell):
    pairs = RANDOM.integers(0, 256, (9, 20, 2), np.uint8)
    planes = np.dstack([pairs[..., 0], pairs[:, 1::2, 1].repeat(2, 1), pairs[:, ::2, 1].repeat(2, 1)])
    assert (
        difference(dwell.process("yuv_to_rgb(YUV422_8)", pairs), cv2.cvtColor(planes, cv2.COLOR_YCrCb2RGB)).max() <= 1
    )
    for name, plain in {
        "YCbCr422_8_CbYCrY": "uyvy, range=full",
        "YCbCr601_422_8": "yuyv",
        "YCbCr709_422_8": "yuyv, matrix=bt709",
        "YUV422_8, range=limited": "yuyv",
    }.items():
        np.testing.assert_array_equal(*(dwell.process(f"yuv_to_rgb({one})", pairs) for one in (name, plain)))


@pytest.mark.parametrize("shape", [(6, 5, 1), (7, 6, 1), (6, 6, 2)])
def test_an_odd_nv12_frame_is_refused(dwell, shape):
    with pytest.raises(DwellError, match=r"a frame of nv12 .* even"):
        dwell.process("yuv_to_rgb(nv12)", np.zeros(shape, np.uint8))
    with pytest.raises(DwellError, match="nv12 needs an even width and height"):
        dwell.process("rgb_to_yuv(nv12)", RGB[:7, :6])


def test_hsv(dwell):
    hsv = cv2.cvtColor(RGB, cv2.COLOR_RGB2HSV)
    apart = difference(dwell.process("rgb_to_hsv", RGB), hsv)
    assert np.minimum(apart, abs(apart - [180, 0, 0])).max() <= 1
    assert difference(dwell.process("hsv_to_rgb", hsv), cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)).max() <= 1
    real = (RGB / 255).astype(np.float32)
    hsv = cv2.cvtColor(real, cv2.COLOR_RGB2HSV)
    for ours in dwell.process("rgb_to_hsv", real), dwell.process("rgb_to_hsv(type=f32)", RGB):
        assert (difference(ours, hsv) / [360, 1, 1]).max() < 1e-4
    assert difference(dwell.process("hsv_to_rgb", hsv), real).max() < 1e-4


def test_lab(dwell):
    color = pytest.importorskip("skimage.color")
    lab = color.rgb2lab(RGB)
    assert difference(dwell.process("rgb_to_lab(type=f32)", RGB), lab).max() < 0.01
    assert difference(dwell.process("rgb_to_lab(white=4080)", RGB.astype(np.uint16) * 16), lab).max() < 0.01
    assert difference(dwell.process("lab_to_rgb", lab), RGB / 255).max() < 1e-3
    coded = cv2.cvtColor(RGB, cv2.COLOR_RGB2Lab)
    assert difference(dwell.process("rgb_to_lab", RGB), coded).max() <= 2
    assert difference(dwell.process("lab_to_rgb", coded), cv2.cvtColor(coded, cv2.COLOR_Lab2RGB)).max() <= 2


@pytest.mark.parametrize("space", ["hsv", "lab"])
def test_floats_keep_every_colour(dwell, space):
    np.testing.assert_array_equal(dwell.process(f"rgb_to_{space}(type=f32) | {space}_to_rgb(type=u8)", RGB), RGB)


@pytest.mark.parametrize("space", ["hsv", "lab"])
def test_bytes_that_became_floats_are_not_taken_for_natural_units(dwell, space):
    with pytest.raises(DwellError, match="cannot tell the units"):
        dwell.process(f"rgb_to_{space} | map(v * 1) | {space}_to_rgb", RGB)
    np.testing.assert_array_equal(
        dwell.process(f"rgb_to_{space} | map(v * 1) | {space}_to_rgb(units=bytes)", RGB),
        dwell.process(f"rgb_to_{space} | {space}_to_rgb", RGB),
    )


@pytest.mark.parametrize("name", ["viridis", "magma", "inferno", "plasma", "turbo", "jet"])
def test_colormap(dwell, name):
    ramp = np.arange(256, dtype=np.uint8).reshape(4, 64, 1)
    wanted = cv2.applyColorMap(ramp, getattr(cv2, f"COLORMAP_{name.upper()}"))[..., ::-1]
    assert difference(dwell.process(f"colormap({name})", ramp), wanted).max() <= (name == "jet")


@pytest.mark.parametrize("thickness", [1, 3])
def test_outlines(dwell, thickness):
    segmentation = pytest.importorskip("skimage.segmentation")
    labels = RANDOM.integers(0, 4, (6, 15), np.int32).repeat(11, 0).repeat(10, 1)
    edge = segmentation.find_boundaries(labels, connectivity=2, mode="inner")
    edge = cv2.dilate(edge.astype(np.uint8), np.ones((2 * thickness - 1,) * 2)) * (labels != 0)
    drawn = dwell.process(f"outlines(@labels, [255, 0, 9], thickness={thickness})", RGB, labels=labels[..., None])
    np.testing.assert_array_equal(drawn, np.where(edge[..., None], [255, 0, 9], RGB))


def test_boxes(dwell):
    places = np.array([[3, 4, 20, 10], [-5, 60, 30, 30], [100, 7, 1, 1], [140, -2, 9, 70]], np.int32)
    wanted = RGB.copy()
    for place in places:
        cv2.rectangle(wanted, place.tolist(), (0, 255, 7))
    np.testing.assert_array_equal(dwell.process("boxes(@places, [0, 255, 7])", RGB, places=places[..., None]), wanted)
    found = "found = map(20 < x < 40 && 5 < y < 9, type=u8) | map(v[0]) | label | objects; boxes(found, 0)"
    np.testing.assert_array_equal(dwell.process(found, RGB), cv2.rectangle(RGB.copy(), (21, 6, 19, 3), (0, 0, 0)))
