"""The counterparts of distances, watersheds and peaks."""

from counterpart import Counterpart, Match

SEGMENTING = "test_segmenting.py"

COUNTERPARTS = {
    "distance": Counterpart("scipy.ndimage.distance_transform_edt", Match.EXACT, [], SEGMENTING),
    "expand_labels": Counterpart("skimage.segmentation.expand_labels, but for ties", Match.EXACT, [], SEGMENTING),
    "watershed": Counterpart("skimage.segmentation.watershed, but for ties", Match.EXACT, [], SEGMENTING),
    "peaks": Counterpart("skimage.feature.peak_local_max, but for ties", Match.EXACT, [], SEGMENTING),
    "reconstruct": Counterpart("skimage.morphology.reconstruction", Match.EXACT, [], SEGMENTING),
}
