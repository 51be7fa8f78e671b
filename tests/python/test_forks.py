"""What a forked worker keeps."""

import os

import pytest
from support import run_python

START = """
import dwell, numpy, os, signal, sys, threading, traceback
full = lambda level: numpy.full((700, 900), level, 'u1')  # enough for several threads
def in_child(work):
  if os.fork() == 0:
    signal.alarm(120)  # turns a deadlock into a failure
    try: work()
    except BaseException: traceback.print_exc()
    sys.stdout.flush()
    os._exit(0)
  assert os.wait()[1] == 0
"""


def forking(source):
    return run_python(START + source, env=os.environ | {"PYTHONWARNINGS": "ignore"})


def test_a_child_keeps_values_images_earlier_frames_and_buffers():
    source = """
dark, zeros, out = dwell.asbuffer(full(2), 'cpu'), dwell.Buffer(3, 'u1', 'cpu'), dwell.Buffer((700, 900), 'f4', 'cpu')
corner = dark[:1, :1]
p = dwell.Pipeline('map((v - @dark) * $gain) | box_mean(3) | running_mean', device='cpu', dark=dark, gain=2)
for level in 7, 12: p(dwell.asbuffer(full(level), 'cpu'), out=out)
def grandchild(): print(numpy.unique(p(full(53))))
def child():
  print(numpy.unique(out), zeros.download())
  out.upload(numpy.zeros((700, 900), 'f4'))
  dark.upload(full(3))
  print(numpy.unique(p(dwell.asbuffer(full(18), 'cpu'))), corner.download(), flush=True)
  in_child(grandchild)
  p.context.close()
  try: p(full(0))
  except dwell.HandleError: print('closed')
in_child(child)
in_child(lambda: in_child(lambda: print(numpy.unique(p(full(32))))))
print(numpy.unique(p(full(32))))
"""
    assert forking(source).splitlines() == ["[15.] [0 0 0]", "[20.] [[3]]", "[40.]", "closed", "[30.]", "[30.]"]


@pytest.mark.parametrize("work", ["p.run(full(9))", "p(source, out=out)", "p.set(n=10**9)(full(9))"])
def test_other_threads_may_be_inside_dwell_at_the_fork(work):
    source = f"""
text = 'output peak = maximum; repeat($n) {{ box_mean(3) }} | map(v + @one) | running_mean'
p = dwell.Pipeline(text, device='cpu', n=2, one=full(1))
source, out = dwell.asbuffer(full(9), 'cpu'), dwell.Buffer((700, 900), 'f4', 'cpu')
p(source)
def work():
  while True: {work}
def churn():
  while True: p.clone(), dwell.Buffer(99, 'u1', 'cpu'), p.bind(one=full(1))
for target in work, churn: threading.Thread(target=target, daemon=True).start()
for _ in range(10): in_child(lambda: print(numpy.unique(p.set(n=1)(full(9)))))
"""
    assert forking(source) == "[10.]\n" * 10


def test_a_feed_stays_with_the_parent():
    source = """
feed = dwell.Feed(dwell.Pipeline('identity', device='cpu'), (700, 900), 'u1')
def child():
  try: feed.push(full(1))
  except dwell.ForkedError: print('refused')
in_child(child)
"""
    assert forking(source) == "refused\n"


@pytest.mark.gpu
def test_a_gpu_stays_with_the_parent():
    source = """
# Too small for threads: the fake GPU's sanitizers can hang a child that is forked while one starts.
on_gpu, on_cpu = dwell.asbuffer(full(1)[:9, :9], 'cuda'), dwell.asbuffer(full(2)[:9, :9], 'cpu')
def child():
  try: on_gpu.download()
  except dwell.ForkedError: print(on_cpu.download()[0, 0])
in_child(child)
"""
    assert forking(source) == "2\n"
