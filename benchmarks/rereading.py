"""Keystrokes in a 40K listing, each answered by the language server, against a whole check of it."""

import io
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from zxbasic.frontends.lsp import serve
from zxbasic.tools.check import check, check_text

SIZE = 40_000  # characters
TYPED = 'IF x>3 THEN LET lives=2: PRINT AT 1,x;"hit"'


def listing(has_labels: bool) -> list[str]:
    chance, rows = random.Random(has_labels), []
    while sum(map(len, rows)) < SIZE:
        part, a, b = len(rows) // 5, chance.randrange(22), chance.randrange(1000)
        called = chance.randrange(part + 1)
        label, target = (f"@part{part}: ", f"@part{called}") if has_labels else ("", 10 + 25 * called)
        for statements in (
            f"{label}LET score{part}={b}: REM part {part}",
            f'FOR i=1 TO {a + 2}: PRINT AT {a},i; INK {b % 8};"*{b}": NEXT i',
            f"LET x=INT (RND*{b})+score{part}/{a + 1}: PLOT x/4,{b % 176}",
            f'IF INKEY$="{a}" AND x>{b} THEN GO SUB {target}',
            f"BEEP .0{b},{a}: RETURN",
        ):
            rows.append(("" if has_labels else f"{10 + 5 * len(rows)} ") + statements + "\n")
    return rows


def messages(path: Path, text: str, typed: str) -> Iterator[dict[str, object]]:
    """Open a listing, and then type a new first row into it."""
    document = {"uri": path.as_uri(), "languageId": "zxbasic", "version": 0}
    yield {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
    yield {"method": "textDocument/didOpen", "params": {"textDocument": document | {"text": "\n" + text}}}
    for column, key in enumerate(typed):
        cursor = {"line": 0, "character": column}
        change = {"range": {"start": cursor, "end": cursor}, "text": key}
        yield {
            "method": "textDocument/didChange",
            "params": {"textDocument": document, "contentChanges": [change]},
        }


class TimedOutput(io.BytesIO):
    """Notes the processor time at which the server sends each set of diagnostics."""

    def __init__(self) -> None:
        super().__init__()
        self.times: list[float] = []

    def write(self, data: bytes) -> int:
        if b"publishDiagnostics" in data:
            self.times.append(time.process_time())
        return len(data)


def keystroke_seconds(path: Path, text: str, typed: str) -> list[float]:
    bodies = (json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages(path, text, typed))
    stream = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)
    serve(io.BytesIO(stream), output := TimedOutput())
    assert len(output.times) == 1 + len(typed)
    return [later - earlier for earlier, later in pairwise(output.times)]


def main() -> None:
    check_text("10 CLS: x")  # loads the parser and the hints
    for has_labels in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            path, text = Path(folder, "game.bas"), "".join(listing(has_labels))
            path.write_text(text)
            start = time.process_time()
            check(path)
            whole = time.process_time() - start
            times = keystroke_seconds(path, text, TYPED if has_labels else f"5 {TYPED}")
        print(f"{'With labels' if has_labels else 'Numbered'}, a whole check takes {whole:.3f} s")
        for what, seconds in (
            ("the median keystroke", statistics.median(times)),
            ("the slowest", max(times)),
        ):
            print(f"{seconds / whole:6.2f}  {what}: {seconds:.3f} s")


if __name__ == "__main__":
    main()
