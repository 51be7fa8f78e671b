"""Ctrl-C, and other signals, during loops and long calls. Left alone, each of those calls would last for hours."""

import pytest
from support import ON_FAKE_GPU, run_python

START = """
import dwell, numpy, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
blur = dwell.Pipeline('gaussian(2)', device='cpu')
def soon(): threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
"""
ENDLESS = "repeat($n) { box_mean(3) } | running_mean"
NAP = "__global__ void nap(int* n) { auto start = clock64(); while (clock64() - start < 100000000); ++*n; }"


@pytest.mark.parametrize(
    "loop",
    [
        "for _ in blur.map(itertools.repeat(numpy.zeros((64, 64), 'u1'))): pass",
        "for _ in dwell.Feed(blur, (8, 8), 'u1'): pass",
        "feed = dwell.Feed(blur, (8, 8), 'u1')\n  while True: feed.push(numpy.zeros((8, 8), 'u1'))",
    ],
    ids=["map", "empty feed", "full feed"],
)
def test_ctrl_c_ends_a_loop(loop):
    source = f"""{START}
import itertools
try:
  soon()
  {loop}
except KeyboardInterrupt:
  print(blur(numpy.full((2, 2), 9, 'u1'))[0, 0])
"""
    assert run_python(source) == "9\n"


@pytest.mark.parametrize(
    "call",
    [
        "p(frame)",
        "p(buffer, out=out)",
        "p.run(frame)",
        "list(p.map([frame]))",
        "dwell.Feed(p, frame.shape, 'u1').push(frame)",
        "feed = dwell.Feed(p, frame.shape, 'u1', drop_oldest=True); feed.push(frame); feed.pop()",
    ],
)
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_ctrl_c_ends_a_long_call_and_its_frame_does_not_count(device, call):
    side = 16 if ON_FAKE_GPU else 2000  # so large a frame is staged by several threads
    if device == "cuda" and "drop_oldest" in call:
        call = call.replace("; feed.pop()", "")  # on a GPU the push starts the frame
    source = f"""{START}
p = dwell.Pipeline({ENDLESS!r}, device={device!r}, n=1)
full = lambda level: numpy.full(({side}, {side}), level, 'u1')
frame = full(200)
buffer, out = dwell.asbuffer(frame, {device!r}), dwell.Buffer(frame.shape, 'f4', {device!r})
p(dwell.asbuffer(full(10), {device!r}), out=out), p(dwell.asbuffer(full(20), {device!r}), out=out)
p.set(n=10**9)
try:
  soon()
  {call}
except KeyboardInterrupt:
  print(numpy.unique(p.set(n=1)(full(60))), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    assert run_python(source) == "[30.] True\n"


@pytest.mark.parametrize("text", ["median(255)", "nl_means(10, patch=15, search=129)"])
def test_ctrl_c_ends_one_long_step(text):
    source = f"""{START}
try:
  p = dwell.Pipeline({text!r}, device='cpu')
  soon()
  p(numpy.zeros((8000, 8000), 'f4'))
except KeyboardInterrupt:
  print(p.context.counter('launches'), blur(numpy.full((2, 2), 9, 'u1'))[0, 0])
"""
    assert run_python(source) == "0 9\n"


@pytest.mark.gpu
@pytest.mark.skipif(ON_FAKE_GPU, reason="it runs what is queued as soon as it is asked")
@pytest.mark.parametrize("wait", ["data.context.synchronize()", "data.download()", "timer.milliseconds"])
def test_ctrl_c_ends_a_wait_for_the_gpu(wait):
    source = f"""{START}
import time
nap = dwell.Kernel({NAP!r}, 'nap')
data = dwell.Buffer(1, 'i4')
with dwell.Timer() as timer:
  for _ in range(100): nap.launch_grid(1, 1, data)
try:
  soon()
  {wait}
except KeyboardInterrupt:
  start = time.monotonic()
  print(data.download(), time.monotonic() - start > 1)  # the GPU was still at work
"""
    assert run_python(source) == "[100] True\n"


def test_a_handler_that_returns_lets_the_call_go_on_and_one_that_uses_dwell_is_refused():
    source = f"""{START}
turns = iter([lambda: None, lambda: None, lambda: blur(numpy.zeros(4, 'u1'))])
def handler(*_):
  next(turns)()
  soon()
signal.signal(signal.SIGINT, handler)
try:
  p = dwell.Pipeline({ENDLESS!r}, device='cpu', n=10**9)
  soon()
  p(numpy.zeros((64, 64), 'u1'))
except dwell.InterruptError:
  print(list(turns), blur(numpy.full((2, 2), 9, 'u1'))[0, 0])
"""
    assert run_python(source) == "[] 9\n"
