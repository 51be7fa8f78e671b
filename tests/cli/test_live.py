"""A live stream cannot be read again, so whatever ends the job, its whole frames are kept."""

import fcntl
import os
import resource
import signal
import subprocess
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import (
    DWELL,
    PATIENCE,
    assert_same,
    dwell,
    noise,
    on_gpu,
    read_csv,
    read_jsonl,
    wait_until,
    with_empty_disk,
)

SMALL = noise(30, 9, 11)
LARGE = noise(9, 300, 501)  # enough for threads and a feed
OUTPUTS = ["out.tif", "out.npy", "out.raw", "%d.tif", "out.csv", "out.jsonl"]


def arguments(output, frames):
    pipeline = "maximum" if output.endswith(("csv", "jsonl")) else "identity"
    return ["run", pipeline, "-", "--raw", "{2}x{1}:u8".format(*frames.shape), "-o", output]


def frames_kept(output, frames):
    """How many the output holds, after checking that they are the first of `frames`."""
    if output.endswith(("csv", "jsonl")):
        records = (read_csv if output.endswith("csv") else read_jsonl)(output)
        assert [int(record["result"]) for record in records] == frames.max((1, 2))[: len(records)].tolist()
        assert Path(output).read_bytes().endswith(b"\n")
        return len(records)
    if "%" in output:
        held = np.stack([tifffile.imread(output % n) for n in range(len(list(Path(output).parent.glob("*.tif"))))])
    elif output.endswith("tif"):
        with tifffile.TiffFile(output) as tiff:
            held = np.stack([page.asarray() for page in tiff.pages])
    else:
        held = np.load(output) if output.endswith("npy") else np.fromfile(output, "u1")
    held = held.reshape(-1, *frames.shape[1:])
    assert_same(held, frames[: len(held)])
    return len(held)


@contextmanager
def recording(line, frames, ignored=()):
    """A job that has taken the first frame, and been sent the rest and half of another."""

    def set_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([DWELL, *line, "--device", "cpu"], preexec_fn=set_signals, **pipes) as job:
        try:
            job.stdin.write(frames[0].tobytes())
            job.stdin.flush()
            wait_until(lambda: unread_bytes(job.stdin) == 0)
            job.stdin.write(frames[1:].tobytes() + bytes(frames[0].size // 2))
            job.stdin.flush()
            yield job
        finally:
            job.kill()


def unread_bytes(pipe):
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), "little")


def stopped(job, number=signal.SIGINT):
    job.send_signal(number)
    assert job.wait(PATIENCE) == -number
    return job.stderr.read().decode()


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize(
    ("frames", "number"), [(SMALL, signal.SIGINT), (LARGE, signal.SIGTERM), (SMALL, signal.SIGHUP)]
)
def test_a_signal_keeps_every_frame_that_was_sent(output, frames, number):
    with recording([*arguments(output, frames), "--quiet"], frames) as job:
        assert stopped(job, number) == f"dwell: {output}: kept {len(frames)} frames\n"
    assert frames_kept(output, frames) == len(frames)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("frames", [SMALL, LARGE])
def test_a_signal_keeps_the_last_result(frames):
    with recording(["run", "running_max", *arguments("max.npy", frames)[2:], "--last"], frames) as job:
        assert f"max.npy: kept the last of {len(frames)} frames" in stopped(job)
    assert_same(np.load("max.npy"), frames.max(0))


def test_a_failed_output_does_not_take_the_last_result_from_the_others():
    line = "run 'output most = running_max; identity' - --raw 11x9:u8 --last -o /dev/full --output most=max.npy"
    assert "/dev/full: kept 0 frames" in dwell(line, status=1, input=SMALL.tobytes()).stderr
    assert_same(np.load("max.npy"), SMALL.max(0))


def test_more_signals_lose_nothing():
    with recording(arguments("out.tif", LARGE), LARGE) as job:
        for _ in range(20):
            job.send_signal(signal.SIGINT)
        stopped(job)
    assert frames_kept("out.tif", LARGE) == len(LARGE)


