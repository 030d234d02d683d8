"""`--set` and `--sweep` of roster fields, decks and table cells."""

import json
import random
import re
from itertools import permutations
from pathlib import Path

import pytest

import muster

RULES = """sides Red, Blue
play 4 turns from 9 AM
turns last 30 minutes
setting wait = 1 hour
setting mood: one of (grim, calm, bold) = calm
each side has points = 1
kind Unit {
  side: Side
  stage: 1 to 4
  move: inches = 6 inches
  due: optional time
  define reach = move * 2
}
kind Fort { stage: 1 to 4 }
roster Unit
  | id    | name        | Qty | side | stage | Move (in) |
  | Meade | Army HQ     |     | Red  | 3     | 8         |
  |       | 2 Corps     |     | Red  | 2     |           |
  |       | A.P. Hill   |     | Blue | 1     | 4         |
  |       | Line (left) | 2   | Blue | 1     |           |
  |       | Keep        |     | Blue | 1     |           |
Fort "Keep" { stage = 2 }
deck fate { red: 2, black: 5 }
table advance by stage, rolling 2d6
  | stage | back | stay | on    |
  | 1-2   | 2    | 3-7  | 8-12  |
  | 3+    | -    | 2-10 | 11-12 |
table arrives by turn, needing d6
  | turn  | <=1 | 2\u20133 | 4+   |
  | needs | -   | 5+  | auto |
table weather, rolling d6
  | roll | sky   |
  | 1-4  | fair  |
  | 5-6  | storm |
track moved = no
track came = no
track wet = no
track drew = no
rule rolling if turn is 2 {
  moved = (roll on advance(Meade.stage)) is on
  came = roll on arrives(turn)
  wet = (roll on weather) is storm
  drew = (draw from fate) is red
}
measure stages of Unit = stage
measure moves of Unit = move
measure dues of Unit = due
measure fort of Fort = stage
measure score of Side = points
measure chances = (if moved then 1 else 0) + (if came then 2 else 0) + (if wet then 4 else 0)
measure lucky = drew
measure length = wait
measure spirit = mood
"""


def measures(rules):
    return json.loads(rules.odds(fractions=True).to_json())["measures"]


def table_rows(text, settings):
    (table,) = muster.compile(text=text, settings=settings).description["tables"]
    return table["rows"]


@pytest.fixture
def rules_file(desk):
    Path("r.rules").write_text(RULES)
    return desk


@pytest.mark.parametrize(
    ("names", "value", "edit"),
    [
        (
            ["Meade.stage", "meade.Stage", "Army HQ.stage", "Unit Meade.stage", "stage of Meade"],
            "1",
            ("Red  | 3 ", "Red  | 1 "),
        ),
        (
            ["2 Corps.stage", '"2 Corps".stage', "'2 Corps'.stage", 'Unit "2 Corps".stage'],
            "4",
            ("Red  | 2 ", "Red  | 4 "),
        ),
        (["A.P. Hill.move", "move of A.P. Hill"], '12"', ("| 4         |", "| 12 |")),
        (["Line (left).qty", "Line (left).quantity"], "3", ("| 2   | Blue", "| 3 | Blue")),
        (["Line (left).stage"], "2", ("| 2   | Blue | 1", "| 2 | Blue | 2")),
        (["Fort Keep.stage", "Fort.Keep.stage"], "3", ("stage = 2", "stage = 3")),
        (["Blue.points", "Side Blue.points"], "-2", ("deck", "Side Blue { points = -2 }\ndeck")),
        (["fate.red"], "4", ("red: 2", "red: 4")),
        (
            [
                "advance[3+, on]",
                "advance(3+, on)",
                "advance[3+][on]",
                "advance(3+).on",
                "advance.3+.on",
                "advance[on, 3+]",
                "advance[stage 3+, column ON]",
                "advance[row no. 2, on]",
            ],
            "9-12",
            ("2-10 | 11-12", "2-8 | 9-12"),
        ),
        (
            ["arrives[2-3]", "arrives[turn 2\u20133]", "arrives[needs, 2-3]"],
            "3+",
            ("| 5+ ", "| 3+ "),
        ),
        (["arrives[column <=1]"], "1-2", ("<=1 | 2\u20133", "1-2 | 3")),
        (
            ["weather[storm]", "weather[row 5-6]", "weather[5-6, roll]", "weather[storm, roll]"],
            "3-6",
            ("1-4  | fair  |\n  | 5-6", "1-2 | fair |\n | 3-6"),
        ),
        (["weather[1-4]", "weather[1-4, sky]"], "storm", ("| fair ", "| storm ")),
    ],
)
def test_each_spelling_gives_what_editing_the_file_would(names, value, edit):
    edited = measures(muster.compile(text=RULES.replace(*edit)))
    assert edited != measures(muster.compile(text=RULES))
    for name in names:
        assert measures(muster.compile(text=RULES, settings={name: value})) == edited, name


