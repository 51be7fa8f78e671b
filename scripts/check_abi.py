"""check_abi.py [--add]: holds the headers to the lists in tests/abi, and the bindings to dwell.h.

A listed line is promised for ever. --add lists what is new, and changes nothing that is there. Parameters' names count,
because nothing else shows that two of one type have changed places. dwell.hpp is checked by its compiler, and by
tests/cpp/test_sources.py.
"""

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from header import SAMPLES, Function, Header, read, without_comments

LISTS = {
    "include/dwell.h": "tests/abi/dwell.txt",
    "bindings/labview/dwell_labview.h": "tests/abi/dwell_labview.txt",
}
DOTNET = "bindings/dotnet/Dwell"
PYTHON = "bindings/python"

NOT_IN_LABVIEW = {
    "dwell_last_error": "each call hands back its own message",
    "dwell_recent_error": "each call hands back its own message",
}

NOT_IN_PYTHON = {
    "dwell_bundle_info": "a Bundle holds its bytes, for pickling",
    "dwell_pipeline_load": "likewise",
    "dwell_recent_error": "a failure is raised on the thread that met it",
    "dwell_release_all": "it would free memory that other libraries' arrays lie in",
    "dwell_buffer_shape": "a Buffer knows its own",
}

CSHARP_NUMBERS = {"int": "int32_t", "uint": "uint32_t", "long": "int64_t", "ulong": "uint64_t", "double": "double"}
CSHARP_POINTERS = {"IntPtr": "void*", "nint": "void*", "void*": "void*", "byte[]": "char*", "byte*": "char*"}

# Each enum has all the constants whose names fit its pattern. The group is the member's name.
CSHARP_ENUMS = {
    "Status": r"DWELL_(?:ERROR_|(?=OK$|TIMEOUT$|END$))(\w+)",
    "SampleType": r"DWELL_([UIF]\d+)",
    "FullFeedPolicy": r"DWELL_FULL_(\w+)",
    "StrideUnit": r"DWELL_STRIDE_(\w+)",
    "CudaHandleKind": r"DWELL_CUDA_(\w+)",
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


def labview_forms(abi: Header, function: Function) -> Iterator[tuple[str, list[str]]]:
    """The name and the parameters of each entry point that the kit needs for this function."""
    stem = function.name.replace("dwell_", "dwell_lv_")
    arrays = [parameter.name for parameter in function.parameters if parameter.type.endswith("void*")]
    listed = [abi.flat(str(parameter)) for parameter in function.parameters]
    if not arrays or function.name == "dwell_pinned_register":
        yield stem, [text.replace("void*", "unsigned __int64") for text in listed]
        return
    # An array brings its own type, and has no padding.
    implied = {"type"} | {f"{array}_{role}" for array in arrays for role in ("type", "stride")}
    for samples in itertools.product(SAMPLES, repeat=len(arrays)):
        text = ",".join(each for each in listed if each.split()[-1] not in implied)
        for array, sample in zip(arrays, samples, strict=True):
            text = text.replace(f"void* {array}", f"{abi.flat(SAMPLES[sample])} {array}[]")
            text = text.replace(f"{array}_bytes", f"{array}_count")
        yield f"{stem}_{'_to_'.join(samples)}", text.split(",")


def check_labview(abi: Header, kit: Header) -> Iterator[str]:
    for function in abi.functions.values():
        if function.name in NOT_IN_LABVIEW:
            continue
        for name, parameters in labview_forms(abi, function):
            if name not in kit.functions:
                yield f"{function.name} is lacking, as {name}"
                continue
            found = kit.functions[name]
            wanted = [*parameters, "char* message", "int message_bytes"]
            declared = list(map(str, found.parameters))
            if found.result != abi.flat(function.result) or declared not in (
                wanted,
                ["unsigned __int64* instance", *wanted],
            ):
                yield f"{name} does not match\n  {found}\n  {function}"


def c_type_of(declaration: str, enums: dict[str, str]) -> str:
    """What crosses to C for a C# parameter, or for a result with its function's name."""
    attributes = " ".join(re.findall(r"\[[^\]]+\]", declaration))
    *modifiers, kind, _ = re.sub(r"\[[^\]]+\]|\?", "", declaration).split()
    kind = enums.get(kind, kind)
    stars = "*" * len({"out", "ref"} & set(modifiers))
    if kind == "string":
        # Without the attribute, Windows would get the text in its code page.
        return ("const char*" if "LPUTF8Str" in attributes else "string") + stars
    if kind in CSHARP_POINTERS:
        return CSHARP_POINTERS[kind] + stars
    return re.sub(r"\w+", lambda word: CSHARP_NUMBERS.get(word[0], word[0]), kind) + stars


def check_enums(abi: Header, code: str) -> Iterator[str]:
    for enum, pattern in CSHARP_ENUMS.items():
        body = "".join(re.findall(rf"\benum {enum}\b[^{{]*\{{([^}}]*)", code))
        members = {name.upper(): value for name, value in re.findall(r"(\w+) = ([^,\s]+)", body)}
        for constant, value in abi.constants.items():
            if (match := re.fullmatch(pattern, constant)) and members.get(match[1].replace("_", "")) != value:
                yield f"{constant} is lacking from {enum}, or is not {value}"


def check_dotnet(abi: Header, source: str) -> Iterator[str]:
    code = without_comments(source)
    enums = {name: base or "int" for name, base in re.findall(r"\benum (\w+)(?:\s*:\s*(\w+))?", code)}
    imports = re.findall(r"\[DllImport\(([^\]]*)\)\][\w\s]*?\bextern\s+(?:unsafe\s+)?(\S+)\s+(\w+)\(([^;]*)\);", code)
    for name in abi.functions.keys() - {name for _, _, name, _ in imports}:
        yield f"{name} is lacking"
    for options, result, name, parameters in imports:
        if name in abi.functions:
            function = abi.functions[name]
            # C# cannot say that memory is only read.
            wanted = [abi.resolved(each.type).replace("const void", "void") for each in function.parameters]
            declared = [
                c_type_of(each, enums) for each in re.findall(r"(?:\[[^\]]*\]|[^,])+", parameters) if each.strip()
            ]
            if (c_type_of(f"{result} {name}", enums), declared) != (abi.resolved(function.result), wanted):
                yield f"{name} does not match\n  {result} {name}({', '.join(declared)})\n  {function}"
        if name.startswith("dwell_") and name not in abi.functions:
            yield f"{name} is not in dwell.h"
        if "EntryPoint" in options and "dwell_" in name + options:
            yield f"{name} names another entry point"
    yield from check_enums(abi, code)


def dotnet_source(root: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted((root / DOTNET).rglob("*.cs")))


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
    abi, kit = headers.values()
    yield from (f"bindings/labview: {problem}" for problem in check_labview(abi, kit))
    yield from (f"{DOTNET}: {problem}" for problem in check_dotnet(abi, dotnet_source(root)))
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
