"""What the command asks of a file system, and what it finds out about one before the work."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import DWELL, PATIENCE, assert_same, dwell, launcher, noise, refused, traced, with_empty_disk

STACK = noise(3, 5, 6)
LONG = "n" * 300


@pytest.fixture(autouse=True)
def two_stacks(in_empty_folder):
    Path("in").mkdir()
    np.save("in/a.npy", STACK)
    np.save("in/b.npy", STACK)


@pytest.mark.parametrize(("output", "count"), [("new/out/", 2), ("new/out/%d.png", 6), ("new/out/all.tif", 1)])
def test_data_reaches_the_disk_before_its_name_and_then_the_folders_do(output, count):
    synced, named, folders = 0, 0, set()
    for call in traced("fsync,/^rename", [DWELL, "run", "identity", "in", "-o", output]):
        if "rename" in call and "/new/out/" in call:
            named += 1
            assert named <= synced
        elif path := re.search(r"fsync\(\d+<(.*)>", call):
            if os.path.isdir(path[1]):
                assert named == count
                folders.add(os.path.relpath(path[1]))
            else:
                synced += 1
    assert folders == {".", "new", "new/out"}


def compiling(output):
    if launcher() is None:
        pytest.skip("there is no NVRTC, real or fake")
    return [*launcher(), DWELL, "compile", "flip(vertical)", "--input", "u8", "--arch", "90", "-o", output]


@pytest.mark.parametrize(("output", "folder"), [("a.dwellc", "."), ("in/a.dwellc", "in"), ("link.dwellc", "in")])
def test_a_bundle_reaches_the_disk_before_its_name_and_then_its_folder_does(output, folder):
    Path("in/a.dwellc").write_bytes(b"old")
    os.symlink("in/a.dwellc", "link.dwellc")
    calls = [call for call in traced("fsync,/^rename", compiling(output)) if "a.dwellc" in call or "fsync" in call]
    assert len(calls) == 3
    assert re.search(r"fsync\(\d+<.*a\.dwellc\.\w+\.tmp>", calls[0])
    assert "rename" in calls[1]
    assert re.search(r"fsync\(\d+<(.*)>", calls[2])[1] == os.path.realpath(folder)


def test_a_bundle_that_does_not_fit_leaves_the_old_one():
    Path("disk").mkdir()
    script = 'echo old > disk/a.dwellc; "$@"; ls disk; cat disk/a.dwellc'
    line = [*with_empty_disk("disk", "4k", script), *compiling("disk/a.dwellc")]
    done = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE)
    assert "No space left" in done.stderr
    assert done.stdout == "a.dwellc\nold\n"


def refused_before_the_work(output, reason, prefix=()):
    """The first frame would go to standard output."""
    before = sorted(Path().rglob("*"))
    line = [*prefix, DWELL, "run", "output m = identity; identity", "in", "-o", "-", "--output", f"m={output}"]
    done = subprocess.run(line, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (1, b"")
    assert re.fullmatch(f"dwell: cannot write .*: {reason}\n", done.stderr.decode())
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("name", ["out.tif", "out.csv", "out/", "%d.png"])
@pytest.mark.parametrize(
    ("folder", "reason"),
    [
        ("in/a.npy", "Not a directory"),
        (f"new/{LONG}", "File name too long"),
        ("dangling", "No such file or directory"),
        ("/proc/sys", ".*"),
    ],
)
def test_a_bad_folder_is_found_before_the_work(folder, name, reason):
    os.symlink("unmounted/disk", "dangling")
    refused_before_the_work(f"{folder}/{name}", reason)


@pytest.mark.parametrize("output", [f"new/{LONG}.tif", f"new/{LONG}%d.png"])
def test_a_long_name_is_found_before_the_work(output):
    refused_before_the_work(output, "File name too long")


@pytest.mark.parametrize(("output", "taken"), [("out/", "out/b.npy"), ("out/%d.png", "out/4.png")])
def test_a_folder_in_the_way_is_found_before_the_work(output, taken):
    Path(taken).mkdir(parents=True)
    refused_before_the_work(output, "Is a directory")
    dwell(f"run identity in --frames :3 -o {output}")


@pytest.mark.parametrize("name", ["out.tif", "new/", "%d.png"])
def test_a_disk_or_a_folder_that_is_read_only_is_found_before_the_work(name):
    Path("disk").mkdir(0o555)
    refused_before_the_work(f"disk/{name}", "Read-only file system", with_empty_disk("disk", "4k,ro", '"$@"'))
    refused_before_the_work(f"disk/{name}", "Permission denied", ["unshare", "--map-user=1000"])


@pytest.fixture
def exfat():
    """Makes the folder `card` an exFAT disk, and gives a function that takes it out and puts it back."""

    def mount():
        return subprocess.run("mount -t exfat-fuse -o loop image card", shell=True, capture_output=True).returncode == 0

    def remount():
        subprocess.run(["umount", "card"], check=True)
        assert mount()

    Path("card").mkdir()
    Path("image").write_bytes(bytes(8 << 20))
    if subprocess.run("mkfs.exfat image", shell=True, capture_output=True).returncode != 0 or not mount():
        pytest.skip("this user cannot mount exFAT")
    yield remount
    subprocess.run(["umount", "card"], check=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [("é.tif", "É.tif"), ("out/a.tif", "OUT/a.tif"), ("f%d.tif", "F%d.TIF"), ("f%d.tif", "F2.tif"), ("o/", "O/")],
)
def test_outputs_that_differ_in_case_are_one_file_only_where_case_is_ignored(exfat, first, second):
    line = "run 'output m = identity; identity' in -o {0}/{1} --output m={0}/{2}"
    assert "would both be written" in dwell(line.format("card", first, second), status=2).stderr
    assert os.listdir("card") == []
    dwell(line.format("disk", first, second))


@pytest.mark.parametrize("output", ["card/in/F1.npy", "card/IN/", "card/in/F%d.npy"])
def test_an_input_is_not_overwritten_under_another_case(exfat, output):
    Path("card/in").mkdir()
    np.save("card/in/f1.npy", STACK)
    refused(f"run 'flip(both)' card/in -o {output}", 2, "would overwrite the input")


def test_a_name_that_exfat_refuses_is_found_before_the_work(exfat):
    os.rename("in/b.npy", "in/b 12:30.npy")
    refused_before_the_work("card/out/", ".*")


def test_a_job_on_exfat_is_resumed_by_content(exfat):
    shutil.copytree("in", "card/in", copy_function=shutil.copyfile)
    dwell("run identity card/in -o card/out/")
    exfat()
    before = os.stat("card/in/b.npy")
    np.save("card/in/b.npy", ~STACK)
    os.utime("card/in/b.npy", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "skipping 3 finished" in dwell("run identity card/in -o card/out/ --resume").stderr
    assert_same(np.load("card/out/b.npy"), ~STACK)
