"""Results, as named tuples."""

# Generated from tools/wire/results.hpp. CONTRIBUTING.md says how to change it.

from pathlib import Path
from typing import Literal, NamedTuple

from ._native import Scale
from ._options import Rule

__all__ = [
    "Accuracy",
    "AtK",
    "Case",
    "CatalogEntry",
    "CatalogPage",
    "Covariances",
    "Entity",
    "Estimate",
    "Explanation",
    "FileSummary",
    "ImportSummary",
    "IngestSummary",
    "Level",
    "LoadSummary",
    "Loss",
    "ModelSummary",
    "Neighbor",
    "Outcome",
    "Part",
    "Pick",
    "Position",
    "Prospect",
    "Rating",
    "RatingsPage",
    "RepairReport",
    "Scorecard",
    "Settings",
    "Stats",
    "Terms",
    "Trace",
    "Trial",
    "Verification",
]

Source = Literal["neighbors", "popular", "baseline", "content", "pinned", "history"]


class Part(NamedTuple):
    """What one item, one user or one boost contributed to a result."""

    id: str
    is_user: bool
    amount: float
    is_boost: bool
    rating: float | None


class Explanation(NamedTuple):
    """A result's largest contributions. With the remainder they add up to its score."""

    parts: list[Part]
    remainder: float


class Pick(NamedTuple):
    """An item in a list. `lag` counts the ratings changed since its model was computed."""

    item: str
    score: float
    source: Source
    lag: int | None
    because: Explanation | None


class Prospect(NamedTuple):
    """A user who is likely to want an item."""

    user: str
    score: float
    source: Source
    lag: int | None
    because: Explanation | None


class Neighbor(NamedTuple):
    """A similar user or item, and how many ratings the two have in common."""

    id: str
    similarity: float
    common: int
    lag: int | None
    because: Explanation | None
    source: Source


class Estimate(NamedTuple):
    """An estimated rating, and how many peers are behind it."""

    value: float
    neighbors: int
    source: Source
    lag: int | None
    because: Explanation | None


class Terms(NamedTuple):
    """X is the value of the user who asks, and Y is the entity's."""

    xy: float
    x: float
    y: float
    xx: float
    yy: float


class Entity(NamedTuple):
    """One value of one item, and how many users gave it."""

    item: str
    terms: Terms
    cases: int
    initial: bool


class Case(NamedTuple):
    """A user whom the query reached. `entities` are positions in Trace.entities."""

    neighbor: Neighbor
    sums: Terms
    entities: list[int]


class Trace(NamedTuple):
    """The stages by which a query found its neighbours."""

    entities: list[Entity]
    cases: list[Case]


class Rating(NamedTuple):
    """A rating as it was given. `time` is in epoch seconds."""

    user: str
    item: str
    value: float
    time: int | None


class Position(NamedTuple):
    """How far an input has been applied."""

    offset: int
    fingerprint: bytes


class CatalogEntry(NamedTuple):
    """What the store knows of an item, apart from its ratings."""

    item: str
    title: str
    tags: list[str]
    hidden: bool
    fields: dict[str, float | str]


class CatalogPage(NamedTuple):
    """A part of the catalogue. `next` is the `after` of the following page, if any."""

    entries: list[CatalogEntry]
    total: int
    next: str | None


class RatingsPage(NamedTuple):
    """Some of a user's or an item's ratings. `next` is the `after` of the following page."""

    entries: list[Rating]
    total: int
    next: str | None


class Level(NamedTuple):
    """How many ratings have one value."""

    value: float
    ratings: int


class Stats(NamedTuple):
    """`head_items` together hold half of the ratings, and `lone_items` have one each."""

    users: int
    items: int
    ratings: int
    entities: int
    histogram: list[Level]
    head_items: int
    lone_items: int
    disk_bytes: int
    cache_bytes: int


class ModelSummary(NamedTuple):
    """The size of a stored model."""

    groups: int
    dimensions: int
    bytes: int


class Covariances(NamedTuple):
    """The matrix whose eigenvectors svd or pca takes."""

    ids: list[str]
    values: list[list[float]]


class FileSummary(NamedTuple):
    """How a file was read. `faults` describes the first of the `bad` rows."""

    name: str
    columns: list[str]
    header: list[str]
    rows: int
    skipped: int
    held_back: bool
    bad: int
    faults: list[str]
    title_rows: int
    matrix: bool
    first_time: int | None
    last_time: int | None
    counted_before: int


class LoadSummary(NamedTuple):
    """`outdated` rows lost to a rating with a later time."""

    rows: int
    added: int
    replaced: int
    outdated: int


class ImportSummary(NamedTuple):
    """What an import read and stored."""

    files: list[FileSummary]
    load: LoadSummary
    scale: Scale
    scale_inferred: bool
    users: int
    items: int


class IngestSummary(NamedTuple):
    """`durable` rows of the input are on disk, `resumed` of them from earlier runs."""

    file: FileSummary
    durable: int
    resumed: int
    completed_row: bool
    stopped: bool


class Verification(NamedTuple):
    """What a check of the store found."""

    sound: bool
    ratings: int
    faults: list[str]


class Loss(NamedTuple):
    """How many of a user's ratings could not be recovered."""

    user: str
    ratings: int


class RepairReport(NamedTuple):
    """`damaged_files` is the folder that keeps the files as they were."""

    complete: bool
    ratings: int
    ratings_before: int | None
    lost_commits: int
    lost: list[Loss]
    rebuilt_users: list[str]
    placeholders: list[str]
    notes: list[str]
    damaged_files: Path


class Accuracy(NamedTuple):
    """A figure is None if there was nothing to measure it on."""

    rmse: float | None
    mae: float | None
    ndcg: float | None
    precision: float | None
    recall: float | None
    coverage: float | None
    popular_share: float | None


class Scorecard(NamedTuple):
    """One method's accuracy on all new items, on the popular ones, on the rest, and so on."""

    name: str
    all: Accuracy
    head: Accuracy
    tail: Accuracy
    repeated: Accuracy
    next: Accuracy


class AtK(NamedTuple):
    """The accuracy with k peers."""

    k: int
    accuracy: Accuracy


class Settings(NamedTuple):
    """The saved rules for lists, for rating estimates and for `next`."""

    lists: Rule | None
    ratings: Rule | None
    next: Rule | None


class Trial(NamedTuple):
    """`score` is nDCG for lists, and RMSE for ratings."""

    rule: Rule
    score: float
    seconds: float


class Outcome(NamedTuple):
    """The scores are from a second split, which the search never saw."""

    trials: list[Trial]
    best: Rule
    current_score: float | None
    best_score: float | None
    improved: bool
    current_seconds: float | None
    best_seconds: float | None
