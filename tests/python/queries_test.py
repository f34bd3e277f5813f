"""Queries and their options, evaluating and tuning."""

import json
import os
import pickle
import subprocess
from pathlib import Path
from typing import Any

import pytest

import cairn


@pytest.mark.skipif("CAIRN_BINARY" not in os.environ, reason="needs the cairn command")
@pytest.mark.parametrize("command, ids, options, flags", [
    ("recommend", [3], {}, ""),
    ("recommend", [3], {"n": 4, "offset": 1, "half_life": 0.0001, "include_rated": True},
     "-n 4 --offset 1 --half-life 0.0001 --include-rated"),
    ("neighbors", [3], {"similarity": "pearson-pairwise", "shrink": 2.5},
     "--similarity pearson-pairwise --shrink 2.5"),
    ("similar", [3], {"exclude": [5, "7"]}, "--exclude 5,7"),
    ("audience", [3], {"only": range(4)}, "--only 0,1,2,3"),
    ("predict", [3, 8], {"preset": "textbook", "k": 5}, "--preset textbook -k 5"),
])
def test_answers_are_those_of_the_command(crowd: cairn.Store, tmp_path: Path, command: str,
                                          ids: list[int], options: Any, flags: str) -> None:
    printed = subprocess.check_output([os.environ["CAIRN_BINARY"], command, tmp_path / "crowd",
                                       *map(str, ids), "--json", *flags.split()])
    rows = [json.loads(line) for line in printed.splitlines()]
    answer = getattr(crowd, command)(*ids, **options)
    results = answer if isinstance(answer, list) else [answer]
    assert len(results) == len(rows) > 0
    for result, row in zip(results, rows):
        row["id"] = row.get("neighbor")
        fields = [name for name in result._fields[:3] if name in row]
        assert len(fields) >= 2
        assert [getattr(result, name) for name in fields] == [row[name] for name in fields]


def test_an_estimate_checked_by_hand(films: cairn.Store) -> None:
    # Bob differs from Ann by (0, 1) and Cat by (1), so their weights are 1 / 1.5 and 1 / 2.
    estimate = films.predict("ann", "Heat", preset="textbook", similarity="msd", center="none")
    assert estimate.value == pytest.approx((4 / 1.5 + 5 / 2) / (1 / 1.5 + 1 / 2))
    assert estimate[1:] == (2, "neighbors", None, None)
    assert pickle.loads(pickle.dumps(estimate)) == estimate


def test_an_unknown_user_is_a_result(films: cairn.Store) -> None:
    assert {pick.source for pick in films.recommend("nobody")} == {"popular"}
    assert films.predict("nobody", "Up").source == "baseline"
    assert films.neighbors("nobody") == []


def test_profiles(films: cairn.Store) -> None:
    picks = films.recommend({"Alien": 5, "Up": 2})
    assert [pick.item for pick in picks] == ["Heat", "Jaws"]
    assert films.recommend([("Alien", 5), ("Up", 2)]) == picks
    assert films.recommend(["Alien", ("Up", 2)]) == picks
    assert films.neighbors({"Up": 1}) != films.neighbors({"Up"})
    with pytest.raises(TypeError, match="an entry of a profile"):
        films.recommend([("Alien", 5, 1, 1)])


def test_filters(crowd: cairn.Store) -> None:
    everything = crowd.recommend(3, n=100)
    assert crowd.recommend(3, n=2, where=lambda item: int(item) > 40) == [
        pick for pick in everything if int(pick.item) > 40][:2]
    assert crowd.recommend(3, exclude={everything[0].item}) == everything[1:11]
    assert crowd.recommend(3, only=[]) == []
    assert crowd.recommend(3, only=None, k=None, where=None) == everything[:10]


def test_name_users_implies_explain(films: cairn.Store) -> None:
    assert films.recommend("ann")[0].because is None
    for pick, by_user in ((films.recommend("ann", explain=True)[0], False),
                          (films.recommend("ann", name_users=True, explain=False)[0], True)):
        assert pick.because is not None
        parts, remainder = pick.because
        assert {part.is_user for part in parts} == {by_user}
        assert sum(part.amount for part in parts) + remainder == pytest.approx(pick.score)


