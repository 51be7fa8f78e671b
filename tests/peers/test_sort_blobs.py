"""examples/sort_blobs.dwell on a photograph, against OpenCV's mask and scikit-image's measurements."""

import os
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PHOTO = Path(os.environ.get("DWELL_TEST_DATA") or ROOT.parent / "shared" / "data") / "photos" / "astronaut.png"


@pytest.mark.skipif(not PHOTO.exists(), reason="DWELL_TEST_DATA has no photos")
@pytest.mark.parametrize(("hue", "ranges"), [(2, [(0, 6), (178, 179)]), (14, [(10, 18)])])
@pytest.mark.parametrize("size", [(512, 512), (401, 333)])
def test_the_blobs_are_those_of_opencv_and_scikit_image(dwell, hue, ranges, size):
    cv2, measure = pytest.importorskip("cv2"), pytest.importorskip("skimage.measure")
    rgb = cv2.cvtColor(cv2.imread(str(PHOTO)), cv2.COLOR_BGR2RGB)[: size[0], : size[1]]
    hsv = dwell.process("rgb_to_hsv", rgb)  # OpenCV rounds a few samples the other way, which would move some borders
    assert np.isin(abs(hsv - cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV).astype(int)), [0, 1, 179]).all()
    mask = sum(cv2.inRange(hsv, (low, 100, 50), (high, 255, 255)) for low, high in ranges)
    large = [region for region in measure.regionprops(measure.label(mask), rgb) if region.area >= 20]
    wanted = [
        [region.label, region.area, *region.centroid[::-1], region.perimeter, roundness, *region.intensity_mean]
        for region in large
        if (roundness := 4 * np.pi * region.area / region.perimeter**2) >= 0.3
    ]
    assert 1 < len(wanted) < len(large)

    text = (ROOT / "examples" / "sort_blobs.dwell").read_text()
    text = text.replace("objects(input", "objects(input, limit=9999")  # this caller takes a table, and not a list
    table = dwell.process(text, rgb, hue=hue, spread=4, area=20, roundness=0.3)[..., 0]
    np.testing.assert_allclose(table[table[:, 1] > 0][:, [0, 1, 6, 7, *range(10, 15)]], wanted, rtol=0, atol=1e-6)
