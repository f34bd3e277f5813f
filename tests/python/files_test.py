"""Import, ingest and export."""

from pathlib import Path
from typing import Any

import pytest

import cairn


def written(folder: Path, text: str, encoding: str = "utf-8") -> Path:
    file = folder / "rows.txt"
    file.write_text(text, encoding)
    return file


def test_an_export_imports_into_a_new_store(crowd: cairn.Store, tmp_path: Path) -> None:
    crowd.export(tmp_path / "all.csv")
    summary = cairn.import_files(tmp_path / "copy", tmp_path / "all.csv", threads=1)
    assert (summary.scale, summary.scale_inferred) == (cairn.Scale("1:5"), True)
    assert summary.load.added == summary.files[0].rows == 4500
    assert summary.files[0].columns == ["user", "item", "rating", "time"]
    with cairn.open(tmp_path / "copy") as copy:
        assert copy.ratings_of(5) == crowd.ratings_of(5)


def test_export_of_one_user_or_item(films: cairn.Store, tmp_path: Path) -> None:
    films.export(tmp_path / "out.csv", user="ann")
    assert cairn.read_ratings(tmp_path / "out.csv")["item"].tolist() == ["Alien", "Up"]
    films.export(tmp_path / "out.csv", item="Heat")
    assert cairn.read_ratings(tmp_path / "out.csv")["value"].tolist() == [4, 5]


def test_a_full_disk_fails_an_export(films: cairn.Store) -> None:
    with pytest.raises(cairn.IoError):
        films.export("/dev/full")


def test_format_options(empty: cairn.Store, tmp_path: Path) -> None:
    file = written(tmp_path, "Léon;ann;4,0;02/01/1970\nUp;ann;99;\nUp;bob;7;\n", "latin1")
    summary = empty.import_files(
        [file], columns=["item", "user", "rating", "time"], separator=";", header=False,
        encoding="latin1", missing=[99], dates="day-first", decimal_comma=True, skip_bad=True)
    assert (summary.files[0].skipped, summary.files[0].bad) == (1, 1)
    assert empty.ratings_by("ann") == [cairn.Rating("ann", "Léon", 4, 86400)]


def test_an_event_log(tmp_path: Path) -> None:
    file = written(tmp_path, "user,item,event\nann,Up,view\nann,Up,buy\n")
    cairn.import_files(tmp_path / "s", file, weights={"view": 1, "buy": 5})
    with cairn.open(tmp_path / "s") as store:
        assert store.ratings_by("ann")[0].value == 6


def test_a_refused_import_stores_nothing(empty: Any, tmp_path: Path) -> None:
    file = written(tmp_path, "user,item,rating\nann,Up,4\nbob,Up,9\n")
    with pytest.raises(cairn.InvalidInputError, match="rows.txt.*3"):
        empty.import_files(file)
    with pytest.raises(TypeError, match="unexpected keyword argument 'sep'"):
        empty.import_files(file, sep=",")
    assert empty.stats().ratings == 0


def test_progress_can_stop_an_import(empty: cairn.Store, tmp_path: Path) -> None:
    file = written(tmp_path, "".join(f"{row},{row % 9},3\n" for row in range(200_000)))
    with pytest.raises(ZeroDivisionError):
        empty.import_files(file, progress=lambda rows, share: rows / 0)
    assert empty.stats().ratings == 0


def test_ingest_resumes(empty: cairn.Store, tmp_path: Path) -> None:
    rows = "ann,Up,4\nbob,Up,3\n"
    durable: list[int] = []
    empty.ingest(written(tmp_path, rows), source="log", batch_rows=1, on_durable=durable.append)
    assert durable == [1, 2]
    summary = empty.ingest(written(tmp_path, rows + "cat,Up,2\n"), source="log")
    assert summary[1:] == (3, 2, False, False) and empty.stats().ratings == 3


def test_read_catalog(empty: cairn.Store, tmp_path: Path) -> None:
    batch = cairn.Batch()
    assert cairn.read_catalog(written(tmp_path, "item,title,tags\n1,Up,a|b\n"), batch).rows == 1
    empty.write(batch)
    assert empty.catalog_entry(1) == cairn.CatalogEntry("1", "Up", ["a", "b"], False, {})
