"""`cmake --install`, and the C examples built against what it leaves."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import muster

BUILD = Path(muster.__file__).parents[2]


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_command_finds_its_rulesets_and_its_jit(prefix):
    command = [prefix / "bin/muster", "simulate", "cwb/gettysburg", "--games", "99"]
    assert "99 games of seed 1, on the JIT" in run(*command, "--engine", "jit", cwd=prefix.parent)


def test_only_the_headers_functions_are_exported(prefix):
    library = next(prefix.rglob("libmuster.so"))
    exported = {
        line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()
    }
    header = (prefix / "include/muster.h").read_text()
    assert exported == set(re.findall(r"^MUSTER_API [^(]*?(\w+)\(", header, re.MULTILINE))
    assert "LLVM" not in run("ldd", library)


def test_a_cmake_project_finds_the_package(root, prefix, tmp_path):
    example = root / "examples/embedding"
    run("cmake", "-G", "Ninja", "-S", example, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert "   3.8  Barlow, 1-11\n" in run(tmp_path / "arrival_odds", cwd=tmp_path)


def test_a_c_host_plays_seven_pines_by_way_of_pkg_config(root, prefix, tmp_path):
    folder = next(prefix.rglob("muster.pc")).parent
    environment = os.environ | {"PKG_CONFIG_PATH": folder, "LD_LIBRARY_PATH": folder.parent}
    flags = run("pkg-config", "--cflags", "--libs", "muster", env=environment).split()
    run("cc", "-std=c99", root / "examples/embedding/seven_pines.c", *flags, cwd=tmp_path)
    printed = run(tmp_path / "a.out", cwd=tmp_path, env=environment)

    shot = "fired on: turn=5, phase=combat, side=Union, range=2"
    games = muster.compile("cwb/seven_pines", events=[shot]).each_game(1, seed=7)
    turn = int(games["arrival of Sumner, 2 HQ/Supply, 2-2, 1-2"][0])
    assert f"turn {turn}: Sumner, 2 HQ/Supply, 2-2, 1-2 arrives\n" in printed
    assert printed.endswith("Magruder's stage is hidden.\n")
