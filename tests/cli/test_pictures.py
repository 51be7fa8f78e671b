"""JPEG, BMP and PNM, which dwell only reads, and the notes on orientation. Pillow is the other program."""

import io
import struct
from pathlib import Path

import numpy as np
import png
import pytest
import tifffile
from command import assert_same, cut, dwell, load, noise, read_png, refused
from PIL import Image, ImageOps

PICTURE = noise(21, 37, 3)


def as_pillow_reads(path, mode):
    with Image.open(path) as image:
        return np.atleast_3d(np.asarray(image.convert(mode)))


@pytest.mark.parametrize(
    ("mode", "options"),
    [("L", {}), ("RGB", {}), ("RGB", {"subsampling": 0}), ("RGB", {"progressive": True}), ("L", {"optimize": True})],
    ids=str,
)
def test_jpeg(mode, options):
    Image.fromarray(PICTURE).convert(mode).save("in.jpg", **options)
    np.testing.assert_allclose(load("in.jpg")[0].astype(int), as_pillow_reads("in.jpg", mode), atol=2)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_blank_jpeg_is_not_taken_for_a_false_claim(progressive):
    Image.new("RGB", (2000, 2000), "white").save("in.jpg", optimize=True, progressive=progressive)
    assert load("in.jpg").min() == 255


def test_jpeg_with_a_webcams_padding_before_its_end():
    Image.fromarray(PICTURE).save("plain.jpg", progressive=True)
    Path("padded.jpg").write_bytes(Path("plain.jpg").read_bytes()[:-2] + bytes(40) + b"\xff\xd9" + bytes(9))
    assert_same(load("padded.jpg"), load("plain.jpg"))


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("end", [b"", b"\xff\xd9"])
def test_a_jpeg_that_lacks_data_is_not_filled_in(progressive, end):
    Image.fromarray(PICTURE).save("in.jpg", progressive=progressive)
    Path("in.jpg").write_bytes(Path("in.jpg").read_bytes()[:-40] + end)
    refused("run identity in.jpg -o out.tif", 1, "in.jpg", "premature end" if end else "cut short")


def test_motion_jpeg_is_refused_but_a_photograph_may_carry_further_pictures():
    picture = Image.fromarray(PICTURE)
    picture.save("one.jpg")
    Path("video.mjpeg").write_bytes(Path("one.jpg").read_bytes() * 3)
    refused("run identity video.mjpeg -o out.tif", 1, "video.mjpeg", "Motion JPEG", "ffmpeg")
    picture.save("phone.jpg", "MPO", save_all=True, append_images=[picture.convert("L")])
    assert_same(load("phone.jpg"), load("one.jpg"))


def jpeg_bytes(array, **options):
    file = io.BytesIO()
    Image.fromarray(array).save(file, "JPEG", **options)
    return file.getvalue()


