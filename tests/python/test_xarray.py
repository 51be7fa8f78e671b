"""A DataArray brings its own axes and gets them back."""

import dwell
import numpy as np
import pytest
from support import ADD, noise, same

xr = pytest.importorskip("xarray")
MOVIE = xr.DataArray(
    noise(4, 3, 6, 6),
    {
        "time": [0.0, 0.5, 1.0, 1.5],
        "channel": ["r", "g", "b"],
        "y": 0.1 * np.arange(6),
        "x": 0.2 * np.arange(6),
        "exposure": ("time", [1, 1, 2, 2]),
        "well": "A1",
    },
    ("time", "channel", "y", "x"),
    "cells",
    {"pixel": 0.1},
)


def pipeline(text, **settings):
    return dwell.Pipeline(text, device="cpu", **settings)


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("gaussian(1) | normalize", ""),
        ("flip(both) | previous | map(v - input)", "y x"),
        ("running_mean", ""),
        ("map(v + x)", ""),
        ("map([v[0] * 2, v[1], v[2]])", ""),
        ("m = mean; map(v - m)", ""),
        ("reorder([2, 1, 0])", "channel"),
        ("map([v[0], v[0], v[0]])", "channel"),
        ("gray | label", "channel"),
        *((text, "y x") for text in ("flip(both)", "transpose", "resize(3, 3)", "crop(1, 1, 5, 5)", "mean")),
        ("flip(horizontal)", "x"),
        ("crop(0, 0, 4, 6)", "x"),
        ("gray | fft(axis=x)", "x channel"),
        ("convolve([[1, 2]], method=fft)", ""),
        ("affine([[1, 0, 2], [0, 1, 2]]) | gaussian(1)", "y x"),
    ],
)
def test_the_coordinates_that_still_apply(text, lost):
    result = pipeline(text)(MOVIE)
    same(result.data, pipeline(text)(MOVIE.data, axes="tcyx"))
    assert set(result.coords) == set(MOVIE.coords) - set(lost.split())
    assert all(result[name].variable.equals(MOVIE[name].variable) for name in result.coords)
    assert (result.name, result.attrs) == ("cells", {} if "x" in lost else MOVIE.attrs)


def test_dimensions_keep_their_names_in_any_order():
    turned = pipeline("identity")(MOVIE, out_axes="tyxc")
    assert turned.identical(MOVIE.transpose("time", "y", "x", "channel"))
    assert pipeline("gray")(MOVIE).dims == ("time", "y", "x")
    mosaics = xr.DataArray(noise(2, 4, 6), {"C": 0}, ("Z", "Y", "X"))
    assert pipeline("demosaic(rggb)")(mosaics).dims == ("Z", "Y", "X", "C")


def test_other_dimensions_are_an_images_or_need_axes():
    for dims in ("lat", "lon", "rgb"), ("y", "x", "rgb"):
        image = xr.DataArray(noise(5, 6, 3), dims=dims)
        assert pipeline("identity")(image).identical(image)
    stack = xr.DataArray(noise(5, 6, 3), dims=("time", "lat", "lon"))
    with pytest.raises(dwell.ArgumentError, match="'lat' is none of"):
        pipeline("mean")(stack)
    assert dict(pipeline("mean")(stack, axes="tyx").sizes) == {"time": 5, "lat": 1, "lon": 1}


def test_it_is_taken_wherever_an_array_is():
    turned = MOVIE.transpose("x", "channel", "time", "y")
    assert not pipeline("map(v - @dark)", dark=turned)(MOVIE).any()
    buffer = dwell.asbuffer(0 * turned, "cpu")
    buffer.upload(MOVIE)
    assert buffer.axes == "xcty"
    out = xr.zeros_like(MOVIE)
    assert pipeline("identity")(buffer, out) is out
    assert out.equals(MOVIE)
    result, named = pipeline("output top = maximum; identity").run(MOVIE)
    assert result.identical(MOVIE)
    assert named["top"].squeeze().equals(MOVIE.max(["y", "x"]))


def test_a_stack_without_time_is_mapped_over_its_slices():
    volume = xr.DataArray(noise(2, 5, 3), dims=("z", "y", "x"))
    assert xr.concat(list(pipeline("identity").map(volume)), "z").equals(volume)


def test_a_table_goes_into_one_of_any_order():
    finder, labels, out = (
        pipeline("objects(limit=10)"),
        np.uint8([[1, 0, 3]]),
        xr.DataArray(np.ones((10, 10)), dims=("x", "y")),
    )
    same(finder(labels, out).data.T, finder(labels))


def test_map_goes_along_time(context):
    results = dwell.Pipeline(ADD, device=context, amount=1).map(MOVIE.transpose("channel", "y", "time", "x"))
    for result, frame in zip(results, MOVIE, strict=True):
        assert result.equals(frame + 1)
    with pytest.raises(dwell.ShapeError, match="one image"):
        pipeline("identity").map(MOVIE[0])


@pytest.mark.parametrize("text", ["gaussian(1)", "gray"])
def test_dask_gives_a_lazy_one(text):
    pytest.importorskip("dask.array")
    from dwell.dask import map_frames, map_tiles

    movie = MOVIE.transpose("channel", "time", "y", "x")
    for function in map_frames, map_tiles:
        result = function(pipeline(text), movie.chunk(time=3, x=2), device="cpu")
        assert result.chunksizes["time"] == (3, 1)
        assert result.compute(scheduler="sync").identical(pipeline(text)(movie))
