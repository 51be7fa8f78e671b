"""dwell.dask gives the bytes of one process, or refuses by name."""

import os
import signal

import dwell
import numpy as np
import pytest
from support import arranged, noise, same

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
from dwell.dask import map_frames, map_tiles  # noqa: E402

IMAGE = noise(61, 78)
BOUND = {
    "dark": noise(61, 78, seed=1) // 4,
    "flat": noise(61, 78, seed=2) + 50,
    "taps": noise(3, 5, dtype="f4"),
    "large": noise(17, 17, dtype="f4"),
    "table": noise(1, 256),
    "one": noise(1, 1),
}

# Between them, these two have every operator but kernel.
SPLIT = [
    "identity | convert(f32, scale=2) | gamma(2, white=510) | threshold($level)",
    "lut(@table) | map(v - @dark + @one) | correlate(@taps) | convolve([[1, 2], [3, 4]])",
    "gaussian(2) | separable([1, 2], [3, 4, 5]) | sobel(magnitude) | unsharp(1.5)",
    "convert(f32, scale=0.1) | box_sum(11, 13) | box_mean(12, 3)",
    "median(7) | erode(4, 3) | dilate(2, 5) | open(3) | close(4)",
    "top_hat(5)",
    "deconvolve([[1, 2], [3, 2]] / 8, 3)",
    "black_hat(13, shape=disc)",
    "bilateral(1.5, 30) | nl_means(40, patch=3, search=5)",
    "hot_pixels(20, step=2) | flat_field(@dark, @flat, scale=100)",
    "demosaic(grbg) | reorder([2, 1, 0]) | color_matrix([[1, 2, 3], [3, 2, 1], [0, 1, 0]] / 6) | gray",
    "demosaic(bggr, method=malvar) | gaussian(0.6)",
    "map([v, 255 - v], type=u8) | yuv_to_rgb(yuyv)",
    "colormap(turbo) | rgb_to_hsv | hsv_to_rgb | rgb_to_lab | lab_to_rgb | outlines(@dark, 9, thickness=2)",
    "convert(f32) | repeat(7) { map(v + v(1, -1) * 0.5) }",
    "@dark | gaussian(1)",
    *(
        f"map(v(9, -7), border={border}) | box_sum(6, 2, anchor=[5, 0], border={border})"
        for border in ("clamp", "mirror", "symmetric", "constant")
    ),
]
REFUSED = {
    "map(v + x)": "map goes by position",
    "map(v / height)": "map goes by position or size",
    "map(@one(1, 0), border=constant)": "map goes by position",
    "unpack(Mono12p)": "unpack goes by position",
    "gaussian(1, border=wrap)": "gaussian has a border that wraps",
    "erode(13, shape=disc, border=wrap)": "erode reads across",
    "bilateral(1, 9, border=wrap)": "bilateral reads across",
    "repeat($level) { erode(3) }": r"count of a repeat is a \$value",
    "repeat(stable) { erode(3) }": r"repeat\(stable\) goes on until nothing changes",
    "flat_field(@dark, @flat)": "flat_field reads across",
    "level = otsu; threshold(level)": "otsu reads across",
    "label | objects": "label reads across",
    "keep(area > 2)": "keep reads across",
    "paint(area)": "paint reads across",
    "fill_holes": "fill_holes",
    "clear_border": "clear_border",
    "relabel": "relabel reads across",
    "@taps | identity": "@taps is not cut up",
    "crop(0, 0, 78, 61)": "crops",
    "bin(2) | resize(78, 61)": "bin reads across",
    "colormap | crop(0, 0, 78, 60) | rgb_to_yuv(nv12)": "crops",
    "match_template(@taps)": "match_template",
    "boxes([[1, 2, 3, 4]], 9)": "boxes",
    "rectangles([[0, 0, 1, 1]])": "rectangles goes by position",
    "perspective([[1, 0, 0], [0, 1, 0], [0, 0, 1]])": "perspective",
    "undistort([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [0, 0, 0, 0])": "undistort",
    "pad(0)": "pad goes by position",
    "join(input, axis=y) | resize(78, 61)": "join goes by position",
    "convert(i64) | flip(vertical)": "flip reads across",
    "fft": "fft reads across",
    "ifft": "ifft reads across",
    "convolve(@taps, method=fft)": "convolve reads across",
    "deconvolve(@large, 2)": "deconvolve reads across",
    "phase_correlate(@flat)": "phase_correlate reads across",
    **{
        text: f"{text.partition('(')[0]} reads across"
        for text in (
            *("flip(both)", "rotate90(2)", "transpose", "resize(78, 61)", "affine([[1, 0, 0], [0, 1, 0]])"),
            *("remap(@dark, @flat)", "minimum", "maximum", "sum", "mean", "std", "count", "centroid", "histogram"),
            *("canny(9, 99)", "hysteresis(9, 99)", "clahe", "letterbox(78, 61)"),
            *("distance", "expand_labels(2)", "watershed(@dark)", "reconstruct(@dark)", "peaks"),
            *("percentile(50)", "normalize", "argmin", "argmax", "cumsum(axis=x)", "yen", "triangle", "li"),
        )
    },
}
OVER_TIME = ["previous", "running_mean", "running_mean(weight=0.1)", "running_sum", "running_min", "running_max"]
REFUSED |= {text: f"{text.partition('(')[0]} remembers" for text in OVER_TIME}


