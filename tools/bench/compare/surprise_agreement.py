#!/usr/bin/env python3
"""Checks that Cairn's textbook estimates are those of Surprise, which must be installed.

Both files are CSV with a header, then user, item and rating in the first three columns.
"""

import argparse
import csv
import importlib
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

K = 40
TOLERANCE = 1e-5
# Similarities this close may be equal on paper, and rounding decides which is the greater.
TIE = 1e-9


@dataclass(frozen=True)
class Pairing:
    """One rule, as each side names it."""

    algorithm: str
    surprise_similarity: str
    similarity: str
    center: str


PAIRINGS = (
    Pairing("KNNWithMeans", "pearson", "pearson-pairwise", "mean"),
    Pairing("KNNBasic", "cosine", "cosine", "none"),
    Pairing("KNNBasic", "msd", "msd", "none"),
)


@dataclass
class Tally:
    compared: int = 0
    without_peers: int = 0
    tied: int = 0
    wrong: int = 0
    largest_difference: float = 0.0


def read_rows(path: Path) -> list[tuple[str, str, float]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [(row[0], row[1], float(row[2])) for row in list(csv.reader(file))[1:]]


def run_cairn(binary: Path, *arguments: object) -> list[dict[str, Any]]:
    command = [str(word) for word in (binary, *arguments, "--json")]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def load_trainset(surprise: Any, path: Path) -> Any:
    rows = read_rows(path)
    values = [value for _, _, value in rows]
    dataset = surprise.Dataset(surprise.Reader(rating_scale=(min(values), max(values))))
    return dataset.construct_trainset([(*row, None) for row in rows])


def peer_similarities(model: Any, user: str, item: str) -> list[float]:
    """Of the item's raters who are like the user, greatest first."""
    trainset = model.trainset
    try:
        similarities = model.sim[trainset.to_inner_uid(user)]
        raters = [rater for rater, _ in trainset.ir[trainset.to_inner_iid(item)]]
    except ValueError:  # The user or the item is unknown.
        return []
    return sorted((value for value in similarities[raters].tolist() if value > TIE), reverse=True)


def compare(model: Any, estimates: list[dict[str, Any]]) -> Tally:
    tally = Tally()
    for estimate in estimates:
        user, item = estimate["user"], estimate["item"]
        peers = peer_similarities(model, user, item)
        if not peers:
            tally.without_peers += 1
        elif len(peers) > K and peers[K - 1] - peers[K] < TIE:
            tally.tied += 1
        else:
            difference = abs(model.predict(user, item).est - estimate["value"])
            tally.compared += 1
            tally.wrong += not difference <= TOLERANCE
            tally.largest_difference = max(tally.largest_difference, difference)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cairn", type=Path, help="the cairn binary")
    parser.add_argument("train", type=Path, help="the ratings to learn from")
    parser.add_argument("test", type=Path, help="the ratings to estimate")
    arguments = parser.parse_args()
    try:
        surprise = importlib.import_module("surprise")
    except ImportError:
        parser.error("this Python cannot import Surprise (the package scikit-surprise)")

    binary = arguments.cairn.resolve()
    trainset = load_trainset(surprise, arguments.train)
    agreed = True
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store"
        run_cairn(binary, "import", store, arguments.train)
        for pairing in PAIRINGS:
            estimates = run_cairn(
                binary, "predict", store, "--pairs", arguments.test, "--preset", "textbook",
                "--similarity", pairing.similarity, "--center", pairing.center, "--clip")
            model = getattr(surprise, pairing.algorithm)(
                k=K, sim_options={"name": pairing.surprise_similarity}, verbose=False)
            tally = compare(model.fit(trainset), estimates)
            print(f"{pairing.algorithm} {pairing.surprise_similarity}: {tally.compared} compared, "
                  f"{tally.wrong} differ, largest difference {tally.largest_difference:.1e}; "
                  f"left out {tally.without_peers} without peers, {tally.tied} tied at rank {K}")
            agreed = agreed and tally.compared > 0 and tally.wrong == 0
    return 0 if agreed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