@pytest.mark.parametrize("between", [b"", bytes(700), b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n"], ids=len)
@pytest.mark.parametrize("options", [{}, {"exif": Image.Exif().tobytes()}, {"icc_profile": bytes(200)}], ids=list)
def test_motion_jpeg_is_refused_whatever_its_frames_carry(options, between):
    Path("in.jpg").write_bytes(between.join(jpeg_bytes(frame, **options) for frame in (PICTURE, ~PICTURE)))
    refused("run identity in.jpg -o out.tif", 1, "in.jpg", "Motion JPEG")


def test_a_second_view_is_an_attachment_only_if_the_photograph_lists_it():
    Image.fromarray(PICTURE).save("stereo.mpo", save_all=True, append_images=[Image.fromarray(~PICTURE)])
    assert load("stereo.mpo").shape == (1, *PICTURE.shape)
    Path("video.jpg").write_bytes(Path("stereo.mpo").read_bytes() * 2)
    refused("run identity video.jpg -o out.tif", 1, "Motion JPEG")


@pytest.mark.parametrize("tail", [jpeg_bytes(PICTURE[::3, ::3]), b"ftypmp42\xff\xd8\xff\x11 and so on"], ids=len)
def test_a_photograph_may_have_a_thumbnail_or_other_data_appended(tail):
    Path("plain.jpg").write_bytes(jpeg_bytes(PICTURE))
    Path("in.jpg").write_bytes(jpeg_bytes(PICTURE) + tail)
    assert_same(load("in.jpg"), load("plain.jpg"))


def test_cmyk_jpeg_is_refused_by_name():
    Image.fromarray(PICTURE).convert("CMYK").save("in.jpg")
    refused("run identity in.jpg -o out.tif", 1, "in.jpg", "CMYK")


def bmp(width, height, bits, pixels, coding=0, table=b"", header=40):
    """`table` is the palette, or the masks: those lie inside the longer headers."""
    if header == 12:
        info = struct.pack("<IHHHH", 12, width, height, 1, bits) + table
    else:
        info = (struct.pack("<IiiHHI20x", header, width, height, 1, bits, coding) + table).ljust(header, b"\0")
    Path("in.bmp").write_bytes(b"BM" + struct.pack("<III", 0, 0, 14 + len(info)) + info + pixels)
    return "in.bmp"


GREYS = bytes(level for index in range(16) for level in (10 * index,) * 3 + (0,))


@pytest.mark.parametrize(("mode", "read_as"), [("1", "L"), ("L", "L"), ("P", "RGB"), ("RGB", "RGB"), ("RGBA", "RGB")])
def test_bmp(mode, read_as):
    Image.fromarray(PICTURE).convert(mode).save("in.bmp")
    assert_same(load("in.bmp")[0], as_pillow_reads("in.bmp", read_as))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((1, -2, 24, b"\1\2\3\0\4\5\6"), [[[3, 2, 1]], [[6, 5, 4]]]),
        ((3, 1, 4, b"\x12\x30\0\0", 0, GREYS), [[[10], [20], [30]]]),
        ((2, 1, 1, b"\x40\0\0\0", 0, b"\1\2\3\4\5\6", 12), [[[3, 2, 1], [6, 5, 4]]]),
        ((1, 1, 16, struct.pack("<H2x", 0b0_11111_10000_00001)), [[[255, 132, 8]]]),
        ((1, 1, 16, b"\x01\xfc\0\0", 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)), [[[255, 130, 8]]]),
        ((1, 1, 32, b"\1\2\3\4", 3, struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF << 24), 124), [[[3, 2, 1, 4]]]),
        ((1, 1, 32, b"\1\2\3\4", 3, struct.pack("<4I", 0xFF << 24, 0xFF0000, 0xFF00, 0), 108), [[[4, 3, 2]]]),
    ],
    ids=["top-down", "4 bits", "OS/2", "555", "565", "alpha", "no alpha"],
)
def test_bmp_layouts(arguments, expected):
    assert load(bmp(*arguments))[0].tolist() == expected


def test_bmp_runs():
    eight = bytes([2, 1, 0, 3, 2, 3, 4, 0, 0, 0, 0, 2, 3, 1, 2, 5, 0, 1])
    rows = [[0, 0, 0, 50, 50], [0, 0, 0, 0, 0], [10, 10, 20, 30, 40]]
    assert load(bmp(5, 3, 8, eight, 1, GREYS)).squeeze().tolist() == rows
    four = bytes([3, 0x12, 0, 5, 0x34, 0x56, 0x70, 0, 0, 1])
    assert load(bmp(8, 1, 4, four, 2, GREYS)).squeeze().tolist() == [10, 20, 10, 30, 40, 50, 60, 70]


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ((2, 1, 8, bytes([9, 1, 0, 1]), 1, GREYS), "leaves its row"),
        ((2, 2, 8, bytes([2, 1, 0, 0]), 1, GREYS), "cut short"),
        ((2, 2, 24, bytes(13)), "cut short"),
        ((2, 1, 8, bytes(4)), "palette is missing"),
        ((1, 1, 0, bytes(4), 4), "compression 4"),
        ((1, 1, 32, bytes(4), 3, struct.pack("<3I", 0x3FF << 20, 0x3FF << 10, 0x3FF)), "1 to 8 bits"),
        ((-1, 1, 24, bytes(4)), "-1x1"),
    ],
)
def test_bad_bmp_is_refused_by_name(arguments, word):
    refused(f"run identity {bmp(*arguments)} -o out.tif", 1, "in.bmp", word)


