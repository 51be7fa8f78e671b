"""Each operator's counterpart in SciPy, scikit-image or OpenCV, or why it has none and what stands in.

The table is the COUNTERPARTS of every module named *_peers.py.

A peer gets the image as f64, indexed by row, column and channel, and SciPy's `mode` and `cval` if the text has a
BORDER. Its result is then stored to the type that dwell gave.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np


class Match(Enum):
    EXACT = auto()
    EXACT_ON_INTEGERS = auto()
    CLOSE = auto()  # integers within 1, floats within 1e-5 of the largest magnitude


@dataclass(frozen=True)
class Check:
    text: str
    peer: Callable[..., np.ndarray]
    channels: int = 2
    sums: bool = False  # integers give i32, or fail


@dataclass(frozen=True)
class Counterpart:
    name: str
    match: Match
    checks: list[Check]
    tested_in: str = ""  # a file of tests, for what a Check cannot say
