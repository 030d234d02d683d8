import json
import re
import signal
from pathlib import Path

import pexpect
import pytest

import muster

CLEAR = "\x1b[2J\x1b[3J"
PROMPT = r"(> |Enter\. |of this\. |\) |: )$"


class Terminal:
    def __init__(self, *arguments):
        self.child = pexpect.spawn("muster", ["play", *arguments], encoding="utf-8", timeout=30)
        self.child.delaybeforesend = None
        self.whole = ""
        self.wait()

    def wait(self):
        self.child.expect(PROMPT)
        self.last = self.child.before + self.child.after
        self.whole += self.last
        return self.last

    def type(self, line=""):
        self.child.sendline(line)
        return self.wait()

    def enter_until(self, words):
        for _ in range(300):
            if words in self.last:
                return
            self.type()
        pytest.fail(f"'{words}' never came:\n{self.whole[-2000:]}")

    def leave(self):
        self.child.sendline("quit")
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0


def test_arnhem_is_played_from_set_up_to_victory_points(desk, root):
    table = Terminal(str(root / "examples/arnhem_reserves.rules"), "--seed", "3")
    table.enter_until("Allied: At least half")
    assert "Which is the next?\r\n" in table.type("17")
    assert "Motor infantry: status is now reserve" in table.type("2")
    table.enter_until("turn 1, movement_step of Allied> ")
    table.type("destroyed")
    assert "Did you mean" in table.type("Frist parachute")
    assert "event: destroyed" in table.type("First parachute")
    table.enter_until("turn 7, ")
    table.enter_until("movement_step of Axis> ")
    table.type("Bridge.taken_by_axis = yes")
    table.enter_until("The game is over")
    assert "winner: Axis" in table.last
    assert re.findall(r"victory_points of (\w+): (\d)", table.last) in (
        [("Allied", "1"), ("Axis", "6")],
        [("Axis", "6"), ("Allied", "1")],
    )
    table.leave()


def test_hidden_staging_shows_stages_only_between_a_hand_over_and_a_clear_screen(desk):
    table = Terminal("cwb/seven_pines", "--set", "hidden_staging=yes", "--seed", "1")
    table.type()
    table.type("fired on: side=Union, range=2")
    table.enter_until("Sumner, 2 HQ/Supply, 2-2, 1-2 arrives")
    table.type("log")
    table.type("show")
    assert "stage" not in table.whole

    assert "Hand the screen to Union" in table.type("as Union")
    assert "on stage_roll for stage 1: 8-12 is nearer" in table.type()
    assert "Magruder" not in table.last
    table.enter_until(CLEAR)
    table.enter_until("The game is over")
    assert "stage" not in table.whole.rpartition(CLEAR)[2]
    table.leave()


def test_the_players_own_dice_are_checked_and_explained(desk):
    table = Terminal("cwb/seven_pines", "--own-dice")
    table.enter_until("Roll 2d6 for Huger")
    assert "Roll 2d6 for Huger" in table.type("13")
    assert "8-12 is nearer" in table.type("9")
    table.leave()


def test_rulings_and_undoing_are_in_the_journal(desk):
    typed = "turn\noverrule Meade.status = due\nturn\nundo\nlog\n"
    log = desk("play", "cwb/gettysburg", "--seed", "2", typed=typed).stdout.partition("> log")[2]
    assert "by the umpire's ruling" in log
    assert "takes back" in log


