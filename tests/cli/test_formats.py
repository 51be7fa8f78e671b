"""Formats against NumPy, tifffile and PyPNG. test_pictures.py has those that dwell only reads."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import TYPES, assert_same, cut, dwell, load, noise, read_png, refused, write_png


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("name", TYPES)
def test_a_stack_goes_round_raw_tiff_and_npy(name, channels):
    stack = noise(3, 5, 7, channels, dtype=TYPES[name])
    stack.tofile("in.raw")
    dwell(f"run identity in.raw --raw 7x5x{channels}:{name} -o a.tif")
    dwell("run identity a.tif -o b.npy")
    dwell("run identity b.npy -o c.raw")

    # ImageJ opens other channels than RGB only as pages.
    imagej = name in ("u8", "u16", "i16", "f32") and (name, channels) != ("u16", 3)
    stored = np.moveaxis(stack, 3, 1) if imagej and (name, channels) != ("u8", 3) else stack
    with tifffile.TiffFile("a.tif") as tiff:
        assert (tiff.is_bigtiff, tiff.is_imagej, tiff.is_ome) == (False, imagej, not imagej)
        assert_same(tiff.asarray(), stored.squeeze())
    assert_same(np.load("b.npy"), stored.squeeze())
    assert Path("c.raw").read_bytes() == stack.tobytes()


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_a_frame_goes_round_png(dtype, channels):
    image = noise(9, 11, channels, dtype=dtype)
    write_png("in.png", image, interlace=channels > 2)
    assert_same(load("in.png")[0], image)
    dwell("run identity in.png -o out.png")
    assert_same(read_png("out.png"), image)


def test_png_may_be_taller_than_libpng_allows_by_default():
    image = noise(1, 1_000_001, 1, 1)
    np.save("in.npy", image)
    dwell("run identity in.npy -o tall.png")
    assert_same(load("tall.png"), image)


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_shallow_grey_png_is_scaled_and_its_colour_key_ignored(bits):
    levels = noise(9, 11) >> (8 - bits)
    write_png("in.png", levels, bitdepth=bits, transparent=0, interlace=True)
    assert_same(load("in.png").squeeze(), levels * np.uint8(255 // (2**bits - 1)))


@pytest.mark.parametrize(
    ("palette", "channels"),
    [([(9, 9, 9), (200, 200, 200)], 1), ([(9, 9, 9), (1, 2, 3)], 3), ([(9, 9, 9, 7), (1, 1, 1, 255)], 4)],
)
def test_png_palette_takes_the_fewest_channels(palette, channels):
    indices = noise(6, 13) % 2
    write_png("in.png", indices, greyscale=False, palette=palette, bitdepth=2)
    assert_same(load("in.png")[0], np.array(palette, "u1")[indices][..., :channels])


@pytest.mark.parametrize(
    "options",
    [
        {"rowsperstrip": 4},
        {"byteorder": ">"},
        {"bigtiff": True},
        {"compression": "zlib", "predictor": True},
        {"tile": (16, 32)},
        {"planarconfig": "separate", "rowsperstrip": 8},
        {"planarconfig": "separate", "tile": (16, 16)},
    ],
    ids=str,
)
def test_tiff_layouts(options):
    stack = noise(2, 21, 37, 3, dtype="u2")
    tifffile.imwrite(
        "in.tif", np.moveaxis(stack, 3, 1) if "planarconfig" in options else stack, photometric="rgb", **options
    )
    assert_same(load("in.tif"), stack)


def test_tiff_of_packed_12_bit_samples_keeps_their_values():
    values = noise(4, 6, dtype="u2") >> 4
    bits = np.unpackbits(values.astype(">u2").view("u1")).reshape(4, 6, 16)[..., 4:]
    tifffile.imwrite("in.tif", np.packbits(bits).reshape(4, 9))
    with tifffile.TiffFile("in.tif", mode="r+b") as tiff:
        tiff.pages[0].tags["ImageWidth"].overwrite(6)
        tiff.pages[0].tags["BitsPerSample"].overwrite(12)
    assert_same(load("in.tif").squeeze(), values)


def test_tiff_min_is_white_is_inverted():
    image = noise(5, 11, dtype="u2")
    tifffile.imwrite("deep.tif", image, photometric="miniswhite")
    tifffile.imwrite("bits.tif", image > 30000, photometric="miniswhite", software="a scanner", metadata=None)
    assert_same(load("deep.tif").squeeze(), ~image)
    assert_same(load("bits.tif").squeeze(), np.where(image > 30000, 0, 255).astype("u1"))


def test_tiff_palette_gives_high_bytes():
    indices, colors = noise(5, 11), noise(3, 256, dtype="u2")
    tifffile.imwrite("in.tif", indices, photometric="palette", colormap=colors)
    assert_same(load("in.tif")[0], (colors.T >> 8).astype("u1")[indices])


def test_tiff_pages_may_differ_and_previews_are_left_out():
    pages = [noise(8, 9), noise(6, 5, dtype="f4")]
    with tifffile.TiffWriter("in.tif") as tiff:
        for page in pages:
            tiff.write(noise(2, 2), subfiletype=1)
            tiff.write(page)
    dwell("run identity in.tif -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        for page, expected in zip(tiff.pages, pages, strict=True):
            assert_same(page.asarray(), expected)


@pytest.mark.parametrize(
    ("given", "read", "written"),
    [
        ((), (1, 1, 1, 1), (1,)),
        ((3,), (1, 1, 3, 1), (3,)),
        ((6, 3), (1, 6, 3, 1), (6, 3)),
        ((6, 7, 1), (1, 6, 7, 1), (6, 7, 1)),
        ((6, 7, 4), (1, 6, 7, 4), (6, 7, 4)),
        ((6, 7, 5), (6, 7, 5, 1), (6, 7, 5)),
        ((6, 7, 4, 1), (6, 7, 4, 1), (6, 7, 4, 1)),
        ((1, 6, 7, 3), (1, 6, 7, 3), (1, 6, 7, 3)),
        ((2, 6, 7, 3), (2, 6, 7, 3), (2, 6, 7, 3)),
    ],
    ids=str,
)
def test_npy_axes(given, read, written):
    array = noise(*given, dtype="i2")
    np.save("in.npy", array)
    dwell("run identity in.npy -o out.npy")
    assert_same(np.load("out.npy"), array.reshape(written))
    assert_same(load("in.npy"), array.reshape(read))
    assert_same(load("out.npy"), array.reshape(read))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions_and_big_endian(version):
    array = noise(5, 6, dtype="f4")
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array.astype(">f4"), version)
    assert_same(load("in.npy").squeeze(), array)


@pytest.mark.parametrize(
    ("array", "word"),
    [
        (np.zeros((2, 2), "u8"), "<u8"),
        (np.zeros(2, [("a", "u1")]), "structure"),
        (np.zeros((0, 3), "u1"), "empty"),
    ],
)
def test_npy_that_dwell_cannot_hold_is_refused_by_name(array, word):
    np.save("in.npy", array)
    refused("run identity in.npy -o out.tif", 1, "in.npy", word)


@pytest.mark.parametrize(
    ("array", "options", "word"),
    [
        (np.zeros((5, 6), "u8"), {}, "u64"),
        (noise(5, 6, 4), {"photometric": "separated"}, "not grey, RGB or a palette"),
        (noise(5, 6, 1025), {"photometric": "minisblack", "planarconfig": "contig"}, "1 to 1024 channels"),
    ],
)
def test_tiff_that_dwell_cannot_hold_is_refused_by_name(array, options, word):
    tifffile.imwrite("in.tif", array, **options)
    refused("run identity in.tif -o out.npy", 1, "in.tif", word)


def test_content_counts_for_more_than_the_extension():
    image = noise(5, 6, 1)
    for name in ["really_png.tif", "really_png.raw", "no_extension"]:
        write_png(name, image)
        assert_same(load(name)[0], image)


def test_raw_pixels_may_look_like_a_signature():
    Path("in.raw").write_bytes(b"II*\0\1\2")
    assert load("in.raw", "--raw", "3x2:u8").tobytes() == b"II*\0\1\2"


@pytest.mark.parametrize(
    ("name", "content", "word"),
    [
        ("a.png", b"\xff\xd8\xff\xe0 and so on", "cut short"),
        ("a.bmp", b"BM and so on", "not a PNG, TIFF, JPEG, BMP, PNM, NPY or video"),
        ("a.tif", b"some words", "not a PNG, TIFF"),
        ("a.dat", b"some words", "--raw"),
        ("a.raw", b"BM are two pixels", "--raw"),
        ("a.png", b"", "empty"),
        ("a.npy", b"\x93NUMPY\1\0\4\0{}  ", "damaged"),
    ],
)
def test_other_content_is_refused_by_name(name, content, word):
    Path(name).write_bytes(content)
    refused(f"run identity {name} -o out.tif", 1, name, word)


def test_raw_size_that_does_not_fit_gives_the_sizes():
    Path("in.raw").write_bytes(bytes(1000))
    refused("run identity in.raw --raw 10x15:u16 -o out.tif", 1, "1000 bytes", "300 bytes", "3 frames and 100 bytes")


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.npy"])
@pytest.mark.parametrize("lost", [5, 2000, 4000])
def test_a_file_that_is_cut_short_gives_no_output(name, lost):
    dwell(f"run identity - --raw 64x64:u8 --frames :1 -o {name}", input=noise(64, 64).tobytes())
    cut(name, lost)
    refused(f"run identity {name} -o out.npy", 1, name)


def test_a_tiff_palette_with_levels_of_8_bits_is_not_black():
    indices, colours = noise(5, 6), noise(256, 3, seed=1)
    tifffile.imwrite("in.tif", indices, photometric="palette", colormap=colours.T.astype("u2"))
    assert_same(load("in.tif")[0], colours[indices])


def test_png_pictures_that_follow_one_another_are_refused():
    write_png("one.png", noise(5, 6))
    Path("video.png").write_bytes(Path("one.png").read_bytes() * 3)
    refused("run identity video.png -o out.tif", 1, "video.png", "pictures in a row")


@pytest.mark.parametrize(
    ("samples", "dtype"), [([-128, 127], "i1"), ([2**-24, -65504], "f2"), ([-(2**63), 2**53 + 1], "i8")]
)
def test_the_types_for_storing_reach_each_file_exactly(samples, dtype):
    array = np.array([samples], dtype)
    np.save("in.npy", array)
    dwell("run identity in.npy -o out.tif")
    dwell("run identity out.tif -o out.npy")
    assert_same(tifffile.imread("out.tif"), array)
    assert_same(np.load("out.npy"), array)
    dwell("run identity in.npy -o out.jsonl")
    assert_same(np.array([json.loads(Path("out.jsonl").read_text())["result"]], dtype), array)
    refused("run identity in.npy -o out.png", 1, "u8")
