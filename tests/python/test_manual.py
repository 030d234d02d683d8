"""Follows each page of the manual in an empty folder. docs/architecture.md describes the blocks."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("docs/*.md")), ROOT / "README.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def write_rules(block):
    heading = re.match(r"# (?:(\S+\.rules)|(?=continued))(, )?(continued)?\n", block)
    path = Path((heading and heading[1]) or "example.rules")
    path.write_text((path.read_text() if heading and heading[3] else "") + block)
    return str(path)


def follow_console(block):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *expected = step.splitlines()
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, input="")
        shown = done.stdout + done.stderr
        assert done.returncode == 0 or expected, f"{command}\n{shown}"
        lines = iter(line.rstrip() for line in shown.splitlines())
        for line in expected:
            assert line == "..." or line in lines, f"{command} did not show:\n{line}\nin:\n{shown}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_is_true(page, desk):
    Path("examples").symlink_to(ROOT / "examples")
    text = page.read_text()
    for link in re.findall(r"\]\(([^)#]*)", text):
        assert (page.parent / link).exists(), link
    for language, block in BLOCK.findall(text):
        if language == "rules":
            done = desk("test" if 'test "' in block else "check", write_rules(block))
            assert done.stderr == ""
        elif language == "console":
            follow_console(block)


def test_each_code_has_an_example_that_gives_it_and_no_other(desk):
    Path("examples").symlink_to(ROOT / "examples")
    codes = re.findall(r'Code::\w+, "(.*)"', (ROOT / "compiler/source/codes.h").read_text())
    _, *sections = (ROOT / "docs/diagnostics.md").read_text().split("\n### ")
    assert sorted(section.split()[0] for section in sections) == sorted(codes)
    wrong = []
    for section in sections:
        language, block = BLOCK.findall(section)[-1]
        if language == "mistake":
            command = f"muster check {write_rules(block)}"
        else:
            command = "; ".join(re.findall(r"^\$ (.*)", block, re.MULTILINE))
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, input="")
        shown = done.stdout + done.stderr
        if set(re.findall(r" \[([a-z-]+)\]$", shown, re.MULTILINE)) != {section.split()[0]}:
            wrong.append(f"{section.split()[0]}: {shown}")
    assert not wrong, "\n".join(wrong)
