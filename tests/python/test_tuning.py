"""`muster tune`, through the command and the package."""

import csv
import json
import pickle
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import muster

DUEL = """play 1 turns
setting needed = 8
setting bonus = 0
setting spare = 2
track total: 0 to 14 = 0
rule rolling { total = 2d6 + bonus }
measure hit = total >= needed
"""
MARCH = """ruleset "March"
sides Red, Blue
play from 9 AM, 1 July 1863 to 2 PM, 1 July 1863
turns last 30 minutes
setting pace: cm = 10cm
setting weather: one of (fair, foul) = fair
setting leader: Side = Red
setting cry = "On"
dice lucky = 1, 2, 3, 4, 5, 6, 6
kind Unit {
  side: Side
  skill: 2 to 6 = 4
  start: time = 9 AM
  here = no
}
roster Unit
  | name       | Qty | side | Skill |
  | Old "Iron" |     | Red  | 5+    |
  | Line       | 2   | Blue |       |
Unit "Rear guard" { side = Blue }
each side has luck = 0
deck fate { good: 2, bad: 30 }
table road by speed and turn, needing d6
  | speed      | 1-2 | 3+ |
  | up to 15cm | 6+  | 5+ |
  | over 15cm  | 4+  | 2+ |
table omen, rolling lucky
  | roll | gain              | note      |
  | 1-4  | 0                 | a \\| b    |
  | 5-6  | {Red.luck + 1}    | 2 \\* **x** |
table guide, rolling d6
  | lost | found |
  | 1-5  | 6     |
track score = 0
rule marching {
  for unit in Unit where not here and time >= start {
    unit.here = d6 >= unit.skill and roll on road(pace, turn)
  }
}
rule omens on turn 1 {
  score = (roll on omen).gain + (if (draw from fate) is good then 2 else 0)
  if (roll on guide) is found { score += 1 }
  if weather is foul or leader is Blue or cry is not "On" { score -= 1 }
  if Red chooses gamble { score += d6 - 3 }
}
policy gamble: no
measure arrival of Unit = first turn when here
measure worth = score + count(Unit where here)
measure reach = pace * score
"""
POOL = """play 6 turns
setting sides_rolled = 1
setting needed = 60
track a = 0
track b = 0
rule rolling {
  a += d20
  if sides_rolled > 1 { b = (b * 3 + a + d20) mod (sides_rolled * 100) }
}
measure high = a + b >= needed
"""


def chance_of_hit(needed, bonus):
    throws = list(product(range(1, 7), repeat=2))
    return Fraction(sum(a + b + bonus >= needed for a, b in throws), len(throws))


def tune(text, vary, ask, target, **options):
    return muster.compile(text=text).tune(vary, ask=ask, target=target, **options)


def values_of(tuning):
    return [tuple(run["swept"].values()) for run in tuning.runs]


def test_runs_come_nearest_first_and_then_by_least_change():
    tuning = tune(DUEL, {"needed": "5..11", "bonus": "-2..2"}, "hit", "60%", fractions=True)
    expected = sorted(
        product(range(5, 12), range(-2, 3)),
        key=lambda run: (
            abs(chance_of_hit(*run) - Fraction(3, 5)),
            (run[0] != 8) + (run[1] != 0),
            abs(run[0] - 8) / 3 + abs(run[1]) / 2,
        ),
    )
    assert values_of(tuning) == [(str(needed), str(bonus)) for needed, bonus in expected]
    for run, values in zip(tuning.runs, expected, strict=True):
        assert Fraction(run["fraction"]) == chance_of_hit(*values)
        assert run["off_by"] == pytest.approx(float(chance_of_hit(*values)) - 0.6)
        assert run["as_near_as_first"] == (values[0] - values[1] == 7)
    assert tuning.data["present"]["fraction"] == "5/12"
    assert tuning.best == {"needed": "7", "bonus": "0"}


