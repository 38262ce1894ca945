"""`zxbasic lsp`, driven over its real protocol."""

import os
import subprocess
import sys

import pytest

from tests.frontends.editor.lsp_client import Client
from tests.systems import needs_links, needs_names_in_any_case


@pytest.fixture(scope="module")
def server():
    client = Client("--stdio")
    client.initialize()
    yield client
    client.ask("shutdown")
    assert client.request("textDocument/hover", **at("untitled:1", 0, 0))["error"]["code"] == -32600
    client.tell("exit")
    assert client.finish() == (0, "")


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "jeu d'été #1.bas").as_uri()


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def applied(text, edits):
    """What an editor that counts in UTF-16 makes of some edits, each within one line."""
    lines = [bytearray(line.encode("utf-16-le")) for line in text.split("\n")]
    places = [
        (*edit["range"]["start"].values(), edit["range"]["end"]["character"], edit["newText"])
        for edit in edits
    ]
    for line, start, end, new in sorted(places, reverse=True):
        lines[line][2 * start : 2 * end] = new.encode("utf-16-le")
    return "\n".join(line.decode("utf-16-le") for line in lines)


def errors(server, uri):
    return [each for each in server.diagnostics[uri] if each["severity"] == 1]


def test_a_mistake_is_marked_as_it_is_typed_and_a_fix_mends_it(server, uri):
    server.open(uri, '10 PRINT "£😀"\r\n20 STOP')
    assert errors(server, uri) == []
    server.change(uri, {"range": span(0, 14, 14), "text": ": a"}, {"range": span(0, 17, 99), "text": "=1"})
    (mistake,) = errors(server, uri)
    assert (mistake["range"], "begins with LET" in mistake["message"]) == (span(0, 16, 17), True)
    context = {"diagnostics": [mistake], "only": ["quickfix"]}
    (fix,) = server.ask(
        "textDocument/codeAction", textDocument={"uri": uri}, range=mistake["range"], context=context
    )
    assert fix["edit"]["changes"] == {uri: [{"range": span(0, 16, 16), "newText": "LET "}]}
    server.change(uri, {"range": span(0, 16, 16), "text": "LET "})
    assert errors(server, uri) == []
    server.close(uri)
    assert server.diagnostics[uri] == []


def test_only_cr_and_lf_end_a_line_of_the_protocol(server, uri):
    server.open(uri, "\ufeff\f10 CLS\u202820 CLS\n30 GO TO 20")
    server.change(uri, {"range": span(1, 11, 11), "text": ": x"})
    assert [each["range"] for each in errors(server, uri)] == [span(1, 13, 14)]
    assert server.ask("textDocument/definition", **at(uri, 1, 9))["range"] == span(0, 9, 11)


def test_questions_are_answered_in_a_file_with_mistakes(server):
    uri = "untitled:Untitled-1"
    server.open(uri, '10 PRINT "😀";: LET n=PEEK 23677: GO SUB 30\n20 BEEP n,\n30 REM Tune\n40 pri')
    hover = server.ask("textDocument/hover", **at(uri, 0, 28))
    assert ("COORDS" in hover["contents"]["value"], hover["range"]) == (True, span(0, 27, 32))
    assert server.ask("textDocument/hover", **at(uri, 99, 99)) is None
    assert server.ask("textDocument/definition", **at(uri, 1, 8)) == {"uri": uri, "range": span(0, 20, 21)}
    uses = server.ask("textDocument/references", **at(uri, 1, 8), context={"includeDeclaration": False})
    assert [use["range"] for use in uses] == [span(1, 8, 9)]
    assert [each["kind"] for each in server.ask("textDocument/documentHighlight", **at(uri, 1, 8))] == [3, 2]
    signature = server.ask("textDocument/signatureHelp", **at(uri, 1, 10))
    assert (signature["signatures"][0]["label"], signature["activeParameter"]) == ("BEEP seconds,pitch", 1)
    items = server.ask("textDocument/completion", **at(uri, 3, 6))
    assert {"range": span(3, 3, 6), "newText": "PRINT"} in [item["textEdit"] for item in items]
    assert [
        each["name"] for each in server.ask("textDocument/documentSymbol", textDocument={"uri": uri})
    ] == ["30 Tune"]
    numbers = server.ask("textDocument/semanticTokens/full", textDocument={"uri": uri})["data"]
    assert [numbers[index : index + 3] for index in range(0, 20, 5)] == [
        [0, 0, 2],
        [0, 3, 5],
        [0, 6, 4],
        [0, 7, 3],
    ]


