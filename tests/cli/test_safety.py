"""`dwell run` loses no data: inputs stay, outputs are whole, and one bad file does not stop a batch."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import (
    DWELL,
    PATIENCE,
    assert_same,
    cut,
    dwell,
    files,
    noise,
    read_png,
    refused,
    threads,
    with_empty_disk,
    write_png,
)

FRAMES = noise(3, 40, 50)
FINDS_LIBRARY = {**os.environ, "LD_LIBRARY_PATH": str(DWELL.parents[1] / "lib")}  # also without /proc


@pytest.fixture(autouse=True)
def three_pictures(in_empty_folder):
    for number, frame in enumerate(FRAMES):
        write_png(f"in/{number}.png", frame)


@pytest.mark.parametrize(
    "line",
    [
        "identity in/0.png -o in/0.png",
        "identity in/0.png -o in/../in/./0.png",
        "identity in/0.png -o soft.png",
        "identity soft.png -o in/0.png",
        "identity in/0.png -o hard.png",
        "identity in -o in",
        "identity in -o linked/",
        "identity in -o linked/%d.png",
        "identity in/1.png in/2.png -o in/%d.png",
        "identity in/1.png in/0.png --frames :1 -o in/0.png",
        "map(@dark,type=u8) in/1.png --bind dark=in/0.png -o in/0.png",
        "'output m = identity; identity' in/0.png -o out.png --output m=in/0.png",
    ],
)
def test_an_input_is_never_overwritten(line):
    os.symlink("in/0.png", "soft.png")
    os.link("in/0.png", "hard.png")
    os.symlink("in", "linked")
    refused(f"run {line}", 2, "would overwrite the input")


def test_redirected_streams_are_protected_too():
    FRAMES.tofile("clip.raw")
    with open("clip.raw", "r+b") as clip:
        refused("run identity - --raw 50x40:u8 -o clip.raw", 2, "would overwrite", stdin=clip)
        refused("run identity clip.raw --raw 50x40:u8 -o -", 2, "would overwrite", stdout=clip)


def test_a_pattern_may_share_a_folder_with_the_inputs():
    dwell("run identity in -o in/%02d.png")
    assert_same(read_png("in/02.png").squeeze(), FRAMES[2])


def test_two_inputs_never_share_an_output():
    write_png("other/1.png", FRAMES[0])
    tifffile.imwrite("1.tif", FRAMES[0])
    refused("run identity in other -o out", 2, "in/1.png", "other/1.png", "both be written to out/1.png")
    refused("run identity in 1.tif -o out --format npy", 2, "both be written to out/1.npy")


@pytest.mark.parametrize(
    ("first", "second"),
    [("a.tif", "./a.tif"), ("out", "out/"), ("-", "-"), ("%d.tif", "%03d.tif"), ("%d.tif", "1.tif"), ("o", "o/%d.png")],
)
def test_two_outputs_never_share_a_file(first, second):
    refused(f"run 'output m = identity; identity' in -o {first} --output m={second}", 2, "would both be written")


@pytest.mark.parametrize("output", ["out", "out/%d.png"])
@pytest.mark.parametrize("lost", [500, 2080])
def test_a_bad_file_is_named_and_the_rest_are_done(output, lost):
    cut("in/1.png", lost)
    message = dwell(f"run identity in -o {output}", status=1).stderr
    assert "in/1.png: the file is cut short" in message
    assert message.endswith("1 of 3 inputs failed\n")
    assert sorted(os.listdir("out")) == ["0.png", "2.png"]
    assert_same(read_png("out/2.png").squeeze(), FRAMES[2])


def test_a_frame_of_another_shape_is_kept_out_of_a_stack():
    write_png("in/1.png", noise(7, 9))
    message = dwell("run identity in -o out.npy", status=1).stderr
    assert "in/1.png: the result is 9x7:u8, but the NPY output holds frames of 50x40:u8" in message
    assert_same(np.load("out.npy"), FRAMES[::2])


def test_a_stack_that_is_damaged_part_way_gives_no_file_of_its_own():
    tifffile.imwrite("bad.tif", FRAMES, photometric="minisblack", compression="zlib")
    with tifffile.TiffFile("bad.tif") as tiff:
        offset = tiff.pages[2].dataoffsets[0]
    with open("bad.tif", "r+b") as file:
        file.seek(offset)
        file.write(bytes(100))
    refused("run identity bad.tif -o out.npy", 1, "bad.tif: after 2 frames")
    dwell("run identity bad.tif in/0.png -o out", status=1)
    assert os.listdir("out") == ["0.png"]


def test_a_stream_that_breaks_off_keeps_its_whole_frames():
    message = dwell("run identity - --raw 50x40:u8 -o out.npy", status=1, input=FRAMES.tobytes()[:-300]).stderr
    assert "after 2 frames and 1700 bytes, but a frame of 50x40:u8 is 2000 bytes" in message
    assert_same(np.load("out.npy"), FRAMES[:2])


def test_a_stream_of_frames_does_not_fit_one_png():
    refused("run identity - --raw 50x40:u8 -o out.png", 2, "PNG holds one frame", input=FRAMES.tobytes())


@pytest.mark.parametrize("name", ["out.png", "out.tif", "out.npy", "out.raw"])
def test_a_failed_write_leaves_the_older_file(name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    Path(name).write_text("older")
    line = f"run identity in/0.png -o {name} --device cpu"
    refused(line, 1, f"cannot write {name}: File too large", preexec_fn=limit_file_size)


def test_a_closed_pipe_is_a_failed_job():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        refused("run identity in -o -", 1, "cannot write standard output: Broken pipe", stdout=pipe)


def heed_signals():
    """A job in the background, or under nohup, starts with some ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("nameless", [True, False])
