"""What a pipeline needs beyond the pixels round each result, from the library's own account of its plan."""

import re
from dataclasses import dataclass

from ._constants import DTYPES
from ._errors import ArgumentError
from ._layout import Layout
from ._objects import table_layout
from ._pipeline import Pipeline

_TYPES = {f"{dtype.kind}{8 * dtype.itemsize}": code for code, dtype in DTYPES.items()}


@dataclass
class Demands:
    output: Layout
    halo: tuple[int, int]  # the rows and columns that a tile needs on each side
    whole_image: str | None  # why no halo is enough
    remembering: list[str]  # the operators that go by earlier frames
    by_pixel: list[str]  # the @inputs that are read round each result's position
    as_whole: list[str]  # and those that are tables, taps or single numbers


def demands_of(pipeline: Pipeline, source: Layout, output: str) -> Demands:
    """Unlike `prepare`, this compiles nothing and takes no memory, so the image may be larger than any device."""
    text = pipeline.explain(source.shape, source.dtype)

    def lines(key: str) -> list[str]:
        return re.findall(rf"^{re.escape(key)}: @?(.*)", text, re.MULTILINE)

    if output and output not in pipeline.outputs:
        raise ArgumentError(f"the pipeline has no output named {output!r}; it has {pipeline.outputs}")
    (shape,), (reach,) = lines(f"output {output}" if output else "result"), lines("reach")
    sides, sample_type = shape.split()
    _, _, cause = reach.partition("because ")
    left, right, up, down = (0, 0, 0, 0) if cause else map(int, re.findall(r"\d+", reach))
    limit = pipeline._limits.get(output)
    return Demands(
        table_layout(limit) if limit else source.giving(_TYPES[sample_type], *map(int, sides.split("x"))),
        (up + down, left + right),  # a border can turn a step one way into a step the other
        cause or None,
        lines("remembers frames"),
        lines("read by pixel"),
        lines("read as a whole"),
    )
