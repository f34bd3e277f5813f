#!/usr/bin/env python3
"""Times Cairn beside whichever of similaripy, implicit and Surprise are installed.

The contenders take turns, and each figure is the median of a contender's turns. A ratio is the
peer's figure over Cairn's, so below 1 the peer wins. Run it with PYTHONPATH=BUILD/python.
"""

import argparse
import contextlib
import itertools
import multiprocessing
import re
import statistics
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chart import draw_ratios
from contenders import CONTENDERS, Cairn, Call, Setup, Skipped, load
from figures import duration, megabytes
from questions import draw_pairs, draw_profiles

# The peers warn of their own conversions between matrix formats.
warnings.simplefilter("ignore")

# One turn gives a figure for each of a work's rows.
Turn = Callable[[], tuple[float, ...]]


@dataclass(frozen=True)
class Work:
    rows: dict[str, Callable[[float], str]]  # Each title, and how its figures are written.
    entries: dict[str, Callable[[], Turn]]  # By label, whose first word names the contender.
    warm: bool = False  # Whether Cairn first has a turn to fill its cache.


def is_installed(*modules: str) -> bool:
    try:
        for module in modules:
            load(module)
    except ImportError:
        return False
    return True


def timed(call: Call, count: int = 1) -> Turn:
    def turn() -> tuple[float, ...]:
        start = time.perf_counter()
        call()
        return ((time.perf_counter() - start) / count,)
    return turn


def start_from_file(name: str, setup: Setup, pair: tuple[str, str]) -> tuple[float, ...]:
    """Seconds to the first answer, not counting Python's imports, and the process's peak bytes."""
    make, modules = CONTENDERS[name]
    is_installed(*modules)
    start = time.perf_counter()
    contender = make(setup)
    contender.first_answer(*pair)
    seconds = time.perf_counter() - start
    if isinstance(contender, Cairn):
        contender.close()
    # getrusage would count the parent's peak too.
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(kilobytes) * 1024


def list_works(ours: Cairn, setup: Setup, queries: int) -> Iterator[Work]:
    profiles = draw_profiles(ours.store, queries)
    users, pairs = list(profiles), draw_pairs(profiles)
    made: dict[str, Any] = {"Cairn": ours}

    def contender(label: str) -> Any:
        name = label.split()[0]
        if name not in made:
            made[name] = CONTENDERS[name][0](setup)
        return made[name]

    def work(title: str, method: str, peers: dict[str, str], *arguments: object, count: int = 1,
             warm: bool = True) -> Work:
        def entry(label: str, name: str) -> Callable[[], Turn]:
            return lambda: timed(getattr(contender(label), name or method)(*arguments), count)
        labels = {"Cairn": method} | peers
        return Work({title: duration}, {each: entry(each, labels[each]) for each in labels}, warm)

    def in_new_process(name: str) -> Callable[[], Turn]:
        def turn() -> tuple[float, ...]:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                return pool.apply(start_from_file, (name, setup, pairs[0]))
        return lambda: turn

    def rating(label: str) -> Callable[[], Turn]:
        def prepare() -> Turn:
            answer, fresh = contender(label).rate_and_answer, itertools.cycle(pairs)
            # Cairn's turn is too short to time alone.
            count = len(users) if label == "Cairn" else 1
            return timed(lambda: [answer(*next(fresh)) for _ in range(count)], count)
        return prepare

    yield work("Top 10 by similar users", "by_users",
               {"similaripy stored peers": "", "similaripy peers, SciPy row": "by_row_product",
                "similaripy peers, dense row": "by_dense_product"},
               users, count=len(users))
    yield work("Top 10 for all, with training", "for_everyone",
               {"similaripy": "", "implicit by items": ""}, warm=False)
    single = pairs[:queries]
    yield work("One estimate", "estimates", {"Surprise trained": ""}, single, count=len(single))
    yield work("Each estimate of a batch", "batch", {"Surprise trained": ""}, pairs,
               count=len(pairs))
    for k in 20, 100:
        yield work(f"Top 10 from {k} item peers", "by_items",
                   {"implicit": "", "implicit scorer alone": "by_scorer"}, users, k,
                   count=len(users))
    yield work("Groups of 100 item peers", "item_groups", {"similaripy": "", "implicit": ""}, 100,
               warm=False)
    yield Work({"CSV to first answer": duration, "Peak memory of that": megabytes},
               {name: in_new_process(name) for name in CONTENDERS})
    yield Work({"New rating in every answer": duration},
               {name: rating(name) for name in CONTENDERS}, warm=True)