@pytest.mark.parametrize("options, error, cause", [
    ({"count": 3}, TypeError, "unexpected keyword argument 'count'"),
    ({"half-life": 3}, TypeError, "unexpected keyword"),
    ({"kk": None}, TypeError, "unexpected keyword"),
    ({"k": 0}, ValueError, "k: expected a whole number from 1"),
    ({"n": 2.5}, ValueError, "n: expected a whole number"),
    ({"n": True}, TypeError, "n must be"),
    ({"shrink": float("nan")}, ValueError, "shrink: expected a number"),
    ({"idf": "no"}, TypeError, "idf must be True or False"),
    ({"method": "magic"}, ValueError, "method: expected user"),
    ({"exclude": "Up"}, TypeError, "exclude must be a list"),
    ({"only": [1.0]}, TypeError, "each of only must be a str or an int"),
    ({"where": 3}, TypeError, "where must be callable"),
])
def test_bad_options(films: cairn.Store, options: Any, error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        films.recommend("ann", **options)


def test_an_estimate_takes_no_list_options(films: Any) -> None:
    with pytest.raises(TypeError, match="unexpected keyword argument 'n'"):
        films.predict("ann", "Heat", n=3)


def test_trace(films: cairn.Store) -> None:
    trace = films.trace("ann", similarity="cosine")
    assert [case.neighbor for case in trace.cases] == films.neighbors("ann", similarity="cosine")
    (bob,) = (case for case in trace.cases if case.neighbor.id == "bob")
    assert bob.sums == cairn.Terms(xy=27, x=7, y=6, xx=29, yy=26)
    assert [trace.entities[at].item for at in bob.entities] == ["Alien", "Up"]


def test_a_stored_model_reports_progress_and_lag(crowd: cairn.Store) -> None:
    shares: list[float] = []
    assert crowd.precompute(method="item", progress=shares.append).groups == 60
    assert shares == sorted(shares) and shares[-1] == 1
    crowd.rate(3, "new", 5)
    assert crowd.recommend(3, method="item")[0].lag == 1
    assert set(crowd.recommend_all(method="item")["lag"]) >= {1}


def test_covariances(films: cairn.Store) -> None:
    ids, values = films.covariances(method="pca")
    assert ids == ["Alien", "Heat", "Jaws", "Up"]
    assert len(values) == 4 and values[0][3] == pytest.approx(values[3][0])


def test_ranks_by_estimate() -> None:
    assert cairn.ranks_by_estimate(center="mean") and not cairn.ranks_by_estimate()


def test_evaluate_on_given_ratings(crowd: cairn.Store) -> None:
    known = {rating.item for rating in crowd.ratings_by(3)}
    item = next(item for item in range(60) if str(item) not in known)
    result = crowd.evaluate(test=[(3, item, 1)], k=7)
    assert result.accuracy.mae == pytest.approx(crowd.predict(3, item, k=7).value - 1)
    assert (result.training_ratings, result.test_ratings, result.test_users) == (4500, 1, 1)
    assert [card.name for card in result.scorecards] == ["cairn", "popularity", "biases", "recent"]


def test_splits(crowd: cairn.Store) -> None:
    assert crowd.evaluate(folds=2).test_ratings == 4500
    assert crowd.evaluate(leave_one_out=True).test_ratings == 300
    assert crowd.evaluate(by_time=0.1).test_ratings == 450
    assert 2000 < crowd.evaluate(holdout=0.5).test_ratings < 2500
    assert crowd.evaluate(seed=2).accuracy != crowd.evaluate().accuracy
    with pytest.raises(cairn.InvalidInputError, match="only one of"):
        crowd.evaluate(folds=2, holdout=0.1)


def test_reports(crowd: cairn.Store) -> None:
    result = crowd.evaluate(sweep_k=True)
    assert len(result.by_k) > 1 and len(result.long_tail) == 60
    assert "<title>Films</title>" in cairn.html_report(result, title="Films")
    tuning = crowd.tune(0.2, save=False)
    assert tuning.lists.trials[0].rule == {} and crowd.settings() == (None, None, None)
    assert tuning.evaluation.accuracy.rmse == tuning.ratings.current_score
    assert "(default)" in cairn.html_report(tuning)


def test_saved_settings_are_keywords(crowd: cairn.Store) -> None:
    rule: cairn.Rule = {"similarity": "cosine", "k": 3, "idf": True, "half_life": 0.5}
    adjusted = crowd.recommend(3, **rule)
    crowd.save_settings(lists=rule)
    assert crowd.settings() == cairn.Settings(rule, None, None)
    assert crowd.recommend(3) == adjusted
    crowd.save_settings()
    assert crowd.recommend(3) != adjusted
