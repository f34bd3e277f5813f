"""Times what should cost only what it touches: catalogue changes, filters, pages and large bodies.

    catalog_costs.py build/bin/cairn FOLDER [ROW...]

The first run fills FOLDER with generated stores, which later runs use again.
"""

import concurrent.futures
import contextlib
import http.client
import itertools
import json
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cairn

RATED_ITEMS = 200_000
USERS = 50_000
RATERS_OF_HIT = 500_000


def run(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True, capture_output=True)


def prepare(binary: str, folder: Path) -> None:
    dice = random.Random(1)
    folder.mkdir(parents=True)
    with open(folder / "ratings.csv", "w") as rows:
        rows.write("user,item\n")
        for item in range(RATED_ITEMS):
            rows.write(f"u{dice.randrange(USERS)},i{item}\n")
        for user in range(USERS):
            for _ in range(16):
                rows.write(f"u{user},i{int(RATED_ITEMS ** dice.random())}\n")
    for name, entries in ("large", 1_000_000), ("small", RATED_ITEMS):
        with open(folder / "items.csv", "w") as rows:
            rows.write("item,title,tags,price,stock\n")
            for item in range(entries):
                rows.write(f"i{item},Product w{dice.randrange(5000)} w{dice.randrange(5000)},"
                           f"d{dice.randrange(20)}|t{item % 2000},{dice.randrange(10_000) / 100},"
                           f"{dice.randrange(5)}\n")
        run(binary, "import", folder / name, folder / "ratings.csv")
        run(binary, "catalog", folder / name, folder / "items.csv")
    hit = "".join(f"customer{user * 7919 % RATERS_OF_HIT},hit\n" for user in range(RATERS_OF_HIT))
    (folder / "ratings.csv").write_text("user,item\n" + hit)
    run(binary, "import", folder / "hit", folder / "ratings.csv")


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


class Server:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stderr is not None
        self.process = process
        self.port = int(process.stderr.readline().rsplit(":", 1)[1])

    def call(self, method: str, path: str, body: bytes | None = None) -> int:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            answer = connection.getresponse()
            answer.read()
            return answer.status

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) // 1024


@contextlib.contextmanager
def serving(binary: str, store: Path, *flags: str) -> Iterator[Server]:
    command = [binary, "serve", str(store), "--listen", "127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def changes(binary: str, folder: Path) -> None:
    with cairn.open(folder / "large") as store:
        def tagged() -> object:
            return store.recommend("u1", tag="d1")

        print(f"the first tagged list: {milliseconds(tagged):.0f} ms")
        writes: dict[str, Callable[[str], object]] = {
            "a title": lambda mark: store.describe("i7", mark, ["d1"]),
            "a hide": store.hide,
            "a one-row load": lambda mark: store.load(["u2"], [mark]),
        }
        for name, write in writes.items():
            times = []
            for _ in range(3):
                write(str(time.time()))
                times.append(milliseconds(tagged))
            print(f"a tagged list after {name}: {statistics.median(times):.2f} ms")


def mean_times(store: cairn.Store, kinds: dict[str, Callable[[int], dict[str, Any]]]) -> None:
    totals = dict.fromkeys(kinds, 0.0)
    rounds = 3000
    for turn, (number, name) in enumerate(itertools.product(range(2 * rounds), kinds)):
        options = kinds[name](number)
        # The first half of the rounds only fills the cache.
        user = f"u{turn % rounds}"
        taken = milliseconds(lambda: store.recommend(user, **options))
        totals[name] += taken if number >= rounds else 0
    for name, total in totals.items():
        print(f"{name}: {total / rounds:.3f} ms")


def only(binary: str, folder: Path) -> None:
    with cairn.open(folder / "small") as store:
        three = ["i150000", "i160000", "i170000"]
        times = {name: statistics.median(
            milliseconds(lambda: store.recommend(f"u{user % 20}", only=ids))
            for user in range(100)) for name, ids in (("no filter", None), ("only", three)) * 2}
        print(", ".join(f"{name}: {taken:.3f} ms" for name, taken in times.items()))


def conditions(binary: str, folder: Path) -> None:
    with cairn.open(folder / "large") as store:
        stop = threading.Event()
        written = 0

        def change() -> None:
            nonlocal written
            while not stop.wait(max(0, start + written / 100 - time.perf_counter())):
                store.describe(f"i{random.randrange(1_000_000)}",
                               fields={"price": random.randrange(100), "stock": written % 5})
                written += 1

        store.recommend("u1", filter=["tag=d1", "price<1", "stock>0"])
        start = time.perf_counter()
        writer = threading.Thread(target=change)
        writer.start()
        mean_times(store, {
            "plain": lambda n: {},
            "three conditions that 2% meet": lambda n: {
                "filter": [f"tag=d{n % 20}", f"price<{45 + n % 11}", "stock>0"]},
            "three conditions that 0.2% meet": lambda n: {
                "filter": [f"tag=d{n % 20}", "price<5", "stock>0"]},
        })
        stop.set()
        writer.join()
        print(f"{written / (time.perf_counter() - start):.0f} changes a second, "
              f"{store.stats().cache_bytes >> 20} MB cached")


def tags(binary: str, folder: Path) -> None:
    with serving(binary, folder / "small", "--cache-mb", "16") as server:
        taken = milliseconds(lambda: [
            server.call("GET", f"/v1/users/u1/recommendations?tag=t{tag}") for tag in range(2000)])
        print(f"2,000 tags: {taken / 1000:.1f} s, and at most {server.peak_megabytes()} MB")


def pages(binary: str, folder: Path) -> None:
    for store, path in ("large", "/v1/catalog?n=10"), ("hit", "/v1/items/hit/ratings?n=10"):
        with serving(binary, folder / store) as server:
            first, later = (milliseconds(lambda: server.call("GET", f"{path}&offset={offset}"))
                            for offset in (0, 10))
            print(f"{path}: {first:.1f} ms cold, then {later:.1f} ms")


def bodies(binary: str, folder: Path) -> None:
    body = json.dumps([{"user": f"u{row % 9000}", "item": f"i{row % 997}", "rating": 4}
                       for row in range(75_000)]).encode()
    store = folder / f"bodies-{time.time()}"
    run(binary, "init", store, "--scale", "1:5")
    with serving(binary, store) as server, concurrent.futures.ThreadPoolExecutor(64) as pool:
        start = time.perf_counter()
        writes = [pool.submit(server.call, "POST", "/v1/ratings", body) for _ in range(64)]
        queries = []
        while not all(write.done() for write in writes):
            queries.append(server.call("GET", "/v1/users/u1/recommendations"))
            time.sleep(0.01)
        print(f"64 bodies of {len(body) / 1e6:.1f} MB: {time.perf_counter() - start:.1f} s, "
              f"at most {server.peak_megabytes()} MB, "
              f"{sum(write.result() != 200 for write in writes)} refused; "
              f"{sum(status != 200 for status in queries)} of {len(queries)} queries refused")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    binary, folder = sys.argv[1], Path(sys.argv[2])
    if not folder.exists():
        prepare(binary, folder)
    for row in changes, only, conditions, tags, pages, bodies:
        if len(sys.argv) == 3 or row.__name__ in sys.argv[3:]:
            row(binary, folder)


if __name__ == "__main__":
    main()
