import random
from collections.abc import Iterator
from pathlib import Path

import pytest

import cairn


@pytest.fixture
def empty(tmp_path: Path) -> Iterator[cairn.Store]:
    with cairn.open(tmp_path / "empty", "1:5") as store:
        yield store


@pytest.fixture
def films(tmp_path: Path) -> Iterator[cairn.Store]:
    with cairn.open(tmp_path / "films", "1:5") as store:
        store.load(["ann", "ann", "bob", "bob", "bob", "cat", "cat", "cat"],
                   ["Alien", "Up", "Alien", "Up", "Heat", "Alien", "Heat", "Jaws"],
                   [5, 2, 5, 1, 4, 4, 5, 3])
        yield store


@pytest.fixture
def crowd(tmp_path: Path) -> Iterator[cairn.Store]:
    """Users 0 to 299 each rate 15 of the items 0 to 59, and like those of their own parity."""
    dice = random.Random(1)
    rows = [(user, item, dice.choice([4, 5] if (user + item) % 2 == 0 else [1, 2, 3]))
            for user in range(300) for item in dice.sample(range(60), 15)]
    users, items, values = zip(*rows)
    with cairn.open(tmp_path / "crowd", "1:5", threads=3) as store:
        store.load(users, items, values, range(len(rows)))
        yield store
