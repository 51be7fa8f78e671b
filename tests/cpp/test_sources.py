"""Compiles dwell.hpp as its users would, and holds it and its pages to the code that they describe."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LIBRARY = Path(os.environ["DWELL_LIBRARY"])
INCLUDE = f"-I{ROOT}/include"
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wsign-conversion", "-Werror"]

NOT_WRAPPED = {
    "dwell_recent_error": "an Error gets its message on the thread that failed, before anything else can",
}


def code_of(path):
    return re.sub(r"/\*.*?\*/|//[^\n]*|\"(?:\\.|[^\"\\\n])*\"", "", (ROOT / path).read_text(), flags=re.DOTALL)


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def test_every_function_is_wrapped_or_has_a_reason():
    declared = set(re.findall(r"\b(dwell_\w+)\(", code_of("include/dwell.h")))
    assert "dwell_open" in declared
    assert declared - set(re.findall(r"\w+", code_of("include/dwell.hpp"))) == set(NOT_WRAPPED)


@pytest.mark.parametrize("standard", ["c++17", "c++20"])
@pytest.mark.parametrize("compiler", ["g++", "clang++", "nvcc"])
def test_it_compiles_without_warnings(compiler, standard, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    if compiler == "nvcc":
        options = ["-x", "cu", "--Werror=all-warnings", "-Xcompiler", ",".join(WARNINGS), "-c", "-o", tmp_path / "o"]
    else:
        options = [*WARNINGS, "-Wpedantic", "-Wold-style-cast", "-fsyntax-only"]
    subprocess.run([compiler, f"-std={standard}", INCLUDE, *options, HERE / "every_template.cpp"], check=True)


def test_mistakes_that_a_compiler_can_see_are_named():
    mistakes = {
        "buffer.upload(std::vector<uint64_t>(1))": "no sample or pixel type",
        "buffer.download(constant)": "cannot be const",
        'buffer.download(dwell::HostArray(constant, "x", {1}))': "writes to the array",
        'dwell::array_of<int[2]>("x", {1})': "as the axis c",
        "kernel.set(constant.data())": "pass a dwell::Buffer",
    }
    source = (
        "#include <dwell.hpp>\nvoid f(dwell::Buffer& buffer, dwell::Kernel& kernel, const std::vector<int>& constant) {"
    )
    source += "".join(f"{call};" for call in mistakes) + "}"
    command = [os.environ["CXX"], "-std=c++17", INCLUDE, "-fsyntax-only", "-xc++", "-"]
    errors = subprocess.run(command, input=source, text=True, capture_output=True, check=False).stderr
    for message in mistakes.values():
        assert re.search(f"error: static.assert.*{message}", errors)


@pytest.mark.parametrize(
    ("source", "printed"),
    zip(blocks_of("cpp.md", "cpp"), blocks_of("cpp.md", "text"), strict=True),
    ids=["images", "arrays"],
)
def test_each_example_prints_what_follows_it(source, printed, tmp_path):
    program = tmp_path / "example"
    command = [os.environ["CXX"], "-std=c++17", "-Wall", "-Werror", INCLUDE, "-xc++", "-", "-xnone"]
    linking = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-o", program]
    subprocess.run([*command, *linking], input=source, text=True, check=True)
    assert subprocess.check_output([program], text=True) == printed


def test_the_porting_guide_quotes_its_program():
    program = "".join("\n" + path.read_text() for path in (ROOT / "examples/porting").iterdir())
    snippets = blocks_of("porting.md", "cpp")
    assert 2 * len(snippets) == (ROOT / "docs/porting.md").read_text().count("```") > 0
    for snippet in snippets:
        assert any("\n" + textwrap.indent(snippet, indent) in program for indent in ("", "  ")), snippet
