"""The counterparts of the operators on regions."""

from counterpart import Counterpart, Match

COUNTERPARTS = {
    "label": Counterpart("scipy.ndimage.label or skimage.measure.label", Match.EXACT, [], "test_regions.py"),
    "objects": Counterpart("skimage.measure.regionprops", Match.EXACT_ON_INTEGERS, [], "test_regions.py"),
    "keep": Counterpart("skimage.morphology.remove_small_objects", Match.EXACT, [], "test_regions.py"),
    "paint": Counterpart("skimage.util.map_array", Match.EXACT, [], "test_regions.py"),
    "relabel": Counterpart("skimage.segmentation.relabel_sequential", Match.EXACT, [], "test_regions.py"),
}
