"""The devices and operators that the library has."""

from typing import NamedTuple

from . import _abi, _nvrtc


class DeviceInfo(NamedTuple):
    id: str
    name: str
    details: str
    problem: str  # empty for a device that can do everything


class ParameterInfo(NamedTuple):
    name: str
    kind: str
    default: str
    description: str


class OperatorInfo(NamedTuple):
    name: str
    signature: str
    summary: str
    parameters: tuple[ParameterInfo, ...]


def devices() -> list[DeviceInfo]:
    """The CPU, then each GPU. Where CUDA cannot start at all, one entry with the id "cuda" says why."""
    _nvrtc.load()
    return [
        DeviceInfo(*(_abi.device_info(index, key) for key in DeviceInfo._fields))
        for index in range(_abi.device_count())
    ]


def _operator(index: int) -> OperatorInfo:
    name, signature, summary, lines = (
        _abi.operator_info(index, key) for key in ("name", "signature", "summary", "arguments")
    )
    return OperatorInfo(
        name, signature, summary, tuple(ParameterInfo(*line.split("\t")) for line in lines.splitlines())
    )


def operators() -> dict[str, OperatorInfo]:
    """The operators of the pipeline language, by name."""
    return {info.name: info for info in map(_operator, range(_abi.operator_count()))}
