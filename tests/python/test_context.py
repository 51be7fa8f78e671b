"""Contexts, buffers and listings."""

import pickle
import re

import dwell
import numpy as np
import pytest
from support import ADD, ROOT, noise, same


def test_the_version_is_the_headers():
    numbers = re.findall(r"#define DWELL_VERSION_\w+ (\d+)", (ROOT / "include/dwell.h").read_text())
    assert dwell.__version__ == ".".join(numbers)


def test_each_status_has_an_exception():
    statuses = re.findall(r"#define DWELL_\w+ (70\d\d)", (ROOT / "include/dwell.h").read_text())
    assert sorted(kind.status for kind in dwell.Error.__subclasses__()) == sorted(map(int, statuses))


def test_only_what_is_listed_is_public():
    assert {name for name in vars(dwell) if not name.startswith("_")} - {"dask"} == set(dwell.__all__)


def test_listings():
    assert dwell.devices()[0][::3] == ("cpu", "")
    gaussian = dwell.operators()["gaussian"]
    assert gaussian.signature.startswith("gaussian(sigma")
    assert [one.default for one in gaussian.parameters if one.name == "border"] == ["clamp"]


def test_names_of_one_device_share_a_context():
    first = dwell.Pipeline("identity").context
    assert dwell.Buffer(1, "u1", first.device).context is first is not dwell.Context()
    first.close()
    same(dwell.Pipeline("identity", device="cpu")(noise(2, 2)), noise(2, 2))
    assert dwell.Pipeline("identity").context is not first


def test_wrong_devices():
    with pytest.raises(dwell.ArgumentError, match="gpu"):
        dwell.Context("gpu")
    with pytest.raises(dwell.NoDeviceError):
        dwell.Pipeline("identity", device="cuda:99")
    with pytest.raises(dwell.ArgumentError, match="cuda:1"):
        dwell.Pipeline("identity", device=1)
    with pytest.raises(dwell.NeedsGpuError):
        dwell.Context("cpu").order_after(0)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: dwell.Pipeline(None, device="cpu"), "text here, but was given None"),
        (lambda: dwell.Context(0), "text here, but was given 0"),
        (lambda: dwell.Context("cpu\udc80"), "text"),
        (lambda: dwell.Context("cpu").set_pool_cap(1e9), "a whole number here, but was given 1000000000.0"),
        (lambda: dwell.Context("cpu").order_after(object()), "a whole number here, but was given <object"),
        (lambda: dwell.Buffer(2**63, "u1", "cpu"), f"within its range here, but was given {2**63}"),
    ],
)
def test_what_the_library_cannot_be_given_is_named(call, words):
    with pytest.raises(dwell.ArgumentError, match=words):
        call()


def test_buffers_and_views(context):
    buffer, expected = dwell.Buffer((6, 8, 3), np.uint16, context, label="scene"), np.zeros((6, 8, 3), "u2")
    assert (buffer.shape, buffer.dtype, buffer.ndim, buffer.nbytes) == (expected.shape, "u2", 3, expected.nbytes)
    assert context.live_objects()[-1].endswith("\tscene")
    expected[2:5, -4:] = noise(3, 4, 3)
    buffer[1:][1:4, -4:].upload(expected[2:5, -4:])
    for copy in buffer, buffer[()], buffer.copy(), buffer.copy("cpu"), pickle.loads(pickle.dumps(buffer)):
        same(np.asarray(copy), expected)
    same(dwell.asbuffer(noise(9), context)[2:5].download(), noise(9)[2:5])
    for key in 1, np.s_[::2], np.s_[:, :, :, :1], np.s_[..., :, ...]:
        with pytest.raises(dwell.ArgumentError, match="slices without steps"):
            buffer[key]
    assert not np.iterable(buffer)
    with pytest.raises(dwell.SampleTypeError, match="float64"):
        buffer.upload(np.zeros(buffer.shape))


def test_a_buffer_on_the_cpu_is_not_taken_for_a_gpus():
    buffer = dwell.asbuffer(noise(3, 4), "cpu")
    assert not hasattr(buffer, "__cuda_array_interface__")
    same(np.from_dlpack(buffer), noise(3, 4))
    assert np.from_dlpack(buffer, copy=True).flags.writeable


def test_a_loop_leaves_nothing_behind(context):
    add, buffer = dwell.Pipeline(ADD, device=context), dwell.Buffer((6, 8), "u1", context)
    counts = []
    for amount in range(6):
        buffer = add.set(amount=amount)(buffer)
        counts.append([context.counter(name) for name in ("live_handles", "driver_allocations", "compilations")])
    assert counts == counts[:1] * 6
    assert (buffer.download() == 15).all()
    del add, buffer
    assert (context.counter("live_handles"), context.counter("bytes_in_use")) == (1, 0)


def test_objects_keep_their_context_until_it_is_closed():
    buffer = dwell.asbuffer(noise(3), dwell.Context("cpu"))
    same(buffer.download(), noise(3))
    buffer.context.close()
    buffer.context.close()
    with pytest.raises(dwell.HandleError, match="released"):
        buffer.download()


def test_the_pools_cap(context):
    context.set_pool_cap(4096)
    with pytest.raises(MemoryError, match=r"Context\.set_pool_cap"):
        dwell.Buffer(5000, "u1", context)
    context.set_pool_cap(None)
    dwell.Buffer(5000, "u1", context)
    assert context.counter("bytes_reserved") >= 5000
    context.trim_pool()
    assert context.counter("bytes_reserved") == 0


def test_pinned_memory_is_not_staged_and_outlives_its_context(context):
    image = noise(1024, 1024)
    pinned = context.pinned_array(image.shape, np.uint8)
    with context.pin(image):
        dwell.asbuffer(image, context).download(pinned)
    assert context.counter("bytes_staged") == 0
    assert context.counter("live_handles") == 2
    context.close()
    same(pinned, image)


def test_a_timer(context):
    timer = dwell.Timer(context)
    with pytest.raises(dwell.ArgumentError, match="with block"):
        _ = timer.milliseconds
    with timer:
        dwell.Buffer(64, "u1", context).copy()
    context.synchronize()
    assert timer.milliseconds > 0


def test_a_read_only_file_can_be_pinned(context, tmp_path):
    image = np.arange(64 * 128, dtype=np.uint16).reshape(64, 128)
    np.save(tmp_path / "image.npy", image)
    with context.pin(np.load(tmp_path / "image.npy", mmap_mode="r")) as pinned:
        assert np.array_equal(dwell.asbuffer(pinned, context).download(), image)