def test_a_killed_job_leaves_the_older_file(stop, nameless):
    Path("out.tif").write_text("older")
    Path("clip.raw").write_bytes(bytes(4 << 20))
    before = files()
    line = [DWELL, "run", "output m = identity; identity", "clip.raw", "--raw", "512x512:u8", "-o", "out.tif"]
    line += ["--output", "m=-"]
    if not nameless:
        line = with_empty_disk("/proc", "4k", 'exec "$@"') + line  # dwell then names its file at once, as on NFS
    with subprocess.Popen(line, stdout=subprocess.PIPE, preexec_fn=heed_signals, env=FINDS_LIBRARY) as job:
        job.stdout.read(1)  # a frame has been written, and the pipe holds the job back
        assert nameless or any(name.endswith(".part") for name in files())
        job.send_signal(stop)
        assert job.wait() == -stop
    assert {name: data for name, data in files().items() if stop != signal.SIGKILL or ".part" not in name} == before


def test_a_full_disk_keeps_the_finished_files_and_a_rerun_does_the_rest():
    stack = noise(6, 200, 200)
    np.save("in.npy", stack)
    Path("disk").mkdir()
    script = """
        "$@" && exit 9
        ls -A disk
        mount -o remount,size=1m disk && "$@" --resume && cp -r disk out
    """
    line = [*with_empty_disk("disk", "100k", script), DWELL, "run", "identity", "in.npy", "-o", "disk/%d.tif"]
    done = subprocess.run(line, capture_output=True, text=True, env=threads(1))
    assert done.returncode == 0, done.stderr
    assert ".tif: No space left on device" in done.stderr
    kept = done.stdout.split()
    assert kept in (["0.tif"], ["0.tif", "1.tif"], [])  # frames that are under way take room too
    assert f"skipping {len(kept)} finished" in done.stderr
    assert_same(np.stack([tifffile.imread(f"out/{number}.tif") for number in range(6)]), stack)


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&- 2>&-", "<&- >&- 2>&-", "2>&1 | true"])
def test_a_failing_standard_error_harms_no_output(redirection):
    cut("in/1.png", 500)
    Path("in/notes.txt").write_text("gets a note")
    script = f'set -o pipefail; "$0" run identity in -o out.npy {redirection}'
    assert subprocess.run(["bash", "-c", script, DWELL], timeout=PATIENCE).returncode == 1
    assert_same(np.load("out.npy"), FRAMES[::2])


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_a_closed_standard_output_takes_no_frames(output):
    line = f"run 'output m = identity; identity' in -o out.npy --output m={output}"
    refused(line, 1, "cannot write", preexec_fn=lambda: os.close(1))


def test_a_full_device_is_a_failed_job():
    refused("run identity in -o /dev/full", 1, "cannot write /dev/full: No space left on device")


def test_replacing_an_output_keeps_its_mode_and_follows_a_link():
    Path("real.png").write_text("older")
    os.chmod("real.png", 0o600)
    os.symlink("real.png", "link.png")
    dwell("run identity in/0.png -o link.png")
    assert os.path.islink("link.png")
    assert os.stat("real.png").st_mode & 0o777 == 0o600
    assert_same(read_png("real.png").squeeze(), FRAMES[0])


@pytest.mark.parametrize(("frames", "status"), [("0:", 1), ("0:63", 0)])
def test_a_recording_that_grows_while_it_is_read_is_not_called_done(frames, status):
    frame = 1 << 20
    Path("clip.raw").write_bytes(bytes(64 * frame))
    line = [DWELL, "run", "identity", "clip.raw", "--raw", "1024x1024:u8", "--frames", frames, "-o", "-"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdout.read(1)  # the job has begun, and the pipe holds it back
        os.truncate("clip.raw", 65 * frame)
        message = job.communicate(timeout=PATIENCE)[1].decode()
    assert job.returncode == status
    assert ("clip.raw: after 63 frames: the file is still being written" in message) == (status == 1)


def test_an_unreadable_file_without_a_known_extension_is_not_passed_over():
    write_png("scans/scan.001", noise(5, 6))
    os.symlink("unmounted/scan.002", "scans/scan.002")
    assert "scans/scan.002: No such file" in dwell("run identity scans -o all.tif --quiet", status=1).stderr


@pytest.mark.parametrize("output", ["scans/1.png", "scans/", "link/1.png", "link/", "link/%d.png"])
def test_a_way_through_a_missing_folder_overwrites_no_input(output):
    write_png("scans/1.png", noise(5, 6))
    os.symlink("scans", "link")
    refused(f"run flip(both) scans -o missing/../{output}", 2, "would overwrite the input")


def test_a_way_through_a_missing_folder_replaces_no_pipe():
    write_png("one.png", noise(5, 6))
    os.mkfifo("pipe.raw")
    refused("run identity one.png -o missing/../pipe.raw", 1, "a pipe or a device")
