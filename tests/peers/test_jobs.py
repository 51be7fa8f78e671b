"""The measuring jobs in examples/, against OpenCV and NumPy."""

from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
Y, X = np.mgrid[:120, :333]
NOISE = np.random.default_rng(3).random(Y.shape)


def test_the_laser_line(dwell):
    line = 60 + 50 * np.sin(X / 30)
    frame = (200 * np.exp(-((Y - line) ** 2) / 4) + 2 * NOISE).astype(np.uint8)
    frame[:, 7] = 0
    found = dwell.process((EXAMPLES / "laser_line.dwell").read_text(), frame[..., None]).ravel()
    weights = np.where(abs(Y - frame.argmax(0)) <= 5, frame, 0)
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(found, ((weights * Y).sum(0) / weights.sum(0)).astype(np.float32))
    assert np.nanmax(abs(found - line[0])) < 0.1


@pytest.mark.parametrize(("dtype", "peak"), [(np.uint8, 240), (np.uint16, 4000)])
def test_the_beam_profile(dwell, dtype, peak):
    cv2 = pytest.importorskip("cv2")
    frame = (peak * np.exp(-((X - 140) ** 2) / 3000 - (Y - X / 5 - 30) ** 2 / 400) + 3 * NOISE).astype(dtype)
    frame[3] = 0
    moments = cv2.moments(frame)
    text = (EXAMPLES / "beam_profile.dwell").read_text()
    for name, wanted in {
        "along_x": cv2.reduce(frame, 0, cv2.REDUCE_SUM, dtype=cv2.CV_64F),
        "along_y": cv2.reduce(frame, 1, cv2.REDUCE_SUM, dtype=cv2.CV_64F),
        "xx": moments["mu20"] / moments["m00"],
        "yy_xy": [moments["mu02"] / moments["m00"], moments["mu11"] / moments["m00"]],
    }.items():
        found = dwell.process(f"{text}{name} | identity", frame[..., None])
        np.testing.assert_allclose(found.ravel(), np.ravel(wanted), rtol=1e-10, err_msg=name)


@pytest.mark.parametrize("length", [1024, 333])
def test_the_power_spectrum(dwell, length):
    cv2 = pytest.importorskip("cv2")
    tones = np.arange(5, 45)
    signals = 1000 * np.sin(2 * np.pi * tones[:, None] * np.arange(length) / length)
    signals = (signals + np.resize(100 * NOISE, signals.shape)).astype(np.int16)
    found = dwell.process_array((EXAMPLES / "power_spectrum.dwell").read_text(), signals, "tx")
    np.testing.assert_array_equal(found.argmax(1), tones)
    by_opencv = cv2.dft(signals.astype(np.float64), flags=cv2.DFT_ROWS | cv2.DFT_COMPLEX_OUTPUT) @ [1, 1j]
    for spectrum in np.fft.rfft(signals), by_opencv[:, : length // 2 + 1]:
        np.testing.assert_allclose(np.sqrt(found), abs(spectrum), atol=1e-6 * abs(spectrum).max())
