"""What can go wrong."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning, or a note on the one before. Lines and columns count from 1."""

    severity: str
    message: str
    file: str | None
    line: int
    column: int
    end_line: int
    end_column: int
    code: str


class MusterError(Exception):
    """Its text is what the command line would print."""

    def __init__(self, text: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(text)
        self.diagnostics = diagnostics


class BadRules(MusterError):
    """The rules do not compile."""


class BadInput(MusterError, ValueError):
    """A name, a value, a saved game or a shard is not acceptable. Nothing has changed."""


class Fault(MusterError):
    """The rules stop play: a requirement is not met, or something cannot be carried out."""


class Cancelled(MusterError):
    """A progress callback returned False."""


class BadRowWarning(UserWarning):
    """Some rows of a query have no answer."""


#: By the status of the C interface.
ERRORS = {1: BadInput, 2: BadRules, 3: BadInput, 4: Fault, 5: Cancelled}
