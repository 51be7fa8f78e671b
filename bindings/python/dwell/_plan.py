"""What a pipeline would do with an input, for sharing its work out."""

from collections.abc import Mapping

from . import _abi
from ._layout import Layout
from ._objects import table_layout
from ._settings import PipelineSettings


class Plan:
    """It compiles nothing and takes no memory, so the input and `inputs` may be larger than any device."""

    def __init__(self, pipeline: PipelineSettings, source: Layout, inputs: Mapping[str, Layout]) -> None:
        self._pipeline = pipeline.clone()
        self._source = source
        self._about = (self._pipeline._id, *source.array)
        self._lists = self._pipeline._choose_lists(source, None)
        for name, layout in inputs.items():
            _abi.pipeline_declare_input(self._pipeline._id, name, *layout.array)

    def output(self, name: str) -> Layout:
        sample_type, axes, extents, _ = _abi.pipeline_plan_output(*self._about, "", name)
        return (
            table_layout(self._lists[name]) if name in self._lists else self._source.giving(sample_type, axes, extents)
        )

    def kept(self, output: str) -> str:
        return self._pipeline._kept(self._source, output)

    def reach(self, axis: str) -> tuple[int, int, str]:
        """How far before and after a part its input is needed, or else why all of the axis is."""
        return _abi.pipeline_plan_reach(*self._about, axis)

    def reading(self, name: str, axis: str) -> tuple[int, int]:
        """Whether an @input is read round each result's own place, and whether anywhere."""
        return _abi.pipeline_plan_input(*self._about, name, axis)
