"""A tiny file that claims a huge image is refused, and no memory is spent on the claim."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from command import load, measured, noise, refused
from PIL import Image


def saved(name, mode="L", **options):
    data = io.BytesIO()
    Image.fromarray(noise(16, 16)).convert(mode).save(data, name, **options)
    return data.getvalue()


def png(width, height):
    data = saved("PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def png_chunk(name):
    return saved("PNG")[:33] + struct.pack(">I", 2_000_000_000) + name + bytes(100)


def jpeg(progressive):
    data = saved("JPEG", "RGB", progressive=progressive)
    size = data.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    return data[:size] + struct.pack(">HH", 65000, 65000) + data[size + 4 :]


def bmp(coding, width=50_000, height=50_000, bits=8):
    data = saved("BMP")
    return data[:18] + struct.pack("<iiHHI", width, height, 1, bits, coding) + data[34:1078] + b"\0\1"


def tiff(width, height, compression, bits=8, tile=0, padding=100, pages=1):
    tags = {256: width, 257: height, 258: bits, 259: compression, 262: 1}
    tags |= {322: tile, 323: tile, 324: 8, 325: padding} if tile else {273: 8, 278: height, 279: padding}
    entries = b"".join(struct.pack("<HHII", code, 4, 1, value) for code, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries
    links = [8 + padding + page * (len(directory) + 4) for page in range(1, pages)] + [0]
    header = b"II*\0" + struct.pack(f"<I{padding}x", 8 + padding)
    return header + b"".join(directory + struct.pack("<I", link) for link in links)


def npy(shape, fortran):
    data = io.BytesIO()
    np.lib.format.write_array_header_1_0(data, {"descr": "<f8", "fortran_order": fortran, "shape": shape})
    return data.getvalue() + bytes(100)


CODECS = {"none": 1, "LZW": 5, "JPEG": 7, "Deflate": 8, "PackBits": 32773, "LZMA": 34925, "Zstandard": 50000}
CLAIMS = {
    "PNG wide": (png(1_900_000_000, 1000), "cannot hold an image of 1900000000x1000"),
    "PNG square": (png(30_000, 30_000), "cannot hold"),
    **{f"PNG {name}": (png_chunk(name.encode()), "cut short") for name in ["tEXt", "zTXt", "iCCP", "eXIf", "sPLT"]},
    "JPEG": (jpeg(False), "cannot hold an image of 65000x65000x3"),
    "JPEG progressive": (jpeg(True), "cannot hold"),
    "BMP": (bmp(0), "cannot hold an image of 50000x50000"),
    "BMP runs": (bmp(1), "cannot hold"),
    **{f"PNM {kind}": (b"P%d 50000 50000 1\n1 1" % kind, "cannot hold") for kind in range(1, 7)},
    "BMP of wider pixels": (bmp(0, 1_700_000_000, 1_700_000_000, bits=32), "too large"),
    "BMP of the most bytes": (bmp(0, 2**30, 2**20 // 3, bits=32), "cannot hold"),
    "PNM of 2^62 bytes": (b"P5 2000000000 2000000000 65535\n1", "too large"),
    "TIFF of 2^62 bytes": (tiff(2_000_000_000, 2_000_000_000, 1, bits=16), "too large"),
    "TIFF pages that share a strip": (tiff(400_000, 400_000, 50000, padding=5 << 20, pages=8000), "8000 pages"),
    "NPY of 2^62 bytes": (npy((10**9, 10**9), False), "too large"),
    "NPY": (npy((50_000, 50_000), False), "cut short"),
    "NPY Fortran": (npy((10**15, 5, 5), True), "cut short"),
    "NPY header": (b"\x93NUMPY\2\0\xff\xff\xff\x7f{", "damaged"),
    **{f"TIFF {name}": (tiff(40_000, 40_000, code), "cannot hold") for name, code in CODECS.items()},
    **{f"TIFF tile {name}": (tiff(9, 9, code, tile=40_000), "cannot hold") for name, code in CODECS.items()},
    "TIFF fax": (tiff(200_000, 200_000, 4, bits=1), "cannot hold"),
    "TIFF fax wide": (tiff(200_000_000, 1, 4, bits=1, padding=1000), "pixels wide"),
    "TIFF within the ratio": (tiff(18_000, 18_000, 50000, padding=10_000), "cannot decode"),
    "TIFF fax within the ratio": (tiff(40_000, 40_000, 4, bits=1, padding=10_000), "cannot decode"),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_false_claim_is_refused_in_little_memory(name):
    content, words = CLAIMS[name]
    Path("image").write_bytes(content)
    status, message, kilobytes = measured("run identity image -o out.tif --device cpu")
    assert status == 1
    assert message.startswith("dwell: image: ") and words in message
    assert kilobytes < 100_000
    assert not Path("out.tif").exists()


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("L", name) for name in ["packbits", "tiff_lzw", "tiff_adobe_deflate", "jpeg", "lzma", "zstd"]]
    + [("1", "group4")],
)
def test_a_blank_tiff_is_not_taken_for_a_false_claim(mode, compression):
    Image.new(mode, (3000, 3000)).save("in.tif", compression=compression, strip_size=1 << 30)
    assert np.array_equal(load("in.tif"), np.zeros((1, 3000, 3000, 1)))


@pytest.mark.parametrize(("mode", "compression"), [("L", "jpeg"), ("1", "group4")])
def test_a_tiff_whose_codec_would_make_up_pixels_is_refused(mode, compression):
    Image.fromarray(noise(64, 64)).convert(mode).save("in.tif", compression=compression)
    with Image.open("in.tif") as image:
        (count,) = image.tag_v2[279]
    entry = struct.pack("<HHI", 279, 4, 1)
    data = Path("in.tif").read_bytes()
    Path("in.tif").write_bytes(data.replace(entry + struct.pack("<I", count), entry + struct.pack("<I", count // 2)))
    refused("run identity in.tif -o out.npy", 1, "in.tif: cannot decode the TIFF")


def with_side(tag, before, after):
    """Changes the width (tag 256) or the height (257) that Pillow gave in.tif."""
    data = Path("in.tif").read_bytes()
    entry = struct.pack("<HHI", tag, 3, 1)
    assert data.count(entry + struct.pack("<H", before)) == 1
    Path("in.tif").write_bytes(data.replace(entry + struct.pack("<H", before), entry + struct.pack("<H", after)))


def test_a_tiff_that_is_wider_than_its_jpeg_is_refused():
    Image.fromarray(noise(16, 16)).save("in.tif", compression="jpeg")
    with_side(256, 16, 128)
    refused("run identity in.tif -o out.npy", 1, "in.tif: cannot decode the TIFF", "128x16", "16x16")


def test_a_deflated_last_strip_may_hold_more_rows_than_the_page():
    image = np.full((16, 50), 7, np.uint8)
    image[:8] = 200
    Image.fromarray(image).save("in.tif", compression="tiff_adobe_deflate", strip_size=8 * 50)
    with_side(257, 16, 11)
    assert np.array_equal(load("in.tif")[0, ..., 0], image[:11])
