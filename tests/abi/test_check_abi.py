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
CSHARP = f"{check_abi.DOTNET}/All.cs"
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
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_F16 8", f"{ABI}: this is not listed"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{ABI}: this is not listed"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", "bindings/labview: dwell_new is lacking"),
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{check_abi.DOTNET}: dwell_new is lacking"),
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_F16 8", f"{check_abi.DOTNET}: DWELL_F16 is lacking"),
    (KIT, r"int dwell_lv_abort\(.*", "", f"{KIT}: dwell_lv_abort has vanished"),
    (KIT, "__int64 line_width", "int line_width", f"{KIT}: dwell_lv_upload_image has changed"),
    (KIT, r"int dwell_lv_sync\(.*", "", "bindings/labview: dwell_sync is lacking"),
    (KIT, r"int dwell_lv_process_u8_to_f32\([^;]*;", "", "bindings/labview: dwell_process is lacking"),
    (KIT, "unsigned __int64 any", "unsigned int any", "bindings/labview: dwell_lv_release does not match"),
    (KIT, "const float host", "const double host", "bindings/labview: dwell_lv_upload_f32 does not match"),
    (KIT, "int dwell_lv_sync", "short dwell_lv_sync", "bindings/labview: dwell_lv_sync does not match"),
]
FAULTS += [
    (CSHARP, old, new, f"{check_abi.DOTNET}: {complaint}")
    for old, new, complaint in [
        (r"\[DllImport[^;]* dwell_sync\(.*", "", "dwell_sync is lacking"),
        (r"\[DllImport[^;]* dwell_sync\(.*", r"/* \g<0> */", "dwell_sync is lacking"),
        ("Status dwell_sync", "Status dwell_synchronize", "dwell_synchronize is not in dwell.h"),
        ("Status dwell_sync", "void dwell_sync", "dwell_sync does not match"),
        (r"(dwell_pool_trim\(ulong \w+), long", r"\1, int", "dwell_pool_trim does not match"),
        (r"(dwell_pool_trim\(ulong \w+), long \w+", r"\1", "dwell_pool_trim does not match"),
        (r"dwell_device_count\(out ", "dwell_device_count(", "dwell_device_count does not match"),
        (r"\[MarshalAs\(LPUTF8Str\)\] (string label)", r"\1", "dwell_set_label does not match"),
        (r"\)(\][^;]* dwell_sync\()", r', EntryPoint = "dwell_release")\1', "dwell_sync names another entry point"),
        ("enum SampleType", "enum SampleType : byte", "dwell_upload does not match"),
        ("Timeout = 7014", "Timeout = 7015", "DWELL_TIMEOUT is lacking from Status, or is not 7014"),
    ]
]
PYTHON = check_abi.PYTHON
FAULTS += [
    (ABI, SYNC, r"\g<0> dwell_status dwell_new(void);", f"{PYTHON}: dwell_new is lacking"),
    (ABI, "#define DWELL_F64 7", r"\g<0>\n#define DWELL_F16 8", f"{PYTHON}: DWELL_F16 is lacking"),
    (f"{PYTHON}/native/module.cpp", r"DWELL_DEFINE\(sync\);", r"// \g<0>", f"{PYTHON}: dwell_sync is lacking"),
    (f"{PYTHON}/dwell/_context.py", r"_abi\.sync", r"# \g<0>", f"{PYTHON}: dwell_sync is lacking"),
    (f"{PYTHON}/dwell/_errors.py", "7014", "7015", f"{PYTHON}: DWELL_TIMEOUT is lacking, or is not 7014"),
]


@pytest.fixture
def copy(tmp_path):
    for path in (*check_abi.LISTS, *check_abi.LISTS.values(), "scripts/check_abi.py", "scripts/header.py"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, tmp_path / path)
    (tmp_path / CSHARP).parent.mkdir(parents=True)
    (tmp_path / CSHARP).write_text(check_abi.dotnet_source(ROOT), encoding="utf-8")
    shutil.copytree(ROOT / PYTHON, tmp_path / PYTHON)
    return tmp_path


def plant(path, old, new):
    text, count = re.subn(old, new, path.read_text(encoding="utf-8"), count=1)
    assert count == 1
    path.write_text(text, encoding="utf-8")


def run(root, *options):
    command = [sys.executable, "-B", root / "scripts/check_abi.py", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.returncode, result.stderr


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
    assert list(check_abi.problems(copy)) == []


def test_a_declaration_that_cannot_be_read_is_not_passed_over(copy):
    plant(copy / ABI, SYNC, r"\g<0> extern int32_t dwell_level;")
    with pytest.raises(ValueError, match="dwell_level"):
        list(check_abi.problems(copy))


def test_adding_lists_what_is_new_and_excuses_no_change(copy):
    listed = copy / check_abi.LISTS[ABI]
    before = listed.read_text()
    plant(copy / ABI, "#define DWELL_OK 0", r"\g<0>\n#define DWELL_NEW 1")
    assert run(copy)[0] == 1
    assert run(copy, "--add") == (0, "")
    plant(copy / ABI, "DWELL_NEW 1", "DWELL_NEW 2")
    assert run(copy, "--add")[0] == 1
    assert listed.read_text() == before + "#define DWELL_NEW 1\n"
