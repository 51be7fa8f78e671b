"""Arrays with named axes, as tifffile writes and reads them."""

import numpy as np
import tifffile
from command import noise

LENGTHS = {"P": 2, "Q": 3, "T": 5, "Z": 6, "C": 2, "Y": 7, "X": 9, "S": 3}


def sample(axes, dtype="u2", **lengths):
    return noise(*[(LENGTHS | lengths)[axis] for axis in axes], dtype=dtype)


def arranged(array, axes, wanted):
    """With axes of length 1 added or taken out as needed."""
    for axis in wanted:
        if axis not in axes:
            array, axes = array[None], axis + axes
    rest = [axis for axis in axes if axis not in wanted]
    return array.transpose([axes.index(axis) for axis in [*rest, *wanted]]).reshape(
        [array.shape[axes.index(axis)] for axis in wanted]
    )


def read(path, wanted, series=0):
    with tifffile.TiffFile(path) as tiff:
        return arranged(tiff.series[series].asarray(), tiff.series[series].axes, wanted)


def kind_and_axes(path):
    with tifffile.TiffFile(path) as tiff:
        return tiff.series[0].kind, tiff.series[0].axes


def write_imagej(path, array, axes, size=None, **metadata):
    """`size` is x, y and z, in micrometres unless there is a `unit`."""
    options = {"resolution": (1 / size[0], 1 / size[1])} if size else {}
    metadata = {"unit": "um", "spacing": size[2]} | metadata if size else metadata
    tifffile.imwrite(path, array, imagej=True, metadata={"axes": axes, **metadata}, **options)


def write_pages(path, pages, description=None, tags=lambda number: [], **options):
    with tifffile.TiffWriter(path, ome=False) as tiff:
        for number, page in enumerate(pages):
            text = description(number) if callable(description) else description if number == 0 else None
            tiff.write(page, description=text, metadata=None, extratags=tags(number), software="x", **options)


def pixel_size(path):
    """x, y and z where the file gives them, and their unit."""
    with tifffile.TiffFile(path) as tiff:
        if tiff.is_ome:
            pixels = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]["Pixels"]
            sizes = [pixels[f"PhysicalSize{axis}"] for axis in "XYZ" if f"PhysicalSize{axis}" in pixels]
            return sizes, pixels.get("PhysicalSizeXUnit", "").replace("µ", "u")
        about = tiff.imagej_metadata
        if "unit" not in about:
            return [], ""
        sizes = [np.divide(*tiff.pages[0].tags[f"{axis}Resolution"].value[::-1]) for axis in "XY"]
        return sizes + ([about["spacing"]] if "spacing" in about else []), about["unit"]