@pytest.mark.parametrize(
    ("option", "column", "message"),
    [
        ("Mead.stage=1", 1, "Did you mean 'Meade'?"),
        ("Meade.stge=1", 7, "Did you mean 'stage'?"),
        ("Meade.stage=5", 13, "from 1 to 4, not '5'"),
        ("Meade.stage=", 13, "needs a value"),
        ("Meade.reach=2", 7, "is worked out from other values"),
        ("Meade=1", 1, "Say which field"),
        ("stage=1", 1, "Say whose, as in Meade.stage"),
        ("Unit.stage=1", 1, "Unit is a kind"),
        ("Keep.stage=1", 1, "Put the kind first"),
        ("Line (left) 2.stage=1", 1, "change together"),
        ("fate.green=1", 6, "It has red and black"),
        ("advanse[1-2, on]=9-12", 1, "Did you mean 'advance'?"),
        ("advance[2, on]=9-12", 9, "It has '1-2' and '3+'"),
        ("advance[3+, bak]=2", 13, "Did you mean 'back'?"),
        ("advance[on]=9-12", 8, "Name a row too"),
        ("advance=9-12", 8, "Say which cell"),
        ("advance[1-2, on]=9", 18, "For the whole band, write 9-12"),
        ("advance[1-2, on]=12-9", 18, "runs backwards"),
        ("weather[storm]=1-6", 16, "leaves it nothing"),
        ("weather[1-4]=1-3", 14, "name weather[row 1-4]"),
    ],
)
def test_a_mistake_is_pointed_at(rules_file, option, column, message):
    first = rules_file("odds", "r.rules", "--set", option, status=1).stderr.splitlines()[0]
    assert first.startswith(f"--set:1:{column}: error:")
    assert message in first


