"""The Fourier operators, against NumPy, SciPy and scikit-image."""

import numpy as np
import pytest
from scipy import ndimage

RANDOM = np.random.default_rng(19)


def error(found, wanted):
    """The root mean square of the difference, over that of the values."""
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        *(((2, 1, 1, length), "x") for length in (1, 2, 3, 7, 30, 375, 1021, 4096, 6000, 65537)),
        *(((2, 6, 35, 40), axis) for axis in ("x", "y", "z", "yx", "zx", "zy", "zyx")),
        ((1, 7, 16, 33), "zyx"),
        ((1, 1, 540, 960), "yx"),
    ],
)
def test_transforms_are_within_a_few_roundings(dwell, shape, axis, channels, dtype):
    array = RANDOM.normal(size=(*shape, channels)).astype(dtype)
    numbers = array.astype(np.float64) @ np.array([1, 1j])[:channels]
    for name, peer in ("fft", np.fft.fftn), ("ifft", np.fft.ifftn):
        found = dwell.process_array(f"{name}(axis={axis})", array, "tzyxc")
        assert found.dtype == dtype
        wanted = peer(numbers, axes=["tzyx".index(letter) for letter in axis])
        assert error(found.astype(np.float64) @ [1, 1j], wanted) < 8 * np.finfo(dtype).eps


@pytest.mark.parametrize("sides", [(1, 1, 1), (1, 1, 8), (1, 7, 1), (1, 12, 21), (4, 1, 1), (5, 4, 3), (9, 40, 60)])
@pytest.mark.parametrize(
    ("border", "mode"),
    [("clamp", "nearest"), ("mirror", "mirror"), ("wrap", "wrap"), ("constant, value=9", "constant")],
)
def test_filters_by_fft(dwell, sides, border, mode):
    volume, kernel = RANDOM.integers(0, 4096, (6, 30, 45), np.uint16), RANDOM.normal(size=sides).astype(np.float32)
    for name, peer in ("convolve", ndimage.convolve), ("correlate", ndimage.correlate):
        if kernel.size > 1000:  # SciPy's table of offsets would take gigabytes
            wanted = dwell.process_array(f"{name}(@k, border={border}, type=f64)", volume, "zyx", k=(kernel, "zyx"))
        else:
            wanted = peer(volume.astype(np.float64), kernel, mode=mode, cval=9)
        found = dwell.process_array(f"{name}(@k, method=fft, border={border})", volume, "zyx", k=(kernel, "zyx"))
        assert found.dtype == np.float32
        assert error(found, wanted) < 3e-6


@pytest.mark.parametrize("sides", [(1, 5, 5), (1, 4, 6), (1, 21, 21), (1, 20, 18), (3, 3, 4), (8, 9, 7)])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-12)])
def test_deconvolve_is_richardson_lucy(dwell, sides, dtype, tolerance):
    restoration = pytest.importorskip("skimage.restoration")
    psf = RANDOM.random(sides).astype(dtype)
    psf /= psf.sum()
    volume = ndimage.convolve(100 * RANDOM.random((10, 40, 50)) ** 9, psf).astype(dtype)
    found = dwell.process_array("deconvolve(@psf, 10)", volume, "zyx", psf=(psf, "zyx"))
    wanted = restoration.richardson_lucy(volume.astype(np.float64), psf.astype(np.float64), 10, clip=False)
    assert error(found, wanted) < tolerance


@pytest.mark.parametrize("shape", [(128, 160), (101, 67), (40, 24)])
def test_phase_correlate_finds_a_shift(dwell, shape):
    registration = pytest.importorskip("skimage.registration")
    random = np.random.default_rng(shape)
    fixed = ndimage.gaussian_filter(random.random(shape), 0.7, mode="wrap")
    shifts = random.uniform(-0.45, 0.45, (40, 2)) * shape
    frames = np.array([np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(fixed), -shift)).real for shift in shifts])
    frames += random.normal(0, 0.01, frames.shape)
    found = dwell.process_array(
        "phase_correlate(@fixed)", frames[..., None].astype(np.float32), "tyxc", fixed=(fixed.astype(np.float32), "yx")
    )[:, 0, 0, ::-1]
    wanted = np.array([registration.phase_cross_correlation(fixed, frame, upsample_factor=10)[0] for frame in frames])
    assert abs(found - shifts).max() < 0.1
    assert abs(found - wanted).max() < 0.1001
    assert np.mean(abs(found - wanted) < 1e-4) >= 0.9
