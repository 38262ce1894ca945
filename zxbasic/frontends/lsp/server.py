"""The language server's connection and state: the open files, and the diagnostics that are on show."""

import os
from functools import cached_property, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from zxbasic.errors import Diagnostic, Span, ZXBasicError, refusal
from zxbasic.frontends.lsp.positions import Positions
from zxbasic.frontends.uris import file_of
from zxbasic.source.allowed import Allowed
from zxbasic.source.includes import read_from_disk
from zxbasic.tools.editing import Document, Edit, Place, Workspace

LARGEST_MESSAGE = 64_000_000  # bytes

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}

_FILES_CHANGED = types.WORKSPACE_DID_CHANGE_WATCHED_FILES

_SIGNATURE = "signature_help.signature_information"


class StrictProtocol(LanguageServerProtocol):
    """Makes pygls answer every request, even one that is malformed or comes at the wrong time."""

    has_shut_down = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls calls this for each JSON object in a message. A message that cannot be read stays a dict."""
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


class Abilities:
    """What an editor has said that it understands, where the protocol has a plainer form to fall back on."""

    def __init__(self, capabilities: types.ClientCapabilities) -> None:
        for_documents: object = capabilities.text_document

        def said(path: str) -> object:
            return reduce(lambda part, name: getattr(part, name, None), path.split("."), for_documents)

        def markup(path: str) -> types.MarkupKind:
            """Markdown is the protocol's oldest form, so an editor that lists none gets it."""
            kinds = said(path)
            is_plain = isinstance(kinds, list | tuple) and kinds and types.MarkupKind.Markdown not in kinds
            return types.MarkupKind.PlainText if is_plain else types.MarkupKind.Markdown

        self.hover_markup = markup("hover.content_format")
        self.completion_markup = markup("completion.completion_item.documentation_format")
        self.signature_markup = markup(f"{_SIGNATURE}.documentation_format")
        self.has_operand_offsets = bool(said(f"{_SIGNATURE}.parameter_information.label_offset_support"))
        self.has_symbol_tree = bool(said("document_symbol.hierarchical_document_symbol_support"))


