"""`dwell run` has several frames under way, and gives what one frame at a time would."""

import os
import resource
import select
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import (
    DWELL,
    PATIENCE,
    assert_same,
    cut,
    damage_page,
    dwell,
    noise,
    read_png,
    refused,
    threads,
    wait_until,
    write_png,
)

FRAMES = noise(40, 24, 32)
LIVE = noise(10, 256, 512)  # large enough for a job to start threads
TWO_OUTPUTS = "'output negative = map(255 - v, type=u8); identity'"


@contextmanager
def live(line, pipeline="identity", **options):
    """A job on a stream that stays open."""
    command = [DWELL, "run", pipeline, "-", "--raw", "512x256:u8", *line.split()]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, **options) as job:
        try:
            yield job
        finally:
            job.kill()


def send(job, data):
    job.stdin.write(data)
    job.stdin.flush()


@pytest.mark.parametrize("count", [1, 3, 16])
def test_order_is_kept_when_frames_take_unequal_times(count):
    # The large ones are slow to decode, and go past the feed.
    images = [noise(300, 400, seed=n) if n % 7 == 0 else frame for n, frame in enumerate(FRAMES)]
    for number, image in enumerate(images):
        write_png(f"in/{number}.png", image)
    dwell(f"run {TWO_OUTPUTS} in -o out.tif --output negative=out", env=threads(count))
    with tifffile.TiffFile("out.tif") as tiff:
        for number, (page, image) in enumerate(zip(tiff.pages, images, strict=True)):
            assert_same(page.asarray(), image)
            assert_same(read_png(f"out/{number}.png").squeeze(), ~image)


def test_the_pages_of_a_tiff_are_decoded_at_once():
    with tifffile.TiffWriter("in.tif") as tiff:
        for number, frame in enumerate(FRAMES):
            tiff.write(frame[: 24 - number % 3], compression="zlib")
    dwell("run identity in.tif --frames 1::2 -o out/%d.npy", env=threads(8))
    assert len(os.listdir("out")) == 20
    for number in range(1, 40, 2):
        assert_same(np.load(f"out/{number}.npy"), FRAMES[number, : 24 - number % 3])


def test_bad_files_are_named_in_order_and_the_outputs_stay_in_step():
    bad = [0, 5, 6, 7, 22, 39]
    for number, frame in enumerate(FRAMES):
        write_png(f"in/{number}.png", frame)
    for number in bad:
        cut(f"in/{number}.png", 200)
    done = dwell(f"run {TWO_OUTPUTS} in -o - --output negative=negative.npy", status=1, env=threads(8))
    assert done.stderr.splitlines()[:-1] == [f"dwell: in/{number}.png: the file is cut short" for number in bad]
    good = np.delete(FRAMES, bad, axis=0)
    assert done.stdout == good.tobytes()
    assert_same(np.load("negative.npy"), ~good)


def test_frames_read_ahead_of_a_damaged_page_are_dropped():
    tifffile.imwrite("bad.tif", FRAMES, compression="zlib")
    damage_page("bad.tif", 9)
    np.save("good.npy", FRAMES[:2])
    done = dwell("run identity bad.tif good.npy -o out/%02d.png", status=1, env=threads(8))
    assert "bad.tif: after 9 frames" in done.stderr
    assert sorted(os.listdir("out")) == [f"{number:02}.png" for number in [*range(9), 40, 41]]


def test_no_file_appears_after_one_that_cannot_be_written():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    for number, frame in enumerate(FRAMES):
        write_png(f"in/{number}.png", noise(200, 200) if number == 11 else frame)
    done = dwell("run identity in -o out/%02d.png --device cpu", status=1, env=threads(8), preexec_fn=limit_file_size)
    assert done.stderr == "dwell: cannot write out/11.png: File too large\n"
    assert sorted(os.listdir("out")) == [f"{number:02}.png" for number in range(11)]


def test_a_stream_that_breaks_off_keeps_the_frames_under_way():
    line = f"run {TWO_OUTPUTS} - --raw 512x256:u8 --frames 1::2 -o - --output negative=negative.npy"
    done = dwell(line, status=1, input=LIVE.tobytes()[:-1])
    assert "the stream ended after 9 frames" in done.stderr
    assert done.stdout == LIVE[1:9:2].tobytes()
    assert_same(np.load("negative.npy"), ~LIVE[1:9:2])


def test_a_live_frame_is_written_before_the_next_comes():
    with live("-o -") as job:
        for frame in LIVE:
            send(job, frame.tobytes())
            assert select.select([job.stdout], [], [], PATIENCE)[0]
            assert job.stdout.read(frame.size) == frame.tobytes()
        job.stdin.close()
        assert job.wait(PATIENCE) == 0


def test_a_live_frame_gets_its_file_before_the_next_comes():
    with live("-o %d.png") as job:
        for number, frame in enumerate(LIVE[:6]):
            send(job, frame.tobytes())
            wait_until(Path(f"{number}.png").exists)
            assert_same(read_png(f"{number}.png").squeeze(), frame)


def test_a_job_that_waits_for_a_frame_sleeps():
    def wakings():
        texts = [(task / "status").read_text() for task in Path(f"/proc/{job.pid}/task").iterdir()]
        asleep = all("State:\tS" in text for text in texts)
        return asleep and [line for text in texts for line in text.splitlines() if "ctxt_switches" in line]

    def nothing_stirs():
        before = wakings()
        time.sleep(0.2)
        return before and wakings() == before

    with live("-o - --device cpu") as job:
        send(job, LIVE[0].tobytes())
        assert job.stdout.read(LIVE[0].size)
        wait_until(nothing_stirs)


@pytest.mark.parametrize("output", ["-", "out.raw", "%d.png"])
def test_a_failed_write_ends_a_job_that_waits_for_its_input(output):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with live(f"-o {output} --device cpu", preexec_fn=limit_file_size) as job:
        job.stdout.close()
        send(job, LIVE[0].tobytes() + bytes(10))
        assert job.wait(PATIENCE) == 1
        assert job.stderr.read().decode().startswith("dwell: cannot write ")
    assert os.listdir() == []


def test_a_result_that_does_not_fit_ends_a_job_that_waits_for_its_input():
    with live("-o %d.png", pipeline="convert(f32)") as job:
        send(job, LIVE[0].tobytes())
        assert job.wait(PATIENCE) == 1
        assert b"the result is f32" in job.stderr.read()


@pytest.mark.parametrize("count", ["0", "many"])
def test_a_wrong_thread_count_is_refused(count):
    np.save("in.npy", FRAMES)
    refused("run identity in.npy -o out.npy", 2, "DWELL_THREADS", env=threads(count))
