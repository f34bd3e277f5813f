"""Draws what the comparisons ask about."""

from __future__ import annotations

import heapq
import random
import zlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import cairn


def draw_profiles(store: cairn.Store, count: int) -> dict[str, list[cairn.Rating]]:
    """The ratings of users drawn evenly. No others are read."""
    unknown = "?"
    while store.has_item(unknown):
        unknown += "?"
    users: list[str] = []
    # An unknown item's audience is the active users, and a filter that takes none is offered all.
    store.audience(unknown, preset="untuned", where=users.append)
    drawn = heapq.nsmallest(count, users, key=lambda user: zlib.crc32(user.encode()))
    return {user: store.ratings_by(user) for user in drawn}


def draw_pairs(profiles: dict[str, list[cairn.Rating]]) -> list[tuple[str, str]]:
    """Like a held-out fifth: a pair for every four ratings, and popular items more often."""
    ratings = [rating for profile in profiles.values() for rating in profile]
    dice = random.Random(1)
    pairs = [(rating.user, dice.choice(ratings).item) for rating in ratings[::4]]
    dice.shuffle(pairs)
    return pairs
