"""xarray's DataArray, which brings its own axes and gets them back. xarray is never imported."""

import sys
from typing import Any

from ._errors import ArgumentError
from ._layout import is_image

_NAMES = {
    "t": ("t", "time", "frame", "frames"),
    "z": ("z", "depth", "slice", "slices"),
    "y": ("y", "row", "rows"),
    "x": ("x", "col", "column", "columns"),
    "c": ("c", "channel", "channels", "band", "bands"),
}
_LETTERS = {name: letter for letter, names in _NAMES.items() for name in names}


def is_a(image: object, library: str, name: str) -> bool:
    """A library that has not been imported has no arrays."""
    return isinstance(image, getattr(sys.modules.get(library), name, ()))


def is_labelled(image: object) -> bool:
    return is_a(image, "xarray", "DataArray")


def letters_of(image: Any) -> str:
    """With ? for a dimension whose name says nothing."""
    return "".join(_LETTERS.get(str(name).lower(), "?") for name in image.dims)


def unwrapped(image: Any, axes: str | None) -> tuple[Any, str | None]:
    """The samples and their axes. `axes` goes before the names of a DataArray's dimensions."""
    if not is_labelled(image):
        return image, axes
    if axes is not None:
        return image.data, axes
    letters = letters_of(image)
    if "?" not in letters:
        return image.data, letters
    usual = "x" if image.ndim == 1 else "yxc"
    if is_image(image.shape) and all(letter in ("?", axis) for letter, axis in zip(letters, usual, strict=False)):
        return image.data, None
    raise ArgumentError(
        f"the dimensions are {image.dims}, and {image.dims[letters.index('?')]!r} is none of t or time, z, y, x, and c "
        'or channel; rename it, or give a letter for each, as in axes="tyx"'
    )


def labelled(values: Any, like: Any, axes: str, out_axes: str, kept: str) -> Any:
    """The result of the input `like`. Along the axes in `kept`, each of its places stands for the same of the input."""
    names = dict(zip(axes, like.dims, strict=True))
    capitals = all(str(name).isupper() for name in like.dims)
    dims = [names.get(axis, axis.upper() if capitals else axis) for axis in out_axes]
    valid = {names[axis] for axis in kept if axis in names and axis in out_axes}
    stale = [name for name, one in like.coords.items() if set(one.dims) - valid or (name in dims and not one.dims)]
    on_grid = all(names[axis] in valid for axis in "yx" if axis in names)  # attributes often give a pixel's size
    coords, attrs = like.drop_vars(stale).coords, like.attrs if on_grid else None
    return sys.modules["xarray"].DataArray(values, coords, dims, like.name, attrs)
