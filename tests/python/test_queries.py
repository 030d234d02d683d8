import tracemalloc

import numpy as np
import pandas as pd
import pytest

import muster

SCORES = np.array([[0, 4, 4, 3, 3, 2], [0, 3, 3, 2, 2, 2], [0, 3, 2, 2, 2, 2]])


@pytest.fixture
def columns():
    random = np.random.default_rng(1)
    speed = random.choice([10, 30, 31, 60, muster.FIRST_WORD], 200_000)
    return {"speed": speed, "turn": random.integers(1, 9, len(speed))}


def scores_of(columns):
    row = (columns["speed"] > 30).astype(int) + (columns["speed"] == muster.FIRST_WORD)
    return SCORES[row, np.minimum(columns["turn"], 6) - 1]


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
def test_a_look_up_is_the_printed_table(epic, columns, engine):
    needs = epic.query("arrival_roll.needs")(columns, engine=engine).to_frame().needs
    assert (needs == np.array(["-", "", "2+", "3+", "4+"])[scores_of(columns)]).all()


def test_rolls_pass_as_often_as_the_table_says(epic, columns):
    passed = epic.query("arrival_roll")(columns, seed=3).array
    assert passed.dtype == bool
    for score, chance in {0: 0, 2: 5 / 6, 3: 4 / 6, 4: 3 / 6}.items():
        assert passed[scores_of(columns) == score].mean() == pytest.approx(chance, abs=0.02)
    tail = {name: column[777:] for name, column in columns.items()}
    assert (epic.query("arrival_roll")(tail, seed=3, first_row=778).array == passed[777:]).all()


def test_int64_columns_are_not_copied(epic, columns):
    query = epic.query("arrival_roll")
    out = np.empty(200_000, bool)
    query(columns, out=out)
    tracemalloc.start()
    answers = query(columns, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert answers.array is out
    assert peak < 20_000


def test_any_dtype_stride_or_single_value_will_do(epic):
    query = epic.query("arrival_roll.with_roll")
    rolls = np.arange(1, 7).repeat(2)[::2]
    for speed in (31, np.float32(30.5), "35cm", ["flyer", 40] * 3, np.full(6, 99, np.int8)):
        answers = query({"speed": speed, "turn": 2, "roll": rolls})
        assert answers.array.tolist() == [False, False, True, True, True, True]


def test_a_frame_goes_in_with_words_gaps_and_other_columns(epic):
    army = pd.DataFrame(
        {
            "name": ["Tanks", "Bombers", "Lost"],
            "speed": pd.array([25, None, None], "Int64"),
            "flyer": pd.Categorical(["no", "yes", "no"]),
            "embarked": [False, False, False],
        }
    )
    query = epic.query("speed_given")
    assert query(army)["met"].tolist() == [True, True, False]
    assert query.explain(army, 2)[0].startswith("This row needs a speed")
    speeds = epic.query("Detachment.reserve_speed")({"detachment": ["Outriders", "Air assault"]})
    assert speeds.to_frame().reserve_speed.tolist() == [35, "flyer"]


def test_bad_rows_are_numbered_and_the_rest_answered(epic):
    given = {"speed": ["25", "fast", "25", "25"], "turn": [2, 2, 0, 6], "roll": 6}
    with pytest.warns(muster.BadRowWarning, match="2 of 4 rows"):
        answers = epic.query("arrival_roll.with_roll")(given)
    assert answers.bad_rows.tolist() == [1, 2]
    assert "not 'fast'" in answers.problems[1]
    assert "nothing for turn 0" in answers.problems[2]
    assert answers.to_frame().arrival_roll.tolist() == [True, pd.NA, pd.NA, True]


def test_mistakes_in_the_call_are_explained(epic):
    query = epic.query("arrival_roll")
    for complaint, given, out in [
        ("no column 'turn'", {"speed": [1]}, None),
        ("no use for 'tern'", {"speed": 1, "turn": 1, "tern": 1}, None),
        ("different lengths", {"speed": [1], "turn": [1, 2]}, None),
        ("has to have 1 rows", {"speed": [1], "turn": 1}, np.empty(2, bool)),
        ("contiguous", {"speed": [1, 2], "turn": 1}, np.empty(4, bool)[::2]),
    ]:
        with pytest.raises(muster.BadInput, match=complaint):
            query(given, out=out)
    with pytest.raises(muster.BadInput, match="Did you mean 'arrival_roll'"):
        epic.query("arival_roll")