def race(work: Work, installed: list[str], rounds: int,
         seconds: float) -> tuple[dict[str, list[float]], dict[str, str]]:
    """Each entry's medians, and why any was skipped. A slow one has fewer turns."""
    turns: dict[str, Turn] = {}
    skipped: dict[str, str] = {}
    # Cairn is first in the table but last here, so that it is not prepared for nothing.
    for label, prepare in reversed(work.entries.items()):
        if label.split()[0] in installed and (turns or label != "Cairn" or installed == [label]):
            try:
                turns[label] = prepare()
            except Skipped as reason:
                skipped[label] = str(reason)
    if work.warm and "Cairn" in turns:
        turns["Cairn"]()
    figures = defaultdict(list)
    spent = dict.fromkeys(turns, 0.0)
    for _, label in itertools.product(range(rounds), reversed(turns)):
        if spent[label] <= seconds and label not in skipped:
            start = time.perf_counter()
            try:
                figures[label].append(turns[label]())
            except Skipped as reason:
                skipped[label] = str(reason)
            spent[label] += time.perf_counter() - start
    return {label: [statistics.median(row) for row in zip(*each)]
            for label, each in figures.items() if each}, skipped


def compare(setup: Setup, installed: list[str],
            arguments: argparse.Namespace) -> dict[str, tuple[str, float]]:
    """Prints the table, and returns each row's best peer with its ratio."""
    line = "{:31}{:>9}  {:28}{:>9}{:>10}".format
    best = {}
    with contextlib.closing(Cairn(setup)) as ours:
        stats = ours.store.stats()
        print(f"{arguments.ratings}: {stats.ratings:,} ratings, {stats.users:,} users, "
              f"{stats.items:,} items; threads {setup.threads}")
        print(line("Work", "Cairn", "Peer", "", "Ratio"))
        for work in list_works(ours, setup, arguments.queries):
            if not any(re.search(arguments.only, title, re.IGNORECASE) for title in work.rows):
                continue
            medians, skipped = race(work, installed, arguments.rounds, arguments.seconds)
            own = medians.pop("Cairn", None)
            for row, (title, write) in enumerate(work.rows.items()):
                ratios = {label: each[row] / own[row] for label, each in medians.items() if own}
                cells = [(label, write(medians[label][row]), f"{ratio:,.2f}×")
                         for label, ratio in ratios.items()]
                cells += [(label, f"skipped: {reason}", "") for label, reason in skipped.items()]
                head = title, write(own[row]) if own else "-"
                for cell in cells or [("", "", "")]:
                    print(line(*head, *cell).rstrip(), flush=True)
                    head = "", ""
                if ratios:
                    best[title] = min(ratios.items(), key=lambda peer: peer[1])
    return best


def as_plain_csv(file: Path, scratch: Path) -> Path:
    """The file, or a copy that every contender reads alike."""
    with file.open("rb") as rows:
        if rows.readline().strip().split(b",")[:3] == [b"user", b"item", b"rating"]:
            return file
    with contextlib.closing(Cairn(Setup(file, 0))) as imported:
        imported.store.export(scratch / "ratings.csv")
    return scratch / "ratings.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("ratings", type=Path, help="a rating file")
    add("--threads", type=int, default=1, help="for every contender that can use them (1)")
    add("--only", default="", metavar="REGEX", help="the works to time, by their titles")
    add("--without", action="append", default=[], choices=list(CONTENDERS)[1:], help="omit a peer")
    add("--queries", type=int, default=300, help="users to ask about (300)")
    add("--rounds", type=int, default=7, help="turns for each contender (7)")
    add("--seconds", type=float, default=3, help="no more turns at a work after this long (3)")
    add("--plot", type=Path, metavar="FILE.svg", help="draw each row's ratio to its best peer")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.queries, arguments.rounds) < 1:
        parser.error("--threads, --queries and --rounds must be at least 1")
    # Cairn is loaded last, since the others may need a newer C++ library than the one it brings in.
    if arguments.plot and not is_installed("matplotlib.figure"):
        parser.error("--plot needs matplotlib")
    wanted = [name for name in reversed(CONTENDERS) if name not in arguments.without]
    installed = [name for name in wanted if is_installed(*CONTENDERS[name][1])]
    if missing := [name for name in wanted if name not in installed]:
        print("Not installed:", ", ".join(missing))
    with tempfile.TemporaryDirectory() as scratch:
        file = as_plain_csv(arguments.ratings, Path(scratch))
        best = compare(Setup(file, arguments.threads), installed, arguments)
    if arguments.plot and best:
        draw_ratios(best, arguments.plot)


if __name__ == "__main__":
    main()
