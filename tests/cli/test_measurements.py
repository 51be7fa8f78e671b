"""The measuring operators and `objects` into tables, and results of another size than their inputs."""

import os
import re
from collections import Counter

import numpy as np
import pytest
import tifffile
from command import assert_same, dwell, files, measured, noise, on_gpu, read_csv, read_jsonl, refused, threads

STACK = noise(6, 12, 16)
OBJECTS = "file,frame,frame_in_file,label,area,left,top,width,height,x,y,mean"


def spots(*counts):
    """A frame for each count, with that many objects of 2x1 pixels and the brightness 10, 20 and so on."""
    frames = np.zeros((len(counts), 12, 16), "u1")
    for frame, count in zip(frames, counts, strict=True):
        for spot in range(count):
            frame[2 * spot, 3:5] = 10 * (spot + 1)
    return frames


def objects(limit):
    return f"'frame = identity; frame | threshold(0) | label | objects(frame, limit={limit})'"


@pytest.mark.parametrize("name", ["in.npy", "in.tif"])
def test_measurements_share_a_record(name):
    np.save("in.npy", STACK)
    tifffile.imwrite("in.tif", STACK)
    text = "output spot = centroid; output levels = histogram(bins=4); maximum"
    for table in ["t.csv", "t.jsonl"]:
        dwell(f"run '{text}' {name} -o {table} --output spot={table} --output levels={table}")
    for frame, row, record in zip(STACK, read_csv("t.csv"), read_jsonl("t.jsonl"), strict=True):
        y, x = (np.average(places, weights=frame) for places in np.indices(frame.shape))
        levels = np.bincount(frame.ravel() // 64).tolist()
        assert list(record)[3:] == ["result", "spot_x", "spot_y", "levels"]
        assert list(record.values())[3:] == [frame.max(), pytest.approx(x), pytest.approx(y), levels]
        assert list(row)[3:] == ["result", "spot_x", "spot_y", "levels_0", "levels_1", "levels_2", "levels_3"]
        assert [float(cell) for cell in list(row.values())[3:]] == [*list(record.values())[3:6], *levels]


def test_profiles_along_both_axes_share_a_record():
    np.save("in.npy", STACK)
    dwell("run 'output rows = sum(axis=x); argmax(axis=y)' in.npy -o t.csv --output rows=t.csv")
    for frame, row in zip(STACK, read_csv("t.csv"), strict=True):
        assert list(row)[3:] == [*(f"result_{x}" for x in range(16)), *(f"rows_{y}" for y in range(12))]
        assert [float(cell) for cell in list(row.values())[3:]] == [*frame.argmax(0), *frame.sum(1)]


def test_a_record_for_each_object():
    np.save("in.npy", spots(2, 0, 1))
    dwell(f"run {objects(2)} in.npy -o t.csv")
    assert files()["t.csv"].decode().splitlines() == [
        OBJECTS,
        '"in.npy",0,0,1,2,3,0,2,1,3.5,0,10',
        '"in.npy",0,0,2,2,3,2,2,1,3.5,2,20',
        '"in.npy",2,2,1,2,3,0,2,1,3.5,0,10',
    ]
    dwell(f"run {objects(2)} in.npy -o %d.jsonl")
    assert [",".join(record) for record in read_jsonl("0.jsonl")] == [OBJECTS] * 2
    assert files()["1.jsonl"] == b""
    assert dwell(f"run {objects(1)} in.npy --frames 1:2 -o - --format csv").stdout.decode() == OBJECTS + "\r\n"


def test_a_label_without_pixels_has_no_record():
    np.save("in.npy", spots(3)[0].astype("i4"))
    dwell("run objects in.npy -o t.jsonl")
    assert [record["label"] for record in read_jsonl("t.jsonl")] == [10, 20, 30]
    np.save("in.npy", np.uint32([[4_000_000_000, 7]]))
    status, _, kilobytes = measured("run objects(limit=16777216) in.npy -o t.csv --device cpu")
    assert (status, [record["label"] for record in read_csv("t.csv")]) == (0, ["7", "4000000000"])
    assert kilobytes < 100_000


@pytest.mark.parametrize("frames", [2, 6])  # the more go through a feed
def test_every_object_is_given_whatever_the_limit(frames):
    stack = np.zeros((frames, 400, 400), "u1")
    stack[1::2, :140:2, :140:2] = stack[:, 0, 0] = 1
    np.save("in.npy", stack)
    dwell(f"run {objects(3)} in.npy -o t.csv")
    assert Counter(int(record["frame"]) for record in read_csv("t.csv")) == dict(enumerate([1, 4900] * (frames // 2)))
    dwell("run 'output all = label | objects; identity' in.npy --last --output all=t.jsonl")
    assert [record["label"] for record in read_jsonl("t.jsonl")] == list(range(1, 4901))
    refused("run 'label | objects' in.npy -o t.npy", 1, "in.npy: after 1 frame", "limit=4900")


@pytest.mark.parametrize("side", [4, 400])  # the larger go through a feed
def test_a_sum_that_overflows_fails_its_input_alone(side):
    good = np.ones((5, side, side, 1), "u4")
    np.save("good.npy", good)
    np.save("bad.npy", good << np.uint32([0, 0, 0, 0, 31]).reshape(5, 1, 1, 1))
    message = dwell("run 'box_sum(2)' bad.npy good.npy -o out/", status=1).stderr
    assert "bad.npy: after 4 frames" in message
    assert "type=f64" in message
    assert os.listdir("out") == ["good.npy"]
    assert (np.load("out/good.npy") == 4).all()
    refused("run 'box_sum(2)' bad.npy --last -o last.npy", 1, "bad.npy", "type=f64")
    dwell("run 'output sums = box_sum(2); identity' bad.npy -o same.npy")


def test_objects_share_no_table():
    np.save("in.npy", spots(1))
    refused("run 'output n = count; label | objects' in.npy -o t.csv --output n=t.csv", 2, "-o t.csv", "of its own")


def test_inputs_of_any_size_add_to_a_state_of_one_size():
    frames = [noise(7, 9, seed=n) if n % 5 == 2 else noise(12, 16, seed=n) for n in range(13)]
    with tifffile.TiffWriter("in.tif") as tiff:
        for frame in frames:
            tiff.write(frame)
    text = "output same = identity; histogram(bins=4) | running_sum"
    dwell(f"run '{text}' in.tif -o sum.npy --output same=same.tif", env=threads(8))
    levels = [np.bincount(frame.ravel() // 64, minlength=4) for frame in frames]
    assert_same(np.load("sum.npy").squeeze(), np.cumsum(levels, axis=0, dtype="f8"))


def test_a_job_that_wants_numbers_downloads_numbers():
    tifffile.imwrite("in.tif", STACK)
    done = on_gpu("run 'output most = maximum; identity' in.tif --output most=t.jsonl --traffic")
    assert re.search(f"{STACK.size} bytes uploaded, {len(STACK)} bytes downloaded", done.stderr), done.stderr
    assert [record["most"] for record in read_jsonl("t.jsonl")] == STACK.max(axis=(1, 2)).tolist()


def test_a_sum_that_overflows_fails_its_frame_and_those_that_remember_it():
    for number in range(6):
        np.save(f"{number}.npy", np.full((300, 300), 65535 * (number == 1), "u2"))
    done = dwell("run 'box_sum(255, 255) | maximum' . -o - --format csv", status=1)
    assert "1.npy: in frame 1, the result cannot be right" in done.stderr
    assert [row["frame"] for row in read_csv(done.stdout)] == ["0", "2", "3", "4", "5"]
    done = dwell("run 'box_sum(255, 255) | running_max | maximum' . -o - --format csv", status=1)
    assert [row["frame"] for row in read_csv(done.stdout)] == ["0"]
