"""Spreads simulations over a Dask cluster, with the results of one machine.

Each worker needs this package, and none needs the ruleset's files. A shard depends only on its
games' numbers, so Dask can play it again elsewhere if a worker is lost.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ._library import Method, Value, whole
from .results import Results, merge
from .ruleset import Ruleset, unpack

if TYPE_CHECKING:
    from distributed import Client, Future

#: Enough that losing a worker loses little, and few enough that each is worth sending.
SHARDS_PER_THREAD = 4


@lru_cache(maxsize=16)
def _compiled(packed: str) -> Ruleset:
    return unpack(packed)


def _play_shard(packed: str, games: int, seed: int, first_game: int, method: Method) -> str:
    rules = _compiled(packed)
    shard = rules.simulate(games, seed=seed, first_game=first_game, threads=1, method=method)
    return shard.to_json()


def _play_all(
    client: Client,
    rulesets: Sequence[Ruleset],
    games: range,
    seed: int,
    shard_size: int | None,
    method: Method,
) -> list[Results]:
    if shard_size is None:
        shards = max(sum(client.nthreads().values()), 1) * SHARDS_PER_THREAD // len(rulesets)
        shard_size = -(-len(games) // max(shards, 1))
    runs: list[list[Future]] = [
        [
            client.submit(
                _play_shard, packed, min(shard_size, games.stop - first), seed, first, method
            )
            for first in games[:: whole("shard_size", shard_size, 1)]
        ]
        for packed in map(Ruleset.pack, rulesets)
    ]
    try:
        # Taking them in order reports the fault of the lowest game, as one machine would.
        return [merge([shard.result() for shard in run]) for run in runs]
    finally:
        client.cancel([shard for run in runs for shard in run if not shard.done()])


def _numbers(games: int, first_game: int) -> range:
    return range(whole("first_game", first_game, 1), first_game + whole("games", games, 1))


def simulate(
    client: Client,
    ruleset: Ruleset,
    games: int,
    *,
    seed: int = 1,
    first_game: int = 1,
    shard_size: int | None = None,
    method: Method = "rolls",
) -> Results:
    """Gives what `Ruleset.simulate` would."""
    return _play_all(client, [ruleset], _numbers(games, first_game), seed, shard_size, method)[0]


def sweep(
    client: Client,
    ruleset: Ruleset,
    values: Mapping[str, Iterable[Value]],
    games: int,
    *,
    seed: int = 1,
    first_game: int = 1,
    shard_size: int | None = None,
    method: Method = "rolls",
) -> list[tuple[dict[str, Value], Results]]:
    """Simulates each combination of the values of settings, and of the policies of choices."""
    runs = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
    if not runs:
        return []
    rulesets = [ruleset.with_values(run) for run in runs]
    results = _play_all(client, rulesets, _numbers(games, first_game), seed, shard_size, method)
    return list(zip(runs, results, strict=True))
