"""The microscope jobs in examples/, against scikit-image on real files."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

feature = pytest.importorskip("skimage.feature")
filters = pytest.importorskip("skimage.filters")
measure = pytest.importorskip("skimage.measure")
morphology = pytest.importorskip("skimage.morphology")
registration = pytest.importorskip("skimage.registration")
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


def assert_same_table(table, labels, image, *columns):
    """`columns` give the further ones from a region's properties."""
    rows = table[..., 0][table[:, 1, 0] > 0]
    regions = measure.regionprops(labels, image)
    assert len(regions) >= 5
    whole = [(one.label, one.area, one.bbox[1], one.bbox[0], *one.image.shape[::-1]) for one in regions]
    np.testing.assert_array_equal(rows[:, :6], whole)
    np.testing.assert_allclose(rows[:, 6:8], [one.centroid[::-1] for one in regions], rtol=1e-6)
    further = [[column(one) for column in columns] for one in regions]
    np.testing.assert_allclose(rows[:, 10:], further, rtol=1e-6, atol=1e-6)


def test_whole_nuclei_are_counted(dwell):
    image = tifffile.imread(MICROSCOPY / "human_nuclei_D03f00d0.tif")
    smooth = np.rint(blurred(image, 1)).astype(image.dtype)
    labels = measure.label(ndimage.binary_fill_holes(smooth > filters.threshold_otsu(smooth)))
    kept = morphology.remove_small_objects(segmentation.clear_border(labels), 20)
    assert_same_table(
        dwell.process(job("count_nuclei"), image[..., None], area=20),
        segmentation.relabel_sequential(kept)[0],
        image,
        lambda one: one.perimeter,
        lambda one: one.eccentricity,
        lambda one: one.intensity_image.sum(),
    )


def test_organelles_know_their_cells(dwell):
    image = tifffile.imread(MICROSCOPY / "xy_calibrated_16bit__cells_eres_noisy.tif")
    smooth = blurred(image, 8)
    cells = measure.label(smooth > filters.threshold_otsu(smooth)).astype(np.int32)
    spots = np.rint(blurred(image, 1)).astype(image.dtype)
    spots -= ndimage.grey_opening(spots, footprint=morphology.disk(5), mode="nearest")
    labels = measure.label(spots > filters.threshold_li(spots))
    for one in measure.regionprops(labels, cells):
        if one.area < 12 or one.max_intensity == 0:
            labels[tuple(one.coords.T)] = 0
    assert_same_table(
        dwell.process(job("organelles"), image[..., None], area=12, cells=cells[..., None]),
        segmentation.relabel_sequential(labels)[0],
        image,
        lambda one: cells[tuple(one.coords.T)].max(),
        lambda one: one.major_axis_length,
        lambda one: one.minor_axis_length,
        lambda one: one.eccentricity,
        lambda one: one.max_intensity,
    )


def test_rims_are_measured_in_both_channels(dwell):
    image = np.moveaxis(tifffile.imread(MICROSCOPY / "xyc_16bit__nuclei_tubulin_crop.tif"), 0, -1)
    smooth = np.rint(blurred(image[..., 1], 2)).astype(image.dtype)
    nuclei = measure.label(smooth > filters.threshold_otsu(smooth))
    assert_same_table(
        dwell.process(job("nuclear_rim"), image, width=2),
        segmentation.expand_labels(nuclei, 2) - nuclei,
        image,
        lambda one: one.mean_intensity[0],
        lambda one: one.max_intensity[0],
        lambda one: one.mean_intensity[1],
        lambda one: one.max_intensity[1],
    )


def test_drift_is_taken_out(dwell):
    scene = tifffile.imread(MICROSCOPY / "human_nuclei_D03f00d0.tif").astype(np.float32)
    moves = [(0, 0), (1.3, -2.6), (-40.5, 17.2), (75, 90.8)]
    frames = [ndimage.shift(scene, move)[100:400, 100:420] for move in moves]
    for frame, found in zip(frames, dwell.process_each(job("drift"), [one[..., None] for one in frames]), strict=True):
        back = registration.phase_cross_correlation(frames[0], frame, upsample_factor=10)[0]
        wanted = ndimage.shift(frame, back, order=1, mode="nearest")
        np.testing.assert_allclose(found[..., 0], wanted, atol=0.01)
