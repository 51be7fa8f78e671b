"""seeds.py FOLDER: writes each fuzzer's first inputs to FOLDER/NAME, and its dictionary to FOLDER/NAME.dict."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import clip_seeds
import image_seeds
import stack_seeds

ROOT = Path(__file__).resolve().parents[2]
TYPES = ["u8", "u16", "i16", "i32", "u32", "f32", "f64", "i8", "f16", "i64"]
AXES = {None: 0, "zyx": 1 << 5, "x": 2 << 5, "xc": 2 << 5}  # in the second of language.cpp's bytes
MATRICES = [
    b"4x2x3:u16,header=3,stride=25,trailer=2\n" + bytes(107),
    b"1073741824x1048576:u8,header=9223372036854775807\n1",
    b"2000000000x2:f64,stride=562949953421311,trailer=2\n1",
    b"# taps\n1 -2.5e0\t3\r\n4 nan +6\r\n",
    b'title\n"",a,b\n"1",1,"2,5"\n"2",3,4\n',
    b",0,1\n0,1.5,2\n1,3,4\n",
    b'"V1" "V2"\n"1" 1 2\n',
    "sep=;\n1,5;\u22122\n1.000;4;\n;;\n".encode("utf-16"),
]
MATRIX_WORDS = [b"#N/A", b"header=", b"stride=", b"trailer=", b"9223372036854775807", b"\xef\xbb\xbf", b"\xc2\xa0"]


def manual() -> str:
    docs = ROOT / "docs"
    pages = [docs / "language.md", docs / "recipes.md", *sorted(docs.glob("operators/*.md"))]
    return "".join(page.read_text(encoding="utf-8") for page in pages)


def texts() -> Iterator[bytes]:
    """The manual's examples, behind the four bytes that language.cpp reads."""
    for example in re.findall(r"^```dwell\n(.*?)^```", manual(), re.MULTILINE | re.DOTALL):
        given = re.search(r"# in (?:([tzyxc]+) )?(\w\d+)(?:x(\d))?", example)
        pixel = TYPES.index(given[2]) + len(TYPES) * (int(given[3] or 1) - 1) if given else 0
        axes = AXES[given[1]] if given else 0
        text = re.sub(r"^#.*\n", "", example, flags=re.MULTILINE)
        for buffers in range(16 if "@" in text else 1):
            yield bytes([pixel, axes, buffers * 0x11, 0]) + text.encode()
    # Not every operator has an example, so each is also called with small numbers.
    for name, arguments in sorted(set(re.findall(r"`([a-z][a-z_0-9]+)(?:\(([^`]*)\))?`", manual()))):
        positional = [one for one in arguments.split(",") if one and "=" not in one]
        call = f"{name}({', '.join('3' for _ in positional)}"
        yield bytes(4) + f"{call})".encode()
        yield bytes([0, AXES["zyx"], 0, 0]) + f"{call}, z=3)".encode()


def words() -> set[bytes]:
    code = " ".join(re.findall(r"`([^`\n]+)`", manual()))
    numbers = ["0", "-1", "0.5", "255", "65535", "16385", "2147483647", "4294967296", "1e38", "1e308", "1e-320", "0/0"]
    phrases = [
        "1/0",
        " | ",
        "$n",
        "@b",
        "output o = ",
        "define f(a, b=1) {",
        "f(v, b=2)",
        "state s = ",
        "; next s = ",
        'include "f.dwell";',
        "width / 2",
        "v($n, 0)",
        " & 0xF",
        " | 1",
        " ^ x",
        "~",
        " << $n",
        " >> 1",
        "repeat(2) {",
        "repeat($n) {",
        "repeat(stable, limit=9) {",
        ", type=",
        ", border=",
        "v(1, -1)",
        "v(0, 1, -1)",
        ", z=",
        "sum(axis=zy)",
        "argmax(axis=xc, mask=v > 1)",
        "v - mean(axis=z)",
        ", anchor=[0, 0, 0]",
    ]
    return {word.encode() for word in [*re.findall(r"[a-z]\w+=?", code), *numbers, *phrases]}


def write(folder: Path, inputs: Iterable[bytes], dictionary: Iterable[bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for data in inputs:
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)
    lines = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(dictionary))
    folder.with_suffix(".dict").write_text("".join(f'"{line}"\n' for line in lines), encoding="ascii")


if __name__ == "__main__":
    write(Path(sys.argv[1]) / "language", texts(), words())
    write(Path(sys.argv[1]) / "formats", image_seeds.images(), image_seeds.WORDS)
    write(Path(sys.argv[1]) / "stacks", stack_seeds.stacks(), stack_seeds.WORDS)
    write(Path(sys.argv[1]) / "text", MATRICES, MATRIX_WORDS)
    write(Path(sys.argv[1]) / "clips", clip_seeds.clips(), clip_seeds.WORDS)
