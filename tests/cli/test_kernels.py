"""Users' kernels from the command line: on a real GPU if there is one, or else on the fake one."""

from pathlib import Path

import numpy as np
import pytest
from command import DWELL, assert_same, noise, on_gpu, refused

SOURCE = """#include "amount.h"
namespace filters {
template <class T>
__global__ void add(const T* in, T* out, int width, int height, int more) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x] + AMOUNT * SCALE + more;
}
}
"""
ADD = "--kernel 'add=cuda src/f.cu:filters::add<int>' --kernel-options=-DSCALE=10"


@pytest.fixture
def frames():
    Path("cuda src").mkdir()
    Path("cuda src/f.cu").write_text(SOURCE)
    Path("cuda src/amount.h").write_text("#define AMOUNT 3\n")
    stack = noise(5, 9, 14, 1).astype("<i4")
    stack.tofile("in.raw")
    return stack


def test_a_kernel_runs_in_a_repeat_over_every_frame(frames):
    done = on_gpu(f"run 'repeat(7) {{ kernel(add, [$n]) }}' in.raw --raw 14x9:i32 {ADD} --set n=2 -o out.raw")
    assert done.returncode == 0, done.stderr
    assert_same(np.fromfile("out.raw", "<i4").reshape(frames.shape), frames + 7 * 32)


@pytest.mark.parametrize(
    ("pipeline", "options", "status", "words"),
    [
        ("kernel(add, [1])", "", 2, "add --kernel add=FILE"),
        ("identity", ADD, 2, "'add' is not among the pipeline's kernels"),
        ("kernel(add, [1])", "--kernel add=gone.cu", 1, "gone.cu"),
        ("kernel(add, [1])", ADD.replace("SCALE", "OTHER"), 1, 'kernel.cu(6): error: identifier "SCALE"'),
        ("convert(f32) | kernel(add, [1])", ADD, 1, "does not fit a buffer of 14x9x1 f32"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(frames, pipeline, options, status, words):
    done = on_gpu(f"run '{pipeline}' in.raw --raw 14x9:i32 {options} -o out.raw")
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr
    assert not Path("out.raw").exists()


def test_a_changed_header_or_option_is_not_resumed(frames):
    line = f"run 'kernel(add, [0])' in.raw --raw 14x9:i32 {ADD} -o out.raw --resume"
    assert on_gpu(line, "cache").returncode == 0
    assert "skipping 5 finished frames" in on_gpu(line, "cache").stderr
    Path("cuda src/amount.h").write_text("#define AMOUNT 4\n")
    assert on_gpu(line, "cache").returncode == 0
    assert_same(np.fromfile("out.raw", "<i4").reshape(frames.shape), frames + 40)
    assert on_gpu(line.replace("SCALE=10", "SCALE=20"), "cache").returncode == 0
    assert_same(np.fromfile("out.raw", "<i4").reshape(frames.shape), frames + 80)


@pytest.mark.parametrize("name", ["kernels.ptx", "kernels.plain.fatbin"])
def test_a_compiled_kernel_runs_and_is_resumed(name):
    image = Path(DWELL).parent / "images" / name
    if not image.exists():
        pytest.skip("the build had no nvcc")
    stack = noise(2, 9, 14, 1).astype("u1")
    stack.tofile("in.raw")
    line = f"run 'kernel(k, [3])' in.raw --raw 14x9:u8 --kernel k={image}:roll -o out.raw --resume"
    done = on_gpu(line, "cache")
    assert done.returncode == 0, done.stderr
    assert_same(np.fromfile("out.raw", "u1").reshape(stack.shape), np.roll(stack, (-1, -1), (1, 2)) + 3)
    assert "skipping 2 finished frames" in on_gpu(line, "cache").stderr
    assert "no such kernel" in on_gpu(line.replace(":roll", ":rock")).stderr


def test_the_cpu_points_to_map(frames):
    refused(f"run 'kernel(add, [1])' in.raw --raw 14x9:i32 {ADD} -o out.raw --device cpu", 1, "needs a GPU", "map")
