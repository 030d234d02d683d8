"""`muster best`, from the package and from the command."""

import csv
import io
import itertools
import json
import math
import pickle
import signal
import subprocess
import time
from fractions import Fraction
from pathlib import Path

import pytest

import muster

START = 'ruleset "A test"\nsides Red, Blue\nphases: early, middle, late\nplay 1 turn\n'

THROWS = (
    START
    + """track score: 0 to 6 = 0
rule throwing in early {
  score = d6
  let kept = no
  repeat up to 2 times until kept {
    if Red chooses keep { kept = yes } else { score = d6 }
  }
}
policy keep: score is 6
measure score = score
"""
)

#: Blue hides a side, and Red gains by guessing it.
HIDING = (
    START
    + """setting shown = no
setting bonus = 0
setting spying: optional number = none
track score: -9 to 20 = 0
each side has plan: one of (left, right) = left, known only to this side
rule hiding in early { Blue.plan = Blue secretly chooses place from one of (left, right) }
rule showing in middle {
  if shown { reveal Blue.plan }
  if spying is not none and (Red chooses spy) {
    score -= spying otherwise 0
    reveal Blue.plan
  }
}
rule guessing in late {
  let answer = Red chooses guess from one of (left, right)
  reveal Blue.plan
  if answer is Blue.plan { score += 2 }
  if answer is right { score += bonus }
}
policy place: random
policy spy: no
policy guess: left
"""
)

#: Too long a game to finish by accident.
PRESSING = """ruleset "Pressing on"
sides Red, Blue
play 200 turns
track banked: 0 to 100000 = 0
rule pressing {
  let run = 0
  let done = no
  repeat up to 20 times until done {
    let die = d6
    if die is 1 { run = 0 } else { run += die }
    done = die is 1 or (Red chooses stop)
  }
  banked += run
}
policy stop: run is 20 or more
"""


def best(text, goal="score", settings=None, **options):
    rules = muster.compile(text=text, settings=settings)
    return rules.best("Red", maximise=goal, fractions=True, **options)


def waiting(text, answers, settings=None, **options):
    """A game in which those answers have been given, at its next question."""
    game = muster.compile(text=text, settings=settings).start(**options)
    for answer in answers:
        if game.question is None:
            game.advance("end")
        game.answer(answer)
    if game.question is None:
        game.advance("end")
    return game


def test_three_throws_are_worth_fourteen_thirds():
    found = best(THROWS)
    assert (found.value, found.under_policies) == (Fraction(14, 3), Fraction(307, 72))
    assert found.decisions["keep"] == [
        ("the 2nd time round, and score is 4 or more", "yes"),
        ("score is 5 or more", "yes"),
        ("otherwise", "no"),
    ]
    lowest = muster.compile(text=THROWS).best("Red", minimise="score")
    assert lowest.value == pytest.approx(7 - 14 / 3)
    assert best(THROWS, "score is 6").value == 1 - Fraction(5, 6) ** 3


@pytest.mark.parametrize("form", ["text", "json", "csv"])
def test_the_command_writes_what_the_package_gives(desk, form):
    Path("throws.rules").write_text(THROWS)
    options = ["--side", "Red", "--maximise", "score", "--fractions", "--format", form]
    shown = desk("best", "throws.rules", *options).stdout
    found = pickle.loads(pickle.dumps(best(THROWS)))
    assert shown == {"text": str(found), "json": found.to_json(), "csv": found.to_csv()}[form]


def test_the_fixed_fields():
    data = best(THROWS).data
    assert data["value"] == pytest.approx(14 / 3)
    assert data["under_policies"] == pytest.approx(307 / 72)
    assert data["fraction"] == "14/3"
    assert data["decisions"][0]["rows"][1]["conditions"] == [{"name": "score", "from": 5}]
    first = next(csv.DictReader(io.StringIO(best(THROWS).to_csv())))
    assert (first["part"], first["fraction"]) == ("best", "14/3")


def mean_of(results):
    return json.loads(results.to_json())["measures"][0]["mean"]


def test_rushing_at_arnhem_is_worth_what_the_odds_say(root):
    path, goal = root / "examples/arnhem_reserves.rules", "last_arrival of Axis"
    found = muster.compile(path).best("Axis", minimise=goal)
    odds = {
        rushing: mean_of(muster.compile(path, settings={"rushing": rushing}, asks=goal).odds())
        for rushing in (False, True)
    }
    assert (found.value, found.under_policies) == pytest.approx((odds[True], odds[False]))
    assert found.decisions["rush"] == [("always", "yes")]
    assert found.decisions["arrival_order"] == [("always", "any")]
    assert found.decisions["reserves"][0][1] == "Armoured cars or Panzergrenadiers"
    assert not found.data["may_fault"]


