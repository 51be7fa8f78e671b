"""Tables of objects. The library lists all the objects of a frame, and these give the list its two forms."""

from typing import NamedTuple

import numpy as np

from . import _abi
from ._buffer import Buffer
from ._constants import F64
from ._errors import ResultError
from ._host import Array
from ._layout import Layout, layout_of

_F64 = np.dtype("float64")
_LABEL, _AREA, _X, _TOTAL = 0, 1, 6, 9
_WHOLE = frozenset({"label", "area", "left", "top", "width", "height", "total", "parent", "t", "z"})


class Form(NamedTuple):
    """What the text says of a table."""

    limit: int
    columns: list[str]


Forms = dict[str, Form]  # by the name of an output


def table_layout(form: Form) -> Layout:
    return layout_of(_F64, (form.limit, len(form.columns)))


def rows(source: int, output: str, columns: list[str]) -> Array:
    """A row for each object that has pixels. `source` is the handle of a pipeline or a feed."""
    found = np.empty((len(columns), _abi.objects_read(source, output, F64, 0, 0)), _F64)
    if found.size:
        for name, column in zip(columns, found, strict=True):
            _abi.objects_read_column(source, output, name, F64, _abi.address_of(column), column.nbytes)
    return found.T


def records(table: Array, columns: list[str]) -> Array:
    found = np.empty(len(table), [(name, np.int64 if name in _WHOLE else _F64) for name in columns])
    for name, column in zip(columns, table.T, strict=True):
        found[name] = column
    return found


def records_of_stack(tables: Buffer, columns: list[str]) -> Array:
    """Those of all its slices. Each ends with its place along t and z, as far as the stack has those."""
    stack = tables._layout.stack
    slices = tables.download(axes=f"{stack}yx")
    places = np.nonzero(slices[..., _AREA])
    return records(np.column_stack([slices[places], *places[:-1]]), [*columns, *stack])


def table(source: int, output: str, form: Form) -> Array:
    """The image that the language defines. Where that has no row for some label, the objects follow one another."""
    listed = rows(source, output, form.columns)
    image = np.zeros((max(form.limit, len(listed)), len(form.columns)), _F64)  # rows that stay zero take no memory
    total = int(listed[-1, _LABEL]) if len(listed) else 0
    if total > form.limit:
        image[: len(listed)] = listed
        return image
    image[:total, _X:] = np.nan
    image[:total, _LABEL], image[:total, _TOTAL] = np.arange(1, total + 1), total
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
