"""Measurements along axes and under masks, against NumPy."""

import itertools

import numpy as np
import pytest
from abi import DEVICE

ORDER = "tzyxc"
WORDS = ["".join(axes) for count in range(1, 5) for axes in itertools.combinations("zyxc", count)]
CASES = list(itertools.product(WORDS, [np.uint8, np.int16, np.uint32, np.float32], [False, True]))
if DEVICE != "cpu":
    CASES = CASES[::11]  # each takes compilations


def sample(dtype, channels=3):
    random = np.random.default_rng(5)
    shape = (2, 37, 9, 21, channels)
    array = random.uniform(-300 if dtype in (np.int16, np.float32) else 0, 250, shape).astype(dtype)
    return array, (random.random(shape) < 0.7).astype(np.uint8)


def measured(dwell, call, word, array, mask):
    if mask is None:
        return dwell.process_array(f"{call}axis={word})", array, ORDER)
    return dwell.process_array(f"{call}axis={word}, mask=@keep)", array, ORDER, keep=(mask, ORDER))


def numbers(word):
    return tuple(ORDER.index(letter) for letter in word)


def lines(array, word):
    """The measured axes as one last axis, and the shape that keeps them as 1."""
    moved = np.moveaxis(array, numbers(word), range(-len(word), 0))
    kept = [1 if letter in word else side for letter, side in zip(ORDER, array.shape, strict=True)]
    return moved.reshape(*kept, -1), moved.shape[-len(word) :]


@pytest.mark.parametrize(("word", "dtype", "masked"), CASES)
def test_statistics(dwell, word, dtype, masked):
    array, mask = sample(dtype)
    kept = np.ma.array(array.astype(np.float64), mask=masked & (mask == 0))
    along = {"axis": numbers(word), "keepdims": True}
    for name, wanted in {
        "minimum": kept.min(**along).filled(np.nan),
        "maximum": kept.max(**along).filled(np.nan),
        "sum": kept.sum(**along).filled(0),
        "mean": kept.mean(**along).filled(np.nan),
        "std": kept.std(**along).filled(np.nan),
        "count": (kept != 0).sum(**along).filled(0),
    }.items():
        got = measured(dwell, name + "(", word, array, mask if masked else None)
        assert got.shape == wanted.shape, name
        np.testing.assert_allclose(got, wanted, rtol=1e-7 if name in ("mean", "std") else 1e-12, err_msg=name)


@pytest.mark.parametrize(("word", "dtype", "masked"), CASES)
def test_places(dwell, word, dtype, masked):
    array, mask = sample(dtype, 3 if len(word) == 1 or "c" in word else 1)
    kept, sides = lines(np.where(masked & (mask == 0), np.nan, array.astype(np.float64)), word)
    x_first = [word.index(letter) for letter in "xyzc" if letter in word]
    for name, keys in {"argmin": kept, "argmax": -kept}.items():
        places = np.unravel_index(np.nan_to_num(keys, nan=np.inf).argmin(-1), sides)
        wanted = np.concatenate([np.where(np.isnan(keys).all(-1), -1, places[i]) for i in x_first], axis=-1)
        got = measured(dwell, name + "(", word, array, mask if masked else None)
        assert got.dtype == np.int32
        assert np.array_equal(got, wanted), name
    if "c" in word and set(word) & set("yx"):
        return
    weights = np.nan_to_num(kept)
    total = np.where(weights.sum(-1) == 0, np.nan, weights.sum(-1))
    wanted = np.concatenate([weights @ np.indices(sides)[i].ravel() / total for i in x_first], axis=-1)
    got = measured(dwell, "centroid(type=f64, ", word, array, mask if masked else None)
    np.testing.assert_allclose(got, wanted, rtol=1e-9)


@pytest.mark.parametrize(("word", "dtype"), [case[:2] for case in CASES if not case[2]])
def test_cumsum(dwell, word, dtype):
    array, _ = sample(dtype)
    wanted = array.astype(np.float64)
    for axis in numbers(word):
        wanted = wanted.cumsum(axis)
    got = measured(dwell, "cumsum(", word, array, None)
    np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-7 if dtype == np.float32 else 0)


@pytest.mark.parametrize("word", ["yx", "zyx"])
@pytest.mark.parametrize(("dtype", "masked"), [(np.uint8, True), (np.int16, False), (np.float32, True)])
def test_counting(dwell, word, dtype, masked):
    filters = pytest.importorskip("skimage.filters")
    array, mask = sample(dtype)
    values, flags = lines(array, word)[0], lines(mask | (not masked), word)[0]
    got = {
        call: measured(dwell, call, word, array, mask if masked else None)
        for call in ("percentile(30, ", "otsu(", "histogram(bins=8, range=[0, 256], ")
    }
    for place in np.ndindex(values.shape[:-1]):
        kept = values[place][flags[place] != 0]
        percentile, level, counts = (result[place[:3]][:, place[4]] for result in got.values())
        assert percentile == np.percentile(kept, 30, method="inverted_cdf")
        assert level == pytest.approx(filters.threshold_otsu(kept), abs=1e-3)
        assert np.array_equal(counts, np.histogram(kept, 8, (0, 256))[0])
