"""The type stubs agree with the module."""

import ast
import re
import subprocess
import sys
from pathlib import Path

from cairn import _native

ROOT = Path(__file__).parents[2]


def test_parameters_have_the_names_that_the_stubs_give() -> None:
    """stubtest cannot see the parameters of a pybind11 function, but its docstring has them."""
    stub = ast.parse((ROOT / "tools/python/cairn/_native.pyi").read_text())
    scopes = [(_native, stub.body), *(
        (getattr(_native, node.name), node.body) for node in stub.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"))]
    checked = 0
    for owner, body in scopes:
        for node in body:
            if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
                continue
            function = getattr(owner, node.name)
            if isinstance(function, property):
                continue
            signature = function.__doc__.splitlines()[0]
            names = [argument.arg for argument in node.args.args + node.args.kwonlyargs]
            assert re.findall(r"(?:\(|, )(\w+): ", signature) == names, signature
            assert ("**kwargs" in signature) == (node.args.kwarg is not None), signature
            assert (" *, " in signature) == bool(node.args.kwonlyargs), signature
            checked += 1
    assert checked > 70


def run_module(folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_stubtest(tmp_path: Path) -> None:
    result = run_module(tmp_path, "mypy.stubtest", "cairn._native",
                        "--mypy-config-file", ROOT / "pyproject.toml")
    assert result.returncode == 0, result.stdout


def test_mypy_finds_a_users_mistakes(tmp_path: Path) -> None:
    (tmp_path / "use.py").write_text("""import cairn
store = cairn.open("s", "1:5", mode="read_only")
score: float = store.recommend(7, n=3, half_life=2)[0].score
store.recommend("ann", count=3)
store.predict("ann", "Up", method="magic")
store.rate(7.0, "Up", 5)
""")
    result = run_module(tmp_path, "mypy", "--strict", "--config-file", ROOT / "pyproject.toml",
                        "use.py")
    assert re.findall(r"^(.*): error", result.stdout, re.M) == ["use.py:4", "use.py:5", "use.py:6"]
