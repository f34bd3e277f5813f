"""The calls that take or give whole columns."""

from typing import Any

import numpy as np
import pandas as pd
import pytest

import cairn

masked: Any = np.ma.array


def stored(store: cairn.Store, column: str) -> Any:
    return store.all_ratings()[column].tolist()


@pytest.mark.parametrize("users", [
    [7, "8", np.int16(9)], range(7, 10), iter("789"),
    *(np.array([7, 8, 9], dtype) for dtype in ("i1", "u2", ">i4", "i8", "u8", "U3", "O")),
    np.array([9, 0, 8, 0, 7])[::-2], np.array([[7, 0], [8, 0], [9, 0]])[:, 0],
    masked([7, 8, 9]), pd.Index([7, 8, 9]), pd.Series([7, 8, 9], index=[2, 1, 0]),
    *(pd.Series([7, 8, 9], dtype=dtype) for dtype in ("Int32", "UInt64", "category", "object")),
    *(pd.Series(["7", "8", "9"], dtype=dtype) for dtype in (None, "string", "category")),
    pd.Categorical([7, 8, 9], categories=[9, 1, 8, 7]),
    pd.Series([7, 8, 9], dtype="Int64").astype("category"),
])
def test_id_columns(empty: cairn.Store, users: Any) -> None:
    assert empty.load(users, ["a", "b", "c"], [1, 2, 3]) == cairn.LoadSummary(3, 3, 0, 0)
    assert stored(empty, "user") == ["7", "8", "9"] and stored(empty, "value") == [1, 2, 3]


def test_the_widest_integers(empty: cairn.Store) -> None:
    empty.load(np.array([2**64 - 1], "u8"), np.array([-2**63]), [5])
    assert empty.ratings_by(np.uint64(2**64 - 1))[0].item == str(-2**63)


@pytest.mark.parametrize("items, cause", [
    ([1, 7.0], "row 1: the item id must be a str or an int, not float 7.0"),
    ([1, True], "row 1: .* not bool"),
    ([1, np.True_], "row 1: .* not numpy.bool"),
    (["a", None], "row 1: .* not None"),
    (["a", ""], "row 1: the item id is empty"),
    (np.array([7.0, 8.0]), "row 0: .* not float 7.0"),
    (np.array([True, False]), "row 0: .* not bool"),
    (np.array([b"a", b"b"]), "row 0: .* not bytes"),
    (np.array([1, 2], "datetime64[ns]"), "row 0: .* not numpy.datetime64"),
    (np.array([1, 2], "timedelta64[ns]"), "row 0: .* not numpy.timedelta64"),
    (np.array([7, np.nan]), "row 1: the item id is missing"),
    (masked([1, 2], mask=[0, 1]), "row 1: the item id is missing"),
    *((pd.Series([7, None], dtype=dtype), "row 1: the item id is missing")
      for dtype in (None, "Int64", "category", "object")),
    (pd.Series(["a", None], dtype="string"), "row 1: the item id is missing"),
    (pd.Series([7.0, 8.0], dtype="category"), "row 0: .* not float"),
    (pd.Series([True, False], dtype="boolean"), "row 0: .* not bool"),
    (np.ones((2, 1), int), "items must have one dimension"),
    ("ab", "items must be a column"),
    ({"a", "b"}, "items must be a column"),
    ([1], "users has 2 rows, but items has 1"),
])
def test_bad_id_columns(empty: cairn.Store, items: Any, cause: str) -> None:
    with pytest.raises(cairn.InvalidInputError, match=cause):
        empty.load(["ann", "bob"], items, [5, 5])
    assert empty.stats().ratings == 0


@pytest.mark.parametrize("values", [
    [1, 4.0], np.array([1, 4], "f4"), np.array([1, 4], "u1"), np.array([1, 0, 4.0])[::2],
    *(pd.Series([1, 4], dtype=dtype) for dtype in ("Int8", "Float64", "category", "object")),
])
def test_value_columns(empty: cairn.Store, values: Any) -> None:
    empty.load([1, 2], [1, 1], values)
    assert stored(empty, "value") == [1, 4]


def test_labels_and_bools_as_values(empty: cairn.Store) -> None:
    empty.rescale("binary")
    empty.load([1, 2], [1, 1], pd.Series(["like", "dislike"], dtype="category"))
    empty.load([3, 4], [1, 1], pd.Series([False, True], dtype="boolean"))
    assert stored(empty, "value") == [1, 0, 0, 1]


