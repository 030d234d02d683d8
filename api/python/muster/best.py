"""One side's best choices for a goal."""

from __future__ import annotations

from collections.abc import Iterable
from ctypes import pointer, sizeof
from fractions import Fraction
from typing import Any

from . import _structs
from ._library import encoded, text_list
from .documents import Figures


def best_options(
    side: str,
    maximise: str | None,
    minimise: str | None,
    replies: bool,
    only: Iterable[str] | str,
    odds: _structs.OddsOptions,
) -> _structs.BestOptions:
    if (maximise is None) == (minimise is None):
        raise ValueError("Give a goal, with just one of maximise and minimise.")
    return _structs.BestOptions(
        sizeof(_structs.BestOptions),
        encoded(side),
        encoded(maximise),
        encoded(minimise),
        replies,
        text_list([only] if isinstance(only, str) else only),
        pointer(odds),
    )


def _figure(entry: dict[str, Any], number: str, fraction: str) -> float | Fraction | None:
    if fraction in entry:
        return Fraction(entry[fraction])
    return None if entry[number] is None else float(entry[number])


class Best(Figures):
    """Comes from `Ruleset.best` and `Game.best`.

    Its figures are fractions if those were asked for, and None where they rest on a secret.
    """

    @property
    def value(self) -> float | Fraction | None:
        return _figure(self.data, "value", "fraction")

    @property
    def under_policies(self) -> float | Fraction | None:
        return _figure(self.data, "under_policies", "under_policies_fraction")

    @property
    def now(self) -> dict[str, float | Fraction | None]:
        """What each option is worth, if the game is waiting for the side to choose."""
        options = self.data.get("now", {}).get("options", [])
        return {each["option"]: _figure(each, "value", "fraction") for each in options}

    @property
    def decisions(self) -> dict[str, list[tuple[str, str]]]:
        """The lines of the side's own tables, by choice. Each has a condition and an answer."""
        return {
            table["choice"]: [(row["when"], row["answer"]) for row in table["rows"]]
            for table in self.data["decisions"]
            if table["side"] == self.data["side"]
        }
