"""The method "outcomes", through the command and the package."""

import itertools
import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import muster

SHOT = "fired on: chance=1/10, side=Union, range=3"
PINES = ["cwb/seven_pines", "--event", SHOT]
DRAWN = ["--method", "outcomes"]
WORD = 2**32
ROOT = Path(__file__).parents[2]
UNSPLIT = {"arnhem_victory", "arithmetic", "cards", "lists", "time"}
SCENARIOS = [
    path
    for folder in ["rulesets", "examples", "tests/language"]
    for path in sorted((ROOT / folder).rglob("*.rules"))
    if path.parent.name != "mods" and path.stem not in UNSPLIT
]


@pytest.fixture(scope="module")
def pines():
    return muster.compile("cwb/seven_pines", events=[SHOT])


def assert_near(drawn, exact):
    games = drawn.data["games"] * drawn.data.get("given", {}).get("probability", 1)
    assert exact.data["measures"]
    for entry in exact.data["measures"]:
        which = entry["name"], entry["subject"], entry.get("turn")
        seen, truth = drawn.chances(*which), exact.chances(*which)
        assert set(seen) <= set(truth)
        for value, chance in truth.items():
            assert abs(seen.get(value, 0) - chance) < 6 * math.sqrt(chance / games) + 6 / games


def test_every_scenario_that_splits_is_drawn_with_its_exact_odds():
    compiled = [muster.compile(path) for path in SCENARIOS]
    wanted = [r for r in compiled if r.description["playable"] and r.description["measures"]]
    assert len(wanted) > 35
    for rules in wanted:
        assert_near(rules.simulate(20_000, method="outcomes"), rules.odds())


def test_the_command_and_the_package_agree_and_say_how_games_were_drawn(desk, pines):
    results = pines.simulate(5000, seed=3, method="outcomes")
    options = [*PINES, *DRAWN, "--games", "5000", "--seed", "3"]
    assert desk("simulate", *options).stdout == str(results)
    assert "5,000 games of seed 3, drawn as outcomes" in str(results)
    for engine in ["jit", "interpreter"]:
        written = desk("simulate", *options, "--engine", engine, "--format", "json").stdout
        assert written == results.to_json()
    assert (results.data["method"], results.data["drawn"]) == ("simulation", "outcomes")
    assert pines.simulate(10).data["drawn"] == "rolls"


