"""Lets the library find the NVRTC of NVIDIA's Python packages."""

import contextlib
import ctypes
import os
import sys
from functools import cache
from pathlib import Path

_PLACES = {"nvidia/cu13/lib": "libnvrtc.so.13", "nvidia/cuda_nvrtc/lib": "libnvrtc.so.12"}

# NVRTC 12.9 would look for these in the working folder, unless they are loaded.
_IMPORTS = ("libpthread.so.0", "librt.so.1", "libdl.so.2")


@cache
def load() -> None:
    """The library asks for each version by its bare name, which the system answers with one that is already loaded."""
    if os.environ.get("DWELL_NVRTC"):
        return
    for place, name in _PLACES.items():
        folders = (Path(entry, place).absolute() for entry in sys.path)
        if folder := next((folder for folder in folders if os.path.exists(folder / name)), None):
            with contextlib.suppress(OSError):  # the library then says that it found none
                for path in (*_IMPORTS, *folder.glob("libnvrtc-builtins.so.*"), folder / name):
                    ctypes.CDLL(str(path))
