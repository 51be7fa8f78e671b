"""The sensor operators against published vectors, NumPy, SciPy and OpenCV."""

import numpy as np
import pytest
from scipy import ndimage

RANDOM = np.random.default_rng(5)


@pytest.mark.parametrize("prefix", ["Mono", "BayerRG", "BayerGR", "BayerGB", "BayerBG"])
@pytest.mark.parametrize(
    ("packing", "packed", "pixels"),
    [
        ("10p", "AB CD EF 12 34", [0x1AB, 0x3F3, 0x12E, 0x0D0]),
        ("12p", "AB CD EF", [0xDAB, 0xEFC]),
        ("12Packed", "AB CD EF", [0xABD, 0xEFC]),
        ("10Packed", "AB CD EF", [0x2AD, 0x3BC]),
    ],
)
def test_unpack_gives_what_genicam_decoders_do(dwell, prefix, packing, packed, pixels):
    got = dwell.process(f"unpack({prefix}{packing})", np.frombuffer(bytes.fromhex(packed), np.uint8).reshape(1, -1, 1))
    assert got.dtype == np.uint16
    assert got.ravel().tolist() == pixels


def test_unpack_takes_mipis_high_bytes_first(dwell):
    packed = np.frombuffer(bytes.fromhex("AB CD EF 12 39"), np.uint8).reshape(1, -1, 1)
    assert dwell.process("unpack(RAW10)", packed).ravel().tolist() == [0x2AD, 0x336, 0x3BF, 0x048]
    assert dwell.process("unpack(RAW12)", packed[:, :3]).ravel().tolist() == [0xABF, 0xCDE]


@pytest.mark.parametrize(("bits", "shape"), [(10, (30, 300)), (12, (30, 300)), (10, (1, 3_600_000))])
def test_unpack_undoes_a_stream_of_bits(dwell, bits, shape):
    pixels = RANDOM.integers(0, 1 << bits, (*shape, 1), dtype=np.uint16)
    stream = np.unpackbits(pixels.view(np.uint8), axis=2, bitorder="little")[..., :bits].reshape(shape[0], -1, 1)
    assert np.array_equal(dwell.process(f"unpack(Mono{bits}p)", np.packbits(stream, 1, bitorder="little")), pixels)


def test_flat_field_evens_out_a_vignette_and_keeps_the_brightness(dwell):
    dark = RANDOM.integers(90, 110, (40, 60, 1), dtype=np.uint16)
    light = RANDOM.integers(500, 1000, dark.shape, dtype=np.uint16) * 2
    got = dwell.process("flat_field(@dark, @flat)", dark + light // 2, dark=dark, flat=dark + light)
    assert np.allclose(got, light.mean() / 2, rtol=1e-5, atol=0)


@pytest.mark.parametrize("layout", ["yuyv", "uyvy"])
def test_yuv_to_rgb_is_within_1_of_opencv(dwell, layout):
    cv2 = pytest.importorskip("cv2")
    image = RANDOM.integers(0, 256, (60, 300, 2), dtype=np.uint8)
    wanted = cv2.cvtColor(image, getattr(cv2, f"COLOR_YUV2RGB_{layout.upper()}"))
    assert np.abs(dwell.process(f"yuv_to_rgb({layout})", image).astype(int) - wanted).max() <= 1


def test_reorder_adds_alpha_as_opencv_does(dwell):
    cv2 = pytest.importorskip("cv2")
    image = RANDOM.integers(0, 65536, (6, 30, 3), dtype=np.uint16)
    assert np.array_equal(dwell.process("reorder(bgra)", image), cv2.cvtColor(image, cv2.COLOR_RGB2BGRA))


def test_malvar_is_the_four_kernels_of_the_paper(dwell):
    def filtered(quadrant):
        kernel = np.pad(np.array(quadrant) / 8, ((0, 2), (0, 2)), mode="reflect")
        return ndimage.correlate(mosaic[..., 0].astype(float), kernel, mode="mirror")

    mosaic = RANDOM.integers(0, 4096, (40, 160, 1), dtype=np.uint16)
    along = [[0, 0, 0.5], [0, -1, 0], [-1, 4, 5]]
    own, green = mosaic[..., 0], filtered([[0, 0, -1], [0, 0, 2], [-1, 2, 4]])
    in_row, in_column = filtered(along), filtered(np.transpose(along))
    opposite = filtered([[0, 0, -1.5], [0, 2, 0], [-1.5, 0, 6]])
    rows, columns = np.indices(own.shape) % 2
    by_place = [(own, in_row, in_column, opposite), (green, own, own, green), (opposite, in_column, in_row, own)]
    wanted = np.stack([np.choose(2 * rows + columns, choices) for choices in by_place], axis=-1)
    assert np.array_equal(dwell.process("demosaic(rggb, method=malvar, type=f32)", mosaic), wanted)
