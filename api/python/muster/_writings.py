"""What a result has to say, in a form that can be pickled."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

from ._library import Format, Handle, call_for_text, diagnostics
from .errors import Diagnostic, MusterError


@dataclass(frozen=True)
class KeptWritings:
    """The same, apart from the library."""

    #: A form that the result does not have keeps its refusal.
    texts: dict[Format, str | MusterError]
    diagnostics: tuple[Diagnostic, ...]

    def text(self, form: Format) -> str:
        text = self.texts[form]
        if isinstance(text, MusterError):
            raise copy.copy(text)
        return text


class Writings:
    """The library writes each form when it is asked for, and all of them for a pickle."""

    def __init__(self, handle: Handle, write: Any, diagnostic: Any) -> None:
        self._handle = handle
        self._write = write
        self._diagnostic = diagnostic

    def text(self, form: Format) -> str:
        return call_for_text(self._write, self._handle, form)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return diagnostics(self._diagnostic, self._handle)

    def __reduce__(self) -> tuple[type[KeptWritings], tuple[Any, ...]]:
        texts: dict[Format, str | MusterError] = {}
        for form in Format:
            try:
                texts[form] = self.text(form)
            except MusterError as refusal:
                texts[form] = refusal.with_traceback(None)
        return KeptWritings, (texts, self.diagnostics)
