"""Puts the benchmarks' figures into the tables of docs/benchmarks.md, and draws docs/speed.svg beside it.

A table stands between the comments <!-- bench:NAME --> and <!-- /bench -->. One without new figures is left alone.
"""

import argparse
import json
import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from chart import chart

Row = dict[str, Any]  # "id" is section/name or section/name/variant; a figure that was not measured is absent
CHART = "speed.svg"


class Run(TypedDict):
    hardware: str
    peer: str
    rows: list[Row]


@dataclass
class Machine:
    """All that was measured on one kind of hardware beside one peer."""

    hardware: str
    peer: str
    rows: dict[str, Row]

    def section(self, name: str) -> dict[str, Row]:
        return {key.removeprefix(name + "/"): row for key, row in self.rows.items() if key.startswith(name + "/")}

    def copy_speed(self) -> float | None:
        """In bytes a microsecond, read and written."""
        row = self.rows.get("copy/cudaMemcpy") or self.rows.get("cpu_copy/memcpy", {})
        return ratio(row.get("bytes"), row.get("us"))

    def caption(self) -> str:
        speed = self.copy_speed()
        copy = f" A plain copy reads and writes {speed / 1000:.0f} GB/s." if speed else ""
        return f"{self.hardware}, {self.peer}.{copy}"


def latest(runs: list[Run], section: str) -> Machine | None:
    """The machine of the last run that has this section. Its later runs replace rows of its earlier ones."""
    having = [run for run in runs if any(row["id"].startswith(section + "/") for row in run["rows"])]
    if not having:
        return None
    key = having[-1]["hardware"], having[-1]["peer"]
    rows = {row["id"]: row for run in runs if (run["hardware"], run["peer"]) == key for row in run["rows"]}
    return Machine(*key, rows)


def ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above and below else None


def our_time(row: Row) -> float | None:
    """A wrong result has no time."""
    return row.get("us") if row.get("right", True) else None


def speedup(row: Row) -> float | None:
    return ratio(row.get("peer_us"), our_time(row))


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


def compared(row: Row, microseconds_a_unit: float = 1) -> list[str]:
    ours, theirs = (figure(ratio(row.get(key), microseconds_a_unit)) for key in ("us", "peer_us"))
    return [ours if row.get("right", True) else "**wrong**", theirs, figure(speedup(row))]


def geometric_mean(rows: list[Row]) -> str:
    ratios = [each for row in rows if (each := speedup(row))]
    if not ratios:
        return "-"
    return figure(statistics.geometric_mean(ratios)) + (f" (of {len(ratios)})" if len(ratios) < len(rows) else "")


def worst(rows: list[Row]) -> str:
    """Unknown if any row lacks a ratio."""
    return figure(min(speedup(row) or 0 for row in rows) or None)


def table(headings: list[str], lines: list[list[str]]) -> str:
    rule = "|---|" + "--:|" * (len(headings) - 1)
    head, *body = (f"| {' | '.join(line)} |" for line in [headings, *lines])
    return "\n".join([head, rule, *body])


BESIDE_NPP = ["dwell, µs", "NPP, µs", "NPP / dwell"]


def workloads(machine: Machine) -> str:
    rows = machine.section("workloads")
    lines = []
    for name in dict.fromkeys(key.split("/")[0] for key in rows):
        aligned, odd = rows.get(f"{name}/aligned", {}), rows.get(f"{name}/odd", {})
        kept = share(ratio(our_time(aligned), our_time(odd)))
        lines.append([name, str(aligned.get("launches", "-")), *compared(aligned), *compared(odd)[:2], kept])
    odd_headings = ["With width and height one less: dwell, µs", "NPP, µs", "Of dwell's aligned speed"]
    return table(["Workload", "Launches", *BESIDE_NPP, *odd_headings], lines)


def first(machine: Machine) -> str:
    rows = machine.section("first")
    lines = [[name, figure(row.get("cold_ms")), figure(row.get("warm_ms"))] for name, row in rows.items()]
    return table(["Workload", "Empty kernel cache, ms", "Kernel in the cache, ms"], lines)


def sizes(machine: Machine) -> str:
    lines = []
    for key, row in machine.section("sizes").items():
        picoseconds = ratio(our_time(row), row["pixels"] / 1e6)
        pool = ratio(row.get("pool_bytes"), row["pixels"])
        lines.append([key.split("/")[1], *compared(row), figure(picoseconds), figure(pool)])
    return table(["Size", *BESIDE_NPP, "dwell, ps a pixel", "Pool, bytes a pixel"], lines)


def chains(machine: Machine) -> str:
    rows = machine.section("chains")
    lines = [[name, row["input"], str(row.get("launches", "-")), *compared(row)] for name, row in rows.items()]
    mean = ["geometric mean", "", "", "", "", geometric_mean(list(rows.values()))]
    return table(["Chain", "Input", "Launches", *BESIDE_NPP], [*lines, mean])


def by_format(machine: Machine, section: str) -> str:
    cells: dict[str, dict[str, str]] = {}
    formats: dict[str, None] = {}
    for key, row in machine.section(section).items():
        name, format_ = key.split("/")
        ours, _, times = compared(row)
        of_copy = share(ratio(ratio(row.get("bytes"), our_time(row)), machine.copy_speed()))
        cells.setdefault(name, {})[format_] = f"{ours} / {times} / {of_copy}"
        formats[format_] = None
    lines = [[name, *(own.get(each, "") for each in formats)] for name, own in cells.items()]
    return table(["Operator", *formats], lines)


