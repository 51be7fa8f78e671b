"""Runs the command under test, and reads and writes its formats with other libraries."""

import csv
import functools
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import png
import pytest
import tifffile

ROOT = Path(__file__).resolve().parents[2]
DWELL = Path(os.environ.get("DWELL_COMMAND", ROOT / "build/release/bin/dwell")).resolve()
MAKE_CLIP = Path(os.environ.get("DWELL_MAKE_CLIP", DWELL.with_name("make_clip"))).resolve()
DATA = Path(os.environ.get("DWELL_TEST_DATA", ROOT.parent / "shared/data")).resolve()
CAMERA = ROOT / "examples/camera.dwell"
TYPES = {"u8": "u1", "u16": "<u2", "i16": "<i2", "i32": "<i4", "u32": "<u4", "f32": "<f4", "f64": "<f8"}
TYPES |= {"i8": "i1", "f16": "<f2", "i64": "<i8"}
PATIENCE = 120  # seconds, after which a job counts as hung

# A child's peak starts at its parent's size, so a bare interpreter, smaller than any job here, is the parent.
METER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""
METERED = [sys.executable, "-IS", "-c", METER, str(DWELL)]

needs_data = pytest.mark.skipif(not (DATA / "expected.tsv").exists(), reason="no sample files; set DWELL_TEST_DATA")
needs_video = pytest.mark.skipif(
    not (DWELL.parent.parent / "lib/dwell/video.so").exists() or not shutil.which("ffmpeg"),
    reason="no FFmpeg; 'scripts/setup build ffmpeg' installs it",
)


def dwell(line, *more, status=0, **options):
    """Runs `dwell LINE MORE...` and checks its exit status. stdout is bytes; stderr is text."""
    options.setdefault("stdout", subprocess.PIPE)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([DWELL, *shlex.split(line), *more], stderr=subprocess.PIPE, timeout=PATIENCE, **options)
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == status, done.stderr
    return done


def ffmpeg(line: str, data: bytes = b"") -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", *shlex.split(line)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def measured(line):
    """The exit status of `dwell LINE`, its messages, and its peak memory in kilobytes."""
    done = subprocess.run([*METERED, *shlex.split(line)], capture_output=True, text=True, timeout=PATIENCE)
    message, _, kilobytes = done.stderr.rstrip().rpartition("\n")
    return done.returncode, message, int(kilobytes)


@functools.cache
def launcher():
    for prefix in ([], [DWELL.with_name("on_fake_gpu")]):
        if all(path.exists() for path in prefix):
            line = [*prefix, DWELL, "explain", "identity", "-", "--raw", "1x1:u8", "--device", "cuda"]
            if subprocess.run(line, capture_output=True, stdin=subprocess.DEVNULL).returncode == 0:
                return prefix
    return None


def on_gpu(line, cache=None, **options):
    """The fake GPU's launcher gives each run an empty cache, unless `cache` names a folder."""
    if launcher() is None:
        pytest.skip("there is no GPU, real or fake")
    settings = ["env", f"DWELL_CACHE_DIR={os.path.abspath(cache)}"] if cache else []
    command = [*launcher(), *settings, DWELL, *shlex.split(line), "--device", "cuda"]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def threads(count):
    """An environment with that many threads for the codecs and the CPU."""
    return {**os.environ, "DWELL_THREADS": str(count)}


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.005)


def with_empty_disk(folder, size, script):
    """The start of a command line: it runs `script` with a small file system over `folder`, which only it sees."""
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={size} none {folder}"
    if subprocess.run([*start, mount], capture_output=True).returncode != 0:
        pytest.skip("this user cannot have a mount namespace")
    return [*start, f"{mount} || exit\n{script}", "sh"]


def traced(calls, command):
    """The successful system calls of these kinds, with the paths of their descriptors."""
    trace = ["strace", "--follow-forks", "--decode-fds=path", "--successful-only", "--output=calls"]
    if not shutil.which("strace") or subprocess.run([*trace, "true"]).returncode != 0:
        pytest.skip("strace is missing, or may not trace")
    subprocess.run([*trace, f"--trace={calls}", *command], check=True, timeout=PATIENCE)
    return Path("calls").read_text().splitlines()


def files():
    """Every file under the current folder, hidden ones too, with its content."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line, status, *words, **options):
    """Checks that a call fails, says `words`, and leaves every file as it was."""
    before = files()
    message = dwell(line, status=status, **options).stderr
    for word in words:
        assert word in message
    assert files() == before


def load(path, *more):
    """A file as dwell reads it: an array of frames, height, width, channels."""
    info = json.loads(dwell("info --json", path, *more).stdout)
    samples = np.frombuffer(dwell("run identity -o -", path, *more).stdout, TYPES[info["type"]])
    return samples.reshape(info["frames"], info["height"], info["width"], info["channels"])


def noise(*shape, dtype="u1", seed=0):
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 1e3, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, endpoint=True).astype(dtype)


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(actual, expected)


def write_png(path, image, **options):
    """`image` is height, width and perhaps channels. `options` replace what follows from it."""
    height, width, channels = np.atleast_3d(image).shape
    options = {"greyscale": channels < 3, "alpha": channels % 2 == 0, "bitdepth": 8 * image.itemsize, **options}
    Path(path).parent.mkdir(exist_ok=True)
    with open(path, "wb") as file:
        png.Writer(width, height, **options).write(file, image.reshape(height, -1).tolist())


def read_png(path):
    width, height, rows, info = png.Reader(bytes=Path(path).read_bytes()).read()
    return np.array(list(rows), f"u{info['bitdepth'] // 8}").reshape(height, width, info["planes"])


def read_csv(data):
    """The records of a file, or of bytes, as dictionaries of text."""
    data = data if isinstance(data, bytes) else Path(data).read_bytes()
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def read_jsonl(data):
    """The same for JSON Lines, without Python's tolerance of NaN and Infinity."""
    data = data if isinstance(data, bytes) else Path(data).read_bytes()
    return [json.loads(line.decode(), parse_constant=pytest.fail) for line in data.splitlines()]


def damage_page(path, page):
    """Spoils one page of a compressed TIFF."""
    with tifffile.TiffFile(path) as tiff:
        offset = tiff.pages[page].dataoffsets[0]
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(bytes(100))


def cut(path, count):
    """Takes `count` bytes off the end of a file."""
    os.truncate(path, os.path.getsize(path) - count)
