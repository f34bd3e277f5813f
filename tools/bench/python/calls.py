#!/usr/bin/env python3
"""Times single calls from Python beside the same calls in C++, and then the bulk calls.

A call's time is the mean, over a sample of (user, item) pairs, of its best round. The two languages
take turns, so that both meet the same load. Run it with PYTHONPATH=BUILD/python.
"""

import argparse
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import cairn

PAIRS, TURNS, ROUNDS, CALLS = 30, 6, 5, 10

# baseline.cpp makes the same calls, under the same names.
STATEMENTS = {
    "has_user": "store.has_user(user)",
    "predict": "store.predict(user, item)",
    "neighbors": "store.neighbors(user)",
    "recommend": "store.recommend(user)",
    "recommend+options": "store.recommend(user, n=10, k=50, novelty=0.1)",
}

Pairs = list[tuple[str, str]]
Microseconds = dict[str, list[float]]


def time_cpp(baseline: Path, folder: Path, pairs: Pairs) -> Microseconds:
    command = [baseline, folder, ROUNDS, CALLS, *(name for pair in pairs for name in pair)]
    lines = subprocess.check_output(list(map(str, command)), text=True).splitlines()
    return {name: list(map(float, times)) for name, *times in map(str.split, lines)}


def time_python(folder: Path, pairs: Pairs) -> Microseconds:
    times = {}
    with cairn.open(folder, mode="read_only") as store:
        for name, statement in STATEMENTS.items():
            # timeit would otherwise turn the garbage collector off.
            timers = [timeit.Timer(statement, "import gc; gc.enable()",
                                   globals={"store": store, "user": user, "item": item})
                      for user, item in pairs]
            rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
            times[name] = list(np.min(rounds, axis=0) * 1e6 / CALLS)
    return times


def compare_single_calls(baseline: Path, folder: Path, pairs: Pairs) -> None:
    turns = [(time_cpp(baseline, folder, pairs), time_python(folder, pairs)) for _ in range(TURNS)]
    print(f"{'µs a call':20}{'C++':>9}{'Python':>9}{'more':>9}")
    for name in STATEMENTS:
        cpp, python = (np.min([turn[side][name] for turn in turns], axis=0).mean()
                       for side in (0, 1))
        print(f"{name:20}{cpp:9.2f}{python:9.2f}{python - cpp:9.2f}")


def print_rate(name: str, rows: int, call: Callable[[], object]) -> None:
    start = time.perf_counter()
    call()
    seconds = time.perf_counter() - start
    print(f"{name:28}{rows:10,} in {seconds:6.3f} s{rows / seconds:14,.0f} a second")


def time_bulk_calls(scratch: Path, scale: cairn.Scale, ratings: dict[str, Any]) -> None:
    texts = ratings["user"], ratings["item"]
    integers = [np.unique(ids.astype(str), return_inverse=True)[1] for ids in texts]
    rows = len(ratings["value"])
    sample = np.random.default_rng(1).permutation(rows)[:200_000]
    for kind, (users, items) in {"str": texts, "int": integers}.items():
        asked = users[sample], items[sample]
        with cairn.open(scratch / kind, scale) as store:
            print_rate(f"load, {kind} ids", rows,
                       lambda: store.load(users, items, ratings["value"]))
            print_rate(f"predict_many, {kind} ids", len(sample), lambda: store.predict_many(*asked))
            print_rate(f"recommend_all, {kind} ids", store.stats().users, store.recommend_all)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="BUILD/bin/cairn-python-baseline")
    parser.add_argument("ratings", type=Path, help="a rating file")
    arguments = parser.parse_args()
    ratings = cairn.read_ratings(arguments.ratings)
    dice = np.random.default_rng(1)
    pairs = list(zip(dice.choice(sorted(set(ratings["user"])), PAIRS).tolist(),
                     dice.choice(ratings["item"], PAIRS).tolist()))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "store"
        scale = cairn.import_files(folder, arguments.ratings).scale
        compare_single_calls(arguments.baseline.resolve(), folder, pairs)
        time_bulk_calls(Path(scratch), scale, ratings)


if __name__ == "__main__":
    main()