def operators(machine: Machine) -> str:
    return by_format(machine, "operators")


def more_operators(machine: Machine) -> str:
    return by_format(machine, "more_operators")


def cpu(machine: Machine) -> str:
    rows = machine.section("cpu")
    lines = [
        [name, *compared(row, 1000), figure(ratio(row["bytes"] / 1000, machine.copy_speed()))]
        for name, row in rows.items()
    ]
    mean = ["geometric mean", "", "", geometric_mean(list(rows.values())), ""]
    headings = ["Workload", "dwell, ms", "OpenCV, ms", "OpenCV / dwell", "One read and one write, ms"]
    return table(headings, [*lines, mean])


def cpu_jobs(machine: Machine) -> str:
    lines = [[name, *compared(row, 1000)] for name, row in machine.section("cpu_jobs").items()]
    return table(["Job", "dwell, ms", "Reference, ms", "Reference / dwell"], lines)


def cpu_operators(machine: Machine) -> str:
    rows = machine.section("cpu_operators")
    cells = {tuple(key.split("/")): " / ".join(compared(row, 1000)[::2]) for key, row in rows.items()}
    names, types = (list(dict.fromkeys(parts)) for parts in zip(*cells, strict=True))
    lines = [[name, *(cells.get((name, each), "") for each in types)] for name in names]
    means = [geometric_mean([row for key, row in rows.items() if key.endswith(f"/{each}")]) for each in types]
    return table(["Operator", *types], [*lines, ["geometric mean", *means]])


def halide_gpu(machine: Machine) -> str:
    rows = machine.section("halide_gpu")
    lines = [[name, *compared(row)] for name, row in rows.items()]
    mean = ["geometric mean", "", "", geometric_mean(list(rows.values()))]
    return table(["Workload", "dwell, µs", "Halide, µs", "Halide / dwell"], [*lines, mean])


def halide_cpu(machine: Machine) -> str:
    rows = {tuple(key.split("/")): row for key, row in machine.section("halide_cpu").items()}
    counts = sorted({threads for _, threads in rows}, key=int)
    lines = [
        [name, *(" / ".join(compared(rows.get((name, each), {}), 1000)) for each in counts)]
        for name in dict.fromkeys(name for name, _ in rows)
    ]
    columns = [[row for (_, threads), row in rows.items() if threads == each] for each in counts]
    lines += [["geometric mean", *map(geometric_mean, columns)], ["worst", *map(worst, columns)]]
    headings = [f"{each} thread{'s' * (each != '1')}: dwell, ms / Halide, ms / ratio" for each in counts]
    return table(["Workload", *headings], lines)


# Each is named after the section that it shows.
TABLES: list[Callable[[Machine], str]] = [
    workloads,
    first,
    sizes,
    chains,
    operators,
    more_operators,
    cpu,
    cpu_jobs,
    cpu_operators,
    halide_gpu,
    halide_cpu,
]


def blocks(runs: list[Run]) -> dict[str, str]:
    """The Markdown of each table for which the runs have rows."""
    machines = ((write, latest(runs, write.__name__)) for write in TABLES)
    return {write.__name__: f"{write(machine)}\n\n{machine.caption()}" for write, machine in machines if machine}


def speed_chart(runs: list[Run]) -> str | None:
    machine = latest(runs, "workloads")
    if machine is None:
        return None
    rows = {key.split("/")[0]: row for key, row in machine.section("workloads").items() if key.endswith("/aligned")}
    times = [
        (name, row["us"], row["peer_us"]) for name, row in (rows | machine.section("chains")).items() if speedup(row)
    ]
    return chart(f"Time for one image on {machine.hardware}", machine.peer, times) if times else None


def fill(page: str, name: str, block: str) -> str:
    found = re.search(rf"<!-- bench:{name} -->\n((?:(?!<!-- bench:).)*?)<!-- /bench -->", page, re.DOTALL)
    if not found:
        raise ValueError(f"the page lacks <!-- bench:{name} --> or its <!-- /bench -->")
    return f"{page[: found.start(1)]}\n{block}\n\n{page[found.end(1) :]}"


def update(page_path: Path, runs: list[Run]) -> list[str]:
    """Gives the names of the blocks that it wrote."""
    new = blocks(runs)
    if svg := speed_chart(runs):
        new["chart"] = f"![The time of each workload and chain, for dwell and for NPP]({CHART})"
    page = page_path.read_text(encoding="utf-8")
    for name, block in new.items():
        page = fill(page, name, block)
    page_path.write_text(page, encoding="utf-8")
    if svg:
        page_path.with_name(CHART).write_text(svg, encoding="utf-8")
    return list(new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="the benchmarks' JSON, the newest last")
    parser.add_argument("--page", type=Path, default=Path(__file__).resolve().parent.parent / "docs/benchmarks.md")
    options = parser.parse_args()
    try:
        written = update(options.page, [json.loads(file.read_text(encoding="utf-8")) for file in options.files])
    except (OSError, ValueError) as error:
        sys.exit(f"report: {error}")
    except (KeyError, TypeError) as error:
        sys.exit(f"report: a file is not a benchmark's JSON ({error!r})")
    print(f"{options.page}: wrote {', '.join(written) or 'nothing'}")


if __name__ == "__main__":
    main()
