"""Files saved by other people's programs, and clips through the camera pipeline."""

import csv
import subprocess
import zlib

import numpy as np
import pytest
import tifffile
from command import CAMERA, DATA, MAKE_CLIP, TYPES, assert_same, dwell, load, needs_data, read_png


def expected_rows():
    table = DATA / "expected.tsv"
    return list(csv.DictReader(table.read_text().splitlines(), delimiter="\t")) if table.exists() else []


@needs_data
@pytest.mark.parametrize("row", [pytest.param(row, id=row["file"]) for row in expected_rows()])
def test_sample_file_is_read_as_listed_and_written_without_loss(row):
    path = DATA / row["file"]
    given = ["--raw", "{width}x{height}:{dtype}".format(**row)] if path.suffix == ".raw" else []
    given += ["--axes", "iyx"] if path.name.startswith("xyc_") else []  # the table has its channels as frames
    stack = load(path, *given)
    assert stack.shape == tuple(int(row[axis]) for axis in ["frames", "height", "width", "channels"])
    assert stack.dtype == TYPES[row["dtype"]]
    if row["crc32"] == "-":  # JPEG decoders differ
        assert stack.sum(dtype="f8") == pytest.approx(float(row["sum"]), rel=0.005)
    else:
        assert f"{zlib.crc32(stack.tobytes()):08x}" == row["crc32"]

    fits_png = row["dtype"] in ("u8", "u16")
    more = "--output npy=out.npy --output png=" + ("%d.png" if fits_png else "/dev/null")
    dwell(f"run 'output npy = identity; output png = identity; identity' -o out.tif {more}", path, *given)
    with tifffile.TiffFile("out.tif") as tiff:
        assert_same(np.stack([np.atleast_3d(page.asarray()) for page in tiff.pages]), stack)
    assert_same(np.load("out.npy"), stack.squeeze())
    if fits_png:
        assert_same(np.stack([read_png(f"{number}.png") for number in range(len(stack))]), stack)


@needs_data
def test_real_files_get_their_notes():
    notes = dwell("info", DATA / "formats", DATA / "microscopy", DATA / "photos").stderr.splitlines()
    assert len(notes) == 1
    assert "_6.jpg and 1 other file: " in notes[0]
    assert "EXIF orientation 6" in notes[0]


@needs_data
@pytest.mark.parametrize(
    ("name", "width", "height", "sample", "pattern"),
    [
        ("Outdoor1_2592x1536_8bit_GRBG.raw", 2592, 1536, "u8", "grbg"),
        ("openisp_1920x1080_10bit_RGGB.raw", 1920, 1080, "u16", "rggb"),
    ],
)
def test_real_mosaic_becomes_a_colour_png(name, width, height, sample, pattern):
    path = DATA / "bayer" / name
    dwell(f"run demosaic({pattern}) --raw {width}x{height}:{sample} -o out.png", path)

    mosaic = np.fromfile(path, TYPES[sample]).reshape(height, width)
    padded = np.pad(mosaic.astype("f4"), 1, mode="reflect")
    y, x = np.ogrid[-1 : height + 1, -1 : width + 1]
    colors = np.array(["rgb".index(letter) for letter in pattern], "u1")[y % 2 * 2 + x % 2]
    expected = np.empty((height, width, 3), mosaic.dtype)
    for channel in range(3):
        taps = np.array([[0, 1, 0], [1, 4, 1], [0, 1, 0]]) if channel == 1 else np.outer([1, 2, 1], [1, 2, 1])
        seen = padded * (colors == channel)
        total = sum(tap * seen[dy : dy + height, dx : dx + width] for (dy, dx), tap in np.ndenumerate(taps))
        expected[..., channel] = np.rint(total / 4)
    assert_same(load("out.png")[0], expected)


def test_the_demo_clip_develops_into_moving_colour_pictures():
    subprocess.run([MAKE_CLIP, "clip.raw", "160", "90", "3"], check=True)
    dwell(f"run '{CAMERA}' clip.raw --raw 160x90:u8 -o frames/%04d.png")
    frames = np.stack([read_png(f"frames/{number:04}.png") for number in range(3)]).astype(int)
    assert frames.shape == (3, 90, 160, 3)
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)).min() > 2
    for channel in range(3):
        others = np.delete(frames, channel, axis=3).max(axis=3)
        assert (frames[..., channel] > others + 60).mean() > 0.005


@pytest.mark.parametrize(
    ("arguments", "status"), [("", 2), ("a.raw 0 4 1", 2), ("a.raw 4 4 1x", 2), ("no/such/a.raw 4 4 1", 1)]
)
def test_make_clip_refuses_a_bad_call(arguments, status):
    done = subprocess.run([MAKE_CLIP, *arguments.split()], capture_output=True)
    assert done.returncode == status
    assert done.stderr
