"""Runs the examples of the command's pages in docs/.

An `sh` block must succeed. In a `console` block each `$` line must print what follows it, where `...` is any text.
"""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
import tifffile
from axes import write_imagej
from command import CAMERA, DWELL, ROOT, dwell, ffmpeg, needs_video, noise

PAGES = ["command", "formats", "other-formats", "raw-and-text", "stacks", "video"]
MANUAL = "".join((ROOT / f"docs/{page}.md").read_text() for page in PAGES)


def blocks(language):
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", MANUAL, re.MULTILINE | re.DOTALL)
    assert found
    return [pytest.param(textwrap.dedent(block), marks=[needs_video] if "in.mp4" in block else []) for block in found]


def shell(script):
    environment = {**os.environ, "PATH": f"{DWELL.parent}{os.pathsep}{os.environ['PATH']}"}
    line = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(line, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.fixture
def the_files_that_the_examples_name(in_empty_folder, block):
    shutil.copy(CAMERA, "camera.dwell")
    noise(3, 480, 640).tofile("clip.raw")
    tifffile.imwrite("stack.tif", noise(25, 120, 160, dtype="u2"))
    cells = noise(5, 6, 2, 120, 160, dtype="u2")
    write_imagej("cells.tif", cells, "TZCYX", (0.25, 0.25, 2), Labels=["DAPI", "GFP"] * 30, finterval=30)
    tifffile.imwrite("dark.tif", noise(120, 160, dtype="u2"))
    dwell("run identity clip.raw --raw 640x480x3:u8 -o photo.png")
    dwell("run identity stack.tif --frames :3 -o scans/%d.tif")
    Path("sky.fits").write_text("SIMPLE  =                    T")
    if "in.mp4" in block:
        ffmpeg("-f lavfi -i testsrc=size=640x480:rate=30 -frames:v 12 -pix_fmt yuv420p in.mp4")


@pytest.mark.parametrize("block", blocks("sh"), ids=lambda block: block[:24])
def test_commands_succeed(block, the_files_that_the_examples_name):
    done = shell(block)
    assert done.returncode == 0, done.stdout
    if "piped.mkv" in block:
        assert dwell("run identity piped.mkv -o -").stdout == dwell("run gaussian(2) in.mp4 -o -").stdout


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:24])
def test_commands_print_what_is_shown(block, the_files_that_the_examples_name):
    for exchange in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, shown = exchange.split("\n", 1)
        printed = shell(line).stdout
        assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed), printed


def test_every_option_is_in_the_manual():
    for command in ["run", "info", "explain", "bench"]:
        for option in re.findall(r"--[a-z]+", dwell(f"{command} --help").stdout.decode()):
            assert option in MANUAL
