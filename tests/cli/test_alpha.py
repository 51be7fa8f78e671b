"""Alpha that is opaque stays so, and counts for nothing. A palette can give its indices."""

import numpy as np
import pytest
import tifffile
from command import assert_same, dwell, noise, read_csv, read_png, write_png
from PIL import Image

COLOURS = noise(9, 12, 3) // 4


def opaque(colours):
    return np.dstack([colours, np.full(colours.shape[:2], np.iinfo(colours.dtype).max, colours.dtype)])


@pytest.mark.parametrize("colours", [COLOURS, COLOURS[..., :1], COLOURS.astype("u2")])
@pytest.mark.parametrize(
    "text",
    [
        "identity",
        "sobel(magnitude) | convert(u8)",
        "normalize(type=u16)",
        "map(99 - v, type=u8) | bin(2)",
        "top_hat(3)",
    ],
)
def test_an_opaque_picture_gives_what_its_colours_do_and_is_opaque(text, colours):
    write_png("with.png", opaque(colours))
    write_png("without.png", colours)
    dwell(f"run '{text}' with.png without.png -o out/")
    assert_same(read_png("out/with.png"), opaque(read_png("out/without.png")))


def test_measurements_have_no_alpha():
    write_png("in/with.png", opaque(COLOURS))
    write_png("in/without.png", COLOURS)
    dwell("run maximum in -o t.csv")
    assert [list(map(int, list(row.values())[3:])) for row in read_csv("t.csv")] == [[*COLOURS.max(axis=(0, 1))]] * 2
    dwell("run histogram in/with.png -o levels.npy")
    assert np.load("levels.npy").shape == (1, 256, 3)


