"""Runs the C programs of the manual and the README's commands, and checks the links between pages."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
LIBRARY = Path(os.environ["DWELL_LIBRARY"])
COMMAND = Path(os.environ["DWELL_COMMAND"])
SKIPPED = 77


def pages_with(fence):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if f"```{fence}\n" in page.read_text()], ids=lambda page: page.name
    )


def check_programs(page, fence, folder, launcher=()):
    text = page.read_text()
    examples = re.findall(rf"^```{fence}\n(.*?)^```\n\n```text\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(examples) == text.count(f"```{fence}\n")
    for source, shown in examples:
        program = folder / "example"
        compiler = [os.environ["CC"], "-std=c99", "-Wall", "-Werror", f"-I{ROOT}/include", "-xc", "-", "-xnone"]
        linking = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-o", program]
        subprocess.run([*compiler, *linking], input=source, text=True, check=True)
        result = subprocess.run([*launcher, program], text=True, stdout=subprocess.PIPE, check=False)
        assert (result.stdout, result.returncode) == (shown, 0)


@pytest.fixture(scope="module")
def gpu_launcher():
    """What goes before a command to give it a GPU: nothing where there is a real one."""
    one_pixel = [COMMAND, "run", "identity", "-", "--raw", "1x1:u8", "-o", "-", "--device", "cuda"]
    if subprocess.run(one_pixel, input=b"1", capture_output=True, check=False).returncode == 0:
        return []
    fake = COMMAND.with_name("on_fake_gpu")
    if fake.exists() and subprocess.run([fake, "true"], check=False).returncode != SKIPPED:
        return [fake]
    return pytest.skip("there is no GPU, real or fake")


@pages_with("c")
def test_programs_print_what_follows_them(page, tmp_path):
    check_programs(page, "c", tmp_path)


@pages_with("c gpu")
def test_programs_that_need_a_gpu_print_what_follows_them(page, tmp_path, gpu_launcher):
    check_programs(page, "c gpu", tmp_path, gpu_launcher)


def test_the_commands_of_the_readme_write_pictures(tmp_path):
    commands = re.findall(r"^dwell run .*", PAGES[0].read_text(), re.MULTILINE)
    assert commands
    (tmp_path / "clip.raw").write_bytes(bytes(range(256)) * (2 * 1920 * 1080 // 256))
    for command in commands:
        subprocess.run(["bash", "-c", f'PATH="{COMMAND.parent}:$PATH"; {command}'], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("**/*.png"))) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#]+)", re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []
