"""The report writer, on made-up figures."""

import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import report

NAMES = ["chart", *(write.__name__ for write in report.TABLES)]
PAGE = "".join(f"Prose on {name}.\n\n<!-- bench:{name} -->\nold {name}\n<!-- /bench -->\n" for name in NAMES)


def run(hardware: str, *rows: report.Row) -> report.Run:
    return {"hardware": hardware, "peer": "Peer 1", "rows": list(rows)}


def chain(name: str, microseconds: float, right: bool = True) -> report.Row:
    return {
        "id": f"chains/{name}",
        "input": "8x8x1 u8",
        "launches": 1,
        "us": microseconds,
        "peer_us": 80,
        "right": right,
    }


GPU = run(
    "Card <A>",
    {"id": "copy/cudaMemcpy", "bytes": 2_000_000, "us": 1},
    {"id": "workloads/camera/aligned", "launches": 1, "us": 50, "peer_us": 200},
    {"id": "workloads/camera/odd", "us": 62.5, "peer_us": 210},
    {"id": "sizes/camera/10x10", "pixels": 100, "pool_bytes": 400, "us": 0.5},
    chain("a", 40),
    chain("b", 10),
    {"id": "operators/gray/u8x3", "bytes": 10_000_000, "us": 10, "peer_us": 30},
    {"id": "operators/lut/u8x1", "failed": True},
)
CPU = run(
    "Chip",
    {"id": "cpu_copy/memcpy", "bytes": 10_000, "us": 1},
    {"id": "cpu/cells", "bytes": 50_000_000, "us": 20_000, "peer_us": 60_000},
)


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.page = Path(folder.name, "page.md")
        self.chart = Path(folder.name, report.CHART)
        self.page.write_text(PAGE)

    def update(self, *runs: report.Run) -> str:
        report.update(self.page, list(runs))
        return self.page.read_text(encoding="utf-8")

    def test_works_out_each_table_and_names_its_hardware(self) -> None:
        page = self.update(GPU, CPU)
        self.assertIn("| camera | 1 | 50.0 | 200 | 4.00 | 62.5 | 210 | 80% |\n\nCard <A>, Peer 1.", page)
        self.assertIn("| 10x10 | 0.50 | - | - | 5000 | 4.00 |", page)
        self.assertIn("| geometric mean |  |  |  |  | 4.00 |", page)
        self.assertIn("| gray | 10.0 / 3.00 / 50% |  |\n| lut |  | - / - / - |", page)
        self.assertRegex(page, r"\| cells \| 20.0 \| 60.0 \| 3.00 \| 5.00 \|\n.*\n\nChip, Peer 1.* 10 GB/s")

    def test_shows_the_cpus_jobs_and_operators(self) -> None:
        rows = {"cpu_jobs/laser": 1000, "cpu_operators/sum/u8": 500, "cpu_operators/erode(3)/f32": 8000}
        page = self.update(run("Chip", *({"id": key, "us": us, "peer_us": 2000} for key, us in rows.items())))
        self.assertIn("| laser | 1.00 | 2.00 | 2.00 |", page)
        self.assertIn("| sum | 0.50 / 4.00 |  |\n| erode(3) |  | 8.00 / 0.25 |\n| geometric mean | 4.00 | 0.25 |", page)

    def test_shows_halide_on_the_gpu(self) -> None:
        rows: list[report.Row] = [
            {"id": "halide_gpu/camera", "us": 40, "peer_us": 60},
            {"id": "halide_gpu/cells", "failed": True},
        ]
        page = self.update(run("Card", *rows))
        self.assertIn("| camera | 40.0 | 60.0 | 1.50 |\n| cells | - | - | - |", page)
        self.assertIn("| geometric mean |  |  | 1.50 (of 1) |", page)

    def test_gives_halide_a_column_for_each_number_of_threads(self) -> None:
        def timed(key: str, microseconds: float, right: bool = True) -> report.Row:
            return {"id": f"halide_cpu/{key}", "us": microseconds, "peer_us": 2000, "right": right}

        many = run("Chip", timed("camera/16", 500), timed("cells/16", 500, right=False))
        page = self.update(many, run("Chip", timed("camera/2", 250), timed("cells/2", 4000)))
        self.assertRegex(page, r"\| 2 threads: .* \| 16 threads: ")
        self.assertIn("| camera | 0.25 / 2.00 / 8.00 | 0.50 / 2.00 / 4.00 |", page)
        self.assertIn("| geometric mean | 2.00 | 4.00 (of 1) |\n| worst | 0.50 | - |", page)

    def test_leaves_prose_and_other_tables_alone(self) -> None:
        page = self.update(CPU)
        self.assertEqual(re.sub(r"(?s)\n\| Workload.*GB/s\.\n\n", "old cpu\n", page), PAGE)
        self.assertFalse(self.chart.exists())
        self.assertEqual(self.update(CPU), page)

    def test_keeps_the_two_tables_of_operators_apart(self) -> None:
        before = self.update(GPU)
        self.assertIn("old more_operators", before)
        more = run(
            "Card B",
            {"id": "copy/cudaMemcpy", "bytes": 1_000_000, "us": 1},
            {"id": "more_operators/sum/u8x1", "bytes": 4_000_000, "us": 5, "peer_us": 10},
            {"id": "more_operators/otsu/u16x1", "bytes": 2_000_000, "us": 8},
        )
        page = self.update(GPU, more)
        self.assertIn("| sum | 5.00 / 2.00 / 80% |  |\n| otsu |  | 8.00 / - / 25% |\n\nCard B, Peer 1.", page)
        self.assertEqual(re.sub(r"(?s)(more_operators -->\n).*?(<!-- /)", r"\1old more_operators\n\2", page), before)

    def test_merges_runs_of_one_machine_only(self) -> None:
        page = self.update(GPU, run("Card <A>", chain("a", 20)))
        self.assertIn("| a | 8x8x1 u8 | 1 | 20.0 | 80.0 | 4.00 |\n| b |", page)
        self.assertNotIn("| b |", self.update(GPU, run("Card B", chain("a", 20))))

    def test_gives_a_wrong_result_no_credit(self) -> None:
        page = self.update(GPU, run("Card <A>", chain("b", 10, right=False)))
        self.assertIn("| **wrong** | 80.0 | - |\n| geometric mean |  |  |  |  | 2.00 (of 1) |", page)
        self.assertNotIn(">b<", self.chart.read_text(encoding="utf-8"))

    def test_draws_bars_in_proportion(self) -> None:
        self.assertIn(f"]({report.CHART})", self.update(GPU))
        widths = [float(box.attrib["width"]) for box in ElementTree.parse(self.chart).findall("{*}rect")[-6:]]
        self.assertEqual([theirs / ours for ours, theirs in zip(widths[::2], widths[1::2], strict=True)], [4, 2, 8])

    def test_refuses_a_page_that_lacks_a_marker(self) -> None:
        broken = PAGE.replace("old chains\n<!-- /bench -->", "")
        self.page.write_text(broken)
        self.assertRaisesRegex(ValueError, "bench:chains", self.update, GPU)
        self.assertEqual(self.page.read_text(), broken)

    def test_the_manual_has_every_marker(self) -> None:
        manual = (Path(__file__).parent.parent / "docs/benchmarks.md").read_text(encoding="utf-8")
        for name in NAMES:
            self.assertIn("made up", report.fill(manual, name, "made up"))


if __name__ == "__main__":
    unittest.main()
