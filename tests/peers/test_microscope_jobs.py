"""The microscope jobs in examples/, against scikit-image on real files."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

feature = pytest.importorskip("skimage.feature")
filters = pytest.importorskip("skimage.filters")
measure = pytest.importorskip("skimage.measure")
segmentation = pytest.importorskip("skimage.segmentation")
tifffile = pytest.importorskip("tifffile")

ROOT = Path(__file__).parents[2]
MICROSCOPY = Path(os.environ.get("DWELL_TEST_DATA", ROOT.parent / "shared/data")) / "microscopy"

pytestmark = pytest.mark.skipif(not MICROSCOPY.exists(), reason="no sample files; set DWELL_TEST_DATA")


def job(name):
    return (ROOT / "examples" / f"{name}.dwell").read_text()


def blurred(image, sigma):
    return filters.gaussian(image, sigma, truncate=3, preserve_range=True)


def split_nuclei(image, level):
    mask = image > level
    inside = blurred(ndimage.distance_transform_edt(mask), 1)
    peaks = np.zeros_like(mask)
    peaks[tuple(feature.peak_local_max(inside, min_distance=5, exclude_border=False).T)] = True
    return segmentation.watershed(-inside, measure.label(peaks), mask=mask)


def grow_cells(image, level):
    smooth = np.rint(blurred(image[..., 1], 2)).astype(image.dtype)
    nuclei = measure.label(smooth > filters.threshold_otsu(smooth))
    stain = blurred(image[..., 0], 2)
    return segmentation.watershed(-stain, nuclei, mask=stain > level)


def assert_same_objects(found, wanted):
    np.testing.assert_array_equal(np.unique(found), np.unique(wanted))
    np.testing.assert_array_equal(found != 0, wanted != 0)
    assert (found == wanted)[wanted != 0].mean() >= 0.99


def test_touching_nuclei_are_split(dwell):
    image = tifffile.imread(MICROSCOPY / "xy_8bit__several_touching_nuclei.tif")
    found = dwell.process(job("split_nuclei"), image[..., None], level=100)[..., 0]
    assert (measure.label(image > 100).max(), found.max()) == (8, 12)
    assert_same_objects(found, split_nuclei(image, 100))


def test_cells_are_grown_from_their_nuclei(dwell):
    image = np.moveaxis(tifffile.imread(MICROSCOPY / "xyc_16bit__nuclei_tubulin_crop.tif"), 0, -1)
    found = dwell.process(job("grow_cells"), image, level=33600)[..., 0]
    assert found.max() >= 10
    assert_same_objects(found, grow_cells(image, 33600))