def test_one_side_s_platoons_are_still_alike_when_a_policy_picks_the_other_s(root):
    path = root / "examples/arnhem_reserves.rules"
    goal = "(last_arrival of Allied otherwise 13) - (last_arrival of Axis otherwise 13)"
    rushed = mean_of(muster.compile(path, settings={"rushing": True}, asks=goal).odds())
    assert muster.compile(path).best("Axis", maximise=goal).value == pytest.approx(rushed)


def test_each_action_to_neglect_is_worth_what_the_odds_say(root):
    path, goal = root / "examples/pre_battle.rules", "Winner.deploys_second"
    found = muster.compile(path).best("Winner", maximise=goal)
    options = found.data["decisions"][0]["options"]
    assert len(options) == 4
    for option in options:
        rules = muster.compile(path, settings={"winner_neglects": option["option"]}, asks=goal)
        outcomes = json.loads(rules.odds().to_json())["measures"][0]["outcomes"]
        chance = sum(each["probability"] for each in outcomes if each["value"])
        assert option["value"] == pytest.approx(chance)
        assert option["is_best"] == (option["option"] != "scouting")


def test_only_some_choices_can_be_asked_about(root):
    rules = muster.compile(root / "examples/arnhem_reserves.rules")
    assert list(rules.best("Axis", minimise="last_arrival of Axis", only="rush").decisions) == [
        "rush"
    ]
    with pytest.raises(muster.BadInput, match="no choice 'rusk'"):
        rules.best("Axis", minimise="last_arrival of Axis", only="rusk")


def test_a_choice_sees_no_die_that_is_still_to_come_and_none_of_the_policy():
    rules = (
        START
        + """track score: 0 to 1 = 0
rule calling in early { if (Red chooses call from 1 to 6) is d6 { score = 1 } }
policy call: d6
"""
    )
    found = best(rules)
    assert found.value == Fraction(1, 6)
    assert found.data["decisions"][0]["state"] == "no_difference"


def test_replies_spoil_what_a_policy_gives_away():
    rules = (
        START
        + """track score: 0 to 9 = 0
rule raiding in early {
  if Red chooses raid { score = if Blue chooses guard then 1 else 5 } else { score = 3 }
}
policy raid: no
policy guard: no
"""
    )
    assert best(rules).value == 5
    replied = best(rules, replies=True)
    assert (replied.value, replied.decisions["raid"]) == (3, [("always", "no")])
    assert replied.data["decisions"][1]["rows"][0]["answer"] == "yes"


def test_a_pick_among_like_units_goes_by_their_fields():
    rules = (
        START
        + "kind Unit { hits: 0 to 9 = 0 }\nroster Unit\n  | id |\n"
        + "".join(f"  | U{number} |\n" for number in range(12))
        + """rule shelling in early { for unit in Unit { unit.hits = d3 } }
rule aiming in late { for unit in Red chooses target from Unit { unit.hits += 2 } }
policy target: first
"""
    )
    found = best(rules, "highest hits among Unit", max_states=20_000)
    assert found.decisions["target"] == [("always", "one with the highest hits")]


def test_a_staircase_of_lines_is_one_about_a_sum():
    rules = muster.compile(
        text=PRESSING.replace("200 turns", "3 turns").replace("20 times", "9 times")
    )
    lines = rules.best("Red", maximise="banked is 40 or more").decisions["stop"]
    assert len(lines) <= 5
    assert ("banked + run is 40 or more", "yes") in lines


def throwing(body):
    return (
        START
        + f"track score: 0 to 99 = 0\nrule throwing in early {{\n{body}\n}}\npolicy again: no\n"
    )


def test_a_bucket_of_dice_is_counted_before_the_choice_that_sees_it():
    count = "count(30d6 where it is 5 or more)"
    body = f"let hits = {count}\nscore = if Red chooses again then {count} else hits"
    found = best(throwing(body), max_states=50_000)
    chances = [Fraction(math.comb(30, hits) * 2 ** (30 - hits), 3**30) for hits in range(31)]
    assert found.value == sum(chance * max(hits, 10) for hits, chance in enumerate(chances))
    assert len(found.decisions["again"]) == 2


