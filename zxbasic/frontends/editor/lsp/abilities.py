"""What an editor has said that it understands, where the protocol has a plainer form to fall back on."""

from functools import reduce

from lsprotocol import types

_SIGNATURE = "signature_help.signature_information"


class Abilities:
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