def test_a_signal_ends_a_job_whose_sender_goes_on():
    with subprocess.Popen([DWELL, *arguments("-", SMALL)], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job:
        with subprocess.Popen(["cat", "/dev/zero"], stdout=job.stdin):
            job.stdin.close()
            job.stdout.read(1)
            job.terminate()
            assert (1 + len(job.stdout.read())) % SMALL[0].size == 0
        assert job.wait(PATIENCE) == -signal.SIGTERM


def test_a_signal_that_the_parent_ignores_ends_nothing():
    with recording(arguments("out.npy", SMALL), SMALL[:5], ignored=[signal.SIGHUP]) as job:
        job.send_signal(signal.SIGHUP)
        job.stdin.write(bytes(SMALL[0].size - SMALL[0].size // 2))
        job.stdin.close()
        assert job.wait(PATIENCE) == 0
    assert len(np.load("out.npy")) == 6


def with_viewer(frames):
    return ["run", "output view = identity; identity", *arguments("out.tif", frames)[2:], "--output", "view=-"]


def test_a_viewer_that_hangs_does_not_hold_the_frames_back():
    with recording(with_viewer(LARGE), LARGE) as job:
        assert "cannot write standard output: nothing reads it" in stopped(job)
    assert frames_kept("out.tif", LARGE) >= (1 << 20) // LARGE[0].size


def test_a_viewer_that_quits_leaves_the_other_outputs_their_frames():
    with recording(with_viewer(SMALL), SMALL) as job:
        job.stdout.read(SMALL.size)
        job.stdout.close()
        with suppress(BrokenPipeError):
            job.stdin.write(bytes(SMALL[0].size))
            job.stdin.flush()
        assert job.wait(PATIENCE) == 1
        assert "out.tif: kept 31 frames" in job.stderr.read().decode()
    assert_same(tifffile.imread("out.tif", key=range(30)), SMALL)


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_full_disk_keeps_the_frames_that_fit(output):
    frames = noise(6000, 9, 11) if output.endswith(("csv", "jsonl")) else noise(60, 49, 51)
    Path("disk").mkdir()
    line = [*with_empty_disk("disk", "64k", '"$@"; status=$?; cp -r disk copy; exit $status'), DWELL]
    done = subprocess.run([*line, *arguments(f"disk/{output}", frames)], input=frames.tobytes(), capture_output=True)
    assert done.returncode == 1
    assert b"No space left on device" in done.stderr
    count = frames_kept(f"copy/{output}", frames)
    assert f"kept {count} frames\n".encode() in done.stderr
    assert "%" in output or os.path.getsize(f"copy/{output}") > 60_000


def test_a_tiff_gives_up_only_the_frames_that_its_directories_need():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGE.size + 100, LARGE.size + 100))

    done = dwell("", *arguments("out.tif", LARGE), status=1, input=LARGE.tobytes(), preexec_fn=limit_file_size)
    assert done.stderr == "dwell: cannot write out.tif: File too large\ndwell: out.tif: kept 8 frames\n"
    assert frames_kept("out.tif", LARGE) == 8


def test_a_lost_device_keeps_the_frames_before():
    Path("copy.cu").write_text(
        """__global__ void copy(const unsigned char* in, unsigned char* out, int width, int height) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          if (in[0] == 255 && in[1] == 255) __trap();
          if (x < width && y < height) out[y * width + x] = in[y * width + x];
        }"""
    )
    frames = SMALL.copy()
    frames[5] = 255
    frames.tofile("in.raw")
    with open("in.raw", "rb") as stream:
        done = on_gpu("run 'kernel(copy)' - --raw 11x9:u8 --kernel copy=copy.cu -o out.tif", stdin=stream)
    assert (done.returncode, "out.tif: kept 5 frames" in done.stderr) == (1, True), done.stderr
    assert frames_kept("out.tif", frames) == 5
