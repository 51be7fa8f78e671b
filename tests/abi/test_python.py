"""The generator of the Python package's declarations."""

import generate_python
import header


def test_a_new_function_and_a_new_type_need_no_declaration():
    added = header.parse(
        "#define DWELL_U64 20\n"
        "int32_t dwell_new(const int64_t* extents, int32_t rank, double* out, char* text, int64_t text_bytes, "
        "int64_t* out_bytes);"
    )
    generated = generate_python.generate(added)
    assert "def new(extents: tuple[int, ...] | None, /) -> tuple[float, str]: ..." in generated["dwell/_abi.pyi"]
    assert "extents.count()," in generated["native/functions.cpp"]
    assert '20: np.dtype("uint64")' in generated["dwell/_constants.py"]