def pipeline(text):
    made = dwell.Pipeline(text, device="cpu")
    return made.set(**dict.fromkeys(made.values, 15)).bind(**{name: BOUND[name] for name in made.inputs})


def computed(array):
    result = array.compute(scheduler="synchronous")
    assert (result.shape, result.dtype) == (array.shape, array.dtype)
    return result


def test_every_operator_is_tried():
    tried = " ".join([*SPLIT, *REFUSED]).replace("(", " ").replace(";", " ").split()
    assert dwell.operators().keys() - set(tried) == {"kernel"}


@pytest.mark.parametrize("text", SPLIT)
def test_tiles_give_the_same_bytes(text):
    tiled = map_tiles(pipeline(text), da.from_array(IMAGE, chunks=(7, 13)), device="cpu")
    assert min(tiled.numblocks[:2]) > 1
    same(computed(tiled), pipeline(text)(IMAGE))


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_what_cannot_be_tiled_is_refused_by_name(text, cause):
    with pytest.raises(dwell.SplitError, match=cause):
        map_tiles(pipeline(text), da.from_array(IMAGE, chunks=20))


@pytest.mark.parametrize(("shape", "chunks"), [((9, 8, 3), 1), ((9, 8, 1), 4), ((1, 30), 7), ((3, 3), 2), ((1, 1), 1)])
def test_tiles_of_any_shape(shape, chunks):
    image = noise(*shape, dtype=">u2")
    for blur in pipeline("box_sum(3, border=mirror)"), pipeline("map(v * 2)"):
        same(computed(map_tiles(blur, da.from_array(image, chunks=chunks), device="cpu")), blur(image))


def test_inputs_are_cut_up_with_the_image():
    text = "output soft = map((v - @dark) / @flat) | correlate(@taps); identity"
    unbound = dwell.Pipeline(text, device="cpu", flat=BOUND["flat"], taps=BOUND["taps"])
    image, dark = da.from_array(IMAGE, chunks=16), da.from_array(BOUND["dark"], chunks=25)
    tiled = map_tiles(unbound, image, {"dark": dark}, output="soft", device="cpu")
    same(computed(tiled), pipeline(text).run(IMAGE)[1]["soft"])
    with pytest.raises(dwell.ShapeError, match="@dark"):
        map_tiles(unbound, image, {"dark": dark[1:]})
    with pytest.raises(dwell.SplitError, match="@taps is read as a whole"):
        map_tiles(unbound, image, {"dark": dark, "taps": dark})
    with pytest.raises(dwell.UnsetError, match="@dark"):
        map_tiles(unbound, image)


VOLUME = noise(13, 14, 15)


