"""Checks a package that pip has put in an environment with nothing else. Takes a store's path."""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path

import cairn

package = Path(cairn.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), package
assert importlib.util.find_spec("numpy") is None
assert importlib.metadata.version("cairn") == cairn.__version__

shipped = [str(file) for file in importlib.metadata.files("cairn") or []]
expected = r"cairn-.*\.dist-info/.*|cairn/(.*\.py[ci]?|py\.typed|_native\..*\.so|libcairn\.so\..*)"
assert all(re.fullmatch(expected, name) for name in shipped), shipped
assert {"cairn/py.typed", "cairn/_native.pyi"} <= set(shipped), shipped
(library,) = package.glob("libcairn*")
loaded = Path("/proc/self/maps").read_text()
assert str(library) in loaded and "libnats" not in loaded

with cairn.open(sys.argv[1], "1:5") as store:
    store.load(["bob", "bob"], ["Alien", "Heat"], [5, 4])
    store.rate("ann", "Alien", 5)
    assert [pick.item for pick in store.recommend("ann")] == ["Heat"]
    try:
        store.recommend_all()
    except ImportError as error:
        assert "need NumPy" in str(error)
    else:
        raise AssertionError("columns were made without NumPy")