@pytest.mark.parametrize(
    ("use", "bands", "name", "value", "expected"),
    [
        (", rolling d66", ["11-26", "31-66"], "11-26", "11-16", ["11-16", "21-66"]),
        (", rolling d100", ["01-40", "41-00"], "41-00", "06-00", ["01-05", "06-00"]),
        (", rolling d6", ["2-", "3-4", "5+"], "3-4", "2-5", ["1 or less", "2-5", "6+"]),
        (", rolling d6", ["1", "4", "otherwise"], "4", "5-6", ["1", "5-6", "otherwise"]),
        (", rolling d6", ["1, 3, 5", "2, 4, 6"], "1, 3, 5", "1-3, 5", ["1-3, 5", "4, 6"]),
        (" by n", ["-3 to -1", "0", "1+"], "0", "-1 to 1", ["-3 to -2", "-1 to 1", "2+"]),
        (" by n", ["0-15cm", "16-30cm"], "0-15cm", "0-20cm", ["0-20cm", "21-30cm"]),
        (" by n", ["up to 30cm", "over 30cm"], "over 30cm", "20cm+", ["under 20cm", "20cm+"]),
        (
            " by n",
            ["up to 30cm", "over 30cm", "flyer"],
            "up to 30cm",
            "up to 12.5cm",
            ["up to 12.5cm", "over 12.5cm", "flyer"],
        ),
        (" by n", ["n 1-2", "n 3+"], "3+", "5+", ["n 1-4", "5+"]),
        (
            " by n",
            ["6 AM to 11:59 AM", "12 PM to 6 PM"],
            "12 PM to 6 PM",
            "2 PM to 6 PM",
            ["6:00 AM to 1:59 PM", "2 PM to 6 PM"],
        ),
    ],
)
def test_a_heading_moves_its_neighbours(use, bands, name, value, expected):
    lines = "".join(f"| {band} | r{at} |\n" for at, band in enumerate(bands))
    text = f"table t{use}\n| {'n' if 'by' in use else 'roll'} | result |\n{lines}"
    assert [row[0] for row in table_rows(text, {f"t[row {name}]": value})[1:]] == expected


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_result_names_its_rolls_in_whichever_column_they_are(order):
    def printed(low, high):
        rows = [["roll", "effect", "days"], [low, "lost", "0"], [high, "guide", "2"]]
        return [[row[at] for at in order] for row in rows]

    lines = "".join(f"| {' | '.join(row)} |\n" for row in printed("1-3", "4-6"))
    assert table_rows(f"table t, rolling d6\n{lines}", {"t[lost]": "1"}) == printed("1", "2-6")


def rolls_in(cell):
    ends = [[int(end) for end in term.split("-")] for term in cell.split(", ") if term != "-"]
    return [roll for term in ends for roll in range(term[0], term[-1] + 1)]


