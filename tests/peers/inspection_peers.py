"""The counterparts of the operators for colour and for inspection."""

from counterpart import Counterpart, Match

COLOR = "test_color.py"
INSPECTION = "test_inspection.py"
COUNTERPARTS = {
    **{
        name: Counterpart("cv2.cvtColor", Match.CLOSE, [], COLOR)
        for name in ("rgb_to_yuv", "rgb_to_hsv", "hsv_to_rgb", "rgb_to_lab", "lab_to_rgb")
    },
    "colormap": Counterpart("cv2.applyColorMap", Match.CLOSE, [], COLOR),
    "boxes": Counterpart("cv2.rectangle", Match.EXACT, [], COLOR),
    "outlines": Counterpart("skimage.segmentation.find_boundaries", Match.EXACT, [], COLOR),
    "canny": Counterpart("cv2.Canny", Match.EXACT, [], INSPECTION),
    "hysteresis": Counterpart("skimage.filters.apply_hysteresis_threshold", Match.EXACT, [], INSPECTION),
    "fill_holes": Counterpart("scipy.ndimage.binary_fill_holes", Match.EXACT, [], INSPECTION),
    "clear_border": Counterpart("skimage.segmentation.clear_border", Match.EXACT, [], INSPECTION),
    "clahe": Counterpart("cv2.createCLAHE", Match.CLOSE, [], INSPECTION),
    "match_template": Counterpart("cv2.matchTemplate", Match.CLOSE, [], INSPECTION),
    "rectangles": Counterpart("NumPy on each rectangle", Match.CLOSE, [], INSPECTION),
}
