"""The package as pip installs it, in a new virtual environment outside the checkout."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, examples, run_python

pytestmark = pytest.mark.wheel
CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "LD_LIBRARY_PATH")}


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], env=CLEAN, check=True)


def check_installation(folder, *requirements):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "new"], check=True)
    python = folder / "new/bin/python"
    pip("--python", python, "install", "--no-compile", *requirements)
    source, shown = examples("README.md")[0]
    assert run_python(source, python, env=CLEAN, cwd=folder) == shown
    loaded = run_python("import dwell; print(open('/proc/self/maps').read())", python, env=CLEAN, cwd=folder)
    (library,) = set(re.findall(r"\S*lib(?:dwell|fmt|hwy)\S*", loaded))
    assert library.startswith(str(folder / "new"))
    dynamic = subprocess.check_output(["readelf", "--dynamic", *(folder / "new").rglob("dwell/*.so*")], text=True)
    assert sorted(re.findall(r"PATH.*\[(.*)\]", dynamic)) == ["$ORIGIN", "$ORIGIN/../lib"]


@pytest.mark.skipif("DWELL_LIBRARY" not in os.environ, reason="DWELL_LIBRARY names the library to put in the wheel")
def test_a_wheel_round_the_built_library(tmp_path):
    prebuilt = f"--config-settings=cmake.define.DWELL_PYTHON_PREBUILT={os.environ['DWELL_LIBRARY']}"
    pip("wheel", "--no-build-isolation", "--no-deps", "--no-index", prebuilt, "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("dwell-*-cp310-abi3-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info" not in name and not name.endswith("/")}
    sources = {f"dwell/{path.name}" for path in (ROOT / "bindings/python/dwell").iterdir() if path.is_file()}
    assert packed == sources | {"dwell/_abi.abi3.so", "dwell/libdwell.so.0"}
    check_installation(tmp_path, "--no-index", "--find-links", ROOT / "build/python/wheels", wheel)


@pytest.mark.skipif("DWELL_TEST_PIP_FROM_GIT" not in os.environ, reason="set DWELL_TEST_PIP_FROM_GIT; it takes minutes")
def test_installing_the_last_commit_from_source(tmp_path):
    check_installation(tmp_path, f"git+{ROOT.as_uri()}")