@pytest.mark.parametrize("axes", ["zyx", "xzy"])
@pytest.mark.parametrize(
    "text",
    [
        *(
            f"map(v(1, -1, 2) + v(0, 0, -1), border={border})"
            for border in ("clamp", "mirror", "symmetric", "constant")
        ),
        "convert(f32) | repeat(3) { map(v + v(0, 0, 1)) }",
        "demosaic(rggb)",
        "median(3, z=3) | gaussian(0.5, z=0.5)",
        "box_sum(1, z=6, border=mirror)",
        "erode(1, 2, z=4, border=constant, value=9)",
    ],
)
def test_tiles_of_a_volume_reach_along_z(text, axes):
    volume = arranged(VOLUME, "zyx", axes)
    tiled = map_tiles(pipeline(text), da.from_array(volume, chunks=3), axes=axes, device="cpu")
    assert min(tiled.numblocks[:3]) > 1
    same(computed(tiled), pipeline(text)(volume, axes=axes))


@pytest.mark.parametrize("text", ["map(v(0, 0, 1)) | mean", "threshold(99) | label | objects(limit=99)", "rotate90"])
def test_a_volume_is_cut_only_where_its_chunks_are(text):
    slabs = da.from_array(VOLUME, chunks=(4, -1, -1))
    same(computed(map_tiles(pipeline(text), slabs, axes="zyx", device="cpu")), pipeline(text)(VOLUME, axes="zyx"))
    with pytest.raises(dwell.SplitError, match="along y"):
        map_tiles(pipeline(text), slabs.rechunk(5), axes="zyx")


@pytest.mark.parametrize("axis", "zyx")
def test_a_transform_is_cut_only_along_its_other_axes(axis):
    rods = da.from_array(VOLUME, chunks=[-1 if one == axis else 4 for one in "zyx"])
    real_part = pipeline(f"fft(axis={axis}) | map(v[0])")
    same(computed(map_tiles(real_part, rods, axes="zyx", device="cpu")), real_part(VOLUME, axes="zyx"))
    with pytest.raises(dwell.SplitError, match=f"along {axis}, because fft"):
        map_tiles(real_part, rods.rechunk(5), axes="zyx")


@pytest.mark.parametrize("name", ["otsu", "histogram", "sum", "maximum"])
def test_a_measurement_of_the_whole_volume_is_not_taken_slab_by_slab(name):
    with pytest.raises(dwell.SplitError, match=f"along z, because {name}"):
        map_tiles(pipeline(f"{name}(axis=zyx)"), da.from_array(VOLUME, chunks=(4, -1, -1)), axes="zyx")


@pytest.mark.parametrize(
    "text", ["map(v(0, 0, 1), border=wrap)", "map(v + z)", "map(v / depth)", "box_mean(1, z=9, border=wrap)"]
)
def test_what_needs_every_slice_is_cut_along_y_and_x_only(text):
    with pytest.raises(dwell.SplitError, match=f"along z, because {text.partition('(')[0]}"):
        map_tiles(pipeline(text), da.from_array(VOLUME, chunks=5), axes="zyx")
    columns = map_tiles(pipeline(text), da.from_array(VOLUME, chunks=(-1, 5, 5)), axes="zyx", device="cpu")
    same(computed(columns), pipeline(text)(VOLUME, axes="zyx"))


@pytest.mark.parametrize(
    ("flat", "deep"), [("distance", "distance(axis=zyx)"), ("watershed(input)", "watershed(input, connectivity=6)")]
)
def test_segmenting_goes_slab_by_slab_unless_it_goes_along_z(flat, deep):
    slabs = da.from_array(VOLUME, chunks=(4, -1, -1))
    same(computed(map_tiles(pipeline(flat), slabs, axes="zyx", device="cpu")), pipeline(flat)(VOLUME, axes="zyx"))
    with pytest.raises(dwell.SplitError, match=f"along z, because {deep.partition('(')[0]}"):
        map_tiles(pipeline(deep), slabs, axes="zyx")


