"""The Epic arrival table over columns that stay in the cache: Muster against NumPy, on one thread.

PYTHONPATH=build/python python3 tests/benchmarks/rows.py
"""

import statistics
import timeit
from ctypes import byref

import numpy as np

import muster
from muster._library import c
from muster.query import _addresses

ROWS = 32_768
FLYER = muster.FIRST_WORD
NEVER = 7
SCORES = np.array([NEVER, 4, 4, 3, 3, 2, NEVER, 3, 3, 2, 2, 2, NEVER, 3, 2, 2, 2, 2], np.uint8)


def race(contestants):
    """The median seconds for one call of each, over repetitions that are taken in turns."""
    times = {name: [] for name in contestants}
    for _ in range(41):
        for name, work in contestants.items():
            times[name].append(timeit.timeit(work, number=100) / 100)
    return {name: statistics.median(each) for name, each in times.items()}


def numpy_look_up(speed, turn):
    """The quickest form that was found: narrow arithmetic and one flat `take`."""
    if speed.min() < 0 or turn.min() < 1:
        raise ValueError("a bad row")
    row = (speed > 30).view(np.uint8) + (speed == FLYER).view(np.uint8)
    return SCORES.take(row * np.uint8(6) + np.minimum(turn, 6).astype(np.uint8) - np.uint8(1))


def through_c(query, columns, out):
    """One call of muster_query_run, with its arguments laid out beforehand."""
    query(columns, out=out, engine="jit")
    opened, batch = query._prepare(columns, [out], None)
    request = batch.rows(1, 1)
    request.outputs = _addresses([out])
    return lambda: c.muster_query_run(opened.handle, byref(request), None, None)


def compare(rules, dtype):
    random = np.random.default_rng(1)
    speed = random.choice([15, 25, 30, 35, 60, FLYER], ROWS).astype(dtype)
    turn = random.integers(1, 9, ROWS).astype(dtype)
    columns = {"speed": speed, "turn": turn}
    needs, passed = np.empty(ROWS, np.uint8), np.empty(ROWS, bool)

    def numpy_roll():
        return random.integers(1, 7, ROWS, np.uint16) >= numpy_look_up(speed, turn)

    times = race(
        {
            ("look-up", "Muster"): through_c(rules.query("arrival_roll.needs"), columns, needs),
            ("look-up", "NumPy"): lambda: numpy_look_up(speed, turn),
            ("roll", "Muster"): through_c(rules.query("arrival_roll"), columns, passed),
            ("roll", "NumPy"): numpy_roll,
        }
    )
    assert (np.array([NEVER, 4, 3, 2])[needs] == numpy_look_up(speed, turn)).all()
    assert abs(passed.mean() - numpy_roll().mean()) < 0.02
    for work in ("look-up", "roll"):
        ours, theirs = (ROWS / times[work, name] / 1e6 for name in ("Muster", "NumPy"))
        print(
            f"{work:8} {np.dtype(dtype).name}: {ours:6,.0f} million rows a second, "
            f"{ours / theirs:.1f} times NumPy's {theirs:,.0f}"
        )


def main():
    rules = muster.compile("epic/reserves")
    compare(rules, np.int32)
    compare(rules, np.int64)
    query = rules.query("arrival_roll")
    columns, out = {"speed": np.array([25]), "turn": np.array([2])}, np.empty(1, bool)
    query(columns, out=out, engine="jit")
    seconds = race({"call": lambda: query(columns, out=out)})["call"]
    print(f"a Python call on one row of int64, with out=: {seconds * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
