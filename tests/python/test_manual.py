"""The examples of docs/python.md print what follows them. test_frameworks.py has those that need PyTorch."""

import pytest
from support import examples, run_python


@pytest.mark.parametrize(("source", "shown"), examples("docs/python.md"), ids=lambda _: "")
def test_examples(source, shown, capsys):
    exec(source, {})
    assert capsys.readouterr().out == shown


@pytest.mark.parametrize("library", ["dask", "xarray"])
def test_examples_that_need_a_library(library):
    pytest.importorskip(library)
    for source, shown in examples("docs/python.md", f"python {library}"):
        assert run_python(source) == shown


@pytest.mark.gpu
def test_examples_that_need_a_gpu():
    for source, shown in examples("docs/python.md", "python gpu"):
        assert run_python(source) == shown
