"""Writes the generated files of bindings/python from include/dwell.h. Run it when that header changes.

Each function becomes one of dwell._abi, without its prefix. A host pointer is an integer, an array of numbers is a
tuple that brings its own rank, outs are returned, and a failure is raised.
"""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from header import Function, Header, read

PACKAGE = Path(__file__).resolve().parent.parent / "bindings/python"
NOTICE = "Generated from dwell.h by scripts/generate_python.py. Do not edit."

LEFT_OUT = {
    "dwell_last_error": "a failure is raised with its message",
    "dwell_last_error_part": "likewise",
    "dwell_recent_error": "likewise",
    "dwell_release": "a Handle does it",
    "dwell_release_all": "it would free memory that other libraries' arrays lie in",
    "dwell_set_interrupt_check": "the module sets its own, which runs Python's signal handlers",
}

ANNOTATIONS = {"const char*": "str", "double": "float", "Numbers": "tuple[int, ...] | None"}  # the rest are int
NUMPY_KINDS = {"U": "uint", "I": "int", "F": "float"}


@dataclass
class Adapter:
    """A function as Python sees it, and the C++ that stands between."""

    name: str
    ins: dict[str, str] = field(default_factory=dict)  # C++ types, by name
    outs: dict[str, str] = field(default_factory=dict)  # annotations, by the C++ expression that gives each
    variables: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)


def adapter(header: Header, function: Function) -> Adapter:
    made = Adapter(function.name.removeprefix("dwell_"))
    gives_axes = any(parameter.name == "out_axes" for parameter in function.parameters)
    parameters = iter(function.parameters)
    counted = ""  # the array that the next rank is the length of
    for parameter in parameters:
        kind, name = header.resolved(parameter.type), parameter.name
        argument = name
        if kind == "char*" and name == "text":
            argument = ", ".join([name, next(parameters).name, next(parameters).name])
            made.outs["fetched"] = "str"
        elif name == "out_axes":
            next(parameters)
            made.variables.append("AxesOut axes_out;")
            made.outs["axes_out.text()"] = "str"
            argument = "axes_out.letters.data(), AxesOut::kBytes"
        elif gives_axes and kind == "int64_t*":
            made.variables.append(f"AxesOut::Row {name}{{}};")
            made.outs[f"axes_out.for_each({name})"] = "tuple[int, ...]"
            argument = f"{name}.data()"
        elif gives_axes and name == "room":
            argument = "DWELL_MAX_AXES"
        elif name.endswith("rank"):
            argument = f"{counted}.count()"
        elif kind == "const int64_t*":
            made.ins[name] = "Numbers"
            counted = counted if name.endswith("strides") else name  # those may be null
            argument = f"{name}.data()"
        elif kind.endswith("*") and not kind.startswith("const") and kind != "void*":
            made.variables.append(f"{kind[:-1]} {name}{{}};")
            made.outs[name] = ANNOTATIONS.get(kind[:-1], "int")
            argument = f"&{name}"
        else:
            made.ins[name] = kind
        made.arguments.append(argument)
    return made


def wrapped(line: str, indent: int) -> str:
    """Breaks only after commas."""
    glued = re.sub(r"(?<!,) ", "~", line)
    return textwrap.fill(glued, 120, subsequent_indent=" " * indent, break_long_words=False).replace("~", " ") + "\n"


def definition(one: Adapter) -> str:
    ins = ", ".join(f"{kind} {name}" for name, kind in one.ins.items())
    call = f"{{ return dwell_{one.name}({', '.join(one.arguments)}); }});"
    if "fetched" in one.outs:
        body = [f"auto fetched = fetch_text([&](char* text, int64_t text_bytes, int64_t* out_bytes) {call}"]
    else:
        body = [f"call([&] {call}"]
    if outs := ", ".join(one.outs):
        body.append(f"return {outs};" if len(one.outs) == 1 else f"return nanobind::make_tuple({outs});")
    lines = [f'define(module, "{one.name}", +[]({ins}) {{', *(f"  {line}" for line in (*one.variables, *body)), "});"]
    return "".join(wrapped(f"  {line}", 8) for line in lines)


def definitions(adapters: list[Adapter]) -> str:
    return (
        f'// {NOTICE}\n// clang-format off\n#include "functions.h"\n\n'
        "void dwell::python::define_functions(nanobind::module_& module) {  // NOLINT(readability-function-*)\n"
        + "".join(map(definition, adapters))
        + "}\n"
    )


def stub(one: Adapter) -> str:
    ins = "".join(f"{name}: {ANNOTATIONS.get(kind, 'int')}, " for name, kind in one.ins.items())
    outs = ", ".join(one.outs.values())
    result = f"tuple[{outs}]" if len(one.outs) > 1 else outs or "None"
    return wrapped(f"def {one.name}({ins}{'/' if ins else ''}) -> {result}: ...", 4)


def constants(header: Header) -> str:
    values = {name.removeprefix("DWELL_"): value for name, value in header.constants.items()}
    samples = [name for name in values if re.fullmatch(r"[UIF]\d+", name)]
    return (
        f'"""{NOTICE}"""\n\nfrom typing import Any\n\nimport numpy as np\n\n'
        + "".join(f"{name} = {value}\n" for name, value in values.items())
        + "\nDTYPES: dict[int, np.dtype[Any]] = {\n"
        + "".join(f'    {values[name]}: np.dtype("{NUMPY_KINDS[name[0]]}{name[1:]}"),\n' for name in samples)
        + "}\n"
    )


def generate(header: Header) -> dict[str, str]:
    """The text of each file, by its path in bindings/python."""
    adapters = [adapter(header, function) for name, function in header.functions.items() if name not in LEFT_OUT]
    return {
        "native/functions.cpp": definitions(adapters),
        "dwell/_abi.pyi": f"# {NOTICE}\n# fmt: off\nfrom ._abi_by_hand import *  # noqa: F403\n\n"
        + "".join(map(stub, adapters)),
        "dwell/_constants.py": constants(header),
    }


if __name__ == "__main__":
    for path, text in generate(read()).items():
        (PACKAGE / path).write_text(text, encoding="ascii", newline="\n")