@pytest.mark.parametrize("pool", ["3d6", "(d2 + 1) d6"])
def test_kept_dice_are_read_as_a_player_would(pool):
    body = f"let pool = {pool}\nscore = if Red chooses again then 8 else highest 2 of pool"
    (when, _), _ = best(throwing(body)).decisions["again"]
    assert when.startswith("highest 2 of ")


ONE_BY_ONE = [
    "let t = 3d6\nscore = t rerolling where Red chooses again once",
    "let t = 2d6\nscore = t rerolling where Red chooses again once",
    "let t = (d2 + 1) d6\nscore = t rerolling where Red chooses again once",
    "score = 3d6 rerolling where Red chooses again once",
    "let t = 3d6\nfor die in t { if Red chooses again { score += d6 } else { score += die } }",
]


@pytest.mark.parametrize("body", ONE_BY_ONE)
def test_a_table_names_the_die_in_hand(body):
    die = "die" if "for die" in body else "the die"
    assert list(best(throwing(body)).decisions["again"]) == [
        (f"{die} is 3 or less", "yes"),
        ("otherwise", "no"),
    ]


@pytest.mark.parametrize("body", ONE_BY_ONE)
def test_re_rolling_for_a_total_takes_a_few_lines_and_lists_no_throws(body):
    goal = "score is 11+" if "2d6" in body else "score is 15+"
    lines = best(throwing(body), goal).decisions["again"]
    assert 2 <= len(lines) <= 10
    assert not [when for when, _ in lines if "at line" in when or "(" in when]


def test_the_table_for_a_total_wins_as_often_as_it_says():
    found = best(throwing(ONE_BY_ONE[0]), "score is 15+")

    def chance(done, left):
        if not left:
            return Fraction(sum(done) >= 15)
        seen = {
            "time round": len(done) + 1,
            "the die": left[0],
            "the total so far": sum(done),
            "the total as it stands": sum(done + left),
            "the total of the dice to come": sum(left[1:]),
            "the number of dice to come": len(left) - 1,
            "the last die": left[-1],
        }

        def holds(condition):
            added, _, taken = condition["name"].partition(" - ")
            value = sum(seen[name] for name in added.split(" + ")) - (seen[taken] if taken else 0)
            return condition.get("from", value) <= value <= condition.get("to", value)

        rows = found.data["decisions"][0]["rows"]
        row = next(row for row in rows if all(map(holds, row["conditions"])))
        faces = range(1, 7) if row["answer"] == "yes" else left[:1]
        return sum(chance((*done, face), left[1:]) for face in faces) / len(faces)

    throws = itertools.product(range(1, 7), repeat=3)
    assert sum(chance((), throw) for throw in throws) / 216 == found.value


@pytest.mark.parametrize("body", [ONE_BY_ONE[0], ONE_BY_ONE[-1]])
def test_a_player_is_told_which_die_is_meant(body):
    game = waiting(throwing(body), ["6 2 5", "no"], players_roll=True)
    assert game.question.words == "choose again for the die that shows 2"
    assert game.best("Red", maximise="score").now == {"no": 13, "yes": 14.5}


def test_a_side_is_shown_its_own_secret_die():
    rules = throwing("Red.power = 2d6 rerolling where Red chooses again once")
    rules += "each side has power: 0 to 12 = 0, known only to this side\n"
    assert waiting(rules, ["4"], players_roll=True).question.words.endswith("shows 4")


@pytest.mark.parametrize(
    ("setting", "ends"),
    [
        ("Blue.power = d6", [1, 6]),
        ("Blue.power = 9\nBlue.power = d3 + 2", [3, 5]),
        ("if d6 is 6 { Blue.power = d6 }", [0, 6]),
        ("Blue.power = d3\nif d6 is 6 { Blue.power = 8 }", [1, 8]),
        ("repeat d2 - 1 times { Blue.power = d6 }", [0, 6]),
    ],
)
def test_a_secret_is_tried_with_the_values_that_the_rules_can_have_given_it(setting, ends):
    rules = throwing(setting) + (
        "each side has power: 0 to 9 = 0, known only to this side\n"
        "rule showing in late {\n"
        "if Red chooses again { score = 10 }\nreveal Blue.power\nscore += Blue.power\n}\n"
    )
    found = waiting(rules, []).best("Red", maximise="score")
    assert found.data["range"] == [10 + end for end in ends]


def test_only_says_whose_choice_it_is():
    with pytest.raises(muster.BadInput, match="'place' is Blue's choice, not Red's"):
        best(HIDING, only="place")


