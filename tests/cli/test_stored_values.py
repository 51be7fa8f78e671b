"""Files whose samples are measurements, whatever they say about display."""

import numpy as np
import pytest
import tifffile
from command import DATA, assert_same, load, needs_data, noise, refused

TABLE = noise(3, 256, dtype="u2", seed=1)
PROGRAMS = {
    "ImageJ": {"description": "ImageJ=1.53t\nimages=5\n"},
    "Bio-Formats": {"description": "ImageJ=\nhyperstack=true\nimages=5\n"},
    "SCIFIO": {"description": "SCIFIO=0.45.0\naxes=X,Y,Z\n"},
    "OME": {"description": '<?xml version="1.0"?><OME xmlns="x"></OME>'},
    "Micro-Manager": {"extratags": [(51123, "s", 0, "{}", True)]},
    "LSM": {"extratags": [(34412, "B", 8, bytes(8), True)]},
}


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize(
    ("dtype", "display"),
    [
        ("u1", {"colormap": TABLE}),
        ("u1", {"photometric": "miniswhite"}),
        ("u2", {"photometric": "miniswhite"}),
        ("u2", {"colormap": np.tile(TABLE, 256)}),
    ],
    ids=["table", "inverting", "deep inverting", "deep table"],
)
def test_no_page_has_its_display_applied(program, dtype, display):
    stack = noise(5, 7, 6, dtype=dtype)
    with tifffile.TiffWriter("in.tif") as tiff:
        for number, page in enumerate(stack):
            tiff.write(page, metadata=None, **display, **({} if number else PROGRAMS[program]))
    assert_same(load("in.tif").squeeze(), stack)


@pytest.mark.parametrize("truncate", [False, True])
@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f4"])
def test_tifffiles_imagej_stacks(dtype, truncate):
    stack = noise(5, 7, 6, dtype=dtype)
    table = np.tile(TABLE, 256) if dtype == "u2" else TABLE
    tifffile.imwrite("in.tif", stack, imagej=True, truncate=truncate, colormap=table, metadata={"axes": "TYX"})
    assert_same(load("in.tif").squeeze(), stack)


def save_calibrated(stack, function, *coefficients, truncate=False, **more):
    values = {
        "axes": "TYX"[-stack.ndim :],
        "cf": function,
        **{f"c{power}": value for power, value in enumerate(coefficients)},
    }
    tifffile.imwrite("in.tif", stack, imagej=True, byteorder=">", truncate=truncate, metadata={**values, **more})


@pytest.mark.parametrize("truncate", [False, True])
def test_imagejs_signed_samples(truncate):
    stack = noise(5, 7, 6, dtype="i2")
    save_calibrated((stack.astype(int) + 32768).astype("u2"), 0, -32768.0, 1.0, vunit="Gray Value", truncate=truncate)
    assert_same(load("in.tif").squeeze(), stack)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize(
    "coefficients", [(-1024.0, 1.0), (3.0, -0.25, 0.5), (1.0, 2.0, 0.5, -0.25, "1.25E-1")], ids=len
)
def test_a_polynomial_calibration_gives_floats(dtype, coefficients):
    stack = noise(2, 7, 6, dtype=dtype)
    save_calibrated(stack, len(coefficients) - 2, *coefficients, vunit="HU")
    expected = np.polynomial.polynomial.polyval(stack, np.array(coefficients, "f8"))
    assert_same(load("in.tif").squeeze(), expected.astype("f4"))


@pytest.mark.parametrize(("dtype", "expected"), [("u1", [0, 5]), ("u2", [-9, 5])])
def test_imagej_clips_only_8_bits_at_zero(dtype, expected):
    save_calibrated(np.array([[1, 15]], dtype), 0, -10.0, 1.0, vunit="e", zeroclip="true")
    assert load("in.tif").ravel().tolist() == expected


@pytest.mark.parametrize(
    ("dtype", "line", "unit"),
    [("u2", (0.0, 1.0), {"vunit": "e"}), ("f4", (3.0, 2.0), {"vunit": "e"}), ("u1", (3.0, 2.0), {})],
)
def test_a_calibration_that_changes_nothing_in_imagej(dtype, line, unit):
    image = noise(7, 6, dtype=dtype)
    save_calibrated(image, 0, *line, **unit)
    assert_same(load("in.tif").squeeze(), image)


@pytest.mark.parametrize(("function", "word"), [(7, "function 7"), (21, "32-bit"), (3, "coefficient c4")])
def test_another_calibration_is_refused(function, word):
    save_calibrated(noise(7, 6), function, 1.0, 2.0, 3.0, 4.0, vunit="OD")
    refused("run mean in.tif -o out.csv", 1, "in.tif", word)


@pytest.mark.parametrize("order", "CF")
def test_bool_in_npy_is_0_and_1(order):
    stored = noise(5, 7, 6) & 0x82
    np.save("in.npy", np.asarray(stored, order=order).view(bool))
    assert_same(load("in.npy").squeeze(), (stored != 0).astype("u1"))


@pytest.mark.parametrize("options", [{}, {"metadata": None}, {"ome": True}, {"photometric": "minisblack"}], ids=str)
def test_bool_from_tifffile_is_0_and_1(options):
    mask = noise(5, 7, 11) > 200
    tifffile.imwrite("in.tif", mask, **{"metadata": {"axes": "TYX"}, **options})
    assert_same(load("in.tif").squeeze(), mask.astype("u1"))


@needs_data
@pytest.mark.parametrize("name", ["xy_8bit_glialcells", "xy_8bit_labels__five_objects", "xyc_8bit__cyto_nuclei"])
def test_real_files_with_a_display_table(name):
    path = DATA / f"stacks/{name}.tif"
    assert_same(np.moveaxis(load(path), 3, 1).squeeze(), tifffile.imread(path))
