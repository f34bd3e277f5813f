"""The examples of docs/python.md run, in order, as one program."""

import re
import shutil
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).parents[2]


def test_the_manuals_examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(),
                          re.M | re.S)
    shutil.copy(ROOT / "tools/demo/films.csv", tmp_path / "ratings.csv")
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    for example in examples:
        exec(example, names)
    assert names["store"].closed
    assert len(names["top"]) > 0 and names["rmse"] > 0
