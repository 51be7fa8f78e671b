"""dwell compile, and bundles in the place of a pipeline."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from axes import pixel_size, write_imagej
from command import DWELL, PATIENCE, ROOT, assert_same, cut, dwell, launcher, noise, refused, traced

# The first release with bundles wrote it. It is never made again: every later release must open it.
FIRST_FORMAT = ROOT / "tests/cli/format1.dwellc"
NO_NVRTC = "DWELL_NVRTC=/nonexistent"


def with_gpu(line, *settings, program=DWELL):
    """With the default device, on a machine that has a GPU."""
    if launcher() is None:
        pytest.skip("there is no GPU, real or fake")
    command = [*launcher(), "env", "-u", "DWELL_DEVICE", *settings, program, *shlex.split(line)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def compile_without_driver(line):
    done = with_gpu(f"compile {line}", "DWELL_CUDA_DRIVER=/nonexistent")
    assert done.returncode == 0, done.stderr


@pytest.fixture(autouse=True)
def image():
    samples = noise(20, 30)
    np.save("in.npy", samples)
    return samples


def test_a_bundle_takes_the_gpu_without_nvrtc_and_names_an_input_that_it_lacks(image):
    compile_without_driver("'flip(vertical)' --input u8 -o flip.bundle")
    for line in ("run flip.bundle in.npy -o out.npy", "explain flip.bundle in.npy"):
        done = with_gpu(line, NO_NVRTC)
        assert done.returncode == 0, done.stderr
        assert "cuda:0" in done.stdout + done.stderr
        assert "warning" not in done.stderr
    assert_same(np.load("out.npy").reshape(image.shape), image[::-1])
    done = with_gpu("bench flip.bundle in.npy", NO_NVRTC)
    assert (done.returncode, "cuda:0" in done.stdout) == (0, True), done.stderr
    write_imagej("in.tif", np.stack([image] * 2), "ZYX", (1, 2, 3))
    assert with_gpu("run flip.bundle in.tif -o out.tif", NO_NVRTC).returncode == 0
    assert pixel_size("out.tif") == ([1, 2, 3], "um")
    np.save("wide.npy", image.astype("u2"))
    done = with_gpu("run flip.bundle wide.npy -o no.npy", NO_NVRTC)
    assert done.returncode == 1
    assert "30x20x1:u16" in done.stderr
    assert "but for 'u8'" in done.stderr


def test_a_bundle_for_another_gpu_falls_back_on_the_cpu_with_a_warning(image):
    compile_without_driver("'flip(vertical)' --input u8 --arch 121 -o flip.dwellc")
    done = with_gpu("run flip.dwellc in.npy -o out.npy -q", NO_NVRTC)
    assert "the CPU does the work" in done.stderr
    assert_same(np.load("out.npy").reshape(image.shape), image[::-1])


def test_the_frame_loop_runs_from_a_bundle_without_nvrtc():
    compile_without_driver("'demosaic(rggb)' --input u8 -o develop.dwellc")
    done = with_gpu("develop.dwellc 3", NO_NVRTC, program=DWELL.with_name("develop_raw_frames"))
    assert done.returncode == 0, done.stderr
    assert "on cuda:0" in done.stdout
    assert "with 0 compilations" in done.stdout


def test_devices_says_what_a_gpu_without_nvrtc_can_do():
    listing = with_gpu("devices", NO_NVRTC).stdout
    for words in ("limited: ", "runs bundles", "cannot compile", "dwell compile", "takes cpu"):
        assert words in listing


def test_a_bundle_of_the_first_format_still_opens(image):
    info = json.loads(dwell("info --json", FIRST_FORMAT).stdout)
    assert (info["format"], info["text"], info["inputs"]) == (1, "flip(vertical)", "u8")
    assert info["architectures"] == "sm_121 compute_121"
    assert b"text: flip(vertical)" in dwell("info in.npy", FIRST_FORMAT).stdout
    dwell(f"run {FIRST_FORMAT} in.npy -o cpu.npy --device cpu")
    assert_same(np.load("cpu.npy").reshape(image.shape), image[::-1])
    assert with_gpu(f"run {FIRST_FORMAT} in.npy -o gpu.npy --device cuda").returncode == 0
    assert_same(np.load("gpu.npy"), np.load("cpu.npy"))
    compile_without_driver(f"{FIRST_FORMAT} --arch 9.0 -o again.dwellc")
    again = json.loads(dwell("info --json again.dwellc").stdout)
    assert (again["text"], again["inputs"], again["architectures"]) == ("flip(vertical)", "u8", "sm_90 compute_90")


def test_the_manuals_bundle_for_arrays_serves_its_batch():
    (line,) = re.findall(r"^dwell compile (.*tensor\.dwellc)$", (ROOT / "docs/bundles.md").read_text(), re.MULTILINE)
    compile_without_driver(line)
    assert json.loads(dwell("info --json tensor.dwellc").stdout)["inputs"] == "tyxc:u8x3:tcyx"
    done = with_gpu("explain tensor.dwellc --input tyxc:8x24x32x3:u8:tcyx", NO_NVRTC)
    assert "cuda:0" in done.stdout, done.stderr


def test_a_bundle_is_read_once():
    for line in (f"run {FIRST_FORMAT} in.npy -o out.npy", f"info {FIRST_FORMAT}"):
        calls = traced("/^open", [DWELL, *line.split()])
        assert sum(FIRST_FORMAT.name in call for call in calls) == 1


def test_a_missing_or_huge_file_is_no_bundle():
    refused("run none.dwellc in.npy -o out.npy", 1, "cannot read the bundle none.dwellc: No such file")
    with open("huge.dwellc", "wb") as huge:
        huge.truncate(1 << 40)
    assert b"no bundle" in subprocess.run([DWELL, "info", "huge.dwellc"], capture_output=True).stderr
    os.remove("huge.dwellc")


def test_a_cut_bundle_is_refused():
    Path("cut.dwellc").write_bytes(FIRST_FORMAT.read_bytes())
    cut("cut.dwellc", 1)
    for line in ("run cut.dwellc in.npy -o out.npy", "bench cut.dwellc in.npy --device cpu", "info cut.dwellc"):
        refused(line, 1, "cut.dwellc", "cut short")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("identity -o a.dwellc", ["--input"]),
        ("identity --input u9 -o a.dwellc", ["'u9'", "u8x3"]),
        ("identity --input u8x5 -o a.dwellc", ["'u8x5'"]),
        *[
            (f"identity --input {item} -o a.dwellc", [f"'{item}'", "AXES:EXTENTS:TYPE"])
            for item in (
                "zy:u8",
                "xx:u8",
                "zyx",
                "zyx:u8x3",
                "cyx:u8x1025",
                "zyx:3x4:u8",
                "x:0:u8",
                "u8:cy",
                "x:1:1:u8",
                ":",
            )
        ],
        ("identity --input zyx:2000000000x2000000000x9:u8 -o a.dwellc", ["larger than any memory"]),
        ("map(v-@dark) --input u8,dark=u8:cyx -o a.dwellc", ["'dark=u8:cyx'", "result's order"]),
        ("gaussian(1,z=1) --input u8 -o a.dwellc", ["with the input u8"]),
        ("gray --input cyx:u8x5 -o a.dwellc", ["with the input cyx:u8x5"]),
        ("identity --input u8 --arch fast -o a.dwellc", ["'fast'", "sm_86"]),
        ("identity --input u8 --input dark=u8 -o a.dwellc", ["no @dark"]),
        ("identity --input u8 -o a.dwell", ["a.dwell"]),
        ("map(v-@dark) --input u8 -o a.dwellc", ["dark=u16"]),
        ("correlate(@taps) --input u8,taps=f32 -o a.dwellc", ["size of @taps"]),
        ("demosaic(rggb) --input u8 --input u8x3 -o a.dwellc", ["with the input u8x3"]),
        ("gausian(2) --input u8 -o a.dwellc", ["did you mean 'gaussian'"]),
    ],
)
def test_a_wrong_call_is_status_2(line, words):
    refused(f"compile {line}", 2, *words)


def test_compiling_without_nvrtc_says_what_to_install():
    settings = os.environ | {"DWELL_NVRTC": "/nonexistent"}
    refused("compile identity --input u8 -o a.dwellc", 1, "pip install", env=settings)
