import pytest
from kit import call


@pytest.fixture
def context():
    handle = call("open", "cpu")
    yield handle
    call("release", handle)
