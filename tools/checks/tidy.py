"""Runs clang-tidy on each source file by itself, which also shows that each compiles alone.

It takes the program, a build folder that was configured without unity, and a folder for stamps. A
file that has passed is not tried again until it, a header of its, or the checks change.
"""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from includes import SOURCE_FOLDERS, files_in, with_all_headers

#: These can change the verdict on any file.
SHARED_INPUTS = (
    ".clang-tidy",
    "tests/.clang-tidy",
    "grammar/MusterLexer.g4",
    "grammar/MusterParser.g4",
)


def main(program: str, build: Path, stamps: Path) -> str | None:
    root = Path.cwd()
    sources = files_in(root, (*SOURCE_FOLDERS, "examples", "tests"), (".c", ".cpp"))
    commands = json.loads((build / "compile_commands.json").read_text())
    built = {Path(command["file"]).resolve() for command in commands}
    if unbuilt := [str(path) for path in sources if root / path not in built]:
        return f"No target has these, so they cannot be linted: {', '.join(unbuilt)}"
    version = subprocess.check_output([program, "--version"])
    stamps.mkdir(parents=True, exist_ok=True)

    def passes(source: Path) -> bool:
        inputs = [*map(Path, SHARED_INPUTS), *with_all_headers(root, source)]
        digest = hashlib.sha256(b"".join([version, *(path.read_bytes() for path in inputs)]))
        stamp = stamps / digest.hexdigest()
        if stamp.exists():
            return True
        command = [program, "-p", str(build), "--quiet", str(source)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0:
            stamp.touch()
        else:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy passed on {len(sources) - failed} of {len(sources)} source files.")
    return "Its findings are above." if failed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
