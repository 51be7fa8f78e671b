"""DLPack and __cuda_array_interface__. The fake GPU runs a stream only when it must, so a missing order shows."""

import sys
import weakref
from contextlib import contextmanager
from types import SimpleNamespace

import dwell
import numpy as np
import pytest
from guest import ByDlpack, ByInterface, ByOldDlpack, FromDlpack, FromInterface, FromOldDlpack
from support import ADD, arranged, noise, same

pytestmark = pytest.mark.gpu
producers = pytest.mark.parametrize("offer", [ByDlpack, ByOldDlpack, ByInterface])
consumers = pytest.mark.parametrize("take", [FromDlpack, FromOldDlpack, FromInterface])
IMAGE = noise(6, 8)


@pytest.fixture
def add(gpu):
    return dwell.Pipeline(ADD, device=gpu, amount=1)


@producers
@consumers
def test_nothing_is_copied_either_way(gpu, guest, offer, take):
    address = guest.put(IMAGE)
    taken = take(guest, dwell.asbuffer(offer(guest, address, IMAGE), gpu))
    assert taken.address == address
    assert [gpu.counter(name) for name in ("bytes_uploaded", "bytes_downloaded", "launches")] == [0, 0, 0]
    taken.drop()


@pytest.mark.parametrize(("offer", "take"), [(ByDlpack, FromDlpack), (ByInterface, FromInterface)])
def test_rounds_need_no_synchronising(gpu, guest, add, offer, take):
    """The input is overwritten, and the result dropped, while work on them is still queued."""
    rounds, size = 1000, IMAGE.size
    source, log = guest.allocate(size), guest.allocate(rounds * size)
    for turn in range(rounds):
        guest.fill(source, turn % 251, size)
        taken = take(guest, add(offer(guest, source, IMAGE)))
        guest.copy(taken.address, log + turn * size, size)
        taken.drop()
        add(dwell.Buffer(IMAGE.shape, np.uint8, gpu)).download()  # these would take any memory that is free
        if turn == 100:
            allocations = gpu.counter("driver_allocations")
    assert (np.arange(rounds) % 251 + 1 == guest.get(log, rounds, size).T).all()
    assert gpu.counter("bytes_uploaded") == 0
    assert gpu.counter("driver_allocations") == allocations


@producers
def test_an_input_may_be_overwritten_once_the_call_returns(guest, add, offer):
    address = guest.put(IMAGE)
    image = offer(guest, address, IMAGE)
    result = add(image)
    assert isinstance(result, dwell.Buffer)
    assert getattr(image, "lent", 0) == 0
    guest.fill(address, 0, IMAGE.size)
    guest.get(address, 1)
    same(result.download(), IMAGE + 1)


@producers
def test_a_result_goes_into_another_librarys_array(guest, add, offer):
    address = guest.allocate(IMAGE.size)
    guest.fill(address, 0, IMAGE.size)
    out = offer(guest, address, IMAGE)
    assert add(IMAGE, out=out) is out
    same(guest.get(address, *IMAGE.shape), IMAGE + 1)


@producers
def test_a_buffer_is_overwritten_from_the_device(gpu, guest, offer):
    first, second = (dwell.Buffer(IMAGE.shape, np.uint8, gpu) for _ in range(2))
    first.upload(offer(guest, guest.put(IMAGE), IMAGE))
    second.upload(first)
    assert gpu.counter("bytes_uploaded") == gpu.counter("bytes_downloaded") == 0
    with pytest.raises(dwell.ShapeError, match=r"\(2, 8\)"):
        second.upload(first[:2])
    same(second.download(), IMAGE)


@consumers
def test_a_consumer_comes_after_the_work_on_a_buffer(gpu, guest, add, take):
    taken = take(guest, add(dwell.asbuffer(IMAGE, gpu)))
    same(guest.get(taken.address, *IMAGE.shape), IMAGE + 1)
    taken.drop()


@consumers
def test_dwell_comes_after_a_consumers_work(gpu, guest, add, take):
    source = dwell.asbuffer(IMAGE, gpu)
    result, kept = add(source), guest.allocate(IMAGE.size)
    taken = take(guest, result)
    guest.copy(taken.address, kept, IMAGE.size)
    same(add.set(amount=2)(source, out=result[:]).download(), IMAGE + 2)
    same(guest.get(kept, *IMAGE.shape), IMAGE + 1)
    taken.drop()
    taken = take(guest, result)
    guest.fill(taken.address, 7, IMAGE.size)
    assert (result.download() == 7).all()
    taken.drop()


