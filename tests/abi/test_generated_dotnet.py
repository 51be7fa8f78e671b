"""The generator of the .NET declarations. test_check_abi.py finds its files stale."""

import generate_dotnet
import header
import pytest


@pytest.mark.parametrize(
    ("parameter", "declared"),
    [
        ("dwell_buffer src", "ulong src"),
        ("dwell_buffer* out", "out ulong result"),
        ("int32_t* out_type", "out SampleType outType"),
        ("int32_t kind", "int kind"),
        ("const char* dst_axes", "[MarshalAs(LPUTF8Str)] string? dstAxes"),
        ("const int64_t* extents", "long[]? extents"),
        ("int64_t* out_extents", "[Out] long[]? outExtents"),
        ("int64_t* out_bytes", "out long outBytes"),
    ],
)
def test_a_parameter_crosses_as_its_kind_needs(parameter, declared):
    new = header.parse(f"typedef uint64_t dwell_buffer; dwell_status dwell_new({parameter});")
    assert f" {declared});" in generate_dotnet.generate(new)["Interop/Native.cs"]
