"""Calls the kit with nothing to go by but its flat header, as the import wizard's VIs would."""

import ctypes
import os
import re
from pathlib import Path

import header
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
FLAT = header.read(ROOT / "bindings/labview/dwell_labview.h")
CONSTANTS = {name[6:]: int(value) for name, value in header.read().constants.items()}
LIBRARY = ctypes.CDLL(os.environ["DWELL_LABVIEW"])
NUMBERS = {
    "unsigned char": ctypes.c_uint8,
    "signed char": ctypes.c_int8,
    "unsigned short": ctypes.c_uint16,
    "short": ctypes.c_int16,
    "unsigned int": ctypes.c_uint32,
    "int": ctypes.c_int32,
    "unsigned __int64": ctypes.c_uint64,
    "__int64": ctypes.c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}
DTYPES = {"u8": "u1", "u16": "u2", "i16": "i2", "i32": "i4", "u32": "u4", "f32": "f4", "f64": "f8"}
DTYPES |= {"i8": "i1", "f16": "f2", "i64": "i8"}

each_sample = pytest.mark.parametrize("sample", DTYPES)


class Failure(Exception):
    pass


def call(name, *inputs, message_bytes=512):
    """Takes the inputs in order, without the counts of arrays. Gives the outs, or the only one."""
    inputs, arguments, outs = iter(inputs), [], []
    message = ctypes.create_string_buffer(b"?" * 600)
    for parameter in FLAT.functions[f"dwell_lv_{name}"].parameters[:-2]:
        number = NUMBERS.get(parameter.element)
        if parameter.type.endswith("[]"):
            array = next(inputs)
            array = np.array(array, number) if isinstance(array, list) else array
            array, count = array if isinstance(array, tuple) else (array, array.size)
            assert np.dtype(number) == ("u2" if array.dtype == "f2" else array.dtype)  # an f16 goes as its bits
            arguments.append(array.ctypes.data_as(ctypes.POINTER(number)))
        elif parameter.name.endswith("_count"):
            arguments.append(number(count))
        elif parameter.type == "const char*":
            arguments.append(next(inputs).encode())
        elif parameter.type == "char*":
            arguments.append(next(inputs))
        elif parameter.type.endswith("*"):
            value = number()
            arguments.append(ctypes.byref(value))
            outs += [value] if parameter.name != "instance" else []
        else:
            arguments.append(number(next(inputs)))
    assert next(inputs, None) is None
    status = LIBRARY[f"dwell_lv_{name}"](*arguments, message, message_bytes)
    assert set(message.raw[max(message_bytes, 0) : -1]) == {ord("?")}
    if status != 0:
        raise Failure(status, message.value.decode())
    assert message.value == b""
    return outs[0].value if len(outs) == 1 else [out.value for out in outs]


def refusal(status, *arguments, **options):
    with pytest.raises(Failure) as failure:
        call(*arguments, **options)
    assert failure.value.args[0] == CONSTANTS[status]
    return failure.value.args[1]


def code(sample):
    return CONSTANTS[sample.upper()]


def nodes_under(heading):
    section = (ROOT / "docs/labview.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^\| \d+ \| `(?:dwell_lv_)?(\w+)`", section, re.MULTILINE)
