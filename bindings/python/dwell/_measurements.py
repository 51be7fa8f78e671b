"""Outputs that are numbers and tables rather than pictures."""

from typing import Any

import numpy as np

from ._buffer import Buffer
from ._errors import ShapeError


def is_measurement(buffer: Buffer, columns: list[str]) -> bool:
    return bool(columns) or buffer._layout.image[2] == 1


def plain(buffer: Buffer, columns: list[str]) -> Any:
    _, width, height, channels = buffer._layout.image
    rows = buffer.download().reshape(height, width * channels)
    if columns:
        records = rows.view([(name, rows.dtype) for name in columns])[:, 0]
        if width == 1:
            return records[0]
        if "total" in columns and (total := int(records["total"].max())) > height:
            raise ShapeError(
                f"the image has labels up to {total}, but the table has room for {height}: raise limit=, as in "
                f"objects(limit={total})"
            )
        return records[: np.max(np.flatnonzero(rows.any(axis=1)), initial=-1) + 1]  # a table is padded with zeros
    if width == 1:
        return rows.item() if channels == 1 else tuple(rows[0].tolist())
    return rows[0] if channels == 1 else rows.reshape(width, channels)