@consumers
def test_a_tensor_outlives_its_buffer_and_context(guest, take):
    with dwell.Context("cuda:0") as context:
        buffer = dwell.asbuffer(IMAGE, context)
        taken, alive, kept = take(guest, buffer), weakref.ref(buffer), guest.allocate(IMAGE.size)
    del buffer, context
    guest.copy(taken.address, kept, IMAGE.size)
    assert alive() is not None
    taken.drop()
    assert alive() is None
    same(guest.get(kept, *IMAGE.shape), IMAGE)


def test_a_capsule_that_nobody_takes_lets_go(gpu):
    capsule = dwell.asbuffer(IMAGE, gpu).__dlpack__()
    gpu.trim_pool()
    assert gpu.counter("bytes_in_use") > 0
    del capsule
    gpu.trim_pool()
    assert gpu.counter("bytes_reserved") == 0


def test_memory_that_was_lent_comes_back_when_it_is_short(gpu, guest):
    gpu.set_pool_cap(1 << 20)
    for _ in range(3):
        FromDlpack(guest, dwell.Buffer(1 << 20, np.uint8, gpu)).drop()
    assert gpu.counter("driver_allocations") == 1


def test_a_wrapping_buffer_keeps_its_array(gpu, guest):
    image = ByDlpack(guest, guest.put(IMAGE), IMAGE)
    view = dwell.asbuffer(image, gpu)[1:3]
    assert image.lent == 1
    same(view.download(), IMAGE[1:3])
    del view
    assert image.lent == 0


@consumers
@pytest.mark.parametrize(("shape", "dtype"), [((6, 8, 3), "f4"), ((6, 8), "i2"), ((6, 8, 1), "u4"), ((8,), "f8")])
def test_views_are_described_as_numpy_would(gpu, guest, take, shape, dtype):
    array, key = np.zeros(shape, dtype), (slice(1, 4), slice(2, 7))[: len(shape)]
    buffer = dwell.Buffer(shape, dtype, gpu)
    whole, part, view = take(guest, buffer), take(guest, buffer[key]), array[key]
    assert (whole.shape, whole.strides, whole.typestr) == (shape, array.strides, array.dtype.str)
    assert (part.shape, part.strides) == (view.shape, view.strides)
    assert part.address - whole.address == view.ctypes.data - array.ctypes.data
    whole.drop()
    part.drop()


@producers
def test_views_are_not_copied(gpu, guest, offer):
    address = guest.put(IMAGE)
    for view in IMAGE[1:4, 2:7], IMAGE[::2], IMAGE[2], IMAGE[:, 3:4], IMAGE[..., None], IMAGE.T, IMAGE[:, ::3]:
        same(dwell.asbuffer(offer(guest, address, view), gpu).download(), view)


@producers
@consumers
def test_axes_in_any_order_and_with_any_strides_are_not_copied(gpu, guest, offer, take):
    batch = noise(4, 5, 6, 3, dtype="u2")
    address, view = guest.put(batch), arranged(batch, "tyxc", "tcyx")[::2, 1:, :, ::2]
    buffer = dwell.asbuffer(offer(guest, address, view), gpu, axes="tcyx")
    taken, part = take(guest, buffer[..., 1:, :]), view[..., 1:, :]
    assert (taken.shape, taken.strides) == (part.shape, part.strides)
    assert taken.address - address == part.ctypes.data - batch.ctypes.data
    assert [gpu.counter(name) for name in ("bytes_uploaded", "bytes_downloaded", "launches")] == [0, 0, 0]
    taken.drop()
    same(buffer.download(), view)


@producers
def test_another_librarys_arrays_are_read_and_written_in_their_own_orders(guest, add, offer):
    batch, planes = noise(2, 5, 6, 3), np.zeros((2, 3, 5, 6), "u1")
    source, target = offer(guest, guest.put(batch), arranged(batch, "tyxc", "tcyx")), guest.put(planes)
    add(source, offer(guest, target, planes), axes="tcyx")
    same(guest.get(target, *planes.shape), arranged(batch + 1, "tyxc", "tcyx"))


@producers
def test_any_true_byte_is_one_and_a_wrapped_mask_follows_its_array(gpu, guest, add, offer):
    address, mask = guest.put(IMAGE), IMAGE.view(bool)
    wrapped = dwell.asbuffer(offer(guest, address, mask), gpu)
    same(wrapped.download(), np.minimum(IMAGE, 1))
    same(add.set(amount=1)(offer(guest, address, mask)).download(), np.minimum(IMAGE, 1) + 1)
    dwell.asbuffer(offer(guest, address, IMAGE), gpu).upload(0 * IMAGE)
    same(wrapped[1:].download(), 0 * IMAGE[1:])


