"""A write that fails gives an error and a status, and leaves the earlier file whole."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

COMMANDS = [
    "check cwb/seven_pines",
    "describe cwb/seven_pines",
    "run cwb/seven_pines",
    "simulate cwb/seven_pines --games 10",
    "simulate cwb/seven_pines --games 10 --each-game",
    "odds cwb/seven_pines",
    "eval epic/reserves arrival_roll --input rows.csv",
    "schedule cwb/champion_hill",
    "report examples/flank_march.rules",
    "ir cwb/seven_pines",
]


@pytest.fixture
def fail(desk, root):
    Path("examples").symlink_to(root / "examples")
    Path("rows.csv").write_text("speed,turn\n" + "25,2\n" * 20)

    def run(command, before=(), **options):
        options = {"stdout": subprocess.DEVNULL, "input": ""} | options
        done = subprocess.run(
            [*before, "muster", *command.split()], stderr=subprocess.PIPE, text=True, **options
        )
        assert done.returncode == 1, done.stderr
        return done.stderr

    return run


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.mark.parametrize("command", [*COMMANDS, "play cwb/seven_pines", "--help"])
def test_standard_output_that_is_full_or_closed(fail, command):
    with open("/dev/full", "w") as full:
        assert "[unwritable]" in fail(command, stdout=full)
    Path("seven_pines.game.json").unlink(missing_ok=True)
    reader, writer = os.pipe()
    os.close(reader)
    assert "[unwritable]" in fail(command, stdout=writer)
    os.close(writer)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_disk_that_fills_part_of_the_way(fail, command):
    Path("out").write_text("earlier")
    assert "'out' cannot be written" in fail(f"{command} --output out", preexec_fn=fill_the_disk)
    assert Path("out").read_text() == "earlier"
    assert not list(Path().glob("out?*"))


def test_a_ruleset_and_a_saved_game_outlast_a_full_disk(fail, desk):
    Path("a.rules").write_text("track   a_name_that_is_long = 1\n")
    desk("play", "cwb/seven_pines", "--save", "game.json")
    before = {path: path.read_bytes() for path in [Path("a.rules"), Path("game.json")]}
    assert "cannot be written" in fail("fmt a.rules", preexec_fn=fill_the_disk)
    assert "cannot be written" in fail("play game.json", preexec_fn=fill_the_disk, input="\n\n")
    assert before == {path: path.read_bytes() for path in before}


def test_a_protected_file(fail):
    Path("out").write_text("earlier")
    Path("out").chmod(0o444)
    # Root could write to it all the same.
    before = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert "Permission denied" in fail("describe cwb/seven_pines --output out", before)
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize("command", ["check", "test", "odds", "simulate", "run", "report", "diff"])
@pytest.mark.parametrize("output", ["a.rules", "./units.csv", "m.rules"])
def test_the_output_does_not_replace_what_was_read(fail, command, output):
    texts = {
        "a.rules": 'play 1 turn\nkind Unit\nroster Unit from "units.csv"\nmeasure m = 1',
        "units.csv": "name\nGuards",
        "m.rules": "track t = 0",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    assert "left as it is" in fail(f"{command} a.rules --mod m.rules --output {output}")
    assert texts == {name: Path(name).read_text() for name in texts}
