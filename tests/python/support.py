"""What the tests share. Each new kernel costs the fake GPU seconds, so tests that run there keep to few pipelines."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
ON_FAKE_GPU = "DWELL_FAKE_KERNELS" in os.environ
ADD = "map(v + $amount, type=u8)"


def noise(*shape, dtype="u1", seed=0):
    """Low enough that a little can be added to a byte."""
    return np.random.default_rng(seed).integers(0, 200, shape).astype(dtype)


def arranged(array, axes, order):
    return array.transpose([axes.index(axis) for axis in order])


def same(found, expected):
    assert isinstance(found, np.ndarray)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()


def run_python(source, python=sys.executable, **options):
    result = subprocess.run([python, "-c", source], text=True, capture_output=True, timeout=600, check=False, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def examples(page, fence="python"):
    """Each block of this kind, with the text block that shows what it prints."""
    text = (ROOT / page).read_text()
    found = re.findall(rf"^```{fence}\n(.*?)^```\n\n```text\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(found) == text.count(f"```{fence}\n") > 0
    return found
