"""CSV and JSON Lines, from inputs of one row: the text, the columns, and where the records go."""

import os
import pty
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import (
    DWELL,
    PATIENCE,
    TYPES,
    assert_same,
    cut,
    dwell,
    files,
    noise,
    read_csv,
    read_jsonl,
    refused,
    threads,
    write_png,
)

TWO_OUTPUTS = "'output twice = map(2 * v); identity'"


def save_numbers(path, values, dtype="u1"):
    """A 1x1 frame for each."""
    np.save(path, np.array(values, dtype).reshape(-1, 1, 1, 1))


@pytest.fixture(autouse=True)
def two_stacks(in_empty_folder):
    save_numbers("a.npy", [5, 6])
    save_numbers("b.npy", [7, 8, 9])


def test_the_text_of_both_formats():
    dwell(f"run {TWO_OUTPUTS} a.npy b.npy --frames 1::2 --output twice=./t.csv -o t.csv")
    assert files()["t.csv"] == b'file,frame,frame_in_file,result,twice\r\n"a.npy",1,1,6,12\r\n"b.npy",3,1,8,16\r\n'
    dwell(f"run {TWO_OUTPUTS} a.npy b.npy --frames 4: --output twice=t.JSONL")
    assert files()["t.JSONL"] == b'{"file": "b.npy", "frame": 4, "frame_in_file": 2, "twice": 18}\n'


@pytest.mark.parametrize(
    ("shape", "columns", "keys"),
    [
        ((1, 2), {"m_c0": "0", "m_c1": "1"}, {"m_c0": 0, "m_c1": 1}),
        ((3, 1), {"m_0": "0", "m_1": "1", "m_2": "2"}, {"m": [0, 1, 2]}),
        ((2, 2), {"m_c0_0": "0", "m_c0_1": "2", "m_c1_0": "1", "m_c1_1": "3"}, {"m_c0": [0, 2], "m_c1": [1, 3]}),
    ],
)
def test_channels_and_rows_are_numbered(shape, columns, keys):
    np.save("in.npy", np.arange(np.prod(shape), dtype="u1").reshape(1, *shape))
    for form, read, expected in [("csv", read_csv, columns), ("jsonl", read_jsonl, keys)]:
        (record,) = read(dwell(f"run 'output m = identity; m' in.npy --output m=- --format {form}").stdout)
        assert list(record.items())[3:] == list(expected.items())


@pytest.mark.parametrize(("form", "read"), [("csv", read_csv), ("jsonl", read_jsonl)])
def test_each_rectangle_is_a_record(form, read):
    np.save("in.npy", np.array([[1, 2, 3, 4], [5, 6, 0, 4]], "u1"))
    records = read(dwell(f"run 'rectangles([[0, 0, 2, 1], [3, 0, 1, 2]])' in.npy -o - --format {form}").stdout)
    found = [[float(record[name]) for name in ("row", "minimum", "maximum", "sum", "mean")] for record in records]
    assert found == [[0, 1, 2, 3, 1.5], [1, 4, 4, 8, 4]]


@pytest.mark.parametrize("dtype", TYPES.values())
def test_numbers_read_back_exactly(dtype):
    row = noise(8000).view(dtype)
    row = row[np.isfinite(row)]
    np.save("in.npy", row)
    dwell("run 'output same = identity; same' in.npy -o t.csv --output same=t.jsonl")
    cells = list(read_csv("t.csv")[0].values())[3:]
    parse = float if row.dtype.kind == "f" else int
    assert_same(np.array([parse(cell) for cell in cells]).astype(dtype), row)
    assert_same(np.array([parse(number) for number in read_jsonl("t.jsonl")[0]["same"]]).astype(dtype), row)


@pytest.mark.parametrize(
    ("dtype", "texts"),
    [
        ("f4", ["0.1", "-2.5", "1e-07", "100000", "16777216", "10000000000", "-0", "1e-45"]),
        ("f8", ["0.1", "0.30000000000000004", "1000000", "10000000000000000000000", "5e-324"]),
        ("u4", ["0", "4000000000", "4294967295"]),
    ],
)
def test_numbers_are_short_and_whole_ones_plain(dtype, texts):
    save_numbers("in.npy", [float(text) for text in texts], dtype)
    done = dwell("run identity in.npy -o - --format csv", env={**os.environ, "LC_ALL": "de_DE.UTF-8"})
    assert [record["result"] for record in read_csv(done.stdout)] == texts


def test_nan_and_infinity():
    save_numbers("in.npy", [np.nan, -np.nan, np.inf, -np.inf], "f4")
    dwell("run 'output same = identity; same' in.npy -o t.csv --output same=t.jsonl")
    assert [record["result"] for record in read_csv("t.csv")] == ["NaN", "NaN", "Inf", "-Inf"]
    assert [record["same"] for record in read_jsonl("t.jsonl")] == [None, None, "Infinity", "-Infinity"]


def test_a_name_stays_text_and_still_names_its_file():
    formulas = ["=1+1.png", "+1.png", "-1.png", "@a.png", "\t=1.png", "\r=1.png", " =1.png", "\uff1d1.png", '"=1.png']
    values = ["1-2", "1e5", "007", "1.5", "12:30", "Mar 1", "TRUE", "NA", "#REF!", "(5)", "5%"]
    plain = ["007.png", 'a,"b";=c\r\n.png', "_é.png", "細胞.png", "./1-2", str(Path("1e5").absolute())]
    names = formulas + values + plain
    for name in names:
        write_png(name, noise(1, 1))
    dwell("run 'output same = identity; same' -o t.csv --output same=t.jsonl --", *names)
    assert [record["file"] for record in read_csv("t.csv")] == [f"./{name}" for name in formulas + values] + plain
    assert [record["file"] for record in read_jsonl("t.jsonl")] == names
    assert files()["t.csv"].startswith(b"\xef\xbb\xbffile,")


