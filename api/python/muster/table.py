"""Columns of values, as NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._library import decoded

if TYPE_CHECKING:
    import pandas

#: The number of the first word of a quantity, such as `flyer` in `cm or flyer`.
FIRST_WORD = 1_000_000_001
#: In the order of muster_cell_type.
CELL_TYPES = tuple(np.dtype(name) for name in ("int32", "int64", "float64", "uint8"))


@dataclass(frozen=True)
class Column:
    """What a column's numbers stand for. None is NaN, or the lowest integer of the type."""

    name: str
    #: "yes_no", "quantity" or "word". A word's number is its place in `words`.
    sort: str
    optional: bool = False
    unit: str | None = None
    words: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: Any) -> Column:
        return cls(
            column.name.decode(),
            ("none", "yes_no", "quantity", "word")[column.sort],
            bool(column.optional),
            decoded(column.unit),
            tuple(word.decode() for word in column.words[: column.word_count]),
        )

    def for_pandas(self, cells: NDArray[Any], missing: NDArray[np.bool_] | None) -> Any:
        import pandas

        if cells.dtype.kind == "f":
            is_none = np.isnan(cells)
        elif cells.dtype.kind == "i":
            is_none = cells == np.iinfo(cells.dtype).min
        else:
            is_none = np.zeros(len(cells), bool)
        if missing is not None:
            is_none |= missing
        if self.sort == "yes_no":
            truths = cells == 1
            return pandas.arrays.BooleanArray(truths, is_none) if is_none.any() else truths
        if self.sort == "word":
            # Two entities can share a name, and two categories cannot.
            codes, names = pandas.factorize(np.array(self.words, object))
            places = np.where(is_none, len(codes), cells).astype(np.intp)
            return pandas.Categorical.from_codes(np.append(codes, -1)[places], names)
        numbers = np.where(is_none, np.nan, cells) if is_none.any() else cells
        if not self.words:
            return numbers
        mixed = numbers.astype(object)
        for place, word in enumerate(self.words):
            mixed[numbers == FIRST_WORD + place] = word
        return mixed


class Table(Mapping[str, NDArray[Any]]):
    """Arrays of one length, by name."""

    def __init__(self, columns: Sequence[Column], arrays: Sequence[NDArray[Any]]) -> None:
        self.columns = columns
        self._arrays = {column.name: array for column, array in zip(columns, arrays, strict=True)}
        self._missing: NDArray[np.bool_] | None = None

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._arrays!r})"

    def to_frame(self) -> pandas.DataFrame:
        """With words as categories, and none as a missing value."""
        import pandas

        return pandas.DataFrame(
            {each.name: each.for_pandas(self[each.name], self._missing) for each in self.columns}
        )
