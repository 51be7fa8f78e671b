"""The counterparts of the measurements."""

import numpy as np
from counterpart import Check, Counterpart, Match
from scipy import ndimage


def each_channel(measure):
    """A peer from a function of one channel, which gives a number or a row of them."""
    return lambda image: np.stack([np.atleast_1d(measure(plane)) for plane in np.moveaxis(image, 2, 0)], axis=1)[None]


def statistic(name, function, match):
    return Counterpart(f"numpy.{function.__name__}", match, [Check(name, each_channel(function))])


def along(text, function, axis):
    return Check(text, lambda image: function(image, axis, keepdims=True))


def percentile(p):
    return Check(f"percentile({p})", each_channel(lambda plane: np.percentile(plane, p, method="inverted_cdf")))


def histogram(bins, low, high):
    text = f"histogram(bins={bins}, range=[{low}, {high}])"
    return Check(text, each_channel(lambda plane: np.histogram(plane, bins, (low, high))[0]))


COUNTERPARTS = {
    "minimum": statistic("minimum", np.nanmin, Match.EXACT),
    "maximum": statistic("maximum", np.nanmax, Match.EXACT),
    "sum": statistic("sum", np.sum, Match.CLOSE),
    "mean": statistic("mean", np.mean, Match.CLOSE),
    "std": statistic("std", np.std, Match.CLOSE),
    "count": statistic("count", np.count_nonzero, Match.EXACT),
    "centroid": Counterpart(
        "scipy.ndimage.center_of_mass",
        Match.CLOSE,
        [Check("centroid", lambda image: np.array([[ndimage.center_of_mass(image[..., 0])[::-1]]]), channels=1)],
    ),
    "argmin": Counterpart("numpy.argmin", Match.EXACT, [along("argmin(axis=x)", np.argmin, 1)]),
    "argmax": Counterpart("numpy.argmax", Match.EXACT, [along("argmax(axis=y)", np.argmax, 0)]),
    "cumsum": Counterpart("numpy.cumsum", Match.EXACT_ON_INTEGERS, [Check("cumsum", lambda a: a.cumsum(0).cumsum(1))]),
    "percentile": Counterpart("numpy.percentile", Match.EXACT, [percentile(50), percentile(99.9)]),
    "histogram": Counterpart("numpy.histogram", Match.EXACT, [histogram(50, 0, 255), histogram(1000, -0.1, 99.9)]),
    **{
        name: Counterpart(f"skimage.filters.threshold_{name}", Match.CLOSE, [], "test_measure.py")
        for name in ("yen", "triangle", "li")
    },
    "otsu": Counterpart("skimage.filters.threshold_otsu", Match.EXACT_ON_INTEGERS, [], "test_measure.py"),
    "normalize": Counterpart("cv2.normalize", Match.CLOSE, [], "test_measure.py"),
}