def test_assembly_is_coloured_and_leads_to_and_from_basic(server, tmp_path):
    (tmp_path / "game.bas").write_text('#define N 1\n#code "go.asm"\n10 PRINT USR @go')
    (tmp_path / "go.asm").write_text("")
    game, code = ((tmp_path / name).as_uri() for name in ("game.bas", "go.asm"))
    server.open(code, "go: ld c,N")
    assert server.ask("textDocument/definition", **at(code, 0, 9)) == {"uri": game, "range": span(0, 8, 9)}
    uses = server.ask("textDocument/references", **at(code, 0, 0), context={"includeDeclaration": False})
    assert uses == [{"uri": game, "range": span(2, 13, 16)}]
    numbers = server.ask("textDocument/semanticTokens/full", textDocument={"uri": code})["data"]
    assert numbers[2::5] == [2, 2, 1, 1]
    assert "ld" in [item["label"] for item in server.ask("textDocument/completion", **at(code, 0, 5))]
    assert (
        server.ask(
            "textDocument/formatting",
            textDocument={"uri": code},
            options={"tabSize": 4, "insertSpaces": True},
        )
        == []
    )


def test_renaming_formatting_and_renumbering(server, uri):
    text = '# é\n1 print "😀":let a=1\n2 print a:goto 1: go to a'
    server.open(uri, text)
    assert server.ask("textDocument/prepareRename", **at(uri, 1, 17)) == span(1, 17, 18)
    edit = server.ask("textDocument/rename", **at(uri, 1, 17), newName="total")
    assert (
        applied(text, edit["changes"][uri])
        == '# é\n1 print "😀":let total=1\n2 print total:goto 1: go to total'
    )
    refusal = server.request("textDocument/rename", **at(uri, 1, 17), newName="stop")["error"]
    assert (refusal["code"], refusal["message"]) == (-32803, "stop is a keyword")
    options = {"tabSize": 4, "insertSpaces": True}
    edits = server.ask("textDocument/formatting", textDocument={"uri": uri}, options=options)
    assert applied(text, edits) == '# é\n1 PRINT "😀": LET a=1\n2 PRINT a: GO TO 1: GO TO a'
    server.others.clear()
    server.ask("workspace/executeCommand", command="zxbasic.renumberDocument", arguments=[uri, 100, 5])
    request, warning = (message["params"] for message in server.others)
    assert applied(text, request["edit"]["changes"][uri]).endswith("a=1\n100 print a:goto 1: go to a")
    assert "computed line number, so line 1 keeps its number" in warning["message"]
    bad = server.request("workspace/executeCommand", command="zxbasic.renumberDocument", arguments=[uri, "x"])
    assert "takes a URI" in bad["error"]["message"]


def test_unsaved_includes_count_in_place_of_the_files(server, tmp_path):
    main, library = tmp_path / "main.bas", tmp_path / "líb.bas"
    main.write_text('@top: LET n=1: GO SUB @draw\n#include "líb.bas"', "utf-8")
    library.write_text("@draw: GO TO @top")
    server.open(library.as_uri(), "@draw: PRINT n: GO TO @top")
    assert server.diagnostics[library.as_uri()] == []
    command = {"command": "zxbasic.findMainFile", "arguments": [library.as_uri()]}
    assert server.ask("workspace/executeCommand", **command) == main.as_uri()
    server.change(library.as_uri(), {"text": "@paint: PRINT n"})
    assert [each["message"] for each in errors(server, main.as_uri())] == ["the label @draw is not defined"]
    edit = server.ask("textDocument/rename", **at(library.as_uri(), 0, 14), newName="m")
    assert set(edit["changes"]) == {main.as_uri(), library.as_uri()}
    server.open(main.as_uri(), main.read_text("utf-8"))
    server.close(library.as_uri())
    assert server.diagnostics[main.as_uri()] == []
    library.unlink()
    server.tell("workspace/didChangeWatchedFiles", changes=[{"uri": library.as_uri(), "type": 3}])
    server.settle()
    assert any("cannot include" in each["message"] for each in errors(server, main.as_uri()))


