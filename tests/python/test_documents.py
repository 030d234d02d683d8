"""Each job that gives a document, against the command that does the same."""

import pytest

import muster

ARNHEM = "examples/arnhem_reserves.rules"
ALARM = "examples/mods/early_alarm.rules"
COIN = """play 1 turn
setting needed: 1 to 6 = 4
track hit=no
rule shoot { hit = d6 is at least needed }
measure hit = hit
test "a four hits" {
  given rolls 4
  expect hit
}
"""


def test_a_sweep_is_that_of_the_command(desk, root):
    rules = muster.compile(root / ARNHEM)
    solved = rules.sweep({"rush": [False, True]})
    assert str(solved) == desk("odds", root / ARNHEM, "--sweep", "rush=no,yes").stdout
    played = rules.sweep({"rush": "no,yes"}, games=500, seed=7)
    options = ["--sweep", "rush=no,yes", "--games", "500", "--seed", "7", "--format", "csv"]
    assert played.to_csv() == desk("simulate", root / ARNHEM, *options).stdout


def test_a_sweep_gives_each_run_as_results():
    sweep = muster.compile(text=COIN).sweep({"needed": range(2, 5)}, fractions=True)
    chances = {values["needed"]: str(run.chances("hit")[True]) for values, run in sweep}
    assert chances == {"2": "5/6", "3": "2/3", "4": "1/2"}
    assert list(sweep.to_frame().loc["4", "probability"]) == [0.5, 0.5]


def test_a_sweep_says_what_is_wrong_and_can_be_stopped():
    rules = muster.compile(text=COIN)
    with pytest.raises(muster.BadInput, match="Did you mean 'needed'"):
        rules.sweep({"neded": [1]})
    with pytest.raises(muster.BadRules, match="from 1 to 6"):
        rules.sweep({"needed": [6, 7]})
    with pytest.raises(ValueError, match="several values"):
        rules.sweep({"needed": ["2,5"]})
    with pytest.raises(muster.Cancelled):
        rules.sweep({"needed": "1..6"}, progress=lambda done, total: False)


def test_a_diff_is_that_of_the_command(desk, root):
    modded = muster.compile("cwb/seven_pines", mods=[root / ALARM])
    plain = muster.compile("cwb/seven_pines")
    expected = desk("diff", "cwb/seven_pines", "--mod", root / ALARM).stdout
    assert str(modded.diff()) == str(modded.diff(plain)) == expected
    assert modded.diff(max_states=1).warnings[0].code == "unsolved"
    with pytest.raises(muster.BadInput, match="needs other rules"):
        plain.diff()


def test_a_report_is_that_of_the_command(desk, root):
    page = muster.compile("cwb/seven_pines", mods=[root / ALARM]).report()
    assert "What the mods change" in page
    assert page == desk("report", "cwb/seven_pines", "--mod", root / ALARM).stdout


def test_a_schedule_is_that_of_the_command(desk, tmp_path):
    rules = muster.compile("cwb/seven_pines")
    schedule = rules.schedule(seed=7, side="Union")
    command = ["schedule", "cwb/seven_pines", "--seed", "7", "--as", "Union"]
    assert str(schedule) == desk(*command).stdout
    desk(*command, "--output", "union.html")
    assert schedule.to_html() == (tmp_path / "union.html").read_text()
    assert [sheet["side"] for sheet in schedule.data["sheets"]] == ["Union"]
    with pytest.raises(muster.BadInput, match="no side 'Onion'"):
        rules.schedule(seed=7, side="Onion")


def test_formatting_gives_the_text_and_leaves_the_file(tmp_path):
    path = tmp_path / "coin.rules"
    path.write_text(COIN)
    assert muster.format_rules(path) == COIN.replace("hit=no", "hit = no")
    assert path.read_text() == COIN
    with pytest.raises(muster.BadRules, match="oops"):
        muster.format_rules(text="measure m = oops")


def test_the_tests_of_a_ruleset_pass_and_fail():
    assert muster.run_tests(text=COIN)
    failing = muster.run_tests("coin", files={"coin.rules": COIN}, settings={"needed": 5})
    assert (bool(failing), failing.passed, failing.failed) == (False, 0, 1)
    assert [(each.code, each.line) for each in failing.diagnostics] == [("failed-test", 8)]
    assert "failed: a four hits" in str(failing)
