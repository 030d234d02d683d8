"""Runs the muster command that comes with the package."""

import os
import sys

from ._library import NATIVE


def main() -> None:
    program = NATIVE / "bin" / "muster"
    os.execv(program if program.exists() else "/usr/bin/muster", ["muster", *sys.argv[1:]])


if __name__ == "__main__":
    main()
