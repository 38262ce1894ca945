"""Telling a listing's encoding, from as little as one character."""

import subprocess
import sys

import pytest

from zxbasic.formats import read_bytes
from zxbasic.source.encoding import decode

TEXTS = {
    "cp1252": [
        *("£", "Cost: £9.99", "£££", "España", "café", "Puntuación", "Für Zurück drücken"),
        *("©", "© 1984 Acme", "¡Hola! ¿Qué tal?", "¡Has ganado!", "¿Otra vez?", "AÑO", "OPCIÓN", "Número"),
        *(
            "Straße",
            "À vous",
            "œuvre",
            "x²",
            "€5",
            "1º",
            "Übung",
            "ZURÜCK",
            "Não",
            "It’s over",
            "wait…",
            "“hi”",
            "a – b",
            "2×3÷4",
        ),
    ],
    "cp437": ["Für Zurück drücken"],
    "mac_roman": ["£9 ©"],
    **dict.fromkeys(["utf-16-le", "utf-16-be"], ["a", "£ █ “é”"]),
    **dict.fromkeys(["utf-8", "utf-8-sig", "utf-16", "utf-32"], ["£ █ “é”", "Привет" * 9]),
}


@pytest.mark.parametrize(("encoding", "words"), [(key, each) for key in TEXTS for each in TEXTS[key]])
@pytest.mark.parametrize("lines_before", [0, 300])
def test_the_text_comes_back(encoding, words, lines_before):
    text = "1 FOR n=1 TO 9: PRINT n: NEXT n\r\n" * lines_before + f'10 PRINT "{words}"\r\n'
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("padding", [1, 2, 3, 117])
def test_a_short_listing_may_be_padded_with_nuls(padding):
    assert decode(b"10 PRINT 1\n" + bytes(padding)) == "10 PRINT 1\n"


def test_dos_text_that_could_be_windows_s_is_not_misread_in_silence():
    (warning,) = read_bytes('10 PRINT "£9"'.encode("cp437"), "x").warnings
    assert warning.startswith("x:1: the Spectrum has no 'œ'")


def test_plain_text_and_screens_do_without_the_library():
    script = (
        "import sys; from zxbasic.formats import read_bytes;"
        "read_bytes('10 REM \\xa3'.encode(), 'x'); read_bytes(bytes(6911) + b'8', 'x');"
        "sys.exit('charset_normalizer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
