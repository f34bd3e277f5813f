"""Whole pandas and polars frames."""

from datetime import datetime
from pathlib import Path
from typing import Any

import pytest

import cairn


@pytest.fixture(params=["pandas", "polars"])
def frame_of(request: pytest.FixtureRequest) -> Any:
    return pytest.importorskip(request.param).DataFrame


def test_a_frame_gets_a_files_decisions(frame_of: Any, tmp_path: Path) -> None:
    frame = frame_of({"anime_id": [20.0, 21.0], "user_id": [" ann", "b,\"ob"], "rating": [4.5, 2],
                      "when": [datetime(2024, 1, 31), None]})
    summary = cairn.import_files(tmp_path / "s", frame)
    assert summary.files[0].columns == ["item", "user", "rating", "time"]
    assert (summary.users, summary.items, summary.scale) == (2, 2, cairn.Scale("0.5:5:0.5"))
    with cairn.open(tmp_path / "s") as store:
        assert store.ratings_of(20) == [cairn.Rating(" ann", "20", 4.5, 1706659200)]
        assert store.ratings_of(21) == [cairn.Rating("b,\"ob", "21", 2, None)]


def test_a_refusal_names_the_keyword_that_settles_it(frame_of: Any, tmp_path: Path) -> None:
    frame = frame_of({"user": ["ann", "ann", None], "item": ["A", "A", "B"], "quantity": [1, 3, 1]})
    with cairn.open(tmp_path / "s", "counts") as store:
        with pytest.raises(cairn.InvalidInputError, match="the frame.*add=True"):
            store.import_files(frame)
        with pytest.raises(cairn.InvalidInputError, match="line 4.*skip_missing_ids=True"):
            store.import_files(frame, add=True)
        store.import_files(frame, add=True, skip_missing_ids=True, dry_run=True)
        assert store.stats().ratings == 0
        for _ in range(2):
            store.import_files(frame, add=True, skip_missing_ids=True)
        assert store.ratings_by("ann")[0].value == 4


def test_load_and_the_readers_take_frames(frame_of: Any, empty: cairn.Store) -> None:
    frame = frame_of({"user": [1], "item": [7], "rating": [4]})
    assert empty.load(frame).added == 1
    assert cairn.read_ratings(frame)["item"].tolist() == ["7"]
    batch = cairn.Batch()
    cairn.read_catalog(frame_of({"id": [7], "name": ["Up"], "tags": [["a, b", "c"]]}), batch)
    empty.write(batch)
    assert empty.catalog()[0].tags == ["a, b", "c"]


def test_a_pandas_index_counts_only_if_it_has_a_name(empty: cairn.Store) -> None:
    pandas = pytest.importorskip("pandas")
    empty.load(pandas.DataFrame([[1, 7, 4]], index=[99]))
    empty.load(pandas.DataFrame({"user": [2], "item": [7], "rating": [5]}).set_index("user"))
    assert [rating[:3] for rating in empty.ratings_of(7)] == [("1", "7", 4), ("2", "7", 5)]