@pytest.mark.parametrize("aim", ["maximi", "minimi"])
def test_an_aim_can_be_spelt_either_way(desk, aim):
    Path("throws.rules").write_text(THROWS)
    said = [
        desk("best", "throws.rules", "--side", "Red", f"--{aim}{end}", "score").stdout
        for end in ("se", "ze")
    ]
    assert said[0] == said[1]
    assert ("highest" if aim == "maximi" else "lowest") in said[0]


def test_a_turn_that_never_comes_counts_as_the_one_after_the_last():
    found = best(THROWS, "first turn when score is over 6")
    assert (found.value, found.data["never_counts_as"]) == (2, 2)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("if score is 6 then none else score", "otherwise 0"),
        ("score each turn", "each turn"),
        ("if score is 6 then Red else Blue", "no mean"),
    ],
)
def test_a_goal_is_one_chance_or_mean(goal, message):
    with pytest.raises(muster.BadInput, match=message):
        best(THROWS, goal)


def test_a_mistake_in_the_goal_is_shown_in_its_option(desk):
    Path("throws.rules").write_text(THROWS)
    done = desk("best", "throws.rules", "--side", "Red", "--minimise", "2 * scor", status=1)
    assert done.stderr.startswith("--minimise:1:5: error")
    done = desk("best", "throws.rules", "--side", "Rod", "--minimise", "score", status=1)
    assert done.stderr.startswith("--side:1:1: error")
    assert "--maximise or --minimise" in desk("best", "throws.rules", "--side=Red", status=2).stderr


@pytest.mark.parametrize("replies", [False, True])
def test_a_choice_that_turns_on_a_secret_has_no_figure(replies):
    with pytest.raises(muster.BadInput, match=r"'guess' on turn 1 would depend on Blue\.plan"):
        best(HIDING, replies=replies)


def test_a_replying_side_cannot_use_a_secret_either():
    with pytest.raises(muster.BadInput, match=r"Red's best reply to 'guess'.*Blue\.plan"):
        muster.compile(text=HIDING).best("Blue", minimise="score", replies=True)


def test_a_secret_is_no_obstacle_once_revealed_or_if_one_answer_is_always_best():
    shown = best(HIDING, settings={"shown": True})
    assert shown.value == 2
    assert "Blue.plan as last revealed" in shown.decisions["guess"][0][0]
    outweighed = best(HIDING, settings={"bonus": 2})
    assert (outweighed.value, outweighed.decisions["guess"]) == (3, [("always", "right")])


def test_a_tie_is_broken_towards_finding_a_secret_out():
    found = best(HIDING, settings={"spying": 0})
    assert (found.value, found.decisions["spy"]) == (2, [("always", "yes")])
    with pytest.raises(muster.BadInput, match="cannot know"):
        best(HIDING, settings={"spying": 1})


def test_secret_orders_in_the_scenario_are_not_read():
    rules = HIDING.replace("rule hiding", "# rule hiding").replace("policy place", "# policy place")
    with pytest.raises(muster.BadInput, match=r"Blue\.plan"):
        best(rules)
    assert best(rules, settings={"bonus": 3}).value == 3


def test_a_waiting_choice_comes_first_with_the_value_of_each_option(desk):
    game = waiting(THROWS, ["4"], players_roll=True)
    found = game.best("Red", maximise="score", fractions=True)
    assert found.now == {"no": Fraction(17, 4), "yes": 4}
    assert found.under_policies == Fraction(47, 12)
    Path("throws.game.json").write_text(game.save())
    shown = desk(
        "best", "--from", "throws.game.json", "--side", "Red", "--maximise", "score"
    ).stdout
    assert shown.index("Now, keep: no") < shown.index("With best choices")
    assert waiting(THROWS, ["4", "no", "4"], players_roll=True).best(
        "Red", maximise="score"
    ).now == {
        "no": 3.5,
        "yes": 4,
    }


@pytest.mark.parametrize("bonus", [0, 3])
@pytest.mark.parametrize("replies", [False, True])
def test_a_saved_game_gives_away_no_secret(bonus, replies):
    said = set()
    for place in ("left", "right"):
        game = waiting(HIDING, [place], {"bonus": bonus})
        try:
            found = game.best("Red", maximise="score", replies=replies)
            said.add(str(found) + found.to_json())
            assert (found.value, found.data["range"], bonus) == (None, [3, 5], 3)
            assert "Now, guess: right" in str(found)
        except muster.BadInput as refusal:
            said.add(str(refusal))
            assert bonus == 0
    assert len(said) == 1


