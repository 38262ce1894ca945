"""Slips that the ROM would accept: words that join a name, since it ignores spaces, and the wrong labels."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from zxbasic.language.keywords import BY_CODE, CODES
from zxbasic.source.tokeniser import Note, Tokens
from zxbasic.source.words import SPELLINGS, Vocabulary

_FOREIGN_WORDS = ("MOD", "XOR", "DIV", "ELSE")
_FOREIGN_WORD = re.compile(rf"(?i) (?:{'|'.join(_FOREIGN_WORDS)})\b")
_MAY_FOLLOW_A_NAME = ("THEN", "TO", "STEP", "AND", "OR")
_NEVER_IN_A_NAME = {"LET", "PRINT", "INPUT", "IF", "THEN", "GOTO", "GOSUB", "POKE", "DIM", "CLS", "STOP"}


def misused_addresses(tokens: Tokens, addresses: Container[str], labels: Container[str]) -> Iterator[Note]:
    """Assembly labels that stand where a line is wanted, or that could as well be the `labels` of lines."""
    wants_line = False
    for index, (piece, codes) in enumerate(zip(tokens.pieces, tokens.codes, strict=True)):
        if piece[0] == "@" and piece[1:] in addresses and wants_line != (piece[1:] in labels):
            if wants_line:
                cause, hint = (
                    f"{piece} is an assembly label, not a line",
                    f"to call it, write RANDOMIZE USR {piece}",
                )
            else:
                cause, hint = f"{piece} is both an assembly label and a line's label", "rename one of them"
            yield Note(*tokens.piece_range(index), cause, hint)
        if codes and codes != b"(":
            keyword = BY_CODE.get(codes[-1])
            wants_line = bool(keyword and keyword.takes_line_number) or codes[-1] == CODES["LINE"]


def foreign_words(text: str, tokens: Tokens, vocabulary: Vocabulary) -> Iterator[Note]:
    """Words of other BASICs that were joined to the name before them, as in `a MOD b`."""
    if not _FOREIGN_WORD.search(text):
        return
    indexes = [index for index, codes in enumerate(tokens.codes) if codes]
    words, warned = [tokens.pieces[index] for index in indexes], set()
    for before, index, word, after in zip(indexes, indexes[1:], words[1:], [*words[2:], ""], strict=False):
        if word.upper() not in _FOREIGN_WORDS or not tokens.codes[before].isalnum():
            continue
        name = tokens.pieces[before] + word
        if after.isalnum() and after.upper() not in _MAY_FOLLOW_A_NAME:
            name += after
        elif word.upper() != "ELSE":
            continue  # an operator needs something after it
        if name[0].isalpha() and not vocabulary.is_assigned(name) and word not in warned:
            warned.add(word)
            yield Note(*tokens.piece_range(index), f"{word} is not a keyword, and was read as part of a name")


def keywords_in_names(
    lines: list[Tokens], vocabulary: Vocabulary, is_whole_program: bool
) -> Iterator[tuple[int, Note]]:
    """Keywords that were read as names, as in `LET LET n=2` or `INPUT STOP`, each with its line's index.

    A name that is meant is used more than once, or is not in the case of the program's keywords.
    """
    uses = Counter(tokens.codes[index].lower() for tokens in lines for index in tokens.keyword_names)
    warned = set()
    for line, tokens in enumerate(lines):
        for index in tokens.keyword_names:
            name, codes = tokens.pieces[index], tokens.codes[index].lower()
            words = [word for word in name.split() if word.upper() in SPELLINGS] or ["".join(name.split())]
            keywords = list(filter(vocabulary.looks_like_keyword, words))
            is_used_once = is_whole_program and uses[codes] == 1
            is_surely_wrong = not _NEVER_IN_A_NAME.isdisjoint(keywords) or name.lower().startswith("let ")
            if keywords and (is_used_once or is_surely_wrong) and codes not in warned:
                warned.add(codes)
                role = "a name" if keywords[0] == "".join(name.split()) else f"part of the name {name}"
                message = f"{keywords[0]} is a keyword, but was read as {role}"
                yield line, Note(*tokens.piece_range(index), message)
