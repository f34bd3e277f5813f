"""Turns columns into what the native module reads: lists, or contiguous arrays of 64-bit numbers.

A list is checked there, row by row. NumPy is imported only for a column that is an array already,
and pandas never.
"""

import calendar
import datetime
import importlib
import math
import numbers
import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._errors import InvalidInputError, InvalidTypeError


def numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError as error:
        raise ImportError("columns of results need NumPy, which is not installed") from error


def ids(column: Any, side: str) -> Any:
    if not hasattr(column, "__array__"):
        return _listed(column, f"{side}s")
    array, gaps = _array_and_gaps(column, f"{side}s")
    # Looked for first, since a gap is what turns a column of integers into floats.
    if gaps.any():
        raise InvalidTypeError(f"row {gaps.argmax()}: the {side} id is missing (None or NaN)")
    if array.dtype.kind in "iu":
        return numpy().require(array, array.dtype.kind + "8", "CA")
    return _elements(array)


def values(column: Any, name: str) -> Any:
    if not hasattr(column, "__array__"):
        return _listed(column, name)
    array, gaps = _array_and_gaps(column, name)
    if gaps.any():
        raise InvalidInputError(f"row {gaps.argmax()}: the rating is missing (None or NaN)")
    if array.dtype.kind in "mMc":
        raise InvalidTypeError(f"{name} must be numbers or labels, not {array.dtype}")
    if array.dtype.kind in "biuf":
        return numpy().require(array, "float64", "CA")
    return _elements(array)


def times(column: Any, name: str) -> Any:
    """An array holds epoch seconds, and NaN for a row that has no time."""
    if not hasattr(column, "__array__"):
        return _listed(column, name)
    if hasattr(getattr(column, "dtype", None), "tz"):
        # In UTC. With its time zone it would give an object for each row.
        column = column.to_numpy(dtype=f"datetime64[{column.dtype.unit}]")
    array, gaps = _array_and_gaps(column, name)
    if array.dtype.kind == "M":
        array = _whole_seconds(array)
    if array.dtype.kind in "iuf":
        return numpy().where(gaps, math.nan, array.astype("float64"))
    return [None if gap else time for time, gap in zip(_elements(array), gaps.tolist())]


def seconds(time: Any) -> float | None:
    """Epoch seconds; NaN for a missing time, and None for what is no time at all."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and (time is pandas.NaT or time is pandas.NA):
        return math.nan
    if isinstance(time, datetime.datetime):
        return calendar.timegm(time.utctimetuple())
    if isinstance(time, datetime.date):
        return calendar.timegm(time.timetuple())
    kind = getattr(getattr(time, "dtype", None), "kind", None)
    if kind == "M" and time.ndim == 0:
        return math.nan if numpy().isnat(time) else float(_whole_seconds(time))
    if isinstance(time, numbers.Real) and not isinstance(time, bool) and kind != "m":
        return float(time)
    return None


def _listed(column: Any, name: str) -> list[Any]:
    if isinstance(column, (str, bytes, Mapping, Set)) or not isinstance(column, Iterable):
        raise InvalidTypeError(f"{name} must be a column or a list, not {type(column).__name__}")
    return list(column)


def _array_and_gaps(column: Any, name: str) -> tuple[Any, Any]:
    np = numpy()
    gaps = np.asarray(column.isna()) if hasattr(column, "isna") else None
    if _is_nullable_number(column):
        # It would otherwise give an object for each row.
        array = column.to_numpy(dtype=column.dtype.numpy_dtype, na_value=column.dtype.type(0))
    else:
        array = np.asarray(column)
    if array.ndim != 1:
        raise InvalidInputError(f"{name} must have one dimension, not the shape {array.shape}")
    if gaps is None:
        gaps = np.ma.getmaskarray(column if np.ma.isMaskedArray(column) else array)
        if array.dtype.kind in "fM":
            gaps = gaps | np.isnan(array)
    return array, gaps


def _is_nullable_number(column: Any) -> bool:
    return hasattr(getattr(column, "dtype", None), "numpy_dtype") and column.dtype.kind in "biuf"


def _elements(array: Any) -> Any:
    # tolist() would turn some dates and durations into integers, which pass for ids or seconds.
    return list(array) if array.dtype.kind in "mM" else array.tolist()


def _whole_seconds(dates: Any) -> Any:
    # NumPy cannot go from the finest units to seconds in one step.
    if numpy().datetime_data(dates.dtype)[0] in ("fs", "as"):
        dates = dates.astype("datetime64[ns]")
    return dates.astype("datetime64[s]").astype("int64")
