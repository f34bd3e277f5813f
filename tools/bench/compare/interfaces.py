#!/usr/bin/env python3
"""Times every feature through Python, HTTP and the command line, on a copy of a store or a file.

A warm call has been made before, though a write is always new. A cold one is the first: in Python
with the opening of the store, over HTTP to a server that has just started, and on the command line
the whole process. The system's page cache stays warm. Run it with PYTHONPATH=BUILD/python.
"""

import argparse
import contextlib
import itertools
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cairn
from clients import Call, CommandLine, Http, Place, Python, Refused, Request
from figures import megabytes, short
from questions import draw_pairs, draw_profiles

Client = Python | Http | CommandLine
VISITOR_RATINGS = 20
FEWEST_FOR_P99 = 100


@dataclass(frozen=True)
class Question:
    user: str
    item: str
    value: float
    profile: dict[str, float]


def ask(call: str, *fields: str, **options: object) -> Callable[[Question], Request]:
    return lambda of: Request(call, tuple(getattr(of, name) for name in fields), options)


# In the order of running, since stored groups and new ratings change what comes after.
LIVE = {
    "recommend": ask("recommend", "user"),
    "recommend, a profile": ask("recommend", "profile"),
    "recommend, exclude": lambda of: Request("recommend", (of.user,), {"exclude": [*of.profile]}),
    "recommend, explain": ask("recommend", "user", explain=True),
    "predict": ask("predict", "user", "item"),
    "predict, explain": ask("predict", "user", "item", explain=True),
    "predict, item": ask("predict", "user", "item", method="item"),
    "predict, unified": ask("predict", "user", "item", method="unified"),
    "neighbors": ask("neighbors", "user"),
    "similar": ask("similar", "item"),
    "audience": ask("audience", "item"),
    "a user's ratings": ask("ratings_by", "user"),
    "stats": ask("stats"),
}
FROM_GROUPS = {
    "recommend, item": ask("recommend", "user", method="item"),
    "recommend, unified": ask("recommend", "user", method="unified"),
}
WRITES = {"one write": ask("rate", "user", "item", "value")}


def draw_questions(store: Path, count: int) -> Iterator[Question]:
    """Without end. A user meets another item in each round, so that a write is new."""
    with cairn.open(store, mode="read_only") as opened:
        profiles = draw_profiles(opened, count)
        stats = opened.stats()
    print(f"{stats.ratings:,} ratings, {stats.users:,} users, {stats.items:,} items")
    items, dice = [item for _, item in draw_pairs(profiles)], random.Random(1)
    ratings = list(profiles.values())
    # The command line would split an id at a comma.
    visitors = [{rating.item: rating.value for rating in profile[:VISITOR_RATINGS]
                 if "," not in rating.item} for profile in ratings]
    return (Question(user, dice.choice(items), dice.choice(profile).value,
                     dice.choice(visitors))
            for user, profile in itertools.cycle(profiles.items()))


def time_call(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def for_seconds(seconds: float) -> Iterator[None]:
    """Yields at least once."""
    end = time.perf_counter() + seconds
    yield
    while time.perf_counter() < end:
        yield


def time_warm(client: Client, requests: Iterator[Request], count: int, seconds: float,
              writes: bool) -> list[float]:
    calls = map(client.prepare, requests)
    made = []
    for _, call in zip(for_seconds(seconds / 2), itertools.islice(calls, count)):
        call()
        made.append(call)
    again = calls if writes else itertools.cycle(made)
    return [time_call(call) for _, call in zip(for_seconds(seconds / 2), again)]


def time_cold(connect: Callable[[], Client], requests: Iterator[Request],
              seconds: float) -> list[float]:
    times = []
    for _, request in zip(for_seconds(seconds), requests):
        with contextlib.closing(connect()) as client:
            times.append(time_call(client.prepare(request)))
    return times


def cell(times: list[float], unit: float) -> str:
    tail = sorted(times)[len(times) * 99 // 100]
    mark = "*" if len(times) < FEWEST_FOR_P99 else " "
    return f"{short(statistics.median(times) / unit):>9}{short(tail / unit):>9}{mark}"


def measure(place: Place, features: dict[str, Callable[[Question], Request]],
            questions: Iterator[Question], count: int, seconds: float, writes: bool) -> None:
    """Prints a row for each feature, having spent about `seconds` on each of its cells."""
    drawn = list(itertools.islice(questions, count))

    def requests(name: str) -> Iterator[Request]:
        return map(features[name], questions if writes else itertools.cycle(drawn))

    rows = dict.fromkeys(features, "")
    kinds: list[Callable[[Place, bool], Client]] = [Python, Http, CommandLine]
    for kind in kinds[:-1]:
        # One client for all the features, so that its cache fills.
        with contextlib.closing(kind(place, writes)) as client:
            for name in features:
                rows[name] += cell(time_warm(client, requests(name), count, seconds, writes), 1e-6)
    for name, row in rows.items():
        for kind in kinds:
            row += cell(time_cold(lambda: kind(place, writes), requests(name), seconds), 1e-3)
        peak = CommandLine(place, writes).peak_bytes(next(requests(name)))
        print(f"{name:21}{row}{megabytes(peak):>9}", flush=True)


def compare(place: Place, arguments: argparse.Namespace) -> None:
    live, from_groups, writes = (
        {name: each[name] for name in each if re.search(arguments.only, name)}
        for each in (LIVE, FROM_GROUPS, WRITES))
    columns = ["Python warm, µs", "HTTP warm, µs", "Python cold, ms", "HTTP cold, ms",
               "Command, ms"]
    seconds = arguments.seconds / len(columns) / max(len(live | from_groups | writes), 1)
    questions = draw_questions(place.store, arguments.queries)
    print(f"{'Median, p99':21}{''.join(f'{title:>18} ' for title in columns)}{'its peak':>9}")
    for features in filter(None, (live, from_groups, writes)):
        if features is from_groups:
            with cairn.open(place.store) as store:
                store.precompute(method="item")
        measure(place, features, questions, arguments.queries, seconds, features is writes)
    print(f"* The slowest of fewer than {FEWEST_FOR_P99} calls.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cairn", type=Path, help="BUILD/bin/cairn")
    add("source", type=Path, help="a store that nothing is writing, or a rating file")
    add("--threads", type=int, default=1, help="for the store and the server (1)")
    add("--only", default="", metavar="REGEX", help="the features to time, by their names")
    add("--queries", type=int, default=300, help="users to ask about (300)")
    add("--seconds", type=float, default=30,
        help="for all the timing, apart from the copy and storing item groups (30)")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.queries) < 1:
        parser.error("--threads and --queries must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        place = Place(arguments.cairn.resolve(), Path(scratch) / "store", arguments.threads)
        if cairn.exists(arguments.source):
            shutil.copytree(arguments.source, place.store)
        else:
            cairn.import_files(place.store, arguments.source)
        print(f"{arguments.source}, threads {place.threads}: ", end="")
        compare(place, arguments)


if __name__ == "__main__":
    try:
        main()
    except (cairn.Error, Refused) as error:
        sys.exit(f"interfaces.py: {error}")
