"""Clips in and out, against the ffmpeg command."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from command import (
    DATA,
    DWELL,
    PATIENCE,
    assert_same,
    cut,
    dwell,
    ffmpeg,
    load,
    measured,
    needs_video,
    noise,
    refused,
    traced,
    wait_until,
)

pytestmark = needs_video

PACKED = {"u1": ["gray", "ya8", "rgb24", "rgba"], "u2": ["gray16le", "ya16le", "rgb48le", "rgba64le"]}
SCENE = "-f lavfi -i testsrc2=size=64x48:rate=30 -frames:v 20"


def decoded(path: str, pixels: str = "rgb24") -> bytes:
    return ffmpeg(f"-i {path} -vsync passthrough -f rawvideo -pix_fmt {pixels} -")


def probe(path: str) -> dict:
    """The video track, with the time of each frame."""
    line = f"ffprobe -v error -select_streams v -show_streams -show_entries packet=pts_time -of json {path}"
    found = json.loads(subprocess.run(line.split(), stdout=subprocess.PIPE, check=True).stdout)
    return {**found["streams"][0], "times": sorted(float(packet.get("pts_time", 0)) for packet in found["packets"])}


def save(frames: np.ndarray) -> str:
    """The arguments that read these frames."""
    frames.tofile("in.raw")
    _, height, width, channels = frames.shape
    return f"in.raw --raw {width}x{height}x{channels}:u{8 * frames.itemsize}"


@pytest.mark.parametrize("extension", ["mkv", "mp4", "mov", "avi"])
@pytest.mark.parametrize("dtype", PACKED)
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_sample_comes_back(extension: str, dtype: str, channels: int) -> None:
    frames = noise(3, 19, 37, channels, dtype=dtype)
    dwell(f"run identity {save(frames)} -o out.{extension}")
    assert decoded(f"out.{extension}", PACKED[dtype][channels - 1]) == frames.tobytes()
    assert_same(load(f"out.{extension}"), frames)


@pytest.mark.parametrize("output", ["a.mkv", "a.mp4", "a.webm", "a.avi --codec raw"])
@pytest.mark.parametrize("shape", [(1, 1, 1, 3), (2, 1, 701, 3), (2, 401, 2, 1), (2, 17, 35, 1)], ids=str)
def test_any_size_comes_back(output: str, shape: tuple[int, ...]) -> None:
    frames = noise(*shape)
    dwell(f"run identity {save(frames)} -o {output}")
    assert_same(load(output.split()[0]), np.broadcast_to(frames, (*shape[:3], 3)) if "webm" in output else frames)


def test_a_job_equals_the_pipe_recipe() -> None:
    ffmpeg("-f lavfi -i testsrc2=size=64x48:rate=30000/1001 -frames:v 20 -pix_fmt yuv420p in.mp4")
    dwell("run gaussian(2) in.mp4 -o out.mkv")
    piped = dwell("run gaussian(2) - --raw 64x48x3:u8 -o -", input=decoded("in.mp4")).stdout
    assert len(piped) == 20 * 64 * 48 * 3
    assert decoded("out.mkv") == piped
    assert (probe("out.mkv")["codec_name"], probe("out.mkv")["avg_frame_rate"]) == ("ffv1", "30000/1001")


@pytest.mark.parametrize(
    ("arguments", "pixels"),
    [
        ("-pix_fmt yuv420p -colorspace bt709 a.mp4", "rgb24"),
        ("-pix_fmt yuv420p -colorspace bt709 -color_range pc -c:v libvpx-vp9 a.webm", "rgb24"),
        ("-pix_fmt yuv444p -colorspace bt709 -s 35x17 a.mov", "rgb24"),
        ("-pix_fmt yuv420p -s 35x17 -c:v ffv1 a.mkv", "rgb24"),
        ("-pix_fmt yuv420p10le -colorspace bt2020nc a.mkv", "rgb48le"),
        ("-c:v prores_ks -pix_fmt yuva444p10le a.mov", "rgba64le"),
        ("-c:v mjpeg -pix_fmt yuvj422p a.avi", "rgb24"),
        ("-c:v mpeg4 -bf 2 a.avi", "rgb24"),
        ("-c:v rawvideo -pix_fmt pal8 a.avi", "rgb24"),
        ("-flags +ildct+ilme a.ts", "rgb24"),
        ("-c:v libx264 a.m2ts", "rgb24"),
        ("-c:v mpeg2video a.mpg", "rgb24"),
        ("-movflags frag_keyframe+empty_moov -g 5 a.mp4", "rgb24"),
        ("a.h264", "rgb24"),
        ("a.flv", "rgb24"),
        ("a.wmv", "rgb24"),
        ("-r 25 a.mxf", "rgb24"),
        ("-pix_fmt gray a.y4m", "gray"),
        ("-c:v ffv1 -pix_fmt gray12le a.mkv", "gray12le"),
        ("-c:v rawvideo -pix_fmt gray16be a.nut", "gray16le"),
    ],
)
def test_clips_are_read_as_ffmpeg_reads_them(arguments: str, pixels: str) -> None:
    ffmpeg(f"{SCENE} {arguments}")
    name = arguments.split()[-1]
    expected = decoded(name, pixels)
    os.rename(name, "no extension")
    assert dwell("run identity 'no extension' -o -").stdout == expected


def test_colour_of_ten_bits_keeps_its_values() -> None:
    planes = noise(2, 3, 16, 20, dtype="u2") >> 6
    ffmpeg("-f rawvideo -pix_fmt gbrp10le -s 20x16 -i - -c:v ffv1 a.mkv", planes.tobytes())
    assert_same(load("a.mkv"), np.moveaxis(planes[:, [2, 0, 1]], 1, -1))
    assert "10 bits" in dwell("info a.mkv").stderr


@pytest.mark.parametrize("name", ["part.mp4", "part.mkv", "part.ts"])
def test_a_clip_that_was_trimmed_without_encoding(name: str) -> None:
    ffmpeg(f"{SCENE} -x264-params keyint=8:open-gop=1:b-adapt=0:repeat-headers=1 -pix_fmt yuv420p whole.mp4")
    ffmpeg(f"-ss 0.35 -i whole.mp4 -c copy {name}")
    assert load(name).tobytes() == decoded(name)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_clip_is_read_as_players_turn_it(degrees: int) -> None:
    frames = noise(2, 16, 24, 3)
    dwell(f"run identity {save(frames)} -o a.mp4")
    one = 1 << 16
    cos, sin = round(np.cos(np.radians(degrees))) * one, round(np.sin(np.radians(degrees))) * one
    plain, turned = (np.array([a, b, 0, -b, a], ">i4").tobytes() for a, b in [(one, 0), (cos, sin)])
    head, _, tail = Path("a.mp4").read_bytes().rpartition(plain)
    Path("a.mp4").write_bytes(head + turned + tail)
    assert_same(load("a.mp4"), np.rot90(frames, -degrees // 90, (1, 2)))
    assert load("a.mp4").tobytes() == decoded("a.mp4")


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_picture_is_written_upright(orientation: int) -> None:
    image = noise(5, 8)
    tifffile.imwrite("a.tif", image, extratags=[(274, "H", 1, orientation)])
    dwell("run identity a.tif -o a.mkv")
    flips = [image, image[:, ::-1], image[::-1, ::-1], image[::-1]]
    upright = [*flips, image.T, flips[3].T, flips[2].T, flips[1].T][orientation - 1]
    assert_same(load("a.mkv")[0, ..., 0], upright)


@pytest.mark.parametrize("extension", ["mkv", "mp4", "avi"])
@pytest.mark.parametrize("rate", ["30000/1001", "1/2", "5000/1"])
def test_the_rate_is_kept(extension: str, rate: str) -> None:
    frames = noise(12, 16, 16, 1)
    dwell(f"run identity {save(frames)} --fps {rate} -o a.mkv")
    if (extension, rate) == ("avi", "5000/1"):
        refused("run identity a.mkv -o b.avi", 1, "at most 1000 frames", "--fps")
        return
    dwell(f"run identity a.mkv -o b.{extension}")
    dwell(f"run identity b.{extension} -o c.mp4")
    assert probe("c.mp4")["avg_frame_rate"] == rate
    assert_same(load(f"b.{extension}"), frames)


def test_fewer_frames_take_the_same_time() -> None:
    ffmpeg(f"{SCENE} a.mp4")
    dwell("run identity a.mp4 --frames 2::3 -o b.mp4")
    assert probe("b.mp4")["times"] == pytest.approx(np.arange(6) / 10)
    assert_same(load("b.mp4"), load("a.mp4")[2::3])


@pytest.mark.parametrize("extension", ["mkv", "mp4"])
def test_uneven_times_are_kept(extension: str) -> None:
    ffmpeg(f"{SCENE} -vf settb=1/1000,setpts=N*33+N*N*3 -vsync passthrough -enc_time_base 1/1000 a.mkv")
    dwell(f"run identity a.mkv -o b.{extension}")
    assert probe(f"b.{extension}")["times"] == pytest.approx([n * (33 + 3 * n) / 1000 for n in range(20)], abs=1e-3)
    assert_same(load(f"b.{extension}"), load("a.mkv"))
    refused("run identity a.mkv -o b.avi", 1, "uneven", "--fps")
    dwell("run identity a.mkv -o b.avi --fps 10")


def test_a_time_that_would_overflow_the_ticks_is_refused() -> None:
    ffmpeg(f"{SCENE} -frames:v 2 -c:v ffv1 -bsf:v setts=ts=N*1e17 a.mkv")
    refused("run identity a.mkv -o b.mkv", 1, "a frame's time", "--fps")
    dwell("run identity a.mkv -o b.mkv --fps 10")


def test_the_pixels_shape_and_the_colour_tags_are_kept() -> None:
    ffmpeg(f"{SCENE} -vf setsar=4/3 -color_primaries bt2020 -color_trc arib-std-b67 a.mp4")
    dwell("run identity a.mp4 -o b.mkv")
    track = probe("b.mkv")
    kept = [track[key] for key in ("sample_aspect_ratio", "color_primaries", "color_transfer")]
    assert kept == ["4:3", "bt2020", "arib-std-b67"]


@pytest.mark.parametrize("size", [(48, 64), (47, 63)], ids=str)
@pytest.mark.parametrize(
    ("options", "codec"),
    [
        ("a.mp4 --quality 90", "h264"),
        ("a.mp4 --codec h265", "hevc"),
        ("a.webm --quality 90", "vp9"),
        ("a.avi --codec mjpeg", "mjpeg"),
        ("a.mov --codec prores", "prores"),
    ],
)
def test_codecs_that_lose_detail_keep_the_colours(options: str, codec: str, size: tuple[int, int]) -> None:
    colours = np.array([[255, 0, 0], [0, 0, 0], [255, 255, 255], [30, 200, 90]], "u1")
    frames = np.broadcast_to(colours[:, None, None], (4, *size, 3))
    assert dwell(f"run identity {save(frames)} --quiet -o {options}").stderr == ""
    name = options.split()[0]
    assert probe(name)["codec_name"] == codec
    assert np.abs(np.frombuffer(decoded(name), "u1").reshape(frames.shape).astype(int) - frames).max() <= 4


def test_quality_buys_detail_and_resume_knows_it() -> None:
    source = save(noise(4, 32, 32, 1))
    errors = []
    for quality in (30, 100):
        dwell(f"run identity {source} -o a.mp4 --quality {quality} --resume")
        errors.append(np.abs(load("a.mp4").astype(int) - noise(4, 32, 32, 1)).mean())
    assert errors[0] > 4 * errors[1]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("convert(f32) a.npy -o a.mkv", 1, ["f32", "TIFF"]),
        ("identity a.npy -o a.mp4 --codec h264", 1, ["u16", "h264 does not hold"]),
        ("identity a.npy -o a.webm", 1, ["u16", ".mkv"]),
        ("identity a.npy -o a.mp4 --codec ffv1", 2, ["--codec ffv1", "png, h264"]),
        ("identity a.npy -o a.mkv --fps 0", 2, ["--fps 0"]),
        ("identity a.npy -o a.mkv --quality 101", 2, ["1 to 100"]),
    ],
)
def test_what_a_video_cannot_hold_is_refused(line: str, status: int, words: list[str]) -> None:
    np.save("a.npy", noise(2, 16, 16, dtype="u2"))
    refused(f"run {line}", status, *words)


def packet_starts(name: str) -> list[int]:
    line = f"ffprobe -v error -show_entries packet=pos -of json {name}"
    packets = json.loads(subprocess.run(line.split(), stdout=subprocess.PIPE, check=True).stdout)["packets"]
    return [int(packet["pos"]) for packet in packets]


@pytest.mark.parametrize(
    "arguments",
    [
        "a.mp4",
        "-movflags faststart a.mp4",
        "-c:v ffv1 a.mkv",
        "a.webm",
        "-c:v mjpeg a.avi",
        "-c:v ffv1 a.nut",
        "a.y4m",
        "a.ts",
    ],
)
def test_a_cut_clip_fails_by_name(arguments: str) -> None:
    ffmpeg(f"{SCENE} {arguments}")
    name = arguments.split()[-1]
    start = packet_starts(name)[12]
    # NUT, Y4M and TS do not say how long they are. The head of an AVI's chunk has 8 bytes.
    between = [] if name in ("a.nut", "a.y4m", "a.ts") else [start, start - 8]
    for size in [start + 9, *between, os.path.getsize(name) // 4 | 1, 40]:
        os.truncate(name, min(size, os.path.getsize(name)))
        refused(f"run identity {name} -o out.mkv", 1, f"{name}: ", "cut short" if size > 40 else "")


@pytest.mark.parametrize("arguments", ["-c:v ffv1 -level 3 a.mkv", "a.mp4", "-c:v mpeg4 a.nut", "-c:v png a.mov"])
def test_damage_is_not_concealed(arguments: str) -> None:
    ffmpeg(f"{SCENE} -s 160x120 -g 1 {arguments}")
    name = arguments.split()[-1]
    with open(name, "r+b") as file:
        file.seek(packet_starts(name)[10] + 300)
        file.write(b"\xff" * 200)
    refused(f"run identity {name} -o out.mkv", 1, f"{name}: ", "damaged")


def test_the_frames_of_a_file_may_change_size() -> None:
    parts = [ffmpeg(f"{SCENE} -s {size} -f h264 -") for size in ("64x48", "32x16")]
    Path("a.h264").write_bytes(b"".join(parts))
    assert dwell("run identity a.h264 -o -", status=1).stdout == ffmpeg("-i - -f rawvideo -pix_fmt rgb24 -", parts[0])
    dwell("run identity a.h264 --frames 19:21 -o %d.npy")
    assert [np.load(f"{n}.npy").shape for n in (19, 20)] == [(48, 64, 3), (16, 32, 3)]
    assert "change from 64x48x3:u8 to 32x16x3:u8" in dwell("info -", input=b"".join(parts), status=1).stderr


def test_sound() -> None:
    ffmpeg("-f lavfi -i sine=duration=0.2 sound.mp4")
    refused("run identity sound.mp4 -o out.mkv", 1, "sound.mp4: ", "no video track")
    ffmpeg(f"-i sound.mp4 {SCENE} both.mkv")
    assert "sound is not read" in dwell("run identity both.mkv -o out.mkv").stderr
    assert len(load("out.mkv")) == 20


@pytest.mark.parametrize(
    "text",
    ["ffconcat version 1.0\nfile real.ts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n"],
)
def test_a_playlist_is_not_followed(text: str) -> None:
    ffmpeg(f"{SCENE} real.ts")
    for name in ("list.m3u8", "list.mp4"):
        Path(name).write_text(text)
        refused(f"run identity {name} -o out.mkv", 1, name, "playlists")
    refused("run identity - -o out.mkv", 2, "a video, or raw frames", input=text.encode())


@pytest.mark.parametrize("name", ["file:real.ts", "concat:real.ts|real.ts", "%d.png"])
def test_a_name_is_only_a_files_name(name: str) -> None:
    ffmpeg(f"{SCENE} real.ts -frames:v 2 %d.png")
    refused(f"run identity '{name}' -o out.mkv", 1, "No such file")


def test_a_track_in_another_file_is_not_opened() -> None:
    ffmpeg(f"{SCENE} real.mov")
    data = Path("real.mov").read_bytes()
    record = bytes(10) + b"\0" + bytes(27) + bytes(12) + b"\x08real.mov".ljust(64, b"\0") + bytes(16)
    record += b"\0\1\0\1" + bytes(16) + b"\0\2\0\x0a:real.mov\0" + b"\xff\xff\0\0"
    alias = (12 + len(record)).to_bytes(4, "big") + b"alis" + bytes(4) + record
    at = data.rindex(b"url ") - 4
    changed = bytearray(data[:at] + alias + data[at + 12 :])
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        size = data.rindex(box) - 4
        changed[size : size + 4] = (int.from_bytes(data[size : size + 4], "big") + len(alias) - 12).to_bytes(4, "big")
    Path("link.mov").write_bytes(changed)
    assert ffmpeg("-enable_drefs 1 -i link.mov -f rawvideo -pix_fmt rgb24 -") == decoded("real.mov")
    refused("run identity link.mov -o out.mkv", 1, "link.mov: ", "other files")


def test_folders() -> None:
    os.mkdir("in")
    ffmpeg(f"{SCENE} in/a.mp4")
    shutil.copy("in/a.mp4", "in/b.mp4")
    cut("in/b.mp4", 500)
    assert "b.mp4" in dwell("run identity in -o out/", status=1).stderr
    assert os.listdir("out") == ["a.mkv"]

    # Beside pictures, a clip is most likely made of them.
    np.save("in/c.npy", noise(5, 8))
    assert "passing over 2 files" in dwell("run identity in -o stills/").stderr


def test_a_clip_through_a_pipe() -> None:
    ffmpeg(f"{SCENE} -c:v ffv1 a.mkv")
    data = Path("a.mkv").read_bytes()
    assert dwell("run identity - -o -", input=data).stdout == decoded("a.mkv")
    assert b"video, 20 frames of 64x48x3:u8, 30 frames per second" in dwell("info -", input=data).stdout
    message = dwell("run identity - -o b.mkv", input=data[: packet_starts("a.mkv")[12] + 9], status=1).stderr
    assert "standard input: the clip is cut short" in message
    assert_same(load("b.mkv"), load("a.mkv")[:12])


def test_an_mp4_with_its_index_last_cannot_be_piped() -> None:
    dwell(f"run identity {save(noise(20, 128, 128, 1))} -o a.mp4")
    with subprocess.Popen(["cat", "a.mp4"], stdout=subprocess.PIPE) as cat:
        refused("run identity - -o b.mkv", 1, "index at the end", stdin=cat.stdout)


def test_ctrl_c_keeps_a_live_clip() -> None:
    frames = noise(60, 16, 16, 1)
    data = b"YUV4MPEG2 W16 H16 F25:1 Cmono\n" + b"".join(b"FRAME\n" + frame.tobytes() for frame in frames)
    line = [DWELL, *shlex.split("run 'output seen = identity; identity' - -o a.mp4 --output seen=%d.npy")]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        job.stdin.write(data + b"FRAME\n123")
        job.stdin.flush()
        wait_until(Path("59.npy").exists)
        job.send_signal(signal.SIGINT)
        assert job.wait(PATIENCE) == -signal.SIGINT
    assert_same(load("a.mp4"), frames)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_when_there_is_no_more_room(name: str) -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    frames = noise(100, 64, 64, 1)
    refused(f"run identity {save(frames)} -o {name}", 1, "too large", preexec_fn=limit)
    message = dwell(
        f"run identity - --raw 64x64:u8 -o {name}", input=frames.tobytes(), status=1, preexec_fn=limit
    ).stderr
    kept = load(name)
    assert f"kept {len(kept)} frames" in message
    assert len(kept) > 30
    assert_same(kept, frames[: len(kept)])


def test_ten_times_the_frames_take_the_same_memory() -> None:
    peaks = []
    for count in (60, 600):
        ffmpeg(f"-f lavfi -i testsrc2=size=320x240 -frames:v {count} -preset ultrafast a.mp4")
        status, message, kilobytes = measured("run identity a.mp4 -o b.mkv")
        assert status == 0, message
        peaks.append(kilobytes)
    assert peaks[1] < peaks[0] + 8000  # the other frames take 124,000


def test_pictures_do_not_load_ffmpeg() -> None:
    os.mkdir("in")
    np.save("in/a.npy", noise(5, 8))
    Path("in/notes").write_text("not a clip")
    assert not [call for call in traced("openat", [DWELL, "run", "identity", "in", "-o", "a.png"]) if "libav" in call]
    assert [call for call in traced("openat", [DWELL, "run", "identity", "in", "-o", "a.mkv"]) if "libav" in call]


@pytest.mark.skipif(not (DATA / "stacks").exists(), reason="no sample files; set DWELL_TEST_DATA")
def test_a_real_clip() -> None:
    path = str(DATA / "stacks/webp_logo_animated.y4m")
    dwell("run identity -o a.mkv", path)
    assert load("a.mkv").shape[:3] == (19, 80, 80)
    assert decoded("a.mkv") == decoded(path)
