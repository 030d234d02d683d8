"""The columns and frames of other libraries. Stand-ins have the methods of Polars and Arrow."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pytest

import muster

RULES = muster.compile(
    text="""play 1 turn
define filled(x: optional number) = x otherwise 7
define reach(range: cm) = range * 2
define bonus(elite: yes or no) = if elite then 1 else 0
measure length = turn
"""
)
FILLED, REACH, BONUS = map(RULES.query, ["filled", "reach", "bonus"])


class Frame:
    """Going through it gives its columns, and not their names."""

    def __init__(self, **columns: list[Any]) -> None:
        self.held = columns

    def __len__(self) -> int:
        return len(next(iter(self)))

    def __iter__(self) -> Iterator[list[Any]]:
        return iter(self.held.values())

    def __getitem__(self, name: str) -> list[Any]:
        return self.held[name]


class LikePolars(Frame):
    columns = property(lambda self: list(self.held))


class LikeArrow(Frame):
    columns = property(list)
    column_names = property(lambda self: list(self.held))


class LikeArrowDictionary:
    """Its array has a word where the column has a null."""

    type = "dictionary"
    null_count = 1

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(["1", "1"], object)

    def is_null(self) -> list[bool]:
        return [False, True]


@pytest.mark.parametrize(
    "frame",
    [
        LikePolars(name=["a", "b"], x=[1, None]),
        LikeArrow(name=["a", "b"], x=[1, None]),
        pd.DataFrame({"column_names": 0, 3: 0, "x": [1, None]}),
        np.array([(0, 1), (0, np.nan)], [("flag", "u1"), ("x", "f8")]),
    ],
)
def test_a_frame_is_read_by_the_names_of_its_columns(frame: Any) -> None:
    assert FILLED(frame).array.tolist() == [1, 7]


@pytest.mark.parametrize("given", [3, [{"x": 1}], iter([1]), np.zeros((2, 2))])
def test_what_is_no_frame_is_bad_input(given: Any) -> None:
    with pytest.raises(muster.BadInput):
        FILLED(given)


@pytest.mark.parametrize(
    "column",
    [
        np.ma.array([1, 2], mask=[0, 1]),
        np.ma.array(["1", "2"], mask=[0, 1]),
        np.ma.array([1, 2], mask=[0, 1], dtype=np.float32),
        [1, pd.NA],
        [1, pd.NaT],
        pd.array([1, None], "Float32"),
        np.array([b"1", b""]),
        LikeArrowDictionary(),
    ],
)
def test_each_way_to_leave_a_value_out_is_none(column: Any) -> None:
    assert FILLED({"x": column}).array.tolist() == [1, 7]


def test_a_masked_value_that_is_needed_makes_a_bad_row() -> None:
    with pytest.warns(muster.BadRowWarning):
        answers = BONUS({"elite": np.ma.array([True, True], mask=[0, 1])})
    assert answers.bad_rows.tolist() == [1]


def test_every_float32_distance_is_read_as_it_prints() -> None:
    wide = np.arange(100_000) / 100
    narrow = wide.astype(np.float32)
    for column in (narrow, pd.Series(narrow), pd.array(narrow, "Float32")):
        assert (REACH({"range": column}).array == REACH({"range": wide}).array).all()
    assert REACH({"range": np.float16(60.1)}).array.tolist() == [120.2]
    with pytest.warns(muster.BadRowWarning, match=r"not 60\.123\."):
        REACH({"range": np.float32(60.123)})


@pytest.mark.skipif(np.__version__.startswith("1."), reason="It needs NumPy 2.")
def test_strings_of_no_fixed_width_are_words() -> None:
    strings = np.array(["1", None], np.dtypes.StringDType(na_object=None))
    assert FILLED({"x": strings}).array.tolist() == [1, 7]


@pytest.mark.parametrize("no", [np.False_, np.array(False)])
def test_numpys_false_cancels(no: Any) -> None:
    assert RULES.simulate(10**13, progress=lambda *_: no).data["interrupted"]
    assert RULES.simulate(10**13, each_block=lambda _: no).data["interrupted"]
