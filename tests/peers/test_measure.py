"""The measurements, against NumPy, scikit-image and OpenCV."""

import math

import numpy as np
import pytest


def two_classes(dtype, dark, bright, seed=0, channels=1):
    random = np.random.default_rng(seed)
    shape = (61, 83, channels)
    levels = np.where(random.random(shape) < 0.3, bright, dark)
    return random.normal(levels, (bright - dark) / 9).clip(dark - 20, bright + 50).astype(dtype)


@pytest.mark.parametrize(
    ("dtype", "dark", "bright"),
    [(np.uint8, 40, 180), (np.uint16, 300, 3000), (np.int16, -900, 400), (np.float32, 0.1, 0.8), (np.float64, -5, 1e4)],
)
def test_otsu_is_scikit_images(dwell, dtype, dark, bright):
    filters = pytest.importorskip("skimage.filters")
    for seed in range(5):
        image = two_classes(dtype, dark, bright, seed)
        level = dwell.process("otsu", image)
        assert level.dtype == dtype
        assert level.item() == pytest.approx(filters.threshold_otsu(image[..., 0]), rel=1e-6)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32])
def test_otsu_of_a_few_counts_in_a_wide_type_is_scikit_images(dwell, dtype):
    filters = pytest.importorskip("skimage.filters")
    for seed in range(20):
        random = np.random.default_rng(seed)
        image = random.poisson(np.where(random.random((61, 83, 1)) < 0.3, 14, 2)).astype(dtype)
        assert dwell.process("otsu", image).item() == filters.threshold_otsu(image[..., 0].astype(np.uint8))


@pytest.mark.parametrize("name", ["yen", "triangle", "li"])
@pytest.mark.parametrize(("dtype", "scale"), [(np.uint8, 1), (np.uint16, 16), (np.int16, -30), (np.float32, 0.01)])
def test_the_other_levels_are_scikit_images(dwell, name, dtype, scale):
    peer = getattr(pytest.importorskip("skimage.filters"), f"threshold_{name}")
    for seed in range(4):
        random = np.random.default_rng(seed)
        shape = (5, 60, 70)
        levels = np.where(random.random(shape) < 0.2, random.normal(150, 25, shape), random.normal(40, 6, shape))
        volume = (levels.clip(0, 255) * scale).astype(dtype)
        within = np.ptp(volume) / 65536 * 2 if dtype == np.float32 else 1e-3
        assert dwell.process(name, volume[0, ..., None]).item() == pytest.approx(peer(volume[0]), abs=within)
        assert dwell.process_array(f"{name}(axis=zyx)", volume, "zyx").item() == pytest.approx(peer(volume), abs=within)


def test_otsu_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    image = two_classes(np.uint8, 60, 150)
    _, wanted = cv2.threshold(image, 0, 255, cv2.THRESH_OTSU)
    assert np.array_equal(dwell.process("level = otsu; threshold(level)", image)[..., 0], wanted)


def test_normalize_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    image = two_classes(np.uint16, 300, 3000, channels=3) // np.array([1, 2, 3], np.uint16)
    wanted = cv2.normalize(image, None, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)
    assert np.allclose(dwell.process("normalize", image), wanted, rtol=0, atol=1e-6)
    wanted = cv2.normalize(image, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    assert np.abs(dwell.process("normalize(type=u8)", image).astype(int) - wanted).max() <= 1


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-0.3, 0.7), (1e9, 1e9 + 0.1), (-1e300, 3e299)])
def test_histogram_has_numpys_edges(dwell, low, high):
    edges = np.linspace(low, high, 101)
    image = np.stack([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])[..., None]
    got = dwell.process("histogram(bins=100, range=[$low, $high])", image, low=low, high=high)
    assert np.array_equal(got.ravel(), np.histogram(image, 100, (low, high))[0])


def test_percentile_has_numpys_ranks(dwell):
    image = np.random.default_rng(2).permutation(200).astype(np.uint8).reshape(10, 20, 1)
    for p in np.arange(0, 100.5, 0.5):
        assert dwell.process("percentile($p)", image, p=p).item() == np.percentile(image, p, method="inverted_cdf"), p


def test_a_float_sum_is_accurate(dwell):
    image = np.random.default_rng(4).random((700, 900, 1))
    assert dwell.process("sum", image).item() == pytest.approx(math.fsum(image.ravel()), rel=1e-15)