MIXED = np.array([opaque(COLOURS), opaque(COLOURS[::-1]), np.dstack([COLOURS, COLOURS[..., 0]]), opaque(COLOURS // 2)])


@pytest.mark.parametrize("source", ["in", "in.tif"])
def test_beside_a_transparent_frame_alpha_is_remembered_and_measured(source):
    tifffile.imwrite("in.tif", MIXED, photometric="rgb")
    for number, frame in enumerate(MIXED):
        write_png(f"in/{number}.png", frame)
    dwell(f"run running_min {source} --last -o out.png")
    assert_same(read_png("out.png"), MIXED.min(axis=0))
    dwell(f"run 'output high = maximum; minimum' {source} -o t.csv --output high=high.npy")
    assert [list(map(int, list(row.values())[3:])) for row in read_csv("t.csv")] == MIXED.min(axis=(1, 2)).tolist()
    assert_same(np.load("high.npy"), MIXED.max(axis=(1, 2), keepdims=True))


def test_a_transparent_file_changes_nothing_for_those_that_stand_alone():
    tifffile.imwrite("mixed.tif", MIXED, photometric="rgb")
    tifffile.imwrite("opaque.tif", MIXED[:2], photometric="rgb")
    dwell("run 'running_max | map(99 - v, type=u8)' mixed.tif opaque.tif --last -o last/")
    assert_same(tifffile.imread("last/mixed.tif"), 99 - MIXED.max(axis=0).clip(0, 99))
    assert_same(tifffile.imread("last/opaque.tif"), opaque(99 - MIXED[:2, ..., :3].max(axis=0)))
    dwell("run mean mixed.tif opaque.tif -o tables/ --format csv")
    assert ["result_c3" in read_csv(f"tables/{name}.csv")[0] for name in ("mixed", "opaque")] == [True, False]
    dwell("run 'map(99 - v, type=u8)' mixed.tif -o out.npy")
    assert_same(np.load("out.npy")[0], opaque(99 - COLOURS))


@pytest.mark.parametrize("kind", [tifffile.EXTRASAMPLE.ASSOCALPHA, tifffile.EXTRASAMPLE.UNASSALPHA])
def test_a_tiff_keeps_its_kind_of_alpha(kind):
    tifffile.imwrite("in.tif", MIXED[2], photometric="rgb", extrasamples=[kind])
    dwell("run 'gaussian(1)' in.tif -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert tiff.pages[0].extrasamples == (kind,)


def test_advice_leaves_opaque_alpha_out():
    write_png("in.png", opaque(COLOURS))
    message = dwell("run 'threshold(9) | label' in.png -o out.tif", status=1).stderr
    assert "v[2]" in message
    assert "v[3]" not in message


def test_floats_are_opaque_at_1_and_come_back_so():
    write_png("in.png", opaque(COLOURS))
    dwell("run convert(f32) in.png -o floats.tif")
    with tifffile.TiffFile("floats.tif") as tiff:
        assert tiff.pages[0].extrasamples == (tifffile.EXTRASAMPLE.UNASSALPHA,)
        assert (tiff.asarray()[..., 3] == 1).all()
    dwell("run convert(u8) floats.tif -o back.png")
    assert_same(read_png("back.png"), opaque(COLOURS))


def test_a_bound_picture_is_treated_like_the_input():
    see_through = np.dstack([COLOURS, COLOURS[..., 0]])
    write_png("dark.png", opaque(COLOURS // 2))
    write_png("in/0.png", opaque(COLOURS))
    write_png("in/1.png", see_through)
    for number in range(2, 8):
        write_png(f"in/{number}.png", COLOURS)
    write_png("in/8.png", opaque(COLOURS))
    dwell("run 'map(v - @dark, type=u8)' in --bind dark=dark.png -o out/")
    rest = COLOURS - COLOURS // 2
    for number, expected in enumerate([opaque(rest), np.dstack([rest, 0 * rest[..., 0]]), *[rest] * 6, opaque(rest)]):
        assert_same(read_png(f"out/{number}.png"), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("map(v[3], type=u8)", opaque(COLOURS)[..., 3:]),
        ("map(v * [1, 1, 1, 0], type=u8)", np.dstack([COLOURS, 0 * COLOURS[..., 0]])),
        ("map(c == 3 ? 0 : v, type=u8)", np.dstack([COLOURS, 0 * COLOURS[..., 0]])),
        ("reorder(bgr)", COLOURS[..., ::-1]),
        ("reorder(argb)", opaque(COLOURS)[..., [3, 0, 1, 2]]),
    ],
)
def test_text_that_says_what_becomes_of_alpha_is_obeyed(text, expected):
    write_png("in.png", opaque(COLOURS))
    dwell(f"run '{text}' in.png -o out.png")
    assert_same(read_png("out.png"), expected)


def test_a_fourth_channel_that_is_no_alpha_is_processed():
    np.save("in.npy", opaque(COLOURS))
    dwell("run 'map(255 - v, type=u8)' in.npy -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert tiff.series[0].axes == "CYX"
        assert_same(np.moveaxis(tiff.asarray(), 0, -1), ~opaque(COLOURS))
    dwell("run 'map(255 - v, type=u32)' in.npy -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert tiff.pages[0].extrasamples == (tifffile.EXTRASAMPLE.UNSPECIFIED,)


@pytest.mark.parametrize("name", ["in.png", "in.tif", "in.bmp"])
def test_a_palette_gives_its_indices_when_asked(name):
    labels = Image.fromarray(COLOURS[..., 0] % 5)
    labels.putpalette(noise(5, 3).tobytes())
    labels.save(name)
    assert b"12x9:u8" in dwell(f"info {name} --palette indices").stdout
    dwell(f"run identity {name} -o out.npy")
    assert_same(np.load("out.npy"), np.asarray(labels.convert("RGB")))
    dwell(f"run identity {name} -o out.npy --palette indices --resume")
    assert_same(np.load("out.npy"), COLOURS[..., 0] % 5)
    assert "write indices" in dwell(f"info {name} --palette index", status=2).stderr
