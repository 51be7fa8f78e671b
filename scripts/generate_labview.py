"""Writes the generated files of bindings/labview from include/dwell.h. Run it when that header changes."""

import itertools
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from header import SAMPLES, Function, Header, Parameter, read

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from dwell.h by scripts/generate_labview.py. Do not edit."

# Every entry point hands back its own message.
LEFT_OUT = {"dwell_last_error", "dwell_recent_error"}
# These use a node's instance data.
WITH_INSTANCE = {"dwell_open", "dwell_feed_push", "dwell_feed_acquire", "dwell_feed_pop"}
BY_HAND = {"dwell_open", "dwell_release", "dwell_release_all", "dwell_feed_acquire", "dwell_feed_pop"}
# LabVIEW moves its arrays between calls, so memory that is kept is given by address.
KEEPS_MEMORY = {"dwell_pinned_register"}

INSTANCE = Parameter("uint64_t*", "instance")
MESSAGE = (Parameter("char*", "message"), Parameter("int32_t", "message_bytes"))


@dataclass(frozen=True)
class Entry:
    function: Function
    body: str | None  # None for one that is written by hand


def entry(source: Function, suffix: str, parameters: list[Parameter], arguments: list[str] | None) -> Entry:
    first = [INSTANCE] if source.name in WITH_INSTANCE else []
    function = Function("int32_t", source.name.replace("dwell_", "dwell_lv_") + suffix, (*first, *parameters, *MESSAGE))
    if arguments is None or source.name in BY_HAND:
        return Entry(function, None)
    listed = ", ".join(arguments)
    if first:
        return Entry(function, f"{source.name.replace('dwell_', 'kit_')}(instance, {listed}, message, message_bytes)")
    return Entry(function, f"kit_reply({source.name}({listed}), message, message_bytes)")


def memories(source: Function) -> list[str]:
    return [parameter.name for parameter in source.parameters if parameter.type.endswith("void*")]


def plain_form(source: Function) -> Entry:
    addresses = memories(source)
    parameters = [Parameter("uint64_t", p.name) if p.name in addresses else p for p in source.parameters]
    return entry(
        source, "", parameters, [f"kit_pointer({p.name})" if p.name in addresses else p.name for p in parameters]
    )


def array_form(source: Function, samples: dict[str, str]) -> Entry:
    """`samples` gives the sample type of each piece of host memory, by its parameter's name."""
    parameters, arguments = [], []
    for parameter in source.parameters:
        memory, _, role = ("src_type" if parameter.name == "type" else parameter.name).partition("_")
        if memory not in samples:
            parameters.append(parameter)
            arguments.append(parameter.name)
        elif role == "type":
            arguments.append(f"DWELL_{samples[memory].upper()}")
        elif role == "bytes":
            parameters.append(Parameter("int64_t", f"{memory}_count"))
            arguments.append(f"kit_bytes({memory}_count, sizeof *{memory})")
        elif role == "stride":
            arguments.append("0")
        else:
            parameters.append(Parameter(parameter.type.replace("void*", f"{SAMPLES[samples[memory]]}[]"), memory))
            arguments.append(memory)
    return entry(source, "_" + "_to_".join(samples.values()), parameters, arguments)


def image_form(source: Function) -> Entry:
    fields = {"type": "int32_t", "width": "int64_t", "height": "int64_t", "channels": "int32_t"}
    fields |= {"pixels": "uint64_t", "line_width": "int64_t"}
    images = memories(source)
    parameters = []
    for parameter in source.parameters:
        if parameter.name in images:
            prefix = f"{parameter.name}_" if len(images) > 1 else ""
            parameters += [Parameter(kind, prefix + name) for name, kind in fields.items()]
        elif parameter.name not in fields and parameter.name.partition("_")[0] not in images:
            parameters.append(parameter)
    return entry(source, "_image", parameters, None)


def entries(header: Header) -> Iterator[Entry]:
    for source in header.functions.values():
        if source.name in LEFT_OUT:
            continue
        names = memories(source)
        if not names or source.name in KEEPS_MEMORY:
            yield plain_form(source)
            continue
        for samples in itertools.product(SAMPLES, repeat=len(names)):
            yield array_form(source, dict(zip(names, samples, strict=True)))
        if any(parameter.name == f"{names[0]}_stride" for parameter in source.parameters):
            yield image_form(source)
    for callback in ("dwell_lv_unreserve", "dwell_lv_abort"):
        yield Entry(Function("int32_t", callback, (INSTANCE,)), None)


def wrapped(line: str) -> str:
    """Breaks only after commas."""
    glued = re.sub(r"(?<!,) ", "~", line)
    return textwrap.fill(glued, 120, subsequent_indent=" " * 6, break_long_words=False).replace("~", " ") + "\n"


def flat_header(header: Header, kit: list[Entry]) -> str:
    constants = "".join(f" *   {name} = {value}\n" for name, value in header.constants.items())
    return (
        f"/* The LabVIEW kit of dwell, for the Import Shared Library wizard.\n * {NOTICE}\n"
        " * dwell.h says what each function does, and labview.md how to set up its node.\n"
        " * SPDX-License-Identifier: Apache-2.0\n"
        f" *\n{constants} */\n/* clang-format off */\n\n"
    ) + "".join(wrapped(f"{header.flat(str(each.function))};") for each in kit)


def entry_points(header: Header, kit: list[Entry]) -> str:
    definitions = [
        "\n" + wrapped(f"{header.resolved(str(each.function))} {{") + wrapped(f"  return {each.body};") + "}\n"
        for each in kit
        if each.body
    ]
    return f'/* {NOTICE} */\n/* clang-format off */\n#include "kit.h"\n' + "".join(definitions)


def error_codes(header: Header) -> str:
    codes = [(name, code, header.comments[name]) for name, code in header.constants.items() if int(code) > 7000]
    return (
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<nidocument>\n<nicomment>\n{NOTICE}\n</nicomment>\n'
        + "".join(f'<nierror code="{code}">\n{name}: {escape(text)}.\n</nierror>\n' for name, code, text in codes)
        + "</nidocument>\n"
    )


def generate(header: Header) -> dict[str, str]:
    """The text of each file, by its path in bindings/labview."""
    kit = list(entries(header))
    return {
        "dwell_labview.h": flat_header(header, kit),
        "dwell-errors.txt": error_codes(header),
        "src/entry_points.c": entry_points(header, kit),
        "src/exports.def": f"; {NOTICE}\nEXPORTS\n" + "".join(f"  {each.function.name}\n" for each in kit),
    }


if __name__ == "__main__":
    for path, text in generate(read()).items():
        (ROOT / "bindings/labview" / path).write_text(text, encoding="ascii", newline="\n")
