"""Threads, callbacks, signals, forks and exit."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cairn

PATIENCE = 120  # Seconds. Only a failing test waits that long.


@pytest.fixture(autouse=True)
def ctrl_c_raises() -> Iterator[None]:
    """A process that was started in the background would ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def pipe(tmp_path: Path) -> Iterator[Path]:
    """Gives one row, and then stays open and silent."""
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "pipe").open("r+b", buffering=0) as writer:
        writer.write(b"user,item,rating\nann,Up,4\n")
        yield tmp_path / "pipe"


@pytest.mark.parametrize("job", [
    lambda store, callback: store.recommend(1, where=callback),
    lambda store, callback: store.recommend_all(where=callback),
    lambda store, callback: store.similar_all(callback),
    lambda store, callback: store.all_ratings(callback),
    lambda store, callback: store.precompute(method="user", progress=callback),
    lambda store, callback: store.precompute(method="mf", progress=callback),
    lambda store, callback: store.evaluate(progress=callback),
    lambda store, callback: store.tune(progress=callback),
])
def test_an_exception_in_a_callback_propagates(crowd: cairn.Store, job: Any) -> None:
    fault = cairn.InvalidInputError("from the callback")

    def fail(*_: object) -> None:
        raise fault

    with pytest.raises(cairn.InvalidInputError) as raised:
        job(crowd, fail)
    assert raised.value is fault
    assert len(crowd.recommend(1)) == 10


def test_a_callback_may_use_the_store(crowd: cairn.Store) -> None:
    def liked(item: str) -> bool:
        return crowd.predict(1, item).value > 4

    expected = [pick for pick in crowd.recommend(1, n=60) if liked(pick.item)][:3]
    assert crowd.recommend(1, n=3, where=liked) == expected != []
    crowd.similar_all(lambda item, _: crowd.rate("critic", item, 3))
    assert len(crowd.ratings_by("critic")) == 60
    with pytest.raises(cairn.InvalidInputError, match="a callback cannot"):
        crowd.all_ratings(lambda *_: crowd.compact())


def test_a_callback_may_close_the_store(crowd: cairn.Store, tmp_path: Path) -> None:
    def close_and_accept(_: str) -> bool:
        crowd.close()
        return True

    assert len(crowd.recommend_all(where=close_and_accept)["item"]) == 3000
    with cairn.open(tmp_path / "crowd") as again:
        assert crowd.closed and again.has_user(1)


def test_close_waits_for_other_threads(crowd: cairn.Store, tmp_path: Path) -> None:
    inside = threading.Event()

    def until_closing(_: str) -> bool:
        inside.set()
        while not crowd.closed:
            os.sched_yield()
        return True

    with ThreadPoolExecutor() as pool:
        picks = pool.submit(lambda: crowd.recommend(1, where=until_closing))
        assert inside.wait(PATIENCE)
        crowd.close()
        with cairn.open(tmp_path / "crowd") as again:
            assert picks.result() == again.recommend(1)


def test_close_amid_writers_loses_nothing(empty: cairn.Store, tmp_path: Path) -> None:
    busy = threading.Barrier(5)

    def write_until_closed(user: int) -> int:
        written = 0
        with pytest.raises(cairn.ClosedError):
            while True:
                empty.rate(user, written, 3)
                written += 1
                if written == 5:
                    busy.wait(PATIENCE)
        return written

    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(write_until_closed, range(4))
        busy.wait(PATIENCE)
        empty.close()
    with cairn.open(tmp_path / "empty") as again:
        assert again.stats().ratings == sum(counts)


def lets_another_thread_run(call: Callable[[], object]) -> bool:
    """With switching off, only a call that releases the GIL does."""
    ticks = 0
    done = threading.Event()

    def tick() -> None:
        nonlocal ticks
        while not done.wait(0.0001):
            ticks += 1

    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    with ThreadPoolExecutor() as pool:
        pool.submit(tick)
        try:
            before = ticks
            for _ in range(50):
                call()
                # More ticks than the brief releases around the work could let in.
                if ticks - before > 10:
                    return True
                before = ticks
            return False
        finally:
            done.set()
            sys.setswitchinterval(interval)


def test_bulk_calls_release_the_gil(crowd: cairn.Store) -> None:
    rows = np.arange(50_000)
    users, items, values = rows % 997, rows % 61, rows % 5 + 1
    assert not lets_another_thread_run(lambda: sum(range(100_000)))
    assert lets_another_thread_run(lambda: crowd.load(users, items, values))
    assert lets_another_thread_run(lambda: crowd.predict_many(users, items))
    assert lets_another_thread_run(lambda: crowd.neighbors_all())


def test_ctrl_c_interrupts_a_job_that_has_no_callback(crowd: cairn.Store) -> None:
    def interrupt_once_inside() -> None:
        # With switching off, this runs only once tune() has released the GIL.
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    started = threading.Event()
    crowd.save_settings(ratings={"k": 1})
    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    threading.Thread(target=interrupt_once_inside).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            started.set()
            crowd.tune(PATIENCE)
    finally:
        sys.setswitchinterval(interval)
    # A search that ran to its end would have replaced so poor a rule.
    assert crowd.settings().ratings == {"k": 1}


def test_ctrl_c_interrupts_a_wait_on_a_pipe(empty: cairn.Store, pipe: Path) -> None:
    with pytest.raises(KeyboardInterrupt):
        empty.ingest(pipe, on_durable=lambda _: os.kill(os.getpid(), signal.SIGINT))
    assert empty.has_user("ann")


def test_an_event_stops_an_ingest(empty: cairn.Store, pipe: Path) -> None:
    stop = threading.Event()
    summary = empty.ingest(pipe, on_durable=lambda _: stop.set(), stop=stop)
    assert summary.stopped and summary.durable == 1


def test_close_stops_an_ingest(empty: cairn.Store, pipe: Path) -> None:
    durable = threading.Event()
    with ThreadPoolExecutor() as pool:
        summary = pool.submit(lambda: empty.ingest(pipe, on_durable=lambda _: durable.set()))
        assert durable.wait(PATIENCE)
        empty.close()
        assert summary.result().stopped


def output_of(script: str, store: Path) -> str:
    command = [sys.executable, "-W", "ignore", "-c", script, str(store)]
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, timeout=PATIENCE)


def test_a_forked_child_must_open_the_store_again(tmp_path: Path) -> None:
    assert output_of("""
import cairn, os, sys
store = cairn.open(sys.argv[1], "1:5")
store.rate("ann", "Up", 4)
if os.fork() == 0:
    try:
        store.rate("bob", "Up", 4)
    except cairn.ClosedError as error:
        print("forked" in str(error), flush=True)
    del store
    print(cairn.open(sys.argv[1], mode="read_only").has_user("ann"), flush=True)
    os._exit(0)
print(os.wait()[1], store.unrate("ann", "Up"))
""", tmp_path / "s") == "True\nTrue\n0 True\n"


def test_exit_with_daemon_threads_in_calls(crowd: cairn.Store, tmp_path: Path) -> None:
    crowd.close()
    assert output_of("""
import cairn, sys, threading
store = cairn.open(sys.argv[1])
busy = threading.Barrier(3)
def ask(where):
    busy.wait()
    while True:
        store.recommend(1, where=where)
for where in (None, bool):
    threading.Thread(target=ask, args=[where], daemon=True).start()
busy.wait()
print(len(store.neighbors(1)), "numpy" in sys.modules)
""", tmp_path / "crowd") == "10 False\n"
