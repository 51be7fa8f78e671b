"""A tiny file in each layout that the command reads."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
import png
import tifffile
from PIL import Image

RGB = np.random.default_rng(1).integers(0, 256, (3, 5, 3), np.uint8)
GREY = RGB[..., 0].copy()
STACK = np.stack([GREY] * 4).astype(np.uint16)

# Widths and heights at the limits of a side and of a frame's bytes, and where products pass 2^63.
HUGE_SIDES = [(2_000_000_000,) * 2, (1_700_000_000,) * 2, (2**30, 2**30), (2**25, 2**25), (2**30, 2**17), (1, 2**30)]
WORDS = [
    *(b"ImageJ=", b"\nimages=", b"\nchannels=", b"<OME", b' SizeC="', b' DimensionOrder="XY', b'"truncated": true'),
    *(b'"shape": [', b"Exif\0\0", b"eXIf", b"acTL", b"tRNS", b"PLTE", b"True", b"False", b"\x93NUMPY", b"\r\n"),
    *(b"\ncf=", b"\nc0=", b"\nvunit=", b"<TiffData ", b'IFD="', b"<UUID>", b"Aperio ", b"fcTL", b"MPF\0", b"Item:Mime"),
    *(b"2000000000", b"4294967296", b"9223372036854775807", b"65535", b"\xff\xff\xff\x7f", b"\0\0\0\x80"),
    *(struct.pack(f"{order}2I", *sides) for order in "<>" for sides in HUGE_SIDES),
    *(form % sides for form in (b"%d %d", b"%d, %d") for sides in HUGE_SIDES),
]


def saved(write, *arguments, **options) -> bytes:
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def by_pillow() -> Iterator[bytes]:
    colour = Image.fromarray(RGB)
    images = {mode: colour.convert(mode) for mode in ["1", "L", "RGB", "RGBA"]} | {"P": colour.quantize(4)}
    exif = Image.Exif()
    exif[274] = 6
    for image in images.values():
        yield saved(image.save, "PNG", exif=exif)
        yield saved(image.save, "BMP")
        yield saved(image.save, "TIFF", compression="tiff_lzw")
    for mode in ["L", "RGB"]:
        yield saved(images[mode].save, "JPEG", exif=exif, optimize=True)
        yield saved(images[mode].save, "JPEG", progressive=True)
        yield saved(images[mode].save, "TIFF", compression="jpeg")
    for compression in ["group3", "group4", "tiff_ccitt", "packbits"]:
        yield saved(images["1"].save, "TIFF", compression=compression)
    yield saved(colour.save, "PNG", save_all=True, append_images=[images["L"].convert("RGB")])
    yield saved(images["L"].save, "MPO", save_all=True, append_images=[images["L"]], optimize=True)
    yield saved(images["L"].save, "JPEG", optimize=True) + saved(images["L"].reduce(2).save, "JPEG", optimize=True)
    yield saved(colour.convert("YCbCr").save, "TIFF", compression="jpeg")
    for mode in ["1", "L", "RGB"]:
        yield saved(images[mode].save, "PPM") * 2


def tiffs() -> Iterator[bytes]:
    yield saved(tifffile.imwrite, STACK, photometric="minisblack", bigtiff=True, byteorder=">")
    yield saved(tifffile.imwrite, STACK.reshape(2, 2, 3, 5), imagej=True, metadata={"axes": "TCYX"})
    yield saved(tifffile.imwrite, STACK, imagej=True, truncate=True)
    yield saved(tifffile.imwrite, STACK, photometric="minisblack", truncate=True)
    yield saved(tifffile.imwrite, STACK.reshape(2, 2, 3, 5), ome=True, metadata={"axes": "CZYX"})
    yield saved(tifffile.imwrite, STACK[:2], imagej=True, resolution=(3, 2), metadata={"Labels": "ab", "unit": "nm"})
    yield saved(tifffile.imwrite, RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", rowsperstrip=2)
    yield saved(tifffile.imwrite, GREY, tile=(16, 16), photometric="miniswhite")
    yield saved(tifffile.imwrite, RGB.astype(np.int16), photometric="rgb", tile=(16, 16), compression="zlib")
    yield saved(tifffile.imwrite, GREY.astype(np.uint32), compression="zlib", predictor=True)
    yield saved(tifffile.imwrite, GREY.astype(np.float32), compression="lzma")


def pages(*parts: tuple[np.ndarray, dict[str, Any]], ome: bool = False) -> bytes:
    file = io.BytesIO()
    with tifffile.TiffWriter(file, ome=ome) as tiff:
        for array, options in parts:
            tiff.write(array, **options)
    return file.getvalue()


def instruments() -> Iterator[bytes]:
    for line in [{"cf": 0, "c0": -32768, "c1": 1}, {"cf": 1, "c0": 0.5, "c1": 2, "c2": -1, "zeroclip": "true"}]:
        yield saved(tifffile.imwrite, STACK[0], imagej=True, metadata={**line, "vunit": "e"})
    yield saved(tifffile.imwrite, GREY > 99)
    yield saved(tifffile.imwrite, GREY, metadata=None, extratags=[(33629, "2I", 2, (1, 1, 1, 1))]) + GREY.tobytes()
    yield pages((GREY, {}), (GREY[::2, ::2], {}), (GREY[::2, ::2], {"subfiletype": 1}))
    yield pages((GREY, {"description": "Aperio "}), (GREY[1:], {}))
    yield pages((GREY, {}), (GREY[1:], {"metadata": {"Name": "label"}}), ome=True)
    preview = {"subfiletype": 1, "subifds": 1, "extratags": [(50706, "B", 4, (1, 4, 0, 0))]}
    yield pages((GREY, preview), (STACK[0], {"photometric": "cfa"}))


def bmp(bits: int, coding: int, table: bytes, pixels: bytes, sides: tuple[int, int] = (4, 2)) -> bytes:
    header = struct.pack("<IiiHHI20x", 40, *sides, 1, bits, coding) + table
    return b"BM" + struct.pack("<8xI", 14 + len(header)) + header + pixels


def huge_claims() -> Iterator[bytes]:
    line = {"cf": 0, "c0": 1, "c1": 2, "vunit": "e"}  # which makes the samples wider
    for width, height in HUGE_SIDES:
        yield bmp(32, 0, b"", bytes(4), (width, height))
        yield bmp(4, 2, bytes(8), bytes(4), (width, -height))
        yield b"P6 %d %d 65535 a" % (width, height)
        yield saved(np.save, STACK).replace(b"3, 5), }" + b" " * 24, (b"%d, %d), }" % (height, width)).ljust(32))
        for options in {}, {"tile": (16, 16), "compression": "zlib"}:
            data = saved(tifffile.imwrite, STACK[:2], imagej=True, metadata=line, **options)
            for tag, side, huge in (256, 5, width), (257, 3, height), (278, 3, height):
                data = data.replace(struct.pack("<2H2I", tag, 4, 1, side), struct.pack("<2H2I", tag, 4, 1, huge))
            yield data


def images() -> Iterator[bytes]:
    yield from by_pillow()
    yield from tiffs()
    yield from instruments()
    yield from huge_claims()
    yield saved(np.save, GREY > 99) * 2
    yield saved(np.save, STACK).replace(b"}" + b" " * 12, b"} # axes: xcy")
    yield saved(png.Writer(5, 3, greyscale=True, bitdepth=16, interlace=True).write, STACK[0].tolist())
    yield saved(png.Writer(5, 3, greyscale=True, bitdepth=2).write, (GREY % 4).tolist())
    for array in [GREY, RGB.astype(">f4"), STACK, np.asfortranarray(STACK), np.asfortranarray(RGB.astype(">f8"))]:
        yield saved(np.save, array)
    for bits, coding in [(8, 1), (4, 2)]:
        yield bmp(bits, coding, bytes(range(16)), bytes([2, 1, 0, 2, 1, 0, 0, 0, 0, 4, 1, 2, 0, 1, 0, 1]))
    yield bmp(16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), bytes(range(16)))
    yield b"BM" + struct.pack("<8xIIHHHH", 26, 12, 2, 2, 1, 24) + bytes(16)
    yield from [b"P1 2 2 0110", b"P2\n# a\n2 1 999\n1 998\n", b"P3 1 1 7 1 2 3\n", b"P5\r\n1 1\r\n65535\r\nab"]
    yield from [b"raw frames.\x01", "gray\r\n\u0200".encode("utf-16")]
