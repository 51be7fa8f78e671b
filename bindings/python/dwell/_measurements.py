"""Outputs that are numbers, one row, one column or a table rather than pictures."""

from typing import Any

import numpy as np

from ._buffer import Buffer
from ._host import Array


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


def records(table: Buffer, columns: list[str]) -> Array:
    """One for each row. It ends with the row's number, and its place along t and z as far as `table` has those."""
    stack = table._layout.stack
    cells = table.download(axes=f"{stack}yxc")
    *rows, _, channels = cells.shape
    places = [*stack, "row"]
    fields = [(name, cells.dtype, (channels,) if channels > 1 else ()) for name in columns]
    found = np.empty(rows, [*fields, *((name, np.int64) for name in ("row", *stack))])
    for number, name in enumerate(columns):
        found[name] = cells[..., number, :].reshape(found[name].shape)
    for name, index in zip(places, np.indices(rows), strict=True):
        found[name] = index
    return found.ravel()
