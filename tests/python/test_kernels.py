"""The user's own kernels."""

import pickle
from copy import deepcopy
from pathlib import Path

import dwell
import numpy as np
import pytest
from guest import ByDlpack
from support import noise, same

SOURCE = """
struct Line { float slope; int offset; };
__constant__ int bias[2];

__global__ void shade(const unsigned char* in, float* out, int stride, Line line, float gain, const float* extra) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * 4 + x] = (in[y * stride + x] * line.slope + line.offset) * gain + (extra ? *extra : 0);
}

__global__ void corners(const short* in, int slice, int row, short* out) {
  out[threadIdx.x] = in[threadIdx.x * slice + row];
}

__global__ void lift(const unsigned char* in, unsigned char* out, int width, int height, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) out[i] = in[i] + amount + bias[1];
}
"""
IMAGE = noise(6, 8)
LINE = np.array((2, 3), [("slope", "f4"), ("offset", ">i4")])


def test_the_cpu_refuses_them():
    with pytest.raises(dwell.NeedsGpuError):
        dwell.Kernel(SOURCE, "shade", device="cpu")


@pytest.mark.gpu
def test_each_kind_of_argument(gpu, guest):
    shade, out = dwell.Kernel(SOURCE, "shade", device=gpu), dwell.Buffer((2, 4), "f4", gpu)
    part, expected = ByDlpack(guest, guest.put(IMAGE), IMAGE[1:3, 2:6], read_only=True), IMAGE[1:3, 2:6] * np.float32(2)
    shade.launch((4, 2), part, out, dwell.Stride(of=0), LINE, 0.5, None)
    assert part.lent == 0
    same(out.download(), (expected + 3) / 2)
    in_use = gpu.counter("bytes_in_use")
    extra = dwell.asbuffer(np.float32([7]), gpu)
    shade.launch_grid((1, 2), 4, part, out, dwell.Stride(0, "elements"), LINE, np.int16(1), extra)
    same(out.download(), expected + 10)
    del extra
    assert gpu.counter("bytes_in_use") == in_use


@pytest.mark.gpu
def test_wrong_arguments_are_refused(gpu, guest):
    shade = dwell.Kernel(SOURCE, "shade", device=gpu)
    right = [dwell.Buffer((2, 4), "u1", gpu), dwell.Buffer((2, 4), "f4", gpu), 4, LINE, 1, None]
    floats = np.zeros((2, 4), "f4")
    for index, value, words in [
        (1, floats, "asbuffer"),
        (1, right[0], "float"),
        (1, ByDlpack(guest, guest.put(floats), floats, read_only=True), "read-only"),
        (2, 4.5, "4.5"),
        (2, 2**64, "64 signed bits"),
        (2, dwell.Stride(of=4), "device array"),
        (3, b"abc", "bytes"),
        (3, [1.0], "list"),
    ]:
        with pytest.raises(dwell.Error, match=words):
            shade.launch((4, 2), *right[:index], value, *right[index + 1 :])
    shade.launch((4, 2), *right)
    with pytest.raises(dwell.ArgumentError, match="takes 6 arguments, not 5"):
        shade.launch((4, 2), *right[:5])
    with pytest.raises(dwell.CompileError, match="oops"):
        dwell.Kernel("__global__ void f() { oops; }", "f", device=gpu)


@pytest.mark.gpu
def test_a_stage_travels_with_its_kernel_and_variables(gpu):
    lift = dwell.Kernel(SOURCE, "lift", device=gpu)
    lift.set_variable("bias", np.int32([0, 10]))
    pipeline = dwell.Pipeline("kernel(lift, [$amount])", device=gpu, lift=deepcopy(lift), amount=2)
    same(pipeline(IMAGE), IMAGE + 12)
    copy = pickle.loads(pickle.dumps(pipeline))
    assert copy.context is not gpu
    same(copy(IMAGE), IMAGE + 12)
    same(copy(np.dstack([IMAGE, IMAGE // 2]), axes="yxt"), np.dstack([IMAGE, IMAGE // 2]) + 12)
    with pytest.raises(dwell.UnsetError, match="lift is not bound"):
        pipeline.bind(lift=None)(IMAGE)


@pytest.mark.gpu
def test_a_stride_along_each_axis(gpu):
    corners, volume = dwell.Kernel(SOURCE, "corners", device=gpu), noise(3, 4, 5, dtype="i2")
    view, out = dwell.asbuffer(volume, gpu, axes="zyx")[:, 1:3, 2:], dwell.Buffer(3, "i2", gpu)
    corners.launch_grid(1, 3, view, dwell.Stride(0, "elements", "z"), dwell.Stride(0, "elements"), out)
    same(out.download(), volume[:, 2, 2])
    with pytest.raises(dwell.ArgumentError, match="one unit"):
        corners.launch_grid(1, 3, view, dwell.Stride(0, "elements", "z"), dwell.Stride(0), out)


@pytest.mark.gpu
def test_a_pointer_takes_a_packed_array_with_any_axes(gpu, guest):
    lift, volume = dwell.Kernel(SOURCE, "lift", device=gpu), noise(2, 3, 6, 8)
    address, out = guest.put(volume), dwell.Buffer(volume.shape, "u1", gpu, axes="tcyx")
    lift.launch(volume.size, ByDlpack(guest, address, volume), out, volume.size, 1, 5)
    same(out.download(), volume + 5)
    for view in volume.T, volume[0, 0].T, volume[:, :2]:
        with pytest.raises(dwell.ArgumentError, match="with a stride of"):
            lift.launch(view.size, ByDlpack(guest, address, view), out, view.size, 1, 5)


@pytest.mark.gpu
def test_a_compiled_kernel_loads_from_a_path_or_bytes_and_pickles(gpu):
    image = Path(dwell.__file__).parents[2] / "bin/images/kernels.fatbin"
    if not image.exists():
        pytest.skip("the build had no nvcc")
    data = dwell.asbuffer(np.arange(5, dtype="f4"), gpu)
    add = dwell.Kernel.load(image, "add", device=gpu)
    assert add.signature == "add(float*, float)"
    assert add.digest == dwell.Kernel.load(image.read_bytes(), "add", device=gpu).digest
    add.set_variable("bias", np.float32(1))
    add.launch(5, data, 10)
    assert data.download().tolist() == [11, 12, 13, 14, 15]
    copy = pickle.loads(pickle.dumps(add))
    zeros = dwell.asbuffer(np.zeros(2, "f4"), copy.context)
    copy.launch(2, zeros, 2)
    assert zeros.download().tolist() == [3, 3]
    with pytest.raises(dwell.ArgumentError, match=r"add\(float\*, float\) takes 2 arguments"):
        add.launch(5, data)
    with pytest.raises(dwell.ArgumentError, match="cut short"):
        dwell.Kernel.load(image.read_bytes()[:-9], "add", device=gpu)
    with pytest.raises(dwell.ArgumentError, match="function is 0"):
        dwell.Kernel.wrap(0, "CUkernel", device=gpu)
