"""The protocol's own demands. editors/vscode/test has the tests of what the answers say."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

TEXT = "kind Tank { hits = 0 }\nTank A { }\n"


class Editor:
    def __init__(self) -> None:
        self.server: Any = subprocess.Popen(
            ["muster", "lsp", "--stdio", "--clientProcessId=1"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.heard: list[dict[str, Any]] = []

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def ask(self, method: Any, **params: Any) -> Any:
        """Gives the result, or the code of the error."""
        self.send(id=1, method=method, params=params)
        while True:
            size = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(size + 2))
            if "method" not in message:
                return message["error"]["code"] if "error" in message else message["result"]
            self.heard.append(message)

    def open(self, uri: str, text: str) -> None:
        opened = {"uri": uri, "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def definition(self, uri: str, line: int, character: int) -> Any:
        position = {"line": line, "character": character}
        return self.ask("textDocument/definition", textDocument={"uri": uri}, position=position)

    def problems(self, uri: str) -> list[str]:
        self.ask("$/catchUp")
        last = [each["params"] for each in self.heard if each["params"].get("uri") == uri][-1]
        return [each["code"] for each in last["diagnostics"]]


@pytest.fixture
def unready(desk: Any) -> Iterator[Editor]:
    editor = Editor()
    with editor.server:
        yield editor


@pytest.fixture
def editor(unready: Editor) -> Editor:
    unready.ask("initialize", capabilities={})
    unready.send(method="initialized", params={})
    return unready


def test_nothing_is_done_before_initialize_or_after_shutdown(unready: Editor) -> None:
    unready.open("untitled:early", TEXT)
    assert unready.definition("untitled:early", 1, 1) == -32002
    assert "capabilities" in unready.ask("initialize", capabilities={})
    assert unready.ask("initialize", capabilities={}) == -32600
    assert unready.ask(7) == -32600
    assert unready.ask("shutdown") is None
    unready.open("untitled:late", TEXT)
    assert unready.definition("untitled:late", 1, 1) == -32600
    assert unready.heard == []
    unready.send(method="exit")
    assert unready.server.wait() == 0


@pytest.mark.parametrize("form", ["file://{}", "file:{}", "file://localhost{}", "FILE://{}"])
def test_an_open_file_keeps_its_uri(editor: Editor, form: str) -> None:
    base, main = (form.format(Path(name).absolute()) for name in ["a(1).rules", "main.rules"])
    editor.open(base, TEXT)
    editor.open(main, 'ruleset "Main" extends "a(1)"\nTank B { }\n')
    assert editor.problems(main) == []
    for asker in (base, main):
        assert [place["uri"] for place in editor.definition(asker, 1, 1)] == [base]


def test_a_text_with_no_file_keeps_its_uri(editor: Editor) -> None:
    editor.open("untitled:Untitled-1", TEXT)
    assert editor.definition("untitled:Untitled-1", 1, 1)[0]["uri"] == "untitled:Untitled-1"


def test_a_missing_file_is_found_once_it_is_made(editor: Editor) -> None:
    main = Path("main.rules").absolute().as_uri()
    editor.open(main, 'ruleset "Main" extends "base"\n')
    assert editor.problems(main) == ["missing-file"]
    editor.open(Path("base.rules").absolute().as_uri(), TEXT)
    assert editor.problems(main) == []


def test_a_new_file_takes_the_place_of_a_shipped_one(editor: Editor) -> None:
    main = Path("main.rules").absolute().as_uri()
    editor.open(main, 'ruleset "Main" extends "epic/reserves"\nTank B { }\n')
    assert editor.problems(main) != []
    editor.open(Path("epic/reserves.rules").absolute().as_uri(), TEXT)
    assert editor.problems(main) == []


def test_a_client_that_can_watch_files_is_asked_to(unready: Editor) -> None:
    offer = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    unready.ask("initialize", capabilities=offer)
    unready.send(method="initialized", params={})
    unready.ask("$/catchUp")
    [request] = unready.heard
    assert request["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
    unready.send(id=request["id"], result=None)
    assert unready.ask("shutdown") is None


@pytest.mark.parametrize(("character", "lines"), [(13, [0]), (19, [0]), (24, [])])
def test_a_name_of_several_words_is_found_despite_errors(
    editor: Editor, character: int, lines: list[int]
) -> None:
    editor.open("untitled:1", "event fired on\nrule r when fired on { oops = }\n")
    found = editor.definition("untitled:1", 1, character)
    assert [place["range"]["start"]["line"] for place in found] == lines


def test_the_extension_works_in_a_folder_that_is_not_trusted(root: Path) -> None:
    manifest = json.loads((root / "editors/vscode/package.json").read_text())
    trust = manifest["capabilities"]["untrustedWorkspaces"]
    assert trust["supported"] == "limited"
    for name, setting in manifest["contributes"]["configuration"]["properties"].items():
        assert setting.get("scope") == "machine" or name in trust["restrictedConfigurations"]
