"""A ruleset reads only what is under its own folder or on the search path."""

import os
from pathlib import Path

import pytest

import muster

KIND = "kind Unit\n"
REFUSAL = "add its folder to the search path with --path FOLDER or MUSTER_PATH. [out-of-reach]"


@pytest.fixture
def folders(desk):
    for folder in ["mod/parts", "mod_private", "private"]:
        Path(folder).mkdir(parents=True)
    for folder in ["mod_private", "private"]:
        Path(folder, "diary.rules").write_text("track diary = 1\n")
        Path(folder, "diary.csv").write_text("name\nDear diary\n")
    Path("mod/link.rules").symlink_to("../private/diary.rules")
    Path("mod/link.csv").symlink_to("../private/diary.csv")
    Path("mod/door").symlink_to("../private")
    return desk


@pytest.mark.parametrize(
    "text",
    [
        'import "../private/diary"',
        'import "../mod_private/diary"',
        'import "parts/../../private/diary"',
        'import "{here}/private/diary"',
        'import "link"',
        'import "door/diary"',
        'ruleset "Mine" extends "../private/diary"',
        KIND + 'roster Unit from "../private/diary.csv"',
        KIND + 'roster Unit from "{here}/private/diary.csv"',
        KIND + 'roster Unit from "link.csv"',
        KIND + 'roster Unit from "door/diary.csv"',
    ],
)
def test_a_way_out_is_refused_until_the_user_allows_it(folders, text):
    Path("mod/main.rules").write_text(text.format(here=Path.cwd()))
    assert REFUSAL in folders("check", "mod/main.rules", status=1).stderr
    folders("check", "mod/main.rules", "--path", "private", "--path", "mod_private")


def test_a_table_a_mod_and_a_test_are_held_to_the_same(folders):
    Path("mod/table.rules").write_text('table t by name from "../private/diary.csv"')
    assert REFUSAL in folders("check", "mod/table.rules", status=1).stderr
    Path("private/mine.rules").write_text(KIND)
    Path("mod/m.rules").write_text('roster Unit from "../private/diary.csv"')
    assert REFUSAL in folders("check", "private/mine", "--mod", "mod/m.rules", status=1).stderr
    Path("mod/t.rules").write_text(
        KIND + 'test "t" {\ngiven roster Unit from "link.csv"\nexpect yes\n}'
    )
    assert REFUSAL in folders("test", "mod/t.rules", status=1).stdout


def test_a_refusal_does_not_show_whether_the_file_is_there(folders):
    def refusal(name):
        Path("mod/main.rules").write_text(f'import "../private/{name}"')
        return folders("check", "mod/main.rules", status=1).stderr.replace(name, "NAME")

    assert refusal("diary") == refusal("diarz")


def test_files_inside_the_folder_reach_each_other_and_the_user_can_name_any(folders):
    Path("mod/main.rules").write_text('import "parts/army"')
    Path("mod/parts/army.rules").write_text('import "../kinds"')
    Path("mod/kinds.rules").write_text(KIND)
    roster = "--roster=Unit=private/diary.csv"
    assert "Dear diary" in folders("describe", "mod/main", roster, "--format=json").stdout


def test_a_pipe_is_not_opened(folders):
    os.mkfifo("mod/pipe.csv")
    Path("mod/main.rules").write_text(KIND + 'roster Unit from "pipe.csv"')
    assert "not an ordinary file" in folders("check", "mod/main.rules", status=1).stderr


def test_formatting_a_folder_leaves_alone_what_its_links_lead_to(folders):
    Path("private/diary.rules").write_text("track   diary = 1\n")
    assert "[out-of-reach]" in folders("fmt", "mod").stderr
    assert Path("private/diary.rules").read_text() == "track   diary = 1\n"


def test_a_host_can_narrow_the_search_path(folders, monkeypatch):
    monkeypatch.setenv("MUSTER_PATH", str(Path("private").resolve()))
    for name in ["diary", "cwb/gettysburg"]:
        muster.compile(text=f'import "{name}"')
        with pytest.raises(muster.BadRules, match="no ruleset"):
            muster.compile(text=f'import "{name}"', only_search_path=True)
    muster.compile(text='import "diary"', search_path=["mod_private"], only_search_path=True)


def test_a_mod_can_name_the_rules_that_it_is_given_to_and_nothing_beside_them(folders):
    Path("private/mine.rules").write_text(KIND)
    Path("mod/m.rules").write_text('mod "M" for "../private/mine"')
    folders("check", "private/mine", "--mod", "mod/m.rules")
    assert REFUSAL in folders("check", "mod/m.rules", status=1).stderr
    Path("mod/m.rules").write_text('mod "M" for "../private/mine"\nimport "../private/diary"')
    assert REFUSAL in folders("check", "private/mine", "--mod", "mod/m.rules", status=1).stderr


def test_a_misspelt_folder_is_not_passed_over(folders):
    assert "privat" in folders("check", "cwb/seven_pines", "--path", "privat", status=2).stderr
