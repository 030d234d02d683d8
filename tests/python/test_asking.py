"""Questions, and sampling what cannot be solved, in the command and in the package."""

import csv
import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import muster

EARLY = "arrival of Huger is at most 2"
WALK = """play 6 turns
setting bonus = 0
track walk = 0
track coin = no
rule tossing in setup { coin = d2 is 1 }
rule walking { walk += d20 + bonus }
measure coin = coin
measure walk = walk
"""
SMALL = ["walk.rules", "--max-states", "25", "--games", "5000", "--seed", "7"]


@pytest.fixture
def walk(desk):
    Path("walk.rules").write_text(WALK)
    return muster.compile("walk.rules")


def test_dice_need_no_file(desk):
    text = desk("odds", "--ask", "2d6 is 8 or more", "--fractions").stdout
    assert "2d6 is 8 or more: 41.7% (5/12)\n" in text
    dice = muster.compile(asks="2d6 is 8 or more")
    assert str(dice.odds(fractions=True)) == text
    assert pickle.loads(pickle.dumps(dice)).odds(fractions=True).chance() == Fraction(5, 12)
    assert dice.ask("d6 is 7").odds().chance() == 0
    assert "  11    5.6%      8.3%    97.2%\n" in desk("odds", "--ask", "2d6").stdout
    assert (
        str(dice.simulate(900))
        == desk("simulate", "--ask", "2d6 is 8 or more", "--games", "900").stdout
    )
    desk("odds", status=2)


def test_questions_take_the_place_of_the_measures_and_are_named_by_their_text(desk):
    asks = [EARLY, "arrival of Huger"]
    options = ["--ask", asks[0], "--ask", asks[1], "--format", "json"]
    printed = json.loads(desk("odds", "cwb/seven_pines", *options).stdout)
    assert [(each["name"], each["subject"]) for each in printed["measures"]] == [
        (ask, None) for ask in asks
    ]
    results = muster.compile("cwb/seven_pines").ask(*asks).odds()
    assert results.data == printed
    assert results.chance(EARLY) == pytest.approx(5 / 12)
    with pytest.raises(muster.BadInput, match="is not yes or no"):
        results.chance(asks[1])
    with pytest.raises(muster.BadInput, match="Say which"):
        results.chance()


def test_questions_are_sharded_merged_and_listed_by_game(desk):
    command = ["simulate", "cwb/seven_pines", "--ask", EARLY, "--given", "arrival of Huger < 9 AM"]
    desk(*command, "--games", "300", "--format", "json", "--output", "a.json")
    rest = ["--games", "200", "--first-game", "301", "--format", "json", "--output", "b.json"]
    desk(*command, *rest)
    whole = desk(*command, "--games", "500", "--format", "json").stdout
    assert desk("merge", "a.json", "b.json", "--format", "json").stdout == whole
    assert f"\n{EARLY}: " in desk("merge", "a.json", "b.json").stdout
    games = list(
        csv.DictReader(desk(*command, "--games", "500", "--each-game").stdout.splitlines())
    )
    yes = json.loads(whole)["measures"][0]["outcomes"][1]["count"]
    assert sum(game[EARLY] == "yes" for game in games) == yes
    desk(*command, "--ask", "turn", *rest)
    assert "--ask turn" in desk("merge", "a.json", "b.json", status=1).stderr


def test_a_saved_game_is_asked_about_its_past_and_keeps_its_secrets(desk):
    game = muster.compile("cwb/seven_pines", settings={"hidden_staging": True}).start(seed=3)
    while game.position.turn < 12:
        game.advance()
    Path("saved.json").write_text(game.save())
    ((turn, _),) = game.odds().chances("arrival", "Huger Division").items()
    ask = f"arrival of Huger is {turn}"
    assert game.odds(asks=ask).chance() == game.simulate(100, asks=[ask]).chance() == 1
    assert f"{ask}: 100%" in desk("odds", "--from", "saved.json", "--ask", ask).stdout
    hidden = desk("odds", "--from", "saved.json", "--ask", ask, "--as", "Union").stdout
    assert "withheld" in hidden
    assert ask not in hidden
    with pytest.raises(muster.BadInput, match="The condition rests on a secret") as refusal:
        game.odds(viewer="Union", given=ask)
    assert "--given" not in str(refusal.value)


