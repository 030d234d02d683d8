"""Reads frames and columns. pandas, Polars and Arrow are known by their methods, not imported."""

from __future__ import annotations

from collections.abc import Collection, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import spell
from .errors import BadInput
from .table import CELL_TYPES

TYPE_NUMBERS = {dtype: number for number, dtype in enumerate(CELL_TYPES)} | {np.dtype(bool): 3}
#: How truth values and missing ones print, and how the rules spell them.
_MEANINGS = {"True": "yes", "False": "no", "None": "", "nan": "", "<NA>": "", "NaT": ""}
#: A float32 has about seven digits in all.
_MOST_DECIMALS = 7


@dataclass
class Words:
    """A column that is spelt out. Only its different values pass through Python."""

    codes: NDArray[np.intp]
    values: list[str]
    problems: dict[int, str]


def names_in(frame: Any, wanted: Collection[str]) -> list[str]:
    """Those of the wanted columns that a frame has."""
    if not isinstance(frame, Sized) or not hasattr(frame, "__getitem__"):
        raise BadInput(
            f"A query takes a mapping, or a frame with its rows in memory, and not {type(frame)}."
        )
    # The class is asked, since pandas makes an attribute of each column.
    if hasattr(type(frame), "column_names"):
        names = getattr(frame, "column_names")  # noqa: B009
    elif isinstance(frame, np.ndarray):
        names = frame.dtype.names or ()
    else:
        names = getattr(frame, "columns", frame)
    return [name for name in names if isinstance(name, str) and name in wanted]


def as_column(given: Any) -> NDArray[Any] | Words:
    """Numbers of a type that the library reads, with NaN for none, or else words."""
    if isinstance(given, np.ma.MaskedArray):
        return _masked(as_column(np.asarray(given)), np.asarray(given.mask))
    if hasattr(type(given), "factorize") and not (
        isinstance(given.dtype, np.dtype) and given.dtype.kind in "iufb"
    ):
        return _from_pandas(given)
    if (
        hasattr(type(given), "is_null")
        and getattr(given, "null_count", None)
        and hasattr(given, "type")
    ):
        return _from_arrow_with_nulls(given)
    return _from_array(np.asarray(given))


def _from_array(array: NDArray[Any]) -> NDArray[Any] | Words:
    if array.ndim > 1:
        raise BadInput(f"A column has one dimension, and this has {array.ndim}.")
    if array.dtype.kind == "f" and array.dtype.itemsize < 8:
        return _widened(array)
    if array.dtype.kind in "iufb":
        return array if array.dtype in TYPE_NUMBERS else array.astype(float)
    if array.dtype.kind == "S":
        array = np.char.decode(array, "utf-8", "replace")
    elif array.dtype.kind == "T":
        # NumPy 2's strings cannot be cast to a width that is not given.
        array = array.astype(object)
    try:
        texts = array.astype(str)
    except ValueError as error:
        raise BadInput(f"A column has one value in each row: {error}.") from None
    values, codes = np.unique(texts, return_inverse=True)
    return Words(codes.reshape(array.shape), [_MEANINGS.get(v, v) for v in values.tolist()], {})


def _from_pandas(series: Any) -> NDArray[Any] | Words:
    kind = series.dtype.kind
    if kind in "iufb":
        dtype = getattr(series.dtype, "numpy_dtype", float) if kind == "f" else float
        return _from_array(np.asarray(series.to_numpy(dtype=dtype, na_value=np.nan)))
    codes, values = series.factorize()
    return Words(np.where(codes < 0, len(values), codes), [*map(spell, values), ""], {})


def _from_arrow_with_nulls(column: Any) -> NDArray[Any] | Words:
    """In a dictionary column, Arrow's own conversion can give a null some other row's value."""
    return _masked(_from_array(np.asarray(column)), np.asarray(column.is_null()))


def _masked(column: NDArray[Any] | Words, mask: NDArray[Any]) -> NDArray[Any] | Words:
    if not mask.any():
        return column
    if isinstance(column, Words):
        return Words(np.where(mask, len(column.values), column.codes), [*column.values, ""], {})
    return np.where(mask, np.nan, column.astype(float))


def _widened(narrow: NDArray[Any]) -> NDArray[Any]:
    """Gives each number as it prints, so that 60.1 does not become 60.099998."""
    wide = narrow.astype(float)
    unsettled = np.isfinite(wide)
    for decimals in range(_MOST_DECIMALS + 1):
        rounded = np.round(wide, decimals)
        fits = unsettled & (rounded.astype(narrow.dtype) == narrow)
        wide = np.where(fits, rounded, wide)
        unsettled = unsettled & ~fits
        if not unsettled.any():
            break
    return wide
