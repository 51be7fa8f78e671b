"""label and the operators on objects, against SciPy, scikit-image and Python's exact sum."""

import math

import numpy as np
import pytest
from scipy import ndimage

SHAPE = (83, 157)
RANKS = {4: 1, 8: 2}  # what SciPy and scikit-image call each connectivity


def speckle(density):
    return (np.random.default_rng(5).random(SHAPE) < density).astype(np.uint8)


def blobs():
    return (ndimage.gaussian_filter(np.random.default_rng(6).normal(size=SHAPE), 2) > 0.05).astype(np.uint8)


def run(dwell, text, image, **images):
    return dwell.process(text, image[..., None], **{name: one[..., None] for name, one in images.items()})[..., 0]


@pytest.mark.parametrize("connectivity", RANKS)
@pytest.mark.parametrize("mask", [speckle(0.2), speckle(0.41), speckle(0.59), blobs()])
def test_labels_are_scipys(dwell, mask, connectivity):
    wanted, _ = ndimage.label(mask, ndimage.generate_binary_structure(2, RANKS[connectivity]))
    got = run(dwell, f"label({connectivity})", mask)
    assert got.dtype == wanted.dtype
    assert np.array_equal(got, wanted)


def test_foreground_is_what_scipy_takes_for_it(dwell):
    image = np.random.default_rng(7).choice(np.array([0, -0.0, 0, np.nan, -2, 1e-45, np.inf], np.float32), SHAPE)
    assert np.array_equal(run(dwell, "label(4)", image), ndimage.label(image)[0])


@pytest.mark.parametrize("connectivity", RANKS)
def test_labels_are_scikit_images(dwell, connectivity):
    measure = pytest.importorskip("skimage.measure")
    mask = speckle(0.5)
    wanted = measure.label(mask, connectivity=RANKS[connectivity])
    assert np.array_equal(run(dwell, f"label({connectivity})", mask), wanted)


@pytest.mark.parametrize("spread", [False, True], ids=["connected", "in_pieces_with_gaps"])
def test_objects_are_regionprops(dwell, spread):
    measure = pytest.importorskip("skimage.measure")
    labels = ndimage.label(blobs())[0]
    if spread:
        labels = labels % 7 * 3
    intensity = np.random.default_rng(8).integers(0, 65536, SHAPE, dtype=np.uint16)
    table = run(dwell, "objects(@intensity)", labels, intensity=intensity)
    wanted = []
    for region in measure.regionprops(labels, intensity):
        top, left, bottom, right = region.bbox
        box = [left, top, right - left, bottom - top]
        wanted.append([region.label, region.area, *box, *region.centroid[::-1], region.intensity_mean, labels.max()])
    assert table[table[:, 1] > 0].tolist() == wanted


@pytest.mark.parametrize(("label_type", "dtype", "decades"), [(np.int16, np.float32, 30), (np.uint32, np.float64, 300)])
def test_a_float_mean_is_from_the_exact_sum(dwell, label_type, dtype, decades):
    labels, count = ndimage.label(blobs(), output=label_type)
    random = np.random.default_rng(9)
    intensity = (random.normal(size=SHAPE) * 10 ** random.uniform(-decades, decades, SHAPE)).astype(dtype)
    table = run(dwell, f"objects(@intensity, limit={count})", labels, intensity=intensity)
    samples = [intensity[labels == number] for number in range(1, count + 1)]
    assert table[:, 8].tolist() == [math.fsum(some) / len(some) for some in samples]


def touching():
    """Labels that share edges, lie in pieces, have holes and reach the image's edge."""
    field = ndimage.gaussian_filter(np.random.default_rng(10).normal(size=SHAPE), 3)
    return (np.digitize(field, np.linspace(-0.1, 0.2, 6)) * (1 + np.arange(SHAPE[1]) // 25 * 7)).astype(np.int32)


LABELS = {
    "blobs": ndimage.label(blobs())[0],
    "specks": ndimage.label(speckle(0.3), np.ones((3, 3)))[0],
    "touching": touching(),
}


@pytest.mark.parametrize("name", LABELS)
def test_shapes_are_regionprops(dwell, name):
    measure = pytest.importorskip("skimage.measure")
    columns = ["perimeter", "axis_major_length", "axis_minor_length", "eccentricity", "orientation"]
    table = run(dwell, f"objects(columns=[{', '.join(columns)}])", LABELS[name])
    regions = measure.regionprops(LABELS[name])
    got, wanted = table[table[:, 1] > 0, 10:], np.array([[region[one] for one in columns] for region in regions])
    np.testing.assert_allclose(got[:, :4], wanted[:, :4], rtol=0, atol=1e-6)
    # Where the two variances are equal, scikit-image's rounding picks the angle, and its versions differ in the sign.
    clear = [abs(np.subtract(*np.diag(region.inertia_tensor))) > 1e-9 for region in regions]
    assert sum(clear) > 10
    assert np.abs(np.sin(got[clear, 4] - wanted[clear, 4])).max() < 1e-6


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_intensities_are_regionprops(dwell, dtype):
    measure = pytest.importorskip("skimage.measure")
    labels, parents = LABELS["blobs"], LABELS["touching"]
    colours = np.random.default_rng(11).uniform(1, 255, (*SHAPE, 3)).astype(dtype)
    columns = "minimum[0], maximum[1], mean[2], sum[0], std[1], weighted_y[2], weighted_x[2], parent"
    text = f"objects(@colours, columns=[{columns}], parents=@parents, limit={labels.max()})"
    got = dwell.process(text, labels[..., None], colours=colours, parents=parents[..., None])[:, 10:, 0]
    wanted = []
    for region in measure.regionprops(labels, np.dstack([colours, parents]).astype(np.float64)):
        samples, highest = region.image_intensity[region.image], region.intensity_max
        extremes = [region.intensity_min[0], highest[1]]
        sums = [region.intensity_mean[2], samples[:, 0].sum(), samples[:, 1].std()]
        with np.errstate(invalid="ignore"):  # the parents' own centroid
            wanted.append([*extremes, *sums, *np.array(region.centroid_weighted)[:, 2], highest[3]])
    np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-6)


def test_keep_paint_and_relabel_are_scikit_images(dwell):
    pytest.importorskip("skimage")
    from skimage import measure, morphology, segmentation, util

    labels = LABELS["touching"]
    large = morphology.remove_small_objects(labels, 150)
    assert 0 < len(np.unique(large)) - 1 < len(np.unique(labels)) - 1
    assert np.array_equal(run(dwell, "keep(area >= 150)", labels), large)
    assert np.array_equal(run(dwell, "relabel", large), segmentation.relabel_sequential(large)[0])
    table = measure.regionprops_table(labels, properties=["label", "area"])
    assert np.array_equal(run(dwell, "paint(area)", labels), util.map_array(labels, table["label"], table["area"]))
