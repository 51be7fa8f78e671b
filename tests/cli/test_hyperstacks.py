"""What pipelines make of slices, times and stage positions, and what is written of them."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from axes import kind_and_axes, pixel_size, read, sample, write_imagej
from command import assert_same, dwell, load, noise, on_gpu, read_csv, read_jsonl, refused, write_png

STACK = sample("TZCYX")
SIZE = (0.25, 0.5, 2)
IMAGEJ = Path("/usr/share/java/ij.jar")


@pytest.fixture(autouse=True)
def hyperstack(in_empty_folder):
    write_imagej("in.tif", STACK, "TZCYX", SIZE, Labels=["DAPI", "β-tub"] * 30, finterval=3)


def write_positions(arrays, axes):
    with tifffile.TiffWriter("wells.ome.tif") as tiff:
        for array in arrays:
            tiff.write(array, metadata={"axes": axes})


def test_text_that_names_z_gets_volumes():
    line = "run 'output next = map(v(0, 0, 1), type=u16); maximum(axis=z)' in.tif -o top.tif --output next=next.tif"
    assert "5 frames of 9x7x2:u16" in dwell(line).stderr
    assert kind_and_axes("top.tif") == ("imagej", "TCYX")
    assert_same(tifffile.imread("top.tif"), STACK.max(axis=1))
    assert_same(tifffile.imread("next.tif"), STACK[:, [1, 2, 3, 4, 5, 5]])
    dwell("run 'median(1, z=1)' in.tif --frames 3: -o %d.npy")
    assert_same(np.load("4.npy"), STACK[4])
    refused("run 'median(1, z=1)' in.tif --channel 0 -o %d.png", 1, "6 slices")
    assert "zyxc 6x7x9x2" in dwell("explain 'maximum(axis=z)' in.tif").stdout.decode()


def test_volumes_on_a_gpu():
    done = on_gpu("run 'maximum(axis=z)' in.tif -o top.npy")
    assert done.returncode == 0, done.stderr
    assert_same(np.load("top.npy"), STACK.max(axis=1))


def test_frames_are_slices_only_if_the_user_says_so():
    np.save("in.npy", STACK[0, :, 0])
    refused("run 'minimum(axis=z)' in.npy -o out.npy", 1, "no z axis", "--axes zyx")
    dwell("run 'minimum(axis=z)' in.npy --axes zyx -o out.npy")
    assert_same(np.load("out.npy"), STACK[0, :, 0].min(axis=0))


def test_a_bound_volume_makes_the_frames_volumes():
    np.save("dark.npy", STACK[0, :, 0])
    refused("run 'map(v - @dark)' in.tif --bind dark=dark.npy -o out.npy", 1, "dark.npy:zyx")
    dwell("run 'map(v - @dark)' in.tif --bind dark=dark.npy:zyx -o out.npy")
    assert_same(np.load("out.npy"), STACK.astype("f4") - STACK[0, :, :1])


def test_remembering_frames_never_mixes_slices_and_times():
    refused("run running_max in.tif --last -o out.tif", 1, "in.tif", "maximum(axis=z)", "median(1, z=1) | running_max")
    dwell("run 'median(1, z=1) | running_max' in.tif --last -o out.tif")
    assert_same(read("out.tif", "ZCYX"), STACK.max(axis=0))
    dwell("run running_max out.tif --last -o flat.tif")
    assert_same(read("flat.tif", "CYX"), STACK.max(axis=(0, 1)))


@pytest.mark.parametrize(
    ("frames", "taken"), [("0:", [slice(5), slice(5)]), ("1:9:2", [slice(1, 5, 2), slice(0, 4, 2)])]
)
def test_each_stage_position_is_a_sequence(frames, taken):
    wells = sample("PTYX")
    write_positions(wells, "TYX")
    dwell(f"run running_max wells.ome.tif --frames {frames} --last -o last/")
    dwell(f"run running_max wells.ome.tif --frames {frames} -o all.npy")
    for well in (0, 1):
        assert_same(read("last/wells.ome.tif", "YX", well), wells[well, taken[well]].max(axis=0))
        assert_same(np.load("all.npy")[well], np.maximum.accumulate(wells[well, taken[well]]))
    refused("run running_max wells.ome.tif --last -o last.png", 2, "there are 2")


def test_stacks_in_one_file_are_its_times():
    write_imagej("a.tif", STACK[0], "ZCYX", SIZE)
    write_imagej("b.tif", STACK[1], "ZCYX", SIZE)
    dwell("run identity a.tif b.tif -o out.tif")
    assert_same(read("out.tif", "TZCYX"), STACK[:2])
    write_imagej("b.tif", STACK[1, :5], "ZCYX", SIZE)
    dwell("run identity a.tif b.tif -o out.tif")
    assert_same(read("out.tif", "ZCYX", series=1), STACK[1, :5])


@pytest.mark.parametrize(("step", "spacing", "seconds"), [(2, 4, 3), (12, 2, 6)])
def test_skipped_frames_make_the_steps_longer(step, spacing, seconds):
    dwell(f"run identity in.tif --frames ::{step} -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert (tiff.imagej_metadata["spacing"], tiff.imagej_metadata["finterval"]) == (spacing, seconds)
    assert_same(tifffile.imread("out.tif"), STACK[:, ::2] if step == 2 else STACK[::2, 0])


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("gaussian(1) | crop(1, 1, 5, 5) | pad(3)", SIZE),
        ("bin(2, 3)", (0.5, 1.5, 2)),
        ("pad(3) | bin(5)", (1.25, 2.5, 2)),
        ("resize(18, 14) | convert(f64)", (0.125, 0.25, 2)),
        ("bin(2, 1) | transpose | bin(2, 1)", (1, 0.5, 2)),
        ("small = bin(2) | mean; map(v - small)", SIZE),
        ("affine([[2, 0, 0], [0, 2, 0]])", ()),
        ("affine([[1, 0, 2], [0, 1, 0]])", SIZE),
        ("s = map(v[0]) | centroid; affine([[1, 0, s[0]], [0, 1, s[1]]], direction=forward)", SIZE),
        ("xy = map([x / 2, y]); remap(xy, method=nearest)", ()),
        ("resize(18, 14, method=cubic) | clahe | boxes([[1, 1, 3, 3]], 9)", (0.125, 0.25, 2)),
        ("letterbox(18, 20, method=nearest)", (0.125, 0.25, 2)),
        ("histogram(bins=8, type=f32)", ()),
    ],
)
def test_the_pixel_size_follows_the_pipeline(text, sizes):
    dwell(f"run '{text}' in.tif -o out.tif")
    assert pixel_size("out.tif") == (list(sizes), "um" if sizes else "")


@pytest.mark.parametrize(
    ("text", "kept"), [("gaussian(1)", True), ("convert(i32)", True), ("map([v[1], v[0]])", False)]
)
def test_channels_keep_their_names_unless_they_are_mixed(text, kept):
    dwell(f"run '{text}' in.tif -o out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert ("β-tub" in (tiff.ome_metadata or tiff.imagej_metadata.get("Labels", []))) == kept


def test_tables_have_the_coordinates_that_apply():
    dwell("run 'output top = maximum(axis=zyx); maximum' in.tif --channel 1 -o out.csv --output top=out.csv")
    dwell("run maximum in.tif --channel 1 -o slices.csv")
    for name in ["out.csv", "slices.csv"]:
        found = [(int(one["t"]), int(one["z"]), int(one["result"])) for one in read_csv(name)]
        assert found == [(t, z, STACK[t, z, 1].max()) for t, z in np.ndindex(5, 6)]
    assert {int(one["top"]) for one in read_csv("out.csv")[:6]} == {STACK[0, :, 1].max()}

    write_positions(sample("PTZYX"), "TZYX")
    dwell("run 'maximum(axis=zyx)' wells.ome.tif -o out.jsonl")
    last = read_jsonl("out.jsonl")[-1]
    assert (list(last), last["position"], last["t"]) == (
        ["file", "frame", "frame_in_file", "position", "t", "result"],
        1,
        4,
    )


def test_tables_have_sizes_in_the_files_unit():
    mask = np.zeros((2, 12, 16), "u1")
    mask[:, 2:6, 4:10] = 255
    write_imagej("um.tif", mask, "ZYX", SIZE)
    write_imagej("nm.tif", mask, "ZYX", (250, 500, 2000), unit="nm")
    write_png("none.png", mask[0])
    dwell("run 'bin(2) | label | objects' um.tif nm.tif none.png -o out.jsonl")
    *sized, unsized = read_jsonl("out.jsonl")
    expected = {"area": 6, "area_um2": 3, "left_um": 1, "top_um": 1, "width_um": 1.5, "height_um": 2, "x_um": 1.5}
    assert [{key: one[key] for key in expected} for one in sized] == [pytest.approx(expected)] * 4
    assert (unsized["area"], unsized["area_um2"]) == (6, None)

    text = "output area = count; output at = centroid(axis=zyx); output level = mean; count(axis=zyx)"
    dwell(f"run '{text}' um.tif -o out.csv --output area=out.csv --output at=out.csv --output level=out.csv")
    sizes = {key: float(value) for key, value in read_csv("out.csv")[0].items() if "_um" in key}
    assert sizes == {"result_um3": 12, "area_um2": 3, "at_x_um": 1.625, "at_y_um": 1.75, "at_z_um": 1}


def test_further_columns_have_sizes_in_the_files_unit():
    mask = np.zeros((2, 12, 16), "u1")
    mask[:, 2:6, 4:10] = 7
    write_imagej("square.tif", mask, "ZYX", (0.5, 0.5, 2))
    write_imagej("oblong.tif", mask, "ZYX", SIZE)
    text = "label | objects(input, columns=[perimeter, weighted_y[0], sum])"
    dwell(f"run '{text}' square.tif oblong.tif -o out.jsonl")
    dwell(f"run '{text}' square.tif -o out.csv")
    square, _, oblong, _ = read_jsonl("out.jsonl")
    expected = {"perimeter": 16, "weighted_y_c0": 3.5, "sum": 168, "perimeter_um": 8, "weighted_y_c0_um": 1.75}
    assert {key: square[key] for key in expected} == expected
    assert {key: float(read_csv("out.csv")[1][key]) for key in expected} == expected
    assert {key: oblong[key] for key in expected} == {**expected, "perimeter_um": None}


def test_objects_after_a_stage_along_z_are_those_of_each_slice():
    dwell("run 'median(1, z=3)' in.tif --channel 0 -o clean.tif")
    find = "threshold(45000) | label(4) | objects"
    dwell(f"run '{find}' clean.tif -o slices.csv")
    dwell(f"run 'median(1, z=3) | {find}' in.tif --channel 0 -o volumes.csv")
    slices, volumes = (
        [list(record.items())[3:] for record in read_csv(name)] for name in ("slices.csv", "volumes.csv")
    )
    assert volumes == slices
    areas = np.zeros((5, 6))
    for record in read_csv("volumes.csv"):
        areas[int(record["t"]), int(record["z"])] += float(record["area_um2"])
    assert_same(areas, (read("clean.tif", "TZYX") > 45000).sum(axis=(2, 3)) / 8)


@pytest.mark.parametrize("axis", "xy")
def test_a_side_view_keeps_the_pixel_size(axis):
    dwell(f"run 'maximum(axis={axis})' in.tif -o out.tif")
    assert pixel_size("out.tif") == (list(SIZE), "um")


@pytest.mark.parametrize("text", ["histogram(bins=16)", "centroid", "mean", "label | objects"])
def test_other_measurements_have_no_pixel_width(text):
    dwell(f"run '{text}' in.tif --channel 0 -o out.tif")
    assert "x=" not in dwell("info out.tif").stdout.decode()


def test_an_npy_of_slices_is_still_a_volume():
    dwell("run identity in.tif --channel 0 --frames :6 -o volume.npy")
    dwell("run 'maximum(axis=z)' volume.npy -o top.npy")
    assert_same(np.load("top.npy"), STACK[0, :, 0].max(axis=0))


def test_a_channel_that_moves_between_inputs_is_warned_of():
    write_imagej("other.tif", STACK, "TZCYX", SIZE, Labels=["β-tub", "DAPI"] * 30)
    line = "run mean in.tif other.tif -o out.csv --quiet"
    assert "warning: β-tub is channel 1 of in.tif, but 0 of other.tif" in dwell(line).stderr
    assert dwell(f"{line} --channel DAPI,β-tub").stderr == ""


@pytest.mark.parametrize(("axis", "summed"), [("x", 1), ("y", 0)])
def test_a_profile_goes_to_csv(axis, summed):
    dwell(f"run 'sum(axis={axis})' in.tif --channel 0 --frames 7:8 -o out.csv")
    (record,) = read_csv("out.csv")
    assert [int(record[key]) for key in record if "result" in key] == STACK[1, 1, 0].sum(axis=summed).tolist()


@pytest.mark.skipif(not (IMAGEJ.exists() and shutil.which("java")), reason="no ImageJ; scripts/setup test installs it")
def test_imagej_opens_what_dwell_writes():
    write_png("rgb.png", noise(7, 9, 3))
    np.save("two.npy", noise(5, 7, 9, 2, dtype="u2"))
    np.save("deep.npy", noise(5, 7, 9, 3, dtype="u2"))
    np.save("odd.npy", noise(5, 7, 9))
    jobs = {  # channels, slices and frames; then the pixel's sides, its unit and the time step
        "identity in.tif": "2 6 5 0.25 0.5 2.0 µm 3.0 β-tub",
        "'bin(2) | transpose | convert(f32)' in.tif": "2 6 5 1.0 0.5 2.0 µm 3.0 β-tub",
        "'map(v / 4 - 9999, type=i16)' in.tif --channel 0": "1 6 5 0.25 0.5 2.0 µm 3.0 DAPI",
        "'maximum(axis=z) | convert(u8, scale=1/300)' in.tif": "2 1 5 0.25 0.5 2.0 µm 3.0 β-tub",
        "'convert(i32)' in.tif --channel 0 --frames :1": "1 1 1 0.25 0.5 1.0 µm 0.0 -",
        "identity rgb.png": "1 1 1 1.0 1.0 1.0 pixel 0.0 -",
        "'convert(f32)' rgb.png": "3 1 1 1.0 1.0 1.0 pixel 0.0 -",
        "identity two.npy": "2 1 5 1.0 1.0 1.0 pixel 0.0 -",
        "identity deep.npy": "1 15 1 1.0 1.0 1.0 pixel 0.0 -",  # it has no stacks of 16-bit RGB
        "identity odd.npy": "1 5 1 1.0 1.0 1.0 pixel 0.0 -",
    }
    names = [f"{number}.tif" for number in range(len(jobs))]
    for job, name in zip(jobs, names, strict=True):
        dwell(f"run {job} -o {name}")
    program = Path(__file__).with_name("OpenInImageJ.java")
    line = ["java", "-Djava.awt.headless=true", "-Dfile.encoding=UTF-8", "-cp", IMAGEJ, program]
    printed = subprocess.run([*line, *names], capture_output=True, check=True)
    for name, expected, found in zip(names, jobs.values(), printed.stdout.decode().splitlines(), strict=True):
        width, height, *about, mean = found.split()
        frames = load(name)
        assert (int(height), int(width), " ".join(about)) == (*frames.shape[1:3], expected)
        assert float(mean) == pytest.approx(frames.mean(dtype="f8"), abs=0.5 if name == "5.tif" else 1e-6)


def test_objects_are_listed_after_a_projection():
    dwell("run 'maximum(axis=z) | threshold(60000) | label | objects(limit=1)' in.tif --channel 0 -o out.csv")
    areas = [sum(int(one["area"]) for one in read_csv("out.csv") if one["t"] == str(t)) for t in range(5)]
    assert areas == (STACK[:, :, 0].max(axis=1) > 60000).sum(axis=(1, 2)).tolist()
