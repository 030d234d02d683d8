"""Compiling rules, and what can be done with them."""

from __future__ import annotations

import copyreg
import json
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, pointer, sizeof
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from . import _structs
from ._library import (
    Callbacks,
    Engine,
    Format,
    GoesOn,
    Handle,
    Method,
    Progress,
    Value,
    c,
    call,
    call_for_text,
    diagnostics,
    encoded,
    goes_on,
    items,
    spell,
    text_list,
    whole,
)
from ._sources import Files, Path, compile_options, pairs, questions
from .best import Best, best_options
from .documents import Diff, Schedule, Sweep, run_job, written
from .errors import Cancelled, Diagnostic
from .game import Game, odds_options, simulate_options
from .query import Query
from .results import Results
from .table import Column, Table
from .tuning import Tuning


def _compile(callbacks: Callbacks, options: _structs.CompileOptions) -> Ruleset:
    handle = Handle(c.muster_ruleset_free)
    with callbacks.running():
        call(c.muster_compile, byref(options), handle.place)
    return Ruleset(handle)


def compile(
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
) -> Ruleset:
    """Compiles a ruleset by its path or its name, or else from `text`. Raises `BadRules`.

    `files` gives the contents of imports, mods and rosters by path. With it or with `text`, no
    file is read but those on the search path. `only_search_path` leaves `MUSTER_PATH` and the
    shipped rulesets off it. The rest are the command line's options. With no ruleset and no text,
    `asks` are about dice alone.
    """
    callbacks = Callbacks()
    options = compile_options(
        callbacks,
        ruleset,
        text=text,
        files=files,
        search_path=search_path,
        only_search_path=only_search_path,
        mods=mods,
        settings=settings,
        rosters=rosters,
        events=events,
        facts=facts,
        choices=choices,
        given=given,
        asks=asks,
        vector_width=vector_width,
    )
    return _compile(callbacks, options)


def unpack(packed: str, **fields: Any) -> Ruleset:
    size = sizeof(_structs.CompileOptions)
    return _compile(Callbacks(), _structs.CompileOptions(size, packed=encoded(packed), **fields))


def _range(name: str, values: Iterable[Value] | str) -> str:
    if isinstance(values, str):
        return f"{name}={values}"
    texts = [spell(value) for value in values]
    for text in texts:
        if "," in text or ".." in text:
            raise ValueError(f"A sweep would take {text!r} for several values. Use with_values.")
    return f"{name}={','.join(texts)}"


