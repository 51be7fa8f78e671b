"""The counterparts of the geometry operators. test_geometry.py has those in OpenCV and scikit-image."""

import numpy as np
from counterpart import Check, Counterpart, Match
from scipy import ndimage

MATRIX = [[0.83, -0.41, 12.3], [0.37, 0.91, -20.6]]
PAD_MODES = {"clamp": "edge", "mirror": "reflect", "symmetric": "symmetric", "wrap": "wrap"}
GRID_MODES = {"constant": "grid-constant", "wrap": "grid-wrap"}


def bins(image, width, height):
    rows, columns = image.shape[0] // height, image.shape[1] // width
    return image[: rows * height, : columns * width].reshape(rows, height, columns, width, -1)


def overlap_means(image, width, height):
    """Each pixel is split so finely that every pixel of the result covers whole ones."""
    for axis, side in ((1, width), (0, height)):
        fine = np.moveaxis(np.repeat(image, side, axis), axis, 0)
        image = np.moveaxis(fine.reshape(side, -1, *fine.shape[1:]).mean(axis=1), 0, axis)
    return image


def zoomed(image, width, height):
    factors = (height / image.shape[0], width / image.shape[1], 1)
    return ndimage.zoom(image, factors, order=1, mode="nearest", grid_mode=True)


def transformed(order):
    (a, b, c), (d, e, f) = MATRIX

    def peer(image, mode, cval):
        planes = [
            ndimage.affine_transform(
                plane, [[e, d], [b, a]], [f, c], order=order, mode=GRID_MODES.get(mode, mode), cval=cval
            )
            for plane in np.moveaxis(image, 2, 0)
        ]
        return np.stack(planes, axis=2)

    return peer


COUNTERPARTS = {
    "crop": Counterpart("a NumPy slice", Match.EXACT, [Check("crop(5, 3, 100, 30)", lambda a: a[3:33, 5:105])]),
    "pad": Counterpart(
        "numpy.pad, and cv2.copyMakeBorder",
        Match.EXACT,
        [
            Check("pad(3, top=70, value=9)", lambda a: np.pad(a, ((70, 3), (3, 3), (0, 0)), constant_values=9)),
            *(
                Check(
                    f"pad(200, 1, border={border})", lambda a, mode=mode: np.pad(a, ((1, 1), (200, 200), (0, 0)), mode)
                )
                for border, mode in PAD_MODES.items()
            ),
        ],
        "test_geometry.py",
    ),
    "join": Counterpart(
        "numpy.concatenate",
        Match.EXACT,
        [
            Check(f"join(input, axis={name})", lambda a, k=axis: np.concatenate([a, a], k))
            for axis, name in enumerate("yxc")
        ],
    ),
    "flip": Counterpart(
        "numpy.flip",
        Match.EXACT,
        [Check("flip(horizontal)", np.fliplr), Check("flip(vertical)", np.flipud)],
    ),
    "rotate90": Counterpart(
        "numpy.rot90",
        Match.EXACT,
        [Check(f"rotate90({turns})", lambda a, k=turns: np.rot90(a, k)) for turns in (1, 2, -1)],
    ),
    "transpose": Counterpart("numpy.swapaxes", Match.EXACT, [Check("transpose", lambda a: a.swapaxes(0, 1))]),
    "bin": Counterpart(
        "skimage.measure.block_reduce, on whole bins",
        Match.EXACT_ON_INTEGERS,
        [
            Check("bin(3, 2)", lambda a: bins(a, 3, 2).mean(axis=(1, 3))),
            Check("bin(4, method=sum)", lambda a: bins(a, 4, 4).sum(axis=(1, 3)), sums=True),
        ],
    ),
    "resize": Counterpart(
        "scipy.ndimage.zoom with grid_mode, and cv2.resize",
        Match.CLOSE,
        [
            Check("resize(200, 29)", lambda a: zoomed(a, 200, 29)),
            Check("resize(50, 53, method=area)", lambda a: overlap_means(a, 50, 53)),
        ],
        "test_geometry.py",
    ),
    "affine": Counterpart(
        "scipy.ndimage.affine_transform, and cv2.warpAffine",
        Match.CLOSE,
        [Check(f"affine({MATRIX}, BORDER)", transformed(1))],
        "test_geometry.py",
    ),
    "letterbox": Counterpart("cv2.resize and cv2.copyMakeBorder", Match.CLOSE, [], "test_geometry.py"),
    "perspective": Counterpart("cv2.warpPerspective", Match.CLOSE, [], "test_geometry.py"),
    "undistort": Counterpart("cv2.undistort", Match.CLOSE, [], "test_geometry.py"),
    "remap": Counterpart("scipy.ndimage.map_coordinates, and cv2.remap", Match.CLOSE, [], "test_geometry.py"),
}
