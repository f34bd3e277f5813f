"""Hands a pandas or polars frame to the file reader, so that both get the same decisions.

Neither library is imported here: whoever has a frame has imported its library already.
"""

import csv
import sys
import tempfile
from typing import IO, Any


def is_frame(table: Any) -> bool:
    return _is_from("pandas", table) or _is_from("polars", table)


def as_csv(frame: Any) -> IO[bytes]:
    """A temporary file with no name, which goes when it is closed."""
    file = tempfile.TemporaryFile()
    if _is_from("pandas", frame):
        _flat_pandas(frame).to_csv(file, index=False, quoting=csv.QUOTE_NONNUMERIC)
    else:
        _flat_polars(frame).write_csv(file, quote_style="non_numeric")
    file.flush()
    return file


def _is_from(library: str, table: Any) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(table, module.DataFrame)


def _flat_pandas(frame: Any) -> Any:
    # An index with a name holds data, as after groupby or set_index.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame.copy(deep=False)
    for name, column in frame.select_dtypes(object).items():
        if sys.modules["pandas"].api.types.infer_dtype(column).startswith("mixed"):
            frame[name] = column.map(_joined)
    return frame


def _joined(cell: Any) -> Any:
    """A list of tags as one cell. The last separator tells a tag's own comma from a separator."""
    if not sys.modules["pandas"].api.types.is_list_like(cell):
        return cell
    return "".join(f"{tag}|" for tag in cell)


def _flat_polars(frame: Any) -> Any:
    polars = sys.modules["polars"]
    lists = [name for name, kind in frame.schema.items()
             if kind == polars.List and not kind.inner.is_nested()]
    frame = frame.with_columns(
        polars.col(name).cast(polars.List(polars.String)).list.join("|") + "|" for name in lists)
    # CSV has no form for the others, and none of them can hold an id, a rating or a time.
    return frame.drop(name for name, kind in frame.schema.items()
                      if kind.is_nested() or kind in (polars.Binary, polars.Duration))
