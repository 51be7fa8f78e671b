"""Edges, equalisation, peaks and rectangles, against OpenCV, scikit-image and NumPy."""

import numpy as np
import pytest
from abi import TYPES, DwellError
from scipy import ndimage

cv2 = pytest.importorskip("cv2")


def scene(height, width, channels=1, dtype=np.uint8):
    """Blobs with noise."""
    random = np.random.default_rng(height)
    smooth = ndimage.gaussian_filter(random.normal(size=(height, width, channels)), (3, 3, 0))
    top = 255 if dtype == np.uint8 else 4095
    return (top * (0.5 + 0.3 * np.tanh(20 * smooth) + 0.1 * random.random(smooth.shape))).astype(dtype)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_canny(dwell, channels, norm):
    image = scene(131, 257, channels)
    for low, high in (40, 160), (200, 60), (0, 0), (50.5, 300.5):
        wanted = cv2.Canny(image, low, high, L2gradient=norm == "l2")
        assert 0 < wanted.mean() < 128
        found = dwell.process(f"canny($low, $high, norm={norm})", image, low=low, high=high)
        np.testing.assert_array_equal(found[..., 0], wanted)


def test_hysteresis(dwell):
    filters = pytest.importorskip("skimage.filters")
    image = scene(131, 257, dtype=np.uint16)
    wanted = filters.apply_hysteresis_threshold(image[..., 0], 3300, 3650)
    assert 0 < wanted.sum() < (image > 3300).sum()
    np.testing.assert_array_equal(dwell.process("hysteresis(3300, 3650, connectivity=4)", image)[..., 0], 255 * wanted)


def test_fill_holes_and_clear_border(dwell):
    segmentation = pytest.importorskip("skimage.segmentation")
    image = scene(131, 257)
    mask = image > 205
    filled = ndimage.binary_fill_holes(mask[..., 0])
    assert mask.sum() < filled.sum()
    np.testing.assert_array_equal(dwell.process("threshold(205) | fill_holes", image)[..., 0], 255 * filled)
    touching = segmentation.expand_labels(ndimage.label(ndimage.binary_opening(filled))[0], 6)
    for labels in filled.astype(np.uint8), touching:
        wanted = segmentation.clear_border(labels)
        assert 0 < np.count_nonzero(wanted) < np.count_nonzero(labels)
        np.testing.assert_array_equal(dwell.process("clear_border", labels[..., None])[..., 0], wanted)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(("height", "width"), [(128, 256), (128, 251), (131, 257), (9, 10)])
def test_clahe(dwell, dtype, height, width):
    image = scene(height, width, dtype=dtype)
    for text, peer in {
        "clahe": cv2.createCLAHE(),
        "clahe(2)": cv2.createCLAHE(2),
        "clahe(0, tiles=[3, 2])": cv2.createCLAHE(0, (3, 2)),
    }.items():
        apart = abs(dwell.process(text, image)[..., 0].astype(int) - peer.apply(image))
        assert apart.max() <= 1, text
        assert apart.mean() < 0.03, text


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("method", ["ccoeff_normed", "ccoeff", "ccorr_normed", "ccorr", "sqdiff_normed", "sqdiff"])
def test_match_template(dwell, method, channels):
    image = scene(131, 257, channels)
    image[90:, :60] = 77  # windows with no contrast
    for samples in image, image / np.float32(255):
        part = samples[40:71, 100:124]
        wanted = cv2.matchTemplate(samples, part, getattr(cv2, f"TM_{method.upper()}"))
        scores = dwell.process(f"match_template(@part, method={method})", samples, part=part)[..., 0]
        assert abs(scores - wanted).max() < 2e-4 * abs(wanted).max()
    np.testing.assert_array_equal(
        *(
            dwell.process(f"match_template(@part{word})", image, part=image[:9, :9])
            for word in ("", ", method=ccoeff_normed")
        )
    )


@pytest.mark.parametrize("method", ["ccoeff_normed", "sqdiff", "sqdiff_normed"])
def test_a_faint_template_is_found_on_a_bright_background(dwell, method):
    image = np.random.default_rng(0).normal(30000, 10, (200, 300, 1)).astype(np.uint16)
    best = "argmin" if method.startswith("sqdiff") else "argmax"
    found = dwell.process(f"match_template(@part, method={method}) | {best}", image, part=image[100:132, 200:232])
    assert found.ravel().tolist() == [200, 100]


@pytest.mark.parametrize(
    ("shape", "fault"), [((10, 4, 1), "larger than its image"), ((4, 10, 1), "larger"), ((4, 4, 3), "same channels")]
)
def test_a_template_that_does_not_fit_is_refused(dwell, shape, fault):
    with pytest.raises(DwellError, match=f"match_template's template is .*{fault}"):
        dwell.process("match_template(@part)", scene(9, 9), part=np.ones(shape, np.uint8))


@pytest.mark.parametrize(("refine", "within"), [("parabola", 0.05), ("gaussian", 1e-4)])
def test_a_peak_to_a_fraction_of_a_pixel(dwell, refine, within):
    y, x = np.mgrid[:40, :50]
    for place in (20.3, 11.5), (1.49, 37.8), (30, 30):
        spot = np.exp(-((x - place[0]) ** 2 + (y - place[1]) ** 2) / 8).astype(np.float32)[..., None]
        assert abs(dwell.process(f"argmax(refine={refine})", spot).ravel() - place).max() < within
    line = 20 + 9 * np.sin(x / 7)
    rows = dwell.process(f"argmax(axis=y, refine={refine})", np.exp(-((y - line) ** 2) / 8)[..., None])
    assert abs(rows.ravel() - line[0]).max() < within


@pytest.mark.parametrize("kind", TYPES)
def test_rectangles(dwell, kind):
    image = scene(131, 257).astype(TYPES[kind])
    places = np.array([[0, 0, 257, 131], [5, 7, 83, 40], [256, 130, 1, 1], [100, 3, 17, 99]], np.int32)
    table = dwell.process("rectangles(@places)", image, places=places[..., None])[..., 0]
    for row, (x, y, w, h) in zip(table, places, strict=True):
        part = image[y : y + h, x : x + w, 0].astype(float)
        middle = np.add(ndimage.center_of_mass(part), (y, x))[::-1]
        np.testing.assert_array_equal(row[:4], [part.min(), part.max(), part.sum(), part.mean()])
        np.testing.assert_allclose(row[4:], middle, rtol=1e-13)


@pytest.mark.parametrize(
    "place", [(250, 0, 8, 1), (0, 131, 1, 1), (-1, 0, 5, 5), (9, 9, -2, 2), (0.5, 0, 4, 4), (0, 0, np.nan, 1)]
)
def test_a_rectangle_outside_the_image_is_refused(dwell, place):
    places = np.array([(0, 0, 1, 1), place], np.float32)[..., None]
    with pytest.raises(DwellError, match="rectangle 2, counted from 1, is not whole pixels inside the 257x131 image"):
        dwell.process("rectangles(@places)", scene(131, 257), places=places)
