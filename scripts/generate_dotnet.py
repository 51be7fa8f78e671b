"""Writes the generated files of bindings/dotnet from include/dwell.h. Run it when that header changes."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from header import Function, Header, Parameter, read

FOLDER = Path(__file__).resolve().parent.parent / "bindings/dotnet/Dwell"
NOTICE = "// Generated from dwell.h by scripts/generate_dotnet.py. Do not edit.\n"
NUMBERS = {"int32_t": "int", "int64_t": "long", "uint64_t": "ulong", "double": "double"}


@dataclass(frozen=True)
class Enum:
    name: str
    summary: str
    constants: str  # a pattern, whose group names the member
    parameters: str  # a pattern for "function.parameter"


ENUMS = (
    Enum("Status", "What a native call returned", r"DWELL_(?:ERROR_|(?=OK$|TIMEOUT$|END$))(\w+)", r".*\.status"),
    Enum("SampleType", "The type of one sample", r"DWELL_([UIF]\d+)", r".*[._]type"),
    Enum("OutputKind", "What an output of a pipeline holds", r"DWELL_OUTPUT_(\w+)", r".*_output_kind\.out_kind"),
    Enum("FullFeedPolicy", "What a push does when the feed is full", r"DWELL_FULL_(\w+)", r".*when_full\.policy"),
    Enum("StrideUnit", "What a kernel's stride argument counts", r"DWELL_STRIDE_(\w+)", r".*\.stride_unit"),
    Enum("CudaHandleKind", "What the handle of a __global__ function is", r"DWELL_CUDA_(\w+)", r".*_wrap\.kind"),
)

NATIVE = """using System;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.UnmanagedType;

namespace Dwell.Interop;

// Handles cross as integers. Marshalling a SafeHandle would put its release off until the calls that use it return: a
// waiting pop would then never be woken, and the release could come between a failure and the reading of its message.
// The library makes a release during a call safe by itself.
internal static class Native
{
"""


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def type_of(header: Header, function: Function, parameter: Parameter) -> str:
    if parameter.type == "const char*":
        return "[MarshalAs(LPUTF8Str)] string?"  # or Windows would get the text in its code page
    if parameter.type == "char*":
        return "[Out] byte[]?"
    if parameter.type.endswith("void*"):
        return "IntPtr"
    enums = (enum.name for enum in ENUMS if re.fullmatch(enum.parameters, f"{function.name}.{parameter.name}"))
    element = next(enums, NUMBERS[header.resolved(parameter.element)])
    if parameter.is_list:
        return f"{element}[]?" if parameter.type.startswith("const") else f"[Out] {element}[]?"
    return f"out {element}" if parameter.type.endswith("*") else element


def declaration(header: Header, function: Function) -> str:
    names = {each: "result" if each.name == "out" else pascal_case(each.name) for each in function.parameters}
    listed = ", ".join(
        f"{type_of(header, function, each)} {name[0].lower()}{name[1:]}".replace(" ", "~")
        for each, name in names.items()
    )
    lines = textwrap.fill(f"{listed});", 120, initial_indent=" " * 8, subsequent_indent=" " * 8).replace("~", " ")
    return f'    [DllImport("dwell")]\n    public static extern Status {function.name}(\n{lines}\n'


def definition(header: Header, enum: Enum) -> str:
    members = []
    for name, value in header.constants.items():
        if match := re.fullmatch(enum.constants, name):
            said = f"{name}: {escape(header.comments[name])}" if name in header.comments else name
            members.append(f"    /// <summary>{said}.</summary>\n    {pascal_case(match[1])} = {value},\n")
    return f"\n/// <summary>{enum.summary}.</summary>\npublic enum {enum.name}\n{{\n" + "\n".join(members) + "}\n"


def generate(header: Header) -> dict[str, str]:
    """The text of each file, by its path in FOLDER."""
    others = "".join(
        f"    public const int {name} = {value};\n\n"
        for name, value in header.constants.items()
        if not name.startswith("DWELL_VERSION_") and not any(re.fullmatch(enum.constants, name) for enum in ENUMS)
    )
    functions = "\n".join(declaration(header, function) for function in header.functions.values())
    return {
        "Enums.cs": NOTICE + "namespace Dwell;\n" + "".join(definition(header, enum) for enum in ENUMS),
        "Interop/Native.cs": NOTICE + NATIVE + others + functions + "}\n",
    }


if __name__ == "__main__":
    for path, text in generate(read()).items():
        (FOLDER / path).write_text(text, encoding="ascii", newline="\n")
