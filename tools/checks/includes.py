"""Which of the project's files include which."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

SOURCE_FOLDERS = ("runtime", "compiler", "services", "native", "lsp", "cli", "api")
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)


def files_in(root: Path, folders: tuple[str, ...], endings: tuple[str, ...]) -> list[Path]:
    found = (path for folder in folders for path in (root / folder).rglob("*"))
    return sorted(path.relative_to(root) for path in found if path.suffix in endings)


@cache
def names_included(root: Path, path: Path) -> list[str]:
    return INCLUDE.findall((root / path).read_text())


def own_headers(root: Path, path: Path) -> list[Path]:
    places = (Path(), Path("api/include"))
    paths = (place / name for name in names_included(root, path) for place in places)
    return [path for path in paths if (root / path).is_file()]


def with_all_headers(root: Path, path: Path) -> list[Path]:
    found = [path]
    for each in found:
        found += [header for header in own_headers(root, each) if header not in found]
    return found
