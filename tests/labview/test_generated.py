"""The kit's generated files, and its guide."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import header

ROOT = Path(__file__).resolve().parents[2]
KIT = ROOT / "bindings/labview"
ABI = header.read()
FLAT = header.read(KIT / "dwell_labview.h")
GUIDE = (ROOT / "docs/labview.md").read_text()


def test_the_header_has_only_what_the_wizard_knows():
    assert not re.search("#|void|typedef|extern", header.without_comments((KIT / "dwell_labview.h").read_text()))
    types = {parameter.type for function in FLAT.functions.values() for parameter in function.parameters}
    words = set(re.findall(r"\w+", " ".join(types)))
    assert words == {"const", "signed", "unsigned", "char", "short", "int", "__int64", "float", "double"}


def test_the_error_file_explains_every_status():
    document = ET.parse(KIT / "dwell-errors.txt").getroot()
    assert document.tag == "nidocument"
    explained = {error.get("code"): error.text.strip().partition(": ")[0] for error in document.iter("nierror")}
    assert explained == {value: name for name, value in ABI.constants.items() if 7001 <= int(value) <= 7099}


def test_the_guide_names_real_functions():
    named = set(re.findall(r"`(dwell_lv_[a-z0-9_]+)`", GUIDE))
    assert "dwell_lv_open" in named
    assert named - set(FLAT.functions) == set()


def test_the_guide_gives_the_numbers_of_the_sample_types():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", GUIDE, re.MULTILINE)
    assert dict(rows) == {sample: ABI.constants[f"DWELL_{sample.upper()}"] for sample in header.SAMPLES}
