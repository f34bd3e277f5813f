import asyncio
import math
from collections.abc import Callable

import pytest

import cairn


def test_a_timeout_ends_queries_but_not_writes(crowd: cairn.Store) -> None:
    before = crowd.recommend(1)
    queries: list[Callable[[], object]] = [lambda: crowd.recommend(1), crowd.recommend_all,
                                           crowd.evaluate]
    with cairn.timeout(0), cairn.timeout(3600):
        for query in queries:
            with pytest.raises(cairn.CancelledError, match="timeout"):
                query()
    with cairn.timeout(3600):
        assert crowd.recommend(1) == before
    with cairn.timeout(0):
        crowd.rate("new", "item", 3)
    assert crowd.has_user("new")


def test_a_timeout_holds_for_its_own_task(crowd: cairn.Store) -> None:
    async def hurried() -> None:
        with cairn.timeout(0), pytest.raises(TimeoutError):
            await asyncio.to_thread(crowd.recommend, 1)

    async def patient() -> None:
        assert crowd.recommend(1)

    async def both() -> None:
        await asyncio.gather(hurried(), patient())

    asyncio.run(both())


@pytest.mark.parametrize("seconds", [-1, math.nan, "1"])
def test_a_bad_timeout_is_refused(seconds: float) -> None:
    with pytest.raises(cairn.InvalidInputError, match="timeout"), cairn.timeout(seconds):
        pass
