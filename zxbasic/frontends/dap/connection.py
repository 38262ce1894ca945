"""The protocol's messages: JSON, each after a header that gives its length."""

import json
import re
import threading
from contextlib import suppress
from io import RawIOBase
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, NamedTuple, TypeAlias, TypeVar

from zxbasic.errors import ZXBasicError

Json: TypeAlias = dict[str, Any]
T = TypeVar("T")

LONGEST_MESSAGE = 1 << 22  # bytes
_LONGEST_HEADER = 1 << 16
_LENGTH = re.compile(rb"content-length: *([0-9]{1,18})\s*$", re.IGNORECASE)
_INTERRUPTING = ("pause", "terminate", "disconnect")
_KINDS = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


class Arguments:
    """An object in a request. Reading it raises ZXBasicError for what is missing or of the wrong kind."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise ZXBasicError("the request's arguments must be an object")
        self._values = values

    def get(self, name: str, default: T) -> T:
        """An optional value, of the same kind as its default."""
        return default if self._values.get(name) is None else self.need(name, type(default))

    def need(self, name: str, kind: type[T]) -> T:
        if not isinstance(value := self._values.get(name), kind):
            raise ZXBasicError(f'"{name}" must be {_KINDS[kind]}')
        return value

    def each(self, name: str) -> list["Arguments"]:
        return [Arguments(item) for item in self.get(name, list[object]())]


class DebugRequest(NamedTuple):
    number: int
    command: str
    arguments: object


HANG_UP = DebugRequest(0, "disconnect", {})
"""Stands for the end of the input, and gets no response."""


class Connection:
    """A thread reads the requests, so that they can be looked for while a program runs."""

    def __init__(self, source: RawIOBase, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._numbers = count(1)
        self._received: SimpleQueue[DebugRequest | str] = (
            SimpleQueue()
        )  # a string says what was wrong with one
        self.is_interrupted = False
        """Whether a request to pause or leave is waiting its turn."""
        threading.Thread(target=self._read_all, daemon=True).start()

    def receive(self, seconds: float | None) -> DebugRequest | None:
        """The next request, if one comes in this time. With None, it waits for ever."""
        try:
            while isinstance(received := self._received.get(timeout=seconds), str):
                self.output(f"zxbasic dap ignored a message: {received}\n", "console")
        except Empty:
            return None
        self.is_interrupted &= received.command not in _INTERRUPTING
        return received

    def has_requests(self) -> bool:
        return not self._received.empty()

    def respond(self, request: DebugRequest, body: Json | None = None) -> None:
        self._send_response(request, success=True, body=body or {})

    def refuse(self, request: DebugRequest, cause: str) -> None:
        # A name that began with "_" would tell the editor that its telemetry may have the cause's paths.
        error = {"id": 1, "format": "{cause}", "variables": {"cause": cause}}
        self._send_response(request, success=False, message=cause, body={"error": error})

    def event(self, name: str, **body: object) -> None:
        self._send({"type": "event", "event": name, "body": body})

    def output(self, text: str, category: str, **place: object) -> None:
        if text:
            self.event("output", category=category, output=text, **place)

    def _send_response(self, request: DebugRequest, **fields: object) -> None:
        if request is not HANG_UP:
            self._send(
                {"type": "response", "request_seq": request.number, "command": request.command} | fields
            )

    def _send(self, message: Json) -> None:
        content = json.dumps({"seq": next(self._numbers)} | message).encode()
        try:
            self._sink.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
            self._sink.flush()
        except OSError:
            self._put(HANG_UP)

    def _put(self, received: DebugRequest | str) -> None:
        self.is_interrupted |= isinstance(received, DebugRequest) and received.command in _INTERRUPTING
        self._received.put(received)

    def _read_all(self) -> None:
        with suppress(OSError, EOFError):
            while True:
                self._put(self._read_message())
        self._put(HANG_UP)

    def _read_message(self) -> DebugRequest | str:
        """After a bad message, the next header is found wherever it begins, even in the middle of a row."""
        length = None
        while (row := self._source.readline(_LONGEST_HEADER)) not in (b"\r\n", b"\n"):
            if not row:
                raise EOFError
            length = int(found[1]) if (found := _LENGTH.search(row)) else length
        if length is None:
            return "it has no Content-Length"
        if length > LONGEST_MESSAGE:
            return f"it is longer than {LONGEST_MESSAGE:,} bytes"
        content = b""
        while len(content) < length:
            if not (part := self._source.read(length - len(content))):
                raise EOFError
            content += part
        return _parse(content)


def _parse(content: bytes) -> DebugRequest | str:
    try:
        message = json.loads(content)
    except (ValueError, RecursionError):
        return "it is not JSON"
    match message:
        case {"type": "request", "seq": int(number), "command": str(command)}:
            return DebugRequest(number, command, {} if (given := message.get("arguments")) is None else given)
    return "it is not a request"
