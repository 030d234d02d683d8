"""Compile the scenario rules of tabletop wargames, then simulate, solve, query or play them."""

from ._library import version as _version
from .authoring import format_rules, run_tests
from .best import Best
from .documents import Diff, Schedule, Sweep, TestRun
from .errors import BadInput, BadRowWarning, BadRules, Cancelled, Diagnostic, Fault, MusterError
from .game import Game, Line, Position, Question, Reading
from .query import Answers, Query
from .results import Results, merge
from .ruleset import Ruleset, compile, load_game
from .table import FIRST_WORD, Column, Table
from .tuning import Tuning

__version__ = _version()

__all__ = [
    "FIRST_WORD",
    "Answers",
    "BadInput",
    "BadRowWarning",
    "BadRules",
    "Best",
    "Cancelled",
    "Column",
    "Diagnostic",
    "Diff",
    "Fault",
    "Game",
    "Line",
    "MusterError",
    "Position",
    "Query",
    "Question",
    "Reading",
    "Results",
    "Ruleset",
    "Schedule",
    "Sweep",
    "Table",
    "TestRun",
    "Tuning",
    "compile",
    "format_rules",
    "load_game",
    "merge",
    "run_tests",
]
