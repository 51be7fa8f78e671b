"""JPEG as an output."""

import os

import numpy as np
import pytest
import tifffile
from command import dwell, noise, refused
from PIL import Image


@pytest.mark.parametrize("shape", [(301, 403), (301, 403, 3), (1, 1)], ids=str)
@pytest.mark.parametrize(("option", "quality"), [("", 95), ("--quality 40", 40)])
def test_pixels_are_those_of_pillows_jpeg(shape: tuple[int, ...], option: str, quality: int) -> None:
    np.save("a.npy", noise(*shape))
    dwell(f"run identity a.npy -o a.jpg {option}")
    halved = quality < 90 and len(shape) == 3
    Image.fromarray(noise(*shape)).save("b.jpg", quality=quality, subsampling="4:2:0" if halved else "4:4:4")
    np.testing.assert_array_equal(np.asarray(Image.open("a.jpg")), np.asarray(Image.open("b.jpg")))


def test_the_orientation_is_kept_and_a_folder_loses_nothing_unasked() -> None:
    tifffile.imwrite("a.tif", noise(5, 8), extratags=[(274, "H", 1, 6)])
    dwell("run identity a.tif -o asked/ --format jpg")
    assert Image.open("asked/a.jpg").getexif()[274] == 6
    dwell("run identity asked -o unasked/")
    assert os.listdir("unasked") == ["a.png"]


@pytest.mark.parametrize(
    ("image", "advice"),
    [(noise(5, 8, dtype="u2"), "normalize(type=u8)"), (noise(5, 8, 4), "reorder(rgb)"), (noise(5, 8, 2), "reorder(r)")],
)
def test_nothing_is_narrowed_unasked(image: np.ndarray, advice: str) -> None:
    tifffile.imwrite("a.tif", image, photometric="minisblack", planarconfig="contig")
    refused("run identity a.tif -o a.jpg", 1, "JPEG holds", f"'| {advice}'")
    dwell(f"run 'identity | {advice}' a.tif -o a.jpg")


def test_a_side_that_is_too_long() -> None:
    refused("run identity - --raw 65501x1:u8 -o a.jpg", 1, "at most 65500", input=bytes(65501))