@producers
def test_what_cannot_be_used_where_it_lies_is_refused(guest, add, offer):
    address = guest.put(IMAGE)
    for view, error, words in [
        (np.ndarray((3, 8), "u1", IMAGE, strides=(4, 1)), dwell.SizeError, "overlap"),
        (IMAGE[::-1], dwell.ArgumentError, "reversed"),
        (np.broadcast_to(IMAGE[0], (4, 8)), dwell.ArgumentError, "broadcast"),
        (IMAGE.view("u8"), dwell.SampleTypeError, "uint64"),
        (IMAGE.view("c8"), dwell.SampleTypeError, "complex64"),
        (IMAGE.reshape(1, 6, 8), dwell.ShapeError, "channels last"),
        (IMAGE[:0], dwell.ShapeError, "at least one pixel"),
    ]:
        image = offer(guest, address, view)
        with pytest.raises(error, match=words):
            add(image)
        assert getattr(image, "lent", 0) == 0


def test_big_endian_and_arrays_on_other_devices_are_refused(guest, add):
    address = guest.put(IMAGE)
    with pytest.raises(dwell.SampleTypeError, match="big-endian"):
        add(ByInterface(guest, address, IMAGE.view(">u2")))
    image = ByDlpack(guest, address, IMAGE)
    with pytest.raises(dwell.NeedsGpuError, match="on cuda:0"):
        dwell.Pipeline("identity", device="cpu")(image)
    for image.device, words in [((2, 1), 'device="cuda:1"'), ((10, 0), "device type 10")]:
        with pytest.raises(dwell.ArgumentError, match=words):
            add(image)


@pytest.mark.parametrize(("offer", "take"), [(ByDlpack, FromDlpack), (ByInterface, FromInterface)])
def test_read_only_arrays_stay_so(gpu, guest, add, offer, take):
    image = offer(guest, guest.put(IMAGE), IMAGE, read_only=True)
    same(add(image).download(), IMAGE + 1)
    buffer = dwell.asbuffer(image, gpu)
    for write in lambda: add(IMAGE, out=image), lambda: buffer[:2].upload(IMAGE[:2]):
        with pytest.raises(dwell.ArgumentError, match="read-only"):
            write()
    taken = take(guest, buffer)
    assert taken.read_only
    taken.drop()


def test_an_array_of_jaxs_is_never_written(guest, add, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", SimpleNamespace(Array=ByOldDlpack))
    image = ByOldDlpack(guest, guest.put(IMAGE), IMAGE)
    with pytest.raises(dwell.ArgumentError, match="read-only"):
        add(image, out=image)
    same(add(image).download(), IMAGE + 1)


def test_a_tensor_is_asked_for_with_its_gpu_current(guest, add, monkeypatch):
    current = [(2, 1)]

    @contextmanager
    def device(chosen):
        current.append(chosen)
        yield
        current.pop()

    class Tensor(ByDlpack):
        def get_device(self):
            return self.device[1]

        def __dlpack__(self, **options):
            assert current[-1] == self.device
            return super().__dlpack__(**options)

    cuda = SimpleNamespace(device=device, current_device=lambda: current[-1][1])
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=Tensor, cuda=cuda))
    same(add(Tensor(guest, guest.put(IMAGE), IMAGE)).download(), IMAGE + 1)
    assert current == [(2, 1)]


def test_the_options_of_dlpack(gpu):
    class Asking:
        def __init__(self, **options):
            self.options = options

        def __dlpack_device__(self):
            return self.options.get("dl_device", (2, 0))

        def __dlpack__(self, **usual):
            return buffer.__dlpack__(**usual | self.options)

    buffer = dwell.asbuffer(IMAGE, gpu)
    alias, copy = dwell.asbuffer(Asking(copy=False), gpu), dwell.asbuffer(Asking(copy=True), gpu)
    buffer.upload(IMAGE + 1)
    same(alias.download(), IMAGE + 1)
    same(copy.download(), IMAGE)
    same(np.from_dlpack(Asking(dl_device=(1, 0))), IMAGE + 1)
    for options in {"dl_device": (2, 1)}, {"dl_device": (1, 0), "copy": False}, {"stream": -2}:
        with pytest.raises(BufferError):
            buffer.__dlpack__(**options)


def test_a_wrapping_buffer_is_ordered_by_hand(gpu, guest, add):
    address = guest.allocate(IMAGE.size)
    buffer = dwell.asbuffer(ByInterface(guest, address, IMAGE), gpu)
    guest.fill(address, 5, IMAGE.size)
    gpu.order_after(guest.stream)
    add(buffer, out=buffer)
    gpu.order_before(guest.stream)
    assert (guest.get(address, IMAGE.size) == 6).all()
