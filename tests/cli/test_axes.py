"""Files' axes, channels and pixel sizes, as they are read."""

import csv
import itertools
import json
import os
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from axes import arranged, kind_and_axes, pixel_size, read, sample, write_imagej, write_pages
from command import DATA, assert_same, dwell, load, needs_data, noise, refused

ORDERS = ["".join(order) for order in itertools.permutations("TZC")]


def info(*arguments):
    return json.loads(dwell("info --json", *arguments).stdout)


def assert_frames(path, array, axes, *more):
    """The frames go through z and then t, each with all the channels."""
    whole = arranged(array, axes, "PQTZYXCS")
    assert_same(load(path, *more), whole.reshape(-1, *whole.shape[4:6], whole.shape[6] * whole.shape[7]))


def real_stacks():
    table = DATA / "stacks/expected.tsv"
    rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t") if table.exists() else []
    return [pytest.param(row, id=row["file"]) for row in rows if re.search(r"\.(tiff?|npy)$", row["file"].lower())]


@needs_data
@pytest.mark.parametrize("row", real_stacks())
def test_a_real_stack_keeps_its_axes_samples_and_pixel_size(row):
    assert dwell("run identity -q -o out.tif", DATA / "stacks" / row["file"]).stderr == ""
    dwell("run identity -o out.npy", DATA / "stacks" / row["file"])
    array = np.load("out.npy")
    assert ("x".join(map(str, array.shape)), array.dtype) == (row["shape"], row["dtype"])
    assert f"{zlib.crc32(array.tobytes()):08x}" == row["crc32"]
    assert_same(tifffile.imread("out.tif"), array.view("u1") if array.dtype == bool else array)
    assert kind_and_axes("out.tif")[1] == row["axes"]
    sizes = [float(number) for number in re.findall(r"\d[\d.]*", row["pixel_size"])]
    sizes *= 2 if len(sizes) == 1 else 1
    assert pixel_size("out.tif") == (pytest.approx(sizes, rel=1e-5), "um" if sizes else "")


@pytest.mark.parametrize("order", ORDERS)
def test_imagej_ome_and_tifffile_in_any_order(order):
    axes = order + "YX"
    array = sample(axes)
    text = f"ImageJ=1.53t\nimages=60\nchannels=2\nslices=6\nframes=5\norder={order[::-1].lower()}\n"
    write_pages("imagej.tif", array.reshape(-1, 7, 9), text)
    tifffile.imwrite("ome.tif", array, ome=True, metadata={"axes": axes})
    tifffile.imwrite("shaped.tif", array, metadata={"axes": axes})
    for name in ["imagej.tif", "ome.tif", "shaped.tif"]:
        assert_same(read(name, axes), array)
        assert_frames(name, array, axes)
        for output in ["o.tif", "o.npy", "o.ome.tif"]:
            dwell(f"run identity {name} -o {output}")
        assert_same(np.load("o.npy"), array)
        assert (kind_and_axes("o.tif"), kind_and_axes("o.ome.tif")) == (("imagej", "TZCYX"), ("ome", axes))
        assert_same(read("o.tif", axes), array)
        assert_same(read("o.ome.tif", axes), array)


@pytest.mark.parametrize(
    ("axes", "lengths", "options"),
    [
        ("TZCYX", {}, {"imagej": True, "truncate": True, "byteorder": ">"}),
        ("TZCYXS", {}, {"ome": True, "bigtiff": True, "compression": "zlib", "tile": (16, 16)}),
        ("TZCYX", {"T": 1, "C": 1}, {}),
        ("ZSYX", {}, {"ome": True, "photometric": "rgb", "planarconfig": "separate"}),
        ("ZYX", {"Z": 3}, {"photometric": "rgb", "planarconfig": "separate"}),
        ("TCYX", {"C": 4}, {"photometric": "rgb", "planarconfig": "separate"}),
        ("YXC", {"C": 5}, {}),
        ("TYXC", {"C": 31}, {"photometric": "minisblack", "planarconfig": "contig"}),
        ("XYZ", {}, {"compression": "zlib"}),
        ("PZYX", {}, {"truncate": True}),
        ("QTYX", {}, {}),
        ("ZCYX", {"Y": 1}, {}),
    ],
    ids=str,
)
def test_other_ways_to_store_them(axes, lengths, options):
    array = sample(axes, **lengths)
    tifffile.imwrite("in.tif", array, metadata={"axes": axes, "mean": float("nan")}, **options)
    assert_frames("in.tif", array, axes)
    dwell("run identity in.tif -o out.tif")
    assert_frames("out.tif", array, axes)
    dwell("run identity in.tif -o out.npy")
    assert_same(np.load("out.npy"), np.moveaxis(array, 1, 3) if axes == "ZSYX" else array)
    assert_frames("out.npy", array, axes)


