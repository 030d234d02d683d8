"""The odds of a ruleset's measures, exact or simulated."""

from __future__ import annotations

import json
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._library import Format, Handle, Value, c, call, text_list
from ._writings import Writings
from .errors import BadInput, Diagnostic

if TYPE_CHECKING:
    import pandas


def _fraction(text: str) -> Fraction:
    # Python's int refuses a text of more than 4,300 digits, but not a Decimal.
    numerator, _, denominator = text.partition("/")
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator or 1)))


class Results:
    """Comes from `Ruleset.simulate`, `Ruleset.odds` or `merge`. It prints as the usual text."""

    def __init__(self, handle: Handle) -> None:
        self._writings = Writings(handle, c.muster_results_write, c.muster_results_warning)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What could not be solved, or the gaps between shards."""
        return self._writings.diagnostics

    def __str__(self) -> str:
        return self._writings.text(Format.TEXT)

    def to_json(self) -> str:
        """For a simulation, this is a shard that `merge` and `muster merge` take."""
        return self._writings.text(Format.JSON)

    def to_csv(self) -> str:
        return self._writings.text(Format.CSV)

    @cached_property
    def data(self) -> dict[str, Any]:
        """The JSON, read."""
        return dict(json.loads(self.to_json()))

    def chances(
        self, measure: str, subject: str | None = None, turn: int | None = None
    ) -> dict[Value, float | Fraction]:
        """Each value that a measure can have, with None for never, and its chance."""
        found = [
            entry
            for entry in self.data["measures"]
            if (entry["name"], entry["subject"], entry.get("turn")) == (measure, subject, turn)
        ]
        if len(found) != 1:
            about = measure if subject is None else f"{measure} of {subject}"
            raise BadInput(f"There are {len(found)} results for {about}. to_frame() has them all.")
        return {
            each["value"]: _fraction(each["fraction"])
            if "fraction" in each
            else each["probability"]
            for each in found[0]["outcomes"]
        }

    def chance(
        self, measure: str | None = None, subject: str | None = None, turn: int | None = None
    ) -> float | Fraction:
        """The chance of yes. The measure can be left out if there is only one."""
        names = {entry["name"] for entry in self.data["measures"]}
        if measure is None and len(names) != 1:
            raise BadInput(f"There are {len(names)} measures. Say which is meant.")
        name = names.pop() if measure is None else measure
        chances = self.chances(name, subject, turn)
        if not all(value is None or isinstance(value, bool) for value in chances):
            raise BadInput(f"{name} is not yes or no. chances() has each of its values.")
        return chances.get(True, 0 * next(iter(chances.values()), 0.0))

    def to_frame(self) -> pandas.DataFrame:
        """A row for each outcome of each measure and subject."""
        import pandas

        rows = [
            {
                "measure": entry["name"],
                "subject": entry["subject"],
                "side": entry.get("side"),
                "turn": entry.get("turn"),
                **({"method": entry["method"]} if "method" in entry else {}),
                **outcome,
            }
            for entry in self.data["measures"]
            for outcome in entry["outcomes"]
        ]
        columns = ["measure", "subject", "side", "turn", "value", "probability", "cumulative"]
        columns += [
            name for name in ("count", "fraction", "method") if any(name in row for row in rows)
        ]
        return pandas.DataFrame(rows, columns=columns)


def merge(shards: Iterable[Results | str]) -> Results:
    """Adds up simulations of one seed, or their JSON, into the result of one long run."""
    texts = text_list([each if isinstance(each, str) else each.to_json() for each in shards])
    handle = Handle(c.muster_results_free)
    call(c.muster_merge, texts, handle.place)
    return Results(handle)
