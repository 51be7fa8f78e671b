"""Outputs that are numbers, one row or one column rather than pictures."""

from typing import Any

from ._buffer import Buffer


def is_measurement(buffer: Buffer) -> bool:
    return 1 in (buffer._layout.extent("y"), buffer._layout.extent("x"))


def plain(buffer: Buffer, columns: list[str]) -> Any:
    """Of a batch or a volume it is an array, whose first axes are the t and z of `buffer`."""
    stack = buffer._layout.stack
    rows = buffer.download(axes=f"{stack}xc" if buffer._layout.extent("y") == 1 else f"{stack}yc")
    *slices, width, channels = rows.shape
    if columns:
        return rows.reshape(*slices, -1).view([(name, rows.dtype) for name in columns])[..., 0][()]
    rows = rows.reshape([*slices, *(side for side in (width, channels) if side > 1)])
    if stack or width > 1:
        return rows
    return rows.item() if channels == 1 else tuple(rows.tolist())
