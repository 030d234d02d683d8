"""Odds and simulations from a game's position, in the package and in the command."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Literal

import pytest

import muster

TWO_ROLLS = """
sides Red, Blue
play 1 turn
track first_came = no
track second_came = no
rule rolling {
  first_came = 2d6 is 8 or more
  second_came = 2d6 is 8 or more
}
measure first_came = first_came
measure second_came = second_came
"""


def fired_on(rules: muster.Ruleset) -> muster.Game:
    game = rules.start(seed=1)
    game.advance("turn")
    game.report("fired on", side="Union", range=2)
    game.advance("turn")
    return game


def test_the_command_takes_in_an_unfinished_step(desk):
    Path("two.rules").write_text(TWO_ROLLS)
    desk("play", "two.rules", "--own-dice", typed="turn\nturn\n12\n")
    saved = Path("two.game.json").read_text()
    game = muster.load_game(saved)
    odds = game.odds(fractions=True)
    assert odds.chances("first_came") == {True: 1}
    assert odds.chances("second_came")[True] == Fraction(5, 12)
    simulated = game.simulate(500, seed=3, engine="interpreter")
    assert simulated.chances("first_came") == {True: 1}
    assert game.save() == saved

    assert desk("odds", "--from", "two.game.json", "--fractions").stdout == str(odds)
    options = ["--games", "500", "--seed", "3", "--format", "json"]
    assert desk("simulate", "--from", "two.game.json", *options).stdout == simulated.to_json()


def test_a_seed_gives_the_games_that_it_always_has():
    results = fired_on(muster.compile("cwb/seven_pines")).simulate(1000, seed=9)
    chances = results.chances("arrival", "Magruder Division")
    assert [round(chances[turn] * 1000) for turn in range(9, 15)] == [5, 1, 3, 8, 4, 5]


def test_a_side_gets_the_same_whatever_the_other_hides():
    rules = muster.compile("cwb/seven_pines", settings={"hidden_staging": True})
    shown = []
    for stage in (2, 3):
        game = fired_on(rules)
        game.overrule("Magruder.stage", stage)
        shown.append([game.simulate(300, viewer=side).to_json() for side in ("Union", None)])
    assert shown[0][0] == shown[1][0]
    assert shown[0][1] != shown[1][1]
    assert json.loads(shown[0][0])["withheld"]
    with pytest.raises(muster.BadInput, match="secret"):
        game.odds(viewer="Union", given="Magruder.status is arrived")


def test_more_can_be_assumed_and_bad_input_is_refused():
    game = muster.compile("cwb/seven_pines").start()
    game.advance("turn")
    mcclellan = ("arrival", "McClellan, Army HQ/Supply")
    assert game.odds().chances(*mcclellan) == {None: 1}
    assert game.odds(events=["fired on: turn=2, side=Union, range=1"]).chances(*mcclellan)[None] < 1
    with pytest.raises(muster.BadRules, match="fired at"):
        game.simulate(10, events=["fired at: turn=2"])
    with pytest.raises(muster.BadInput, match="no side 'Prussia'"):
        game.odds(viewer="Prussia")


def test_games_on_many_threads_share_the_rules():
    rules = muster.compile("cwb/seven_pines")

    def look(engine: Literal["jit", "interpreter"]) -> str:
        return fired_on(rules).simulate(2000, engine=engine).to_json()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(look, ["jit", "interpreter"] * 4))) == 1