@pytest.mark.parametrize(("mode", "read_as"), [("1", "L"), ("L", "L"), ("RGB", "RGB")])
def test_binary_pnm(mode, read_as):
    Image.fromarray(PICTURE).convert(mode).save("in.ppm")
    assert_same(load("in.ppm")[0], as_pillow_reads("in.ppm", read_as))


@pytest.mark.parametrize(
    ("content", "dtype", "samples"),
    [
        (b"P1 3 1 10 1", "u1", [0, 255, 0]),
        (b"P2\r\n# by hand\r\n3 1 # size\r\n15\r\n0 7\r\n15", "u1", [0, 7, 15]),
        (b"P3 1 1 1023 1 2 1023\n", "u2", [1, 2, 1023]),
        (b"P5 2 1 4095\n\x0f\xff\0\1", "u2", [4095, 1]),
        (b"P5 2 1 255\n\n#\n", "u1", [10, 35]),
        (b"P5\r\n2 1\r\n255\r\n\1\2", "u1", [1, 2]),
        (b"P5\r2 1\r255\r\n\2", "u1", [10, 2]),
        (b"P5 2 1 255\n\1\2P5 2 1 255\n\3\4\n", "u1", [1, 2, 3, 4]),
    ],
)
def test_pnm_samples_keep_their_values(content, dtype, samples):
    Path("in.pnm").write_bytes(content)
    assert_same(load("in.pnm").ravel(), np.array(samples, dtype))


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"P2 2 1 15 1 16", "maxval 15"),
        (b"P2 2 1 15 1 -2", "should be a digit"),
        (b"P2 2 1 15 1 2 3", "more samples"),
        (b"P2 3 1 15 1 2 ", "cut short"),
        (b"P5 2 1 70000\n1234", "maxval is 70000"),
        (b"P5 99999999999999999999 1 255\n", "too large"),
        (b"P5 2 1 255\n12P5 1 2 255\n34", "different headers"),
        (b"P5 2 1 255\n12P5 2 1 255\n3", "cut short"),
    ],
)
def test_bad_pnm_is_refused_by_name(content, word):
    Path("in.pgm").write_bytes(content)
    refused("run identity in.pgm -o out.tif", 1, "in.pgm", word)


@pytest.mark.parametrize("name", ["a.jpg", "a.bmp", "a.ppm"])
def test_a_picture_that_is_cut_short_gives_no_output(name):
    Image.fromarray(PICTURE).save(name)
    cut(name, 100)
    refused(f"run identity {name} -o out.npy", 1, name, "cut short")


@pytest.mark.parametrize("name", ["JPEG", "BMP", "PPM"])
def test_content_tells_the_format(name):
    Image.fromarray(PICTURE).save("wrong.png", name)
    assert f"{name.replace('PP', 'PN')}, 1 frame of 37x21x3:u8" in dwell("info wrong.png").stdout.decode()


def test_a_folder_gets_png_for_formats_that_are_only_read():
    Path("in").mkdir()
    for name in ["a.JPG", "b.bmp", "c.ppm"]:
        Image.fromarray(PICTURE).save(f"in/{name}")
    Path("in/cars.txt").write_text("BMW, and other words that start as a bitmap does")
    Path("in/wells.txt").write_text("P1 is the first plate")
    assert "passing over 2 files" in dwell("run identity in -o out").stderr
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.png", "b.png", "c.png"]
    assert_same(read_png("out/a.png"), load("in/a.JPG")[0])


@pytest.mark.parametrize(("name", "options"), [("in.bmp", {}), ("in.tif", {}), ("in.tif", {"compression": "tiff_lzw"})])
def test_pictures_in_a_row_are_refused_but_other_bytes_may_follow_one(name, options):
    Image.fromarray(PICTURE).save(name, **options)
    one = Path(name).read_bytes()
    Path(name).write_bytes(one * 2)
    refused(f"run identity {name} -o out.npy", 1, "in a row")
    Path(name).write_bytes(one + b"a comment")
    assert_same(load(name)[0], PICTURE)


