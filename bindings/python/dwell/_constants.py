"""Generated from dwell.h by scripts/generate_python.py. Do not edit."""

from typing import Any

import numpy as np

VERSION_MAJOR = 0
VERSION_MINOR = 1
VERSION_PATCH = 0
OK = 0
ERROR_ARGUMENT = 7001
ERROR_HANDLE = 7002
ERROR_TYPE = 7003
ERROR_SIZE = 7004
ERROR_SHAPE = 7005
ERROR_PIPELINE = 7006
ERROR_UNSET = 7007
ERROR_MEMORY = 7008
ERROR_NO_DEVICE = 7009
ERROR_COMPILE = 7010
ERROR_DRIVER = 7011
ERROR_DEVICE_LOST = 7012
ERROR_FORKED = 7013
TIMEOUT = 7014
END = 7015
ERROR_NEEDS_GPU = 7016
ERROR_LAUNCH = 7017
ERROR_OVERRUN = 7018
ERROR_RESULT = 7019
ERROR_INTERRUPTED = 7020
ERROR_RACE = 7021
ERROR_INTERNAL = 7099
U8 = 1
U16 = 2
I16 = 3
I32 = 4
U32 = 5
F32 = 6
F64 = 7
I8 = 8
F16 = 9
I64 = 10
OUTPUT_IMAGE = 1
OUTPUT_NUMBER = 2
OUTPUT_ROW = 3
OUTPUT_TABLE = 4
FULL_WAIT = 0
FULL_DROP_OLDEST = 1
MAX_AXES = 5
COUNTED_X = 1
COUNTED_Y = 2
COUNTED_Z = 4
CUDA_FUNCTION = 1
CUDA_KERNEL = 2
STRIDE_BYTES = 1
STRIDE_ELEMENTS = 2

DTYPES: dict[int, np.dtype[Any]] = {
    1: np.dtype("uint8"),
    2: np.dtype("uint16"),
    3: np.dtype("int16"),
    4: np.dtype("int32"),
    5: np.dtype("uint32"),
    6: np.dtype("float32"),
    7: np.dtype("float64"),
    8: np.dtype("int8"),
    9: np.dtype("float16"),
    10: np.dtype("int64"),
}
