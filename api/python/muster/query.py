"""A table, a definition or a requirement, over columns."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from ctypes import byref, c_double, c_int32, c_size_t, c_void_p, sizeof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._columns import TYPE_NUMBERS, Words, as_column, names_in
from ._library import (
    ENGINES,
    Callbacks,
    Engine,
    Handle,
    Progress,
    c,
    call,
    encoded,
    items,
    place_in,
    text_list,
    whole,
)
from .errors import BadInput, BadRowWarning
from .table import CELL_TYPES, Column, Table

MOST_MESSAGES = 100
_FLOAT64 = TYPE_NUMBERS[np.dtype(float)]


class Answers(Table):
    """A query's results. A bad row's are none, or False where none is impossible."""

    def __init__(
        self,
        columns: Sequence[Column],
        arrays: Sequence[NDArray[Any]],
        bad: NDArray[np.bool_] | None,
        problems: dict[int, str],
    ) -> None:
        super().__init__(columns, arrays)
        self._missing = bad
        #: The first result, which for most queries is the only one.
        self.array = arrays[0]
        #: Why each of the first hundred bad rows has no answer, by its index.
        self.problems = problems

    @property
    def bad_rows(self) -> NDArray[np.intp]:
        """The index of every row that has no answer."""
        return np.flatnonzero([] if self._missing is None else self._missing)


class _Opened:
    """A query for one set of columns. Its machine code is made once."""

    def __init__(
        self, ruleset: Handle, name: str, key: tuple[tuple[Any, ...], tuple[int, ...], bool]
    ) -> None:
        inputs, outputs, allows_others = key
        self.handle = Handle(c.muster_query_free)
        options = _structs.QueryOptions(
            sizeof(_structs.QueryOptions),
            encoded(name),
            text_list([column for column, _ in inputs]),
            (c_int32 * len(inputs))(*[number for _, number in inputs]),
            (c_int32 * len(outputs))(*outputs),
            len(outputs),
            allows_others,
        )
        call(c.muster_query_open, ruleset, byref(options), self.handle.place)
        results = list(items(c.muster_query_output, self.handle))
        self.columns = tuple(Column.of(result) for result in results)
        self.dtypes = [np.dtype(bool) if r.type == 3 else CELL_TYPES[r.type] for r in results]

    def encode(self, index: int, words: Words) -> NDArray[Any]:
        numbers = np.full(len(words.values), np.inf)
        if c.muster_query_input(self.handle, c_size_t(index)):
            number = c_double()
            for code, text in enumerate(words.values):
                try:
                    arguments = (self.handle, c_size_t(index), encoded(text), byref(number))
                    call(c.muster_query_encode, *arguments)
                    numbers[code] = number.value
                except BadInput as error:
                    words.problems[code] = str(error)
        return np.asarray(numbers[words.codes])


class _Batch:
    """The columns of one call, laid out for C."""

    def __init__(
        self, opened: _Opened, columns: list[NDArray[Any] | Words], count: int | None
    ) -> None:
        self.words = [column for column in columns if isinstance(column, Words)]
        arrays = [
            opened.encode(index, column) if isinstance(column, Words) else column
            for index, column in enumerate(columns)
        ]
        lengths = {len(array) for array in arrays if array.ndim == 1}
        if count is not None:
            lengths.add(whole("rows", count))
        if len(lengths) > 1:
            raise BadInput(f"The columns have different lengths: {sorted(lengths)}.")
        self.count = lengths.pop() if lengths else 1
        self.arrays = [
            np.require(array, requirements=["C", "A"])
            if array.ndim == 1
            else np.full(self.count, array)
            for array in arrays
        ]

    def rows(self, seed: int, first_row: int) -> _structs.Rows:
        return _structs.Rows(
            sizeof(_structs.Rows),
            self.count,
            _addresses(self.arrays),
            None,
            whole("seed", seed),
            whole("first_row", first_row, 1) - 1,
        )

    def problem(self, index: int, message: bytes) -> str:
        for words in self.words:
            code = int(words.codes[index] if words.codes.ndim else words.codes)
            if code in words.problems:
                return words.problems[code]
        return message.decode(errors="replace")


def _addresses(arrays: Sequence[NDArray[Any]]) -> Any:
    return (c_void_p * len(arrays))(*[array.ctypes.data for array in arrays])


def _as_outputs(out: NDArray[Any] | Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
    arrays = [out] if isinstance(out, np.ndarray) else list(out)
    for array in arrays:
        fits = isinstance(array, np.ndarray) and array.ndim == 1 and array.dtype in TYPE_NUMBERS
        if not fits or not array.flags.c_contiguous or not array.flags.writeable:
            raise BadInput(
                "out has to be a contiguous, writeable array of bool, uint8, int32, int64 or "
                "float64 for each result."
            )
    return arrays


class Query:
    """Comes from `Ruleset.query`. Threads can share it, and pickling it takes its rules along."""

    def __init__(self, ruleset: Handle, description: dict[str, Any]) -> None:
        self._ruleset = ruleset
        #: Its entry in the ruleset's description.
        self.description = description
        self._inputs = {each["name"] for form in description["forms"] for each in form}
        self._opened: dict[object, _Opened] = {}

    def _prepare(
        self, columns: Any, outputs: Sequence[NDArray[Any]], count: int | None
    ) -> tuple[_Opened, _Batch]:
        # A frame has other columns as a matter of course, but an odd key in a dict is a slip.
        is_frame = not isinstance(columns, Mapping)
        names = names_in(columns, self._inputs) if is_frame else list(columns)
        given = [as_column(columns[name]) for name in names]
        key = (
            tuple(
                (name, _FLOAT64 if isinstance(column, Words) else TYPE_NUMBERS[column.dtype])
                for name, column in zip(names, given, strict=True)
            ),
            tuple(TYPE_NUMBERS[array.dtype] for array in outputs),
            is_frame,
        )
        opened = self._opened.get(key)
        if opened is None:
            opened = self._opened[key] = _Opened(self._ruleset, self.description["name"], key)
        return opened, _Batch(opened, given, len(columns) if is_frame else count)

    def __call__(
        self,
        columns: Any = None,
        *,
        seed: int = 1,
        first_row: int = 1,
        rows: int | None = None,
        out: NDArray[Any] | Sequence[NDArray[Any]] | None = None,
        engine: Engine = "auto",
        progress: Progress | None = None,
    ) -> Answers:
        """Answers each row of a frame, or of a mapping from inputs to arrays or single values.

        Contiguous arrays of bool, uint8, int32, int64 and float64 are read where they lie. `rows`
        says how many there are if no column does. A row's dice follow from the seed and its number.
        """
        outputs = [] if out is None else _as_outputs(out)
        opened, batch = self._prepare({} if columns is None else columns, outputs, rows)
        if any(len(array) != batch.count for array in outputs):
            raise BadInput(f"out has to have {batch.count} rows.")
        outputs = outputs or [np.empty(batch.count, dtype) for dtype in opened.dtypes]
        request = batch.rows(seed, first_row)
        request.outputs = _addresses(outputs)
        request.engine = place_in(ENGINES, "engine", engine)
        bad_count = c_size_t()
        if progress is None:
            call(c.muster_query_run, opened.handle, byref(request), byref(bad_count))
        else:
            callbacks = Callbacks()
            request.progress = callbacks.progress(progress)
            with callbacks.running():
                call(c.muster_query_run, opened.handle, byref(request), byref(bad_count))
        if not bad_count:
            return Answers(opened.columns, outputs, None, {})

        bad, problems = _find_bad_rows(opened, batch, request)
        index, problem = next(iter(problems.items()))
        message = f"{bad_count.value} of {batch.count} rows have no answer. At index {index}: "
        warnings.warn(message + problem, BadRowWarning, stacklevel=2)
        return Answers(opened.columns, outputs, bad, problems)

    def explain(self, columns: Any, index: int, *, seed: int = 1, first_row: int = 1) -> list[str]:
        """What the rules say about one row: its rolls, and why it does not meet a requirement."""
        opened, batch = self._prepare(columns, [], None)
        lines: list[str] = []

        def take(text: bytes) -> int:
            lines.append(text.decode(errors="replace"))
            return 1

        callbacks = Callbacks()
        with callbacks.running():
            call(
                c.muster_query_explain,
                opened.handle,
                byref(batch.rows(seed, first_row)),
                c_size_t(whole("index", index)),
                _structs.TakeText(callbacks.wrap(take)),
            )
        return lines


def _find_bad_rows(
    opened: _Opened, batch: _Batch, request: _structs.Rows
) -> tuple[NDArray[np.bool_], dict[int, str]]:
    """Runs the batch again, so that one with no bad rows pays nothing for a mask and a callback."""
    bad = np.zeros(batch.count, bool)
    problems: dict[int, str] = {}

    def take(index: int, message: bytes) -> bool:
        problems[index] = batch.problem(index, message)
        return len(problems) < MOST_MESSAGES

    callbacks = Callbacks()
    request.bad = bad.ctypes.data
    request.on_bad_row = _structs.BadRow(callbacks.wrap(take))
    request.progress = callbacks.progress(None)
    with callbacks.running():
        call(c.muster_query_run, opened.handle, byref(request), None)
    return bad, problems
