"""PyTorch, CuPy and JAX. These need a real GPU."""

import os

import dwell
import numpy as np
import pytest
from support import ADD, ON_FAKE_GPU, examples, noise, run_python, same

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(ON_FAKE_GPU, reason="these libraries need a real GPU")]
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def test_pytorch_to_dwell_to_cupy_with_equal_pointers(gpu, torch, cupy):
    tensor = torch.rand(480, 640, device="cuda")
    buffer = dwell.asbuffer(tensor, gpu)
    assert cupy.from_dlpack(buffer).data.ptr == cupy.asarray(buffer).data.ptr == tensor.data_ptr()
    result = dwell.Pipeline("map(v * 2)", device=gpu)(tensor)
    address = result.__cuda_array_interface__["data"][0]
    assert cupy.from_dlpack(result).data.ptr == torch.from_dlpack(result).data_ptr() == address
    assert torch.equal(torch.from_dlpack(result), tensor * 2)
    assert gpu.counter("bytes_uploaded") == gpu.counter("bytes_downloaded") == 0


@pytest.mark.parametrize("protocol", ["from_dlpack", "asarray"])
def test_a_thousand_rounds_on_other_streams(gpu, torch, cupy, protocol):
    """Each library is kept busy ahead of its turn, and every array is dropped while work on it may be queued."""
    pipeline = dwell.Pipeline("repeat(40) { map(v(1, 0) + 1) }", device=gpu)
    producer, consumer = torch.cuda.Stream(), cupy.cuda.Stream(non_blocking=True)
    with torch.cuda.stream(producer), consumer:
        wrong, ballast = cupy.zeros((), np.int64), cupy.zeros(1 << 26, np.float32)
        for turn in range(1000):
            tensor = torch.zeros(2048, 2048, device="cuda")
            torch.cuda._sleep(200_000)
            tensor += turn
            result = getattr(cupy, protocol)(pipeline(tensor))
            tensor.fill_(-1)
            for _ in range(4):
                ballast += 1
            wrong += (result != turn + 40).sum()
            del tensor, result
        assert int(wrong) == 0
    assert gpu.counter("bytes_uploaded") == gpu.counter("bytes_downloaded") == 0


def test_pytorch_by_the_array_interface_in_another_stream(gpu, torch):
    slow, zeros = (
        dwell.Pipeline("repeat(400) { map(v(1, 0) + $step) }", device=gpu),
        dwell.Buffer((4096, 4096), "f4", gpu),
    )
    with torch.cuda.stream(torch.cuda.Stream()):
        for step in range(1, 4):
            assert (torch.as_tensor(slow.set(step=step)(zeros), device="cuda") == 400 * step).all()


def test_pytorchs_views(gpu, torch):
    image = noise(60, 80)
    tensor, add = torch.from_numpy(image).cuda(), dwell.Pipeline(ADD, device=gpu, amount=1)
    same(add(tensor[5:50, 3:70]).download(), image[5:50, 3:70] + 1)
    same(add(tensor > 99).download(), (image > 99).astype("u1") + 1)
    same(add(tensor.cpu().pin_memory()), image + 1)
    same(add(tensor.T).download(), image.T + 1)
    same(add(tensor[:, ::3]).download(), image[:, ::3] + 1)
    with pytest.raises(dwell.ArgumentError, match="broadcast"):
        add(tensor[:1].expand(4, 80))
    with pytest.raises(dwell.SampleTypeError, match="bfloat16"):
        add(tensor.bfloat16())
    with pytest.raises((BufferError, RuntimeError), match="detach"):
        add(tensor.float().requires_grad_())


@pytest.mark.parametrize("memory_format", ["contiguous_format", "channels_last"])
def test_pytorchs_batches_in_both_memory_formats(gpu, torch, memory_format):
    batch = torch.from_numpy(noise(4, 3, 60, 80)).cuda().to(memory_format=getattr(torch, memory_format))
    swap = dwell.Pipeline("reorder([2, 1, 0]) | convert(f32, scale=0.5)", device=gpu)
    expected = batch.flip(1) * 0.5
    assert torch.equal(torch.from_dlpack(swap(batch, axes="tcyx")), expected)
    assert torch.equal(torch.from_dlpack(swap(batch, axes="tcyx", out_axes="tyxc")), expected.permute(0, 2, 3, 1))
    assert torch.equal(swap(batch, torch.zeros_like(batch, dtype=torch.float32), axes="tcyx"), expected)
    back = torch.from_dlpack(dwell.asbuffer(batch, gpu, axes="tcyx"))
    assert (back.data_ptr(), back.stride()) == (batch.data_ptr(), batch.stride())
    assert gpu.counter("bytes_uploaded") == gpu.counter("bytes_downloaded") == 0


def test_a_volume_of_cupys_in_any_order(gpu, cupy):
    volume = noise(9, 30, 40)
    shift, expected = dwell.Pipeline("map(v(0, 0, 1), type=u8)", device=gpu), volume[[*range(1, 9), 8]]
    same(cupy.asarray(shift(cupy.asarray(volume), axes="zyx")).get(), expected)
    same(cupy.from_dlpack(shift(cupy.asarray(volume).T[::2], axes="xyz")).get(), expected.T[::2])


def test_cupy_in_place(gpu, cupy):
    image = noise(60, 80)
    with cupy.cuda.Stream(non_blocking=True):
        array = cupy.asarray(image)
        assert dwell.Pipeline(ADD, device=gpu, amount=1)(array, out=array) is array
        same(array.get(), image + 1)


def test_jax_both_ways(gpu):
    jnp = pytest.importorskip("jax.numpy")
    image = noise(60, 80)
    add, array = dwell.Pipeline(ADD, device=gpu, amount=1), jnp.asarray(image)
    with pytest.raises(dwell.ArgumentError, match="read-only"):
        add(array, out=array)
    result = add(array)
    assert isinstance(result, dwell.Buffer)
    same(np.asarray(jnp.from_dlpack(result) + 1), image + 2)


@pytest.mark.usefixtures("torch", "cupy")
def test_the_manuals_examples():
    for source, shown in examples("docs/python.md", "python torch"):
        assert run_python(source, env=os.environ | {"PYTHONWARNINGS": "ignore"}) == shown  # those libraries' own