@pytest.mark.parametrize(
    ("name", "link"),
    [
        pytest.param("Lib.bas", None, marks=needs_names_in_any_case),
        pytest.param("alias.bas", os.symlink, marks=needs_links),
        ("alias.bas", os.link),
    ],
)
def test_an_include_is_known_by_any_of_its_names(server, tmp_path, name, link):
    main, library = tmp_path / "main.bas", tmp_path / "lib.bas"
    main.write_text(f'@top: LET n=1\n#include "{name}"')
    library.write_text("PRINT n: GO TO @top")
    if link:
        link(library, tmp_path / name)
    server.open(uri := library.as_uri(), "CLS: PRINT n: GO TO @top: x")
    assert [each["range"] for each in server.diagnostics[uri]] == [span(0, 26, 27)]
    server.change(uri, {"text": "CLS: print n: GO TO @top"})
    assert server.diagnostics[uri] == []
    assert server.ask("textDocument/rename", **at(uri, 0, 11), newName="m")["changes"] == {
        main.as_uri(): [{"range": span(0, 10, 11), "newText": "m"}],
        uri: [{"range": span(0, 11, 12), "newText": "m"}],
    }
    uses = server.ask("textDocument/references", **at(uri, 0, 11), context={"includeDeclaration": True})
    assert {use["uri"] for use in uses} == {main.as_uri(), uri}
    options = {"tabSize": 4, "insertSpaces": True}
    edits = server.ask("textDocument/formatting", textDocument={"uri": uri}, options=options)
    assert applied("CLS: print n: GO TO @top", edits) == "CLS : PRINT n: GO TO @top"


def test_a_file_with_two_names_is_edited_once_and_not_while_both_are_open(server, tmp_path):
    main, library, alias = (tmp_path / name for name in ("main.bas", "lib.bas", "more.bas"))
    library.write_text("PRINT n")
    os.link(library, alias)
    server.open(main.as_uri(), 'LET n=1\n#include "lib.bas"\n#include "more.bas"')
    changes = server.ask("textDocument/rename", **at(main.as_uri(), 0, 4), newName="m")["changes"]
    assert [len(edits) for edits in changes.values()] == [1, 1]
    for each in library, alias:
        server.open(each.as_uri(), "PRINT n")
    refusal = server.request("textDocument/rename", **at(main.as_uri(), 0, 4), newName="m")["error"]
    assert "also open as" in refusal["message"]


def test_a_uri_may_be_escaped_in_any_way(server, tmp_path):
    """VS Code escapes a drive's colon, and puts its letter in lower case."""
    (main := tmp_path / "main.bas").write_text('LET n=1\n#include "lib.bas"')
    (library := tmp_path / "lib.bas").write_text("PRINT n")
    drive = tmp_path.drive
    uri = library.as_uri().replace(drive, drive.lower().replace(":", "%3A"), 1).replace("lib.", "%6cib.")
    server.open(uri, "PRINT n")
    changes = server.ask("textDocument/rename", **at(uri, 0, 6), newName="m")["changes"]
    assert set(changes) == {main.as_uri(), uri}


def test_edits_that_were_not_saved_are_forgotten(server, tmp_path):
    main, library = tmp_path / "main.bas", tmp_path / "lib.bas"
    main.write_text('@top: CLS\n#include "lib.bas"')
    server.open(main.as_uri(), "CLS")
    server.close(main.as_uri())
    server.open(library.as_uri(), "GO TO @top")
    assert server.diagnostics[library.as_uri()] == []


def test_the_editor_is_asked_to_watch_files_if_it_can(server, tmp_path):
    client, project, elsewhere = Client(), tmp_path / "project", tmp_path / "elsewhere"
    for folder in project, elsewhere:
        folder.mkdir()
    watching = {"dynamicRegistration": True, "relativePatternSupport": True}
    client.initialize(
        capabilities={"workspace": {"didChangeWatchedFiles": watching}}, rootUri=project.as_uri()
    )
    client.open(uri := (elsewhere / "main.bas").as_uri(), '#code "tune.dat" 60000\nCLS')
    client.close(uri)
    client.open(uri, '#code "tune.dat" 60000\nCLS')
    asked = [message["params"] for message in client.others if message["method"].startswith("client/")]
    everything, beside, dropped, again = (each for params in asked for (each,) in params.values())
    assert everything["method"] == "workspace/didChangeWatchedFiles"
    assert everything["registerOptions"] == {"watchers": [{"globPattern": "**/*"}]}
    (watcher,) = beside["registerOptions"]["watchers"]
    assert watcher["globPattern"] == {"baseUri": elsewhere.as_uri(), "pattern": "*"}
    assert (dropped["id"], again) == (beside["id"], beside)

    (asset := elsewhere / "tune.dat").write_bytes(b"\xc9")
    for changed, mistakes in (project / "notes.log", 1), (asset, 0):
        client.tell("workspace/didChangeWatchedFiles", changes=[{"uri": changed.as_uri(), "type": 1}])
        client.settle()
        assert len(errors(client, uri)) == mistakes
    client.finish()
    assert not [message for message in server.others if message["method"].startswith("client/")]


def test_a_closed_file_is_not_edited_at_places_that_the_editor_may_count_differently(server, tmp_path, uri):
    (tmp_path / "lib.bas").write_text("PRINT n", "utf-16")
    server.open(uri, 'LET n=1\n#include "lib.bas"')
    refusal = server.request("textDocument/rename", **at(uri, 0, 4), newName="m")["error"]
    assert "open this file first" in refusal["message"]