class Ruleset:
    """Comes from `compile`. Threads can share it, and pickling it takes its files along."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._queries: dict[str, Query] = {}

    def __reduce__(self) -> tuple[Callable[[str], Ruleset], tuple[str]]:
        return unpack, (self.pack(),)

    def __repr__(self) -> str:
        return f"<Ruleset {self.description['ruleset']!r}>"

    def pack(self) -> str:
        """The rules with every file that they use, as one text."""
        return call_for_text(c.muster_ruleset_pack, self._handle)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return diagnostics(c.muster_ruleset_warning, self._handle)

    @cached_property
    def description(self) -> dict[str, Any]:
        """Its sides, settings, kinds, events, choices, measures and queries."""
        return dict(json.loads(call_for_text(c.muster_ruleset_describe, self._handle)))

    def with_values(self, values: Mapping[str, Value]) -> Ruleset:
        """The same files with other values for settings, fields and cells, or other policies."""
        choices = {choice["name"] for choice in self.description["choices"]}
        choices -= {setting["name"] for setting in self.description["settings"]}
        return unpack(
            self.pack(),
            settings=pairs({name: values[name] for name in values if name not in choices}),
            choices=pairs({name: values[name] for name in values if name in choices}),
        )

    def ask(self, *asks: str, given: str | None = None) -> Ruleset:
        """The same rules with these questions as their measures, each named by its text."""
        if not asks:
            raise ValueError("This needs a question, such as 'arrival of Meade is at most 20'.")
        return unpack(self.pack(), asks=questions(asks), given=encoded(given))

    def simulate(
        self,
        games: int = 1_000_000,
        *,
        seed: int = 1,
        first_game: int = 1,
        threads: int | None = None,
        engine: Engine = "auto",
        method: Method = "rolls",
        progress: Progress | None = None,
        each_block: Callable[[Table], GoesOn] | None = None,
    ) -> Results:
        """Plays many games. If a callback returns False, the results are of those that finished.

        `each_block` is given every game's own results, in order and a few megabytes at a time.
        The method "outcomes" draws only the results, from their exact odds. It raises `BadInput`
        if the rules do not split into independent parts.
        """
        callbacks = Callbacks()
        report = callbacks.progress(progress)
        options = simulate_options(report, games, seed, first_game, threads, engine, method)
        if each_block is not None:
            options.take_games = _structs.TakeGames(callbacks.wrap(self._taker(each_block)))
        handle = Handle(c.muster_results_free)
        with callbacks.running():
            try:
                call(c.muster_simulate, self._handle, byref(options), handle.place)
            except Cancelled:
                if not handle:
                    raise
        return Results(handle)

    @cached_property
    def _game_columns(self) -> list[Column]:
        measured = items(c.muster_ruleset_game_column, self._handle)
        return [Column("game", "quantity"), *map(Column.of, measured)]

    def _taker(self, take: Callable[[Table], GoesOn]) -> Callable[[int, Any, Any], bool]:
        def take_block(count: int, numbers: Any, values: Any) -> bool:
            arrays = [np.ctypeslib.as_array(numbers, (count,)).copy()]
            if width := len(self._game_columns) - 1:
                arrays.extend(np.ctypeslib.as_array(values, (width, count)).copy())
            return goes_on(take(Table(self._game_columns, arrays)))

        return take_block

    def each_game(
        self,
        games: int,
        *,
        seed: int = 1,
        first_game: int = 1,
        threads: int | None = None,
        engine: Engine = "auto",
        method: Method = "rolls",
    ) -> Table:
        """A row for each game, with its number and a column for each measure and subject."""
        blocks: list[Table] = []
        self.simulate(
            games,
            seed=seed,
            first_game=first_game,
            threads=threads,
            engine=engine,
            method=method,
            each_block=blocks.append,
        )
        arrays = [
            np.concatenate([block[column.name] for block in blocks] or [np.empty(0)])
            for column in self._game_columns
        ]
        return Table(self._game_columns, arrays)

    def odds(
        self,
        *,
        fractions: bool = False,
        max_states: int = 500_000,
        or_sample: bool = False,
        games: int = 1_000_000,
        seed: int = 1,
        progress: Progress | None = None,
    ) -> Results:
        """Solves exactly. What is too large is left out, and named in the results' `warnings`.

        With `or_sample` it is sampled instead, from `games` games of `seed`.
        """
        callbacks = Callbacks()
        options = odds_options(
            callbacks.progress(progress), fractions, max_states, or_sample, games, seed
        )
        handle = Handle(c.muster_results_free)
        with callbacks.running():
            call(c.muster_odds, self._handle, byref(options), handle.place)
        return Results(handle)

    def sweep(
        self,
        values: Mapping[str, Iterable[Value] | str],
        *,
        games: int | None = None,
        seed: int = 1,
        first_game: int = 1,
        threads: int | None = None,
        engine: Engine = "auto",
        method: Method = "rolls",
        fractions: bool = False,
        max_states: int = 500_000,
        or_sample: bool = False,
        progress: Progress | None = None,
    ) -> Sweep:
        """Solves each combination of values, or with `games` simulates it.

        A text is read as on the command line, such as "2..6". With `or_sample`, the games are
        played only for what is too large to solve.
        """
        if not values:
            raise ValueError("A sweep needs a setting or a choice to vary.")
        if method != "rolls" and (games is None or or_sample):
            raise ValueError(
                "A method is for a sweep that simulates: give games, and no or_sample."
            )
        callbacks = Callbacks()
        report = callbacks.progress(progress)
        ranges = text_list([_range(name, each) for name, each in values.items()])
        options = _structs.SweepOptions(sizeof(_structs.SweepOptions), ranges)
        if games is None or or_sample:
            sample = 1_000_000 if games is None else games
            solving = odds_options(report, fractions, max_states, or_sample, sample, seed)
            options.odds = pointer(solving)
        else:
            batch = simulate_options(report, games, seed, first_game, threads, engine, method)
            options.simulate = pointer(batch)
        return Sweep(run_job(callbacks, c.muster_sweep, self._handle, byref(options)))

    def tune(
        self,
        vary: Mapping[str, Iterable[Value] | str],
        *,
        ask: str | None = None,
        target: str | float | Fraction,
        top: int | None = None,
        games: int = 1_000_000,
        seed: int = 1,
        threads: int | None = None,
        engine: Engine = "auto",
        fractions: bool = False,
        max_states: int = 500_000,
        progress: Progress | None = None,
    ) -> Tuning:
        """Finds the values that bring the chance or the mean of `ask` nearest to `target`.

        It solves what it can, and samples the rest with at most `games` games each. If `progress`
        returns False, it gives the nearest so far.
        """
        callbacks = Callbacks()
        silent = _structs.Progress(0)
        options = _structs.TuneOptions(
            sizeof(_structs.TuneOptions),
            text_list([_range(name, each) for name, each in vary.items()]),
            encoded(ask),
            encoded(str(target)),
            0 if top is None else whole("top", top, 1),
            pointer(odds_options(silent, fractions, max_states)),
            pointer(simulate_options(silent, games, seed, 1, threads, engine)),
            callbacks.progress(progress),
        )
        handle = Handle(c.muster_document_free)
        with callbacks.running():
            try:
                call(c.muster_tune, self._handle, byref(options), handle.place)
            except Cancelled:
                if not handle:
                    raise
        return Tuning(handle)

    def diff(
        self,
        before: Ruleset | None = None,
        *,
        max_states: int = 500_000,
        games: int = 1_000_000,
        seed: int = 1,
        progress: Progress | None = None,
    ) -> Diff:
        """How its odds differ from those of `before`.

        By default that is itself without its mods, settings and choices. What either side cannot
        solve is sampled on both, and is a change only if it stands out from chance.
        """
        callbacks = Callbacks()
        options = odds_options(callbacks.progress(progress), False, max_states, True, games, seed)
        earlier = None if before is None else before._handle
        return Diff(run_job(callbacks, c.muster_diff, earlier, self._handle, byref(options)))

    def best(
        self,
        side: str,
        *,
        maximise: str | None = None,
        minimise: str | None = None,
        replies: bool = False,
        only: Iterable[str] | str = (),
        fractions: bool = False,
        max_states: int = 2_000_000,
        progress: Progress | None = None,
    ) -> Best:
        """The side's best choices for a chance or a mean, against policies or best `replies`.

        Raises `BadInput` if they would depend on a secret, or have too many positions.
        """
        callbacks = Callbacks()
        odds = odds_options(callbacks.progress(progress), fractions, max_states)
        options = best_options(side, maximise, minimise, replies, only, odds)
        return Best(run_job(callbacks, c.muster_best, self._handle, byref(options)))

    def report(
        self, *, games: int = 1_000_000, seed: int = 1, progress: Progress | None = None
    ) -> str:
        """The odds as one HTML page. It plays the games only for what it cannot solve quickly."""
        callbacks = Callbacks()
        options = _structs.ReportOptions(
            sizeof(_structs.ReportOptions),
            whole("games", games, 1),
            whole("seed", seed),
            callbacks.progress(progress),
        )
        page = run_job(callbacks, c.muster_report, self._handle, byref(options))
        return written(page, Format.HTML)

    def schedule(
        self, *, seed: int, side: str | None = None, progress: Progress | None = None
    ) -> Schedule:
        """One game's arrivals, rolled in advance. Whoever has the seed can roll every side's."""
        callbacks = Callbacks()
        options = _structs.ScheduleOptions(
            sizeof(_structs.ScheduleOptions),
            whole("seed", seed),
            encoded(side),
            callbacks.progress(progress),
        )
        return Schedule(run_job(callbacks, c.muster_schedule, self._handle, byref(options)))

    def query(self, name: str) -> Query:
        """A table, a definition or a requirement, to be called with columns."""
        if name not in self._queries:
            found = [each for each in self.description["queries"] if each["name"] == name]
            if not found:
                # The library has the message, with the name that was probably meant.
                options = _structs.QueryOptions(sizeof(_structs.QueryOptions), encoded(name))
                unopened = Handle(c.muster_query_free)
                call(c.muster_query_open, self._handle, byref(options), unopened.place)
            self._queries[name] = Query(self._handle, found[0])
        return self._queries[name]

    def start(self, *, seed: int = 1, game: int = 1, players_roll: bool = False) -> Game:
        """A game before its set-up. With `players_roll`, it asks for each roll and each card."""
        options = _structs.GameOptions(
            sizeof(_structs.GameOptions),
            whole("seed", seed),
            whole("game", game, 1) - 1,
            players_roll,
        )
        handle = Handle(c.muster_game_free)
        call(c.muster_game_start, self._handle, byref(options), handle.place)
        return Game(handle)


def load_game(text: str, likely: Ruleset | None = None) -> Game:
    """Opens what `Game.save` gave. If `likely` is the very ruleset, it is not compiled again."""
    handle = Handle(c.muster_game_free)
    call(c.muster_game_load, encoded(text), likely and likely._handle, handle.place)
    return Game(handle)


def _reduce_query(query: Query) -> tuple[Callable[..., Query], tuple[Ruleset, str]]:
    return Ruleset.query, (Ruleset(query._ruleset), query.description["name"])


def _reduce_game(game: Game) -> tuple[Callable[..., Game], tuple[str], dict[str, Any]]:
    return load_game, (game.save(),), {"_cursors": game._cursors}


# Both are made again through this module, which their own cannot import.
copyreg.pickle(Query, _reduce_query)
copyreg.pickle(Game, _reduce_game)
