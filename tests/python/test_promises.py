"""What a release has to go on doing. tests/promises/README.md says when a fixture may change."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest

import muster

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/promises"
SEEDED = json.loads((FIXTURES / "seeded.json").read_text())
DRAWN = json.loads((FIXTURES / "drawn.json").read_text())


def counts(result):
    by_measure = {}
    for each in result["measures"]:
        outcomes = [[outcome["value"], outcome["count"]] for outcome in each["outcomes"]]
        by_measure.setdefault(each["name"], []).append([each["subject"], outcomes])
    return by_measure


def digests(desk, arguments, engine):
    options = ["--seed", "1863", "--games", "500", "--engine", engine, "--format", "json"]
    result = json.loads(desk("simulate", *arguments, *options, "--path", str(ROOT)).stdout)
    return {
        name: hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]
        for name, values in counts(result).items()
    }


def holds(later, earlier):
    """Whether the later JSON has all of the earlier. It may have more fields."""
    if isinstance(earlier, dict):
        return all(key in later and holds(later[key], value) for key, value in earlier.items())
    if isinstance(earlier, list):
        return len(later) == len(earlier) and all(map(holds, later, earlier))
    return later == (pytest.approx(earlier) if isinstance(earlier, float) else earlier)


@pytest.mark.parametrize("engine", ["interpreter", "jit"])
@pytest.mark.parametrize("case", SEEDED, ids=lambda case: case["arguments"][0])
def test_a_seed_gives_the_games_that_it_gave(desk, case, engine):
    assert holds(digests(desk, case["arguments"], engine), case["digests"])


def digest_of_drawn_games(desk, arguments):
    options = ["--method", "outcomes", "--seed", "1863", "--games", "500", "--each-game"]
    lines = desk("simulate", *arguments, *options, "--path", str(ROOT)).stdout.splitlines()
    return hashlib.sha256("\n".join(lines[1:]).encode()).hexdigest()[:12]


@pytest.mark.parametrize("case", DRAWN, ids=lambda case: case["arguments"][0])
def test_a_seed_draws_the_outcomes_that_it_drew(desk, case):
    assert digest_of_drawn_games(desk, case["arguments"]) == case["digest"]


def test_every_shipped_ruleset_has_seeded_games():
    used = set()
    for case in SEEDED:
        packed = json.loads(muster.compile(case["arguments"][0], search_path=[ROOT]).pack())
        used |= {Path(file["path"]).resolve() for file in packed["files"]}
    assert set(ROOT.glob("rulesets/**/*.rules")) <= used


def play_frozen(desk, *options):
    frozen = FIXTURES / "frozen"
    rules = [frozen / "seven_pines.rules", "--mod", frozen / "random_events.rules"]
    rules += ["--event", "fired on: chance=1/10, side=Union, range=3"]
    how = ["--seed", "7", "--engine", "interpreter", "--format", "json"]
    return desk("simulate", *rules, *how, *options).stdout


def test_a_ruleset_with_a_mod_gives_the_result_that_it_gave(desk):
    earlier = json.loads((FIXTURES / "shard.json").read_text())
    later = json.loads(play_frozen(desk, "--games", "40"))
    assert holds(later, earlier)


def test_a_stored_shard_merges_with_a_new_one(desk):
    Path("new.json").write_text(play_frozen(desk, "--first-game", "41", "--games", "60"))
    merged = desk("merge", FIXTURES / "shard.json", "new.json", "--format", "json").stdout
    assert counts(json.loads(merged)) == counts(json.loads(play_frozen(desk, "--games", "100")))


def test_a_stored_shard_of_drawn_outcomes_merges_with_a_new_one(desk):
    def draw(*options):
        how = ["--method", "outcomes", "--seed", "7", "--format", "json"]
        return desk("simulate", FIXTURES / "frozen/crossing.rules", *how, *options).stdout

    stored = FIXTURES / "drawn_shard.json"
    assert holds(json.loads(draw("--games", "40")), json.loads(stored.read_text()))
    Path("new.json").write_text(draw("--first-game", "41", "--games", "60"))
    assert desk("merge", stored, "new.json", "--format", "json").stdout == draw("--games", "100")


def test_a_saved_game_opens_whole_and_goes_on_as_it_would_have():
    stored = (FIXTURES / "saved_game.json").read_text()
    game = muster.load_game(stored)
    for part in ["journal", "position", "rules"]:
        assert holds(json.loads(game.save())[part], json.loads(stored)[part])
    while not game.is_over:
        game.answer_by_default() if game.question else game.advance()
    assert holds(game.state(), json.loads((FIXTURES / "saved_game_at_its_end.json").read_text()))


def test_a_saved_game_opens_although_its_rules_have_a_leak(desk):
    Path("old.json").write_text((FIXTURES / "saved_game_with_a_leak.json").read_text())
    assert "Red's plan is 67." in desk("play", "old.json", typed="turn\n").stdout
    assert "67" in desk("odds", "--from", "old.json").stdout
    rules = json.loads(Path("old.json").read_text())["rules"]["files"][0]["text"]
    Path("leaky.rules").write_text(rules)
    assert "would give away 'plan'" in desk("check", "leaky.rules", status=1).stderr


def test_the_library_exports_what_it_did():
    library = next(Path(muster.__file__).parent.glob("_native/lib/libmuster.so"))
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
    pinned = [name for path in FIXTURES.glob("c_symbols*.txt") for name in path.read_text().split()]
    assert sorted(exported.split()) == sorted(pinned)