@pytest.mark.parametrize(
    ("body", "request_id", "code"),
    [
        (b"{not json", None, -32700),
        (b'"\xff\xfe\xfd"', None, -32700),
        pytest.param(b"[" * 100_000, None, -32700, id="deep"),
        (b"[]", None, -32600),
        (b"null", None, -32600),
        (b'{"id": 7, "method": "shutdown"}', 7, -32600),
        (
            b'{"jsonrpc": "2.0", "id": 7, "method": "textDocument/hover", "params": {"position": 1}}',
            7,
            -32602,
        ),
        (b'{"jsonrpc": "2.0", "id": 7, "method": "textDocument/hover"}', 7, -32602),
        (b'{"jsonrpc": "2.0", "id": 7, "method": "no/such"}', 7, -32601),
    ],
)
def test_a_malformed_message_gets_an_error_and_the_server_carries_on(server, body, request_id, code):
    server.write(body)
    response = server.response()
    assert (response["id"], response["error"]["code"]) == (request_id, code)
    server.settle()


def test_bad_notifications_and_files_that_are_not_open_do_no_harm(server, uri):
    server.tell("textDocument/didOpen", textDocument=3)
    server.process.stdin.write(b"rubbish\r\n\r\n")
    server.change(uri, {"text": "10 CLS"})
    assert "is not open" in server.request("textDocument/hover", **at(uri, 0, 0))["error"]["message"]


def test_another_editor_chooses_utf8_and_a_dialect_and_then_sends_too_much(tmp_path):
    client, deep = Client("--dialect", "plain"), tmp_path / "a" / "b" / "c" / "d" / "lib.bas"
    assert client.request("shutdown")["error"]["code"] == -32002
    capabilities = {"general": {"positionEncodings": ["utf-8", "utf-16"]}}
    assert (
        client.initialize(capabilities=capabilities, rootUri=tmp_path.as_uri())["positionEncoding"] == "utf-8"
    )
    (tmp_path / "main.bas").write_text('@top: CLS\n#include "a/b/c/d/lib.bas"')
    client.open(deep.as_uri(), 'PRINT "£\\z": GO TO @top: x')
    assert [each["range"] for each in client.diagnostics[deep.as_uri()]] == [span(0, 26, 27)]
    client.process.stdin.write(b"Content-Length: 99999999999999999999\r\n\r\n")
    assert client.finish() == (2, "zxbasic: a message from the editor may have at most 64,000,000 bytes\n")


def test_an_editor_gets_only_the_forms_that_it_understands(server, uri):
    signature = {"documentationFormat": ["plaintext"], "parameterInformation": {"labelOffsetSupport": True}}
    abilities = {
        "hover": {"contentFormat": ["plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "signatureHelp": {"signatureInformation": signature},
    }
    other, answers = Client(), []
    other.initialize(capabilities={"textDocument": abilities})
    for client in server, other:
        client.open(uri, "@tune: BEEP 1,2")
        (heading,) = client.ask("textDocument/documentSymbol", textDocument={"uri": uri})
        (form,) = client.ask("textDocument/signatureHelp", **at(uri, 0, 14))["signatures"]
        kind = client.ask("textDocument/hover", **at(uri, 0, 8))["contents"]["kind"]
        answers.append(("location" in heading, form["parameters"][1]["label"], kind))
    other.finish()
    assert answers == [(True, "pitch", "markdown"), (False, [13, 18], "plaintext")]


def test_a_file_on_localhost_finds_its_includes(server, tmp_path):
    (tmp_path / "lib.bas").write_text("CLS")
    uri = (tmp_path / "main.bas").as_uri().replace("file://", "file://localhost")
    server.open(uri, '#include "lib.bas"')
    assert server.diagnostics[uri] == []


def test_other_commands_do_not_import_pygls():
    code = "import sys, zxbasic.cli, zxbasic.tools.editing; sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("is_allowed", [False, True])
def test_an_include_outside_the_folder_must_be_allowed(is_allowed, tmp_path):
    (tmp_path / "lib.bas").write_text("10 STOP")
    client, uri = Client(*["--allow", tmp_path] * is_allowed), (tmp_path / "game/main.bas").as_uri()
    client.initialize()
    client.open(uri, '#include "../lib.bas"')
    client.ask("shutdown")
    assert ["use --allow" in each["message"] for each in client.diagnostics[uri]] == [True] * (not is_allowed)
    client.tell("exit")
    assert client.finish() == (0, "")
