"""Where output goes, and what is left when it cannot."""

import os
import resource
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

Desk = Callable[..., subprocess.CompletedProcess[str]]
ODDS = ["odds", "rows.rules"]


@pytest.fixture
def odds(desk: Desk) -> str:
    Path("rows.rules").write_text(
        "play 1 turn\ndefine double(n: number) = n * 2\nmeasure length = turn\n"
    )
    return desk(*ODDS).stdout


def run(*arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(["muster", *arguments], text=True, **streams | options)


def test_links_are_followed_and_kept_though_their_file_is_missing(desk: Desk, odds: str) -> None:
    Path("folder").mkdir()
    Path("first").symlink_to("folder/second")
    Path("folder/second").symlink_to("new.txt")
    desk(*ODDS, "--output", "first")
    assert Path("first").is_symlink()
    assert Path("folder/second").is_symlink()
    assert Path("folder/new.txt").read_text() == odds


def test_a_circle_of_links_is_refused(desk: Desk, odds: str) -> None:
    Path("loop").symlink_to("loop")
    assert "symbolic links" in desk(*ODDS, "--output", "loop", status=1).stderr
    assert Path("loop").is_symlink()


@pytest.mark.parametrize("name", ["-", "link", "/dev/fd/1"])
@pytest.mark.parametrize("mode", ["a", "w"])
def test_an_open_descriptor_is_written_where_it_stands(odds: str, name: str, mode: str) -> None:
    Path("link").symlink_to("/proc/self/fd/1")
    with open("log", mode, buffering=1) as log:
        log.write("earlier\n")
        assert run(*ODDS, "--output", name, stdout=log).returncode == 0
        log.write("later\n")
    assert Path("log").read_text() == f"earlier\n{odds}later\n"
    assert sorted(os.listdir()) == ["link", "log", "rows.rules"]


def test_a_named_pipe_is_opened_once_and_kept(odds: str) -> None:
    os.mkfifo("pipe")
    with subprocess.Popen(["muster", *ODDS, "--output", "pipe"]):
        assert Path("pipe").read_text() == odds
    assert Path("pipe").is_fifo()


def test_a_pipe_that_does_not_block_gets_everything(desk: Desk, odds: str) -> None:
    command = ["simulate", "rows.rules", "--each-game", "--games", "100000"]
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen(["muster", *command], stdout=writer), open(reader) as pipe:
        os.close(writer)
        assert pipe.read() == desk(*command).stdout


def test_a_file_keeps_its_permissions_and_can_have_the_longest_name(desk: Desk, odds: str) -> None:
    file = Path("n" * 255)
    file.touch()
    file.chmod(0o640)
    desk(*ODDS, "--output", str(file))
    assert (file.read_text(), file.stat().st_mode & 0o777) == (odds, 0o640)


def test_with_no_room_the_earlier_file_stays_whole(odds: str) -> None:
    Path("out").write_text("earlier")
    done = run(
        *ODDS,
        "--output",
        "out",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert (done.returncode, Path("out").read_text()) == (1, "earlier")
    assert "'out' cannot be written" in done.stderr
    assert sorted(os.listdir()) == ["out", "rows.rules"]


def test_a_full_output_fails_and_a_full_log_loses_no_answers(odds: str) -> None:
    with open("/dev/full", "w") as full:
        refused = run(*ODDS, stdout=full)
        answered = run("eval", "rows.rules", "double", input="n\nx\n2\n", stderr=full)
    assert refused.returncode == 1
    assert "No space left" in refused.stderr
    assert "\n2,4," in answered.stdout


def test_a_long_job_is_refused_before_it_starts(desk: Desk, odds: str) -> None:
    endless = ["simulate", "rows.rules", "--games", "1000000000000000"]
    for path in ["no/such/folder", "."]:
        assert "cannot be written" in desk(*endless, "--output", path, status=1).stderr


@pytest.mark.skipif(not shutil.which("strace"), reason="It needs strace.")
def test_the_file_is_synced_before_it_is_renamed_and_its_folder_after(odds: str) -> None:
    trace = ["strace", "-y", "-o", "calls", "-e", "trace=fsync,/^rename"]
    if subprocess.run([*trace, "true"]).returncode != 0:
        pytest.skip("Tracing is not allowed here.")
    subprocess.run([*trace, "muster", *ODDS, "--output", "out"], check=True)
    draft, renaming, folder, _ = Path("calls").read_text().splitlines()
    assert draft.startswith("fsync(")
    assert ".part>" in draft
    assert renaming.startswith("rename")
    assert folder.startswith("fsync(")
    assert f"<{Path.cwd()}>" in folder


def test_merge_reads_a_shard_from_standard_input(desk: Desk, odds: str) -> None:
    shard = desk("simulate", "rows.rules", "--games", "7", "--format", "json").stdout
    assert "7 games" in desk("merge", "-", typed=shard).stdout


def test_a_shard_is_replaced_only_by_another(desk: Desk, odds: str) -> None:
    desk("simulate", "rows.rules", "--games", "7", "--format", "json", "--output", "a.json")
    assert "left as it is" in desk("merge", "a.json", "--output", "a.json", status=1).stderr
    desk("merge", "a.json", "--format", "json", "--output", "a.json")
    assert "7 games" in desk("merge", "a.json").stdout
