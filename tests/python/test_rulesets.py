import os
import pickle
import signal
import subprocess
import sys
import threading
from fractions import Fraction

import numpy as np
import pytest

import muster


def test_results_are_those_of_the_command(root, epic):
    command = [sys.executable, "-m", "muster", "simulate", root / "examples/epic_reserves.rules"]
    printed = subprocess.check_output([*command, "--games", "500", "--format", "json"], text=True)
    assert epic.simulate(500).to_json() == printed


def test_exact_odds_come_as_fractions_and_as_a_frame():
    odds = muster.compile("cwb/seven_pines").odds(fractions=True)
    assert odds.chances("arrival", "Huger Division")[2] == Fraction(5, 12)
    assert odds.chances("arrival", "Cav-3") == {None: 1}
    assert np.allclose(odds.to_frame().groupby("subject").probability.sum(), 1)
    assert "Exact odds" in str(odds)


def test_what_cannot_be_solved_is_named(epic):
    assert "cannot be solved" in epic.odds(max_states=1).warnings[0].message


def test_errors_carry_their_diagnostics():
    with pytest.raises(muster.BadRules, match="Did you mean 'turn'") as caught:
        muster.compile("mine", text="play 1 turn\nmeasure m = trun")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        first = error.diagnostics[0]
        assert (first.file, first.line, first.column) == ("mine.rules", 2, 13)
    with pytest.raises(muster.Fault, match="To be played"):
        muster.compile("epic/reserves").simulate(1)


def test_numbers_that_would_wrap_are_refused(epic):
    with pytest.raises(ValueError, match="seed"):
        epic.simulate(1, seed=-1)
    with pytest.raises(ValueError, match="engine can be"):
        epic.simulate(1, engine="fast")


def test_files_can_come_from_memory_and_go_along_in_a_pickle():
    rules = muster.compile(
        "cwb/seven_pines",
        files={"army.csv": b"name,side,stage\nGuards,Confederate,1\n"},
        rosters={"Force": "army.csv"},
        settings={"hidden_staging": True},
    )
    assert pickle.loads(pickle.dumps(rules)).simulate(50).data == rules.simulate(50).data
    assert rules.description["kinds"][1]["entities"][0]["name"] == "Guards"
    changed = rules.with_values({"hidden_staging": np.False_})
    assert changed.description["settings"][0]["value"] is False


def test_a_callbacks_exception_comes_through(epic):
    def fail(*_):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        muster.compile("anything", files=fail)
    with pytest.raises(KeyError, match="mine"):
        epic.simulate(10**12, progress=fail)


def test_a_stopped_run_is_a_shard(epic):
    first = epic.simulate(10**12, progress=lambda done, total: False)
    games = first.data["games"]
    whole = muster.merge([first, epic.simulate(100, first_game=games + 1)])
    assert whole.data == epic.simulate(games + 100).data


def test_ctrl_c_stops_a_run_while_other_threads_go_on(epic):
    # The timer's thread could not run at all if the GIL were held.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        epic.simulate(10**14)


def test_each_game_adds_up_to_the_simulation(root):
    rules = muster.compile(root / "examples/arnhem_victory.rules", given="winner is not none")
    games = rules.each_game(3000, seed=4).to_frame()
    results = rules.simulate(3000, seed=4)
    assert len(games) == results.data["given"]["count"] < 3000
    assert games.game.is_monotonic_increasing
    assert games.winner.value_counts(normalize=True).to_dict() == results.chances("winner")


def test_a_game_is_stepped_saved_and_cloned():
    rules = muster.compile("cwb/seven_pines", settings={"hidden_staging": True})
    game = rules.start(players_roll=True)
    game.advance("turn")
    assert game.position == muster.Position("ready", 1, "entry", "Union", "6:00 AM, 31 May")
    game.report("fired on", side="Union", range=2)
    game.advance("end")
    asked = game.question
    assert (asked.sort, asked.source, asked.name) == ("roll", "2d6", "stage_roll")
    assert (asked.about, asked.side) == ("Heintzelman, 3 HQ/Supply", "Union")
    with pytest.raises(muster.BadInput, match="cannot roll"):
        game.answer(1)

    other = muster.load_game(game.save())
    game.answer("6+6")
    other.answer(2)
    assert game.read("Heintzelman.status").value == "due"
    assert other.clone().read("Heintzelman.stage", "Union").value == 2
    assert other.read("Heintzelman.stage", "Confederate").sight == "hidden"
    assert game.state("Confederate") == other.state("Confederate")
    assert game.journal("Confederate") == other.journal("Confederate")
    assert "12 (6+6)" in game.news("Union")[-2].text
    assert game.news("Union") == []

    game.undo()
    while not game.is_over:
        game.answer_by_default() if game.question else game.advance("end")
    assert game.read("Huger.status", "Union") == muster.Reading(
        "last_revealed", "arrived", "arrived"
    )
