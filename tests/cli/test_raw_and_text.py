"""Raw frames among other bytes, and matrices as text."""

from pathlib import Path

import numpy as np
import pytest
from command import assert_same, dwell, load, noise, refused

FRAMES = noise(3, 4, 5, 1, dtype="u2")
LAYOUT = "5x4:u16,header=7,stride=13,trailer=2"
DUMP = b"header!" + b"".join(b"".join(row.tobytes() + b"pad" for row in frame) + b"tr" for frame in FRAMES)
MATRIX = np.array([[0.25, -2, 1250.5], [3, 0.001, 6]])


def test_a_header_a_stride_and_a_trailer() -> None:
    Path("a.dat").write_bytes(DUMP)
    assert_same(load("a.dat", "--raw", LAYOUT), FRAMES)
    assert dwell(f"run identity - --raw {LAYOUT} --frames 1: -o -", input=DUMP).stdout == FRAMES[1:].tobytes()


def test_rows_that_take_several_reads() -> None:
    padded = noise(2, 300, 4001, 1)
    padded.tofile("a.raw")
    assert_same(load("a.raw", "--raw", "4000x300:u8,stride=4001"), padded[:, :, :4000])


def test_a_dump_that_ends_within_a_trailer() -> None:
    Path("a.raw").write_bytes(DUMP[:-1])
    refused(f"run identity a.raw --raw {LAYOUT} -o a.npy", 1, "is 54 bytes", "2 frames and 53 bytes over")
    done = dwell(f"run identity - --raw {LAYOUT} -o -", input=DUMP[:-1], status=1)
    assert "after 2 frames and 53 bytes" in done.stderr
    assert done.stdout == FRAMES[:2].tobytes()


@pytest.mark.parametrize(
    ("more", "status", "word"),
    [
        ("stride=5", 2, "a row takes 10"),
        ("stride=9223372036854775807", 2, "too large"),
        ("trailer=9000000000000000000", 2, "too large"),
        ("offset=4", 2, "header=BYTES"),
        ("header=-1", 2, "header=BYTES"),
        ("header=1,header=2", 2, "each once"),
        ("header=999", 1, "nothing follows its header"),
    ],
)
def test_wrong_layouts(more: str, status: int, word: str) -> None:
    Path("a.raw").write_bytes(DUMP)
    refused(f"run identity a.raw --raw 5x4:u16,{more} -o a.npy", status, word)


def test_resume_knows_the_layout() -> None:
    Path("a.raw").write_bytes(b"abc")
    for more, expected in [("header=1", b"bc"), ("trailer=1", b"ab")]:
        dwell(f"run identity a.raw --raw 2x1:u8,{more} -o b.raw --resume")
        assert Path("b.raw").read_bytes() == expected


def test_a_bound_raw_file_has_a_shape_of_its_own() -> None:
    Path("a.raw").write_bytes(DUMP)
    dark = noise(4, 5, 1, dtype="f4")
    Path("dark:1.raw").write_bytes(b"head" + dark.tobytes())
    line = f"run 'map(v - @dark)' a.raw --raw {LAYOUT} --bind dark=dark:1.raw:5x4:f32"
    dwell(f"{line},header=4 -o b.npy")
    assert_same(load("b.npy"), FRAMES - dark)
    refused(f"{line},header=4 -o dark:1.raw", 2, "dark:1.raw")
    refused(f"{line}x -o c.npy", 2, "--bind dark=", "TYPE is")


def test_a_bound_matrix_is_as_the_same_in_npy() -> None:
    FRAMES.tofile("a.raw")
    np.save("k.npy", MATRIX)
    np.savetxt("k.txt", MATRIX, header="made by NumPy")
    results = [dwell(f"run convolve(@k) a.raw --raw 5x4:u16 --bind k=k.{end} -o -").stdout for end in ("npy", "txt")]
    assert results[0] == results[1] != b""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "0.25,-2,1250.5\n3,0.001,6",
        "0.25, -2, 1250.5,\r\n\r\n3, 1E-3, +6,\r\n,,,\r\n",
        "   2.5e-01  -2.0e+00   1.2505e+03\r   3.0e+00   1.0e-03   6.0e+00  # the last\r",
        "0.25\t\u22122\t1250.5\n3\t0.001\t6\u00a0\n",
        "sep=;\n0,25;-2;1250,5\n3;0,001;6\n",
        "0,25 -2 1250,5\n3 0,001 6\n",
        '"0,25",-2,"1250,5"\n3,"0,001",6\n',
        "Kernel of 2024,,\n,,\nleft,middle,größer\n0.25,-2,1250.5\n3,0.001,6\n",
        ",0,1,2\n0,0.25,-2,1250.5\n1,3,0.001,6\n",
        '"","V1","V2","V3"\n"1",0.25,-2,1250.5\n"2",3,0.001,6\n',
        '"V1" "V2" "V3"\n"1" 0.25 -2 1250.5\n"2" 3 0.001 6\n',
    ],
)
def test_matrices_as_people_save_them(text: str, encoding: str) -> None:
    Path("k.CSV").write_bytes(text.encode(encoding))
    assert_same(load("k.CSV")[0, ..., 0], MATRIX)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("7", [[7]]), ("taps\n1\nNaN\n-inf\n", [[1], [np.nan], [-np.inf]]), ("1,2\n3,4\n", [[1, 2], [3, 4]])],
)
def test_narrow_matrices(text: str, expected: list[list[float]]) -> None:
    Path("k.txt").write_text(text)
    assert_same(load("k.txt")[0, ..., 0], np.array(expected, "f8"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,2,3\n4,5\n", "line 2 has 2 numbers, but line 1 has 3"),
        ("1,,3\n4,5,6\n", "line 1 has an empty cell"),
        ("1,2,3\n,,\n4,5,6\n", "line 2 has no numbers"),
        ("1\n\n3\n", "line 2 has no numbers"),
        ("l,2,3\n4,5,6\n", "line 1: 'l' is not a number"),
        ("NA\n2\n", "line 1: 'NA' is not a number"),
        ("#DIV/0!,2,3\n4,5,6\n", "line 1: '#DIV/0!' is not a number"),
        ("1 2\n3 4\ntotal\n", "line 3: 'total' is not a number"),
        ("0,25\n0,5\n0,25\n", "may be one number or two"),
        ("1,250\t2\n3\t4\n", "'1,250' in line 1 may have decimals or thousands"),
        ("1.250;2\n3;4\n", "'1.250' in line 1 may have decimals or thousands"),
        ("1,5;2.5\n", "has a comma, and '2.5' in line 1 a point"),
        ("0,1,2\n5,6,7\n", "column numbers that pandas adds"),
        ("# nothing\n", "no numbers"),
        ("1\0002\0", "save it as UTF-8"),
    ],
)
def test_matrices_in_doubt_are_refused(text: str, words: str) -> None:
    np.save("a.npy", FRAMES)
    Path("k.csv").write_text(text)
    refused("run convolve(@k) a.npy --bind k=k.csv -o b.npy", 1, "--bind k=k.csv: ", words)
