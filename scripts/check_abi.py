"""check_abi.py [--add]: holds the headers to the lists in tests/abi, and the bindings to dwell.h.

A listed line is promised for ever. --add lists what is new, and changes nothing that is there. Parameters' names count,
because nothing else shows that two of one type have changed places. dwell.hpp is checked by its compiler, and by
tests/cpp/test_sources.py.
"""

import argparse
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import generate_dotnet
import generate_labview
import generate_python
from header import Header, read

LISTS = {
    "include/dwell.h": "tests/abi/dwell.txt",
    "bindings/labview/dwell_labview.h": "tests/abi/dwell_labview.txt",
}
DOTNET = "bindings/dotnet/Dwell"
PYTHON = "bindings/python"
GENERATORS = {
    DOTNET: generate_dotnet.generate,
    "bindings/labview": generate_labview.generate,
    PYTHON: generate_python.generate,
}

NOT_IN_PYTHON = generate_python.LEFT_OUT | {
    "dwell_bundle_info": "a Bundle holds its bytes, for pickling",
    "dwell_pipeline_load": "likewise",
}


def promises(header: Header) -> dict[str, str]:
    """A line for each name."""
    constants = {name: value for name, value in header.constants.items() if not name.startswith("DWELL_VERSION_")}
    return (
        {name: f"#define {name} {value}" for name, value in constants.items()}
        | {name: f"typedef {meaning} {name};" for name, meaning in header.typedefs.items()}
        | {name: f"{function};" for name, function in header.functions.items()}
    )


def unlisted(header: Header, listed: Header) -> list[str]:
    known = promises(listed)
    return [line for name, line in promises(header).items() if name not in known]


def check_list(header: Header, listed: Header) -> Iterator[str]:
    declared = promises(header)
    for name, line in promises(listed).items():
        if name not in declared:
            yield f"{name} has vanished"
        elif declared[name] != line:
            yield f"{name} has changed\n  from {line}\n  to   {declared[name]}"
    for line in unlisted(header, listed):
        yield f"this is not listed; if it is meant to last, run check_abi.py --add\n  {line}"


def source_of(folder: Path, pattern: str, comment: str) -> str:
    return re.sub(f"{comment}.*", "", "".join(path.read_text(encoding="utf-8") for path in folder.rglob(pattern)))


def uncalled(abi: Header, called: Collection[str]) -> Iterator[str]:
    """A generated declaration offers users nothing until the binding calls it. A long form serves for the short."""
    return (f"{name} is lacking" for name in abi.functions if name not in called and f"{name}_array" not in called)


def check_dotnet(abi: Header, folder: Path) -> Iterator[str]:
    return uncalled(abi, re.findall(r"\bNative\.(\w+)", source_of(folder, "*.cs", "//")))


def check_python(abi: Header, folder: Path) -> Iterator[str]:
    package = source_of(folder, "*.py", "#")
    yield from uncalled(abi, {f"dwell_{name}" for name in re.findall(r"\b_abi\.(\w+)", package)} | set(NOT_IN_PYTHON))
    for constant, value in abi.constants.items():
        if re.fullmatch(r"DWELL_(ERROR_\w+|TIMEOUT|END)", constant) and f"status = {value}\n" not in package:
            yield f"{constant} is lacking, or is not {value}"


def problems(root: Path) -> Iterator[str]:
    headers = {path: read(root / path) for path in LISTS}
    for path, header in headers.items():
        yield from (f"{path}: {problem}" for problem in check_list(header, read(root / LISTS[path])))
    abi = headers["include/dwell.h"]
    for binding, generator in GENERATORS.items():
        for path, text in generator(abi).items():
            if (root / binding / path).read_text(encoding="ascii") != text:
                yield f"{binding}/{path} is stale; run scripts/{generator.__module__}.py"
    yield from (f"{DOTNET}: {problem}" for problem in check_dotnet(abi, root / DOTNET))
    yield from (f"{PYTHON}: {problem}" for problem in check_python(abi, root / PYTHON))


def add(root: Path) -> None:
    for header, listed in LISTS.items():
        lines = unlisted(read(root / header), read(root / listed))
        with (root / listed).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)


def main() -> str | None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--add", action="store_true")
    root = Path(__file__).resolve().parent.parent
    if parser.parse_args().add:
        add(root)
    return "\n".join(problems(root)) or None


if __name__ == "__main__":
    sys.exit(main())
