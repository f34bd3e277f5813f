"""The lists and the upkeep that go by time."""

from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path

import pytest

import cairn

DAY = 86_400


@pytest.fixture
def shop(tmp_path: Path) -> Iterator[cairn.Store]:
    with cairn.open(tmp_path / "shop", "counts") as store:
        for user, item, day in [("ann", "kettle", 0), ("ann", "tea", 1), ("ann", "mug", 60),
                                ("bob", "tea", 60), ("bob", "mug", 61),
                                ("cy", "pan", 0), ("cy", "oil", 61)]:
            store.add(user, item, 1, day * DAY)
        yield store


def test_next_and_trending(shop: cairn.Store) -> None:
    assert [pick.item for pick in shop.trending(window=1)] == ["mug", "oil"]
    assert shop.next(["pan", "tea"])[0].item == "mug"
    assert shop.next([("pan", None, 9), ("tea", 1, 5)])[0].item == "oil"
    assert [pick.item for pick in shop.next("bob", basket=["pan"], n=2)] == ["oil", "kettle"]


def test_returns_expiry_and_retention(shop: cairn.Store) -> None:
    shop.add("bob", "mug", -1)
    assert shop.expire(datetime(1970, 2, 1, tzinfo=timezone.utc)) == 3
    assert shop.retention() is None
    assert shop.set_retention(30) == 3
    assert shop.retention() == 30


def test_evaluation_covers_next(crowd: cairn.Store) -> None:
    assert crowd.evaluate().scorecards[0].next.ndcg is not None
    crowd.save_settings(next={"reach": 3})
    assert crowd.settings().next == {"reach": 3}
