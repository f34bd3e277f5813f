"""Measures buying again, variety and new products on a shop's order lines, split by time.

    shop_quality.py EVENTS.csv PRODUCTS.csv DATE...

EVENTS has user,item,time, and PRODUCTS has item,title,tags. Each DATE starts 28 days of testing.
"""

import collections
import csv
import datetime
import hashlib
import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence

import cairn

Event = tuple[str, str, int]
Wanted = dict[str, set[str]]
GAINS = [1 / math.log2(place + 2) for place in range(10)]


def ndcg(wanted: Wanted, make_list: Callable[[str], Sequence[str]]) -> float:
    return statistics.mean(
        sum(gain for gain, item in zip(GAINS, make_list(user)) if item in items)
        / sum(GAINS[:len(items)]) for user, items in wanted.items())


def by_user(events: Sequence[Event]) -> Wanted:
    items = collections.defaultdict(set)
    for user, item, _ in events:
        items[user].add(item)
    return dict(items)


def open_shop(folder: str, events: Sequence[Event], products: str) -> cairn.Store:
    store = cairn.open(folder, scale="counts")
    batch = cairn.Batch()
    for user, item, time in events:
        batch.add(user, item, 1, time)
    cairn.read_catalog(products, batch)
    store.write(batch)
    return store


def again_and_variety(past: Sequence[Event], future: Sequence[Event], products: str) -> None:
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for user, item, _ in past:
        counts[user][item] += 1
    sales = collections.Counter(item for _, item, _ in past)
    known = [event for event in future if event[0] in counts]
    repeats = by_user([event for event in known if event[1] in counts[event[0]]])
    firsts = by_user([event for event in known if event[1] not in counts[event[0]]])
    with tempfile.TemporaryDirectory() as folder, open_shop(folder, past, products) as store:
        again = ndcg(repeats, lambda user: [p.item for p in store.recommend(user, again=True)])
        own = ndcg(repeats, lambda user: sorted(counts[user], key=lambda i: (-counts[user][i], i)))
        tied = ndcg(repeats, lambda user: sorted(
            counts[user], key=lambda i: (-counts[user][i], -sales[i], i)))
        print(f"  again {again:.4f}; own counts {own:.4f}, or {tied:.4f} with ties by sales")
        for variety in 0, 0.25, 0.5, 1:
            score = ndcg(firsts, lambda u: [p.item for p in store.recommend(u, variety=variety)])
            print(f"  variety {variety}: {score:.4f}")


def new_products(events: Sequence[Event], products: str) -> None:
    items = sorted({item for _, item, _ in events})
    new = [item for item in items if hashlib.sha256(item.encode()).digest()[0] % 10 == 0]
    withheld = set(new)
    kept = [event for event in events if event[1] not in withheld]
    wanted = by_user([event for event in events if event[1] in withheld])
    with tempfile.TemporaryDirectory() as folder, open_shop(folder, kept, products) as store:
        wanted = {user: wanted[user] for user in sorted(wanted)[::4] if store.has_user(user)}
        ranked = ndcg(wanted, lambda user: [p.item for p in store.recommend(user, only=new)])
    chance = statistics.mean(len(own) / len(new) * sum(GAINS) / sum(GAINS[:len(own)])
                             for own in wanted.values())
    print(f"{len(new)} items with no ratings, among themselves: {ranked:.4f}; random {chance:.4f}")


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    with open(sys.argv[1]) as rows:
        events = [(row["user"], row["item"], int(row["time"])) for row in csv.DictReader(rows)]
    print("nDCG@10")
    for date in sys.argv[3:]:
        cut = datetime.datetime.fromisoformat(date + "T00:00+00:00").timestamp()
        print(date)
        again_and_variety([event for event in events if event[2] < cut],
                          [event for event in events if cut <= event[2] < cut + 28 * 86_400],
                          sys.argv[2])
    new_products(events, sys.argv[2])


if __name__ == "__main__":
    main()
