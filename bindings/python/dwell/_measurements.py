"""Outputs that are numbers, one row or one column rather than pictures."""

from typing import Any

from ._buffer import Buffer


def is_measurement(buffer: Buffer) -> bool:
    return 1 in (buffer._layout.extent("y"), buffer._layout.extent("x"))


def plain(buffer: Buffer, columns: list[str]) -> Any:
    """Of a batch or a volume it is an array, whose first axes are the t and z of `buffer`."""
    stack = buffer._layout.stack
    rows = buffer.download(axes=f"{stack}yxc")
    *slices, height, width, channels = rows.shape
    length = height * width
    if columns:
        return rows.reshape(*slices, -1).view([(name, rows.dtype) for name in columns])[..., 0][()]
    rows = rows.reshape([*slices, *(side for side in (length, channels) if side > 1)])
    if stack or length > 1:
        return rows
    return rows.item() if channels == 1 else tuple(rows.tolist())
