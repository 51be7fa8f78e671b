"""Pipelines that are compiled ahead of time."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from . import _abi, _nvrtc
from ._context import Context, context_for


def _listed(items: str | int | Iterable[object]) -> str:
    return str(items) if isinstance(items, str) or not isinstance(items, Iterable) else " ".join(map(str, items))


class Bundle:
    """A pipeline's text with its kernels, so that a GPU runs it without NVRTC. Give it to `Pipeline` in place of text.

    `source` is a file's path, or its bytes.
    """

    def __init__(self, source: str | os.PathLike[str] | bytes | bytearray | memoryview, /) -> None:
        self._bytes = Path(source).read_bytes() if isinstance(source, str | os.PathLike) else bytes(memoryview(source))
        self.text = self._info("text")
        self.inputs = self._info("inputs").split()
        self.architectures = self._info("architectures").split()

    @classmethod
    def compile(
        cls, text: str, /, inputs: str | Iterable[str], architectures: str | int | Iterable[str | int] = ()
    ) -> Bundle:
        """Needs NVRTC, but no GPU. `inputs` are as in "u8 u16x3 dark=u16", and `architectures` as in [75, 86]."""
        _nvrtc.load()
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "bundle")
            _abi.bundle_compile(text, _listed(inputs), _listed(architectures), path)
            return cls(path)

    def save(self, path: str | os.PathLike[str], /) -> None:
        """A file that is already there stays whole until the new one is on the disk."""
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            Path(path).write_bytes(self._bytes)
            return
        target = Path(path).resolve()
        with tempfile.TemporaryDirectory(prefix=".dwell-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(self._bytes)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)

    def __bytes__(self) -> bytes:
        return self._bytes

    def __repr__(self) -> str:
        return f"<dwell.Bundle {self.text!r} for {' '.join(self.inputs)} on {' '.join(self.architectures)}>"

    @property
    def _memory(self) -> tuple[int, int]:
        return np.frombuffer(self._bytes, np.uint8).ctypes.data, len(self._bytes)

    def _info(self, key: str) -> str:
        return _abi.bundle_info_bytes(*self._memory, key)


def context_to_run(source: str | Bundle, device: str | Context) -> Context:
    """For a bundle, "auto" is the GPU that it has code for, with or without NVRTC."""
    if isinstance(source, Bundle) and isinstance(device, str) and device.lower() in ("auto", ""):
        device = source._info("device")
    return context_for(device)
