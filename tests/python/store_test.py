"""Opening, writing, errors and upkeep."""

import datetime
import pickle
from pathlib import Path
from typing import Any

import pytest

import cairn


def test_a_write_outlasts_the_store_object(tmp_path: Path) -> None:
    assert not cairn.exists(tmp_path / "s")
    with cairn.open(tmp_path / "s", cairn.Scale.interval(1, 5), durability="unsynced",
                    cache_bytes=1 << 33, threads=1, queue_changes=10) as store:
        store.rate("zoë", "Alien", 5, 1700000000)
    assert store.closed and cairn.exists(tmp_path / "s")
    with cairn.Store.open(str(tmp_path / "s"), mode="must_exist") as again:
        assert again.ratings_by("zoë") == [cairn.Rating("zoë", "Alien", 5, 1700000000)]
        assert again.scale() == cairn.Scale("1:5")


def test_use_after_close_is_refused(films: cairn.Store) -> None:
    films.close()
    films.close()
    for call in (films.stats, films.__enter__, films.compact, films.catalog):
        with pytest.raises(cairn.ClosedError, match="the store is closed"):
            call()


def test_each_kind_of_error_has_its_class(films: cairn.Store, tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="off the scale") as invalid:
        films.rate("ann", "Heat", 9)
    assert invalid.type is cairn.InvalidInputError
    with pytest.raises(FileNotFoundError) as absent:
        cairn.open(tmp_path / "none", mode="must_exist")
    assert isinstance(absent.value, cairn.NoStoreError)
    with pytest.raises(cairn.InUseError):
        cairn.open(tmp_path / "films")
    with cairn.open(tmp_path / "films", mode="read_only") as reader:
        with pytest.raises(cairn.ReadOnlyError):
            reader.rate("ann", "Heat", 3)
    with pytest.raises(cairn.IoError, match="No such file"):
        films.export(tmp_path / "none" / "out.csv")
    assert str(pickle.loads(pickle.dumps(absent.value))) == str(absent.value)


def test_damage_is_raised_found_and_repaired(films: cairn.Store, tmp_path: Path) -> None:
    films.compact()
    films.close()
    folder = tmp_path / "films"
    (current,) = folder.rglob("CURRENT")
    current.write_text("nonsense")
    with pytest.raises(cairn.DamagedError):
        cairn.open(folder)
    assert not cairn.verify(folder).sound
    report = cairn.repair(folder)
    assert report.ratings == 8 and report.damaged_files.is_dir()
    assert cairn.verify(folder) == cairn.Verification(True, 8, [])


@pytest.mark.parametrize("options, error, cause", [
    ({"mode": "append"}, cairn.InvalidInputError, "mode: expected create_if_missing"),
    ({"threads": -1}, cairn.InvalidInputError, "threads: expected a whole number from 0"),
    ({"cache_bytes": "1G"}, TypeError, "cache_bytes must be an int"),
    ({"scale": (1, 5)}, TypeError, "scale must be a Scale or a str"),
    ({"colour": 1}, TypeError, "unexpected keyword argument 'colour'"),
])
def test_bad_open_options(tmp_path: Path, options: Any, error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        cairn.open(tmp_path / "s", options.pop("scale", "1:5"), **options)
    assert not (tmp_path / "s").exists()


def test_an_integer_id_is_its_decimal_string(empty: cairn.Store) -> None:
    empty.rate(7, -3, 5)
    empty.rate("007", 10**30, 4)
    assert [rating.item for rating in empty.ratings_by("7")] == ["-3"]
    assert [rating.user for rating in empty.ratings_of(str(10**30))] == ["007"]


@pytest.mark.parametrize("user", [7.0, True, None, float("nan"), b"ann", "", "\ud800"])
def test_other_ids_are_refused(empty: cairn.Store, user: Any) -> None:
    with pytest.raises(cairn.InvalidInputError, match="the user id"):
        empty.rate(user, "Alien", 5)
    assert empty.stats().ratings == 0


def test_only_a_unary_rating_needs_no_value(empty: cairn.Store) -> None:
    with pytest.raises(cairn.InvalidInputError, match="the rating is missing"):
        empty.rate("ann", "Alien")
    empty.rescale("unary")
    empty.rate("ann", "Alien")
    assert empty.ratings_by("ann")[0].value == 1


@pytest.mark.parametrize("time", [
    86400, 86400.9, datetime.date(1970, 1, 2), datetime.datetime(1970, 1, 2),
    datetime.datetime(1970, 1, 2, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=1)))])
def test_times(empty: cairn.Store, time: Any) -> None:
    empty.rate("ann", "Alien", 5, time)
    assert empty.ratings_by("ann")[0].time == 86400


@pytest.mark.parametrize("time", ["yesterday", True, 10**15, 10**400, float("inf")], ids=type)
def test_bad_times(empty: cairn.Store, time: Any) -> None:
    with pytest.raises(cairn.InvalidInputError, match="the time"):
        empty.rate("ann", "Alien", 5, time)


