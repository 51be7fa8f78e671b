"""The command where it has no video module, or where the module lacks FFmpeg's libraries."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import DWELL, noise


@pytest.mark.parametrize(("module", "words"), [(None, "built without FFmpeg"), (b"", "install the package ffmpeg")])
def test_only_video_fails(module: bytes | None, words: str) -> None:
    os.makedirs("tree/bin")
    os.makedirs("tree/lib/dwell")
    shutil.copy(DWELL, "tree/bin")
    for library in (DWELL.parent.parent / "lib").glob("libdwell.so*"):
        Path("tree/lib", library.name).symlink_to(library)
    if module is not None:
        Path("tree/lib/dwell/video.so").write_bytes(module)  # it does not load
    np.save("a.npy", noise(5, 8))
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W1 H1 F25:1 Cmono\nFRAME\n1")

    for source, output, status in [("a.npy", "b.png", 0), ("a.npy", "b.mkv", 1), ("a.y4m", "b.npy", 1)]:
        line = ["tree/bin/dwell", "run", "identity", source, "-o", output]
        done = subprocess.run(line, capture_output=True, text=True)
        assert (done.returncode, words in done.stderr, os.path.exists(output)) == (status, status == 1, status == 0)