@pytest.mark.parametrize("dtype", ["i1", "f2", "i8", "u2"])
def test_types_and_many_samples(dtype):
    array = sample("YXS", dtype, S=40)
    tifffile.imwrite("in.tif", array, photometric="minisblack", planarconfig="contig", metadata=None)
    dwell("run 'output a = identity; identity' in.tif -o out.tif --output a=out.npy")
    assert_same(tifffile.imread("out.tif"), array)
    assert_same(np.load("out.npy"), array)
    assert_frames("out.npy", array, "YXS")


@pytest.mark.parametrize(
    ("metadata", "sizes", "unit"),
    [
        *(({"unit": spelling}, [0.25, 0.5, 2], "um") for spelling in ["micron", "microns", "\\u00B5m", "\\u03BCm"]),
        ({"unit": "nm", "zunit": "um", "yunit": "pm"}, [0.25, 0.0005, 2000], "nm"),
        ({"unit": "parsec"}, [0.25, 0.5, 2], "parsec"),
        ({"unit": "pixel"}, [], ""),
    ],
    ids=str,
)
def test_imagejs_units(metadata, sizes, unit):
    write_imagej("in.tif", sample("ZYX"), "ZYX", (0.25, 0.5, 2), **metadata)
    dwell("run identity in.tif -o out.tif")
    assert pixel_size("out.tif") == (sizes, unit)


@pytest.mark.parametrize("unit", ["µm".encode(), "\u03bcm".encode(), b"\xb5m"])
def test_imagej_leaves_out_a_spacing_of_one(unit):
    write_pages("in.tif", sample("ZYX"), b"ImageJ=1.53t\nimages=6\nslices=6\nunit=" + unit, resolution=(4, 4))
    assert dwell("info in.tif").stdout.decode().endswith("axes zyx 6x7x9; pixel x=0.25 y=0.25 z=1 um\n")


@pytest.mark.parametrize(
    ("dots", "unit", "size"),
    [
        (1e5, "centimeter", ([1e-5] * 2, "cm")),
        (300, "inch", ([1 / 300] * 2, "inch")),
        (72, "inch", ([], "")),
        (5, "none", ([], "")),
    ],
)
def test_resolution_tags(dots, unit, size):
    tifffile.imwrite("in.tif", sample("YX"), resolution=(dots, dots), resolutionunit=unit)
    dwell("run identity in.tif -o out.tif")
    assert pixel_size("out.tif") == size


