"""Jobs on the text of a ruleset."""

from __future__ import annotations

from ctypes import byref
from typing import Any

from ._library import Callbacks, Format, Progress, c
from ._sources import Path, compile_options
from .documents import TestRun, run_job, written


def format_rules(ruleset: Path | None = None, **options: Any) -> str:
    """Its text, tidied. No file is changed. It takes the options of `compile`."""
    callbacks = Callbacks()
    source = compile_options(callbacks, ruleset, **options)
    return written(run_job(callbacks, c.muster_format_rules, byref(source)), Format.TEXT)


def run_tests(
    ruleset: Path | None = None, *, progress: Progress | None = None, **options: Any
) -> TestRun:
    """Runs the tests that are written in it. It takes the options of `compile`."""
    callbacks = Callbacks()
    source = compile_options(callbacks, ruleset, **options)
    return TestRun(run_job(callbacks, c.muster_test, byref(source), callbacks.progress(progress)))
