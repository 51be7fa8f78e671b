"""Tables of objects. The library lists all the objects of a frame, and these give the list its two forms."""

import numpy as np

from . import _abi
from ._errors import ResultError
from ._host import Array
from ._layout import Layout, layout_of

_F64 = np.dtype("float64")
_COLUMNS = 10
_LABEL, _MEANS, _TOTAL = 0, slice(6, 9), 9


def table_layout(limit: int) -> Layout:
    return layout_of(_F64, (limit, _COLUMNS))


def _rows(source: int, output: str) -> Array:
    sample_type = table_layout(1).image[0]
    rows = np.empty((_abi.objects_read(source, output, sample_type, 0, 0), _COLUMNS), _F64)
    if len(rows):
        _abi.objects_read(source, output, sample_type, _abi.address_of(rows), rows.nbytes)
    return rows


def records(source: int, output: str, columns: list[str]) -> Array:
    """A record for each object that has pixels. `source` is the handle of a pipeline or a feed."""
    rows = _rows(source, output)
    means = columns[_MEANS]
    found = np.empty(len(rows), [(name, _F64 if name in means else np.int64) for name in columns])
    for name, column in zip(columns, rows.T, strict=True):
        found[name] = column
    return found


def table(source: int, output: str, limit: int) -> Array:
    """The image that the language defines. Where that has no row for some label, the objects follow one another."""
    rows = _rows(source, output)
    image = np.zeros((max(limit, len(rows)), _COLUMNS), _F64)  # the system spends no memory on rows that stay zero
    total = int(rows[-1, _LABEL]) if len(rows) else 0
    if total > limit:
        image[: len(rows)] = rows
        return image
    image[:total, _LABEL], image[:total, _MEANS], image[:total, _TOTAL] = np.arange(1, total + 1), np.nan, total
    image[rows[:, _LABEL].astype(np.intp) - 1] = rows
    return image


def fitting(image: Array, limit: int) -> Array:
    """For a place whose shape was fixed before the frame came."""
    if len(image) > limit:
        raise ResultError(
            f"there are {len(image)} objects, but the table's place has rows for {limit}; give objects "
            f"limit={len(image)} or more"
        )
    return image