def test_each_game_is_a_line_and_is_not_the_game_that_run_plays(desk, pines):
    done = desk("simulate", *PINES, *DRAWN, "--each-game", "--games", "50", "--format", "json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    frame = pines.each_game(50, method="outcomes").to_frame()
    column = "arrival of Huger Division"
    assert [line[column] for line in lines] == list(frame[column])
    assert "'muster run --game' plays other games" in done.stderr


@pytest.mark.parametrize("given", ["", "arrival of Sumner is at most 12"])
def test_questions_about_several_forces_have_their_exact_odds(given):
    asks = ["arrival of Sumner - arrival of Heintzelman", "arrival of Sumner < arrival of Huger"]
    rules = muster.compile("cwb/seven_pines", events=[SHOT], asks=asks, given=given or None)
    assert_near(rules.simulate(200_000, method="outcomes"), rules.odds())


def test_a_game_is_the_same_whatever_is_asked_or_given(pines):
    def frame(rules):
        return rules.each_game(2000, method="outcomes").to_frame().astype(float)

    games = frame(pines)
    early = games.drop(columns="game") <= 10
    asked = frame(pines.ask("count(Force where arrival is at most 10)"))
    assert list(asked.iloc[:, -1]) == list(early.sum(axis=1))

    given = "arrival of Huger is at most 2"
    kept = frame(muster.compile("cwb/seven_pines", events=[SHOT], given=given))
    wanted = games[games["arrival of Huger Division"] <= 2]
    assert 0 < len(kept) < len(games)
    assert np.array_equal(kept.to_numpy(), wanted.to_numpy(), equal_nan=True)


def test_shards_merge_only_with_those_of_their_own_method(desk, pines):
    first = pines.simulate(300, method="outcomes")
    rest = pines.simulate(700, first_game=301, method="outcomes")
    whole = pines.simulate(1000, method="outcomes")
    assert muster.merge([first, rest]).to_json() == whole.to_json()

    Path("drawn.json").write_text(first.to_json())
    Path("rolled.json").write_text(pines.simulate(700, first_game=301).to_json())
    for files in itertools.permutations(["drawn.json", "rolled.json"]):
        assert "their shards do not merge" in desk("merge", *files, status=1).stderr

    # This is what keeps an earlier release from taking it for rolled games.
    assert first.data["shard"]["version"] == 2
    with pytest.raises(muster.BadInput):
        muster.merge([json.dumps({**first.data, "drawn": "rolls"})])


def test_a_sweep_leaves_out_the_runs_that_do_not_split():
    rules = muster.compile("cwb/gettysburg")
    sweep = rules.sweep({"entry_capacity": [2, "unlimited"]}, games=500, method="outcomes")
    [(_, results)] = sweep
    assert results.data["measures"] == rules.simulate(500, method="outcomes").data["measures"]
    assert "do not split" in sweep.data["left_out"][0]["reason"]


def test_the_rest_of_a_game_is_drawn_from_where_it_stands(desk, pines):
    game = pines.start(seed=7)
    for _ in range(3):
        game.advance("turn")
    drawn = game.simulate(100_000, method="outcomes")
    assert_near(drawn, game.odds())
    Path("game.json").write_text(game.save())
    options = [*DRAWN, "--games", "100000", "--format", "json"]
    assert desk("simulate", "--from", "game.json", *options).stdout == drawn.to_json()


def test_a_side_draws_the_same_whatever_the_others_secrets_are():
    rules = muster.compile("cwb/seven_pines", events=[SHOT], settings={"hidden_staging": True})
    seen, whole = set(), set()
    for stage in [2, 3]:
        game = rules.start(seed=7)
        game.advance("turn")
        game.overrule("Magruder.stage", stage)
        for viewer, found in [("Union", seen), (None, whole)]:
            results = game.simulate(200, viewer=viewer, method="outcomes")
            found.add(json.dumps(results.data["measures"]))
    assert len(seen) == 1 < len(whole)


def test_what_cannot_be_drawn_is_refused_clearly(desk, pines):
    queued = ["cwb/gettysburg", "--set", "entry_capacity=2"]
    assert "do not split" in desk("simulate", *queued, *DRAWN, status=1).stderr
    assert "outcomes or rolls" in desk("simulate", *PINES, "--method", "dice", status=2).stderr
    with pytest.raises(muster.BadInput, match="do not split"):
        muster.compile(queued[0], settings={"entry_capacity": 2}).simulate(9, method="outcomes")
    text = "play 1 turn\ntrack n: 0 to 5 = 0\nrule r { n = d6 }\nmeasure n = n"
    with pytest.raises(muster.Fault, match="In some games"):
        muster.compile(text=text).simulate(9, method="outcomes")
    with pytest.raises(ValueError, match="method"):
        pines.simulate(9, method="dice")
    with pytest.raises(ValueError, match="give games"):
        pines.sweep({"entry_capacity": [1]}, method="outcomes")


def philox(key, counter):
    for step in range(10):
        left, right = counter[0] * 0xD2511F53, counter[2] * 0xCD9E8D57
        keys = (key + step * 0x9E3779B9) % WORD, (key // WORD + step * 0xBB67AE85) % WORD
        highs = right // WORD ^ counter[1] ^ keys[0], left // WORD ^ counter[3] ^ keys[1]
        counter = [highs[0], right % WORD, highs[1], left % WORD]
    return counter


def words_of_results(seed, game):
    def turned(word, bits):
        return (word << bits | word >> 32 - bits) % WORD

    a, b, c, d = philox(seed, [game % WORD, game // WORD, 5, 0])
    while True:
        yield (turned((a + d) % WORD, 7) + a) % WORD
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 9) % WORD, turned(b ^ d, 11)


def draw(chances, word):
    values = sorted(chances, key=lambda value: -math.inf if value is None else value)
    entries = 1 << (len(values) - 1).bit_length()
    shares = [chances[value] * entries for value in values] + [0] * (entries - len(values))
    aliases = {}
    short = [entry for entry in range(entries) if shares[entry] < 1]
    while short:
        entry = short.pop()
        alias = aliases[entry] = max(e for e in range(entries) if shares[e] >= 1)
        shares[alias] -= 1 - shares[entry]
        if shares[alias] < 1:
            short.append(alias)
    entry, within = divmod(Fraction(word * entries, WORD), 1)
    return values[entry if within < shares[entry] else aliases[entry]]


def test_the_games_are_those_that_the_manual_defines():
    rules = muster.compile("cwb/seven_pines")
    odds = rules.odds(fractions=True)
    forces = [odds.chances("arrival", entry["subject"]) for entry in odds.data["measures"]]
    seed, first = 2**40 + 3, WORD - 20
    drawn = rules.each_game(40, seed=seed, first_game=first, method="outcomes").to_frame()
    for game, (_, *results) in enumerate(drawn.astype(float).to_numpy(), first):
        expected = list(map(draw, forces, words_of_results(seed, game)))
        assert [None if math.isnan(turn) else turn for turn in results] == expected
