"""The values that bring a chance or a mean nearest to a target."""

from __future__ import annotations

import pathlib
from typing import TYPE_CHECKING, Any

from ._library import Handle, c, call_for_text, encoded
from ._sources import Path
from .documents import Figures

if TYPE_CHECKING:
    import pandas


class Tuning(Figures):
    """Comes from `Ruleset.tune`."""

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self._handle: Handle | None = handle
        self._mod = ""

    def __getstate__(self) -> dict[str, Any]:
        return {"_writings": self._writings, "_handle": None, "_mod": self.to_mod()}

    @property
    def runs(self) -> list[dict[str, Any]]:
        """The nearest first, each with `swept`, `value`, `off_by`, `method` and `margin`."""
        return list(self.data["runs"])

    @property
    def best(self) -> dict[str, str]:
        """The values of the nearest run, as `Ruleset.with_values` takes them."""
        return dict(self.runs[0]["swept"])

    def to_mod(self, path: Path | None = None) -> str:
        """The nearest run as a mod. Given where it is to be saved, it says what it is for."""
        if self._handle is None:
            return self._mod
        return call_for_text(c.muster_document_mod, self._handle, encoded(path))

    def write_mod(self, path: Path) -> None:
        pathlib.Path(path).write_text(self.to_mod(path), encoding="utf-8")

    def to_frame(self) -> pandas.DataFrame:
        """A row for each run, with its values as the index."""
        import pandas

        frame = pandas.DataFrame(self.runs)
        frame.index = pandas.MultiIndex.from_frame(pandas.DataFrame(list(frame.pop("swept"))))
        return frame
