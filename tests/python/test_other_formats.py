"""docs/other-formats.md, and the lines that the command gives for formats that it does not read."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import examples, noise, run_python, same

zarr = pytest.importorskip("zarr")
IMAGE = noise(5, 8)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def test_bioio_xarray_and_zarr() -> None:
    pytest.importorskip("bioio")
    for source, shown in examples("docs/other-formats.md", "python bioio"):
        assert run_python(source) == shown


def follow_advice(path: str) -> np.ndarray:
    if "DWELL_COMMAND" not in os.environ:
        pytest.skip("DWELL_COMMAND does not name the command")
    message = subprocess.run([os.environ["DWELL_COMMAND"], "info", path], capture_output=True, text=True).stderr
    names: dict[str, np.ndarray] = {}
    exec(message.splitlines()[-1].strip().replace("PIPELINE", "flip(vertical)"), names)
    return names["result"][::-1]


@pytest.mark.parametrize("version", [2, 3])
def test_the_line_for_zarr(version: int) -> None:
    zarr.save_array("array", IMAGE, zarr_format=version)
    zarr.save_group("group", ARRAY=IMAGE, zarr_format=version)
    same(follow_advice("array"), IMAGE)
    same(follow_advice("group"), IMAGE)


def test_a_name_is_quoted_for_python() -> None:
    name = 'größer "1\\".npz'
    np.savez(name, ARRAY=IMAGE)
    same(follow_advice(name), IMAGE)
