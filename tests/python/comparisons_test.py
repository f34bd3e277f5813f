"""The scripts of tools/bench/compare run, with whichever peers are installed."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import cairn

SCRIPTS = Path(__file__).parents[2] / "tools" / "bench" / "compare"


def run(script: str, *arguments: object) -> str:
    command = [sys.executable, "-B", SCRIPTS / script, *arguments]
    return subprocess.check_output(list(map(str, command)), text=True)


@pytest.fixture
def rating_file(tmp_path: Path) -> Path:
    dice = random.Random(1)
    rows = [f"user {user}\t-film/{item}\t{dice.randint(1, 5)}\n"
            for user in range(40) for item in dice.sample(range(30), 12)]
    file = tmp_path / "ratings.tsv"
    file.write_text("".join(["user\titem\trating\n", *rows]))
    return file


def test_peers_prints_every_work(rating_file: Path) -> None:
    table = run("peers.py", rating_file, "--rounds", 1, "--queries", 5)
    assert "480 ratings" in table
    for work in "by similar users", "100 item peers", "of a batch", "Peak memory", "New rating":
        assert work in table


def test_interfaces_leaves_a_store_as_it_was(rating_file: Path, tmp_path: Path) -> None:
    store = tmp_path / "store"
    cairn.import_files(store, rating_file)
    before = {file: file.read_bytes() for file in store.rglob("*") if file.is_file()}
    table = run("interfaces.py", os.environ["CAIRN_BINARY"], store, "--seconds", 0)
    for feature in "a profile", "audience", "recommend, unified", "one write":
        assert feature in table
    assert {file: file.read_bytes() for file in store.rglob("*") if file.is_file()} == before
