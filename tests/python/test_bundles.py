"""Pipelines that are compiled ahead of time."""

import os
import pickle
import resource

import dwell
import numpy as np
import pytest
from support import run_python

TEXT = "map(v * $gain + @dark, type=u8)"
IMAGE = np.arange(48, dtype="u1").reshape(6, 8)


@pytest.fixture(scope="module")
def bundle():
    try:
        return dwell.Bundle.compile(TEXT, ["u8", "dark=u8"], [75, 90])
    except dwell.NoDeviceError as error:
        pytest.skip(str(error))


def test_a_bundle_runs_from_a_file_from_bytes_and_from_a_pickle(bundle, tmp_path):
    bundle.save(tmp_path / "a.dwellc")
    assert (bundle.text, bundle.inputs) == (TEXT, ["u8", "dark=u8"])
    assert bundle.architectures == ["sm_75", "sm_90", "compute_75", "compute_90"]
    for source in (tmp_path / "a.dwellc", str(tmp_path / "a.dwellc"), bytes(bundle), bytearray(bytes(bundle))):
        pipeline = dwell.Pipeline(dwell.Bundle(source), device="cpu", gain=2, dark=IMAGE)
        for copy in (pipeline, pipeline.clone(), pickle.loads(pickle.dumps(pipeline))):
            assert copy.text == TEXT
            np.testing.assert_array_equal(copy(IMAGE), 3 * IMAGE)


def test_a_cut_bundle_is_refused(bundle):
    for length in (0, 20, len(bytes(bundle)) - 1):
        with pytest.raises(dwell.PipelineError, match="cut short"):
            dwell.Bundle(bytes(bundle)[:length])


@pytest.mark.gpu
def test_the_default_device_is_the_gpu_without_nvrtc_also_in_a_pickle_and_in_dask(bundle, tmp_path):
    pytest.importorskip("dask")
    bundle.save(tmp_path / "a.dwellc")
    source = f"""
import dwell, dwell.dask, numpy as np, pickle, warnings
warnings.simplefilter('error', dwell.FallbackWarning)
image = np.arange(48, dtype='u1').reshape(6, 8)
pipeline = dwell.Pipeline(dwell.Bundle({str(tmp_path / "a.dwellc")!r}), gain=2, dark=image)
copy = pickle.loads(pickle.dumps(pipeline))
assert (copy(image) == 3 * image).all()
assert (dwell.dask.map_frames(pipeline, np.stack([image] * 5)).compute() == 3 * image).all()
assert (dwell.dask.map_tiles(pipeline, dwell.dask.da.from_array(image, chunks=4)).compute() == 3 * image).all()
print(copy.context.device, copy.context.counter('compilations'))
"""
    environment = os.environ | {"DWELL_DEVICE": "auto", "DWELL_NVRTC": str(tmp_path / "missing.so")}
    assert run_python(source, env=environment) == "cuda:0 0\n"


def test_a_save_that_fails_leaves_the_old_file(bundle, tmp_path):
    path, link = tmp_path / "a.dwellc", tmp_path / "current"
    path.write_bytes(b"old")
    path.chmod(0o640)
    link.symlink_to(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            bundle.save(link)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"old"
    bundle.save(link)
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (bytes(bundle), 0o640, True)
    assert sorted(tmp_path.iterdir()) == [path, link]
