"""The camera jobs of examples/. Each makes its frames from an RGB photograph of any size with even sides."""

from collections.abc import Callable
from functools import cache

import cv2  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
from abi import Image
from cpu_jobs import FRAMES, HEIGHT, WIDTH, Job, close, example
from opencv_stages import CLAMP


@cache
def made_photo() -> Image:
    """Patches of colour with detail at every scale, and a sensor's noise."""
    random = np.random.default_rng(0)

    def clouds(side: int, channels: int) -> Image:
        coarse = random.normal(size=(HEIGHT // side, WIDTH // side, channels)).astype(np.float32)
        return np.atleast_3d(cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC))

    patches = 50 * np.tanh(20 * clouds(120, 3)) + 25 * np.tanh(8 * clouds(24, 1))
    return (120 + patches + 6 * clouds(6, 1) + 2 * clouds(1, 3)).clip(0, 255).astype(np.uint8)


def moving(image: Image) -> list[Image]:
    return [np.roll(image, 2 * t, 1) for t in range(FRAMES)]


def grey(photo: Image) -> Image:
    return cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)


def within(most: float, share: float = 1) -> Callable[[Image, Image], bool]:
    """Whether that share of the samples differ by no more."""
    return lambda ours, theirs: bool(np.mean(abs(ours.astype(float) - theirs) <= most) >= share)


