from pathlib import Path

import pytest

import muster


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def epic(root):
    return muster.compile(root / "examples/epic_reserves.rules")