def test_the_command_gives_the_same(desk):
    Path("r.rules").write_text(DUEL)
    command = ["tune", "r.rules", "--vary", "needed=2..12", "--ask", "hit", "--target", "1/2"]
    tuning = muster.compile("r.rules").tune({"needed": range(2, 13)}, ask="hit", target=0.5)
    assert desk(*command).stdout == str(tuning)
    assert "The nearest 5 of 11 runs, all exact" in str(tuning)
    assert desk(*command, "--format", "json").stdout == tuning.to_json()
    rows = list(csv.DictReader(desk(*command, "--format", "csv", "--top", "2").stdout.split()))
    assert [(row["needed"], float(row["value"])) for row in rows] == [
        ("8", pytest.approx(15 / 36)),
        ("7", pytest.approx(21 / 36)),
    ]
    sent = pickle.loads(pickle.dumps(tuning))
    assert (sent.runs, sent.to_mod()) == (tuning.runs, tuning.to_mod())
    assert tuning.to_frame()["value"].idxmax() == ("2",)


@pytest.mark.parametrize(
    ("ask", "target", "figure"),
    [
        *[("worth > 2", text, 0.25) for text in ("25%", "25 %", ".25", "0,25", "1/4", "1 in 4")],
        ("worth > 2", "evens", 0.5),
        ("worth > 2", 1e-05, 0.00001),
        ("worth", "12", 12),
        ("worth", "-5/2", -2.5),
        ("reach", "12.5cm", 12.5),
        ('arrival of "Line 1"', "turn 4.5", 4.5),
        ('arrival of "Line 1"', "11 AM", 5),
        ('arrival of "Line 1"', "13:15, 1 July", 9.5),
    ],
)
def test_a_target_is_read_as_people_type_it(ask, target, figure):
    assert tune(MARCH, {"pace": [10]}, ask, target).data["target"] == pytest.approx(figure)


@pytest.mark.parametrize(
    ("ask", "target", "message"),
    [
        ("worth > 2", "50", "write 50%"),
        ("worth > 2", "150%", "from 0% to 100%"),
        ("worth > 2", "2:1", "for or against"),
        ("worth > 2", "50/50", "write 50%"),
        ("worth > 2", "1/0", "is not one"),
        ("worth > 2", "nan", "is not one"),
        ("worth", "50%", "cannot be a percentage"),
        ("worth", "1,500", "thousands or decimals"),
        ("worth", "2 PM", "has to be a number"),
        ('arrival of "Line 1"', "1300", "a turn or a time"),
        ('arrival of "Line 1"', "5 PM", "The turns run from"),
        ("arrival", "3", "an answer for each Unit"),
        ("score each turn", "3", "an answer for each turn"),
        ("weather", "3", "has no mean"),
    ],
)
def test_what_is_not_one_figure_is_refused(ask, target, message):
    with pytest.raises(muster.MusterError, match=message):
        tune(MARCH, {"pace": [10]}, ask, target)


def test_it_says_what_the_values_cannot_do():
    beyond = tune(DUEL, {"needed": "9..10"}, "hit", "90%")
    assert beyond.data["out_of_reach"]
    assert "out of reach: these values give from 16.67% to 27.78%" in str(beyond)
    assert not tune(DUEL, {"needed": "9..10"}, "hit", "20%").data["out_of_reach"]
    idle = tune(DUEL, {"spare": "1..3"}, "hit", "50%")
    assert "make no difference" in str(idle)
    assert idle.best == {"spare": "2"}


def test_a_mean_says_which_games_it_leaves_out():
    tuning = tune(DUEL, {"needed": "12..13"}, "first turn when total >= needed", 1)
    assert [run["none"] for run in tuning.runs] == [pytest.approx(35 / 36)]
    assert [run["cause"] for run in tuning.data["left_out"]] == ["no_figure"]
    assert "A mean leaves out the games in which it never happens" in str(tuning)


