"""Writes the generated files of bindings/labview from include/dwell.h. Run it when that header changes."""

import itertools
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape

from header import SAMPLES, Function, Header, Parameter, read

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from dwell.h by scripts/generate_labview.py. Do not edit."

# Every entry point hands back its own message.
LEFT_OUT = {"dwell_last_error", "dwell_last_error_part", "dwell_recent_error"}
# These use a node's instance data.
WITH_INSTANCE = {"dwell_open", "dwell_feed_push", "dwell_feed_push_array", "dwell_feed_acquire", "dwell_feed_pop"}
BY_HAND = {"dwell_open", "dwell_release", "dwell_release_all", "dwell_feed_acquire", "dwell_feed_pop"}
# The entry points of these call kit_NAME, not dwell_NAME.
THROUGH_KIT = {"dwell_feed_push", "dwell_feed_push_array", "dwell_process"}
# LabVIEW moves its arrays between calls, so memory that is kept is given by address.
KEEPS_MEMORY = {"dwell_pinned_register"}

INSTANCE = Parameter("uint64_t*", "instance")
MESSAGE = (Parameter("char*", "message"), Parameter("int32_t", "message_bytes"))


@dataclass
class Form:
    """What an entry point takes, refuses and passes on, as it is built up."""

    parameters: list[Parameter] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)

    def refuse(self, status: str, what: str, arguments: str) -> None:
        self.checks.append(f"if (kit_refuses_{what}({arguments}, message, message_bytes)) return {status};")

    def pass_on(self, parameter: Parameter) -> None:
        name = parameter.name
        self.parameters.append(Parameter(parameter.type[:-1] + "[]", name) if parameter.is_list else parameter)
        if parameter.type.startswith("const") and name.endswith("strides"):
            # A wire cannot be null, and an empty array need not be.
            self.parameters.append(Parameter("int32_t", f"{name}_count"))
            self.refuse("DWELL_ERROR_SIZE", "strides", f'"{name}", {name}_count, {name.replace("strides", "rank")}')
            self.arguments.append(f"{name}_count == 0 ? NULL : {name}")
        else:
            self.arguments.append(name)


@dataclass(frozen=True)
class Entry:
    function: Function
    body: list[str]  # empty for one that is written by hand


def entry(source: Function, suffix: str, form: Form) -> Entry:
    first = [INSTANCE] if source.name in WITH_INSTANCE else []
    name = source.name.replace("dwell_", "dwell_lv_") + suffix
    function = Function("int32_t", name, (*first, *form.parameters, *MESSAGE))
    if suffix == "_image" or source.name in BY_HAND:
        return Entry(function, [])
    listed = ", ".join([each.name for each in first] + form.arguments)
    if source.name in THROUGH_KIT:
        call = f"{source.name.replace('dwell_', 'kit_')}({listed}"
    else:
        call = f"kit_reply({source.name}({listed})"
    return Entry(function, [*form.checks, f"return {call}, message, message_bytes);"])


def memories(source: Function) -> list[str]:
    return [parameter.name for parameter in source.parameters if parameter.type.endswith("void*")]


def plain_form(source: Function) -> Entry:
    form = Form()
    for parameter in source.parameters:
        if parameter.name in memories(source):
            form.parameters.append(Parameter("uint64_t", parameter.name))
            form.arguments.append(f"kit_pointer({parameter.name})")
        else:
            form.pass_on(parameter)
    return entry(source, "", form)


def array_form(source: Function, samples: dict[str, str]) -> Entry:
    """`samples` gives the sample type of each piece of host memory, by its parameter's name."""
    form = Form()
    for parameter in source.parameters:
        memory, _, role = ("src_type" if parameter.name == "type" else parameter.name).partition("_")
        if memory not in samples or role not in ("", "type", "bytes", "stride"):
            form.pass_on(parameter)
        elif parameter.name == "type" and source.name.endswith("_array"):
            form.pass_on(parameter)
            form.refuse("DWELL_ERROR_TYPE", "source", f"DWELL_{samples[memory].upper()}, type, axes, extents, rank")
        elif role == "type":
            form.arguments.append(f"DWELL_{samples[memory].upper()}")
        elif role == "bytes":
            form.parameters.append(Parameter("int64_t", f"{memory}_count"))
            form.arguments.append(f"kit_bytes({memory}_count, sizeof *{memory})")
        elif role == "stride":
            form.arguments.append("0")
        else:
            form.parameters.append(Parameter(parameter.type.replace("void*", f"{SAMPLES[samples[memory]]}[]"), memory))
            form.arguments.append(memory)
    return entry(source, "_" + "_to_".join(samples.values()), form)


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
    return entry(source, "_image", Form(parameters))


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
        yield Entry(Function("int32_t", callback, (INSTANCE,)), [])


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
    cases = "".join(
        f'    case DWELL_{name.upper()}: return (KitSample){{"{name}", sizeof({c_type})}};\n'
        for name, c_type in SAMPLES.items()
    )
    text = f'/* {NOTICE} */\n/* clang-format off */\n#include "kit.h"\n\nKitSample kit_sample(int32_t type) {{\n'
    text += f'  switch (type) {{\n{cases}    default: return (KitSample){{"", 0}};\n  }}\n}}\n'
    for each in kit:
        if each.body:
            lines = [f"{header.resolved(str(each.function))} {{", *(f"  {line}" for line in each.body), "}"]
            text += "\n" + "".join(map(wrapped, lines))
    return text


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
