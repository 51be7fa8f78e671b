"""Runs the ABI check on the checkout, and on copies of it with one fault planted in each."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import check_abi
import pytest

ROOT = Path(__file__).resolve().parents[2]
ABI, KIT = check_abi.LISTS
DOTNET = check_abi.DOTNET
SYNC = r"dwell_status dwell_sync\(dwell_context context\);"

# The file, what to find in it, what to put there, and the start of the complaint.
FAULTS = [
    (ABI, f"DWELL_API {SYNC}", "", f"{ABI}: dwell_sync has vanished"),
    (ABI, f"DWELL_API {SYNC}", r"/* \g<0> */", f"{ABI}: dwell_sync has vanished"),
    (ABI, "dwell_status dwell_sync", "int64_t dwell_sync", f"{ABI}: dwell_sync has changed"),
    (ABI, "int64_t keep_bytes", "int32_t keep_bytes", f"{ABI}: dwell_pool_trim has changed"),
    (ABI, "int64_t keep_bytes", r"\g<0>, int32_t flags", f"{ABI}: dwell_pool_trim has changed"),
    (ABI, r"const char\* label", "char* label", f"{ABI}: dwell_set_label has changed"),
    (ABI, "int64_t x, int64_t y", "int64_t y, int64_t x", f"{ABI}: dwell_buffer_view has changed"),
    (ABI, "typedef uint64_t", "typedef uint32_t", f"{ABI}: dwell_handle has changed"),
    (ABI, "DWELL_END 7015", "DWELL_END 7019", f"{ABI}: DWELL_END has changed"),
    (ABI, "#define DWELL_F64 7", "", f"{ABI}: DWELL_F64 has vanished"),
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_U64 11", f"{ABI}: this is not listed"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{ABI}: this is not listed"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{KIT} is stale"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{DOTNET}/Interop/Native.cs is stale"),
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_U64 11", f"{DOTNET}/Enums.cs is stale"),
    (KIT, r"int dwell_lv_abort\(.*", "", f"{KIT}: dwell_lv_abort has vanished"),
    (KIT, "__int64 line_width", "int line_width", f"{KIT}: dwell_lv_upload_image has changed"),
    (KIT, "const float host", "const double host", f"{KIT} is stale; run scripts/generate_labview.py"),
    (f"{DOTNET}/Enums.cs", "7014", "7015", f"{DOTNET}/Enums.cs is stale; run scripts/generate_dotnet.py"),
    (f"{DOTNET}/Context.cs", r"Native\.dwell_sync", r"// \g<0>", f"{DOTNET}: dwell_sync is lacking"),
]
PYTHON = check_abi.PYTHON
FAULTS += [
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{PYTHON}: dwell_new is lacking"),
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_U64 11", f"{PYTHON}/dwell/_constants.py is stale"),
    (f"{PYTHON}/dwell/_context.py", r"_abi\.sync", r"# \g<0>", f"{PYTHON}: dwell_sync is lacking"),
    (f"{PYTHON}/dwell/_errors.py", "7014", "7015", f"{PYTHON}: DWELL_TIMEOUT is lacking, or is not 7014"),
]


@pytest.fixture
def copy(tmp_path):
    for folder in ("include", "tests/abi", "scripts", "bindings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def plant(path, old, new):
    text, count = re.subn(old, new, path.read_text(encoding="utf-8"), count=1)
    assert count == 1
    path.write_text(text, encoding="utf-8")


def run(root, *options):
    command = [sys.executable, "-B", root / "scripts/check_abi.py", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.returncode, result.stderr


def regenerate(root):
    for script in root.glob("scripts/generate_*.py"):
        subprocess.run([sys.executable, "-B", script], check=True)


def test_the_abi_is_kept():
    status, complaints = run(ROOT)
    assert status == 0, complaints


@pytest.mark.parametrize(("path", "old", "new", "complaint"), FAULTS)
def test_a_fault_is_found(copy, path, old, new, complaint):
    plant(copy / path, old, new)
    assert any(problem.startswith(complaint) for problem in check_abi.problems(copy))


def test_layout_comments_and_the_version_may_change(copy):
    plant(copy / ABI, r"const char\* label", "const  char\n *label /* any text; (even this) */")
    plant(copy / ABI, r"DWELL_VERSION_MINOR \d+", "DWELL_VERSION_MINOR 99")
    regenerate(copy)
    assert list(check_abi.problems(copy)) == []


def test_a_declaration_that_cannot_be_read_is_not_passed_over(copy):
    plant(copy / ABI, SYNC, r"\g<0> extern int32_t dwell_level;")
    with pytest.raises(ValueError, match="dwell_level"):
        list(check_abi.problems(copy))


def test_adding_lists_what_is_new_and_excuses_no_change(copy):
    listed = copy / check_abi.LISTS[ABI]
    before = listed.read_text()
    plant(copy / ABI, "#define DWELL_OK 0", r"\g<0>\n#define DWELL_NEW 1")
    regenerate(copy)
    assert run(copy)[0] == 1
    assert run(copy, "--add") == (0, "")
    plant(copy / ABI, "DWELL_NEW 1", "DWELL_NEW 2")
    regenerate(copy)
    assert run(copy, "--add")[0] == 1
    assert listed.read_text() == before + "#define DWELL_NEW 1\n"