def test_a_moved_band_leaves_each_roll_to_one_cell_and_disturbs_no_other():
    dice = random.Random(16)
    moved = 0
    for _ in range(150):
        cuts = [0, *sorted(dice.sample(range(1, 12), 3)), 12]
        cells = [f"{cuts[at] + 1}-{cuts[at + 1]}" for at in range(4)]
        text = f"table t, rolling d12\n| a | b | c | d |\n| {' | '.join(cells)} |"
        at = dice.randrange(4)
        low, high = sorted(dice.choices(range(1, 13), k=2))
        change = {f"t[{'abcd'[at]}]": f"{low}-{high}"}
        if (at == 0 and low > 1) or (at == 3 and high < 12):
            with pytest.raises(muster.BadRules, match="nothing covers a roll"):
                table_rows(text, change)
            continue
        after = [rolls_in(cell) for cell in table_rows(text, change)[1]]
        assert sorted(roll for cell in after for roll in cell) == list(range(1, 13))
        assert after[at] == list(range(low, high + 1))
        for roll in set(range(1, 13)) - set(after[at]):
            owner = next(other for other in range(4) if roll in rolls_in(cells[other]))
            assert roll in after[owner if owner != at else at + (1 if roll > high else -1)]
        moved += 1
    assert moved > 50


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("Blue.points=-1..1,5", ["-1", "0", "1", "5"]),
        ("Blue.points=\u22121..0.0", ["-1", "0"]),
        ("Meade.move=0.0..1 by 0.5", ["0", "0.5", "1"]),
        ("Blue.points=0..25 by 10", ["0", "10", "20"]),
        ("arrives[2-3]=3+..5+,auto", ["3+", "4+", "5+", "auto"]),
        ("advance[3+, on]=10-12..12", ["10-12", "11-12", "12"]),
        ("advance[1-2, stay]=3-4..5-6", ["3-4", "4-5", "5-6"]),
        ('advance[1-2, back]=2,"2, 12"', ["2", "2, 12"]),
        ("Meade.move=1..2 inches by 0.5", ["1 inches", "1.5 inches", "2 inches"]),
        ("Meade.due=9 AM..10 AM", ["9:00 AM, day 1", "9:30 AM, day 1", "10:00 AM, day 1"]),
        ("Meade.due=9 AM..1 PM by 4 hours", ["9:00 AM, day 1", "1:00 PM, day 1"]),
        ("Meade.due=9 AM, day 2,10 AM,none", ["9 AM, day 2", "10 AM", "none"]),
        ("wait=30 minutes..90 minutes", ["30 minutes", "1 hour", "90 minutes"]),
        ("mood=grim..bold", ["grim", "calm", "bold"]),
        ("mood=bold..grim", ["bold", "calm", "grim"]),
        ("arrives[2-3]=5+..3+", ["5+", "4+", "3+"]),
        ("Blue.points=25..0 by 10", ["25", "15", "5"]),
        ("advance[3+, on]=12..10-12", ["12", "11-12", "10-12"]),
        ("Meade.due=10 AM..9 AM", ["10:00 AM, day 1", "9:30 AM, day 1", "9:00 AM, day 1"]),
        ("wait=90 minutes..30 minutes", ["90 minutes", "1 hour", "30 minutes"]),
    ],
)
def test_a_range_is_written_out(rules_file, option, values):
    sweep = json.loads(rules_file("odds", "r.rules", "--sweep", option, "--format", "json").stdout)
    assert [run["swept"] for run in sweep["runs"]] == [
        {option.split("=")[0]: value} for value in values
    ]


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        (["advance[1-2, stay]=4-5..3-6"], "both move as far"),
        (["arrives[2-3]=3+..auto"], "differ only in their numbers"),
        (["advance[1-2, stay]=3-4..4-7"], "both move as far"),
        (["Meade.move=1..2.5"], "steps of one"),
        (["Meade.move=1..9 inches by 2cm"], "in the unit of its range"),
        (["Meade.stage=1..4 by 0"], "above 0"),
        (["Meade.stage=1,2", "stage of Army HQ=3"], "swept twice"),
        (["Meade.stge=1,2"], "Did you mean 'stage'?"),
    ],
)
def test_a_wrong_range_is_refused(rules_file, ranges, message):
    error = rules_file("odds", "r.rules", *[f"--sweep={each}" for each in ranges], status=1).stderr
    assert error.startswith("--sweep:1:")
    assert message in error


@pytest.mark.parametrize(("values", "status"), [("2..5", 1), ("2..5,3+", 0)])
def test_a_wrong_value_is_reported_once_at_the_option_that_gave_it(rules_file, values, status):
    option = f"arrives[2-3]={values}"
    swept = rules_file("odds", "r.rules", "--sweep", option, status=1).stderr
    aim = ["--ask", "Blue.points", "--target", "1"]
    varied = rules_file("tune", "r.rules", "--vary", option, *aim, status=status).stderr
    for flag, error in [("--sweep", swept), ("--vary", varied)]:
        assert error.startswith(f"{flag}:1:14: ")
        assert error.count("For the value") == error.count("For the value 2: Write '2+'") == 1
        assert "--set" not in error


def test_a_track_cannot_be_set(desk):
    Path("r.rules").write_text("play 1 turn\ntrack wet = no\nmeasure wet = wet\n")
    error = desk("odds", "r.rules", "--set", "wet=yes", status=1).stderr
    assert "'wet' is a track" in error
    assert "start it from a setting" in error


def test_a_sweep_leaves_out_unsound_tables_and_says_so(rules_file):
    both = ["--sweep", "advance[3+, stay]=2-9..2-10", "--sweep", "advance[3+, on]=10-12..11-12"]
    sweep = json.loads(rules_file("odds", "r.rules", *both, "--format", "json").stdout)
    assert [list(run["swept"].values()) for run in sweep["runs"]] == [
        ["2-9", "10-12"],
        ["2-10", "11-12"],
    ]
    assert [run["cause"] for run in sweep["left_out"]] == ["unsound_table"] * 2
    assert "Left out:" in rules_file("odds", "r.rules", *both).stdout
    assert "Left out:" in rules_file("odds", "r.rules", *both, "--format", "csv").stderr


