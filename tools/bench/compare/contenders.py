"""Cairn and its peers, each used in its fastest ordinary way.

A contender is made from a rating file. Peers get their ids as row numbers and their rows already
sliced, and return numbers; Cairn takes and returns ids. Imports are late, so that a process is
charged only for the contender that it runs.
"""

import functools
import importlib
import itertools
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = 10
USER_PEERS = 50  # Cairn's default list draws on 300 or more.
# Past these a peer's training takes minutes. They count the products of two ratings.
MOST_COMPILED_PRODUCTS = 30e9
MOST_SURPRISE_PRODUCTS = 2e9

Call = Callable[[], object]
Pairs = Sequence[tuple[str, str]]
load = importlib.import_module


class Skipped(Exception):
    """Says why a contender is not run."""


@dataclass(frozen=True)
class Setup:
    file: Path
    threads: int


class Cairn:
    def __init__(self, setup: Setup) -> None:
        cairn = load("cairn")
        self.folder = tempfile.TemporaryDirectory()
        scale = cairn.import_files(self.folder.name, setup.file, threads=setup.threads).scale
        self.store = cairn.open(self.folder.name, threads=setup.threads)
        self.values = itertools.cycle([scale.low, scale.high])

    def close(self) -> None:
        self.store.close()
        self.folder.cleanup()

    def first_answer(self, user: str, item: str) -> object:
        return self.store.recommend(user, n=TOP)

    def rate_and_answer(self, user: str, item: str) -> object:
        self.store.rate(user, item, next(self.values))
        return self.first_answer(user, item)

    def by_users(self, users: Sequence[str]) -> Call:
        return lambda: [self.store.recommend(user, n=TOP) for user in users]

    def for_everyone(self) -> Call:
        return lambda: self.store.recommend_all(n=TOP)

    def item_groups(self, k: int) -> Call:
        return lambda: self.store.precompute(method="item", k=k)

    def by_items(self, users: Sequence[str], k: int) -> Call:
        self.item_groups(k)()
        return lambda: [self.store.recommend(user, n=TOP, method="item", k=k) for user in users]

    def estimates(self, pairs: Pairs) -> Call:
        return lambda: [self.store.predict(user, item) for user, item in pairs]

    def batch(self, pairs: Pairs) -> Call:
        users, items = zip(*pairs)
        return lambda: self.store.predict_many(users, items)


class Matrix:
    """The file as a SciPy matrix of users by items."""

    def __init__(self, setup: Setup, dtype: str) -> None:
        pandas = load("pandas")
        frame = pandas.read_csv(setup.file, usecols=[0, 1, 2], na_filter=False)
        rows, self.users = pandas.factorize(frame["user"])
        columns, self.items = pandas.factorize(frame["item"])
        values = frame["rating"].to_numpy(dtype)
        self.ratings = load("scipy.sparse").csr_matrix((values, (rows, columns)))
        self.threads = setup.threads

    @staticmethod
    def number(ids: Any, name: str) -> int:
        return int(ids.get_loc(int(name) if ids.dtype.kind == "i" else name))

    def rows(self, users: Sequence[str]) -> list[int]:
        return [self.number(self.users, user) for user in users]

    def add_rating(self, user: str, item: str) -> None:
        place = [self.number(self.users, user)], [self.number(self.items, item)]
        self.ratings += type(self.ratings)(([1], place), self.ratings.shape, self.ratings.dtype)

    def require_quick(self, between: str) -> None:
        counts = self.ratings.getnnz(axis=0 if between == "users" else 1).astype(float)
        if (products := counts @ counts) > MOST_COMPILED_PRODUCTS:
            raise Skipped(f"comparing all {between} takes {products:.1e} products")