def test_a_name_that_is_not_utf8():
    name = b"a\xe9\\\xed\xa0\x80.npy"
    os.rename("a.npy", name)
    dwell("run 'output same = identity; same' -o t.csv --output same=t.jsonl", name)
    assert read_csv("t.csv")[0]["file"] == read_jsonl("t.jsonl")[0]["file"] == name.decode(errors="replace")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-o out --output twice=out/ --format csv", {"out/a.csv": [5, 6], "out/b.csv": [7, 8, 9]}),
        ("-o out/ --output twice=out/ --format csv --frames 1:3", {"out/a.csv": [6], "out/b.csv": [7]}),
        ("-o out/%02d.csv --output twice=out/%02d.csv --frames ::4", {"out/00.csv": [5], "out/04.csv": [9]}),
        ("-o t.csv --output twice=t.csv --last --per-file", {"t.csv": [6, 9]}),
    ],
)
def test_folders_and_patterns_get_shared_tables(options, expected):
    dwell(f"run {TWO_OUTPUTS} a.npy b.npy {options}")
    tables = {name: read_csv(name) for name in files() if name.endswith(".csv")}
    assert {name: [int(record["result"]) for record in table] for name, table in tables.items()} == expected
    assert all(int(record["twice"]) == 2 * int(record["result"]) for table in tables.values() for record in table)


def test_images_go_between_the_outputs_of_a_table():
    text = "output p = map(v + 1); output q = convert(u16); output r = map(v + 3); identity"
    dwell(f"run '{text}' a.npy --output r=t.jsonl --output q=%d.npy --output p=t.jsonl -o same.npy")
    assert [list(record.items())[3:] for record in read_jsonl("t.jsonl")] == [
        [("r", value + 3), ("p", value + 1)] for value in (5, 6)
    ]
    assert np.load("1.npy").item() == 6
    assert_same(np.load("same.npy"), np.load("a.npy"))


def test_records_are_in_order_and_bad_inputs_are_named():
    rows = noise(30, 1, 200)
    for number, row in enumerate(rows):
        write_png(f"in/{number}.png", row)
    cut("in/0.png", 100)
    write_png("in/7.png", noise(2, 200))
    write_png("in/8.png", noise(1, 200, 3))
    done = dwell("run identity in -o t.csv", status=1, env=threads(8))
    assert [line.split(": ")[1] for line in done.stderr.splitlines()[:-1]] == ["in/0.png", "in/7.png", "in/8.png"]
    assert "'result' is 200x1x3:u8, but the CSV output has columns for 200x1:u8" in done.stderr
    assert [list(record.values()) for record in read_csv("t.csv")] == [
        [f"in/{number}.png", str(number), "0", *map(str, rows[number, 0])]
        for number in range(30)
        if number not in (0, 7, 8)
    ]


def test_types_may_differ_and_in_json_shapes_too():
    save_numbers("f.npy", [0.5], "f4")
    np.save("row.npy", np.array([1, 2], "u1"))
    dwell("run identity a.npy f.npy -o t.csv")
    assert [record["result"] for record in read_csv("t.csv")] == ["5", "6", "0.5"]
    dwell("run identity f.npy row.npy -o t.jsonl")
    assert [record["result"] for record in read_jsonl("t.jsonl")] == [0.5, [1, 2]]


def test_a_terminal_gets_each_record_before_the_next_frame_comes():
    screen, terminal = pty.openpty()
    line = [DWELL, "run", "identity", "-", "--raw", "1x1:u8", "-o", "-", "--format", "jsonl"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal, bufsize=0) as job:
        for number in range(3):
            job.stdin.write(bytes([40 + number]))
            shown = b""
            while not shown.endswith(b"\n"):
                assert select.select([screen], [], [], PATIENCE)[0]
                shown += os.read(screen, 1000)
            assert read_jsonl(shown) == [
                {"file": "standard input", "frame": number, "frame_in_file": number, "result": 40 + number}
            ]
    assert job.returncode == 0
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("identity image.npy -o old.csv", 1, ["image.npy: 'result' is an image of 8x5:u8", "mean", "TIFF"]),
        ("identity /dev/zero --raw 2000000x1:u8 -o t.jsonl", 1, ["2000000x1:u8", "NPY"]),
        ("identity missing.npy -o old.csv", 1, ["missing.npy"]),
        ("identity a.npy -o /dev/full --format csv", 1, ["cannot write /dev/full"]),
        ("identity old.csv --raw 1x1:u8 -o old.csv", 2, ["overwrite"]),
        ("identity a.npy -o t.tif --format csv", 2, ["folder or -"]),
        ("identity a.npy -o t.json", 2, [".csv and .jsonl"]),
        ("identity - --raw 1x1:u8 -o out/ --format csv", 2, ["out/%04d.csv"]),
        ("'output frame = identity; frame' a.npy --output frame=t.jsonl", 2, ["two columns named 'frame'"]),
        ("'output result = identity; result' a.npy -o t.csv --output result=t.csv", 2, ["named 'result'"]),
        (f"{TWO_OUTPUTS} a.npy -o - --output twice=-", 2, ["both"]),
        (f"{TWO_OUTPUTS} a.npy -o out/ --output twice=out/a.csv --format csv", 2, ["both"]),
    ],
)
def test_refusals(line, status, words):
    np.save("image.npy", noise(5, 8))
    Path("old.csv").write_text("an older table")
    refused(f"run {line}", status, *words)
