"""Loads libmuster and calls it. ctypes lets go of the GIL for the length of each call."""

from __future__ import annotations

import ctypes
import operator
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_size_t, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _structs
from .errors import ERRORS, Diagnostic, MusterError

Engine = Literal["auto", "jit", "interpreter"]
Method = Literal["rolls", "outcomes"]
#: A value of the rules: a number, True or False, None, or text as it is spelt in a roster.
Value = str | int | float | bool | None

#: What a callback returns. Python's False and NumPy's both cancel the work.
GoesOn = bool | np.bool_ | None
#: Takes how much is done and how much there is.
Progress = Callable[[int, int], GoesOn]

ENGINES = ("auto", "jit", "interpreter")
METHODS = ("rolls", "outcomes")
NATIVE = Path(__file__).parent / "_native"


class Format(IntEnum):
    TEXT = 0
    JSON = 1
    CSV = 2
    HTML = 3


def _load() -> ctypes.CDLL:
    own = NATIVE / "lib" / "libmuster.so.1"
    try:
        library = ctypes.CDLL(str(own) if own.exists() else own.name)
    except OSError as error:
        message = f"Muster's library cannot be loaded, or one that it needs: {error}"
        raise ImportError(message) from error
    for name, result in {
        "version": c_char_p,
        "error_text": c_char_p,
        "error_diagnostic": POINTER(_structs.Diagnostic),
        "ruleset_warning": POINTER(_structs.Diagnostic),
        "results_warning": POINTER(_structs.Diagnostic),
        "document_diagnostic": POINTER(_structs.Diagnostic),
        "ruleset_game_column": POINTER(_structs.Column),
        "query_input": POINTER(_structs.Column),
        "query_output": POINTER(_structs.Column),
        "game_position": POINTER(_structs.Position),
        "game_question": POINTER(_structs.Question),
    }.items():
        getattr(library, "muster_" + name).restype = result
    return library


c = _load()


def version() -> str:
    return str(c.muster_version().decode())


class Handle:
    """Owns a handle of the C interface."""

    def __init__(self, free: Callable[[c_void_p], None]) -> None:
        self._as_parameter_ = c_void_p()
        self._free = free

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __bool__(self) -> bool:
        return bool(self._as_parameter_)

    @property
    def place(self) -> Any:
        """Where a function is to put it."""
        return byref(self._as_parameter_)


def call(function: Any, *arguments: object) -> None:
    """Calls a function that gives a status, and raises its error."""
    error = c_void_p()
    status = function(*arguments, byref(error))
    if status == 0:
        return
    try:
        text = c.muster_error_text(error).decode().strip().removeprefix("muster: error: ")
        raise ERRORS.get(status, MusterError)(text, diagnostics(c.muster_error_diagnostic, error))
    finally:
        c.muster_error_free(error)


def call_for_text(function: Any, *arguments: object) -> str:
    text = c_char_p()
    call(function, *arguments, byref(text))
    return decoded(text.value) or ""


def items(function: Any, handle: object) -> Iterator[Any]:
    index = 0
    while item := function(handle, c_size_t(index)):
        yield item.contents
        index += 1


def diagnostics(function: Any, handle: object) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(
            ("error", "warning", "note")[item.severity],
            item.message.decode(errors="replace"),
            decoded(item.file),
            item.line,
            item.column,
            item.end_line,
            item.end_column,
            item.code.decode(),
        )
        for item in items(function, handle)
    )


def decoded(text: bytes | None) -> str | None:
    return None if text is None else text.decode(errors="replace")


def encoded(text: str | os.PathLike[str] | None) -> bytes | None:
    if text is None:
        return None
    raw = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in raw:
        raise ValueError("A text cannot have a zero byte in it.")
    return raw


def text_list(texts: Iterable[str | os.PathLike[str]]) -> Any:
    if isinstance(texts, (str, os.PathLike)):
        texts = [texts]
    raw = [encoded(text) for text in texts]
    return (c_char_p * (len(raw) + 1))(*raw)


def spell(value: object) -> str:
    # NumPy's truth values are not of the type bool, but print in the same way.
    if not isinstance(value, str) and str(value) in ("True", "False", "None"):
        return {"True": "yes", "False": "no", "None": "none"}[str(value)]
    return str(value)


def whole(name: str, number: int, least: int = 0, most: int = 2**64 - 1) -> int:
    """ctypes would silently wrap a number that does not fit."""
    if not least <= operator.index(number) <= most:
        raise ValueError(f"{name} has to be from {least} to {most}, not {number}.")
    return operator.index(number)


def place_in(names: Sequence[str], what: str, name: str) -> int:
    if name not in names:
        raise ValueError(f"{what} can be {', '.join(map(repr, names))}, but not {name!r}.")
    return names.index(name)


def goes_on(returned: object) -> bool:
    """A number is no answer: a callback may just pass on what `write` gave it."""
    is_truth = isinstance(returned, bool) or (
        isinstance(returned, (np.generic, np.ndarray))
        and returned.dtype == bool
        and returned.size == 1
    )
    return not is_truth or bool(returned)


class Callbacks:
    """Carries an exception from a callback across the C code, which it cannot pass through."""

    def __init__(self) -> None:
        self.raised: BaseException | None = None

    def wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Drops the first argument, which is C's `user`. After an exception, it gives 0."""

        def wrapped(_user: object, *arguments: object) -> Any:
            try:
                return 0 if self.raised is not None else function(*arguments)
            except BaseException as raised:
                self.raised = raised
                return 0

        return wrapped

    def progress(self, report: Progress | None) -> Any:
        def go_on(done: int, total: int) -> bool:
            return report is None or goes_on(report(done, total))

        return _structs.Progress(self.wrap(go_on))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Raises what a callback did. Ctrl-C stops the work at the next report of progress."""

        def interrupt(*_: object) -> None:
            self.raised = KeyboardInterrupt()

        takes_over = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if takes_over:
            signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            if takes_over:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            if self.raised is not None:
                raise self.raised from None