def test_ome_names_sizes_and_positions():
    first, second = sample("ZCYX"), sample("TYX", "u1", Y=4)
    sizes = {"PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2}
    with tifffile.TiffWriter("in.ome.tif") as tiff:
        tiff.write(first, metadata={"axes": "ZCYX", "Name": "A1", "Channel": {"Name": ["DAPI", "β-tub"]}, **sizes})
        tiff.write(second, metadata={"axes": "TYX", "Name": "B2", "TimeIncrement": 2, "TimeIncrementUnit": "min"})
    dwell("run identity in.ome.tif -o out.tif")
    assert_same(read("out.tif", "ZCYX"), first)
    assert_same(read("out.tif", "TYX", series=1), second)
    for name in ["in.ome.tif", "out.tif"]:
        assert dwell(f"info {name}").stdout.decode().splitlines() == [
            f"{name}: TIFF, 11 frames of 9x7x2:u16",
            "  position 0 (A1): axes zcyx 6x2x7x9; channels DAPI, β-tub; pixel x=250 y=500 z=2000 nm",
            "  position 1 (B2): axes tyx 5x4x9; every 120 s",
        ]
    about = info("out.tif")
    assert (about["axes"], about["shape"], about["channel_names"]) == ("zcyx", [6, 2, 7, 9], ["DAPI", "β-tub"])
    assert (about["pixel_size"], about["unit"]) == ({"x": 250, "y": 500, "z": 2000}, "nm")
    assert [(one["name"], one.get("seconds")) for one in about["series"]] == [("A1", None), ("B2", 120)]


def ome(data, uuid="own"):
    pixels = f'<o:Pixels DimensionOrder="XYZCT" SizeX="9" SizeY="7" SizeZ="6" SizeC="2" SizeT="1">{data}</o:Pixels>'
    return f'<?xml version="1.0"?><o:OME xmlns:o="x" UUID="{uuid}"><o:Image>{pixels}</o:Image></o:OME>'


def test_ome_pages_in_an_order_of_their_own():
    array, order = sample("CZYX"), np.random.default_rng(0).permutation(12)
    data = [f'<o:TiffData IFD="{page}" FirstC="{n // 6}" FirstZ="{n % 6}"/>' for page, n in enumerate(order)]
    write_pages("in.tif", array.reshape(12, 7, 9)[order], ome("".join(data)))
    assert_frames("in.tif", array, "CZYX")
    write_pages("in.tif", array.reshape(12, 7, 9)[order[1:]], ome("".join(data[:-1])))
    refused("info in.tif", 1, "unfinished", "--axes iyx")
    assert len(load("in.tif", "--axes", "iyx")) == 11
    write_pages("in.tif", array.reshape(12, 7, 9), ome("<o:TiffData>"))
    refused("info in.tif", 1, "OME-XML is damaged")


@pytest.mark.parametrize(
    ("data", "pages"),
    [
        # A later element corrects an earlier one, also within evenly spaced pages.
        ([(0, n, n, 1) for n in range(6)] + [(1, 0, 6, 6), (0, 2, 3, 1), (0, 3, 2, 1)], [0, 1, 3, 2, *range(4, 12)]),
        # A count that is too large ends at the next element's plane, wherever that is listed.
        ([(1, 0, 0, 12), (0, 0, 6, 12)], [*range(6, 12), *range(6)]),
        ([(0, 0, 0, 3), (0, 3, 3, 3), (1, 0, 6, 2), (1, 2, 8, 4)], range(12)),
        ([(c, z, 2 * z + c, 1) for z in range(6) for c in (1, 0)], [*range(0, 12, 2), *range(1, 12, 2)]),
    ],
)
def test_ome_planes_alone_and_in_runs(data, pages):
    stored = noise(12, 7, 9)
    element = '<o:TiffData FirstC="{}" FirstZ="{}" IFD="{}" PlaneCount="{}"/>'
    write_pages("in.tif", stored, ome("".join(element.format(*one) for one in data)))
    assert_frames("in.tif", stored[list(pages)].reshape(2, 6, 7, 9), "CZYX")


@pytest.mark.parametrize("padding", [0, 65_366, 65_371, 65_375])  # a piece of 64 KiB ends within the first name
def test_ome_xml_from_a_careless_writer(padding):
    names = "β&amp;&#x3B3;&lt;&quot;".encode(), b"R&D \xb5\1"
    channels = b"".join(b'<o:Channel Name="%b"/>' % name for name in names)
    text = ome(" " * padding + "*<o:TiffData/><o:Note>&#0;</o:Note>").encode().replace(b"*", channels)
    write_pages("in.tif", noise(12, 7, 9), b"\n" + text + b" <and more")
    dwell("run identity in.tif -o out.ome.tif")
    assert info("in.tif")["channel_names"] == ['β&\u03b3<"', "R&D µ "]
    with tifffile.TiffFile("out.ome.tif") as tiff:
        written = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]["Pixels"]["Channel"]
    assert [channel["Name"] for channel in written] == info("in.tif")["channel_names"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"<o:OME ", b"<o:OME\n  "),
        (b'SizeZ="6"', b'SizeZ=" 6 "'),
        (b"1.5", b"1,5"),
        ("5\u20136 \u0178µ".encode(), "5\u20136 \u0178µ".encode("cp1252")),
        (b"<o:Image>", b'<o:Image><o:Pixels><o:TiffData PlaneCount="0"/></o:Pixels></o:Image><o:Image>'),
        (rb'(<o:OME.*)"nm"', rb'<!DOCTYPE OME [<!ENTITY unit "nm">]>\1"&unit;"'),
    ],
)
def test_other_ways_to_spell_ome_xml(old, new):
    text = ome('<o:Channel Name="5\u20136 \u0178µ"/><o:Channel Name="b"/><o:TiffData/>')
    text = text.replace(" SizeX", ' PhysicalSizeX="1.5" PhysicalSizeXUnit="nm" PhysicalSizeY="2" SizeX').encode()
    write_pages("usual.tif", noise(12, 7, 9), text)
    assert re.search(old, text)
    write_pages("in.tif", noise(12, 7, 9), re.sub(old, new, text))
    assert info("in.tif") | {"file": "usual.tif"} == info("usual.tif")


