"""`dwell run`: pipelines, options, and where frames come from and go."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import DWELL, assert_same, dwell, files, launcher, noise, read_png, refused, write_png

STACK = noise(6, 5, 8)


@pytest.fixture(autouse=True)
def stack_file(in_empty_folder):
    np.save("stack.npy", STACK)


def test_the_last_line_gives_frames_device_and_rate():
    done = dwell("run identity stack.npy -o out.tif --device cpu")
    assert re.fullmatch(r"dwell: 6 frames of 8x5:u8 on cpu, .+, in [\d.]+ s, [\d.]+ frames per second\n", done.stderr)
    assert done.stdout == b""
    assert dwell("run identity stack.npy -o out.tif --quiet").stderr == ""


def test_values_bindings_and_named_outputs():
    dark = noise(5, 8, seed=1)
    dark.tofile("dark.raw")
    text = "d = map((v - @dark) * $gain + $bias); output mask = d | threshold(0); output spare = d | gaussian(1); d"
    dwell(
        f"run --set gain=+2 --set '$bias=-1e1' --bind dark=dark.raw '{text}' stack.npy --raw 8x5:u8 -o d.npy "
        "--output mask=m/%d.png"
    )
    expected = (STACK.astype("f4") - dark) * 2 - 10
    assert_same(np.load("d.npy"), expected)
    for number, frame in enumerate(expected):
        assert_same(read_png(f"m/{number}.png").squeeze(), np.where(frame > 0, 255, 0).astype("u1"))


def test_named_outputs_follow_inputs_of_different_shapes():
    images = {"a.png": noise(4, 5, 1), "b.png": noise(7, 3, 3), "c.png": noise(4, 5, 1, seed=1)}
    for name, image in images.items():
        write_png(f"in/{name}", image)
    dwell("run 'output negative = map(255 - v, type=u8); identity' in -o same --output negative=negative")
    for name, image in images.items():
        assert_same(read_png(f"same/{name}"), image)
        assert_same(read_png(f"negative/{name}"), ~image)


@pytest.mark.parametrize("frames", ["0:2", "3:", "::2", "1:100:3", ":", "5:6", f"1::{2**63 - 1}"])
@pytest.mark.parametrize("inputs", ["stack.npy", "a.tif b.npy c.tif", "-"])
def test_frames_slice_the_whole_sequence(frames, inputs):
    tifffile.imwrite("a.tif", STACK[:2])
    np.save("b.npy", STACK[2])
    tifffile.imwrite("c.tif", STACK[3:], photometric="minisblack")
    dwell(f"run identity {inputs} --raw 8x5:u8 --frames {frames} -o out/f%03d.raw", input=STACK.tobytes())
    numbers = range(6)[slice(*(int(part) if part else None for part in frames.split(":")))]
    written = {name: content for name, content in files().items() if name.startswith("out/")}
    assert written == {f"out/f{number:03}.raw": STACK[number].tobytes() for number in numbers}


def test_a_folder_is_read_in_natural_order_without_its_clutter():
    names = ["f1.png", "F2.PNG", "f03.png", "f10.png", "f11 é%.png", "g"]
    for name, frame in zip(names, STACK, strict=True):
        write_png(f"in/{name}", frame)
    write_png("in/._f1.png", STACK[0])
    write_png("in/nested.png/f0.png", STACK[0])
    Path("in/Thumbs.db").write_text("not an image")
    Path("in/desktop.ini").write_text("[ViewState]")
    Path("in/.DS_Store").write_bytes(bytes(8))
    assert "Thumbs.db" in dwell("run identity in -o out.npy").stderr
    assert_same(np.load("out.npy"), STACK)


def test_awkward_names_and_mixed_sizes_go_from_folder_to_folder():
    names = ["my scan.PNG", "größe é.png", "100%.png", "%04d.png", "%s%n{}.png", "-o.png", os.fsdecode(b"caf\xe9.png")]
    for size, name in enumerate(names, 1):
        write_png(f"50% in/{name}", noise(size, 9, 1))
    dwell("run identity '50% in' -o 'été 5%d/'")
    for size, name in enumerate(names, 1):
        assert_same(read_png(f"été 5%d/{name}"), noise(size, 9, 1))


def test_a_folder_of_raw_files():
    Path("in").mkdir()
    STACK[:2].tofile("in/9.bin")
    STACK[2:].tofile("in/10.RAW")
    Path("in/notes.txt").write_bytes(bytes(40))
    assert dwell("run identity in --raw 8x5:u8 -o -").stdout == STACK.tobytes()


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("-o out", {"out/a.PNG", "out/b.tiff", "out/c.001.png"}),
        ("-o deep/er/v1.2/", {"deep/er/v1.2/a.PNG", "deep/er/v1.2/b.tiff", "deep/er/v1.2/c.001.png"}),
        ("-o out/ --format tiff", {"out/a.tif", "out/b.tiff", "out/c.001.tif"}),
        ("-o 100%/my%20data.npy --frames :1", {"100%/my%20data.npy"}),
        ("-o %d/50%_%02d.png", {"%d/50%_00.png", "%d/50%_01.png", "%d/50%_02.png"}),
        ("-o /dev/null", set()),
    ],
)
def test_output_names(options, names):
    write_png("a.PNG", STACK[0])
    tifffile.imwrite("b.tiff", STACK[1])
    write_png("c.001", STACK[2])
    before = set(files())
    dwell(f"run identity a.PNG b.tiff c.001 {options}")
    assert set(files()) - before == names


def test_named_pipes_carry_raw_frames():
    os.mkfifo("out.raw")
    reader = os.open("out.raw", os.O_RDONLY | os.O_NONBLOCK)
    dwell("run identity /dev/stdin --raw 8x5:u8 -o out.raw", input=STACK.tobytes())
    with open(reader, "rb") as pipe:
        assert pipe.read() == STACK.tobytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("identity", ["INPUT"]),
        ("identity stack.npy", ["-o OUTPUT"]),
        ("identity stack.npy --output out.tif", ["NAME=OUTPUT", "goes to -o"]),
        ("identity stack.npy -o a.tif -o b.tif", ["-o"]),
        ("identity stack.npy -o out.tif --fast", ["--fast", "dwell run --help"]),
        ("identity stack.npy -o out.tif --device abacus", ["abacus"]),
        ("identity stack.npy -o out.tif --raw 8x5", ["WxH[xC]:TYPE"]),
        ("identity stack.npy -o out.tif --raw 8x5:u12", ["u8, i8, u16"]),
        ("identity stack.npy -o out.tif --raw 0x5:u8", ["0x5"]),
        ("identity stack.npy -o out.tif --raw 8x5x1025:u8", ["1 to 1024 channels"]),
        ("identity stack.npy -o out.tif --raw 2000000000x2000000000x4:f64", ["too large"]),
        ("identity stack.npy -o out.tif --frames 3", ["START:STOP"]),
        ("identity stack.npy -o out.tif --frames=-2:", ["START:STOP"]),
        ("identity stack.npy -o out.tif --frames ::0", ["START:STOP"]),
        ("identity stack.npy -o out.tif --frames 3:3", ["no frame"]),
        ("identity stack.npy -o out/ --format bmp", ["png, tiff, npy, raw, jpg"]),
        ("identity stack.npy -o out.tif --format npy", ["folder"]),
        ("identity stack.npy -o out.bmp", [".png, .tif, .npy, .raw and .jpg"]),
        ("identity stack.npy -o out.png", ["there are 6", "%04d.png"]),
        ("identity stack.npy -o %d_%d.png", ["one number"]),
        ("identity - -o out.tif", ["standard input", "--raw"]),
        ("identity - --raw 8x5:u8 -o out/", ["pattern"]),
        ("identity stack.npy - --raw 8x5:u8 -o out.tif", ["only input"]),
        ("gausian(2) stack.npy -o out.tif", ["line 1, column 1", "did you mean 'gaussian'"]),
        ("stack.npy identity -o out.tif", ["comes before the inputs"]),
        ("threshold($t) stack.npy -o out.tif", ["--set t=VALUE"]),
        ("threshold($t) stack.npy -o out.tif --set t=1,5", ["t=1,5", "number"]),
        ("threshold($t) stack.npy -o out.tif --set t", ["NAME=VALUE"]),
        ("threshold($t) stack.npy -o out.tif --set t=1 --set t=2", ["twice"]),
        ("threshold($t) stack.npy -o out.tif --set T=1", ["'T'", "(t)"]),
        ("gamma($g) stack.npy -o out.tif --set g=-1", ["-1"]),
        ("map(v-@dark) stack.npy -o out.tif", ["--bind dark=FILE"]),
        ("map(v-@dark) stack.npy -o out.tif --output dark=d.tif", ["'dark'", "outputs"]),
    ],
)
def test_a_wrong_call_is_status_2(line, words):
    refused(f"run {line}", 2, *words)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("camra.dwell stack.npy -o out.tif", ["camra.dwell: No such file"]),
        ("identity missing.png -o out.tif", ["missing.png: No such file"]),
        ("identity empty -o out.tif", ["empty: the folder holds no"]),
        ("identity - --raw 8x5:u8 -o out.tif", ["standard input", "before frame 0"]),
        ("identity stack.npy --frames 6: -o out.tif", ["6 frames"]),
        ("identity stack.npy -o stack.npy/out.tif", ["cannot write stack.npy/out.tif"]),
        ("identity stack.npy -o out/ --format png", ["there are 6", "%04d.png"]),
        ("map(v) stack.npy -o %d.png", ["f32", "write TIFF or NPY", "only to be looked at"]),
        ("convert(i16) stack.npy -o %d.png", ["i16", "write TIFF or NPY", "only if all lie from 0 to 65535"]),
        ("'output f = map(v); identity' stack.npy -o out.tif --output f=%d.png", ["f32"]),
        ("map(v[2]) stack.npy -o out.tif", ["stack.npy", "channel"]),
        ("map(v-@dark) stack.npy -o out.tif --bind dark=missing.tif", ["missing.tif: No such file"]),
        ("map(v-@dark) stack.npy -o out.tif --bind dark=stack.npy", ["6 frames"]),
        ("identity stack.npy -o out.tif --device cuda:99", ["cuda"]),
    ],
)
def test_a_failed_job_is_status_1(line, words):
    Path("empty").mkdir()
    refused(f"run {line}", 1, *words)


def test_auto_says_once_that_it_leaves_a_gpu_unused():
    if launcher() is None:
        pytest.skip("there is no GPU, real or fake")
    line = [*launcher(), "env", "-u", "DWELL_DEVICE", "DWELL_NVRTC=/absent", DWELL, "run", "identity", "stack.npy"]
    line += ["-o", "out.tif", "--quiet"]
    (warning,) = subprocess.run(line, capture_output=True, text=True, check=True).stderr.splitlines()
    assert "nvidia-cuda-nvrtc" in warning
    assert subprocess.run([*line, "--device", "cpu"], capture_output=True, check=True).stderr == b""