@pytest.mark.parametrize("values, cause", [
    (np.array([5, 6]), "row 1: the rating 6 is off the scale"),
    (np.array([5, np.nan]), "row 1: the rating is missing"),
    (pd.Series([5, None], dtype="Int64"), "row 1: the rating is missing"),
    ([5, None], "row 1: the rating is missing"),
    ([5, "good"], "row 1: .* is not a number"),
    (np.array([1, 2], "datetime64[ns]"), "values must be numbers or labels"),
    (None, "values is missing"),
    ([5], "but values has 1"),
])
def test_bad_value_columns(empty: cairn.Store, values: Any, cause: str) -> None:
    with pytest.raises(cairn.InvalidInputError, match=cause):
        empty.load([1, 2], [1, 1], values)
    assert empty.stats().ratings == 0


DAY = pd.Series(pd.to_datetime(["1970-01-02", None]))


@pytest.mark.parametrize("times, seconds", [
    *((np.array(["1970-01-02", "NaT"], f"datetime64[{unit}]"), 86400)
      for unit in ("D", "h", "m", "s", "ms", "us", "ns", "ps")),
    (np.array(["1971", "NaT"], "datetime64[Y]"), 365 * 86400),
    (np.array(["1970-01-01T00:00:02", "NaT"], "datetime64[as]"), 2),
    (np.array(["1969-12-31T23:59:59.5", "NaT"], "datetime64[ms]"), -1),
    (DAY, 86400), (DAY.tolist(), 86400), (list(DAY.to_numpy()), 86400),
    (DAY.astype("category"), 86400), (DAY.dt.tz_localize("Etc/GMT-1"), 82800),
    (pd.DatetimeIndex(DAY, tz="Etc/GMT-1"), 82800),
    ([5, None], 5), (np.array([5.5, np.nan]), 5), (pd.Series([5, None], dtype="Int64"), 5),
])
def test_time_columns(empty: cairn.Store, times: Any, seconds: int) -> None:
    empty.load([1, 2], [1, 1], [5, 5], times)
    assert [rating.time for rating in empty.ratings_of(1)] == [seconds, None]


@pytest.mark.parametrize("times", [
    np.array([1, 2**62]), [1, "noon"], np.array(["1970", "12000"], "datetime64[Y]"),
    [1, np.timedelta64(1, "ns")]])
def test_bad_time_columns(empty: cairn.Store, times: Any) -> None:
    with pytest.raises(cairn.InvalidInputError, match="row 1: the time"):
        empty.load([1, 2], [1, 1], [5, 5], times)


def test_no_rows(empty: cairn.Store) -> None:
    assert empty.load(np.array([]), np.array([], int), np.array([])).rows == 0
    assert pd.DataFrame(empty.predict_many([], [])).shape == (0, 5)
    assert pd.DataFrame(empty.recommend_all()).shape == (0, 4)


def test_all_ratings_load_back(crowd: cairn.Store, empty: cairn.Store) -> None:
    crowd.load(["timeless"], [1], [3])
    frame = pd.DataFrame(crowd.all_ratings())
    empty.load(frame.user, frame["item"], frame.value, frame.time)
    visited: dict[str, list[cairn.Rating]] = {}
    empty.all_ratings(visited.__setitem__)
    assert visited == {user: crowd.ratings_by(user) for user in frame.user.unique()}
    assert len(visited) == 301


def rows_of(columns: dict[str, Any]) -> list[tuple[Any, ...]]:
    return list(pd.DataFrame(columns).itertuples(index=False, name=None))


def test_predict_many_agrees_with_predict(crowd: cairn.Store) -> None:
    users, items = np.arange(400)[::-1], np.arange(400) % 70
    columns = crowd.predict_many(users, items, k=9)
    assert list(columns) == ["user", "item", "value", "neighbors", "source"]
    assert rows_of(columns) == [(str(user), str(item), *crowd.predict(user, item, k=9)[:3])
                                for user, item in zip(users, items)]
    explained = crowd.predict_many([1], [2], explain=True)
    assert explained["because"][0] == crowd.predict(1, 2, explain=True).because


@pytest.mark.parametrize("query, count, names", [
    ("recommend", 300, ["user", "item", "score", "source"]),
    ("neighbors", 300, ["user", "neighbor", "similarity", "common", "source"]),
    ("similar", 60, ["item", "neighbor", "similarity", "common", "source"]),
])
def test_the_all_calls_agree_with_single_ones(crowd: cairn.Store, query: str, count: int,
                                              names: list[str]) -> None:
    options = {"n": 3, "where": lambda listed: listed != "4"}
    lists = {key: getattr(crowd, query)(key, **options) for key in sorted(map(str, range(count)))}
    ask_all = getattr(crowd, f"{query}_all")
    columns = ask_all(**options)
    assert list(columns) == names
    assert rows_of(columns) == [(key, entry[0], *(getattr(entry, name) for name in names[2:]))
                                for key in lists for entry in lists[key]]
    visited: dict[str, Any] = {}
    assert ask_all(visited.__setitem__, **options) is None
    assert visited == lists