@pytest.mark.parametrize("length", [65_490, 65_527, 200_000])
def test_ome_xml_after_a_long_comment(length):
    stack = sample("ZYX")
    pixels = '<Pixels DimensionOrder="XYZCT" SizeZ="6"><TiffData/></Pixels>'
    write_pages("in.tif", stack, f"<!--{'<a> '.ljust(length, 'x')}--><?b?><OME><Image>{pixels}</Image></OME>")
    dwell("run 'maximum(axis=z)' in.tif -o out.npy")
    assert_same(np.load("out.npy"), stack.max(0))


def test_alike_images_keep_their_own_names_and_types():
    names = [
        "a",
        "a",
        "a",
        "p8",
        "p9",
        "p10",
        "p010",
        "p011",
        "2x1",
        "1x1",
        "0x1",
        "",
        "7",
        "9",
        "11",
        "12",
        "A1",
        "B1",
    ]
    with tifffile.TiffWriter("in.ome.tif") as tiff:
        for number, name in enumerate(names):
            tiff.write(np.full((7, 9), number, "u2" if number == 4 else "u1"), metadata={"Name": name})
    assert [one["name"] for one in json.loads(dwell("info in.ome.tif --json").stdout)["series"]] == names
    for step in 1, 3:
        dwell(f"run identity in.ome.tif --frames ::{step} -o out{step}.ome.tif")
        with tifffile.TiffFile(f"out{step}.ome.tif") as tiff:
            images = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]
            assert [str(image.get("Name", "")) for image in images] == names[::step]
            assert [page.asarray().max() for page in tiff.pages] == list(range(len(names)))[::step]


def test_a_description_that_only_mentions_ome_is_no_xml():
    write_pages("in.tif", noise(12, 7, 9), "Format:OME lens <OMEGA>")
    assert len(load("in.tif")) == 12


@pytest.mark.parametrize(
    ("axes", "letters", "order"),
    [("THZYX", "tizyx", "HTZYX"), ("TZRYX", "tzpyx", "RTZYX"), ("ZCEYX", "zciyx", "EZYXC")],
)
def test_axes_that_ome_folds_into_others(axes, letters, order):
    array = sample(axes, H=3, R=4, E=5)
    tifffile.imwrite("in.tif", array, ome=True, metadata={"axes": axes})
    assert kind_and_axes("in.tif") == ("ome", axes)
    assert (info("in.tif")["axes"], info("in.tif")["shape"]) == (letters, list(array.shape))
    frames = load("in.tif")
    assert_same(frames, arranged(array, axes, order).reshape(frames.shape))
    dwell("run identity in.tif -o out.npy")
    assert_same(np.load("out.npy"), array)


def test_truncated_arrays_with_long_descriptions():
    array = sample("PZCYX")
    with tifffile.TiffWriter("in.tif") as tiff:
        for one in array:
            tiff.write(one, truncate=True, metadata={"axes": "ZCYX", "notes": "x" * 70_000})
    assert_frames("in.tif", array, "PZCYX")


