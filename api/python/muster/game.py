"""A game that the host steps."""

from __future__ import annotations

import json
import math
import threading
from collections.abc import Iterable, Mapping
from ctypes import POINTER, byref, c_size_t, c_uint64, sizeof
from dataclasses import dataclass
from typing import Any, Literal

from . import _structs
from ._library import (
    ENGINES,
    METHODS,
    Callbacks,
    Engine,
    Handle,
    Method,
    Progress,
    Value,
    c,
    call,
    call_for_text,
    decoded,
    encoded,
    place_in,
    spell,
    text_list,
    whole,
)
from ._sources import pairs, questions
from .best import Best, best_options
from .documents import run_job
from .errors import Cancelled
from .results import Results

Until = Literal["step", "turn", "news", "end"]


@dataclass(frozen=True)
class Position:
    #: "ready" just before a step, "asking" or "over".
    state: str
    turn: int
    phase: str
    side: str | None
    time: str | None


@dataclass(frozen=True)
class Question:
    #: "choice", "roll" or "draw".
    sort: str
    #: The choice, or the rule or the table that rolls or draws.
    name: str
    #: The dice or the pile, and whom it is for.
    source: str | None
    about: str | None
    #: The side that chooses, or that alone may see the dice.
    side: str | None
    is_secret: bool
    options: tuple[str, ...]
    #: For a choice, what the policy would take.
    suggestion: str | None
    #: The author's own words for a choice, or those that name the die that it is about.
    words: str | None = None


@dataclass(frozen=True)
class Reading:
    #: "plain", "last_revealed" or "hidden".
    sight: str
    #: For a pile, how many cards it has.
    value: Value
    text: str


@dataclass(frozen=True)
class Line:
    #: Whether these are the author's words, and not an account of a roll or a change.
    is_told: bool
    turn: int
    step: str
    side: str | None
    is_secret: bool
    text: str


def _as_value(value: Any) -> Value:
    if value.sort == 2:
        return int(value.number) if value.number == math.floor(value.number) else value.number
    return (None, value.number == 1, None, decoded(value.text))[int(value.sort)]


def simulate_options(
    progress: Any,
    games: int,
    seed: int,
    first_game: int,
    threads: int | None,
    engine: Engine,
    method: Method = "rolls",
) -> _structs.SimulateOptions:
    return _structs.SimulateOptions(
        sizeof(_structs.SimulateOptions),
        whole("games", games, 1),
        whole("seed", seed),
        whole("first_game", first_game, 1) - 1,
        whole("threads", threads or 0, most=1024),
        place_in(ENGINES, "engine", engine),
        progress,
        method=place_in(METHODS, "method", method),
    )


def odds_options(
    progress: Any,
    fractions: bool,
    max_states: int,
    or_sample: bool = False,
    games: int = 1_000_000,
    seed: int = 1,
) -> _structs.OddsOptions:
    return _structs.OddsOptions(
        sizeof(_structs.OddsOptions),
        fractions,
        whole("max_states", max_states, 1),
        progress,
        or_sample=or_sample,
        games=whole("games", games, 1),
        seed=whole("seed", seed),
    )


def _look_ahead_options(
    viewer: str | None,
    events: Iterable[str],
    facts: Iterable[str],
    choices: Mapping[str, Value] | None,
    given: str | None,
    asks: Iterable[str] | str,
) -> _structs.LookAheadOptions:
    size = sizeof(_structs.LookAheadOptions)
    return _structs.LookAheadOptions(
        size,
        encoded(viewer),
        text_list(events),
        text_list(facts),
        pairs(choices),
        encoded(given),
        questions(asks),
    )


