"""Makes pygls answer every request, even one that is malformed or comes at the wrong time."""

from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from zxbasic.errors import ZXBasicError

LARGEST_MESSAGE = 64_000_000  # bytes


class StrictProtocol(LanguageServerProtocol):
    has_shut_down = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        """This is called for each JSON object in a message. A message that cannot be read stays a dict."""
        try:
            return super().structure_message({"params": None} | data if "method" in data else data)
        except JsonRpcException:
            return data

    def handle_message(self, message: Any) -> None:
        if getattr(message, "jsonrpc", None) != self.VERSION:
            self._refuse_malformed(message if isinstance(message, dict) else {})
            return
        method = getattr(message, "method", None)
        if method in (None, types.EXIT) or not (refusal := self._out_of_turn(method)):
            self.has_shut_down |= method == types.SHUTDOWN
            super().handle_message(message)
        elif hasattr(message, "id"):
            self.refuse(message.id, *refusal)

    def refuse(self, request: object, code: int, reason: str) -> None:
        """Answer a request with an error. `request` is its id, or None if that is not known."""
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": {"code": code, "message": reason}})

    def _out_of_turn(self, method: str) -> tuple[int, str] | None:
        if self.has_shut_down:
            return types.ErrorCodes.InvalidRequest, "the server has shut down"
        if self._workspace is None and method != types.INITIALIZE:
            return types.ErrorCodes.ServerNotInitialized, "the first request must be initialize"
        return None

    def _refuse_malformed(self, message: dict[str, Any]) -> None:
        method = message.get("method")
        if message.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            self.refuse(
                message.get("id"), types.ErrorCodes.InvalidRequest, "this is not a JSON-RPC 2.0 message"
            )
        elif "id" in message:
            self.refuse(
                message["id"], types.ErrorCodes.InvalidParams, f"these parameters do not fit {method}"
            )


class LimitedInput:
    """A stream of messages that refuses one whose header claims an absurd length."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readline(self) -> bytes:
        return self._stream.readline(1000)

    def read(self, n: int) -> bytes:
        if n > LARGEST_MESSAGE:
            raise ZXBasicError(f"a message from the editor may have at most {LARGEST_MESSAGE:,} bytes")
        return self._stream.read(n)
