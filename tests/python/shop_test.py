"""Catalogue columns, conditions, saved lists and pages."""

from pathlib import Path

import pytest

import cairn


def shop(folder: Path) -> cairn.Store:
    store = cairn.open(folder / "shop", scale="counts")
    for user, item in [("ann", "tea"), ("bob", "tea"), ("bob", "jam"), ("cy", "mug")]:
        store.add(user, item)
    store.describe("tea", "Black tea", ["drink", "hot"], fields={"price": 3, "brand": "Acme"})
    store.describe("jam", "Plum jam", fields={"price": 4.5})
    return store


def test_one_part_of_an_entry_changes(tmp_path: Path) -> None:
    with shop(tmp_path) as store:
        store.describe("tea", tags=["drink"], fields={"brand": None})
        assert store.catalog_entry("tea") == ("tea", "Black tea", ["drink"], False, {"price": 3})


def test_controls_are_keywords(tmp_path: Path) -> None:
    with shop(tmp_path) as store:
        assert [p.item for p in store.recommend("x", tag=["drink", "hot"])] == ["tea"]
        assert [p.item for p in store.recommend("x", filter="price>4")] == ["jam"]
        assert [p.item for p in store.recommend("ann", again=True)] == ["tea"]
        store.save_list("home", pin=["mug"], boost=["price>4:9"])
        assert store.saved_lists() == {"home": {"pin": ["mug"], "boost": "price>4:9"}}
        assert [p.item for p in store.recommend("x", saved="home")] == ["mug", "jam", "tea"]
        assert store.delete_list("home")
        with pytest.warns(UserWarning, match='no item has the tag "cold"'):
            assert store.recommend("x", tag="cold") == []


def test_pages_follow_a_cursor(tmp_path: Path) -> None:
    with shop(tmp_path) as store:
        first = store.catalog_page(n=1)
        assert (first.entries[0].item, first.total, first.next) == ("jam", 2, "jam")
        assert store.catalog_page(after=first.next) == ([store.catalog_entry("tea")], 2, None)
        assert store.ratings_of_page("tea", after="ann").entries == store.ratings_of("tea")[1:]
        assert store.ratings_by_page("bob", n=1).next == "jam"
