import copy
import json
import pickle

from zxbasic.errors import Diagnostic, Fix, ListingError, Span

SPAN = Span("a\x1b.bas", 2, 4, 2, 5)
MISTAKE = Diagnostic("expected a command", SPAN, "error", "use LET", Fix("Insert LET", SPAN, "LET "))


def test_a_diagnostic_is_a_string_that_is_safe_to_print():
    assert json.loads(json.dumps([MISTAKE])) == ["a\ufffd.bas:2: expected a command"]
    assert MISTAKE.in_full() == "a\ufffd.bas:2:4: expected a command (hint: use LET)"
    assert Diagnostic("block 3 is damaged", Span("a.tap")) == "a.tap: block 3 is damaged"


def test_copies_keep_every_field():
    error = pickle.loads(pickle.dumps(ListingError.of(MISTAKE, "10 a=1")))
    assert (error.line, error.column, error.hint) == (2, 4, "use LET")
    assert vars(error.diagnostic) == vars(copy.deepcopy(MISTAKE)) == vars(MISTAKE)
