"""The core operators' counterparts in SciPy."""

import numpy as np
from counterpart import Check, Counterpart, Match
from scipy import ndimage

KERNEL = np.array([[1, -2, 0.5, 3], [0, 4, 1, -1], [2, 0.25, -3, 1]])
AVERAGE = np.array([[1, 2, 3], [4, 9, 2], [5, 0, 6]]) / 32
MATRIX = np.array([[1.6, -0.4, -0.2], [-0.3, 1.5, -0.2]])
TABLE = np.arange(200) * 37 % 251


def padded(function):
    """SciPy gives each pass of a separable filter the same constant, where dwell, like OpenCV, extends the input once.

    The two agree if the taps sum to 1. For other taps the constant is put round the image first.
    """

    def peer(image, mode, cval):
        if mode != "constant":
            return function(image, mode=mode)
        return function(np.pad(image, ((8, 8), (8, 8), (0, 0)), constant_values=cval), mode="nearest")[8:-8, 8:-8]

    return peer


def by_channel(function, *arguments, **options):
    def peer(image, **border):
        planes = [function(image[..., c], *arguments, **options, **border) for c in range(image.shape[2])]
        return np.stack(planes, axis=-1)

    return peer


def rows_then_columns(kx, ky):
    return padded(
        lambda image, mode: ndimage.correlate1d(ndimage.correlate1d(image, kx, 1, mode=mode), ky, 0, mode=mode)
    )


def sobel(axis):
    return padded(by_channel(ndimage.sobel, axis))


def bilinear_demosaic(pattern):
    def peer(image):
        rows, columns = np.indices(image.shape[:2])
        colours = np.array(list(pattern))[rows % 2 * 2 + columns % 2]
        cross = np.array([[0, 1, 0], [1, 4, 1], [0, 1, 0]]) / 4
        square = np.array([[1, 2, 1], [2, 4, 2], [1, 2, 1]]) / 4
        planes = [
            ndimage.convolve(image[..., 0] * (colours == colour), cross if colour == "g" else square, mode="mirror")
            for colour in "rgb"
        ]
        return np.stack(planes, axis=-1)

    return peer


def shifted(dx, dy):
    def peer(image, mode, cval):
        mode = {"wrap": "grid-wrap", "constant": "grid-constant"}.get(mode, mode)
        return by_channel(ndimage.shift, (-dy, -dx), order=0)(image, mode=mode, cval=cval)

    return peer


def rectangles(operator, function):
    sizes = [(3, 3), (4, 2), (1, 5), (21, 10)]
    return [Check(f"{operator}({w}, {h}, BORDER)", by_channel(function, size=(h, w))) for w, h in sizes]


