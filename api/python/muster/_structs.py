"""The structs and callbacks of muster.h, field for field."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)

Texts = POINTER(c_char_p)
Loader = CFUNCTYPE(c_void_p, c_void_p, c_char_p, POINTER(c_size_t))
Progress = CFUNCTYPE(c_int32, c_void_p, c_uint64, c_uint64)
TakeGames = CFUNCTYPE(c_int32, c_void_p, c_size_t, POINTER(c_uint64), POINTER(c_double))
BadRow = CFUNCTYPE(c_int32, c_void_p, c_size_t, c_char_p)
TakeText = CFUNCTYPE(c_int32, c_void_p, c_char_p)


class Diagnostic(Structure):
    _fields_ = (
        ("severity", c_int32),
        ("message", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
        ("end_line", c_uint32),
        ("end_column", c_uint32),
        ("code", c_char_p),
    )


class CompileOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("ruleset", c_char_p),
        ("text", c_char_p),
        ("packed", c_char_p),
        ("loader", Loader),
        ("user", c_void_p),
        ("search_path", Texts),
        ("mods", Texts),
        ("settings", Texts),
        ("rosters", Texts),
        ("events", Texts),
        ("facts", Texts),
        ("choices", Texts),
        ("given", c_char_p),
        ("vector_width", c_uint32),
        ("only_search_path", c_uint32),
        ("asks", Texts),
    )


class Value(Structure):
    _fields_ = (
        ("sort", c_int32),
        ("number", c_double),
        ("text", c_char_p),
    )


class Column(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int32),
        ("sort", c_int32),
        ("optional", c_int32),
        ("unit", c_char_p),
        ("words", Texts),
        ("word_count", c_size_t),
    )


class SimulateOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("games", c_uint64),
        ("seed", c_uint64),
        ("skip", c_uint64),
        ("threads", c_uint32),
        ("engine", c_int32),
        ("progress", Progress),
        ("take_games", TakeGames),
        ("user", c_void_p),
        ("method", c_int32),
    )


class LookAheadOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("viewer", c_char_p),
        ("events", POINTER(c_char_p)),
        ("facts", POINTER(c_char_p)),
        ("choices", POINTER(c_char_p)),
        ("given", c_char_p),
        ("asks", Texts),
    )


class OddsOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("fractions", c_int32),
        ("max_states", c_uint64),
        ("progress", Progress),
        ("user", c_void_p),
        ("or_sample", c_int32),
        ("games", c_uint64),
        ("seed", c_uint64),
    )


class SweepOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("ranges", Texts),
        ("simulate", POINTER(SimulateOptions)),
        ("odds", POINTER(OddsOptions)),
    )


class TuneOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("ranges", Texts),
        ("ask", c_char_p),
        ("target", c_char_p),
        ("top", c_uint64),
        ("odds", POINTER(OddsOptions)),
        ("simulate", POINTER(SimulateOptions)),
        ("progress", Progress),
        ("user", c_void_p),
    )


class BestOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("side", c_char_p),
        ("maximise", c_char_p),
        ("minimise", c_char_p),
        ("replies", c_int32),
        ("only", Texts),
        ("odds", POINTER(OddsOptions)),
    )


class ReportOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("games", c_uint64),
        ("seed", c_uint64),
        ("progress", Progress),
        ("user", c_void_p),
    )


class ScheduleOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("seed", c_uint64),
        ("side", c_char_p),
        ("progress", Progress),
        ("user", c_void_p),
    )


class QueryOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("inputs", Texts),
        ("input_types", POINTER(c_int32)),
        ("output_types", POINTER(c_int32)),
        ("output_count", c_size_t),
        ("allows_others", c_int32),
    )


class Rows(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_size_t),
        ("inputs", POINTER(c_void_p)),
        ("outputs", POINTER(c_void_p)),
        ("seed", c_uint64),
        ("skip", c_uint64),
        ("engine", c_int32),
        ("bad", c_void_p),
        ("on_bad_row", BadRow),
        ("progress", Progress),
        ("user", c_void_p),
    )


class GameOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("seed", c_uint64),
        ("skip", c_uint64),
        ("players_roll", c_int32),
    )


class Position(Structure):
    _fields_ = (
        ("state", c_int32),
        ("turn", c_int32),
        ("phase", c_char_p),
        ("side", c_char_p),
        ("time", c_char_p),
    )


class Question(Structure):
    _fields_ = (
        ("sort", c_int32),
        ("name", c_char_p),
        ("source", c_char_p),
        ("about", c_char_p),
        ("side", c_char_p),
        ("is_secret", c_int32),
        ("options", Texts),
        ("option_count", c_size_t),
        ("policy_option", c_size_t),
        ("words", c_char_p),
    )


class Reading(Structure):
    _fields_ = (
        ("sight", c_int32),
        ("value", Value),
    )


class Line(Structure):
    _fields_ = (
        ("is_told", c_int32),
        ("turn", c_int32),
        ("step", c_char_p),
        ("side", c_char_p),
        ("is_secret", c_int32),
        ("text", c_char_p),
    )
