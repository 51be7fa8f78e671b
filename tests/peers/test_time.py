"""The operators over time, against NumPy, SciPy and OpenCV."""

from pathlib import Path

import numpy as np
import pytest
from scipy import signal

STACK = np.random.default_rng(3).integers(0, 65536, (12, 19, 45, 3), dtype=np.uint16)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("previous", np.concatenate([STACK[:1], STACK[:-1]])),
        ("running_sum", np.cumsum(STACK, axis=0, dtype=np.float64)),
        ("running_min", np.minimum.accumulate(STACK)),
        ("running_max", np.maximum.accumulate(STACK)),
        ("running_mean", np.array([STACK[: n + 1].mean(axis=0) for n in range(len(STACK))], np.float32)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_is_exact(dwell, text, wanted):
    got = np.array(dwell.process_each(text, STACK))
    assert got.dtype == wanted.dtype
    assert np.array_equal(got, wanted)


def test_a_fading_mean_is_a_first_order_filter(dwell):
    wanted, _ = signal.lfilter([0.3], [1, -0.7], STACK, axis=0, zi=0.7 * STACK[:1])
    assert np.allclose(dwell.process_each("running_mean(weight=$w)", STACK, w=0.3), wanted, rtol=1e-5, atol=0)


def test_a_fading_mean_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    wanted = STACK[0].astype(np.float32)
    for frame in STACK[1:]:
        cv2.accumulateWeighted(frame, wanted, 0.1)
    assert np.allclose(dwell.process_each("running_mean(weight=0.1)", STACK)[-1], wanted, rtol=1e-5, atol=0)


def test_the_background_example_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    rng = np.random.default_rng(5)
    frames = (rng.integers(60, 120, (48, 64)) + rng.integers(0, 12, (20, 48, 64))).astype(np.uint8)
    for t, frame in enumerate(frames[1:]):
        frame[10:22, 2 * t : 2 * t + 9] = 220
        frame[rng.integers(48), rng.integers(64)] = 255  # too small to count as moving
    text = (Path(__file__).parents[2] / "examples" / "background.dwell").read_text()
    background = frames[0].astype(np.float32)
    for frame, got in zip(frames, dwell.process_each(text, frames[..., None], level=25, rate=0.125), strict=True):
        differs = cv2.compare(cv2.absdiff(frame.astype(np.float32), background), 25, cv2.CMP_GT)
        moving = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        cv2.accumulateWeighted(frame, background, 0.125, mask=cv2.bitwise_not(moving))
        assert np.array_equal(got.squeeze(), moving)
    assert np.count_nonzero(moving) >= 12 * 9
