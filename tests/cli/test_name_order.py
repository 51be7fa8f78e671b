"""The order of the files in a folder."""

import json

import numpy as np
import pytest
from command import dwell


@pytest.mark.parametrize(
    "names",
    [
        "17 17.0333338 17.0666 17.1000011 17.25 17.5 18.0 100.125",
        "t0.05s t0.10s t0.5s t1s",
        "a_0.125_2 a_0.25_1 a_0.25_10 a_0.5_1",
        "0.1000000000000000001 0.1000000000000000002 0.11",
        "0 1e-05 2.5e-05 0.0001 0.5 1e+16",
        "f f1 F2 f03 f10 f10a g",
        "scan.2 scan.10 scan.25",
        "well1.2 well1.9 well1.10 well1.11 well2.1",
        "v1.2 v1.11 v2.0",
        "1.2 1.2.1 1.2.12 1.11 1.11.3",
        "2024.1.5 2024.1.15 2024.2.1 2024.11.3",
        "2024-01-05 2024-01-15 2024-02-01",
        "run1.9 run1.10 x0.25 x0.5",
        "z_-10 z_-1.5 z_-1.25 z_-1 z_-0.5 z_0 z_0.25 z_1.5",
        "z_-3 z_-2 z_-1",
        "z-2 z-1.5 z0 z+1 z2",
        "-2 -1 0 1",
        "x-1_y-2 x-1_y1 x1_y-2 x1_y-1 x1_y0",
        "img-1 img-2 img-10",
        "img--1 img--2 img--10",
        "out_-0 out_-1 out_-2 out_-10",
        "-000 -001 -002",
        "z_-1 z_-0 z_1",
        "P1A-01 P1D-12 P1E-01 P1E-02 P1F-01",
        "t-0.25 t-0.5 t-1",
    ],
)
def test_a_folder_is_read_in_this_order(names):
    for name in names.split():
        np.save(f"{name}.npy", np.zeros((2, 2), "u1"))
    files = [json.loads(line)["file"] for line in dwell("info --json .").stdout.splitlines()]
    assert files == [f"./{name}.npy" for name in names.split()]
