"""The results of the jobs that give something to read or to print."""

from __future__ import annotations

import json
from collections.abc import Iterator
from ctypes import c_size_t
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._library import Callbacks, Format, Handle, c, call, call_for_text
from ._writings import Writings
from .errors import Diagnostic
from .results import Results

if TYPE_CHECKING:
    import pandas


def run_job(callbacks: Callbacks, job: Any, *arguments: object) -> Handle:
    handle = Handle(c.muster_document_free)
    with callbacks.running():
        call(job, *arguments, handle.place)
    return handle


def written(handle: Handle, form: Format) -> str:
    return call_for_text(c.muster_document_write, handle, form)


class Document:
    """It prints as the command's text."""

    def __init__(self, handle: Handle) -> None:
        self._writings = Writings(handle, c.muster_document_write, c.muster_document_diagnostic)

    def __str__(self) -> str:
        return self._writings.text(Format.TEXT)

    def to_json(self) -> str:
        return self._writings.text(Format.JSON)

    @cached_property
    def data(self) -> dict[str, Any]:
        """The JSON, read."""
        return dict(json.loads(self.to_json()))


class Figures(Document):
    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """Among them is what could not be solved."""
        return self._writings.diagnostics

    def to_csv(self) -> str:
        return self._writings.text(Format.CSV)


class Diff(Figures):
    """Comes from `Ruleset.diff`."""


class Sweep(Figures):
    """Comes from `Ruleset.sweep`. Going through it gives each run's values and its results."""

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self._handle = handle

    @cached_property
    def _runs(self) -> list[Results]:
        handles = [Handle(c.muster_results_free) for _ in self.data["runs"]]
        for index, handle in enumerate(handles):
            call(c.muster_document_run, self._handle, c_size_t(index), handle.place)
        return [Results(handle) for handle in handles]

    def __getstate__(self) -> dict[str, Any]:
        return {"_writings": self._writings, "_runs": self._runs}

    def __iter__(self) -> Iterator[tuple[dict[str, str], Results]]:
        return zip((run["swept"] for run in self.data["runs"]), self._runs, strict=True)

    def to_frame(self) -> pandas.DataFrame:
        """The runs' own frames, with each run's values as the index."""
        import pandas

        runs = list(self)
        frames = [results.to_frame() for _, results in runs]
        keys = [tuple(values.values()) for values, _ in runs]
        return pandas.concat(frames, keys=keys, names=list(runs[0][0])).droplevel(-1)


class Schedule(Document):
    """Comes from `Ruleset.schedule`."""

    def to_html(self) -> str:
        """A page to print for each side."""
        return self._writings.text(Format.HTML)


class TestRun(Document):
    """Comes from `run_tests`. It is true if there were tests, and all of them passed."""

    # This keeps pytest from collecting it.
    __test__ = False

    def __bool__(self) -> bool:
        return self.failed == 0 and self.passed > 0

    @property
    def passed(self) -> int:
        return int(self.data["passed"])

    @property
    def failed(self) -> int:
        return int(self.data["failed"])

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """What is wrong with the rules, and then why each test failed."""
        return self._writings.diagnostics