def test_runs_that_fail_do_not_lose_the_rest(desk):
    Path("r.rules").write_text(DUEL)
    asked = ["--ask", "hit", "--target", "99%", "--format", "json"]
    done = desk("tune", "r.rules", "--vary", "bonus=3,many,2,1", *asked)
    found = json.loads(done.stdout)
    assert [run["swept"]["bonus"] for run in found["runs"]] == ["2", "1"]
    assert [run["cause"] for run in found["left_out"]] == ["stopped", "unsound_rules"]
    assert "For the value many: 'bonus' has to be a number, not 'many'" in done.stderr
    faulty = desk("tune", "r.rules", "--set", "bonus=5", "--vary", "bonus=0..1", *asked)
    assert json.loads(faulty.stdout)["present"] is None
    assert "r.rules:6:" in desk("tune", "r.rules", "--vary", "bonus=3..4", *asked, status=1).stderr
    too_many = ["--vary", "bonus=1..101", "--vary", "needed=1..100"]
    assert "at most 10000 runs" in desk("tune", "r.rules", *too_many, *asked, status=1).stderr


@pytest.mark.parametrize(
    "options",
    [
        ["--vary", "pace=20", "--vary", "weather=FOUL"],
        ["--vary", "leader=blue"],
        ["--vary", 'cry=Up {and} "at" \\ them'],
        ["--vary", "gamble=yes", "--set", "pace=20cm"],
        ["--vary", 'Old "Iron".skill=2+', "--vary", "Line.start=1300", "--choose", "gamble=yes"],
        ["--vary", "Rear guard.skill=2", "--vary", "Rear guard.side=Red"],
        ["--vary", "Line.qty=4", "--vary", "Red.luck=-3", "--vary", "fate.good=9"],
        ["--vary", "road[up to 15cm, 3+]=auto"],
        ["--vary", "road[up to 15cm]=under 10cm", "--vary", "road[column 3+]=6+"],
        ["--vary", "omen[1-4, roll]=1-2", "--set", "omen[5-6, gain]={d3}"],
        ["--vary", "guide[found]=3-6"],
        ["--vary", "Scouts.skill=2", "--roster", "Unit=army.csv"],
        ["--vary", "pace=30", "--mod", "slow.rules"],
    ],
)
@pytest.mark.parametrize("ruleset", ["march.rules", "renaming.rules"])
def test_the_mod_gives_the_very_figure(desk, ruleset, options):
    Path("march.rules").write_text(MARCH)
    Path("renaming.rules").write_text('import "march" with lucky as loaded, luck as fortune')
    Path("slow.rules").write_text('mod "Slow"\nset pace = 5cm\nset weather = foul')
    Path("army.csv").write_text("Our army\nUnit,side\nScouts,Red\n*Stars* | bars,Blue\n")
    Path("mods").mkdir()
    if ruleset == "renaming.rules":
        options = [option.replace("Red.luck", "Red.fortune") for option in options]
    asked = [ruleset, "--ask", "worth", "--format", "json"]
    done = desk("tune", *asked, *options, "--target", "3", "--write-mod", "mods/best.rules")
    (run,) = json.loads(done.stdout)["runs"]

    def mean(*mods):
        shown = desk("odds", *asked, *[f"--mod={mod}" for mod in mods]).stdout
        return json.loads(shown)["measures"][0]["mean"]

    others = ["slow.rules"] if "--mod" in options else []
    assert mean(*others, "mods/best.rules") == run["value"] != mean(*others)
    desk("fmt", "--check", "--path", ".", "mods/best.rules")


@pytest.mark.parametrize("name", ["pasted", "tables"])
def test_a_mod_can_restate_a_table_however_it_was_printed(root, name):
    path = root / f"tests/language/{name}.rules"
    rules = muster.compile(path)
    files = {str(each): each.read_bytes() for each in path.parent.rglob("*") if each.is_file()}
    for table, (row, column) in product(rules.description["tables"], [(1, 0), (1, 1)]):
        cell = f"{table['name']}[row no. {row}, column no. {column}]"
        text = table["rows"][row][column]
        vary = {cell: f'"{text}"' if "," in text else text or "-"}
        files["same.rules"] = rules.tune(vary, ask="turn", target=1).to_mod()
        restated = muster.compile(path, files=files, mods=["same.rules"])
        assert restated.description["tables"] == rules.description["tables"], cell


