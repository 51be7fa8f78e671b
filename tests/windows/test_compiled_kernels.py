"""nvcc's images in dwell.dll, with no NVRTC."""

from pathlib import Path

import pytest

IMAGES = Path(__file__).resolve().parents[2] / "build/release/bin/images"


@pytest.mark.parametrize("name", ["add_ten.cubin", "add_ten.fatbin"])
def test_a_compiled_kernel_is_checked_and_launched_on_a_shared_array(wine, programs, name):
    if not (IMAGES / name).exists():
        pytest.skip("the build had no nvcc")
    driver = f"Z:{programs}/fake/add_ten_driver.dll"
    shown = wine("compiled_host.exe", f"Z:{IMAGES / name}", DWELL_CUDA_DRIVER=driver, DWELL_NVRTC="Z:/nonexistent")
    for words in ("cut short", "argument 1 of add_ten(float*, int)", "wrong=0", "driver_launches=100", "driver_held=0"):
        assert words in shown
