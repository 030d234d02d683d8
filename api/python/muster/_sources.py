"""Says to the library where a ruleset is, and what to change about it."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterable, Mapping
from ctypes import sizeof
from typing import Any

from . import _structs
from ._library import Callbacks, Value, encoded, spell, text_list, whole

Path = str | os.PathLike[str]
Files = Mapping[str, str | bytes] | Callable[[str], str | bytes | None]


def pairs(values: Mapping[str, Any] | None) -> Any:
    return text_list([f"{name}={spell(value)}" for name, value in (values or {}).items()])


def questions(asks: Iterable[str] | str) -> Any:
    return text_list([asks] if isinstance(asks, str) else asks)


def compile_options(
    callbacks: Callbacks,
    ruleset: Path | None = None,
    *,
    text: str | None = None,
    files: Files | None = None,
    search_path: Iterable[Path] = (),
    only_search_path: bool = False,
    mods: Iterable[Path] = (),
    settings: Mapping[str, Value] | None = None,
    rosters: Mapping[str, Path] | None = None,
    events: Iterable[str] = (),
    facts: Iterable[str] = (),
    choices: Mapping[str, Value] | None = None,
    given: str | None = None,
    asks: Iterable[str] | str = (),
    vector_width: int | None = None,
) -> _structs.CompileOptions:
    kept: list[Any] = []

    def load(path: bytes, size: Any) -> int | None:
        name = os.fsdecode(path)
        found = files(name) if callable(files) else (files or {}).get(name)
        if found is None:
            return None
        contents = found.encode() if isinstance(found, str) else found
        kept.append(ctypes.create_string_buffer(contents))
        size[0] = len(contents)
        return ctypes.addressof(kept[-1])

    return _structs.CompileOptions(
        sizeof(_structs.CompileOptions),
        ruleset=encoded(ruleset),
        text=encoded(text),
        loader=_structs.Loader(0) if files is None else _structs.Loader(callbacks.wrap(load)),
        search_path=text_list(search_path),
        only_search_path=only_search_path,
        mods=text_list(mods),
        settings=pairs(settings),
        rosters=pairs(rosters),
        events=text_list(events),
        facts=text_list(facts),
        choices=pairs(choices),
        given=encoded(given),
        asks=questions(asks),
        vector_width=whole("vector_width", vector_width or 0, most=16),
    )
