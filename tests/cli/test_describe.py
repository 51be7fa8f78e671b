"""The commands that only print."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from command import CAMERA, DWELL, ROOT, dwell, noise, refused, write_png


def printed(line, **options):
    return dwell(line, **options).stdout.decode()


def test_version_is_the_headers():
    numbers = re.findall(r"#define DWELL_VERSION_\w+ (\d+)", (ROOT / "include/dwell.h").read_text())
    assert printed("--version") == f"dwell {'.'.join(numbers)}\n"


def test_help_and_wrong_commands():
    assert "explain" in printed("--help")
    assert "--frames" in printed("run --help")
    refused("", 2, "explain")
    refused("rnu identity", 2, "rnu")


def test_info_names_a_bad_file_and_goes_on():
    np.save("a.npy", noise(2, 3, 5, 4, dtype="f8"))
    done = dwell("info --json missing.png a.npy", status=1)
    assert "missing.png: No such file" in done.stderr
    expected = {"file": "a.npy", "frames": 2, "width": 5, "height": 3, "channels": 4, "type": "f64"}
    assert json.loads(done.stdout) == expected


def test_info_json_is_valid_for_any_name():
    for name in ['1 "é\\\n😀.png', os.fsdecode(b"2 \xe9\xed\xa0\x80.png")]:
        write_png(f"in/{name}", noise(2, 2))
    names = [json.loads(line)["file"] for line in printed("info --json in").splitlines()]
    assert names == ['in/1 "é\\\n😀.png', "in/2 \ufffd\ufffd\ufffd\ufffd.png"]


def test_info_counts_a_stream():
    assert printed("info - --raw 2x3:i16", input=bytes(36)) == "standard input: raw, 3 frames of 2x3:i16\n"


def test_explain_adds_source_on_request():
    plain = printed(f"explain '{CAMERA}' - --raw 640x480:u8")
    assert "pass" in plain.lower()
    assert len(printed(f"explain '{CAMERA}' - --raw 640x480:u8 --source")) > len(plain)


def test_explain_prints_the_whole_graph_with_the_source():
    pipeline = "repeat(stable) { erode(3) } | running_max | label | maximum"
    text = printed(f"explain '{pipeline}' --input yx:48x64:u8 --source")
    graph = text.split("// ---- the graph\n")[1].split("// ----")[0]
    for words in ("= input", "= state:", "= repeat until", "  alarm v", "= primitive label", "greatest v", "check 0"):
        assert words in graph
    assert graph.strip().splitlines()[-1].startswith("outputs image")


def test_explain_takes_an_array_in_place_of_a_file():
    text = printed("explain map(v/255) --input TYXC:8x24x32x3:u8:tcyx")
    assert "tyxc 8x24x32x3 u8" in text
    assert "change of order" not in text
    assert "change of order" in printed("explain map(v/255) --input tyxc:8x24x32x3:u8:xytc")
    refused("explain identity", 2, "INPUT is required")
    refused("explain identity a.png --input x:5:u8", 2, "excludes")
    for wrong in ("zyx:u16", "zyx:2x3:u16", "zyx:2x3x0:u16", "x:five:u8", "::"):
        refused(f"explain identity --input {wrong}", 2, "AXES:EXTENTS:TYPE")
    refused("explain identity --input x:5:u9", 2, "TYPE is u8")
    refused("explain identity --input qx:2x5:u8", 1, "'qx'")


def test_explain_needs_bindings_but_not_values():
    write_png("a.png", noise(8, 8))
    assert "pass" in printed("explain map(v*$gain-@dark) a.png --bind dark=a.png").lower()
    refused("explain map(v-@dark) a.png", 2, "--bind dark=FILE")
    refused("explain identity missing.png", 1, "missing.png: No such file")


def test_ops_lists_and_describes():
    listing = printed("ops")
    for name in ["identity", "demosaic", "gaussian", "median", "sobel"]:
        assert re.search(rf"^{name}\b", listing, re.MULTILINE)
    one = printed("ops Gaussian")
    assert "  sigma: " in one
    assert "  radius: " in one
    assert "median" not in one
    refused("ops gausian", 2, "'gausian'", "gaussian")


def test_devices_says_why_cuda_is_not_usable():
    environment = {**os.environ, "DWELL_CUDA_DRIVER": os.path.abspath("no-driver.so"), "DWELL_DEVICE": "auto"}
    listing = printed("devices", env=environment)
    assert re.match(r"cpu +\S", listing)
    assert re.search(r"not usable: .*no-driver\.so", listing)
    assert re.search(r"^auto +takes cpu", listing, re.MULTILINE)


def test_messages_about_inputs_may_fail_to_be_written():
    Path("in").mkdir()
    for name in ["a.tif", "b.tif"]:
        tifffile.imwrite(f"in/{name}", noise(2, 5, 6), extratags=[(274, "H", 1, 6)])
    Path("in/bad.tif").write_text("no image")
    Path("in/notes.txt").write_text("no image")
    with open("/dev/full", "w") as full:
        done = subprocess.run([DWELL, "info", "in"], stdout=subprocess.PIPE, stderr=full)
    assert (done.returncode, done.stdout.count(b"2 frames")) == (1, 2)