def write_set(described_in):
    """A file for each channel. They each have the XML, or else name the file that has."""
    array = sample("CZYX")
    data = "".join(f'<o:TiffData FirstC="{c}"><o:UUID FileName="c{c}.tif">id{c}</o:UUID></o:TiffData>' for c in (0, 1))
    Path("in").mkdir()
    for c in (0, 1):
        pointer = f'<OME UUID="id{c}"><BinaryOnly MetadataFile="{described_in}"/></OME>'
        write_pages(f"in/c{c}.tif", array[c], ome(data, f"id{c}") if described_in in (None, f"c{c}.tif") else pointer)
    Path("in/set.companion.ome").write_text(ome(data, "set"))
    return array


@pytest.mark.parametrize("described_in", [None, "c0.tif", "set.companion.ome"])
def test_sister_files_are_one_input(described_in):
    array = write_set(described_in)
    assert_frames("in/c1.tif", array, "CZYX")
    assert_frames("in", array, "CZYX")
    refused("run identity in/c0.tif -o in/c1.tif", 2, "c1.tif")

    dwell("run identity in -o out/")
    assert os.listdir("out") == ["c0.tif"]
    assert "6 finished frames" in dwell("run identity in -o out/ --resume").stderr
    os.utime("in/c1.tif", (0, 0))
    assert "0 finished frames" in dwell("run identity in -o out/ --resume").stderr

    write_pages("in/c1.tif", array[1, :5])
    refused("run identity in/c0.tif -o out.tif", 1, "in/c1.tif holds 5")
    write_pages("in/c1.tif", array[1], '<OME UUID="other"/>')
    refused("run identity in/c0.tif -o out.tif", 1, "in/c1.tif", "another set")
    os.remove("in/c1.tif")
    refused("run identity in/c0.tif -o out.tif", 1, "in/c1.tif", "No such file")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_companion_file_may_have_a_byte_order_mark(encoding):
    array = write_set("set.companion.ome")
    companion = Path("in/set.companion.ome")
    companion.write_text(companion.read_text(), encoding=encoding)
    assert_frames("in/c1.tif", array, "CZYX")


def write_acquisition(path, array, places, about):
    write_pages(path, [array[one] for one in places], tags=lambda n: [(51123, "s", 0, json.dumps(about(*places[n])))])


def test_micro_manager_in_the_order_of_its_acquisition():
    array = sample("PTZCYX")
    places = sorted(np.ndindex(array.shape[:4]), key=lambda one: (one[1], one[0], one[3]))

    def about(p, t, z, c):
        indices = {"PositionIndex": p, "FrameIndex": t, "SliceIndex": z, "ChannelIndex": c}
        return {**indices, "Channel": ["GFP", "Cy5"][c], "PixelSizeUm": 0.65}

    write_acquisition("in.tif", array, places, about)
    assert_frames("in.tif", array, "PTZCYX")
    assert_frames("in.tif", array[:, :, :, 1], "PTZYX", "--channel", "cy5")
    assert info("in.tif")["pixel_size"] == {"x": 0.65, "y": 0.65}
    for faulty in places[:-1], [*places[:-1], places[-2]], [*places, places[7]]:
        write_acquisition("in.tif", array, faulty, about)
        refused("info in.tif", 1, "unfinished")


def test_micro_managers_coordinates_may_skip_and_fall():
    array = sample("TZCYX")
    places = sorted(np.ndindex(array.shape[:3]), key=lambda one: (one[0], one[1] * (-1) ** one[0]))
    times = [-(2**63), 0, 1, 7, 2**63 - 1]
    write_acquisition("in.tif", array, places, lambda t, z, c: {"Axes": {"time": times[t], "z": 2 * z, "channel": c}})
    assert_frames("in.tif", array, "TZCYX")


@pytest.mark.parametrize(("key", "word"), [("FrameIndex", "times"), ("SliceIndex", "slices")])
def test_micro_manager_tells_of_dropped_planes(key, word):
    for numbers, note in ([3, 4, 5, 6, 7], False), ([0, 1, 2, 5, 6], True):
        write_acquisition("in.tif", noise(8, 7, 9), [(n,) for n in numbers], lambda n: {key: n})
        assert (f"skips some {word}" in dwell("info in.tif").stderr) == note


