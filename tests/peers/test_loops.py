"""repeat(stable), against scikit-image and SciPy."""

import numpy as np
import pytest
from scipy import ndimage

SMOOTH = ndimage.gaussian_filter(np.random.default_rng(8).normal(size=(83, 157)), 2)


def test_reconstruction_by_dilation(dwell):
    morphology = pytest.importorskip("skimage.morphology")
    image = (2000 + 4000 * SMOOTH).clip(0).astype(np.uint16)
    text = "map(v - 300, type=u16) | repeat(stable) { dilate(3) | map(min(v, input), type=u16) }"
    wanted = morphology.reconstruction(np.maximum(image, 300) - 300, image)
    assert np.array_equal(dwell.process(text, image[..., None])[..., 0], wanted)


def test_filling_holes(dwell):
    mask = (np.abs(SMOOTH) < 0.1).astype(np.uint8)
    text = """map(0, type=u8) | repeat(stable) {
      map(!input && max(v, v(1, 0), v(-1, 0), v(0, 1), v(0, -1)), border=constant, value=1, type=u8)
    } | map(!v, type=u8)"""
    wanted = ndimage.binary_fill_holes(mask)
    assert wanted.sum() > mask.sum()
    assert np.array_equal(dwell.process(text, mask[..., None])[..., 0], wanted)