def save_turned(path, orientation, byte_order="<"):
    exif = Image.Exif()
    exif.endian = byte_order
    exif[274] = orientation
    Image.fromarray(PICTURE).save(path, exif=exif)


def tag_of(path):
    with Image.open(path) as image:
        return image.getexif().get(274, 1)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_the_note_on_orientation_gives_the_stages_that_apply_it(orientation):
    save_turned("in.png", orientation)
    note = dwell("run identity in.png -o same.png").stderr.splitlines()[0]
    assert f"keep EXIF orientation {orientation};" in note
    assert_same(read_png("same.png"), PICTURE)
    dwell("run -o turned.png", note.split("'")[1], "in.png")
    with Image.open("in.png") as image:
        assert_same(read_png("turned.png"), np.asarray(ImageOps.exif_transpose(image)))
    assert (tag_of("same.png"), tag_of("turned.png")) == (orientation, 1)


@pytest.mark.parametrize("name", ["in.jpg", "in.png", "in.tif"])
def test_pictures_keep_their_orientation_and_measurements_have_none(name):
    save_turned(name, 6)
    text = "output small = bin(2) | flip(both); output level = gray | otsu; output up = rotate90(-1) | flip(both)"
    dwell(f"run '{text}; gray' {name} -o a.png --output small=b.tif --output level=c.tif --output up=d.png")
    assert [tag_of(output) for output in ("a.png", "b.tif", "c.tif", "d.png")] == [6, 6, 1, 1]


def test_a_table_of_objects_has_no_orientation():
    save_turned("in.png", 6)
    dwell("run 'gray | threshold(99) | label | objects' in.png -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert "Orientation" not in tiff.pages[0].tags


def test_each_frame_of_a_job_keeps_its_own_orientation():
    orientations = [1, 6, 3, 8, 1, 6]
    for number, orientation in enumerate(orientations):
        save_turned(f"{number}.png", orientation)
    dwell("run identity . -o out/%d.png")
    assert [tag_of(f"out/{number}.png") for number in range(6)] == orientations
    dwell("run running_max . --last -o out/last.tif")
    assert tag_of("out/last.tif") == 6


@pytest.mark.parametrize(("name", "byte_order"), [("in.jpg", "<"), ("in.jpg", ">"), ("in.tif", "<")])
def test_orientation_is_noted_wherever_a_file_is_read(name, byte_order):
    save_turned(name, 6, byte_order)
    assert "orientation 6" in dwell(f"info {name}").stderr
    assert dwell(f"run identity {name} -o out.npy --quiet").stderr == ""
    assert np.load("out.npy").shape == PICTURE.shape
    assert "orientation 6" in dwell(f"run map(v-@a) out.npy --bind a={name} -o /dev/null").stderr
    save_turned(name, 1, byte_order)
    assert dwell(f"info {name}").stderr == ""


def test_a_note_that_many_files_share_is_given_once():
    for number in range(3):
        save_turned(f"{number}.jpg", 6)
    (note,) = dwell("info .").stderr.splitlines()
    assert note.startswith("dwell: ./0.jpg and 2 other files: ")
    assert "EXIF orientation 6" in note


@pytest.mark.parametrize("default_image", [False, True])
def test_an_animated_png_is_refused(default_image):
    more = [Image.fromarray(~PICTURE)]
    Image.fromarray(PICTURE).save("in.png", save_all=True, append_images=more, default_image=default_image)
    refused("info in.png", 1, "in.png", "animated", "ffmpeg")


def test_a_png_may_give_its_orientation_after_its_pixels():
    save_turned("in.png", 8)
    chunks = sorted(
        png.Reader("in.png").chunks(), key=lambda chunk: [b"IHDR", b"IDAT", b"eXIf", b"IEND"].index(chunk[0])
    )
    with open("late.png", "wb") as file:
        png.write_chunks(file, chunks)
    assert "orientation 8" in dwell("info late.png").stderr