def test_a_killed_game_goes_on_as_it_would_have_without_its_files(desk, root):
    Path("mine.rules").write_text((root / "rulesets/cwb/gettysburg.rules").read_text())
    typed = "turn\n" * 6 + "log\n"
    whole = desk("play", "mine.rules", "--seed", "5", "--save", "whole.json", typed=typed).stdout
    table = Terminal("mine.rules", "--seed", "5")
    for _ in range(3):
        table.type("turn")
    table.child.kill(signal.SIGKILL)
    table.child.wait()
    Path("mine.rules").write_text("oops")
    rest = desk("play", "mine.game.json", typed="turn\n" * 3 + "log\n").stdout
    assert rest.partition("> log")[2] == whole.partition("> log")[2] != ""


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "saved game"),
        (lambda text: text.replace("Huger", "Hugor"), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"muster_saved_game": 99}), "99"),
    ],
)
def test_a_spoilt_game_is_refused_and_left_alone(desk, spoil, words):
    desk("play", "cwb/seven_pines", typed="turn\n")
    path = Path("seven_pines.game.json")
    path.write_text(spoilt := spoil(path.read_text()))
    assert words in desk("play", str(path), typed="turn\n", status=1).stderr
    assert "there already" in desk("play", "cwb/seven_pines", typed="turn\n", status=1).stderr
    assert path.read_text() == spoilt


@pytest.mark.parametrize("command", [["odds"], ["simulate", "--games", "500"]])
@pytest.mark.parametrize("form", ["text", "json"])
def test_a_side_learns_no_secret_from_its_chances(desk, command, form):
    options = ["--set", "hidden_staging=yes", "--umpire", "--seed", "1"]
    for stage in "23":
        typed = f"turn\nfired on: side=Union, range=1\noverrule Magruder.stage = {stage}\n"
        desk("play", "cwb/seven_pines", *options, "--save", f"{stage}.json", typed=typed)

    def chances(stage, side):
        return desk(*command, "--from", f"{stage}.json", "--as", side, "--format", form).stdout

    assert chances(2, "Union") == chances(3, "Union")
    assert "Sumner" in chances(2, "Union")
    assert chances(2, "Confederate") != chances(3, "Confederate")


def test_chances_from_here_do_not_use_the_coming_rolls(desk):
    Path("d.rules").write_text(
        "sides Red\nplay 2 turns\ntrack n = 0\nrule r { n = 1000 * d1000 + d1000 }\nmeasure m = n"
    )
    desk("play", "d.rules", "--seed", "1", typed="turn\n")
    trial = desk("simulate", "--from", "d.game.json", "--games", "1", "--each-game").stdout
    coming = re.search(r"m: (\d+)", desk("play", "d.game.json", typed="\n\n").stdout)[1]
    assert re.search(r"\d{4}", trial)
    assert coming not in trial


def test_a_schedule_is_the_game_of_its_seed_and_for_one_side(desk):
    sheet = desk("schedule", "cwb/gettysburg", "--seed", "4", "--as", "Union").stdout
    game = desk("run", "cwb/gettysburg", "--seed", "4").stdout
    turn = re.findall(r"^turn (\d+)", game[: game.index("> 6 Corps arrives")], re.MULTILINE)[-1]
    assert re.search(rf"turn {turn} +arrival of 6 Corps\n", sheet)
    assert "Pickett" not in sheet
    assert "seed" not in sheet


def test_names_cannot_command_the_terminal(desk):
    Path("army.csv").write_text("name,side,stage\nHill\x1b[2J\x9b31m,Union,1\n")
    roster = ["cwb/gettysburg", "--roster", "Force=army.csv", "--seed", "1"]
    shown = desk("play", *roster, typed="\nshow\nlog\n").stdout + desk("schedule", *roster).stdout
    assert "Hill" in shown
    assert not re.search("[\x1b\x9b]", shown)


def test_a_question_has_the_authors_words_and_its_unit(root):
    game = muster.compile(root / "examples/carrhae.rules").start(seed=1)
    game.advance("end")
    assert game.question.words == "Does Abgar keep his cards that are not red?"
    assert game.question.about == "The Osrhoene march"


def test_a_long_script_leaves_its_last_step_saved(desk):
    Path("long.rules").write_text('ruleset "Long"\nplay 500 turns\n')
    desk("play", "long.rules", typed="turn\n" * 300)
    assert "turn 300, play> " in desk("play", "long.game.json").stdout
