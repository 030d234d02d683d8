import os
import subprocess
from pathlib import Path

import pytest

import muster


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def epic(root):
    return muster.compile(root / "examples/epic_reserves.rules")


@pytest.fixture
def desk(root, tmp_path, monkeypatch):
    """Works in an empty folder with `muster` on the path, and runs it."""
    program = Path(os.environ.get("MUSTER_PROGRAM", root / "build/bin/muster"))
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", status=0):
        done = subprocess.run(["muster", *arguments], input=typed, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
