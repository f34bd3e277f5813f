"""Advice in an error is written as Python."""

from pathlib import Path

import pytest

import cairn


def test_advice_names_keywords_and_calls(tmp_path: Path) -> None:
    with cairn.open(tmp_path, "1:5") as store:
        with pytest.raises(cairn.InvalidInputError, match=r"store\.rescale\(scale='1:7'\)"):
            store.rate("ann", "Alien", 7)
        with pytest.raises(cairn.InvalidInputError, match="pass name_users=True"):
            store.similar("Alien", explain=True)
