"""A snapshot gives several calls one state."""

from pathlib import Path

import pytest

import cairn


def test_a_snapshot_stays_at_its_state(tmp_path: Path) -> None:
    with cairn.open(tmp_path, "1:5") as store:
        store.rate("bob", "Alien", 5)
        with store.snapshot() as state:
            store.forget_user("bob")
            assert [pick.item for pick in state.recommend("ann")] == ["Alien"]
            assert store.recommend("ann") == []
            with pytest.raises(cairn.ReadOnlyError):
                state.rate("ann", "Alien", 1)
            with pytest.raises(cairn.InvalidInputError, match="snapshots"):
                store.compact()
        store.compact()


def test_closing_a_store_closes_its_snapshots(tmp_path: Path) -> None:
    store = cairn.open(tmp_path, "1:5")
    nested = store.snapshot().snapshot()
    store.close()
    assert nested.closed
    cairn.open(tmp_path).close()
