"""Thumbnails, labels and pyramid levels are no frames; other pages are."""

import numpy as np
import pytest
import tifffile
from command import assert_same, cut, dwell, load, noise, refused
from PIL import Image

SLIDE = noise(67, 90, 3)
DNG = [(50706, "B", 4, (1, 4, 0, 0), True)]


def write_pages(*pages, **common):
    """A page is an array, or an array and its options."""
    with tifffile.TiffWriter("in.tif") as tiff:
        for page in pages:
            array, options = page if isinstance(page, tuple) else (page, {})
            tiff.write(array, metadata=None, **common, **options)


def assert_frames(*expected):
    dwell("run identity in.tif -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        for page, frame in zip(tiff.pages, expected, strict=True):
            assert_same(page.asarray(), frame)


@pytest.mark.parametrize(
    "mark",
    [
        {"description": "Aperio Image Library v11\r\n90x67"},
        {"software": "PerkinElmer-QPI"},
        {"extratags": [(65420, "I", 1, 1, True)]},
    ],
    ids=list,
)
def test_a_slide_keeps_only_its_full_planes(mark):
    others = [noise(20, 27, 3), noise(16, 22, 3), noise(30, 30, 3), noise(40, 200, 3)]
    write_pages((SLIDE, {"tile": (16, 16), **mark}), others[0], ~SLIDE, *others[1:])
    assert_frames(SLIDE, ~SLIDE)


def test_ome_levels_and_named_previews():
    stack = noise(2, 32, 48)
    with tifffile.TiffWriter("in.tif", ome=True) as tiff:
        tiff.write(stack, subifds=1)
        tiff.write(stack[:, ::2, ::2], subfiletype=1)
        tiff.write(~stack[0], metadata={"Name": "label"})
        tiff.write(noise(9, 9, 3), metadata={"Name": "macro image"})
    assert_frames(*stack, ~stack[0])


def test_marked_thumbnails_between_the_pages():
    stack = noise(3, 8, 9)
    write_pages(*(one for page in stack for one in (page, (noise(8, 9, 3), {"subfiletype": 1}))))
    assert_frames(*stack)


def smooth(shape):
    return np.asarray(Image.fromarray(noise(9, 12)).resize(shape, Image.BICUBIC))


@pytest.mark.parametrize("options", [{}, {"tile": (16, 16)}], ids=list)
@pytest.mark.parametrize(
    "reduce",
    [lambda image, n: image[::n, ::n], lambda image, n: np.asarray(Image.fromarray(image).reduce(n))],
    ids=["every n-th", "mean"],
)
def test_unmarked_levels_are_known_by_their_pixels(reduce, options):
    write_pages(SLIDE, reduce(SLIDE, 2), reduce(SLIDE, 4), ~SLIDE, reduce(~SLIDE, 3), **options)
    assert_frames(SLIDE, ~SLIDE)
    assert "ignoring 3 pages" in dwell("info in.tif").stderr


def test_unmarked_levels_of_a_whole_stack():
    stack = noise(3, 32, 48)
    write_pages(*stack, *stack[:, ::2, ::2], *stack[:, ::4, ::4])
    assert_frames(*stack)


@pytest.mark.parametrize("first", [False, True])
def test_an_unmarked_thumbnail_of_another_type(first):
    pages = [smooth((300, 200)).astype("u2") * 16, np.dstack([smooth((64, 43))] * 3)]
    write_pages(*(pages[::-1] if first else pages))
    assert_frames(pages[0])


@pytest.mark.parametrize(
    "pages",
    [
        [noise(64, 64), noise(32, 32, seed=1), noise(16, 16, seed=2)],
        [np.zeros((64, 64), "u1"), np.zeros((32, 32), "u1")],
        [SLIDE, SLIDE[:33, :45]],
        [smooth((64, 48)).astype("u2"), smooth((32, 24)).astype("u2") * 4],
        [smooth((64, 48))] * 2 + [smooth((32, 24))] * 5,
        [smooth((64, 48))] * 5 + [smooth((32, 24))] * 2,
        [SLIDE[:4, :6], SLIDE[:4:2, :6:2]],
    ],
    ids=["others", "blank", "a crop", "binned exposure", "binned early", "binned late", "too small to tell"],
)
def test_smaller_pages_of_their_own_are_frames(pages):
    write_pages(*pages)
    assert_frames(*pages)


def test_every_page_that_dwell_wrote_is_a_frame():
    np.save("a.npy", SLIDE)
    np.save("b.npy", SLIDE[::2, ::2])
    dwell("run identity a.npy b.npy -o in.tif")
    assert_frames(SLIDE, SLIDE[::2, ::2])


@pytest.mark.parametrize("count", [1, 3])
def test_if_all_pages_are_marked_the_largest_are_the_frames(count):
    stack = noise(count, 8, 9)
    write_pages(*stack, subfiletype=1)
    assert_frames(*stack)
    write_pages(noise(3, 3), *stack, subfiletype=1)
    assert_frames(*stack)


def write_raw_file(mosaic, tags):
    preview = {"subfiletype": 1, "subifds": 2, "extratags": [(274, "H", 1, 6, True), *tags]}
    write_pages((noise(6, 8, 3), preview), (noise(24, 32, 3), {"subfiletype": 1}), (mosaic, {"photometric": "cfa"}))


@pytest.mark.parametrize("tags", [DNG, []], ids=["DNG", "TIFF/EP"])
def test_a_mosaic_under_its_preview(tags):
    mosaic = noise(24, 32, dtype="u2")
    write_raw_file(mosaic, tags)
    assert_same(load("in.tif").squeeze(), mosaic)
    assert "orientation 6" in dwell("info in.tif").stderr
    cut("in.tif", mosaic.nbytes + 100)
    refused("info in.tif", 1, "cut short")


@pytest.mark.parametrize(("compression", "word"), [(7, "lossless JPEG"), (34713, "scheme 34713")])
def test_a_mosaic_that_cannot_be_decoded_is_refused_by_name(compression, word):
    write_raw_file(noise(24, 32, dtype="u2"), DNG)
    with tifffile.TiffFile("in.tif", mode="r+b") as tiff:
        tiff.pages[0].pages[1].tags["Compression"].overwrite(compression)
    refused("info in.tif", 1, word, "uncompressed DNG")


def test_a_dngs_preview_never_stands_in_for_its_mosaic():
    write_pages((SLIDE, {"subfiletype": 1, "extratags": DNG}))
    refused("info in.tif", 1, "only previews")
