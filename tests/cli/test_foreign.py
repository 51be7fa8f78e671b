"""Formats that are only named. tests/python/test_other_formats.py runs the lines that the messages give."""

import os
from pathlib import Path

import pytest
from command import DATA, refused


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a.dat", b"\x89HDF\r\n\x1a\n", ["HDF5", 'h5py.File("in/a.dat")']),
        ("a.czi", b"ZISRAWFILE", ["Zeiss CZI", "pip install bioio bioio-czi"]),
        ("a.SPE", b"", ["Princeton SPE", "imageio"]),
        ("IM0001", bytes(128) + b"DICM", ["DICOM", "pydicom"]),
        ("a.dcm", b"II*\0\0\0\1\0".ljust(128, b"\0") + b"DICM", ["DICOM", "pydicom"]),
        ("a.heic", b"\0\0\0\x18ftypheic", ["HEIF"]),
    ],
)
def test_files_are_named_alone_or_in_a_folder(name: str, start: bytes, words: list[str]) -> None:
    os.mkdir("in")
    Path("in", name).write_bytes(start + bytes(500))
    for argument in (f"in/{name}", "in"):
        refused(f"run identity {argument} -o out.tif", 1, f"in/{name}: this is", "dwell.Pipeline(", *words)


@pytest.mark.parametrize("marker", [".zarray", ".zgroup", "zarr.json"])
def test_a_zarr_folder_is_named(marker: str) -> None:
    os.mkdir("store")
    Path("store", marker).write_text("{}")
    refused("info store", 1, "store: this is Zarr", 'zarr.open("store"')


@pytest.mark.skipif(not (DATA / "stacks").exists(), reason="no sample files; set DWELL_TEST_DATA")
@pytest.mark.parametrize(("name", "word"), [("cluster.nd2", "Nikon ND2"), ("m13.fits", "FITS")])
def test_real_files_are_named(name: str, word: str) -> None:
    refused(f"info '{DATA / 'stacks' / name}'", 1, f"this is {word}")
