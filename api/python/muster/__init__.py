"""Compile the scenario rules of tabletop wargames, then simulate, solve, query or play them."""

from ._library import version as _version
from .errors import BadInput, BadRowWarning, BadRules, Cancelled, Diagnostic, Fault, MusterError
from .game import Game, Line, Position, Question, Reading
from .query import Answers, Query
from .results import Results, merge
from .ruleset import Ruleset, compile, load_game
from .table import FIRST_WORD, Column, Table

__version__ = _version()

__all__ = [
    "FIRST_WORD",
    "Answers",
    "BadInput",
    "BadRowWarning",
    "BadRules",
    "Cancelled",
    "Column",
    "Diagnostic",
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
    "Table",
    "compile",
    "load_game",
    "merge",
]
