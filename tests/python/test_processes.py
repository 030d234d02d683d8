"""What can be sent to another process, and what a forked one can do."""

import os
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

import muster

TEXT = """sides Red, Blue
play 3 turns
setting needed = 4
track hits = 0
define double(n: number) = n * 2
rule firing { if d6 >= needed { hits += 1 } }
measure total = hits
"""
RULES = muster.compile(text=TEXT)


def sent(thing: Any) -> Any:
    """Twice, since what has come from a pickle has to go into one too."""
    return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(thing))))


def test_results_come_through_whole() -> None:
    changed = RULES.with_values({"needed": 2})
    sweep = RULES.sweep({"needed": [1, 2]})
    figures = [RULES.odds(fractions=True), RULES.odds(max_states=1), changed.diff(RULES), sweep]
    for made in [*figures, RULES.simulate(100)]:
        copy = sent(made)
        assert type(copy) is type(made)
        assert (str(copy), copy.to_csv(), copy.data) == (str(made), made.to_csv(), made.data)
        assert copy.warnings == made.warnings
    assert sent(sweep).to_frame().equals(sweep.to_frame())
    schedule = muster.compile("cwb/seven_pines").schedule(seed=1)
    assert sent(schedule).to_html() == schedule.to_html()
    assert sent(muster.run_tests("cwb/seven_pines"))


def test_shards_that_were_sent_merge() -> None:
    shards = [sent(RULES.simulate(50, first_game=first)) for first in (1, 51)]
    assert muster.merge(shards).to_csv() == RULES.simulate(100).to_csv()


def test_a_result_with_no_text_is_sent_with_its_refusal() -> None:
    blank = sent(muster.compile(text=TEXT, given="hits > 3").simulate(10))
    assert blank.data["given"]["count"] == 0
    with pytest.raises(muster.MusterError, match="none of"):
        str(blank)


def test_a_query_and_its_answers_are_sent() -> None:
    assert sent(sent(RULES.query("double"))({"n": [1, 2]})).array.tolist() == [2, 4]


def test_a_game_goes_on_with_the_same_dice_and_news() -> None:
    game = RULES.start(seed=5)
    game.advance("turn")
    game.advance("turn")
    assert game.news()
    copy = sent(game)
    game.advance("end")
    copy.advance("end")
    assert (copy.news(), copy.state()) == (game.news(), game.state())


def test_a_fraction_can_have_any_number_of_digits() -> None:
    text = "play 6000 turns\ntrack t = no\nrule r { if d6 is 6 { t = yes } }\nmeasure m = t"
    chances = muster.compile(text=text).odds(fractions=True).chances("m")
    assert chances[False] == Fraction(5, 6) ** 6000


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="ASan's own locks do not survive a fork.")
@pytest.mark.parametrize("engine", ["interpreter", "jit"])
def test_a_child_can_compile_though_another_thread_was_at_the_fork(engine: str) -> None:
    script = Path(__file__).with_name("forking.py")
    assert subprocess.run([sys.executable, script, engine]).returncode == 0
