"""Pipeline files that include others."""

from pathlib import Path

import numpy as np
import pytest
from command import dwell, launcher


@pytest.fixture(autouse=True)
def job(in_empty_folder):
    Path("jobs/lib").mkdir(parents=True)
    Path("jobs/lib/add.dwell").write_text("define add { map(v + 1, type=u8) }")
    Path("jobs/job.dwell").write_text('# a lone " here\ninclude "lib/add.dwell"\nadd | erode($n)\n')
    np.save("in.npy", np.zeros((4, 6), np.uint8))


def level(line):
    dwell(f"run {line} in.npy --set n=3 -o out.npy")
    return np.load("out.npy").max()


def test_a_path_starts_from_the_file_or_else_the_working_folder():
    assert level("jobs/job.dwell") == 1
    assert level("""'include "jobs/lib/add.dwell"; add | add | erode($n)'""") == 2


def test_resume_notices_a_change_in_an_included_file():
    assert level("jobs/job.dwell --resume") == 1
    Path("jobs/lib/add.dwell").write_text("define add { map(v + 5, type=u8) }")
    assert level("jobs/job.dwell --resume") == 5


def test_a_bundle_holds_the_included_text():
    if launcher() is None:
        pytest.skip("there is no NVRTC")
    assert "$n sets a window" in dwell("compile jobs/job.dwell --input u8 -o job.dwellc", status=2).stderr
    assert "u8 $n=1 $n=3" in dwell("compile jobs/job.dwell --input u8 --set n=1,3 --arch 90 -o job.dwellc").stderr
    Path("jobs/lib/add.dwell").unlink()
    assert level("job.dwellc") == 1
