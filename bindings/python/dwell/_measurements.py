"""Outputs that are numbers or one row rather than pictures."""

from typing import Any

from ._buffer import Buffer


def is_measurement(buffer: Buffer) -> bool:
    return buffer._layout.image[2] == 1


def plain(buffer: Buffer, columns: list[str]) -> Any:
    _, width, _, channels = buffer._layout.image
    row = buffer.download().reshape(width * channels)
    if columns:
        return row.view([(name, row.dtype) for name in columns])[0]
    if width == 1:
        return row.item() if channels == 1 else tuple(row.tolist())
    return row if channels == 1 else row.reshape(width, channels)