def bayer_to_nv12(photo: Image) -> Job:
    height, width = photo.shape[:2]
    y, x = np.ogrid[:height, :width]
    shading = (1 + ((x / width - 0.5) ** 2 + (y / height - 0.5) ** 2) / 2).astype(np.float32)
    mosaic = (photo[y, x, y % 2 + x % 2] * np.array([0.7, 0.9, 0.6])[y % 2 + x % 2] / shading).astype(np.uint8)
    nv12 = np.empty((height * 3 // 2, width), np.uint8)

    def run(frame: Image) -> list[Image]:
        rgb = cv2.cvtColor(cv2.multiply(frame, shading, dtype=cv2.CV_8U), cv2.COLOR_BayerBG2RGB)
        level = np.array(cv2.mean(rgb)[:3])
        balanced = cv2.transform(rgb, np.diag(level[1] / level))
        # OpenCV takes each block's colour from its first pixel, so the blocks' means go in their place.
        blocks = cv2.cvtColor(
            cv2.resize(balanced, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YCrCb
        )
        cv2.convertScaleAbs(grey(balanced), nv12[:height], 219 / 255, 16)
        pairs = nv12[height:].reshape(height // 2, width // 2, 2)
        cv2.mixChannels([blocks], [pairs], [2, 0, 1, 1])
        cv2.convertScaleAbs(pairs, pairs, 224 / 255, 128 * 31 / 255)
        return [nv12]

    # OpenCV repeats the mosaic's outer pixels, and dwell mirrors them.
    return Job(
        example("bayer_to_nv12"), lambda: moving(mosaic), lambda _: run, within(2, 0.99), bound={"shading": shading}
    )


def network_input(photo: Image) -> Job:
    side = 640
    height, width = photo.shape[:2]
    i420 = cv2.cvtColor(photo, cv2.COLOR_RGB2YUV_I420)
    nv12 = np.vstack([i420[:height], i420[height:].reshape(2, -1).T.reshape(-1, width)])
    size = round(width * side / max(width, height)), round(height * side / max(width, height))
    left, top = (side - size[0]) // 2, (side - size[1]) // 2
    canvas = np.full((side, side, 3), 114, np.uint8)
    levels = (np.arange(256)[:, None] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    tables = np.ascontiguousarray(levels.T, np.float16).view(np.uint16)
    planes = np.empty((3, side, side), np.uint16)

    def run(frame: Image) -> list[Image]:
        cv2.resize(
            cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12), size, canvas[top : top + size[1], left : left + size[0]]
        )
        for channel, table, plane in zip(cv2.split(canvas), tables, planes, strict=True):
            cv2.LUT(channel, table, plane)
        return [planes.view(np.float16)]

    two_levels = 2.2 / 255 / 0.224
    return Job(example("network_input"), lambda: moving(nv12), lambda _: run, within(two_levels), planar=True)


def rectify(photo: Image) -> Job:
    height, width = photo.shape[:2]
    camera = np.array([[0.8 * width, 0, 0.51 * width], [0, 0.81 * width, 0.48 * height], [0, 0, 1]])
    distortion = np.array([[-0.28, 0.09, 0.001, -0.0005, -0.01]])
    seen = np.array([[0.1, 0.1], [0.85, 0.05], [0.95, 0.9], [0.05, 0.95]]) * [width, height]
    plane = cv2.getPerspectiveTransform(
        seen.astype(np.float32), np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    )
    maps = cv2.initUndistortRectifyMap(camera, distortion, None, camera, (width, height), cv2.CV_32FC1)

    def run(frame: Image) -> list[Image]:
        return [cv2.warpPerspective(cv2.remap(frame, *maps, cv2.INTER_LINEAR), plane, (width, height))]

    # OpenCV 4 rounds positions to 1/32.
    bound = {"camera": camera, "distortion": distortion, "plane": plane}
    return Job(example("rectify"), lambda: moving(grey(photo)), lambda _: run, within(2, 0.999), bound=bound)


def vertex(before: float, middle: float, after: float) -> float:
    return (before - after) / (before + after - 2 * middle) / 2


def fiducial(photo: Image) -> Job:
    level = 60
    golden = grey(photo) // 2 + 64
    height, width = golden.shape
    mark = (slice(height // 3, height // 3 + 64), slice(width // 2, width // 2 + 64))
    cv2.drawMarker(golden[mark], (32, 32), 255, cv2.MARKER_DIAMOND, 40, 3)
    golden = cv2.GaussianBlur(golden, (0, 0), 1)
    pattern = golden[mark].copy()
    square = np.ones((3, 3), np.uint8)

    def moved(image: Image, by: Image) -> Image:
        return cv2.warpAffine(image, np.array([[1, 0, by[0]], [0, 1, by[1]]]), (width, height), borderMode=CLAMP)

    def frame_at(t: int) -> Image:
        flawed = golden.copy()
        for x, y in (40 + 9 * t, 50), (width - 70, height - 60 - 5 * t):
            flawed[y : y + 6 + t, x : x + 9] = 0 if golden[y, x] > 128 else 255
        return moved(flawed, np.array([0.37 * t - 1.2, 0.9 - 0.23 * t]))

    def find(image: Image) -> Image:
        scores = cv2.matchTemplate(image, pattern, cv2.TM_CCOEFF_NORMED)
        x, y = cv2.minMaxLoc(scores)[3]
        return np.array(
            [x + vertex(*scores[y, x - 1 : x + 2].tolist()), y + vertex(*scores[y - 1 : y + 2, x].tolist())]
        )

    home = find(golden)

    def run(frame: Image) -> list[Image]:
        offset = find(frame) - home
        differs = cv2.threshold(cv2.absdiff(moved(frame, -offset), golden), level, 255, cv2.THRESH_BINARY)[1]
        return [offset, cv2.connectedComponentsWithStats(cv2.morphologyEx(differs, cv2.MORPH_OPEN, square))[2][1:, :4]]

    def agrees(ours: Image, theirs: Image) -> bool:
        if ours.size == len(home):
            return within(0.01)(ours, theirs)
        table = ours.reshape(-1, 10)
        boxes = table[table[:, 1] > 0, 2:6].ravel()
        return len(boxes) == len(theirs) >= 8 and within(1)(boxes, theirs)

    frames = [frame_at(t) for t in range(FRAMES)]
    bound = {"golden": golden, "fiducial": pattern}
    return Job(example("fiducial"), lambda: frames, lambda _: run, agrees, ["offset", ""], {"level": level}, bound)


def part_on(photo: Image, diameter: float) -> Image:
    """A bright disc, on a background that is too faint to have edges."""
    height, width = photo.shape[:2]
    y, x = np.ogrid[:height, :width]
    inside = diameter / 2 - np.hypot(x - 0.47 * width, y - 0.51 * height)
    return (grey(photo) / 8 + 100 * (1 + np.tanh(inside))).astype(np.uint8)


def diameter(photo: Image) -> Job:
    low, high = 200, 400

    def run(frame: Image) -> list[Image]:
        edges = cv2.Canny(frame, low, high)
        points = cv2.findNonZero(edges).reshape(-1, 2)
        return [edges, np.array([2 * np.sqrt(points.var(0).sum())])]

    frames = moving(part_on(photo, 0.6 * min(photo.shape[:2])))
    return Job(example("diameter"), lambda: frames, lambda _: run, close, ["edges", ""], {"low": low, "high": high})


def canny(photo: Image) -> Job:
    """The first step of that job, on a scene that is full of edges."""
    return Job(
        "canny(50, 150)", lambda: moving(grey(photo)), lambda _: lambda frame: [cv2.Canny(frame, 50, 150)], close
    )


def sort_blobs(photo: Image) -> Job:
    """Discs and bars of two colours, on a belt that is too pale to have a hue."""
    values: dict[str, float] = {"hue": 60, "spread": 10, "area": 100, "roundness": 0.75}
    belt = photo // 8 + 110
    for number, (y, x) in enumerate(
        np.mgrid[40 : len(photo) - 60 : 90, 40 : photo.shape[1] - 80 : 100].reshape(2, -1).T.tolist()
    ):
        color = (30, 150 + number % 90, 40) if number % 3 else (200, 40, 30)
        cv2.ellipse(
            belt, (x, y), (30, 8) if number % 4 == 0 else (3 + number % 5 * 6,) * 2, 0, 0, 360, color, cv2.FILLED
        )

    def run(frame: Image) -> list[Image]:
        mask = cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV), (50, 100, 50), (70, 255, 255))
        colors = []
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if area >= values["area"] and 4 * np.pi * area >= values["roundness"] * cv2.arcLength(contour, True) ** 2:
                x, y, w, h = cv2.boundingRect(contour)
                colors.append((y, x, *cv2.mean(frame[y : y + h, x : x + w], mask[y : y + h, x : x + w])[:3]))
        return [np.array(sorted(colors))]

    def agrees(ours: Image, theirs: Image) -> bool:
        table = ours.reshape(-1, 15)
        rows = np.array(sorted(table[table[:, 1] > 0][:, [3, 2, 12, 13, 14]].tolist())).ravel()
        return len(rows) == len(theirs) > 0 and close(rows, theirs)

    return Job(example("sort_blobs"), lambda: moving(belt), lambda _: run, agrees, values=values)


def equalise(photo: Image) -> Job:
    peer = cv2.createCLAHE(2, (8, 8))
    return Job(example("equalise"), lambda: moving(grey(photo)), lambda _: lambda frame: [peer.apply(frame)], within(1))


def regions(photo: Image) -> Job:
    height, width = photo.shape[:2]
    random = np.random.default_rng(1)
    sizes = random.integers(16, 128, (64, 2))
    places = np.hstack([random.integers(0, [width, height] - sizes), sizes]).astype(np.int32)

    def run(frame: Image) -> list[Image]:
        rows = []
        for x, y, w, h in places.tolist():
            part = frame[y : y + h, x : x + w]
            moments = cv2.moments(part)
            total = moments["m00"]
            rows.append(
                [
                    *cv2.minMaxLoc(part)[:2],
                    total,
                    total / part.size,
                    x + moments["m10"] / total,
                    y + moments["m01"] / total,
                ]
            )
        return [np.array(rows)]

    frames = moving(grey(photo).astype(np.uint16) * 16)
    return Job(example("regions"), lambda: frames, lambda _: run, bound={"regions": places})


def live_view(photo: Image) -> Job:
    smooth, low, high = 3, 300, 3500
    colors = np.ascontiguousarray(cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_TURBO)[..., ::-1])

    def run(frame: Image) -> list[Image]:
        above = cv2.subtract(cv2.blur(frame, (smooth, smooth), borderType=CLAMP), low)
        return [cv2.applyColorMap(cv2.convertScaleAbs(above, alpha=255 / (high - low)), colors.reshape(256, 1, 3))]

    frames = moving(grey(photo).astype(np.uint16) * 16)
    values: dict[str, float] = {"smooth": smooth, "low": low, "high": high}
    return Job(example("live_view"), lambda: frames, lambda _: run, within(0, 0.999), values=values)


CAMERA_JOBS: dict[str, Callable[[Image], Job]] = {
    make.__name__: make
    for make in (
        bayer_to_nv12,
        network_input,
        rectify,
        fiducial,
        diameter,
        canny,
        sort_blobs,
        equalise,
        regions,
        live_view,
    )
}