def test_labels_are_values(tmp_path: Path) -> None:
    with cairn.open(tmp_path / "s", cairn.Scale.ordinal(["poor", "fair", "good"])) as store:
        store.rate("ann", "a", "good")
        store.write(cairn.Batch().rate("ann", "b", "poor"))
        store.load(["ann"], ["c"], ["fair"])
        assert [rating.value for rating in store.ratings_by("ann")] == [3, 1, 2]
        assert store.neighbors({"a": "good"}) == store.neighbors({"a": 3}) != []
        with pytest.raises(cairn.InvalidInputError, match="not a label"):
            store.rate("ann", "d", "superb")


def test_scales() -> None:
    scale = cairn.Scale("ordinal:poor,good")
    assert (scale.kind, scale.levels, scale.low, scale.high, scale.step) == ("ordinal", 2, 1, 2, 1)
    assert (scale.label_of(1.8), scale.value_of_label("poor"), scale.level_of(3)) == (
        "good", 1, None)
    assert {scale} == {pickle.loads(pickle.dumps(scale))}
    assert scale != cairn.Scale.binary() and scale != str(scale)
    assert repr(cairn.Scale.continuous(-1, 1, 0.5)) == "Scale('continuous:-1:1:0.5')"


def test_a_batch_is_all_or_none(films: cairn.Store) -> None:
    bad = cairn.Batch().rate("dan", "Up", 4).set_position("log", 1).rate("dan", "Heat", 6)
    for call in (films.check, films.write):
        with pytest.raises(cairn.InvalidInputError):
            call(bad)
    assert not films.has_user("dan") and films.position("log") is None

    good = cairn.Batch().rate("dan", "Up", 4).put("dan", "Heat", 2).unrate("dan", "Jaws")
    assert films.write(good.set_position("log", 2, b"\xff").set_stamp(50)) == 2
    assert [rating.time for rating in films.ratings_by("dan")] == [None, 50]
    assert films.position("log") == cairn.Position(2, b"\xff")


def test_a_keyed_write_counts_once(tmp_path: Path) -> None:
    with cairn.open(tmp_path / "s", "counts") as store:
        for _ in range(2):
            assert store.write(cairn.Batch().add("ann", "Alien", 3).set_key("order 1")) == 1
        assert store.ratings_by("ann")[0].value == 3
        with pytest.raises(cairn.Error, match="different write"):
            store.write(cairn.Batch().add("ann", "Alien").set_key("order 1"))
        assert store.write_fault() is None
        (tmp_path / "s").rename(tmp_path / "moved")
        assert "moved or replaced" in str(store.write_fault())


def test_counts_add_up(tmp_path: Path) -> None:
    with cairn.open(tmp_path / "s", "counts") as store:
        store.add("ann", "Alien")
        store.write(cairn.Batch().add("ann", "Alien", 3))
        store.load(["ann", "ann"], ["Alien", "Alien"], add=True)
        assert store.ratings_by("ann")[0].value == 6


def test_unrate_forget_and_merge(films: cairn.Store) -> None:
    assert films.unrate("ann", "Up") and not films.unrate("ann", "Up")
    assert films.merge_user("ann", into="eve") and films.merge_item("Alien", into="Aliens")
    assert [rating[:3] for rating in films.ratings_by("eve")] == [("eve", "Aliens", 5)]
    assert films.forget_user("bob") and films.forget_item("Jaws")
    assert not films.has_item("Jaws") and films.stats()[:3] == (2, 2, 3)


def test_catalogue(films: cairn.Store) -> None:
    assert not films.has_descriptions()
    films.describe("Jaws", "Jaws (1975)", ["Sea"])
    assert films.hide("Jaws")
    assert films.catalog() == [cairn.CatalogEntry("Jaws", "Jaws (1975)", ["Sea"], True, {})]
    assert films.recommend("ann", tag="Sea") == [] and films.catalog_entry("Up") is None
    assert films.unhide("Jaws")
    assert [pick.item for pick in films.recommend("ann", tag="Sea")] == ["Jaws"]


def test_a_reader_moves_on_by_refresh(films: cairn.Store, tmp_path: Path) -> None:
    with cairn.open(tmp_path / "films", mode="read_only") as reader:
        films.rate("dan", "Up", 3)
        assert not reader.has_user("dan")
        reader.refresh()
        assert reader.has_user("dan")


def test_upkeep(films: cairn.Store, tmp_path: Path) -> None:
    films.rescale("0.5:5:0.5")
    films.rate("dan", "Up", 2.5)
    assert films.repair().complete and films.verify().sound
    assert films.backup(tmp_path / "a") == cairn.backup(tmp_path / "films", tmp_path / "b") == 9
    assert cairn.restore(tmp_path / "a", tmp_path / "c") == 9
    with cairn.Store(tmp_path / "c") as restored:
        assert restored.ratings_of("Up") == films.ratings_of("Up")
        assert cairn.Level(2.5, 1) in restored.stats().histogram
