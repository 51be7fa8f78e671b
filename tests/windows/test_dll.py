"""dwell.dll on the CPU, and its zip."""

import os
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from wine_text import fields

ROOT = Path(__file__).resolve().parents[2]
HEADERS = {"dwell.dll": "include/dwell.h", "dwell_labview.dll": "bindings/labview/dwell_labview.h"}


def declared(library="dwell.dll"):
    code = re.sub(r"/\*.*?\*/", "", (ROOT / HEADERS[library]).read_text(), flags=re.DOTALL)
    return sorted(set(re.findall(r"\b(dwell_\w+)\(", code)))


def tables_of(binary):
    return subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", binary], text=True)


def test_it_imports_only_system_dlls(dll):
    assert sorted(re.findall(r"DLL Name: (\S+)", tables_of(dll))) == ["KERNEL32.dll", "msvcrt.dll"]


def test_the_labview_kit_imports_only_dwell_besides(dll):
    imports = re.findall(r"DLL Name: (\S+)", tables_of(dll.with_name("dwell_labview.dll")))
    assert sorted(imports) == ["KERNEL32.dll", "dwell.dll", "msvcrt.dll"]


@pytest.mark.parametrize("library", HEADERS)
def test_it_exports_the_abi_and_nothing_else(dll, library):
    names = tables_of(dll.with_name(library)).split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert sorted(re.findall(r"\[ *\d+\].* (\S+)$", names, re.MULTILINE)) == declared(library)


def test_the_frame_loop_example_prints_what_it_does_on_linux(wine):
    on_linux = subprocess.check_output([os.environ["DWELL_EXAMPLE"]], env={"DWELL_DEVICE": "cpu"}, text=True)
    assert wine("develop_raw_frames.exe") == on_linux


def test_the_suite_passes_with_the_bytes_of_linux(wine, tmp_path):
    subprocess.run([os.environ["DWELL_RECORD_JOBS"], tmp_path / "recording"], env={}, check=True)
    wine(
        "dwell_tests.exe",
        "--gtest_brief=1",
        "--gtest_output=xml:results.xml",
        DWELL_TEST_RECORDING="recording",
        DWELL_TEST_DEPTH="sample",
    )
    results = ElementTree.parse(tmp_path / "results.xml")
    assert {"Refusals", "Feeds", "Guest", "SoftFma", "Windows"} <= {
        suite.get("name") for suite in results.iter("testsuite")
    }
    assert int(results.find(".//property[@name='jobs']").get("value")) > 1000


def test_unloading_leaves_no_thread_handle_index_or_memory(wine):
    grown = fields(wine("unloading_host.exe", DWELL_THREADS="4"))
    assert grown == {"handles": "0", "tls_indices": "0", "bytes_per_cycle": "0"}


def test_a_host_like_labview_finds_no_leak(wine, dll):
    output = wine("labview_host.exe", dll.with_name("dwell_labview.dll"), "100", DWELL_THREADS="3")
    assert output.startswith("100 cycles")


@pytest.fixture(scope="module")
def package(dll, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(subprocess.check_output([ROOT / "scripts/package-windows"], text=True).strip()) as archive:
        archive.extractall(folder)
    (tree,) = folder.iterdir()
    return tree


def test_the_zip_has_the_dll_its_names_and_its_licences(package, dll):
    for library in HEADERS:
        assert (package / "bin" / library).read_bytes() == dll.with_name(library).read_bytes()
    assert sorted(path.name for path in (package / "labview").iterdir()) == ["dwell-errors.txt", "dwell_labview.h"]
    assert (package / "lib/dwell.def").read_text().split() == ["LIBRARY", "dwell.dll", "EXPORTS", *declared()]
    notices = {"fmt": "Zverovich", "highway": "Apache", "mingw-w64": "winpthreads", "gcc-runtime": "RUNTIME LIBRARY"}
    for name, words in (notices | {"xxhash": "Collet"}).items():
        assert words in (package / f"licenses/{name}.txt").read_text(encoding="utf-8")


def test_the_manuals_command_builds_against_the_zip(package, wine):
    (command,) = re.findall(r"^gcc .*", (package / "docs/windows.md").read_text(), re.MULTILINE)
    (package / "app.c").write_bytes((ROOT / "examples/develop_raw_frames.c").read_bytes())
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", *command.split()[1:]], cwd=package, check=True)
    assert wine(package / "bin/app.exe").startswith("300 frames")
