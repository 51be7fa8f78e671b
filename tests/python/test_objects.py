"""Every object is given, and a run that cannot be right raises."""

import dwell
import numpy as np
import pytest
from support import same

SPOTS = np.zeros((140, 140), "u1")
SPOTS[::2, ::2] = 1


def test_there_is_no_limit_to_the_objects(context):
    finder = dwell.Pipeline("output again = label | objects; again", device=context)
    result, outputs = finder.run(SPOTS)
    for table in finder(SPOTS), result, outputs["again"], finder(dwell.asbuffer(SPOTS, context)).download():
        assert table[:, :2].tolist() == [[label, 1] for label in range(1, 4901)]
    assert finder.measure(SPOTS)["again"]["label"].tolist() == list(range(1, 4901))
    assert [np.count_nonzero(table[:, 1]) for table in finder.map([SPOTS, 0 * SPOTS, SPOTS])] == [4900, 0, 4900]


def test_records_are_of_the_labels_that_have_pixels_with_whole_numbers_as_integers():
    labels = np.uint32([[4_000_000_000, 0, 5, 5]])
    found = dwell.Pipeline("objects(v, limit=16777216)", device=(context := dwell.Context("cpu"))).measure(labels)
    assert found["result"].tolist() == [
        (5, 2, 2, 0, 2, 1, 2.5, 0, 5, 4_000_000_000),
        (4_000_000_000, 1, 0, 0, 1, 1, 0, 0, 4e9, 4_000_000_000),
    ]
    assert "".join(found["result"].dtype[name].kind for name in found["result"].dtype.names) == "iiiiiifffi"
    assert context.counter("bytes_reserved") < 8 << 20


def test_a_table_that_has_room_is_the_languages_image():
    finder = dwell.Pipeline("objects(limit=4)", device="cpu")
    labels = np.int16([[3, -1, 3, 1]])
    table = finder(labels)
    same(table, dwell.Pipeline("objects(limit=4) | identity", device="cpu")(labels))
    assert finder.prepare(labels.shape, labels.dtype) == (table.shape, table.dtype)
    same(finder(labels, out=np.ones((4, 10))), table)
    same(finder(labels, out=dwell.Buffer((4, 10), "f8", "cpu")).download(), table)
    assert finder(np.int16([[900, 2]]))[:, 0].tolist() == [2, 900, 0, 0]
    with dwell.Feed(finder, labels.shape, labels.dtype) as feed:
        feed.push(labels)
        feed.pop()
        same(feed.borrow(), table)
        same(feed.read(out=np.ones((4, 10))), table)


def test_further_columns_come_in_every_form(context):
    text = "objects(v, columns=[sum, parent], parents=v, limit=4)"
    finder = dwell.Pipeline(text, device=context)
    labels = np.int16([[3, -1, 3, 1]])
    table = dwell.Pipeline(f"{text} | identity", device=context)(labels)
    assert table.shape == finder.prepare(labels.shape, labels.dtype)[0] == (4, 12)
    same(finder(labels), table)
    same(next(finder.map([labels])), table)
    found = finder.measure(labels)["result"]
    assert found[["label", "sum", "parent"]].tolist() == [(1, 1, 1), (3, 6, 3)]
    assert (found.dtype["sum"], found.dtype["parent"]) == (np.float64, np.int64)
    batch = finder.measure(np.stack([0 * labels, labels]), axes="tyx")["result"]
    assert batch[["sum", "t"]].tolist() == [(1, 1), (6, 1)]


def test_a_place_that_is_too_short_is_refused():
    finder = dwell.Pipeline("label | objects", device="cpu")
    attempts = [
        lambda: finder(SPOTS, out=np.zeros((1024, 10))),
        lambda: dwell.Pipeline("label | objects | maximum", device="cpu")(SPOTS),
    ]
    for attempt in attempts:
        with pytest.raises(dwell.ResultError, match="limit=4900"):
            attempt()


def test_a_sum_that_overflows_raises_in_its_place(context):
    summer = dwell.Pipeline("box_sum(2, 1)", device=context)
    frames = [np.full((1, 4), value, "u4") for value in (1, 2**31, 3, 4)]
    results = summer.map(frames)
    assert next(results).tolist() == [[2] * 4]
    with pytest.raises(dwell.ResultError, match="type=f64"):
        next(results)
    spoilt = summer(dwell.asbuffer(frames[1], context))
    for hand_over in spoilt.download, spoilt.__dlpack__:
        with pytest.raises(dwell.ResultError):
            hand_over()
    assert summer(frames[2]).tolist() == [[6] * 4]


@pytest.mark.parametrize("step", [1, 3001])
def test_a_list_is_whole_and_in_order_across_bands(step):
    bars = np.zeros((4500, 500), np.uint8)
    bars[np.arange(4500) % 5 < 4, ::2] = 1
    found = dwell.Pipeline(f"label | map(v * {step}, type=i32) | objects").measure(bars)["result"]
    assert np.array_equal(found["label"], step * np.arange(1, 900 * 250 + 1))
    assert np.array_equal(found["top"], np.arange(0, 4500, 5).repeat(250))
    assert (found["area"] == 4).all()
