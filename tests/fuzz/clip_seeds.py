"""Tiny clips, made by the ffmpeg command."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

CLIPS = [
    "-c:v ffv1 -pix_fmt gray12le a.mkv",
    "-c:v ffv1 -pix_fmt gbrap10le a.nut",
    "-c:v png -pix_fmt pal8 a.mov",
    "-c:v mpeg4 -movflags faststart a.mp4",
    "-c:v libvpx-vp9 a.webm",
    "-c:v mjpeg a.avi",
    "-c:v mpeg2video a.ts",
    "-pix_fmt yuv420p a.y4m",
]
WORDS = [b"Cmono16", b"C444p10", b"RIFF", b"\x18\x53\x80\x67", b"\x89HDF\r\n\x1a\n", b"SIMPLE  =", b"DICM"]


def clips() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        for arguments in CLIPS:
            line = f"ffmpeg -v error -nostdin -f lavfi -i testsrc=size=6x4 -frames:v 2 -bitexact {arguments}"
            subprocess.run(line.split(), cwd=folder, check=True)
            yield Path(folder, arguments.split()[-1]).read_bytes()