class Game:
    """Comes from `Ruleset.start` or `load_game`.

    It stands just before a step, which is when events and facts are reported. After a `Fault`, it
    is back where it stood before that step or event. A `viewer` is a side, or None for the umpire.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        # Without the GIL, two threads could be in one game at once.
        self._lock = threading.RLock()
        self._cursors: dict[str | None, c_size_t] = {}

    def _call(self, function: Any, *arguments: object) -> None:
        with self._lock:
            call(function, self._handle, *arguments)

    @property
    def position(self) -> Position:
        with self._lock:
            at = c.muster_game_position(self._handle).contents
            state = ("ready", "asking", "over")[at.state]
            return Position(state, at.turn, at.phase.decode(), decoded(at.side), decoded(at.time))

    @property
    def is_over(self) -> bool:
        return self.position.state == "over"

    @property
    def question(self) -> Question | None:
        with self._lock:
            if not (found := c.muster_game_question(self._handle)):
                return None
            asked = found.contents
            options = tuple(option.decode() for option in asked.options[: asked.option_count])
            return Question(
                ("choice", "roll", "draw")[asked.sort],
                asked.name.decode(),
                decoded(asked.source),
                decoded(asked.about),
                decoded(asked.side),
                bool(asked.is_secret),
                options,
                options[asked.policy_option] if asked.sort == 0 else None,
                decoded(asked.words),
            )

    def advance(self, until: Until = "step") -> None:
        """Plays one step, the rest of the turn, until someone is told something, or to the end.

        It stops early at a question.
        """
        self._call(c.muster_game_advance, place_in(("step", "turn", "news", "end"), "until", until))

    def report(self, event: str, /, **values: Value) -> None:
        self._call(c.muster_game_report, encoded(event), pairs(values))

    def set_fact(self, path: str, value: Value) -> None:
        """A path is like "bridge_held", "Bridge.taken" or "Huger Division.stage"."""
        self._call(c.muster_game_set_fact, encoded(path), encoded(spell(value)))

    def overrule(self, path: str, value: Value) -> None:
        """Sets a field or a track that is the rules' to change."""
        self._call(c.muster_game_overrule, encoded(path), encoded(spell(value)))

    def answer(self, answer: Value) -> None:
        """Takes an option, None to decline, or a roll as 7 or "3+4"."""
        self._call(c.muster_game_answer, encoded(spell(answer)))

    def answer_option(self, index: int) -> None:
        self._call(c.muster_game_answer_option, c_size_t(whole("index", index)))

    def answer_by_default(self) -> None:
        """Leaves the question to the policy, or to the game's own dice."""
        self._call(c.muster_game_answer, None)

    def undo(self) -> None:
        """Takes back the last call that changed the game."""
        self._call(c.muster_game_undo)

    def reseed(self, seed: int, game: int = 1) -> None:
        """Gives the rest of the game other dice, as a clone needs if it is to look ahead fairly."""
        skip = whole("game", game, 1) - 1
        self._call(c.muster_game_reseed, c_uint64(whole("seed", seed)), c_uint64(skip))

    def read(self, path: str, viewer: str | None = None) -> Reading:
        """Reads a field, a track, a fact or a pile, a definition or a measure."""
        found = POINTER(_structs.Reading)()
        with self._lock:
            self._call(c.muster_game_read, encoded(viewer), encoded(path), byref(found))
            reading = found.contents
            sight = ("plain", "last_revealed", "hidden")[reading.sight]
            return Reading(sight, _as_value(reading.value), reading.value.text.decode())

    def state(self, viewer: str | None = None) -> dict[str, Any]:
        """All that the viewer may know."""
        with self._lock:
            text = call_for_text(c.muster_game_state, self._handle, encoded(viewer))
        return dict(json.loads(text))

    def journal(self, viewer: str | None = None) -> list[Line]:
        """All that the viewer has heard."""
        return self._lines(viewer, c_size_t())

    def news(self, viewer: str | None = None) -> list[Line]:
        """What the viewer has heard since this was last called for them."""
        return self._lines(viewer, self._cursors.setdefault(viewer, c_size_t()))

    def _lines(self, viewer: str | None, cursor: c_size_t) -> list[Line]:
        lines: list[Line] = []
        found = POINTER(_structs.Line)()
        with self._lock:
            while True:
                self._call(c.muster_game_next_line, encoded(viewer), byref(cursor), byref(found))
                if not found:
                    return lines
                line = found.contents
                lines.append(
                    Line(
                        bool(line.is_told),
                        line.turn,
                        line.step.decode(),
                        decoded(line.side),
                        bool(line.is_secret),
                        line.text.decode(),
                    )
                )

    def simulate(
        self,
        games: int = 1_000_000,
        *,
        viewer: str | None = None,
        seed: int = 1,
        first_game: int = 1,
        threads: int | None = None,
        engine: Engine = "auto",
        method: Method = "rolls",
        progress: Progress | None = None,
        events: Iterable[str] = (),
        facts: Iterable[str] = (),
        choices: Mapping[str, Value] | None = None,
        given: str | None = None,
        asks: Iterable[str] | str = (),
    ) -> Results:
        """Plays the rest of the game many times, as `Ruleset.simulate` does the whole of it.

        The game is left as it is, and the dice and answers of an unfinished step stand. A side is
        given nothing that rests on another's secrets. Events, facts, choices and `given` add to
        what the rules assume. `asks` are about the whole game, with what has happened so far.
        """
        start = _look_ahead_options(viewer, events, facts, choices, given, asks)
        callbacks = Callbacks()
        options = simulate_options(
            callbacks.progress(progress), games, seed, first_game, threads, engine, method
        )
        handle = Handle(c.muster_results_free)
        with callbacks.running():
            try:
                self._call(c.muster_game_simulate, byref(start), byref(options), handle.place)
            except Cancelled:
                if not handle:
                    raise
        return Results(handle)

    def odds(
        self,
        *,
        viewer: str | None = None,
        fractions: bool = False,
        max_states: int = 500_000,
        or_sample: bool = False,
        games: int = 1_000_000,
        seed: int = 1,
        progress: Progress | None = None,
        events: Iterable[str] = (),
        facts: Iterable[str] = (),
        choices: Mapping[str, Value] | None = None,
        given: str | None = None,
        asks: Iterable[str] | str = (),
    ) -> Results:
        """Solves the rest of the game exactly, on the same terms as `simulate`."""
        start = _look_ahead_options(viewer, events, facts, choices, given, asks)
        callbacks = Callbacks()
        options = odds_options(
            callbacks.progress(progress), fractions, max_states, or_sample, games, seed
        )
        handle = Handle(c.muster_results_free)
        with callbacks.running():
            self._call(c.muster_game_odds, byref(start), byref(options), handle.place)
        return Results(handle)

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
        events: Iterable[str] = (),
        facts: Iterable[str] = (),
        choices: Mapping[str, Value] | None = None,
    ) -> Best:
        """`Ruleset.best` for the rest of the game, as the side knows it."""
        start = _look_ahead_options(None, events, facts, choices, None, ())
        callbacks = Callbacks()
        odds = odds_options(callbacks.progress(progress), fractions, max_states)
        options = best_options(side, maximise, minimise, replies, only, odds)
        with self._lock:
            job = c.muster_game_best
            return Best(run_job(callbacks, job, self._handle, byref(start), byref(options)))

    def clone(self) -> Game:
        """A separate game at the same point, which will roll the same dice."""
        handle = Handle(c.muster_game_free)
        self._call(c.muster_game_clone, handle.place)
        return Game(handle)

    def save(self) -> str:
        """A text for `load_game`. It holds the rules too, and every side's secrets."""
        with self._lock:
            return call_for_text(c.muster_game_save, self._handle)

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, _memo: object) -> Game:
        return self.clone()
