"""The peak memory of `dwell run` depends neither on the number of frames nor, for huge ones, on the threads."""

import json
import os
import re
import shlex
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from axes import write_imagej, write_pages
from command import METERED, assert_same, dwell, noise, threads

RAW = "--raw 512x512:u8"
FRAME_KILOBYTES = 256
FEW = 32  # over five times the frames that are under way with two codec threads


def peak_kilobytes(line, codecs=2, before="", after="", text="identity"):
    meter = shlex.join(METERED)
    script = f"{before} {meter} run {text} {line} --device cpu --quiet {after}"
    done = subprocess.run(["bash", "-o", "pipefail", "-c", script], env=threads(codecs), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(done.stderr)


def zeros(count):
    Path("in.raw").touch()
    os.truncate("in.raw", count * FRAME_KILOBYTES * 1024)
    return f"in.raw {RAW}"


def raw_to_raw(count):
    return peak_kilobytes(f"{zeros(count)} -o out.raw")


def pipe_to_pipe(count):
    zeros(count)
    return peak_kilobytes(f"- {RAW} -o -", before="cat in.raw |", after="| cat >/dev/null")


def pngs_to_a_folder(count):
    dwell(f"run identity - {RAW} -o one.png", input=(noise(512, 512) // 128).tobytes())
    Path(f"in{count}").mkdir()
    for number in range(count):
        os.link("one.png", f"in{count}/{number}.png")
    return peak_kilobytes(f"in{count} -o out")


def raw_to_a_tiff_stack(count):
    return peak_kilobytes(f"{zeros(count)} -o out.tif")


def a_tiff_stack_to_npy(count):
    dwell(f"run identity {zeros(count)} -o in.tif")
    return peak_kilobytes("in.tif -o out.npy")


def hyperstack(count):
    """Each time has four slices of two channels."""
    stack = np.zeros((count, 4, 2, 128, 256), "u1")
    tifffile.imwrite("in.ome.tif", stack, metadata={"axes": "TZCYX", "Channel": {"Name": ["a", "b"]}})
    return "in.ome.tif"


def a_hyperstack_slice_by_slice(count):
    return peak_kilobytes(f"{hyperstack(count)} -o out.tif")


def a_deep_volume_slice_by_slice(count):
    np.save("in.npy", np.zeros((2, count // 2, 512, 512), "u1"))
    return peak_kilobytes("in.npy --axes czyx -o out.npy")


def a_hyperstack_by_volumes(count):
    return peak_kilobytes(f"{hyperstack(count)} -o out.tif", text="'maximum(axis=z)'")


def rows_to_csv(count):
    zeros(count)
    return peak_kilobytes(f"in.raw --raw 16384x1:u8 --frames :{count} -o out.csv")


@pytest.mark.parametrize(
    "job",
    [
        raw_to_raw,
        pipe_to_pipe,
        pngs_to_a_folder,
        raw_to_a_tiff_stack,
        a_tiff_stack_to_npy,
        rows_to_csv,
        a_hyperstack_slice_by_slice,
        a_deep_volume_slice_by_slice,
        a_hyperstack_by_volumes,
    ],
)
def test_ten_times_the_frames_take_the_same_memory(job):
    few, many = job(FEW), job(10 * FEW)
    print(f"{job.__name__}: {few} kB for {FEW} frames, {many} kB for {10 * FEW}")

    # How many frames were under way at the peak is up to the scheduler. The further frames are 288.
    assert many <= few + 12 * FRAME_KILOBYTES


@pytest.mark.parametrize("kind", ["imagej", "ome"])
def test_the_list_of_a_regular_stacks_pages_takes_no_memory(kind):
    peaks = []
    for times in 500, 5000:
        tifffile.imwrite("in.tif", np.zeros((times, 4, 2, 8, 8), "u1"), metadata={"axes": "TZCYX"}, **{kind: True})
        peaks.append(peak_kilobytes("in.tif --frames :8 -o out.tif"))
    assert peaks[1] <= peaks[0] + 1000  # under 30 bytes for each further page


def test_the_list_of_a_compressed_stacks_pages_takes_a_few_bytes_for_each():
    peaks = []
    for times in 500, 5000:
        stack = noise(times, 4, 2, 8, 8) // 100
        tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TZCYX"}, compression="zlib")
        peaks.append(peak_kilobytes("in.tif --frames 1990:2000 -o out.tif"))
        np.testing.assert_array_equal(tifffile.imread("out.tif", key=-1), stack[499, 3, 1])
    assert peaks[1] <= peaks[0] + 1000


def with_a_pyramid_and_a_thumbnail(stack):
    with tifffile.TiffWriter("in.tif", ome=True) as tiff:
        tiff.write(stack, subifds=1, metadata={"axes": "TZCYX"})
        tiff.write(stack[..., ::2, ::2], subfiletype=1)
        tiff.write(stack[0, 0, 0, ::2, ::2], metadata={"Name": "thumbnail"})


def with_labels(stack):
    write_imagej("in.tif", stack, "TZCYX", Labels=["the nuclei, in DAPI", "the spindles, in GFP"] * (stack.size // 128))


def taken_in_turn(stack):
    """The pages, and their t, z and c, where each channel goes through its slices."""
    places = [(t, z, c) for t in range(len(stack)) for c in range(2) for z in range(stack.shape[1])]
    return [stack[place] for place in places], places


def with_listed_pages(stack):
    pages, places = taken_in_turn(stack)
    file = '<UUID FileName="in.tif">urn:uuid:1</UUID>'
    parts = [
        f'<TiffData FirstT="{t}" FirstZ="{z}" FirstC="{c}" IFD="{n}">{file}</TiffData>'
        for n, (t, z, c) in enumerate(places)
    ]
    parts += [f'<Plane TheT="{t}" TheZ="{z}" TheC="{c}"/>' for t, z, c in places]
    sizes = 'DimensionOrder="XYCZT" SizeX="8" SizeY="8" SizeT="{}" SizeZ="{}" SizeC="2"'.format(*stack.shape)
    write_pages("in.tif", pages, f"<OME><Image><Pixels {sizes}>{''.join(parts)}</Pixels></Image></OME>")


def with_tagged_pages(stack):
    pages, places = taken_in_turn(stack)
    texts = [json.dumps({"FrameIndex": t, "SliceIndex": z, "ChannelIndex": c}) for t, z, c in places]
    write_pages("in.tif", pages, tags=lambda page: [(51123, "s", 0, texts[page])])


def with_an_index(stack):
    pages, places = taken_in_turn(stack)
    write_pages("in.tif", pages, tags=lambda _: [(51123, "s", 0, "{}")])
    texts = (json.dumps({"time": t, "z": z, "channel": "ab"[c]}).encode() for t, z, c in places)
    entries = (struct.pack("<I", len(text)) + text + b"\6\0\0\0in.tif" + bytes(32) for text in texts)
    Path("NDTiff.index").write_bytes(b"".join(entries))


@pytest.mark.parametrize(
    ("write", "longer"),
    [
        (with_a_pyramid_and_a_thumbnail, "t"),
        (with_labels, "t"),
        (with_listed_pages, "t"),
        (with_listed_pages, "z"),
        (with_tagged_pages, "t"),
        (with_an_index, "z"),
    ],
)
def test_a_file_that_describes_each_page_takes_no_memory_for_that(write, longer):
    peaks = []
    for count in 750, 7500:
        stack = noise(*((count, 2) if longer == "t" else (2, count)), 2, 8, 8)
        write(stack)
        peaks.append(peak_kilobytes("in.tif -o out.tif"))
        assert_same(tifffile.imread("out.tif"), stack)
    print(f"{write.__name__} along {longer}: {peaks} kB")
    assert peaks[1] <= peaks[0] + 1000  # under 40 bytes for each further page


def write_ome(pages, images):
    """Each image is a name, its sizes, and the attributes of its TiffData elements."""
    text = "".join(
        f'<Image Name="{name}"><Pixels DimensionOrder="XYCZT" SizeX="8" SizeY="8" {sizes}>'
        + "".join(f"<TiffData {one}/>" for one in data)
        + "</Pixels></Image>"
        for name, sizes, data in images
    )
    tifffile.imwrite("in.tif", pages, description=f"<OME>{text}</OME>", metadata=None)


def an_array_at_each_write(pages):
    with tifffile.TiffWriter("in.tif") as tiff:
        for array in pages.reshape(-1, 2, 8, 8):
            tiff.write(array, metadata={"axes": "CYX"})
    return pages, []


def an_image_for_each_page(pages):
    names = [f"Pos {n:03} (GFP)" for n in range(len(pages))]
    write_ome(pages, [(name, "", [f'IFD="{n}"']) for n, name in enumerate(names)])
    return pages, names


def an_image_for_each_four_pages_from_the_end(pages):
    firsts = range(len(pages))[-4::-4]
    write_ome(pages, [(f"Image{n}", 'SizeZ="2" SizeC="2"', [f'IFD="{n}" PlaneCount="4"']) for n in firsts])
    return pages.reshape(-1, 4, 8, 8)[::-1], [f"Image{n}" for n in firsts]


def falling_pages(pages):
    data = [f'FirstT="{t}" IFD="{len(pages) - 1 - t}"' for t in range(len(pages))]
    write_ome(pages, [("a", f'SizeT="{len(pages)}"', data)])
    return pages[::-1], ["a"]


def falling_times(pages):
    data = [f'FirstT="{len(pages) - 1 - n}" IFD="{n}"' for n in range(len(pages))]
    write_ome(pages, [("a", f'SizeT="{len(pages)}"', data)])
    return pages[::-1], ["a"]


def falling_pairs(pages):
    times = len(pages) // 2
    data = [f'FirstT="{times - 1 - n}" IFD="{2 * n}" PlaneCount="2"' for n in range(times)]
    write_ome(pages, [("a", f'SizeT="{times}" SizeC="2"', data)])
    return pages.reshape(-1, 2, 8, 8)[::-1], ["a"]


@pytest.mark.parametrize(
    "write",
    [
        an_array_at_each_write,
        an_image_for_each_page,
        an_image_for_each_four_pages_from_the_end,
        falling_pages,
        falling_times,
        falling_pairs,
    ],
)
def test_many_arrays_and_pages_in_reverse_take_no_memory(write):
    peaks = []
    for count in 2000, 20_000:
        expected, names = write(noise(count, 8, 8))
        peaks.append(peak_kilobytes("in.tif -o out.ome.tif"))
        dwell("run identity out.ome.tif -o out.npy --device cpu")
        assert_same(np.load("out.npy").ravel(), expected.ravel())
        assert re.findall('<Image [^>]*Name="(.*?)"', tifffile.tiffcomment("out.ome.tif")) == names
    print(f"{write.__name__}: {peaks} kB")
    assert peaks[1] <= peaks[0] + 1000  # under 60 bytes for each further page


def test_huge_frames_are_done_one_at_a_time():
    frame = 24_000 * 24_000 // 1024  # two are over the bound of 1 GiB
    peak = peak_kilobytes("/dev/zero --raw 24000x24000:u8 --frames :3 -o /dev/null", codecs=8)
    assert 2 * frame < peak < 2.2 * frame