def test_a_refusal_names_no_option_of_the_command(walk):
    with pytest.raises(muster.Fault, match=r"^given:1:1: error: This condition is impossible"):
        walk.ask("coin", given="walk is 1").odds()
    with pytest.raises(muster.BadRules, match=r"^ask:1:1: error: .*Did you mean 'walk'"):
        walk.ask("wakl > 3")


def test_odds_sample_only_if_they_are_asked_to(desk, walk):
    assert "--or-sample" in desk("odds", "walk.rules", "--max-states", "25", status=1).stderr
    desk("odds", *SMALL, status=2)
    results = walk.odds(max_states=25, or_sample=True, games=5000, seed=7, fractions=True)
    text = desk("odds", *SMALL, "--or-sample", "--fractions").stdout
    assert str(results) == text
    exact, sampled = text.split("These are sampled:")
    assert "yes: 1/2" in exact
    assert "walk" in sampled
    assert "coin" not in sampled
    assert results.data["method"] == "mixed"
    assert [each["method"] for each in results.data["measures"]] == ["exact", "simulation"]
    assert results.chances("walk") == walk.simulate(5000, seed=7).chances("walk")
    rows = csv.DictReader(results.to_csv().splitlines())
    assert {
        (row["measure"], row["method"], bool(row["fraction"]), bool(row["count"])) for row in rows
    } == {
        ("coin", "exact", True, False),
        ("walk", "simulation", False, True),
    }
    assert set(results.to_frame()["method"]) == {"exact", "simulation"}
    assert walk.odds(or_sample=True).data["method"] == "exact"


def test_a_sweep_marks_what_it_has_sampled(desk, walk):
    sweep = walk.sweep({"bonus": [0, 1]}, max_states=25, or_sample=True, games=5000, seed=7)
    assert str(sweep) == desk("odds", *SMALL, "--or-sample", "--sweep", "bonus=0,1").stdout
    assert str(sweep).count("(sampled)") == 2
    asked = desk("odds", "walk.rules", "--ask", "walk > 120", "--sweep", "bonus=0,20").stdout
    assert "walk > 120\n  bonus=0   0%\n  bonus=20  100%\n" in asked


def test_a_diff_says_which_changes_are_sampled(desk, walk):
    diff = walk.with_values({"bonus": 1}).diff(max_states=25, games=5000, seed=7)
    assert str(diff) == desk("diff", *SMALL, "--set", "bonus=1").stdout
    assert "%, sampled\n" in str(diff)
    assert "5,000 games of seed 7" in str(diff)
    assert [each["method"] for each in diff.data["changes"]] == ["simulation"]
    assert (diff.data["unchanged"], diff.data["games"], diff.data["seed"]) == (1, 5000, 7)
    assert next(csv.DictReader(diff.to_csv().splitlines()))["method"] == "simulation"
    same = walk.diff(walk, max_states=25, games=100)
    assert same.data["within_noise"] == [{"name": "walk", "subject": None}]
    exact = desk("diff", "walk.rules", "--set", "bonus=20", "--ask", "walk > 120").stdout
    assert "walk > 120: 100%\n  before: 0%\n  after:  100%\n" in exact


def test_a_report_marks_what_it_has_sampled_and_keeps_a_question_as_text(desk, walk):
    Path("m.rules").write_text('mod "Longer" for "walk"\nset bonus = 1\n')
    wide = " + ".join(f"(walk on turn {turn}) mod {20 + turn}" for turn in range(1, 7))
    asks = ["--ask", "coin", "--ask", "walk < 60", "--ask", f"walk * 1000 + {wide} > 60000"]
    page = desk("report", "walk.rules", "--mod", "m.rules", "--games", "5000", *asks).stdout
    assert "walk &#60; 60" in page
    assert page.count("(sampled)") == page.count("%, sampled") == 1
    assert "from the same 5,000 games of seed 1" in page