@pytest.mark.parametrize("job", [["odds"], ["simulate", "--games", "500"]])
def test_a_sweep_keeps_the_runs_on_either_side_of_a_fault(desk, job):
    text = "play 1 turns\nsetting gain = 0\ntrack n: 0 to 6 = 0\nrule r { n = d6 + gain }\n"
    Path("r.rules").write_text(text + "measure m = n")
    done = desk(*job, "r.rules", "--sweep", "gain=0,1,-1", "--format", "json", status=1)
    sweep = json.loads(done.stdout)
    assert [run["swept"]["gain"] for run in sweep["runs"]] == ["0", "-1"]
    assert [(run["swept"], run["cause"]) for run in sweep["left_out"]] == [
        ({"gain": "1"}, "stopped")
    ]
    assert done.stderr.startswith("r.rules:4:")
    kept = muster.compile("r.rules").sweep({"gain": [0, 1]})
    assert [values for values, _ in kept] == [{"gain": "0"}]
    assert [warning.line for warning in kept.warnings] == [4]
    with pytest.raises(muster.Fault):
        muster.compile("r.rules").sweep({"gain": [1, 2]})


def test_shards_have_to_share_their_fields_and_cells(rules_file):
    def shard(name, first, *options):
        batch = ["--games", "10", "--first-game", first, "--format", "json", "--output", name]
        rules_file("simulate", "r.rules", *batch, *options)

    shard("a.json", "1", "--set", "advance[3+, on]=9-12")
    shard("b.json", "11", "--set", "advance.3+.on=9-12")
    shard("c.json", "11", "--set", "advance[3+, on]=8-12")
    assert "20 games" in rules_file("merge", "a.json", "b.json").stdout
    assert "advance[3+, on]=8-12" in rules_file("merge", "a.json", "c.json", status=1).stderr


def test_a_saved_game_a_diff_and_a_report_have_them():
    rules = muster.compile(text=RULES, settings={"Meade.stage": 1, "weather[storm]": "2-6"})
    game = muster.load_game(rules.start(seed=3).save())
    assert game.odds().chances("chances") == pytest.approx(rules.odds().chances("chances"))
    changes = rules.diff().data["changes"]
    assert {each["after"]["name"] for each in changes if each["shift"]} == {"stages", "chances"}
    assert "Unit Meade.stage = 1, weather[row 5-6] = 2-6, weather[row 1-4] = 1" in rules.report()


def test_a_line_of_an_options_roster_can_be_set(rules_file):
    Path("forts.csv").write_text("name,stage\nTower,1\n")
    options = ["--set", "Tower.stage=4", "--roster", "Fort=forts.csv", "--format", "csv"]
    assert "fort,Tower,,,4," in rules_file("odds", "r.rules", *options).stdout


def test_a_mod_finds_a_column_that_is_headed_with_its_unit():
    mod = {"m.rules": 'mod "M"\nchange Unit Meade: move from 8 to 3 inches'}
    modded = muster.compile(text=RULES, files=mod, mods=["m.rules"])
    assert modded.odds().chances("moves", "Army HQ") == {3: 1}


@pytest.mark.parametrize(
    "ruleset", ["r.rules", "cwb/gettysburg", "examples/assault.rules", "examples/pre_battle.rules"]
)
def test_each_name_that_describe_offers_is_found(rules_file, root, ruleset):
    Path("examples").symlink_to(root / "examples")
    names = re.split(r"take names like these\n", rules_file("describe", ruleset).stdout)[1]
    assert len(names.splitlines()) > 1
    for name in map(str.strip, names.splitlines()):
        # Only a name that has been found gets as far as its missing value.
        assert "needs a value" in rules_file("check", ruleset, f"--set={name}=", status=1).stderr
