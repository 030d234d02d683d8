"""Numbers and names in options and results mean one thing, or are refused."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

import muster

Desk = Callable[..., subprocess.CompletedProcess[str]]
RARE = """sides Red, Blue
play 13 turns
setting points = 1
track late = no
rule delaying in setup { late = d250 is 1 }
measure arrival = first turn when not late
"""


@pytest.fixture
def simulate(desk: Desk) -> Desk:
    Path("rare.rules").write_text(RARE)
    return lambda *options, status=0: desk("simulate", "rare.rules", *options, status=status)


@pytest.mark.parametrize("number", ["1,5", "1,2,3", ",100", "100,", "1000,000", "0,500", "1,0000"])
def test_a_comma_that_marks_no_thousands_is_refused(simulate: Desk, number: str) -> None:
    assert "not a whole number" in simulate("--games", number, status=2).stderr


def test_thousands_can_be_marked(simulate: Desk) -> None:
    out = simulate("--games", "1_000", "--seed", "12,345,678").stdout
    assert "1,000 games of seed 12345678" in out


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        (["points=1,000,2,000"], "write 1,000 as 1000"),
        (["points=1,2", "points=3"], "'points' is swept twice"),
        (["points=1..10001"], "at most 10000 runs"),
    ],
)
def test_a_sweep_is_not_misread(simulate: Desk, ranges: list[str], message: str) -> None:
    assert message in simulate(*[f"--sweep={each}" for each in ranges], status=1).stderr


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("turn=5, turn=6", "1:40: error: 'turn' is given twice"),
        ("chance=1/6, chance=1/2", "'chance' is given twice"),
        ("time=9 AM, time=10 AM", "'time' is given twice"),
        ("turn=5, time=9 AM", "not both"),
        ("time=9 AM, turn=5", "not both"),
    ],
)
def test_no_part_of_an_event_is_dropped(when: str, message: str) -> None:
    with pytest.raises(muster.BadRules, match=message):
        muster.compile("cwb/seven_pines", events=[f"fired on: side=Union, range=3, {when}"])


def test_long_numbers_survive_a_reader_that_has_only_doubles(desk: Desk, simulate: Desk) -> None:
    def through_doubles(digits: str) -> int | float:
        return int(digits) if int(digits) < 2**53 else float(digits)

    seed, first = str(2**64 - 1), 2**53 + 1
    for name, game in {"a.json": first, "b.json": first + 4}.items():
        options = ["--seed", seed, "--first-game", str(game), "--games", "2", "--format", "json"]
        shard = json.loads(simulate(*options).stdout, parse_int=through_doubles)
        assert (shard["seed_text"], shard["first_game_text"]) == (seed, str(game))
        Path(name).write_text(json.dumps(shard))
    merged = json.loads(desk("merge", "a.json", "b.json", "--format", "json").stdout)
    assert (merged["seed"], merged["first_game"]) == (int(seed), first)
    assert merged["gaps"][0]["first_game_text"] == str(first + 2)


def test_a_rare_chance_has_wilsons_interval(simulate: Desk) -> None:
    assert "0.1% (0.02 to 0.56)" in simulate("--games", "1000", "--seed", "8").stdout
