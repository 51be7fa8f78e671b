"""check_abi.py [--add]: holds the headers to the lists in tests/abi, and the bindings to dwell.h.

A listed line is promised for ever. --add lists what is new, and changes nothing that is there. Parameters' names count,
because nothing else shows that two of one type have changed places. dwell.hpp is checked by its compiler, and by
tests/cpp/test_sources.py.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import generate_dotnet
import generate_labview
from header import Header, read, without_comments

LISTS = {
    "include/dwell.h": "tests/abi/dwell.txt",
    "bindings/labview/dwell_labview.h": "tests/abi/dwell_labview.txt",
}
PYTHON = "bindings/python"

GENERATORS = {"bindings/dotnet/Dwell": generate_dotnet.generate, "bindings/labview": generate_labview.generate}

NOT_IN_PYTHON = {
    "dwell_bundle_info": "a Bundle holds its bytes, for pickling",
    "dwell_pipeline_load": "likewise",
    "dwell_last_error_part": "an exception has the whole message",
    "dwell_recent_error": "a failure is raised on the thread that met it",
    "dwell_release_all": "it would free memory that other libraries' arrays lie in",
    "dwell_buffer_shape": "a Buffer knows its own",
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


def check_python(abi: Header, folder: Path) -> Iterator[str]:
    """The compiler takes each function's signature from dwell.h, so only the names and numbers can be wrong."""
    native = "".join(without_comments(path.read_text(encoding="utf-8")) for path in folder.glob("native/*.cpp"))
    package = "".join(path.read_text(encoding="utf-8") for path in folder.glob("dwell/*.py"))
    package = re.sub(r"#.*", "", package)
    defined = set(re.findall(r"\bDWELL_DEFINE\((\w+)\);", native))
    used = set(re.findall(r"\b_abi\.(\w+)", package))
    offered = {f"dwell_{name}" for name in defined & used}
    offered |= set(re.findall(r"\b(dwell_\w+)\(", native)) - {f"dwell_{name}" for name in defined}
    yield from (f"{name} is lacking" for name in sorted(abi.functions.keys() - offered - NOT_IN_PYTHON.keys()))
    for constant, value in abi.constants.items():
        if sample := re.fullmatch(r"DWELL_([UIF])(\d+)", constant):
            wanted = f'{value}: np.dtype("{dict(U="uint", I="int", F="float")[sample[1]]}{sample[2]}")'
        elif re.fullmatch(r"DWELL_(ERROR_\w+|TIMEOUT|END)", constant):
            wanted = f"status = {value}\n"
        else:
            continue
        if wanted not in package:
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
