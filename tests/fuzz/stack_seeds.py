"""Each program's metadata for the twelve pages of stacks.cpp, behind the two bytes that it reads."""

import json
import struct
from collections.abc import Iterator

import numpy as np

SIZES = 'SizeX="3" SizeY="2" SizeZ="3" SizeC="2" SizeT="{}" PhysicalSizeX="0.5" PhysicalSizeY="2"'
PIXELS = f'<Pixels DimensionOrder="XYZCT" {SIZES}>'
CHANNELS = '<Channel Name="a" SamplesPerPixel="1"/><Channel Name="b"/>'
SISTER = '<TiffData FirstT="2"><UUID FileName="b.tif">b</UUID></TiffData>'
WELL = '<Image Name="w">' + PIXELS.format(1) + CHANNELS + '<TiffData IFD="{}" PlaneCount="6"/></Pixels></Image>'
LISTED = "".join(f'<TiffData FirstT="{n // 6}" FirstZ="{n // 2 % 3}" FirstC="{n % 2}" IFD="{n}"/>' for n in range(12))
PROPS = {"spatial-calibration-state": "on", "spatial-calibration-x": 2, "spatial-calibration-units": "um"}
DESCRIPTIONS = [
    "ImageJ=1.53t\nimages=12\nchannels=2\nslices=3\nframes=2\norder=zct\nunit=\\u00B5m\nspacing=2\nfinterval=1\n",
    f'<OME UUID="a"><Image>{PIXELS.format(4)}{CHANNELS}<TiffData/>{SISTER}</Pixels></Image></OME>',
    f"<OME>{WELL.format(6)}{WELL.format(0)}</OME>",
    f"<OME><Image>{PIXELS.format(2)}{LISTED}</Pixels></Image></OME>",
    '<OME UUID="a"><BinaryOnly MetadataFile="b.tif"/></OME>',
    "<MetaData><PlaneInfo>"
    + "".join(f'<prop id="{key}" value="{value}"/>' for key, value in PROPS.items())
    + "</PlaneInfo></MetaData>",
    *(json.dumps({"shape": [2, 3, 2, 2, 3], "axes": axes}) for axes in ["TZCYX", "PYXZC", "QQTYX"]),
    '{"shape": [3, 1, 2, 3], "axes": "ZTYX", "unit": "nm", "spacing": 2}',
]
WORDS = [
    *(b' FirstZ="1"', b' FirstC="1"', b' NumPlanes="2"', b' PhysicalSizeZ="1e9"', b' PhysicalSizeXUnit="nm"', b"label"),
    *(b' TimeIncrement="2"', b"\nzunit=nm", b"\ntunit=min", b'"truncated": true, ', b'"position": "x", ', b"NaN"),
    *(b'<prop id="z-position" value="1"/>', b"4294967295", b"9223372036854775807", b"\xb5", b"\xc2\xb5", b"&#1;"),
    *(b"2000000000", b"2147483648", b"1125899906842624", b"-9223372036854775808", b"\xff\xff\xff\xff"),
]


def stacks() -> Iterator[bytes]:
    places = list(np.ndindex(2, 3, 2))
    axes = [json.dumps({"time": t, "z": z, "channel": "ab"[c]}).encode() for t, z, c in places]
    indices = [json.dumps({"PositionIndex": p, "SliceIndex": z, "ChannelIndex": c}).encode() for p, z, c in places]
    labels = b"ImageJ=1\nchannels=2\nslices=6\n".ljust(32) + struct.pack("<6I", 12, 2, 2, 0x494A494A, 0x6C61626C, 2)
    calibration = struct.pack("<8I", 3, 1, 4, 40, 5, 40, 6, 8 + 32 + 288)
    for way, data in [
        *((0, text.encode()) for text in DESCRIPTIONS),
        (1, b"\n".join(b'{"PixelSizeUm": 2, "Axes": %b}' % one for one in axes)),
        (1, b"\n".join(indices)),
        (2, b"".join(struct.pack("<I", len(one)) + one + b"\5\0\0\0a.tif" + bytes(32) for one in axes)),
        (3, calibration + struct.pack("<6I", 3, 2, 9, 0, 9, 0) * 12 + b"\3\0\0\0um\0\0"),
        (4, struct.pack("<16x3i12x3d48xd", 3, 1, 2, 1e-7, 1e-7, 1e-6, 2)),
        (5, labels + "ab".encode("utf-16-le")),
    ]:
        yield from (bytes([way, choice]) + data for choice in (0, 3))
