"""Values, bindings, outputs, measurements, state and pickling."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy

import dwell
import numpy as np
import pytest
from support import ADD, noise, same

IMAGE = noise(6, 8)


def pipeline(text, **settings):
    return dwell.Pipeline(text, device="cpu", **settings)


def test_mistakes_are_told_in_pythons_words():
    with pytest.raises(dwell.PipelineError, match=r"(?s)^(?!dwell_).*gaussian") as caught:
        pipeline("gausian(2)")
    assert pickle.loads(pickle.dumps(caught.value)).status == 7006
    with pytest.raises(ValueError, match="null character"):
        pipeline("identity\0 | gaussian(2)")
    scaled = pipeline("map(v * $gain - @dark)")
    assert (scaled.values, scaled.inputs, scaled.outputs) == ({"gain": None}, ["dark"], [])
    with pytest.raises(dwell.UnsetError, match=r"@dark is not bound; call Pipeline\.bind"):
        scaled(IMAGE)
    with pytest.raises(dwell.UnsetError, match=r"\$gain is not set; call Pipeline\.set"):
        scaled.bind(dark=IMAGE)(IMAGE)
    with pytest.raises(dwell.ArgumentError, match="gain"):
        scaled.set(gian=2)
    with pytest.raises(dwell.ArgumentError, match="must be a number"):
        scaled.set(gain="2")
    with pytest.raises(dwell.ArgumentError, match=r"Buffer\.copy"):
        scaled.set(gain=np.float32(2))(dwell.asbuffer(IMAGE, dwell.Context("cpu")))


def test_settings_go_by_their_names():
    for one in np.array(1.0), np.True_, np.float16(1), True:
        assert pipeline(ADD, amount=one).values == {"amount": 1}
    for wrong in "2", None, IMAGE, np.complex64(1):
        with pytest.raises(dwell.ArgumentError, match=r"\$amount must be a number"):
            pipeline(ADD, amount=wrong)
    for wrong in 3, None, "dark.tif":
        with pytest.raises(dwell.ArgumentError, match="dark must be an image"):
            pipeline("map(v - @dark)", dark=wrong)
    with pytest.raises(dwell.ArgumentError, match="'amount'"):
        pipeline(ADD, amuont=1)


def test_an_array_is_bound_as_it_is_and_a_buffer_where_it_lies():
    array = IMAGE.copy()
    buffer = dwell.asbuffer(array, "cpu")
    both = pipeline("map([@a, @b], type=u8)", a=array, b=buffer)
    array += 1
    buffer.upload(IMAGE + 2)
    same(both(IMAGE), np.dstack([IMAGE, IMAGE + 2]))


def test_a_binding_may_change_the_results_shape():
    bound = pipeline("@other | identity", other=IMAGE)
    same(bound(IMAGE), IMAGE)
    same(bound.bind(other=noise(2, 3, dtype="f4"))(IMAGE), noise(2, 3, dtype="f4"))


def test_later_calls_leave_named_outputs_alone():
    split = pipeline("output twice = map(v * 2); identity")
    result, named = split.run(dwell.asbuffer(IMAGE, "cpu"))
    clone = split.clone()
    for image in IMAGE + 1, noise(3, 5):
        same(split(image), image)
        same(clone(image), image)
        same(split.run(image)[1]["twice"], image * np.float32(2))
        with dwell.Feed(split, IMAGE.shape, "u1") as feed:
            feed.push(IMAGE + 3)
    same(result.download(), IMAGE)
    same(named["twice"].download(), IMAGE * np.float32(2))
    with pytest.raises(dwell.ArgumentError, match=r"Pipeline\.run"):
        split.bind(twice=named["twice"])


def test_measurements_are_plain_numbers_and_records():
    image = np.zeros((6, 8), "u1")
    image[1:3, 1:3], image[4, 6] = 10, 40
    found = pipeline(
        "output top = maximum; output both = map([v, v * 2]) | sum; output centre = centroid; output photo = median(3)"
        "; output counts = histogram(bins=2, range=[0, 64]); output spots = label | objects(input); count"
    ).measure(image)
    assert found.keys() == {"result", "top", "both", "centre", "counts", "spots"}
    assert (type(found["top"]), found["top"], found["result"], found["both"]) == (int, 40, 5, (80, 160))
    assert (found["centre"]["x"], found["centre"]["y"]) == (3.75, 2.75)
    assert found["counts"].tolist() == [47, 1]
    assert found["spots"][["area", "mean"]].tolist() == [(4, 10), (1, 40)]
    assert len(pipeline("label | objects").measure(image * 0)["result"]) == 0
    with pytest.raises(dwell.PipelineError, match="only pictures"):
        pipeline("identity").measure(image)


def test_state_belongs_to_one_pipeline():
    total = pipeline("running_sum")
    total(IMAGE)
    for fresh in total.clone(), pickle.loads(pickle.dumps(total)):
        same(fresh(IMAGE), IMAGE.astype("f8"))
    assert np.array_equal(total.run(IMAGE)[0], IMAGE * 2.0)
    total.reset_state()
    assert np.array_equal(total(IMAGE), IMAGE)


def test_a_bound_state_is_updated_in_place():
    total = pipeline("running_sum")
    sums = dwell.asbuffer(np.full(IMAGE.shape, 7.0), total.context)
    total.bind_state(sums)
    assert total(dwell.asbuffer(IMAGE, total.context), sums) is sums
    total.clone()(IMAGE)
    total(IMAGE)
    same(sums.download(), IMAGE * 2.0)
    same(total.bind_state(None)(IMAGE), IMAGE * 1.0)
    with pytest.raises(dwell.ArgumentError, match="must be a Buffer"):
        total.bind_state(IMAGE)


def test_a_pickle_has_the_values_and_images():
    taps = dwell.asbuffer(np.ones((1, 3), "f4"), "cpu")
    original = pipeline("map((v - @dark) * $gain) | correlate(@taps)", dark=IMAGE // 2, gain=1.5, taps=taps)
    loaded = pickle.loads(pickle.dumps(original))
    same(loaded(IMAGE), original(IMAGE))
    assert (loaded.text, loaded.values, loaded.context.device) == (original.text, {"gain": 1.5}, "cpu")


def test_copies_stay_in_their_context():
    context = dwell.Context("cpu")
    other = dwell.asbuffer(IMAGE, context)
    original = dwell.Pipeline("@other | identity", device=context, other=other)
    shallow, (deep, its_other, its_context) = copy(original), deepcopy((original, other, context))
    other.upload(IMAGE + 1)
    its_other.upload(IMAGE + 2)
    assert its_context is copy(context) is context
    same(shallow(copy(other)).download(), IMAGE + 1)
    same(deep(other).download(), IMAGE + 2)


def test_threads_with_clones_and_without():
    shared = pipeline(f"output less = map(v - 1); {ADD}", amount=0)

    def work(amount):
        own, image = shared.clone().set(amount=amount), noise(40, 30 + amount, seed=amount)
        for _ in range(50):
            same(own(image), image + amount)
            same(shared.run(image)[1]["less"], image - np.float32(1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_explain():
    plain = pipeline("median(3)").explain((480, 640), "u2")
    assert "yx 480x640 u16" in plain
    assert len(pipeline("median(3)").explain((480, 640), "u2", source=True)) > len(plain)


def test_a_refused_set_changes_no_value():
    pipeline = dwell.Pipeline("map(v + $offset, type=u8) | gamma($g)", device="cpu", offset=1, g=1)
    with pytest.raises(dwell.ArgumentError, match=r"\$g cannot be -1"):
        pipeline.set(offset=7, g=-1)
    assert pipeline.values == {"offset": 1, "g": 1}
    assert pipeline(np.zeros((2, 2), "u1")).tolist() == [[1, 1], [1, 1]]


def test_run_takes_and_gives_named_outputs():
    split = pipeline(
        "output twice = map(v * 2); output top = maximum; output table = label | objects(limit=2); identity"
    )
    assert [list(split.run(IMAGE, outputs=one)[1]) for one in ("top", ["table", "top"], ())] == [
        ["top"],
        ["table", "top"],
        [],
    ]
    expected = split.run(IMAGE)[1]
    for image in IMAGE, dwell.asbuffer(IMAGE, "cpu"):
        for make in np.zeros, lambda *like: dwell.Buffer(*like, "cpu"):
            out, places = make(IMAGE.shape, "u1"), {name: make(one.shape, one.dtype) for name, one in expected.items()}
            result, named = split.run(image, out, outputs=places)
            assert result is out
            same(np.asarray(out), IMAGE)
            for name, place in places.items():
                assert named[name] is place
                same(np.asarray(place), expected[name])


def test_a_wrong_output_is_refused_and_counts_as_no_frame():
    total = pipeline("output top = maximum; running_sum")
    with pytest.raises(dwell.ArgumentError, match=r"'tpo'; it has \['top'\]"):
        total.run(IMAGE, outputs="tpo")
    for place in np.zeros((2, 2), "u1"), dwell.Buffer((2, 2), "u1", "cpu"):
        with pytest.raises(dwell.ShapeError, match=r"top is uint8 of shape \(2, 2\)"):
            total.run(IMAGE, outputs={"top": place})
    assert np.array_equal(total(IMAGE), IMAGE)


def test_unbinding_gives_the_memory_back():
    context = dwell.Context("cpu")
    other = dwell.Pipeline("@other | identity", device=context, other=IMAGE)
    other(IMAGE)
    other.bind(other=None)
    assert context.counter("bytes_in_use") == 0
    for copy_of_it in other, other.clone(), pickle.loads(pickle.dumps(other)):
        with pytest.raises(dwell.UnsetError, match="@other"):
            copy_of_it(IMAGE)
    with pytest.raises(dwell.ArgumentError, match="'other'"):
        other.bind(ohter=None)


def test_a_value_that_sets_a_shape_changes_the_result():
    cropping = pipeline("crop(0, 0, $w, height / 2)", w=3)
    for width in (3, 5, 3):
        assert np.array_equal(cropping.set(w=width)(IMAGE), IMAGE[:3, :width])


def test_a_pickle_holds_the_included_files(tmp_path):
    file = tmp_path / "mirror.dwell"
    file.write_text("define mirror { flip(horizontal) }")
    including = pipeline(f'include "{file}"; mirror')
    file.unlink()
    assert np.array_equal(pickle.loads(pickle.dumps(including))(IMAGE), IMAGE[:, ::-1])
