"""`--resume` skips what is finished, and ends with the files that one whole run gives."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import DWELL, PATIENCE, assert_same, cut, dwell, files, noise, refused, wait_until

STACKS = noise(3, 4, 5, 6)


@pytest.fixture(autouse=True)
def three_stacks(in_empty_folder):
    Path("in").mkdir()
    for name, stack in zip("abc", STACKS, strict=True):
        np.save(f"in/{name}.npy", stack)


def inodes():
    return {name: os.stat(name).st_ino for name in files()}


def resume(line, status=0):
    """The frames that are skipped, and the files that are written."""
    before = inodes()
    message = dwell(f"run {line} --resume", status=status).stderr
    written = {name for name, inode in inodes().items() if before.get(name) != inode}
    return int(re.search(r"skipping (\d+) finished", message)[1]), written


def numbered(first):
    return {f"out/{number}.png" for number in range(first, 12)}


ALL = {"out/a.npy", "out/b.npy", "out/c.npy"}


@pytest.mark.parametrize(
    ("line", "lost", "skipped", "written"),
    [
        ("identity in -o out/", [], 12, set()),
        ("identity in -o out/", ["out/b.npy"], 8, {"out/b.npy"}),
        ("identity in -o out/%d.png", numbered(6), 6, numbered(6)),
        ("identity in -o out/%d.png", ["out/9.png"], 9, numbered(9)),
        ("identity in --frames 1::2 -o out/%d.png", ["out/11.png"], 5, {"out/11.png"}),
        ("mean in -o out/ --format csv", ["out/c.csv"], 8, {"out/c.csv"}),
        ("identity in/a.npy -o one.tif", [], 4, set()),
        ("identity in -o all.tif", [], 0, {"all.tif"}),
        ("'output m = mean; identity' in -o out/ --output m=m.csv", ["m.csv"], 0, {"m.csv", *ALL}),
        (
            "'output m = flip(both); identity' in -o out/%d.png --output m=m/",
            ["out/10.png"],
            8,
            {"m/c.npy", *numbered(8)},
        ),
        ("running_max in -o out/%d.png", numbered(6), 0, numbered(0)),
        ("running_max in -o out/%d.png", [], 12, set()),
        ("PREVIOUS in -o out/", ["out/c.npy"], 0, ALL),
        ("running_max in --per-file -o out/%d.png", numbered(6), 4, numbered(4)),
        ("running_max in --last -o out/", ["out/b.npy"], 8, {"out/b.npy"}),
        ("'identity # not the previous one' in -o out/", ["out/b.npy"], 8, {"out/b.npy"}),
    ],
)
def test_a_resumed_job_ends_as_a_whole_one_does(line, lost, skipped, written):
    assert resume(line)[0] == 0
    whole = files()
    for name in lost:
        os.remove(name)
    assert resume(line) == (skipped, written)
    assert files() == whole


def test_every_operator_that_remembers_frames_gets_them_all():
    refusals = 0
    for name in re.findall(r"^\w+", dwell("ops").stdout.decode(), re.MULTILINE):
        message = dwell(f"explain 'repeat(2) {{ {name} | no_such_stage }}' in/a.npy", status=2).stderr
        if "from frame to frame" in message:
            refusals += 1
            dwell(f"run {name} in -o out/")
            os.remove("out/c.npy")
            assert resume(f"{name} in -o out/")[0] == 0
    assert refusals >= 5


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("identity in -o out/", "'flip(both)' in -o out/"),
        ("'map(v * $g)' in --set g=1 -o out/", "'map(v * $g)' in --set g=2 -o out/"),
        ("'map(v - @d)' in --bind d=0.npy -o out/", "'map(v - @d)' in --bind d=1.npy -o out/"),
        ("identity a.raw --raw 6x5:u8 -o out/a.npy", "identity a.raw --raw 5x6:u8 -o out/a.npy"),
        ("identity in --frames ::2 -o out/", "identity in --frames 1::2 -o out/"),
        ("running_max in/a.npy -o out/a.npy", "running_max in/a.npy --last -o out/a.npy"),
        ("running_max in -o out/", "running_max in --per-file -o out/"),
        ("running_max in/a.npy in/b.npy -o out/", "running_max in/b.npy in/a.npy -o out/"),
        ("identity in/a.npy in/b.npy -o out/%d.png", "identity in/b.npy in/a.npy -o out/%d.png"),
        ("mean in -o out/ --format csv", "mean in/b.npy -o out/ --format csv"),
        ("identity in -o out/all.npy", "identity in/c.npy -o out/all.npy"),
        ("identity in/a.npy -o out/1%d.png", "identity in -o out/%d.png"),
        ("'output m = flip(both); identity' in -o out/", "'output m = flip(both); identity' in --output m=out/"),
    ],
)
def test_the_files_of_another_command_are_not_finished(first, second):
    STACKS[0].tofile("a.raw")
    for number in range(2):
        np.save(f"{number}.npy", STACKS[number, 0])
    dwell(f"run {second}")
    dwell(f"run {first}")
    dwell(f"run {second} --resume")
    resumed = files()
    dwell(f"run {second}")
    assert files() == resumed
    assert resume(second)[1] == set()


def test_a_pipeline_file_counts_by_its_text():
    Path("p.dwell").write_text("identity")
    dwell("run p.dwell in -o out/")
    assert resume("identity in -o out/") == (12, set())
    Path("p.dwell").write_text("flip(both)")
    os.utime("p.dwell", (0, 0))
    assert resume("p.dwell in -o out/") == (0, ALL)


def change_a_byte(path):
    """Leaves the size and the date as they were."""
    before = os.stat(path)
    with open(path, "r+b") as file:
        file.seek(130)
        file.write(bytes([~Path(path).read_bytes()[130] & 255]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        lambda: os.truncate("out/b.npy", 0),
        lambda: cut("out/b.npy", 1),
        lambda: change_a_byte("out/b.npy"),
        lambda: shutil.copy2("out/a.npy", "out/b.npy"),
        lambda: change_a_byte("in/b.npy"),
        lambda: shutil.copy2("in/a.npy", "in/b.npy"),
    ],
)
def test_a_file_that_has_changed_or_whose_input_has_is_not_finished(change):
    dwell("run identity in -o out/")
    change()
    assert resume("identity in -o out/") == (8, {"out/b.npy"})


@pytest.mark.parametrize("move", [os.rename, os.symlink])
def test_an_older_folder_that_takes_the_place_of_the_inputs_is_done(move):
    Path("older").mkdir()
    for name, stack in zip("abc", ~STACKS, strict=True):
        np.save(f"older/{name}.npy", stack)
    dwell("run identity in -o out/")
    os.rename("in", "gone")
    move("older", "in")
    assert resume("identity in -o out/") == (0, ALL)


def test_an_input_that_is_replaced_while_it_is_read_is_done_again():
    large = noise(4, 1024, 1024)
    np.save("in/a.npy", large)
    np.save("other.npy", ~large)
    line = ["run", "output m = identity; identity", "in/a.npy", "-o", "out/"]
    with subprocess.Popen([DWELL, *line, "--output", "m=-"], stdout=subprocess.PIPE) as job:
        job.stdout.read(1)  # the job has begun, and the pipe holds it back
        os.rename("other.npy", "in/a.npy")
        job.communicate(timeout=PATIENCE)
    dwell("", *line, "--resume")
    assert_same(np.load("out/a.npy"), ~large)


def test_a_job_that_was_killed_keeps_what_it_finished(monkeypatch, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("DWELL_CACHE_DIR", str(cache))
    for name, frames in zip("abc", [2, 2, 64], strict=True):
        np.save(f"in/{name}.npy", noise(frames, 256, 256))
    line = ["run", "output m = identity; identity", "in", "-o", "out/"]
    with subprocess.Popen([DWELL, *line, "--output", "m=-"], stdout=subprocess.PIPE) as job:
        wait_until(lambda: sum(len(path.read_text().split()) for path in cache.glob("finished/*")) == 2)
        job.kill()
    assert "skipping 4 finished" in dwell("", *line, "--resume").stderr


def test_a_damaged_or_missing_record_costs_only_the_work(monkeypatch, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("DWELL_CACHE_DIR", str(cache))
    dwell("run identity in -o out/")
    (journal,) = cache.glob("finished/*")
    cut(journal, 5)
    assert resume("identity in -o out/")[0] == 8
    journal.write_bytes(noise(1000).tobytes())
    assert resume("identity in -o out/") == (0, ALL)
    assert resume("identity in -o out/") == (12, set())
    monkeypatch.setenv("DWELL_CACHE_DIR", "/dev/null")
    assert "cannot record what is finished" in dwell("run identity in -o out/ --resume").stderr
    assert resume("identity in -o out/") == (0, ALL)


def test_the_record_is_kept_in_the_librarys_cache_and_not_in_the_working_folder(monkeypatch):
    monkeypatch.delenv("DWELL_CACHE_DIR")
    monkeypatch.setenv("HOME", os.path.abspath("home"))
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    dwell("run identity in -o out/")
    assert not Path("relative").exists()
    assert len(os.listdir("home/.cache/dwell/finished")) == 1
    monkeypatch.setenv("HOME", "relative")
    assert "cannot record what is finished" in dwell("run identity in -o out/ --resume").stderr
    assert not Path("relative").exists()


def test_a_bad_input_is_named_again_and_numbers_follow_its_mending():
    cut("in/b.npy", 1)
    dwell("run identity in -o folder/", status=1)
    assert resume("identity in -o folder/", status=1) == (8, set())
    dwell("run identity in -o out/%d.raw", status=1)
    np.save("in/b.npy", STACKS[1])
    resume("identity in -o out/%d.raw")
    assert b"".join(Path(f"out/{number}.raw").read_bytes() for number in range(12)) == STACKS.tobytes()


def test_a_stream_cannot_be_resumed():
    refused("run identity - --raw 6x5:u8 -o out/%d.png --resume", 2, "--resume is for files", input=STACKS.tobytes())


@pytest.mark.parametrize(
    "line",
    [
        "identity in -o out/%d.png",
        "mean in -o out/ --format csv",
        "running_max in -o out/",
        "identity in --frames 0::3 -o out/",
        "identity in --frames 0:4 -o out/one.npy",
    ],
)
def test_a_removed_input_changes_the_results_of_those_after_it(line):
    dwell(f"run {line}")
    os.remove("in/a.npy")
    dwell(f"run {line} --resume")
    resumed = files()
    dwell(f"run {line}")
    assert files() == resumed


def test_a_folder_of_images_is_resumed_as_inputs_come_and_go():
    dwell("run identity in -o out/")
    os.rename("in/a.npy", "in/d.npy")
    assert resume("identity in -o out/") == (8, {"out/d.npy"})


@pytest.mark.parametrize(
    ("line", "redone"),
    [("identity in -o out/%d.png", ["out/0.png", "out/1.png"]), ("running_max in -o out/", ["out/a.npy"])],
)
def test_a_rerun_that_was_stopped_leaves_no_stale_file_finished(line, redone):
    dwell(f"run {line}")
    stale = files()
    np.save("in/a.npy", noise(2, 5, 6, seed=1))
    dwell(f"run {line}")
    whole = files()
    for name in whole:
        if name.startswith("out/") and name not in redone:
            Path(name).write_bytes(stale[name])
    dwell(f"run {line} --resume")
    assert files() == whole