def test_ndtiff_goes_by_its_index():
    array = sample("CZYX")
    places = list(np.ndindex(2, 6))
    index = b""
    for name, part in [("a_NDTiffStack.tif", places[:7]), ("a_NDTiffStack_1.tif", places[7:])]:
        write_acquisition(name, array, part, lambda c, z: {})
        for c, z in part:
            for text in json.dumps({"channel": "ba"[c], "z": z - 3}), name:
                index += struct.pack("<I", len(text)) + text.encode()
            index += bytes(32)
    Path("NDTiff.index").write_bytes(index)
    assert_frames(".", array, "CZYX")
    assert info(".")["channel_names"] == ["b", "a"]
    os.remove("a_NDTiffStack_1.tif")
    refused("info .", 1, "a_NDTiffStack_1.tif")


@pytest.mark.parametrize(("distance", "axes", "about"), [(3, "ZYX", "z=1.5 um"), (0, "TYX", "um; every 0.25 s")])
def test_metamorph_stk(distance, axes, about):
    array = sample(axes)
    planes = np.array([[distance, 2, 2459000, 250 * n, 2459000, 0] for n in range(len(array))], "<u4").tobytes()
    tags = [(33628, "I", 4, (0,) * 4), (33629, "2I", len(array), (0, 0) * len(array))]
    tifffile.imwrite("in.stk", array[0], extratags=tags, metadata=None, software="MetaMorph")

    # Both tags have more values than their counts say.
    data = bytearray(Path("in.stk").read_bytes() + array[1:].tobytes())
    values = len(data)
    data += (
        struct.pack("<8I3I3s", 3, 1, 4, values + 32, 5, values + 32, 6, values + 40, 13, 100, 3, b"um") + b"\0" + planes
    )
    with tifffile.TiffFile("in.stk") as tiff:
        for code, start in (33628, values), (33629, values + 48):
            struct.pack_into("<I", data, tiff.pages[0].tags[code].offset + 8, start)
    Path("in.stk").write_bytes(data)
    assert kind_and_axes("in.stk") == ("stk", axes)
    assert_frames("in.stk", array, axes)
    assert dwell("info in.stk").stdout.decode().endswith(f"pixel x=0.13 y=0.13 {about}\n")


