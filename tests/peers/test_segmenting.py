"""Distances, watersheds, peaks and reconstruction, against SciPy and scikit-image."""

import numpy as np
import pytest
from scipy import ndimage

feature = pytest.importorskip("skimage.feature")
morphology = pytest.importorskip("skimage.morphology")
segmentation = pytest.importorskip("skimage.segmentation")

SHAPES = {"yx": (150, 211), "zyx": (19, 37, 41)}
NEIGHBOURS = [("yx", 4, 1), ("yx", 8, 2), ("zyx", 6, 1), ("zyx", 18, 2), ("zyx", 26, 3)]


def hills(axes, seed=0):
    """Smooth, and no two samples are equal."""
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).random(SHAPES[axes]), 2)
    return smooth.argsort(None).argsort().reshape(smooth.shape).astype(np.float32)


def specks(axes):
    spots = np.random.default_rng(5).random(SHAPES[axes]) < 0.002
    return (spots * spots.cumsum().reshape(spots.shape)).astype(np.int32)


@pytest.mark.parametrize("axes", SHAPES)
def test_distance(dwell, axes):
    for mask in (hills(axes) > 3000).astype(np.uint8), (specks(axes) == 0).astype(np.uint8):
        wanted = ndimage.distance_transform_edt(mask)
        np.testing.assert_array_equal(dwell.process_array(f"distance(axis={axes}, type=f64)", mask, axes), wanted)
        np.testing.assert_array_equal(dwell.process_array(f"distance(axis={axes})", mask, axes), wanted.astype("f4"))
        spacing = [1.7, 0.13, 0.21][-len(axes) :]
        found = dwell.process_array(f"distance(axis={axes}, spacing={spacing}, type=f64)", mask, axes)
        np.testing.assert_allclose(found, ndimage.distance_transform_edt(mask, spacing), rtol=3e-10)


@pytest.mark.parametrize("axes", SHAPES)
def test_expand_labels(dwell, axes):
    labels = specks(axes)
    found = dwell.process_array(f"expand_labels(5, axis={axes})", labels, axes)
    wanted = segmentation.expand_labels(labels, 5)
    np.testing.assert_array_equal(found != 0, wanted != 0)
    places = np.argwhere(labels)
    for pixel in np.argwhere(found != wanted):
        ours, theirs = found[tuple(pixel)], wanted[tuple(pixel)]
        assert ours < theirs
        assert ((places[ours - 1] - pixel) ** 2).sum() == ((places[theirs - 1] - pixel) ** 2).sum()


@pytest.mark.parametrize(("axes", "connectivity", "rank"), NEIGHBOURS)
def test_watershed(dwell, axes, connectivity, rank):
    image, mask = hills(axes), (hills(axes, 1) > 5000).astype(np.uint8)
    structure = ndimage.generate_binary_structure(image.ndim, rank)
    # With a marker in each pit, nothing is flooded from above, and so nothing ties.
    pits = (ndimage.minimum_filter(np.where(mask, image, np.inf), footprint=structure) == image) & (mask != 0)
    markers = ndimage.label(pits, structure)[0]
    text = f"watershed(@markers, mask=@mask, connectivity={connectivity})"
    found = dwell.process_array(text, image, axes, markers=(markers, axes), mask=(mask, axes))
    np.testing.assert_array_equal(found, segmentation.watershed(image, markers, connectivity=rank, mask=mask))


@pytest.mark.parametrize(("axes", "connectivity", "rank"), NEIGHBOURS)
@pytest.mark.parametrize(("method", "offset"), [("dilation", -4000), ("erosion", 4000)])
def test_reconstruct(dwell, axes, connectivity, rank, method, offset):
    mask = hills(axes)
    text = f"map(v + {offset}) | reconstruct(input, method={method}, connectivity={connectivity})"
    structure = ndimage.generate_binary_structure(mask.ndim, rank)
    wanted = morphology.reconstruction(mask + offset, mask, method, structure)
    np.testing.assert_array_equal(dwell.process_array(text, mask, axes), wanted)


@pytest.mark.parametrize("axes", SHAPES)
@pytest.mark.parametrize("apart", [1, 6])
def test_peaks(dwell, axes, apart):
    image = hills(axes)
    found = dwell.process_array(f"peaks({apart}, level=20000{f', z={apart}' if 'z' in axes else ''})", image, axes)
    wanted = feature.peak_local_max(image, min_distance=apart, threshold_abs=20000, exclude_border=False)
    assert np.argwhere(found).tolist() == sorted(wanted.tolist()) != []


@pytest.mark.parametrize(("axes", "text"), [("yx", "peaks"), ("zyx", "peaks(z=1)")])
def test_each_plateau_has_one_peak(dwell, axes, text):
    image = (hills(axes) // 3000).astype(np.uint8)
    plateaus, count = ndimage.label(morphology.local_maxima(image), np.ones([3] * image.ndim))
    assert plateaus[dwell.process_array(text, image, axes) != 0].tolist() == list(range(1, count + 1))
