"""A function or a statement that says nothing of its effects runs rightly, whatever it does."""

import zxbasic
from zxbasic.language.keywords import BY_WORD, Keyword
from zxbasic.runtime.expressions import functions
from zxbasic.runtime.statements.printing import PrintingStatements


def undeclare(monkeypatch, word):
    row = BY_WORD[word]
    monkeypatch.setitem(BY_WORD, word, Keyword(row.code, row.word, row.kind, row.operands))


def seen_by(give_meaning, statement, closures_only):
    """Each call notes the time and the statement. A late one deletes a variable that is about to be read."""
    seen = []

    def meaning(*_):
        seen.append((zx.seconds, zx.memory[23621:23624]))
        if len(seen) == 700:
            del zx.variables["b"]
        return None if statement.startswith("BORDER") else 1

    give_meaning(meaning)
    zx = zxbasic.Spectrum()
    zx.enter(f"10 LET b=1: FOR i=1 TO 900\n20 LET a=i: {statement}: LET a=b\n30 NEXT i")
    if closures_only:
        zx.tracer = lambda line, statement: False
    return str(zx.run().report), seen


def test_a_function(monkeypatch, regions_run):
    def give_meaning(meaning):
        monkeypatch.setitem(functions.PURE_FUNCTIONS, "ABS", functions.Function(meaning))

    undeclare(monkeypatch, "ABS")
    report, seen = seen_by(give_meaning, "LET a=ABS 5+b", closures_only=False)
    assert regions_run
    assert (report, len(seen)) == ("2 Variable not found, 20:2", 700)  # so ABS 5 was not worked out just once
    assert (report, seen) == seen_by(give_meaning, "LET a=ABS 5+b", closures_only=True)


def test_a_statement(monkeypatch, regions_run):
    def give_meaning(meaning):
        vars(meaning).update(vars(PrintingStatements.border))
        monkeypatch.setattr(PrintingStatements, "border", meaning)

    undeclare(monkeypatch, "BORDER")
    report, seen = seen_by(give_meaning, "BORDER 1", closures_only=False)
    assert regions_run
    assert (report, len(seen)) == ("2 Variable not found, 20:3", 700)
    assert (report, seen) == seen_by(give_meaning, "BORDER 1", closures_only=True)