@pytest.mark.parametrize("place", ["left", "right"])
@pytest.mark.parametrize("phase", ["middle", "late"])
def test_a_saved_game_uses_what_has_been_revealed(place, phase):
    rules = HIDING.replace("showing in middle", f"showing in {phase}")
    found = waiting(rules, [place], {"shown": True}).best("Red", maximise="score")
    assert found.now == {"left": 2 * (place == "left"), "right": 2 * (place == "right")}


@pytest.mark.parametrize("answer", ["no", "yes"])
def test_an_answer_revealed_in_the_waiting_step_stands_whatever_the_policy(answer):
    rules = (
        START
        + """track score: 0 to 1 = 0
rule matching in early {
  let hidden = Blue secretly chooses feint
  reveal hidden
  if (Red chooses follow) is hidden { score = 1 }
}
policy feint: no
policy follow: no
"""
    )
    found = waiting(rules, [answer]).best("Red", maximise="score")
    assert found.now == {"no": answer == "no", "yes": answer == "yes"}
    assert found.under_policies == (answer == "no")


CARDS = (
    START
    + """setting stake = 1
track score: -9 to 9 = 0
deck pack { low: 2, high: 2 }
each side has hand: cards of pack, known only to this side
rule dealing in early { for player in Side { draw 1 from pack into player.hand } }
rule betting in late {
  let bets = Red chooses bet
  reveal Blue.hand
  if bets { score = if Blue.hand holds 1 high then stake else 2 }
}
policy bet: no
"""
)


def test_a_hidden_hand_is_tried_with_each_card_that_is_not_in_sight():
    assert best(CARDS).value == Fraction(3, 2)
    said = set()
    for card in ("low", "high"):
        found = waiting(CARDS, ["low", card], players_roll=True).best("Red", maximise="score")
        said.add(found.to_json())
        assert (found.data["range"], found.decisions["bet"]) == ([1, 2], [("always", "yes")])
    assert len(said) == 1
    with pytest.raises(muster.BadInput, match=r"'bet' .* depend on Blue\.hand"):
        waiting(CARDS, ["low", "low"], {"stake": -1}, players_roll=True).best(
            "Red", maximise="score"
        )
    last_low = CARDS.replace("low: 2", "low: 1")
    game = waiting(last_low, ["low"], {"stake": -1}, players_roll=True)
    assert game.best("Red", maximise="score").now == {"no": 0, "yes": -1}


def test_a_reply_cannot_use_what_the_side_has_just_chosen_in_secret():
    rules = (
        START
        + """track score: 0 to 1 = 0
rule matching in early {
  let mine = Red secretly chooses feint
  let theirs = Blue chooses follow
  reveal mine
  if mine is not theirs { score = 1 }
}
policy feint: no
policy follow: no
"""
    )
    game = waiting(rules, ["yes"])
    assert game.best("Red", maximise="score").value == 1
    with pytest.raises(muster.BadInput, match=r"Blue's best reply to 'follow'.* depend on mine"):
        game.best("Red", maximise="score", replies=True)


def test_a_fault_that_a_choice_can_reach_says_how():
    rules = (
        START
        + """track score: 0 to 9 = 0
track supply: 0 to 3 = 2
rule pushing in early { repeat 3 times { if Red chooses push { supply -= 1 } } }
policy push: no
"""
    )
    with pytest.raises(muster.Fault, match="push: yes, then Red chooses push: yes, then Red"):
        best(rules)


def test_a_policy_that_is_not_consulted_cannot_fault():
    rules = (
        START
        + """track score: 0 to 9 = 0
rule picking in early {
  let barred = d3
  score = (Red chooses size from 1 to 3 where it is not barred) otherwise 0
}
policy size: 3
"""
    )
    found = best(rules)
    assert (found.value, found.under_policies) == (Fraction(8, 3), None)


def test_it_refuses_past_its_limit_and_can_be_stopped():
    rules = muster.compile(text=PRESSING)
    with pytest.raises(muster.BadInput, match="within 1,000 positions"):
        rules.best("Red", maximise="banked", max_states=1000)
    with pytest.raises(muster.Cancelled):
        rules.best("Red", maximise="banked", progress=lambda done, total: done < 1000)


def test_ctrl_c_ends_the_command_with_nothing_written(desk):
    Path("pressing.rules").write_text(PRESSING)
    command = "muster best pressing.rules --side Red --maximise banked --output out.txt"
    with subprocess.Popen(command.split()) as running:
        time.sleep(0.3)
        running.send_signal(signal.SIGINT)
        assert running.wait() == -signal.SIGINT
    assert not Path("out.txt").exists()
