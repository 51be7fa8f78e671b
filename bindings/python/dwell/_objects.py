"""Tables of objects. The library lists all the objects of a frame, and these give the list its two forms."""

import numpy as np

from . import _abi
from ._buffer import Buffer
from ._constants import F64
from ._errors import ResultError
from ._host import Array
from ._layout import Layout, layout_of

_F64 = np.dtype("float64")
_COLUMNS = 10
_LABEL, _AREA, _MEANS, _TOTAL = 0, 1, slice(6, 9), 9


def table_layout(limit: int) -> Layout:
    return layout_of(_F64, (limit, _COLUMNS))


def rows(source: int, output: str) -> Array:
    """A row for each object that has pixels. `source` is the handle of a pipeline or a feed."""
    found = np.empty((_abi.objects_read(source, output, F64, 0, 0), _COLUMNS), _F64)
    if len(found):
        _abi.objects_read(source, output, F64, _abi.address_of(found), found.nbytes)
    return found


def records(table: Array, columns: list[str]) -> Array:
    means = columns[_MEANS]
    found = np.empty(len(table), [(name, _F64 if name in means else np.int64) for name in columns])
    for name, column in zip(columns, table.T, strict=True):
        found[name] = column
    return found


def records_of_stack(tables: Buffer, columns: list[str]) -> Array:
    """Those of all its slices. Each ends with its place along t and z, as far as the stack has those."""
    stack = tables._layout.stack
    slices = tables.download(axes=f"{stack}yx")
    places = np.nonzero(slices[..., _AREA])
    return records(np.column_stack([slices[places], *places[:-1]]), [*columns, *stack])


def table(source: int, output: str, limit: int) -> Array:
    """The image that the language defines. Where that has no row for some label, the objects follow one another."""
    listed = rows(source, output)
    image = np.zeros((max(limit, len(listed)), _COLUMNS), _F64)  # the system spends no memory on rows that stay zero
    total = int(listed[-1, _LABEL]) if len(listed) else 0
    if total > limit:
        image[: len(listed)] = listed
        return image
    image[:total, _LABEL], image[:total, _MEANS], image[:total, _TOTAL] = np.arange(1, total + 1), np.nan, total
    image[listed[:, _LABEL].astype(np.intp) - 1] = listed
    return image


def fitting(image: Array, limit: int) -> Array:
    """For a place whose shape was fixed before the frame came."""
    if len(image) > limit:
        raise ResultError(
            f"there are {len(image)} objects, but the table's place has rows for {limit}; give objects "
            f"limit={len(image)} or more"
        )
    return image