def test_inputs_are_cut_along_the_axes_that_they_have():
    inputs = {"each": VOLUME // 3, "flat": VOLUME[0], "gains": noise(13, 1, 1), "table": noise(1, 256)}
    bound = {name: dwell.asbuffer(one, "cpu", axes="zyx"[-one.ndim :]) for name, one in inputs.items()}
    text = "lut(@table) | map((v - @each(0, 0, 1)) * @flat * @gains)"
    whole = dwell.Pipeline(text, device="cpu", **bound)
    expected, volume = whole(VOLUME, axes="zyx"), da.from_array(VOLUME, chunks=4)
    same(computed(map_tiles(whole, volume, axes="zyx", device="cpu")), expected)
    given = {name: inputs[name] for name in ("each", "flat")}
    same(computed(map_tiles(whole.bind(each=None), volume, given, axes="zyx", device="cpu")), expected)


def test_a_bound_kernel_is_not_cut_along_z_though_it_is_as_deep():
    taps, volume = dwell.asbuffer(noise(5, 3, 3, dtype="f4"), "cpu", axes="zyx"), noise(5, 14, 15)
    work = dwell.Pipeline("correlate(@taps)", device="cpu", taps=taps)
    for array in volume, VOLUME:
        same(
            computed(map_tiles(work, da.from_array(array, chunks=4), axes="zyx", device="cpu")), work(array, axes="zyx")
        )


def test_int64_does_not_keep_an_image_from_being_cut():
    work = dwell.Pipeline("correlate(@taps)", device="cpu", taps=dwell.asbuffer(np.int64([[1, -2, 3]]), "cpu"))
    same(computed(map_tiles(work, da.from_array(IMAGE, chunks=32), device="cpu")), work(IMAGE))
    stamps = IMAGE.astype("i8") + 2**60
    same(computed(map_tiles(pipeline("identity"), da.from_array(stamps, chunks=32), device="cpu")), stamps)
    with pytest.raises(dwell.ResultError, match="i64"):
        computed(map_tiles(work, da.from_array(stamps, chunks=32), device="cpu"))


@pytest.mark.parametrize("axes", ["tzyx", "zytx", "ctyx"])
def test_a_chunk_of_frames_is_one_call(axes):
    stack, blur = noise(6, 6, 6, 6), pipeline("box_sum(3)")
    expected, before = blur(stack, axes=axes), blur.context.counter("launches")
    blur(stack, axes=axes)
    for_one_call = blur.context.counter("launches") - before
    same(computed(map_frames(blur, da.from_array(stack, chunks=3), axes=axes, device="cpu")), expected)
    assert blur.context.counter("launches") - before == 3 * for_one_call


def test_an_image_larger_than_any_memory():
    huge = da.full((2_000_000, 2_000_000), 7, dtype="u2", chunks=((64, 64, 1_999_872),) * 2)
    difference = dwell.Pipeline("map(v * 2 - @dark) | box_sum(3)", device="cpu")
    assert (computed(map_tiles(difference, huge, {"dark": huge}, device="cpu")[:9, :9]) == 63).all()


@pytest.mark.parametrize(
    "text", [*SPLIT[:2], "demosaic(rggb)", "rotate90", "map(v + x)", "centroid", "label | objects"]
)
def test_frames_give_the_same_bytes(text):
    frames = noise(5, 61, 78)
    mapped = map_frames(pipeline(text), da.from_array(frames, chunks=(2, 30, 78)), device="cpu")
    same(computed(mapped), np.stack([pipeline(text)(frame) for frame in frames]))


def test_frames_take_the_pipeline_as_it_was():
    frames, scaled = noise(3, 4, 5, 3), pipeline("output total = map(v * $gain) | gray | sum; identity")
    first = map_frames(scaled, frames, output="total", device="cpu")
    expected = np.stack([scaled.run(frame)[1]["total"] for frame in frames])
    second = map_frames(scaled.set(gain=0), frames, output="total", device="cpu")
    same(computed(da.stack([first, second])), np.stack([expected, expected * 0]))
    with pytest.raises(dwell.UnsetError, match=r"\$gain"):
        map_frames(dwell.Pipeline(scaled.text, device="cpu"), frames)
    with pytest.raises(dwell.ShapeError, match="one image"):
        map_frames(scaled, IMAGE)


@pytest.mark.parametrize("text", OVER_TIME)
def test_frames_refuse_state_by_name(text):
    with pytest.raises(dwell.SplitError, match=f"{text.partition('(')[0]} remembers .* must see them all"):
        map_frames(pipeline(f"flip(both) | {text} | gaussian(1)"), noise(3, 4, 5))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two workers get killed, and on a busy machine Dask may give up starting them again."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    folder = str(tmp_path_factory.mktemp("workers"))
    with (
        distributed.LocalCluster(
            n_workers=3, threads_per_worker=1, local_directory=folder, scheduler_kwargs={"dashboard": False}, **options
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_worker_keeps_one_context_and_one_pipeline(client):
    def uploaded():
        return dwell.Buffer(1, "u1").context.counter("bytes_uploaded")

    frames, before = noise(12, 61, 78), client.run(uploaded)
    mapped = map_frames(pipeline("map(v + @flat)"), da.from_array(frames, chunks=(1, -1, -1)))
    client.compute(mapped).result(timeout=300)
    bytes_each = [count - before[worker] for worker, count in client.run(uploaded).items()]
    assert sum(bytes_each) == frames.nbytes + np.count_nonzero(bytes_each) * BOUND["flat"].nbytes


def killing_a_worker(array, marker):
    """The first worker that has computed the fourth block is killed with it, and with whatever else it holds."""
    tests = os.getpid()

    def pass_on(block, block_id=None):
        if np.ravel_multi_index(block_id, blocks) == 3 and os.getpid() != tests and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    blocks = array.numblocks
    return array.map_blocks(pass_on, meta=array._meta)


@pytest.mark.parametrize("kill", [False, True], ids=["whole", "worker killed"])
@pytest.mark.parametrize("job", ["stack", "tiles"])
def test_a_cluster_gives_the_bytes_of_one_process(client, tmp_path, job, kill):
    develop = pipeline("map(v - @dark, type=u8) | demosaic(rggb) | gaussian(1.5) | map(v * $gain)")
    if job == "stack":
        frames = noise(24, 61, 78)
        mapped = map_frames(develop, da.from_array(frames, chunks=(2, -1, -1)))
        expected = np.stack([develop(frame) for frame in frames])
    else:
        mapped, expected = map_tiles(develop, da.from_array(IMAGE, chunks=26)), develop(IMAGE)
    marker = tmp_path / "killed"
    same(client.compute(killing_a_worker(mapped, marker) if kill else mapped).result(timeout=300), expected)
    assert marker.exists() == kill


def test_one_colour_picture_is_no_stack_of_frames():
    with pytest.raises(dwell.ShapeError, match="one image"):
        map_frames(dwell.Pipeline("identity", device="cpu"), noise(20, 30, 3))


def test_any_true_byte_is_one():
    mask, identity = np.full((2, 8, 8), 255, np.uint8).view(bool), dwell.Pipeline("identity", device="cpu")
    same(map_frames(identity, mask, device="cpu").compute(), np.ones((2, 8, 8), np.uint8))
    same(map_tiles(identity, da.from_array(mask[0], chunks=4), device="cpu").compute(), np.ones((8, 8), np.uint8))


@pytest.mark.parametrize("output", ["", "table"])
def test_tables_of_objects_have_their_limit_or_are_refused(output):
    finder = dwell.Pipeline("output table = label | objects(limit=2); table", device="cpu")
    frames = da.from_array(np.uint8([[[9, 0, 9, 0, 0]], [[9, 0, 9, 0, 9]]]), chunks=(1, -1, -1))
    tables = map_frames(finder, frames, device="cpu", output=output)
    assert tables[0].compute(scheduler="sync")[:, 2].tolist() == [0, 2]
    with pytest.raises(dwell.ResultError, match="limit=3"):
        tables[1].compute(scheduler="sync")
