"""The geometry operators against OpenCV and scikit-image, and remap against SciPy."""

import numpy as np
import pytest
from abi import DwellError
from scipy import ndimage

RANDOM = np.random.default_rng(5)
IMAGE = RANDOM.uniform(0, 255, (45, 66, 3)).astype(np.float32)
XY = RANDOM.uniform(-20, 90, (30, 50, 2)).astype(np.float32)
BORDERS = [
    ("clamp", "nearest", "BORDER_REPLICATE"),
    ("mirror", "mirror", "BORDER_REFLECT_101"),
    ("symmetric", "reflect", "BORDER_REFLECT"),
    ("wrap", "grid-wrap", "BORDER_WRAP"),
    ("constant", "grid-constant", "BORDER_CONSTANT"),
]


@pytest.mark.parametrize(
    ("method", "flag", "sizes"),
    [
        ("linear", "INTER_LINEAR", [(100, 71), (29, 17), (33, 90)]),
        ("cubic", "INTER_CUBIC", [(100, 71), (29, 17), (33, 90)]),
        ("area", "INTER_AREA", [(33, 15), (29, 17), (65, 44)]),
    ],
)
def test_resize_is_opencvs(dwell, method, flag, sizes):
    cv2 = pytest.importorskip("cv2")
    for image, tolerance in ((IMAGE, 2e-3), (IMAGE.astype(np.uint8), 1)):
        for size in sizes:
            wanted = cv2.resize(image, size, interpolation=getattr(cv2, flag)).astype(np.float64)
            assert (
                np.abs(dwell.process(f"resize({size[0]}, {size[1]}, method={method})", image) - wanted).max()
                <= tolerance
            )


@pytest.mark.parametrize("size", [(22, 15), (132, 90), (31, 17), (101, 71)])
def test_the_nearest_pixel_is_opencvs(dwell, size):
    cv2 = pytest.importorskip("cv2")
    image = IMAGE.astype(np.uint8)
    wanted = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST_EXACT)
    got = dwell.process(f"resize({size[0]}, {size[1]}, method=nearest)", image)

    def certain(source, result):
        """At a tie, OpenCV's choice depends on its version and on how its step rounds."""
        return (2 * np.arange(result) + 1) * source % (2 * result) != 0

    keep = np.ix_(certain(image.shape[0], size[1]), certain(image.shape[1], size[0]))
    assert np.array_equal(got[keep], wanted[keep])


def test_a_tie_takes_the_later_pixel_as_in_scipy(dwell):
    wanted = ndimage.zoom(IMAGE[:44], (0.25, 0.5, 1), order=0, mode="nearest", grid_mode=True)
    assert np.array_equal(dwell.process("resize(33, 11, method=nearest)", IMAGE[:44]), wanted)


def test_a_letterbox_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    wanted = cv2.copyMakeBorder(cv2.resize(IMAGE, (40, 27)), 6, 7, 0, 0, cv2.BORDER_CONSTANT, value=(114, 100, 90))
    got = dwell.process("letterbox(40, 40, value=[114, 100, 90])", IMAGE)
    assert np.abs(got - wanted).max() <= 2e-3


def test_bin_is_scikit_images(dwell):
    measure = pytest.importorskip("skimage.measure")
    image = IMAGE.astype(np.uint16)
    assert np.array_equal(dwell.process("bin(6, 5, method=sum)", image), measure.block_reduce(image, (5, 6, 1)))


@pytest.mark.parametrize(("border", "mode", "flag"), BORDERS)
@pytest.mark.parametrize(("method", "order"), [("nearest", 0), ("linear", 1)])
def test_remap_is_scipys_and_opencvs(dwell, border, mode, flag, method, order):
    text = f"remap(@xy, method={method}, border={border})"
    wanted = [
        ndimage.map_coordinates(IMAGE[..., c], [XY[..., 1], XY[..., 0]], order=order, mode=mode) for c in range(3)
    ]
    assert np.allclose(dwell.process(text, IMAGE, xy=XY), np.stack(wanted, axis=2), rtol=0, atol=1e-3)

    # OpenCV 4 rounds positions to 1/32, and rounds ties to even.
    cv2 = pytest.importorskip("cv2")
    coarse = (np.floor(XY * 16) + 0.5) / np.float32(16)
    wanted = cv2.remap(IMAGE, coarse, None, order, borderMode=getattr(cv2, flag))
    assert np.allclose(dwell.process(text, IMAGE, xy=coarse), wanted, rtol=0, atol=1e-3)


