"""unsharp and disc-shaped morphology, against scikit-image and OpenCV."""

import numpy as np
import pytest

IMAGE = np.random.default_rng(5).integers(0, 65536, (120, 150, 1), dtype=np.uint16)


def test_unsharp_is_scikit_images(dwell):
    filters = pytest.importorskip("skimage.filters")
    wanted = filters.unsharp_mask(IMAGE[..., 0], radius=2, amount=1.5, preserve_range=True)
    got = dwell.process("unsharp(2, amount=1.5, radius=8, border=symmetric, type=f32)", IMAGE)
    assert np.abs(got[..., 0] - wanted).max() <= 1e-5 * 65535


@pytest.mark.parametrize("radius", [1, 2, 5, 6, 25, 255])
def test_a_disc_is_scikit_images(dwell, radius):
    disc = pytest.importorskip("skimage.morphology").disk(radius)
    spot = np.zeros((*disc.shape, 1), np.uint8)
    spot[radius, radius] = 1
    assert np.array_equal(dwell.process(f"dilate({len(disc)}, shape=disc)", spot)[..., 0], disc)


@pytest.mark.parametrize(
    ("name", "operation", "side"), [("top_hat", "TOPHAT", 101), ("black_hat", "BLACKHAT", 15), ("open", "OPEN", 9)]
)
def test_discs_match_opencv(dwell, name, operation, side):
    cv2 = pytest.importorskip("cv2")
    disc = pytest.importorskip("skimage.morphology").disk(side // 2)
    # A slope, so that the extreme of a wide window lies on its edge.
    image = (IMAGE // 64 + np.add.outer(np.arange(120) * 200, np.arange(150) * 150)[..., None]).astype(np.uint16)
    for border, mode in [("clamp", "REPLICATE"), ("mirror", "REFLECT_101"), ("constant", "CONSTANT")]:
        wanted = cv2.morphologyEx(
            image, getattr(cv2, f"MORPH_{operation}"), disc, borderType=getattr(cv2, f"BORDER_{mode}"), borderValue=0
        )
        assert np.array_equal(dwell.process(f"{name}({side}, shape=disc, border={border})", image)[..., 0], wanted)
