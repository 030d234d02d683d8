"""What a signal leaves behind, and how the command ends."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

Start = Callable[..., subprocess.Popen[str]]
RULES = """play 40 turns
setting rolls = 1
setting spare = 1
track total = 0
define double(n: number) = n * 2
rule rolling { if turn <= rolls { total += d20 } }
measure high = total > 3
"""
SIMULATE = ["simulate", "r.rules", "--threads", "1", "--engine", "interpreter"]
ENDLESS = [*SIMULATE, "--games", "1000000000000"]


@pytest.fixture
def start(desk: Any) -> Iterator[Start]:
    Path("r.rules").write_text(RULES)
    started: list[subprocess.Popen[str]] = []

    def run(*arguments: str, ignoring: int | None = None) -> subprocess.Popen[str]:
        def set_signals() -> None:
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(each, signal.SIG_IGN if each == ignoring else signal.SIG_DFL)

        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        started.append(
            subprocess.Popen(["muster", *arguments], text=True, preexec_fn=set_signals, **pipes)
        )
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def wait_until(process: subprocess.Popen[str], condition: Callable[[], object]) -> None:
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def interrupted(process: subprocess.Popen[str], signals: int = 1) -> tuple[str, str]:
    """It goes by processor time, which a busy machine does not stretch."""

    def seconds() -> float:
        user_ticks = Path(f"/proc/{process.pid}/stat").read_text().split()[13]
        return int(user_ticks) / os.sysconf("SC_CLK_TCK")

    wait_until(process, lambda: seconds() > 0.7)
    for _ in range(signals):
        process.send_signal(signal.SIGINT)
        time.sleep(0.001)
    streams = process.communicate()
    assert process.returncode == -signal.SIGINT
    return streams


def evaluating(start: Start, **options: Any) -> subprocess.Popen[str]:
    Path("out").write_text("earlier")
    process = start("eval", "r.rules", "double", "--output", "out", **options)
    print("n\n1", file=process.stdin, flush=True)
    wait_until(process, lambda: list(Path().glob("*.part")))
    return process


@pytest.mark.parametrize("fatal", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_kills_and_leaves_no_draft(start: Start, fatal: signal.Signals) -> None:
    process = evaluating(start)
    process.send_signal(fatal)
    assert process.wait() == -fatal
    assert sorted(os.listdir()) == ["out", "r.rules"]
    assert Path("out").read_text() == "earlier"


def test_a_signal_that_was_ignored_stays_ignored(start: Start) -> None:
    process = evaluating(start, ignoring=signal.SIGHUP)
    process.send_signal(signal.SIGHUP)
    process.communicate("2\n")
    assert process.returncode == 0
    assert "\n2,4," in Path("out").read_text()


def test_signals_that_come_together_still_give_the_games_so_far(start: Start) -> None:
    out, err = interrupted(start(*ENDLESS, "--format", "json"), signals=3)
    results = json.loads(out)
    assert results["interrupted"]
    assert f"--first-game {results['games'] + 1} " in err


def test_a_stopped_sweep_marks_its_last_run_and_names_the_rest(start: Start) -> None:
    out, err = interrupted(start(*ENDLESS, "--sweep", "rolls=1..3"))
    assert "rolls=1 (cut short at " in out
    assert "Not run: rolls=2; rolls=3\n" in out
    assert " games of rolls=1. The rest are " in err


@pytest.mark.parametrize("job", [[*SIMULATE, "--games", "10"], ["odds", "r.rules"]])
def test_a_sweep_of_short_runs_keeps_those_that_have_finished(start: Start, job: list[str]) -> None:
    ranges = ["--sweep", "spare=1..250", "--sweep", "rolls=1..40"]
    sweep = json.loads(interrupted(start(*job, *ranges, "--format", "json"))[0])
    assert sweep["runs"]
    assert sweep["not_run"]
    assert [run["swept"] for run in sweep["runs"]] + sweep["not_run"] == [
        {"spare": str(spare), "rolls": str(rolls)}
        for spare in range(1, 251)
        for rolls in range(1, 41)
    ]


def test_a_stopped_tuning_gives_the_nearest_so_far(start: Start) -> None:
    ranges = ["--vary", "spare=1..250", "--vary", "rolls=1..40"]
    asked = ["--ask", "total", "--target", "21", "--format", "json"]
    tuning = json.loads(interrupted(start("tune", "r.rules", *ranges, *asked))[0])
    assert tuning["interrupted"]
    assert tuning["runs"][0]["swept"] == {"spare": "1", "rolls": "2"}
    assert len(tuning["runs"]) + tuning["not_run"] == 10_000
