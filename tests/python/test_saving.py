"""An umpire's file and terminal, when something else takes a hand."""

import fcntl
import os
import resource
import select
import signal
import subprocess
import termios
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

import muster

Desk = Callable[..., subprocess.CompletedProcess[str]]
CLEAR = "\033[H\033[2J\033[3J"
OPEN_RULES = "sides Red, Blue\nplay 50 turns\ntrack score = 0\nrule rolling { score += d6 }\n"
SECRET_RULES = """sides Red, Blue
play 1 turn
rule dealing in setup { if Red secretly chooses fold { tell Red "You fold." } }
policy fold: no
"""


class Table:
    """`muster play` on a terminal of its own."""

    def __init__(self, *arguments: str) -> None:
        def take_terminal() -> None:
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTSTP):
                signal.signal(each, signal.SIG_DFL)

        self.screen, line = os.openpty()
        self.process = subprocess.Popen(
            ["muster", "play", *arguments],
            stdin=line,
            stdout=line,
            stderr=line,
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        os.close(line)
        self.unread = b""

    def type(self, keys: str) -> None:
        os.write(self.screen, keys.encode())

    def see(self, words: str) -> None:
        while words.encode() not in self.unread:
            assert select.select([self.screen], [], [], 60)[0], self.unread
            self.unread += os.read(self.screen, 4096)
        self.unread = self.unread.partition(words.encode())[2]


Sit = Callable[..., Table]


@pytest.fixture
def sit(desk: Desk) -> Iterator[Sit]:
    Path("open.rules").write_text(OPEN_RULES)
    Path("secret.rules").write_text(SECRET_RULES)
    tables: list[Table] = []

    def start(*arguments: str) -> Table:
        tables.append(Table(*arguments))
        tables[-1].see("'help'")
        return tables[-1]

    yield start
    for table in tables:
        table.process.kill()
        table.process.wait()
        os.close(table.screen)


def turn_in(path: str) -> int:
    return muster.load_game(Path(path).read_text()).position.turn


def test_a_second_umpire_is_refused_until_the_first_has_gone(desk: Desk, sit: Sit) -> None:
    first = sit("open.rules", "--save", "g.json")
    Path("link.json").symlink_to("g.json")
    assert "open in another" in desk("play", "g.json", status=1).stderr
    first.type("turn\nturn\n")
    first.see("urn 2")
    assert "open in another" in desk("play", "link.json", status=1).stderr
    desk("play", "g.json", "--save", "copy.json", typed="turn\n")
    first.process.kill()
    first.process.wait()
    desk("play", "link.json", typed="turn\n")
    assert turn_in("g.json") == turn_in("copy.json") == 3
    assert Path("link.json").is_symlink()


@pytest.mark.parametrize("in_place", [True, False])
def test_both_games_are_kept_if_another_program_writes_the_file(sit: Sit, in_place: bool) -> None:
    table = sit("open.rules", "--save", "g.json")
    if not in_place:
        Path("g.json").unlink()
    Path("g.json").write_text("another game")
    table.type("turn\n")
    table.see("g.2.json")
    assert table.process.wait() == 1
    assert Path("g.json").read_text() == "another game"
    assert turn_in("g.2.json") == 1


def test_a_file_that_is_removed_is_saved_again(sit: Sit) -> None:
    table = sit("open.rules", "--save", "g.json")
    Path("g.json").unlink()
    table.type("turn\nquit\n")
    assert table.process.wait() == 0
    assert turn_in("g.json") == 1


def test_with_no_room_the_players_can_make_some_and_lose_nothing(sit: Sit) -> None:
    table = sit("open.rules", "--save", "g.json")
    limits = resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (100, limits[1]))
    table.type("turn\n")
    table.see("try again")
    assert turn_in("g.json") == 0
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, limits)
    table.type("\nquit\n")
    assert table.process.wait() == 0
    assert turn_in("g.json") == 1
    assert not list(Path().glob("*.part"))


def test_with_its_output_closed_nothing_is_printed_into_the_game(desk: Desk, sit: Sit) -> None:
    desk("play", "open.rules", "--save", "g.json")
    closed: dict[str, Any] = {"input": b"", "preexec_fn": lambda: os.close(1)}
    assert subprocess.run(["muster", "play", "g.json"], **closed).returncode == 1
    assert turn_in("g.json") == 0


def showing_a_secret(sit: Sit) -> Table:
    table = sit("secret.rules")
    table.type("step\n\n")
    table.see("fold")
    return table


@pytest.mark.parametrize("fatal", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_clears_secrets_from_the_screen(sit: Sit, fatal: signal.Signals) -> None:
    table = showing_a_secret(sit)
    table.process.send_signal(fatal)
    table.see(CLEAR)
    assert table.process.wait() == -fatal


def test_suspending_clears_them_until_play_goes_on(sit: Sit) -> None:
    table = showing_a_secret(sit)
    # With no shell to go back to, the system lets it go on at once.
    table.type("\x1a")
    table.see(CLEAR)
    table.see("fold")
    table.type("quit\n")
    assert table.process.wait() == 0
