"""What concerns a whole process: the GIL, its end, and finding NVRTC or doing without."""

import os
import shutil
import sys
import threading
from pathlib import Path

import dwell
import pytest
from support import ON_FAKE_GPU, noise, run_python

START = "import dwell, numpy, os, signal, threading\nblur = dwell.Pipeline('gaussian(2)', device='cpu')\n"


def test_other_threads_run_during_a_call():
    """With so long an interval, Python itself never takes the GIL from a thread."""
    pipeline, image = dwell.Pipeline("repeat(20) { gaussian(2) }", device="cpu"), noise(256, 256)
    pipeline(image)
    go, ran, interval = threading.Event(), threading.Event(), sys.getswitchinterval()
    source, out = dwell.asbuffer(image, "cpu"), dwell.asbuffer(image, "cpu")
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=lambda: go.wait() and ran.set()).start()
        go.set()
        assert not ran.is_set()
        assert any(pipeline(source, out=out) and ran.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)


def test_a_process_ends_quietly_while_daemon_threads_work():
    source = f"""{START}
import time
def work():
  while True:
    blur(dwell.Buffer((64, 64), 'u1', 'cpu'))
    working.set()
class Slow:
  def __del__(self, sleep=time.sleep): sleep(0.2)
working, dwell.slow = threading.Event(), Slow()
threading.Thread(target=dwell.Feed(blur, (8, 8), 'u1').pop, daemon=True).start()
threading.Thread(target=work, daemon=True).start()
print(working.wait())
"""
    assert run_python(source) == "True\n"


@pytest.mark.gpu
@pytest.mark.skipif(not ON_FAKE_GPU, reason="it borrows the NVRTC that the fake GPU found")
def test_the_nvrtc_of_nvidias_package_is_preferred(tmp_path):
    real = Path(os.environ["DWELL_FAKE_REAL_NVRTC"])
    folder = tmp_path / ("nvidia/cu13/lib" if real.name.endswith("13") else "nvidia/cuda_nvrtc/lib")
    folder.mkdir(parents=True)
    shutil.copy(real, folder)
    source = f"""
import dwell, sys
sys.path.insert(0, {str(tmp_path)!r})
dwell.Context('cuda')
print(*{{line.split()[-1] for line in open('/proc/self/maps') if 'libnvrtc.so' in line}})
"""
    assert run_python(source, env=os.environ | {"DWELL_NVRTC": ""}) == f"{folder / real.name}\n"
    shutil.rmtree(folder)


@pytest.mark.gpu
def test_auto_warns_once_when_it_leaves_a_gpu_unused(tmp_path):
    source = """
import dwell, warnings
with warnings.catch_warnings(record=True) as caught:
  warnings.simplefilter('always')
  assert dwell.Context('cpu').fallback == ''
  print(dwell.Pipeline('identity').context.device, dwell.Context().device)
[warning] = caught
print(warning.category.__name__, warning.filename, 'pip install nvidia-cuda-nvrtc' in str(warning.message))
"""
    environment = os.environ | {"DWELL_DEVICE": "auto", "DWELL_NVRTC": str(tmp_path / "missing.so")}
    assert run_python(source, env=environment) == "cpu cpu\nFallbackWarning <string> True\n"