def test_the_package_writes_a_mod_that_overrules_another(tmp_path):
    files = {"first.rules": 'mod "First"\nset needed = 3'}
    tuning = muster.compile(text=DUEL, files=files, mods=["first.rules"]).tune(
        {"needed": "2..12"}, ask="hit", target="1/6"
    )
    files["best.rules"] = tuning.to_mod()
    tuned = muster.compile(text=DUEL, files=files, mods=list(files))
    assert tuned.odds(fractions=True).chances("hit")[True] == Fraction(1, 6)

    (tmp_path / "duel.rules").write_text(DUEL)
    on_disk = muster.compile(tmp_path / "duel.rules").tune({"bonus": [2]}, ask="hit", target=1)
    on_disk.write_mod(tmp_path / "alone.rules")
    alone = muster.compile(tmp_path / "alone.rules")
    assert alone.odds(fractions=True).chances("hit")[True] == chance_of_hit(8, 2)


@pytest.mark.parametrize("name", ["r.rules", "out.txt", "nowhere/best.rules"])
def test_a_mod_replaces_nothing_that_is_needed(desk, name):
    Path("r.rules").write_text(DUEL)
    asked = ["--vary", "bonus=0..1", "--ask", "hit", "--target", "1", "--output", "out.txt"]
    assert "[unwritable]" in desk("tune", "r.rules", *asked, "--write-mod", name, status=1).stderr
    assert [path.name for path in Path().iterdir()] == ["r.rules"]
    assert Path("r.rules").read_text() == DUEL


def test_sampled_runs_share_their_games_and_the_contenders_get_most():
    sampling = {"games": 100_000, "seed": 9, "max_states": 2}
    tuning = tune(POOL, {"needed": "30..95"}, "high", "50%", **sampling)
    exact = {
        run["swept"]["needed"]: run for run in tune(POOL, {"needed": "30..95"}, "high", 0.5).runs
    }
    assert {run["method"] for run in tuning.runs} == {"simulation"}
    assert [run["games"] for run in tuning.runs[:5]] == [100_000] * 5
    assert sum(run["games"] == 1_000 for run in tuning.runs) > 40
    assert {values for (values,) in values_of(tuning)[:2]} == {"63", "64"}
    for run in tuning.runs:
        assert abs(run["value"] - exact[run["swept"]["needed"]]["value"]) < 2 * run["margin"]
    mod = {"best.rules": tuning.to_mod()}
    again = muster.compile(text=POOL, files=mod, mods=list(mod)).simulate(100_000, seed=9)
    assert again.chances("high")[True] == tuning.runs[0]["value"]
    # The two lie equally far to either side of a half, and the rest much further.
    assert [run["as_near_as_first"] for run in tuning.runs[:3]] == [True, True, False]
    assert "One other run could be as near as the first" in " ".join(str(tuning).split())
    assert "\n~ " in str(tuning)


def test_noise_does_not_hide_the_run_that_changes_least():
    tuning = tune(POOL, {"needed": "57..60"}, "high", "100%", games=200, max_states=2)
    assert tuning.best == {"needed": "57"}
    assert "the least change is needed=60" in " ".join(str(tuning).split())


def test_the_solver_is_allowed_less_once_it_has_failed():
    def methods(sizes):
        tuning = tune(POOL, {"sides_rolled": sizes}, "high", 0.5, games=1_000, max_states=200_000)
        return {int(run["swept"]["sides_rolled"]): run["method"] for run in tuning.runs}

    assert methods([2]) == {2: "exact"}
    assert methods([900, 2, 1]) == {900: "simulation", 2: "simulation", 1: "exact"}


def test_stopping_gives_the_nearest_so_far():
    shares = []

    def until_half(done, total):
        shares.append(done / total)
        return shares[-1] < 0.4

    tuning = tune(DUEL, {"needed": "2..12"}, "hit", 0, progress=until_half)
    assert shares == sorted(shares)
    assert tuning.data["interrupted"]
    assert 0 < len(tuning.runs) == 11 - tuning.data["not_run"] < 11
    assert tuning.best == {"needed": str(len(tuning.runs) + 1)}
    assert "the nearest so far" in str(tuning)
    with pytest.raises(muster.Cancelled):
        tune(DUEL, {"needed": "2..12"}, "hit", 0, progress=lambda done, total: False)
