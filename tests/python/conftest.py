import os

import dwell
import pytest
from guest import Guest


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        try:
            # The shared context stays open. Otherwise the driver would start afresh for each test, which is slow.
            dwell.Timer("cuda")
            if all(problems := [gpu.problem for gpu in dwell.devices()[1:]]):  # it opens without NVRTC too
                raise dwell.NoDeviceError(problems[0])
        except dwell.NoDeviceError as error:
            # Where a GPU was asked for by name, a skip would hide its loss.
            (pytest.fail if os.environ.get("DWELL_DEVICE", "").startswith("cuda") else pytest.skip)(str(error))


@pytest.fixture
def gpu():
    with dwell.Context("cuda:0") as context:
        yield context


@pytest.fixture(params=["cpu", pytest.param("cuda:0", marks=pytest.mark.gpu)])
def context(request):
    with dwell.Context(request.param) as context:
        yield context


@pytest.fixture
def guest(gpu):
    other = Guest()
    yield other
    other.close()