COUNTERPARTS = {
    "identity": Counterpart("none: a copy is no filter; NumPy's stands in", Match.EXACT, [Check("identity", np.copy)]),
    "convert": Counterpart(
        "none in SciPy, which leaves arithmetic to NumPy; this is the formula of OpenCV's convertTo",
        Match.CLOSE,
        [Check(f"convert({to}, scale=0.7, offset=-9)", lambda v: v * 0.7 - 9) for to in ("u8", "i16", "f32")],
    ),
    "threshold": Counterpart(
        "none in SciPy, which leaves comparisons to NumPy; this is the formula of OpenCV's THRESH_BINARY",
        Match.EXACT,
        [Check("threshold(100)", lambda v: (v > 100) * 255.0)],
    ),
    "gamma": Counterpart(
        "none: neither library has a gamma curve; NumPy's power stands in",
        Match.CLOSE,
        [Check("gamma(2.2, white=4095)", lambda v: 4095 * (np.maximum(v, 0) / 4095) ** (1 / 2.2))],
    ),
    "lut": Counterpart(
        "none: OpenCV's LUT wants 256 entries and 8-bit input; NumPy's take stands in",
        Match.EXACT,
        [Check(f"lut({TABLE.tolist()})", lambda v: np.take(TABLE, np.rint(v).astype(np.int64), mode="clip"))],
    ),
    "color_matrix": Counterpart(
        "none in SciPy, which leaves matrix products to NumPy; this is the formula of OpenCV's transform",
        Match.CLOSE,
        [Check(f"color_matrix({MATRIX.tolist()}, offset=[3, -4])", lambda v: v @ MATRIX.T + [3, -4], channels=3)],
    ),
    "gray": Counterpart(
        "none in SciPy; these are the weights of OpenCV's COLOR_RGBA2GRAY",
        Match.CLOSE,
        [Check("gray", lambda v: v @ np.array([[0.299], [0.587], [0.114], [0]]), channels=4)],
    ),
    "demosaic": Counterpart(
        "scipy.ndimage.convolve of each colour's samples with the bilinear kernel; OpenCV's edges differ",
        Match.CLOSE,
        [Check(f"demosaic({p})", bilinear_demosaic(p), channels=1) for p in ("rggb", "grbg", "gbrg", "bggr")],
    ),
    "map": Counterpart(
        "scipy.ndimage.shift for neighbours; NumPy for the arithmetic",
        Match.CLOSE,
        [
            Check("map(v(3, -2), BORDER)", shifted(3, -2)),
            Check("map(v % -7 + round(v / 2) % 5)", lambda v: np.mod(v, -7) + np.mod(np.rint(v / 2), 5)),
            Check(
                "map(atan2(v, 90) + sin(v) * cos(v) + log(abs(v) + 1) / exp(1))",
                lambda v: np.arctan2(v, 90) + np.sin(v) * np.cos(v) + np.log(np.abs(v) + 1) / np.e,
            ),
        ],
    ),
    "correlate": Counterpart(
        "scipy.ndimage.correlate",
        Match.CLOSE,
        [
            Check(f"correlate({KERNEL.tolist()}, BORDER)", by_channel(ndimage.correlate, KERNEL)),
            Check(f"correlate({AVERAGE.tolist()}, BORDER)", by_channel(ndimage.correlate, AVERAGE)),
            Check(
                f"correlate({KERNEL.tolist()}, anchor=[0, 2], BORDER)",
                by_channel(ndimage.correlate, KERNEL, origin=(1, -2)),
            ),
        ],
    ),
    "convolve": Counterpart(
        "scipy.ndimage.convolve",
        Match.CLOSE,
        [Check(f"convolve({k.tolist()}, BORDER)", by_channel(ndimage.convolve, k)) for k in (KERNEL, AVERAGE)],
    ),
    "separable": Counterpart(
        "scipy.ndimage.correlate1d along each axis",
        Match.CLOSE,
        [
            Check(f"separable({kx}, {ky}, BORDER)", rows_then_columns(kx, ky))
            for kx, ky in [([0.25, 0.5, 0.25], [0.1, 0.2, 0.3, 0.4]), ([-1, 3], [2, 0, 1])]
        ],
    ),
    "gaussian": Counterpart(
        "scipy.ndimage.gaussian_filter",
        Match.CLOSE,
        [
            Check("gaussian(2, BORDER)", by_channel(ndimage.gaussian_filter, 2, truncate=3)),
            Check("gaussian(1, radius=2, BORDER)", by_channel(ndimage.gaussian_filter, 1, truncate=2)),
            Check("gaussian(25, BORDER)", by_channel(ndimage.gaussian_filter, 25, truncate=3)),
        ],
    ),
    "box_sum": Counterpart(
        "scipy.ndimage.correlate with a kernel of ones",
        Match.EXACT_ON_INTEGERS,
        [
            Check(f"box_sum({w}, {h}, BORDER)", by_channel(ndimage.correlate, np.ones((h, w))), sums=True)
            for w, h in [(3, 3), (4, 2), (50, 1)]
        ],
    ),
    "box_mean": Counterpart(
        "scipy.ndimage.uniform_filter", Match.CLOSE, rectangles("box_mean", ndimage.uniform_filter)
    ),
    "median": Counterpart(
        "scipy.ndimage.median_filter",
        Match.EXACT,
        [Check(f"median({n}, BORDER)", by_channel(ndimage.median_filter, size=n)) for n in (3, 5, 9)],
    ),
    "erode": Counterpart("scipy.ndimage.minimum_filter", Match.EXACT, rectangles("erode", ndimage.minimum_filter)),
    "dilate": Counterpart("scipy.ndimage.maximum_filter", Match.EXACT, rectangles("dilate", ndimage.maximum_filter)),
    "open": Counterpart("scipy.ndimage.grey_opening", Match.EXACT, rectangles("open", ndimage.grey_opening)),
    "close": Counterpart("scipy.ndimage.grey_closing", Match.EXACT, rectangles("close", ndimage.grey_closing)),
    "sobel": Counterpart(
        "scipy.ndimage.sobel",
        Match.CLOSE,
        [
            Check("sobel(x, BORDER)", sobel(1)),
            Check("sobel(y, BORDER)", sobel(0)),
            Check("sobel(magnitude, BORDER)", lambda v, **b: np.hypot(sobel(1)(v, **b), sobel(0)(v, **b))),
        ],
    ),
    "kernel": Counterpart(
        "none: it computes whatever the user's CUDA does; tests/suite checks such stages against plain loops",
        Match.EXACT,
        [],
        "../suite/kernel_stage_test.cpp",
    ),
}