@pytest.mark.parametrize(("step", "axes"), [(0.5, "zcyx"), (0, "tcyx")])
def test_metaseries_pages(step, axes):
    def description(page):
        about = {"_IllumSetting_": ["DAPI", "FITC"][page % 2], "z-position": 100 + step * (page // 2)}
        props = "".join(f'<prop id="{key}" value="{value}"/>' for key, value in about.items())
        return f"<MetaData><PlaneInfo>{props}</PlaneInfo></MetaData>"

    write_pages("in.tif", sample("ZCYX").reshape(12, 7, 9), description)
    assert (info("in.tif")["axes"], info("in.tif")["channel_names"]) == (axes, ["DAPI", "FITC"])


def test_zeiss_lsm():
    array = sample("TZCYX")
    header = struct.pack("<2I5i12x3d48xd", 0x400494C, 120, 9, 7, 6, 2, 5, 1e-7, 2e-7, 3e-6, 0.5)
    options = {"photometric": "minisblack", "planarconfig": "separate"}
    write_pages("in.lsm", array.reshape(30, 2, 7, 9), tags=lambda _: [(34412, "B", 120, header)], **options)
    assert_frames("in.lsm", array, "TZCYX")
    assert dwell("info in.lsm").stdout.decode().endswith("tzcyx 5x6x2x7x9; pixel x=0.1 y=0.2 z=3 um; every 0.5 s\n")


def test_a_channel_is_picked_in_each_file():
    array = sample("TCYX", C=3)
    Path("in").mkdir()
    write_imagej("in/a.tif", array, "TCYX", Labels=["red", "green", "1"] * 5)
    write_imagej("in/b.tif", array[0, :2], "CYX", Labels=["green", "red"])
    dwell("run identity in --channel green -o out.tif")
    assert_same(tifffile.imread("out.tif"), np.concatenate([array[:, 1], array[:1, 0]]))
    dwell("run identity in/a.tif --channel 2,red -o out.tif")
    assert_same(tifffile.imread("out.tif"), array[:, [2, 0]])
    assert info("out.tif")["channel_names"] == ["1", "red"]
    refused("run identity in/b.tif --channel 2 -o x.tif", 1, "b.tif", "2 channels, counted from 0: green, red")
    refused("run identity in/b.tif -o x.png", 1, "--channel")

    dwell("run 'map(v - @dark)' in/a.tif --bind dark=in/b.tif --channel red -o out.npy")
    assert_same(np.load("out.npy"), array[:, 0].astype("f4") - array[0, 1])
    pixels = noise(4, 5, 6, 3)
    assert (
        dwell("run identity - --raw 6x5x3:u8 --channel 2 -o -", input=pixels.tobytes()).stdout
        == pixels[..., 2].tobytes()
    )


def test_the_axes_option_renames_or_takes_the_pages():
    array = sample("ZCYX")
    write_imagej("in.tif", array, "ZCYX", (1, 1, 2))
    dwell("run identity in.tif --axes TCYX -o out.tif")
    assert (kind_and_axes("out.tif"), pixel_size("out.tif")) == (("imagej", "TCYX"), ([1, 1], "um"))
    assert_same(load("in.tif", "--axes", "iyx")[..., 0], array.reshape(12, 7, 9))
    refused("info in.tif --axes zyx", 1, "zcyx 6x2x7x9")
    refused("info in.tif --axes zzx", 2, "a letter for each axis")
    array.tofile("in.raw")
    assert_frames("in.raw", array.reshape(12, 7, 9), "CYX", "--raw", "9x7:u16", "--axes", "cyx")


@pytest.mark.parametrize("shape", [(32, 40, 6), (200, 200, 100), (2, 3, 7, 9), (2, 2, 2, 7, 3)], ids=str)
def test_an_npy_in_doubt_asks_for_its_axes(shape):
    np.save("in.npy", np.zeros(shape, "u1"))
    refused("run identity in.npy -o out.npy", 1, "in.npy", str(shape), "--axes")


@pytest.mark.parametrize("objects", [1, 3, 50])
def test_tables_of_objects_without_a_comment_are_frames(objects):
    """Release 0.1.0 wrote them as NumPy does. The first table is empty, and the last of 50 objects have no row."""
    tables = np.zeros((34, 40, 10))
    rows = min(objects, 40)
    tables[1:, :rows] = [[label, 1, 0, 0, 1, 1, 0, 0, np.nan, objects] for label in range(1, rows + 1)]
    np.save("in.npy", tables)
    assert_same(load("in.npy")[..., 0], tables)


@pytest.mark.parametrize("value", [0, 1, 2])
def test_a_flat_image_of_ten_channels_is_no_table_of_objects(value):
    np.save("in.npy", np.full((34, 40, 10), float(value)))
    refused("info in.npy", 1, "--axes")


def test_several_unnamed_axes_get_a_note():
    tifffile.imwrite("in.tif", sample("TZYX"))
    assert "iiyx 5x6x7x9, and those without a name are taken as one sequence" in dwell("info in.tif").stderr
    assert dwell("info in.tif --axes tzyx").stderr == ""


@pytest.mark.parametrize("axes", ["YXC", "CYX", "XYZ", "YZX", "TZCYX", "CTZYX", "ZYXTC", "PZYXC", "TX", "X"])
@pytest.mark.parametrize("order", "CF")
def test_an_npy_keeps_its_axes(axes, order):
    array = sample(axes, C=6)
    np.save("in.npy", np.asarray(array, order=order))
    assert_frames("in.npy", array, axes, "--axes", axes)
    dwell(f"run 'map(v + 1)' in.npy --axes {axes} -o out.npy")
    assert_same(np.load("out.npy"), array + np.float32(1))
    assert_frames("out.npy", array + np.float32(1), axes)


def test_an_npy_of_bool_stays_one_while_its_values_do():
    np.save("in.npy", noise(5, 7, 9) > 99)
    dwell("run 'flip(vertical)' in.npy -o out.npy")
    assert_same(np.load("out.npy"), np.load("in.npy")[:, ::-1])
    dwell("run 'map(v * 255, type=u8)' in.npy -o out.npy")
    assert_same(np.load("out.npy"), np.load("in.npy") * np.uint8(255))
