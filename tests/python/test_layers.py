"""The check on which folders include which."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("includes", "complaint"),
    [
        ({"compiler/a/a.h": '"compiler/b/b.h"', "compiler/b/b.h": "<vector>"}, ""),
        (
            {
                "compiler/a/a.h": '"compiler/a/inner/b.h"',
                "compiler/a/inner/b.h": '"compiler/a/a.h"',
            },
            "form a cycle",
        ),
        ({"services/a.h": '"native/b.h"', "native/b.h": "<vector>"}, "may not use native"),
        ({"runtime/batch/a.cpp": "<llvm/IR/Module.h>"}, "belongs in runtime/jit"),
        ({"services/a.cpp": "<thread>"}, "belongs in native or cli"),
    ],
)
def test_it_fails_only_where_it_should(root, tmp_path, includes, complaint):
    for name, included in includes.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include {included}\n")
    command = [sys.executable, "-B", root / "tools/checks/layers.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode != 0) == bool(complaint)
    assert complaint in done.stderr
