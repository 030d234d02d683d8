"""Questions and conditions whose words could give two different odds."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

MARCH = """play 4 turns from 9 AM
turns last 30 minutes
track ready = no
track lucky = no
kind Unit { arrived = no }
roster Unit
  | id     | name        |
  | Guards | Foot Guards |
  | Horse  | Light Horse |
rule preparing in setup {
  ready = d6 is over 0
  lucky = d6 is under 6
}
rule arriving { for u in Unit where not arrived { if d2 is 1 { u.arrived = yes } } }
measure arrival of Unit = first turn when arrived
"""


@pytest.fixture
def odds(desk):
    """Gives the chance of yes, or None for a refusal, and the messages."""
    Path("march.rules").write_text(MARCH)

    def ask(question, given=None, file=None, status=0):
        options = [*([file] if file else []), "--ask", question, "--fractions"]
        done = desk("odds", *options, *(["--given", given] if given else []), status=status)
        if status != 0:
            return None, done.stderr
        line = done.stdout.split(f"\n{question}: ")[1].splitlines()[0]
        exact = re.search(r"\((\d+/\d+)\)", line)
        return Fraction(exact[1]) if exact else Fraction(line.split("%")[0]) / 100, done.stderr

    return ask


@pytest.mark.parametrize(
    "question",
    [
        "d6 rerolling 1 once is 6",
        "d6 exploding on 6 once is 12",
        "count(2d6 rerolling 1 once exploding on 6 once as extra dice where it is 5+) is 3",
        "2d6 except 7 is 6",
        "count((count(6d6 where it is 4+)) d6 where it is 5+) is at least 1",
        "(d3) d6 is 7",
        "chance 1 in 6",
        "highest 3 of 4d6 is 15",
        "highest 2 of 3d6 rerolling 1 once is 9",
        "lowest of 2d20 is 11",
        "(random 1 to 5) is 2",
        "d6 rerolling 1 once + d6 is 9",
        "d6 is 2 and d8 is 3",
    ],
)
def test_a_question_is_certain_given_itself(odds, question):
    assert 0 < odds(question)[0] < 1
    assert odds(question, question) == (1, "")


@pytest.mark.parametrize(
    ("question", "given", "chance"),
    [
        ("2D6 is 12", "2d6 is 8 or more", "1/15"),
        ("1d6 is 6", "d6 is 4+", "1/3"),
        ("2 d6 is 12", "2d6 is 11+", "1/3"),
        (
            "d6 rerolling 1s once is 6",
            "1D6 rerolling 1 once is under 3 or d6 rerolling 1 once is 6",
            "7/15",
        ),
        ("2d6 is 7", "2d6 is 7 or 2d6 is 11", "3/4"),
        ("highest of 2d6 is 6", "2d6 is 7", "1/3"),
        ("(d2) d6 is 1", "d2 is 1", "1/6"),
    ],
)
def test_a_throw_is_shared_however_it_is_spelt(odds, question, given, chance):
    assert odds(question, given) == (Fraction(chance), "")


@pytest.mark.parametrize(
    ("question", "given", "message"),
    [
        ("d6 is 6", "d6 is 4+ and chance 1 in 2", "No question rolls chance 1 in 2"),
        ("d6 is 6", "d6 rerolling 1 once is 6", "No question rolls d6 rerolling 1 once"),
        ("d6 rerolling 2 once is 6", "d6 rerolling 1 once is 6", "No question rolls"),
        ("2d6 except 7 is 6", "2d6 is 6", "as they first fall"),
        ("d6 + 1D6 is 7", "d6 is 1", "A question rolls d6 more than once"),
        ("any 3d8 where it is d6", "d6 is 1", "A question rolls d6 more than once"),
        ("d6 is 6", "d6 is over d6", "The condition rolls d6 more than once"),
        ("3d8 + d6 is 9", "any 3d8 where it is d6", "The condition rolls d6 more than once"),
    ],
)
def test_a_throw_that_is_not_shared_in_one_way_is_refused(odds, question, given, message):
    assert message in odds(question, given, status=1)[1]


def test_a_second_throw_is_pointed_out(odds, desk):
    chance, warning = odds("2d6 is 7 or 2d6 is 11")
    assert chance == Fraction(23, 108)
    assert "write '2d6 is one of (7, 11)'" in warning
    assert odds("2d6 is one of (7, 11)") == (Fraction(2, 9), "")
    assert "separate throw" in odds("d6 is over 2 and 1d6 is under 5")[1]
    assert odds("d6 is over d6") == (Fraction(5, 12), "")
    assert "no difference" in desk("odds", "--ask", "d6", "--ask", "d8", "--given", "d6 > 2").stderr


@pytest.mark.parametrize(
    ("question", "chance"),
    [
        ("Guards is not arrived by 9:30 AM", "1/4"),
        ("not Guards.arrived by turn 2", "1/4"),
        ("no Unit is arrived by turn 2", "1/16"),
        ("all Unit are not arrived by turn 2", "1/16"),
        ("Horse is arrived and Guards is not arrived by 9:30 AM", "3/16"),
    ],
)
def test_a_denial_with_by_is_refused_with_spellings_that_work(odds, question, chance):
    refusal = odds(question, file="march.rules", status=1)[1]
    usual, at_some_point = re.findall(r"write '([^']*)'", refusal)
    assert odds(usual, file="march.rules") == (Fraction(chance), "")
    assert odds(at_some_point, file="march.rules")[0] > Fraction(chance)


def test_a_plain_condition_with_a_denial_keeps_its_figures(odds):
    chance, warning = odds(
        "arrival of Guards is 2", "Guards is not arrived by turn 3", "march.rules"
    )
    assert chance == Fraction(1, 2)
    assert "warning: 'not' with 'by' can mean two things" in warning
    never = "not (Guards is arrived by turn 3)"
    assert odds("arrival of Guards is 4", never, "march.rules") == (Fraction(1, 2), "")


@pytest.mark.parametrize(
    ("condition", "is_so"),
    [
        ("(Guards is not arrived) by 10 AM", True),
        ("count(Unit where arrived) is 0 by turn 2", True),
        ("ready by turn 2", True),
        ("lucky by turn 2", False),
        ("Guards is arrived by turn 2", False),
    ],
)
def test_a_deadline_that_is_met_at_the_start_is_warned_of(odds, condition, is_so):
    for question, given in [(condition, None), ("lucky", condition)]:
        assert ("start of every game" in odds(question, given, "march.rules")[1]) == is_so


@pytest.mark.parametrize(
    ("question", "chance"),
    [
        ("arrival of Guards is before 930", "1/2"),
        ("arrival of Guards is 930 to 1000", "3/8"),
        ("arrival of Guards is one of (900, 1000)", "5/8"),
        ("min(arrival of Guards, arrival of Horse) < 930", "3/4"),
        ("Guards is arrived by 930", "3/4"),
        ("Guards is arrived at 930", "3/4"),
    ],
)
def test_three_figures_can_be_a_time(odds, question, chance):
    assert odds(question, file="march.rules") == (Fraction(chance), "")


@pytest.mark.parametrize("limit", ["14", "200", "975", "1275", "turn 930", "turn 1000"])
def test_another_number_past_the_last_turn_is_warned_of(odds, limit):
    chance, warning = odds(f"arrival of Guards is before {limit}", file="march.rules")
    assert chance == Fraction(15, 16)
    assert "the last turn is 4" in warning


def test_a_condition_past_the_last_turn_is_warned_of(odds):
    assert "the last turn is 4" in odds("lucky", "Guards is arrived by turn 930", "march.rules")[1]


def test_slips_are_met_with_what_to_write(odds, desk):
    error = odds("arrival of Foot Guards is 2", file="march.rules", status=1)[1]
    assert "as in 'arrival of \"Foot Guards\"'" in error
    twice = desk("odds", "march.rules", "--given", "lucky", "--given", "ready", status=2)
    assert "join the conditions with 'and'" in twice.stderr
