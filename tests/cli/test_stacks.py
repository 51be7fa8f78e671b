"""Stacks as microscopes and NumPy save them, and stacks that are very long."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import TYPES, assert_same, cut, dwell, load, noise, refused, threads


@pytest.mark.parametrize(
    ("shape", "dtype", "options"),
    [
        ((7, 5, 6), "u1", {}),
        ((7, 5, 6), "u2", {"byteorder": ">"}),
        ((7, 90, 70), "f4", {"byteorder": ">"}),
        ((7, 9, 6), "u2", {"rowsperstrip": 2}),
        ((7, 5, 6, 3), "u1", {}),
    ],
    ids=str,
)
def test_imagej_stack_under_one_directory(shape, dtype, options):
    stack = noise(*shape, dtype=dtype)
    tifffile.imwrite("in.tif", stack, imagej=True, truncate=True, metadata={"axes": "TYXS"[: len(shape)]}, **options)
    with tifffile.TiffFile("in.tif") as tiff:
        assert len(tiff.pages) == 1
    assert_same(load("in.tif").squeeze(), stack)
    assert dwell("run identity in.tif --frames 2::3 -o -").stdout == stack[2::3].tobytes()


def test_tifffiles_own_stack_under_one_directory():
    stack = noise(2, 5, 7, 6, 3, dtype="u2")
    tifffile.imwrite("in.tif", stack, truncate=True, description="the user's own comes first")
    assert_same(load("in.tif"), stack.reshape(10, 7, 6, 3))


def test_a_volume_in_one_page_is_refused():
    tifffile.imwrite("in.tif", noise(16, 32, 32), volumetric=True, tile=(16, 16, 16))
    refused("run identity in.tif -o out.npy", 1, "in.tif", "16 slices")


def save_arrays(*arrays):
    with open("in.npy", "wb") as file:
        for array in arrays:
            np.save(file, array)


@pytest.mark.parametrize("shape", [(3, 5, 6), (3, 2, 5, 6)], ids=str)
def test_arrays_that_were_appended_to_an_npy_file_are_frames(shape):
    arrays = noise(*shape, dtype="u2")
    save_arrays(*arrays)
    assert_same(load("in.npy").squeeze(), arrays.reshape(-1, 5, 6))


@pytest.mark.parametrize("lost", [1, 40, 155])
def test_an_appended_array_that_is_cut_short_fails(lost):
    save_arrays(*noise(3, 5, 6))
    cut("in.npy", lost)
    refused("info in.npy", 1, "cut short")


def test_appended_arrays_that_differ_are_refused():
    save_arrays(noise(5, 6), noise(6, 5))
    refused("info in.npy", 1, "several arrays")
    save_arrays(*[np.asfortranarray(noise(5, 6))] * 2)
    refused("info in.npy", 1, "several arrays")


def test_an_npy_file_with_more_frames_than_its_header_counts_fails():
    save_arrays(noise(2, 5, 6))
    Path("in.npy").write_bytes(Path("in.npy").read_bytes() + noise(5, 6).tobytes())
    refused("info in.npy", 1, "unfinished", "2 frames", "30 more bytes")


def test_imagej_stack_that_is_cut_short_gives_the_counts():
    tifffile.imwrite("in.tif", noise(7, 5, 6), imagej=True, truncate=True)
    cut("in.tif", 40)
    refused("run identity in.tif -o out.npy", 1, "in.tif", "promises 7 images of 30 bytes, but it holds 5")


def ome(body):
    return f'<OME UUID="a"><Image><Pixels SizeC="1" SizeZ="7" SizeT="1">{body}</Pixels></Image></OME>'


PROMISES = [
    "ImageJ=1.53t\nimages=7\n",
    '{"shape": [7, 5, 6]}',
    ome("<TiffData/>"),
    ome('<TiffData IFD="0" PlaneCount="7"/>'),
    ome("".join(f'<TiffData IFD="{z}" FirstZ="{z}"><UUID FileName="in.tif">a</UUID></TiffData>' for z in range(7))),
]


@pytest.mark.parametrize("description", PROMISES, ids=len)
@pytest.mark.parametrize(("pages", "compression"), [(1, None), (1, "zlib"), (6, None)])
def test_fewer_pages_than_the_description_promises_fail(description, pages, compression):
    tifffile.imwrite("in.tif", noise(pages, 5, 6), description=description, metadata=None, compression=compression)
    refused("run identity in.tif -o out.npy", 1, "in.tif", "promises 7 images")


@pytest.mark.parametrize("description", PROMISES, ids=len)
def test_a_description_may_be_repeated_on_every_page(description):
    stack = noise(7, 5, 6)
    with tifffile.TiffWriter("in.tif") as tiff:
        for page in stack:
            tiff.write(page, description=description, metadata=None)
    assert_same(load("in.tif").squeeze(), stack)


@pytest.mark.parametrize(
    "description",
    [
        ome("".join(f'<TiffData IFD="0" PlaneCount="{n}"><UUID>{name}</UUID></TiffData>' for name, n in ["a2", "b5"])),
        "ImageJ=\nhyperstack=true\nimages=14\nchannels=2\nslices=7\nframes=1",
        '{"shape": [7, 50, 60]}',
    ],
    ids=["OME set", "split by Bio-Formats", "cropped"],
)
def test_a_description_of_other_files_promises_nothing(description):
    tifffile.imwrite("in.tif", noise(2, 5, 6), description=description, metadata=None)
    assert len(load("in.tif")) == 2


@pytest.mark.parametrize("options", [{}, {"bigtiff": True}, {"imagej": True}], ids=str)
@pytest.mark.parametrize("shape", [(5, 6), (2, 5, 6)], ids=str)
def test_a_stack_fails_until_its_writer_closes_it(options, shape):
    stack = noise(4, *shape, dtype="u2")
    with tifffile.TiffWriter("in.tif", **options) as tiff:
        for part in stack:
            tiff.write(part, contiguous=True)
        tiff.filehandle.flush()
        refused("run identity in.tif -o out.npy", 1, "in.tif", "unfinished")
    assert load("in.tif", "--axes", "iyx").tobytes() == stack.tobytes()


def test_an_ome_file_of_separate_pages_fails_until_its_writer_closes_it():
    with tifffile.TiffWriter("in.tif", ome=True) as tiff:
        for page in noise(3, 5, 6):
            tiff.write(page)
        tiff.filehandle.flush()
        refused("info in.tif", 1, "unfinished")
    assert len(load("in.tif")) == 3


@pytest.mark.parametrize("options", [{}, {"imagej": True}], ids=str)
@pytest.mark.parametrize("lost", [1, 100, 175])
def test_a_stack_under_one_directory_that_is_cut_short_fails(options, lost):
    tifffile.imwrite("in.tif", noise(7, 5, 6), truncate=True, **options)
    cut("in.tif", lost)
    refused("info in.tif", 1, "cut short", "promises 7 images")


def test_each_series_may_be_under_one_directory():
    stack = noise(12, 5, 6)
    with tifffile.TiffWriter("in.tif") as tiff:
        tiff.write(stack[:5], truncate=True)
        tiff.write(stack[5:7])
        tiff.write(stack[7:], truncate=True)
    assert_same(load("in.tif").squeeze(), stack)


def write_stk(path, stack, **options):
    planes = (33629, "2I", len(stack), (1, 1) * len(stack))
    tags = [(33628, "I", 2, (0, 0)), planes]
    tifffile.imwrite(path, stack[0], extratags=tags, metadata=None, software="MetaMorph", **options)
    with open(path, "ab") as file:
        file.write(stack[1:].tobytes())


def test_every_plane_of_a_metamorph_stack():
    stack = noise(5, 8, 6)
    Path("in").mkdir()
    write_stk("in/a.STK", stack, rowsperstrip=3, colormap=noise(3, 256, dtype="u2"))
    dwell("run identity in -o out/ --raw 2x2:u8")
    assert_same(tifffile.imread("out/a.STK.tif"), stack)
    cut("in/a.STK", 1)
    refused("info in", 1, "a.STK", "promises 5 images")
    write_stk("in/a.STK", stack, compression="zlib")
    refused("info in", 1, "a.STK", "compressed")


@pytest.mark.parametrize("name", ["a.stk", "a.lsm", "a.svs", "a.dng"])
def test_an_empty_file_in_a_folder_is_not_ignored(name):
    np.save("b.npy", noise(5, 6))
    Path(name).touch()
    refused("info .", 1, name, "empty")


def test_a_long_stack_that_is_marked_as_channels_is_noted():
    tifffile.imwrite("in.tif", noise(20, 7, 6), imagej=True)
    assert "marked as channels; if they are times or slices, add --axes tyx" in dwell("info in.tif").stderr
    assert dwell("info in.tif --axes tyx").stderr == ""
    tifffile.imwrite("in.tif", noise(1025, 7, 6), imagej=True)
    refused("info in.tif", 1, "cyx 1025x7x6", "--axes")


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"ome": True}], ids=str)
@pytest.mark.parametrize(("axes", "shape"), [("ZYX", (6, 5, 7)), ("TYXS", (6, 5, 7, 3))])
def test_other_stacks_get_no_note(options, axes, shape):
    tifffile.imwrite("in.tif", noise(*shape), metadata={"axes": axes}, **options)
    assert dwell("info in.tif").stderr == ""


@pytest.mark.parametrize("shape", [(37, 70), (37, 70, 3), (5, 37, 70), (5, 37, 70, 2), (5, 3, 2, 1)], ids=str)
@pytest.mark.parametrize("dtype", ["u1", ">u2", "<f4", ">f8"])
def test_npy_in_fortran_order(shape, dtype):
    array = noise(*shape, dtype=dtype)
    np.save("in.npy", np.asfortranarray(array))
    assert np.load("in.npy").flags.f_contiguous
    assert dwell("run identity in.npy -o -").stdout == array.astype(np.dtype(dtype).newbyteorder("<")).tobytes()


def test_a_fortran_stack_that_is_read_in_batches():
    stack = np.lib.format.open_memmap("in.npy", "w+", TYPES["f64"], (70, 500, 512), fortran_order=True)
    stack[:, ::97, ::101] = noise(70, 6, 6, dtype="f8")
    stack.flush()
    assert dwell("run identity in.npy --frames 63:68 -o -", env=threads(4)).stdout == stack[63:68].tobytes()
    os.remove("in.npy")


def test_a_short_stream_gives_a_classic_tiff():
    dwell("run identity - --raw 32x32:u8 -o out.tif", input=bytes(2048))
    with tifffile.TiffFile("out.tif") as tiff:
        assert (tiff.is_bigtiff, len(tiff.pages)) == (False, 2)


def test_a_stack_past_4_gb_is_bigtiff_however_small_it_starts():
    if shutil.disk_usage(".").free < 10 << 30:
        pytest.skip("it needs 10 GB of free disk")
    small, last = noise(3, 5), noise(700, 600, 3, dtype="u2")
    np.save("small.npy", small)
    np.save("last.npy", last)
    with open("zeros.raw", "wb") as zeros:
        zeros.truncate(1 << 26)
    try:
        dwell(f"run identity small.npy {'zeros.raw ' * 64} last.npy --raw 2048x2048:u8 -o out.tif --device cpu")
        with tifffile.TiffFile("out.tif") as tiff:
            assert (tiff.is_bigtiff, len(tiff.pages)) == (True, 1026)
            assert_same(tiff.pages[0].asarray(), small)
            assert_same(tiff.pages[-1].asarray(), last)
        assert dwell("run identity out.tif --frames 1025: -o -").stdout == last.tobytes()
    finally:
        for name in os.listdir():
            os.remove(name)


@pytest.mark.parametrize("options", [{}, {"bigtiff": True}, {"byteorder": ">"}], ids=str)
def test_a_tiff_that_is_cut_anywhere_fails_or_is_whole(options):
    stack = noise(3, 5, 6)
    tifffile.imwrite("in.tif", stack, photometric="minisblack", **options)
    whole = Path("in.tif").read_bytes()
    Path("cut").mkdir()
    for length in range(1, len(whole) + 1):
        Path(f"cut/{length}.tif").write_bytes(whole[:length])
    dwell("run identity cut -o out/ --format raw", status=1)
    assert {path.read_bytes() for path in Path("out").iterdir()} == {stack.tobytes()}


def test_only_a_stack_under_one_directory_may_pass_4_gb_without_being_bigtiff():
    stack = noise(7, 5, 6)
    tifffile.imwrite("sole.tif", stack, imagej=True, truncate=True, metadata={"axes": "TYX"})
    tifffile.imwrite("wrapped.tif", stack)
    try:
        for name in os.listdir():
            os.truncate(name, 5 << 30)
        assert_same(load("sole.tif").squeeze(), stack)
        assert "over 4 GiB but not BigTIFF" in dwell("run identity wrapped.tif -o -", status=1).stderr
    finally:
        for name in os.listdir():
            os.remove(name)