def test_a_forward_affine_is_opencvs(dwell):
    cv2 = pytest.importorskip("cv2")
    matrix = cv2.invertAffineTransform(np.array([[0.75, -0.5, 10.25], [0.375, 1.125, -7.5]]))
    text = f"affine({matrix.tolist()}, size=[80, 50], direction=forward, border=constant)"
    assert np.allclose(dwell.process(text, IMAGE), cv2.warpAffine(IMAGE, matrix, (80, 50)), rtol=0, atol=1e-3)


@pytest.mark.parametrize(("border", "flag"), [(border, flag) for border, _, flag in BORDERS])
def test_a_cubic_remap_is_opencvs(dwell, border, flag):
    cv2 = pytest.importorskip("cv2")
    coarse = np.floor(XY * 32) / np.float32(32)
    wanted = cv2.remap(IMAGE, coarse, None, cv2.INTER_CUBIC, borderMode=getattr(cv2, flag))
    assert np.allclose(
        dwell.process(f"remap(@xy, method=cubic, border={border})", IMAGE, xy=coarse), wanted, rtol=0, atol=1e-3
    )


# Warped, this tells where each pixel was read.
PLACES = np.dstack(np.meshgrid(np.arange(200.0), np.arange(150.0)))


def assert_reads_at(got, wanted):
    inside = ((wanted >= 0) & (wanted <= [199, 149])).all(2)
    assert inside.mean() > 0.4
    assert abs(got - wanted)[inside].max() < 1e-4


@pytest.mark.parametrize("direction", ["backward", "forward"])
def test_perspective_is_opencvs(dwell, direction):
    cv2 = pytest.importorskip("cv2")
    matrix = np.array([[1.1, 0.2, -7], [-0.1, 0.9, 12], [0.001, -0.0007, 1]])
    places = PLACES[:90, :120]
    wanted = cv2.perspectiveTransform(places, np.linalg.inv(matrix) if direction == "forward" else matrix)
    for given in matrix.tolist(), "@m":
        text = f"perspective({given}, size=[120, 90], direction={direction})"
        assert_reads_at(dwell.process(text, PLACES, **({"m": matrix[..., None]} if given == "@m" else {})), wanted)


@pytest.mark.parametrize("count", [4, 5, 8, 12])
def test_undistort_is_opencvs(dwell, count):
    cv2 = pytest.importorskip("cv2")
    camera = np.array([[180, 0, 101.5], [0, 175, 72.25], [0, 0, 1]])
    lens = np.array([-0.3, 0.1, 0.002, -0.001, 0.02, 0.05, -0.01, 0.004, 0.003, -0.002, 0.001, 0.005])[:count]
    wider, _ = cv2.getOptimalNewCameraMatrix(camera, lens, (200, 150), 1)
    for new_camera, text in (camera, ""), (wider, f", new_camera={wider.tolist()}"):
        wanted, _ = cv2.initUndistortRectifyMap(camera, lens, None, new_camera, (200, 150), cv2.CV_32FC2)
        assert_reads_at(dwell.process(f"undistort({camera.tolist()}, {lens.tolist()}{text})", PLACES), wanted)
        bound = {"camera": camera[..., None], "lens": lens.reshape(-1, 1, 1)}
        assert_reads_at(dwell.process(f"undistort(@camera, @lens{text})", PLACES, **bound), wanted)


@pytest.mark.parametrize("text", ["perspective(M)", "perspective(M, direction=forward)", "undistort(M, [0, 0, 0, 0])"])
def test_a_singular_matrix_is_refused(dwell, text):
    matrix = np.arange(1, 10).reshape(3, 3) / 10  # rounding leaves it a determinant
    message = f"{text.partition('(')[0]}('s|, its) (matrix|camera) must be finite, and not singular"
    for given, bound in (
        (matrix.tolist(), {}),
        ("@m", {"m": matrix[..., None]}),
        ("[[1, 0, 0], [0, $a, 0], [0, 0, 1]]", {"a": 0}),
    ):
        with pytest.raises(DwellError, match=message):
            dwell.process(text.replace("M", str(given)), IMAGE, **bound)
