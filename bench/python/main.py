"""Times dwell from Python: the reference workloads beside CuPy, torch.compile and JAX, and what a call adds to C's.

Inputs and results stay on the device, and each time includes a synchronise. On the CPU, small images run beside NumPy,
which only checks the benchmark itself. The exit status is 1 if a library's result differs, or it could not be run.
"""

import argparse
import itertools
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import dwell
import numpy as np
from inspection import compare_inspection
from libraries import CuPy, Jax, NumPy, Step, Torch
from network_input import compare_network_input
from timing import median_us
from volumes import compare_volumes
from workloads import WORKLOADS, Workload, by_ndimage

INPUTS = 8  # taken in turn, so that none is in the GPU's cache
LEAST_CORRELATION = 0.99  # the libraries round and treat edges in their own ways
WANTED_GAIN = 5
MOST_ADDED_US = 5
FILL = """__global__ void fill(unsigned char* out, int value, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = value;
}"""


def resident_us(step: Step, inputs: list[Any], wait: Callable[[Any], None], rounds: int) -> float:
    turns = itertools.cycle(inputs)
    median_us(lambda: wait(step(next(turns))), 3)
    return median_us(lambda: wait(step(next(turns))), rounds)


def ways(name: str, library: NumPy, shape: tuple[int, ...]) -> Iterator[Step]:
    yield WORKLOADS[name].array_code(library, shape)
    if isinstance(library, CuPy) and (step := by_ndimage(name, library)):
        yield step


def library_us(name: str, library: NumPy, images: list[Any], expected: Any, rounds: int) -> float:
    """Of its best way."""
    inputs, times = [library.put(image) for image in images], []
    for step in ways(name, library, images[0].shape):
        found = np.asarray(library.get(step(inputs[0])))
        inner = np.s_[4:-4, 4:-4]
        if not np.corrcoef(found[inner].ravel(), expected[inner].ravel())[0, 1] >= LEAST_CORRELATION:
            raise ValueError(f"{library.name}'s result for {name} is not dwell's")
        times.append(resident_us(step, inputs, library.wait, rounds))
    return min(times)


def random_images(workload: Workload, small: bool) -> list[Any]:
    random, shape = np.random.default_rng(0), (64, 96, *workload.shape[2:]) if small else workload.shape
    if workload.dtype == "float32":
        return [random.random(shape, np.float32) for _ in range(INPUTS)]
    return [random.integers(0, 1 << 16, shape, np.uint16).astype(workload.dtype) for _ in range(INPUTS)]


def compare_workloads(context: dwell.Context, names: list[str]) -> bool:
    on_cpu = context.device == "cpu"
    kinds: list[type[NumPy]] = [NumPy] if on_cpu else [CuPy, Torch, Jax]
    rounds, complete = 3 if on_cpu else 40, True
    print(f"| Workload | dwell, µs | {' | '.join(f'{kind.name}, µs' for kind in kinds)} | Faster by | {WANTED_GAIN}x |")
    print("|---|" + "--:|" * (len(kinds) + 3))
    for name in names:
        workload = WORKLOADS[name]
        images, pipeline = random_images(workload, on_cpu), dwell.Pipeline(workload.pipeline, device=context)
        buffers = [dwell.asbuffer(image, context) for image in images]
        own = resident_us(pipeline, buffers, lambda _: context.synchronize(), rounds)
        expected, times = pipeline(buffers[0]).download(), {}
        for kind in kinds:
            try:
                times[kind] = library_us(name, kind(), images, expected, rounds)
            except Exception:  # the other libraries' figures are still worth having
                traceback.print_exc()
                complete = False
        gain = min(times.values(), default=np.nan) / own
        verdict = "missed" if gain < WANTED_GAIN else "met" if len(times) == len(kinds) else "unknown"
        cells = " | ".join(f"{times[kind]:.0f}" if kind in times else "FAILED" for kind in kinds)
        print(f"| {name} | {own:.0f} | {cells} | {gain:.1f} | {'not judged' if on_cpu else verdict} |", flush=True)
    return complete


def compare_calls(context: dwell.Context, program: str) -> None:
    pipeline = dwell.Pipeline("threshold(1)", device=context)
    source, target = (dwell.Buffer((8, 8), np.uint8, context) for _ in range(2))
    calls: dict[str, Callable[[], object]] = {
        "into a given buffer": lambda: pipeline(source, out=target),
        "into a new buffer": lambda: pipeline(source),
    }
    if context.device != "cpu":
        kernel, array = dwell.Kernel(FILL, "fill", device=context), CuPy().put(np.zeros((8, 8), np.uint8))
        calls["of a user's kernel, with three arguments"] = lambda: kernel.launch(64, target, 7, 64)
        calls["on a CuPy array, with the wait"] = lambda: pipeline(array, out=target)
    from_c = map(float, subprocess.check_output([program, context.device]).split())
    print(f"\n| A tiny run | C, µs | Python, µs | Added, µs | At most {MOST_ADDED_US} |\n|---|--:|--:|--:|--:|")
    for (name, call), base in zip(calls.items(), from_c, strict=True):
        own = median_us(call, rounds=201, calls=100, after=context.synchronize)
        verdict = "met" if own - base <= MOST_ADDED_US else "missed"
        print(f"| {name} | {base:.2f} | {own:.2f} | {own - base:.2f} | {verdict} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", help="the path of dwell_bench_calls")
    parser.add_argument("--device", default="cuda")
    parser.add_argument(
        "--workloads", nargs="*", choices=WORKLOADS, default=list(WORKLOADS), help="only these, or none"
    )
    parser.add_argument("--volumes", action="store_true", help="instead, filters over a volume")
    parser.add_argument("--shape", nargs=3, type=int, default=[256, 512, 512], metavar=("Z", "Y", "X"), help="of that")
    parser.add_argument("--network-input", action="store_true", help="instead, 32 frames to normalised planes of f16")
    parser.add_argument("--inspection", action="store_true", help="instead, Canny, matching, transforms and the like")
    arguments = parser.parse_args()
    context = dwell.Context(arguments.device)
    print(f"{context.name}, Python {sys.version.split()[0]}")
    if arguments.volumes:
        return 0 if compare_volumes(context, arguments.shape) else 1
    if arguments.network_input:
        return 0 if compare_network_input(context) else 1
    if arguments.inspection:
        return 0 if compare_inspection(context) else 1
    compare_calls(context, arguments.calls)
    print()
    return 0 if compare_workloads(context, arguments.workloads) else 1


if __name__ == "__main__":
    sys.exit(main())
