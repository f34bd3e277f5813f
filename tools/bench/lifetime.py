#!/usr/bin/env python3
"""Measures the costs that could outgrow their job as a store ages or grows.

Run it with PYTHONPATH=BUILD/python. Each case prints one line for each thing that it measures.
"""

import argparse
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import cairn

BATCH = 10_000
SURVIVOR_EVERY = 100_000


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes() -> int:
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) // 1024


def in_own_process(work: Callable[..., None], *arguments: object) -> None:
    """So that its peak memory is its own."""
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()


def imported(file: Path, folder: Path) -> cairn.Store:
    cairn.import_files(folder, file)
    return cairn.open(folder)


def come_and_go(store: cairn.Store, items: list[str], users: list[str], options: Any) -> None:
    def write(first: int, coming: bool) -> None:
        batch = cairn.Batch()
        for visitor in range(first, min(first + BATCH, options.count)):
            name = f"visitor{visitor}"
            if coming and options.items:
                batch.rate(users[visitor % len(users)], name, 3)
            elif coming:
                batch.rate(name, items[visitor % len(items)], 3)
            elif (visitor + 1) % SURVIVOR_EVERY:
                (batch.forget_item if options.items else batch.forget_user)(name)
        store.write(batch)

    steps = [(first, coming) for first in range(0, options.count, BATCH)
             for coming in (True, False)]
    for step in steps if options.interleaved else sorted(steps, key=lambda step: not step[1]):
        write(*step)


def visitors(options: Any, folder: Path) -> None:
    """One-rating visitors come and go. Queries are then timed in turns with a fresh store's."""
    with imported(options.file, folder / "fresh") as fresh, \
            imported(options.file, folder / "used") as used:
        ratings = cairn.read_ratings(options.file)
        users, items = (sorted(set(ratings[column])) for column in ("user", "item"))
        print(f"writes: {seconds_of(lambda: come_and_go(used, items, users, options)):.1f} s")
        pairs = list(zip(users[::len(users) // 50], items[::len(items) // 50]))
        queries: dict[str, Callable[[cairn.Store, str, str], object]] = {
            "recommend": lambda store, user, item: store.recommend(user),
            "predict": lambda store, user, item: store.predict(user, item),
            "similar": lambda store, user, item: store.similar(item),
            "audience": lambda store, user, item: store.audience(item),
        }
        for name, query in queries.items():
            rounds = [[seconds_of(lambda: [query(store, *pair) for pair in pairs])
                       for store in (fresh, used)] for _ in range(5)]
            before, after = (1e6 * min(times) / len(pairs) for times in zip(*rounds))
            print(f"{name}: {after:.0f} µs, fresh {before:.0f} µs, {after / before:.2f}×")
        sizes = [store.precompute(method="mf").bytes / 1e6 for store in (used, fresh)]
        print(f"mf model: {sizes[0]:.1f} MB, fresh {sizes[1]:.1f} MB")


def renewal(options: Any, folder: Path) -> None:
    """Each list follows a write, and no model is stored."""
    with imported(options.file, folder / "store") as store:
        ratings = cairn.read_ratings(options.file)
        user, item = ratings["user"][0], ratings["item"][0]
        methods: list[Any] = ["item", "mf"]
        for method in methods:
            first = seconds_of(lambda: store.recommend(user, method=method))
            waits: list[float] = []
            lags = []
            start, cpu = time.perf_counter(), time.process_time()
            while time.perf_counter() < start + options.seconds:
                store.rate(f"{method}{len(waits)}", item, 3)
                waits.append(seconds_of(lambda: store.recommend(user, method=method)))
                lags.append(store.recommend(user, method=method)[0].lag or 0)
                time.sleep(0.05)
            share = (time.process_time() - cpu) / (time.perf_counter() - start)
            renewals = sum(later < earlier for earlier, later in zip(lags, lags[1:]))
            print(f"{method}: first {first:.2f} s, then median "
                  f"{1e3 * statistics.median(waits):.2f} ms, longest {1e3 * max(waits):.1f} ms; "
                  f"{renewals} renewals, {share:.2f} cores")


def load_crowd(folder: Path, count: int) -> None:
    """Everyone rates item 0, and every second user also one of 1,000 others."""
    random = np.random.default_rng(1)
    users = np.concatenate([np.arange(count), np.arange(0, count, 2)])
    items = np.concatenate([np.zeros(count, int), random.integers(1, 1001, len(users) - count)])
    with cairn.open(folder, "1:5") as store:
        store.load(users, items, random.integers(1, 6, len(users)))


def ask_crowd(folder: Path, name: str) -> None:
    with cairn.open(folder, mode="read_only") as store:
        cold, *warm = (seconds_of(lambda: getattr(store, name)(0)) for _ in range(3))
        print(f"{name}: first {cold:.2f} s, then {min(warm):.3f} s, peak {peak_megabytes()} MB")


def remove_from_crowd(folder: Path, merge: bool) -> None:
    batch = cairn.Batch().merge_item(0, 1) if merge else cairn.Batch().forget_item(0)
    with cairn.open(folder) as store:
        seconds = seconds_of(lambda: store.write(batch))
        print(f"{'merge' if merge else 'forget'}: {seconds:.1f} s, peak {peak_megabytes()} MB")


def crowd(options: Any, folder: Path) -> None:
    """An item that every user rated is asked about, and then forgotten or merged."""
    in_own_process(load_crowd, folder, options.count)
    for name in ("similar", "audience"):
        in_own_process(ask_crowd, folder, name)
    in_own_process(remove_from_crowd, folder, options.merge)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = parser.add_subparsers(required=True)
    case = {run: cases.add_parser(run.__name__, help=run.__doc__)
            for run in (visitors, renewal, crowd)}
    for run, own in case.items():
        own.set_defaults(run=run)
    for run in (visitors, renewal):
        case[run].add_argument("file", type=Path, help="ratings, such as MovieLens 1M")
    case[visitors].add_argument("--count", type=int, default=2_000_000)
    case[visitors].add_argument("--items", action="store_true", help="items come and go, not users")
    case[visitors].add_argument("--interleaved", action="store_true",
                                help="each batch goes before the next one comes")
    case[renewal].add_argument("--seconds", type=float, default=20)
    case[crowd].add_argument("--count", type=int, default=5_000_000)
    case[crowd].add_argument("--merge", action="store_true", help="merge the item, not forget it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.run(options, Path(folder))


if __name__ == "__main__":
    main()
