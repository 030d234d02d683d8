"""Fails if source folders include one another in a cycle, or reach for what they may not use."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

from includes import SOURCE_FOLDERS, files_in, names_included, own_headers

CORE = {"runtime", "compiler", "services"}
#: What each top-level folder may include, besides itself.
MAY_USE: dict[str, set[str]] = {
    "runtime": set(),
    "compiler": {"runtime"},
    "services": CORE,
    "native": CORE,
    "lsp": CORE,
    "cli": CORE | {"native", "lsp"},
    "api": CORE | {"native", "lsp"},
}
#: Headers from outside the project, and the only folders that may have them.
CONFINED = {
    r"llvm/.*": ("runtime/jit",),
    r"antlr4-runtime\.h|Muster(Lexer|Parser)\.h": ("compiler/syntax",),
    r"fstream|iostream|cstdio|thread|future|(unistd|fcntl|dlfcn|sched)\.h": ("native", "cli"),
}


def find_problems(root: Path) -> Iterator[str]:
    #: For each folder and each that it uses, a line that shows how.
    uses: dict[Path, dict[Path, str]] = {}
    for path in files_in(root, SOURCE_FOLDERS, (".h", ".cpp")):
        layer = path.parts[0]
        for header in own_headers(root, path):
            if header.parts[0] not in MAY_USE[layer] | {layer}:
                yield f"{path} includes {header}, but {layer} may not use {header.parts[0]}."
            if header.parent != path.parent:
                uses.setdefault(path.parent, {})[header.parent] = f"{path} includes {header}"
        for name in names_included(root, path):
            for pattern, folders in CONFINED.items():
                if re.fullmatch(pattern, name) and not any(map(path.is_relative_to, folders)):
                    yield f"{path} includes {name}, which belongs in {' or '.join(folders)}."
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        cycle = error.args[1]
        links = (uses[user][used] for used, user in pairwise(cycle))
        yield "These folders form a cycle:\n  " + "\n  ".join(links)


if __name__ == "__main__":
    sys.exit("\n".join(find_problems(Path.cwd())) or None)
