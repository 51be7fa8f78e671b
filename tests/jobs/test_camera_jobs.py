"""Each camera job of the benchmark is right against its reference in OpenCV, on photographs of several sizes."""

import os
from contextlib import closing
from pathlib import Path

import pytest

cv2 = pytest.importorskip("cv2")
from abi import Dwell  # noqa: E402
from camera_jobs import CAMERA_JOBS, made_photo, part_on  # noqa: E402
from cpu_jobs import EXAMPLES, RunningJob  # noqa: E402

PHOTOS = Path(os.environ.get("DWELL_TEST_DATA", EXAMPLES.parents[1] / "shared/data")) / "photos"


@pytest.fixture
def dwell():
    with closing(Dwell(os.environ["DWELL_LIBRARY"])) as library:
        yield library


@pytest.fixture(params=["made", "astronaut.png", "coffee.png", "rocket.jpg"])
def photo(request):
    if request.param == "made":
        return made_photo()[:360, :482].copy()
    if not PHOTOS.exists():
        pytest.skip("no sample files; set DWELL_TEST_DATA")
    read = cv2.imread(str(PHOTOS / request.param))
    return read[: len(read) // 2 * 2, :, ::-1].copy()


@pytest.mark.parametrize("name", CAMERA_JOBS)
def test_a_job_is_right(dwell, photo, name):
    assert RunningJob(CAMERA_JOBS[name](photo), dwell).is_right()


@pytest.mark.parametrize("pixels", [61.3, 200, 250.55])
def test_a_diameter_is_within_a_tenth_of_a_pixel(dwell, photo, pixels):
    job = CAMERA_JOBS["diameter"](photo)
    job.frames = lambda: [part_on(photo, pixels)]
    running = RunningJob(job, dwell)
    assert running.is_right()
    assert abs(running.results[-1].item() - pixels) < 0.1


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.dwell")), ids=lambda path: path.stem)
def test_a_job_is_short(path):
    assert sum(bool(line.partition("#")[0].strip()) for line in path.read_text(encoding="utf-8").splitlines()) <= 12