class Implicit(Matrix):
    """Item peers by cosine."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "float64")

    def fit(self, k: int = 20) -> Any:
        self.require_quick("items")
        model = load("implicit.nearest_neighbours").CosineRecommender(k, self.threads)
        model.fit(self.ratings, show_progress=False)
        return model

    @functools.lru_cache(maxsize=1)
    def fitted(self, k: int) -> Any:
        return self.fit(k)

    def first_answer(self, user: str, item: str) -> object:
        [row] = self.rows([user])
        return self.fit().recommend(row, self.ratings[row], TOP)

    def rate_and_answer(self, user: str, item: str) -> object:
        self.add_rating(user, item)
        return self.first_answer(user, item)

    def for_everyone(self) -> Call:
        return lambda: self.fit().recommend(range(len(self.users)), self.ratings, TOP)

    def item_groups(self, k: int) -> Call:
        return lambda: self.fit(k)

    def by_items(self, users: Sequence[str], k: int) -> Call:
        model = self.fitted(k)
        rows = [(row, self.ratings[row]) for row in self.rows(users)]
        return lambda: [model.recommend(row, rated, TOP) for row, rated in rows]

    def by_scorer(self, users: Sequence[str], k: int) -> Call:
        score = self.fitted(k).scorer.recommend
        rows = [(row.indptr, row.indices, row.data) for row in self.ratings[self.rows(users)]]
        return lambda: [score(*row, K=TOP, remove_own_likes=True) for row in rows]


class Similaripy(Matrix):
    """User or item peers by cosine."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "float32")
        self.module = load("similaripy")
        self.options = {"verbose": False, "format_output": "csr", "num_threads": self.threads}

    def peers_of(self, rows: list[int]) -> Any:
        return self.module.cosine(self.ratings[rows], self.ratings.T, k=USER_PEERS, **self.options)

    def top(self, peers: Any, rated: Any) -> object:
        # Blocking reorders the whole matrix on each call.
        return self.module.dot_product(peers, self.ratings, k=TOP, filter_cols=rated,
                                       block_size=None, **self.options)

    def first_answer(self, user: str, item: str) -> object:
        """One user's peers are enough, so it trains nothing."""
        rows = self.rows([user])
        return self.top(self.peers_of(rows), self.ratings[rows])

    def rate_and_answer(self, user: str, item: str) -> object:
        self.add_rating(user, item)
        return self.first_answer(user, item)

    def stored_peers(self, users: Sequence[str]) -> list[tuple[Any, Any]]:
        rows = self.rows(users)
        peers = self.peers_of(rows)
        return [(peers[[place]], self.ratings[row]) for place, row in enumerate(rows)]

    def by_users(self, users: Sequence[str]) -> Call:
        stored = self.stored_peers(users)
        return lambda: [self.top(peers, rated) for peers, rated in stored]

    def by_row_product(self, users: Sequence[str]) -> Call:
        """The same peers, scored by SciPy alone."""
        def top(peers: Any, rated: Any) -> object:
            scores = peers @ self.ratings
            mask[rated.indices] = float("inf")
            costs = mask[scores.indices] - scores.data
            mask[rated.indices] = 0
            best = costs.argpartition(min(TOP, len(costs) - 1))[:TOP]
            return scores.indices[best[costs[best].argsort()]]

        mask = load("numpy").zeros(len(self.items), "float32")
        stored = self.stored_peers(users)
        return lambda: [top(peers, rated) for peers, rated in stored]

    def by_dense_product(self, users: Sequence[str]) -> Call:
        """The same with a score for every item, which is quicker when items are few."""
        def top(peers: Any, rated: Any) -> object:
            costs = self.ratings[peers.indices].T @ -peers.data
            costs[rated.indices] = float("inf")
            best = costs.argpartition(min(TOP, len(costs) - 1))[:TOP]
            return best[costs[best].argsort()]

        stored = self.stored_peers(users)
        return lambda: [top(peers, rated) for peers, rated in stored]

    def for_everyone(self) -> Call:
        self.require_quick("users")
        return lambda: self.top(self.module.cosine(self.ratings, k=USER_PEERS, **self.options),
                                self.ratings)

    def item_groups(self, k: int) -> Call:
        self.require_quick("items")
        return lambda: self.module.cosine(self.ratings.T, k=k, **self.options)


class Surprise:
    """User peers with means, by its default similarity, which is its quickest to train."""

    def __init__(self, setup: Setup) -> None:
        self.module = load("surprise")
        self.frame = load("pandas").read_csv(setup.file, usecols=[0, 1, 2], na_filter=False)
        users = self.frame["user"].nunique()
        # Training holds three square arrays of 8 bytes.
        if (size := 24 * users**2) > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 4:
            raise Skipped(f"users × users needs {size / 2**30:,.0f} GB")
        raters = self.frame["item"].value_counts().astype(float)
        if (products := raters @ raters) > MOST_SURPRISE_PRODUCTS:
            raise Skipped(f"comparing all users takes {products:.1e} products")

    def raw(self, user: str, item: str) -> list[object]:
        return [int(name) if self.frame[column].dtype.kind == "i" else name
                for column, name in (("user", user), ("item", item))]

    def fit(self) -> Any:
        values = self.frame["rating"]
        reader = self.module.Reader(rating_scale=(values.min(), values.max()))
        trainset = self.module.Dataset.load_from_df(self.frame, reader).build_full_trainset()
        return self.module.KNNWithMeans(verbose=False).fit(trainset)

    @functools.cached_property
    def fitted(self) -> Any:
        return self.fit()

    def first_answer(self, user: str, item: str) -> object:
        """One estimate, since it makes no lists."""
        return self.fit().predict(*self.raw(user, item))

    def rate_and_answer(self, user: str, item: str) -> object:
        self.frame.loc[len(self.frame)] = [*self.raw(user, item), self.frame["rating"].iloc[0]]
        return self.first_answer(user, item)

    def estimates(self, pairs: Pairs) -> Call:
        model, raw = self.fitted, [self.raw(*pair) for pair in pairs]
        return lambda: [model.predict(user, item) for user, item in raw]

    def batch(self, pairs: Pairs) -> Call:
        model, testset = self.fitted, [(*self.raw(*pair), 0) for pair in pairs]
        return lambda: model.test(testset)


# By name: the class, and the modules that it needs.
CONTENDERS: dict[str, tuple[Callable[[Setup], Any], list[str]]] = {
    "Cairn": (Cairn, ["cairn"]),
    "similaripy": (Similaripy, ["similaripy", "pandas"]),
    "implicit": (Implicit, ["implicit.nearest_neighbours", "pandas"]),
    "Surprise": (Surprise, ["surprise", "pandas"]),
}
