"""`zxbasic lsp`: the Language Server Protocol, as a translation of `zxbasic.tools.editing`.

This file has a function for each request. `server` deals with bad messages and keeps the open documents.
`positions` and `kinds` translate between the protocol's terms and ours.
"""

import gc
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException

from zxbasic.errors import Diagnostic, Span, ZXBasicError
from zxbasic.frontends.lsp import kinds
from zxbasic.frontends.lsp.positions import Positions
from zxbasic.frontends.lsp.server import LimitedInput, Server
from zxbasic.frontends.uris import file_of
from zxbasic.source.allowed import Allowed
from zxbasic.tools import editing

RENUMBER, FIND_MAIN_FILE = "zxbasic.renumberDocument", "zxbasic.findMainFile"  # the server's own commands
_MOST_WARNINGS = 3

Handler = Callable[[Server, Any], object]
_FEATURES: list[tuple[str, object, Handler]] = []


def serve(source: BinaryIO, sink: BinaryIO, dialect: str | None = None, allow: Allowed = ()) -> bool:
    """Answer an editor until it leaves. Returns whether it shut the server down first, as it should."""
    logging.getLogger("pygls").addHandler(logging.NullHandler())  # each error goes to the editor instead
    server = Server(dialect, allow)
    for method, options, handler in _FEATURES:
        server.feature(method, options)(_bound(server, handler))

    @server.command(RENUMBER)
    def renumber(*arguments: Any) -> object:
        return _bound(server, _renumber)(arguments)

    @server.command(FIND_MAIN_FILE)
    def find_main_file(uri: str) -> str:
        return server.uri(server.files.document(file_of(uri)).file)

    server.protocol.set_writer(io_.StdoutWriter(sink))
    with suppress(SystemExit):  # which is how pygls obeys the message to exit
        io_.run(threading.Event(), LimitedInput(source), server.protocol, None, server.report_server_error)
    gc.unfreeze()
    return server.protocol.has_shut_down


def _bound(server: Server, handler: Handler) -> Callable[[Any], object]:
    """A handler in the form that pygls calls. Its refusals become errors that the editor shows."""

    def handle(params: Any) -> object:
        try:
            return handler(server, params)
        except ZXBasicError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None

    return handle


def _feature(method: str, options: object = None) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        _FEATURES.append((method, options, handler))
        return handler

    return add


# Keeping up with the editor's files


@_feature(types.INITIALIZE)
@_feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _note_folders(server: Server, params: object) -> None:
    folders = server.workspace.folders or filter(None, [server.workspace.root_uri])
    server.files.folders = [file_of(uri) for uri in folders]


@_feature(types.INITIALIZED)
def _watch(server: Server, params: object) -> None:
    server.watchers.watch_workspace()


@_feature(types.TEXT_DOCUMENT_DID_OPEN)
def _open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    file = file_of(params.text_document.uri)
    server.open_uris[file] = params.text_document.uri
    server.files.set_text(file, params.text_document.text)
    server.publish_diagnostics(file, params.text_document.version)
    gc.freeze()  # a search of all that is in memory by now would take longer than a keystroke does


@_feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (text := server.files.texts.get(file := file_of(params.text_document.uri))) is None:
        return
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            positions = Positions(text, server.encoding)
            start, end = sorted(map(positions.index, (change.range.start, change.range.end)))
            text = text[:start] + change.text + text[end:]
        else:
            text = change.text
    server.files.set_text(file, text)
    server.publish_diagnostics(file, params.text_document.version)


@_feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.files.close(file := file_of(params.text_document.uri))
    server.publish_diagnostics(file)
    server.open_uris.pop(file, None)


@_feature(types.TEXT_DOCUMENT_DID_SAVE)
def _look_at_disk(server: Server, params: object) -> None:
    server.files.look_at_disk()
    server.publish_diagnostics()