class Server(LanguageServer):
    protocol: StrictProtocol

    def __init__(self, dialect: str | None, allow: Allowed) -> None:
        super().__init__("zxbasic", version("zxbasic-interpreter"), protocol_cls=StrictProtocol)
        # pygls would apply changes to its own copy of the text, in which a form feed ends a line.
        del self.protocol.fm.builtin_features[types.TEXT_DOCUMENT_DID_CHANGE]
        self.files = Workspace(dialect=dialect, allow=allow)
        self.open_uris: dict[str, str] = {}  # by file, as the editor spelled them
        self._positions: dict[str, tuple[str, Positions]] = {}  # by file, with the text that each is for
        self._shown: dict[str, list[types.Diagnostic]] = {}  # by URI
        self.watchers = Watchers(self)

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls calls this with whatever goes wrong. The editor puts it in the server's log."""
        if source is JsonRpcException and isinstance(error, ValueError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, "this message is not JSON")
        else:
            self.window_log_message(types.LogMessageParams(types.MessageType.Log, str(error)))

    def document(self, identifier: types.TextDocumentIdentifier) -> tuple[Document, str]:
        """The listing that an open file is part of, and that listing's name for the file."""
        file = file_of(identifier.uri)
        if file not in self.files.texts:
            raise ZXBasicError(f"{identifier.uri} is not open")
        document = self.files.document(file)
        return document, self.files.name_in(document, file) or file

    def cursor(self, identifier: types.TextDocumentIdentifier, at: types.Position) -> tuple[Document, Place]:
        document, file = self.document(identifier)
        return document, Place(file, *self.positions(file).place(at))

    def positions(self, file: str) -> Positions:
        text = self.files.text(file := self.files.name_of(file))
        if file not in self._positions or self._positions[file][0] != text:
            self._positions[file] = text, Positions(text, self.encoding)
        return self._positions[file][1]

    @cached_property
    def abilities(self) -> Abilities:
        return Abilities(self.client_capabilities)

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value

    def uri(self, file: str) -> str:
        file = self.files.name_of(file)
        return self.open_uris.get(file) or (Path(file).as_uri() if Path(file).is_absolute() else file)

    def range(self, span: Span) -> types.Range:
        return self.positions(span.file).range(span)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), self.range(span))

    def text_edits(self, file: str, edits: list[Edit]) -> list[types.TextEdit]:
        positions = self.positions(file)
        return [types.TextEdit(positions.range(span), text) for span, text in edits if span.file == file]

    def workspace_edit(self, edits: list[Edit]) -> types.WorkspaceEdit:
        edits = self.files.for_editor(edits)
        files = {span.file for span, _ in edits}
        for file in files - self.files.texts.keys():
            if len(read_from_disk(file).decode("utf-8-sig", "replace")) != len(self.files.text(file)):
                raise refusal(file, "open this file first, since the editor may read it in another encoding")
        return types.WorkspaceEdit({self.uri(file): self.text_edits(file, edits) for file in sorted(files)})

    def diagnostic(self, mistake: Diagnostic) -> types.Diagnostic:
        message = mistake.message + (f"\nhint: {mistake.hint}" if mistake.hint else "")
        return types.Diagnostic(
            self.range(mistake.span), message, _SEVERITIES[mistake.severity], source="zxbasic"
        )

    def publish_diagnostics(self, changed: str | None = None, version: int | None = None) -> None:
        """Send the diagnostics of the file that has changed, and then any others that are different now."""
        by_file = self.files.diagnostics()
        found = {self.uri(file): list(map(self.diagnostic, each)) for file, each in by_file.items()}
        first = self.open_uris.get(changed or "")
        for uri in dict.fromkeys([*([first] if first else []), *found, *self._shown]):
            if uri == first or found.get(uri, []) != self._shown.get(uri, []):
                number = version if uri == first else None
                params = types.PublishDiagnosticsParams(uri, found.get(uri, []), number)
                self.text_document_publish_diagnostics(params)
        self._shown = found
        self._positions = {file: each for file, each in self._positions.items() if file in by_file}
        self.watchers.watch_outside(self._folders_outside())

    def _folders_outside(self) -> set[str]:
        """The folders that hold a part of an open listing, and are not in the editor's workspace."""
        folders = {os.path.dirname(file) for file in self.files.files_in_use() if Path(file).is_absolute()}
        return {
            folder
            for folder in folders
            if not any(map(Path(folder).is_relative_to, self.files.folders)) and os.path.isdir(folder)
        }


class Watchers:
    """Asks the editor to report changes on disk: of every file, since an include may have any ending."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._can_watch_outside = False
        self._outside: set[str] = set()

    def watch_workspace(self) -> None:
        """Call this once, when the editor has been initialised."""
        workspace = self._server.client_capabilities.workspace
        abilities = workspace.did_change_watched_files if workspace else None
        if abilities and abilities.dynamic_registration:
            self._can_watch_outside = bool(abilities.relative_pattern_support)
            self._register("workspace", "**/*")

    def watch_outside(self, folders: set[str]) -> None:
        """Watch just these folders besides those of the workspace."""
        if not self._can_watch_outside:
            return
        uris = {Path(folder).as_uri() for folder in folders}
        for uri in sorted(self._outside - uris):
            params = types.UnregistrationParams([types.Unregistration(uri, _FILES_CHANGED)])
            self._server.client_unregister_capability(params)
        for uri in sorted(uris - self._outside):
            self._register(uri, types.RelativePattern(uri, "*"))
        self._outside = uris

    def _register(self, name: str, pattern: str | types.RelativePattern) -> None:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
        registration = types.Registration(name, _FILES_CHANGED, options)
        self._server.client_register_capability(types.RegistrationParams([registration]))
