"""Volumes, signals and many channels, against SciPy, scikit-image and NumPy."""

import numpy as np
import pytest
from scipy import ndimage

RANDOM = np.random.default_rng(11)
VOLUME = RANDOM.integers(0, 65536, (11, 23, 37), dtype=np.uint16)
SIGNAL = RANDOM.integers(0, 65536, 500, dtype=np.uint16)
BANDS = RANDOM.integers(0, 4096, (64, 9, 14), dtype=np.uint16)
KERNELS = {
    name: RANDOM.uniform(-1, 1, shape).astype(np.float32)
    for name, shape in {"small": (3, 3, 3), "even": (2, 5, 4), "large": (7, 13, 15)}.items()
}
MODES = {
    "clamp": "nearest",
    "mirror": "mirror",
    "symmetric": "reflect",
    "wrap": "wrap",
    "constant, value=900": "constant",
}


def gaussian(array, sigmas, **border):
    for axis, sigma in enumerate(sigmas):
        array = ndimage.gaussian_filter1d(array, sigma, axis, truncate=np.ceil(3 * sigma) / sigma, **border)
    return array


EXACT = {
    "median(3, z=3": lambda a, **b: ndimage.median_filter(a, 3, **b),
    "median(5, z=3": lambda a, **b: ndimage.median_filter(a, (3, 5, 5), **b),
    "median(7, z=5": lambda a, **b: ndimage.median_filter(a, (5, 7, 7), **b),
    "erode(5, 4, z=3": lambda a, **b: ndimage.minimum_filter(a, (3, 4, 5), **b),
    "dilate(2, z=8": lambda a, **b: ndimage.maximum_filter(a, (8, 2, 2), **b),
    "erode(3, z=4, anchor=[0, 1, 3]": lambda a, **b: ndimage.minimum_filter(a, (4, 3, 3), origin=(1, 0, -1), **b),
    "open(3, z=5": lambda a, **b: ndimage.grey_opening(a, (5, 3, 3), **b),
    "top_hat(3, z=3": lambda a, **b: np.maximum(ndimage.white_tophat(a, 3, **b), 0),
    "box_sum(3, 2, z=7": lambda a, **b: ndimage.correlate(a, np.ones((7, 2, 3)), **b),
    "box_mean(3, z=3": lambda a, **b: np.rint(ndimage.correlate(a, np.ones((3, 3, 3)), **b) / 27),
    "separable([1, 2], [1], z=[1, 0, -1]": lambda a, **b: ndimage.correlate(a, [[[1, 2]], [[0, 0]], [[-1, -2]]], **b),
    "map(v(1, 0, -1)": lambda a, **b: ndimage.correlate(a, [[[0, 0, 1]], [[0, 0, 0]], [[0, 0, 0]]], **b),
}


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("call", EXACT)
def test_a_volume_equals_scipys(dwell, call, border):
    wanted = EXACT[call](VOLUME.astype(float), mode=MODES[border], cval=900)
    assert np.array_equal(dwell.process_array(f"{call}, border={border})", VOLUME, "zyx"), wanted)


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize(("sigma", "z"), [(1, 0.5), (2, 2)])
def test_a_gaussian_is_scipys_rounded_once(dwell, sigma, z, border):
    wanted = gaussian(VOLUME.astype(float), (z, sigma, sigma), mode=MODES[border], cval=900)
    got = dwell.process_array(f"gaussian({sigma}, z={z}, border={border})", VOLUME, "zyx")
    assert np.abs(got - wanted).max() < 0.52


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["correlate", "convolve"])
def test_a_kernel_with_depth_is_scipys(dwell, name, kernel, border):
    wanted = getattr(ndimage, name)(VOLUME.astype(float), KERNELS[kernel], mode=MODES[border], cval=900)
    got = dwell.process_array(f"{name}(@k, border={border}, type=f64)", VOLUME, "zyx", k=(KERNELS[kernel], "zyx"))
    assert np.abs(got - wanted).max() < 1e-6


@pytest.mark.parametrize("radius", [1, 2, 5, 9])
def test_a_ball_is_scikit_images(dwell, radius):
    ball = pytest.importorskip("skimage.morphology").ball(radius)
    spot = np.zeros_like(ball)
    spot[radius, radius, radius] = 1
    assert np.array_equal(dwell.process_array(f"dilate({len(ball)}, shape=disc, z={len(ball)})", spot, "zyx"), ball)


def test_the_order_of_axes_changes_nothing(dwell):
    stack = np.stack([VOLUME, VOLUME[::-1]])
    got = dwell.process_array("median(3, z=3)", stack.transpose(3, 0, 2, 1), "xtyz")
    assert np.array_equal(got.transpose(1, 3, 2, 0), ndimage.median_filter(stack, (1, 3, 3, 3), mode="nearest"))


SIGNALS = {
    "median(9": lambda a, **b: ndimage.median_filter(a, 9, **b),
    "erode(6": lambda a, **b: ndimage.minimum_filter1d(a, 6, **b),
    "box_sum(50": lambda a, **b: ndimage.correlate1d(a, np.ones(50), **b),
    "sobel(x": ndimage.sobel,
    "gaussian(3": lambda a, **b: gaussian(a, [3], **b),
}


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("call", SIGNALS)
def test_a_signal_equals_scipys(dwell, call, border):
    wanted = SIGNALS[call](SIGNAL.astype(float), mode=MODES[border], cval=900)
    assert np.abs(dwell.process_array(f"{call}, border={border}, type=f64)", SIGNAL, "x") - wanted).max() < 1e-6


@pytest.mark.parametrize("rows", [3, 9, 64])
def test_a_matrix_mixes_many_channels_as_numpy_does(dwell, rows):
    matrix = RANDOM.integers(-9, 10, (rows, len(BANDS)), dtype=np.int16)
    got = dwell.process_array("color_matrix(@m, type=i32)", BANDS, "cyx", m=(matrix, "yx"))
    assert np.array_equal(got, np.tensordot(matrix.astype(int), BANDS, 1))