@_feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _note_changes(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any(server.files.is_affected_by(file_of(change.uri)) for change in params.changes):
        _look_at_disk(server, params)


# Questions


@_feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list("@\\{#")))
def _complete(server: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    span, choices = editing.complete(*server.cursor(params.text_document, params.position))
    replaced, markup = server.range(span), server.abilities.completion_markup
    return [
        types.CompletionItem(
            choice.text,
            kind=kinds.COMPLETIONS.get(choice.kind, types.CompletionItemKind.Variable),
            detail=choice.detail or None,
            documentation=types.MarkupContent(markup, choice.documentation) if choice.documentation else None,
            sort_text=f"{rank:05}",
            text_edit=types.TextEdit(replaced, choice.text),
        )
        for rank, choice in enumerate(choices)
    ]


@_feature(types.TEXT_DOCUMENT_HOVER)
def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    found = editing.hover(*server.cursor(params.text_document, params.position))
    if not found:
        return None
    contents = types.MarkupContent(server.abilities.hover_markup, found.markdown)
    return types.Hover(contents, server.range(found.span))


@_feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(list(" (,"), list(";:)")))
def _signatures(server: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    found = editing.signatures(*server.cursor(params.text_document, params.position))
    abilities, forms = server.abilities, []
    for form, operands, active, documentation in found:
        labels = [each if abilities.has_operand_offsets else form[slice(*each)] for each in operands]
        described = types.MarkupContent(abilities.signature_markup, documentation)
        forms.append(
            types.SignatureInformation(form, described, [*map(types.ParameterInformation, labels)], active)
        )
    return types.SignatureHelp(forms, 0, found[0].active) if found else None


@_feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(server: Server, params: types.DefinitionParams) -> types.Location | None:
    span = editing.definition(*server.cursor(params.text_document, params.position))
    return server.location(span) if span else None


@_feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(server: Server, params: types.ReferenceParams) -> list[types.Location]:
    document, place = server.cursor(params.text_document, params.position)
    left_out = None if params.context.include_declaration else editing.definition(document, place)
    return [
        server.location(word.span) for word in editing.references(document, place) if word.span != left_out
    ]


@_feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def _highlights(server: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    document, place = server.cursor(params.text_document, params.position)
    return [
        types.DocumentHighlight(server.range(word.span), kinds.HIGHLIGHTS[word.is_definition])
        for word in editing.references(document, place)
        if word.span.file == place.file
    ]


@_feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(server: Server, params: types.DocumentSymbolParams) -> types.DocumentSymbolResult:
    headings = editing.outline(*server.document(params.text_document))
    if not server.abilities.has_symbol_tree:
        return [
            types.SymbolInformation(server.location(span), name, kinds.HEADINGS[kind])
            for name, kind, _, span, _ in headings
        ]
    return [
        types.DocumentSymbol(name, kinds.HEADINGS[kind], server.range(span), server.range(name_span), detail)
        for name, kind, detail, span, name_span in headings
    ]


@_feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, kinds.LEGEND)
def _colours(server: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    """Five numbers for each word, of which the first two count from the word before."""
    document, file = server.document(params.text_document)
    positions, numbers, last_line, last_start = server.positions(file), [], 0, 0
    for word in document.words(file):
        (line, start), (end_line, end) = (
            positions.position(*word.span[1:3]),
            positions.position(*word.span[3:]),
        )
        if word.kind != "operator" and line == end_line:
            gap = start - last_start if line == last_line else start
            numbers += [line - last_line, gap, end - start, kinds.token_number(word), 0]
            last_line, last_start = line, start
    return types.SemanticTokens(numbers)


# Changes


@_feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds.ACTIONS))
def _actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, file = server.document(params.text_document)
    positions = server.positions(file)
    chosen = Span(file, *positions.place(params.range.start), *positions.place(params.range.end))
    quick_fix, source = kinds.ACTIONS
    actions = [
        types.CodeAction(
            title, quick_fix, [server.diagnostic(mistake)], True, edit=server.workspace_edit([(span, text)])
        )
        for mistake, (title, span, text) in document.fixes(chosen)
    ]
    title = "Renumber from 10 in tens"
    command = types.Command(title, RENUMBER, arguments=[params.text_document.uri])
    actions.append(types.CodeAction(title, source, command=command))
    return [action for action in actions if not params.context.only or action.kind in params.context.only]


@_feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(server: Server, params: types.PrepareRenameParams) -> types.Range:
    return server.range(editing.word_to_rename(*server.cursor(params.text_document, params.position))[0])


@_feature(types.TEXT_DOCUMENT_RENAME)
def _rename(server: Server, params: types.RenameParams) -> types.WorkspaceEdit:
    place = server.cursor(params.text_document, params.position)[1]
    return server.workspace_edit(server.files.rename(place, params.new_name))


@_feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(server: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document, file = server.document(params.text_document)
    return server.text_edits(file, editing.format_file(document, file))


def _renumber(server: Server, arguments: tuple[Any, ...]) -> None:
    if [*map(type, arguments)] not in ([str], [str, int], [str, int, int]):
        raise ZXBasicError(f"{RENUMBER} takes a URI, and perhaps the first line's number and a step")
    document, _ = server.document(types.TextDocumentIdentifier(arguments[0]))
    edits, warnings = editing.renumber(document, *arguments[1:])
    server.workspace_apply_edit(types.ApplyWorkspaceEditParams(server.workspace_edit(edits), "Renumber"))
    if warnings:
        more = [f"and {len(warnings) - _MOST_WARNINGS} more"] * (len(warnings) > _MOST_WARNINGS)
        message = "; ".join([*map(_briefly, warnings[:_MOST_WARNINGS]), *more])
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _briefly(warning: Diagnostic) -> str:
    return f"{os.path.basename(warning.span.file)}:{warning.span.row}: {warning.message}"
