"""The types of the keyword arguments. None leaves an option unset."""

# Generated from the tables in query/rules/. CONTRIBUTING.md says how to change it.

from collections.abc import Callable, Iterable
from typing import Literal, SupportsIndex, TypedDict

__all__ = ["FileFormat", "ListOptions", "OpenOptions", "Rule"]


class Rule(TypedDict, total=False):
    """How an answer is computed."""

    preset: Literal[
        "standard",
        "textbook",
        "untuned",
        "quick",
    ] | None
    method: Literal[
        "user",
        "item",
        "unified",
        "svd",
        "pca",
        "mf",
    ] | None
    similarity: Literal[
        "agreement",
        "pearson",
        "pearson-pairwise",
        "cosine",
        "cosine-full",
        "jaccard",
        "msd",
        "adjusted-cosine",
        "residual",
    ] | None
    k: int | None
    center: Literal[
        "none",
        "mean",
        "zscore",
        "baseline",
    ] | None
    idf: bool | None
    shrink: float | None
    amplify: float | None
    significance: float | None
    negative: bool | None
    vote: bool | None
    clip: bool | None
    blend: float | None
    damping: float | None
    sharpness: float | None
    novelty: float | None
    refit: int | None
    ridge: float | None
    half_life: float | None
    trend: float | None
    window: int | None
    reach: int | None
    backward: float | None
    fade: float | None
    repeat: float | None
    dimensions: int | None
    fill: Literal[
        "row",
        "column",
    ] | None
    reduce: Literal[
        "items",
        "users",
    ] | None
    covariance: Literal[
        "filled",
        "observed",
    ] | None
    project: Literal[
        "filled",
        "observed",
    ] | None
    explain: bool | None
    name_users: bool | None


class ListOptions(Rule, total=False):
    """A rule, and which results a list holds."""

    n: int | None
    offset: int | None
    tag: str | Iterable[str] | None
    filter: str | Iterable[str] | None
    include_rated: bool | None
    exclude: Iterable[str | SupportsIndex] | None
    only: Iterable[str | SupportsIndex] | None
    boost: str | Iterable[str] | None
    pin: Iterable[str | SupportsIndex] | None
    variety: float | None
    cap: str | Iterable[str] | None
    new: int | None
    again: bool | None
    saved: str | None
    where: Callable[[str], object] | None


class OpenOptions(TypedDict, total=False):
    """How a store is opened."""

    mode: Literal[
        "create_if_missing",
        "must_exist",
        "read_only",
    ] | None
    cache_bytes: int | None
    threads: int | None
    durability: Literal[
        "synced",
        "unsynced",
    ] | None
    queue_changes: int | None


class FileFormat(TypedDict, total=False):
    """How a file is read. Whatever is left unset is recognised from its first rows."""

    columns: str | Iterable[str] | None
    separator: str | None
    encoding: str | None
    header: bool | None
    matrix: bool | None
    item_lists: bool | None
    baskets: bool | None
    user: str | None
    keep_ids: bool | None
    skip_missing_ids: bool | None
    missing: Iterable[str | SupportsIndex] | None
    dates: Literal[
        "day-first",
        "month-first",
    ] | None
    decimal_comma: bool | None
    skip_bad: bool | None
    add: bool | None
    weights: dict[str, int] | None
    count_again: bool | None
    tag_separator: str | None
    dry_run: bool | None
    progress: Callable[[int, float | None], object] | None


class ImportOptions(OpenOptions, FileFormat, total=False):
    pass
