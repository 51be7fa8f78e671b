"""dwell against the table of counterparts."""

import importlib
from pathlib import Path

import numpy as np
import pytest
from abi import DEVICE, TYPES, DwellError
from counterpart import Match

COUNTERPARTS = {
    name: counterpart
    for path in sorted(Path(__file__).parent.glob("*_peers.py"))
    for name, counterpart in importlib.import_module(path.stem).COUNTERPARTS.items()
}
FILL = 37
BORDERS = {
    "clamp": "nearest",
    "mirror": "mirror",
    "symmetric": "reflect",
    "wrap": "wrap",
    f"constant, value={FILL}": "constant",
}


def cases():
    """Every check with every type; on a GPU, where each is a compilation, the checks share the types out."""
    checks = [(name, index) for name, entry in COUNTERPARTS.items() for index in range(len(entry.checks))]
    for turn, (name, index) in enumerate(checks):
        for position, kind in enumerate(TYPES):
            if DEVICE == "cpu" or position == turn % len(TYPES):
                yield name, index, kind


def noise(dtype, channels):
    """Half of the samples span the type, and half lie where tables and thresholds do."""
    random = np.random.default_rng(1)
    shape = (41, 157, channels)
    low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if np.issubdtype(dtype, np.integer) else (-1000, 1000)
    return np.where(random.random(shape) < 0.5, random.uniform(low, high, shape), random.uniform(0, 255, shape)).astype(
        dtype
    )


def assert_matches(got, wanted, match, text):
    assert got.shape == wanted.shape, text
    if np.issubdtype(got.dtype, np.integer):
        wanted = np.clip(np.rint(wanted), np.iinfo(got.dtype).min, np.iinfo(got.dtype).max)
        tolerance = 1 if match is Match.CLOSE else 0
    else:
        tolerance = 0 if match is Match.EXACT else 1e-5 * np.abs(wanted).max()
    assert np.abs(got.astype(np.float64) - wanted).max() <= tolerance, text


def test_every_operator_has_a_row(dwell):
    assert sorted(dwell.operators()) == sorted(COUNTERPARTS)
    for name, counterpart in COUNTERPARTS.items():
        assert counterpart.name
        assert counterpart.checks or counterpart.tested_in
        assert all(check.text.startswith(name) for check in counterpart.checks)


@pytest.mark.parametrize(("name", "index", "kind"), list(cases()))
def test_matches_its_counterpart(dwell, name, index, kind):
    counterpart = COUNTERPARTS[name]
    check = counterpart.checks[index]
    image = noise(TYPES[kind], check.channels)
    runs = {check.text: {}}
    if "BORDER" in check.text:
        runs = {
            check.text.replace("BORDER", f"border={border}"): {"mode": mode, "cval": FILL}
            for border, mode in BORDERS.items()
        }
    for text, border in runs.items():
        wanted = check.peer(image.astype(np.float64), **border)
        if check.sums and image.dtype.kind != "f" and np.abs(wanted).max() > np.iinfo(np.int32).max:
            with pytest.raises(DwellError, match="does not fit in i32"):
                dwell.process(text, image)
            assert_matches(dwell.process(f"{text[:-1]}, type=f64)", image), wanted, Match.EXACT, text)
        else:
            assert_matches(dwell.process(text, image), wanted, counterpart.match, text)
