"""Lines entered one at a time, and the question that INPUT is asking."""

import random

import zxbasic


def test_lines_entered_singly_between_runs_and_pokes_make_the_same_program():
    chance, zx, expected = random.Random(1), zxbasic.Spectrum(), {1: "REM a"}
    zx.enter("1 REM a")
    for count in range(300):
        line = chance.randrange(2, 40)
        expected[line] = chance.choice(["", f"DATA {count}", "CLS"])
        zx.enter(f"{line} {expected[line]}")
        if count % 50 == 0:
            letter = chance.choice("bcdef")
            zx.enter(f'POKE 23760,CODE "{letter}"')
            expected[1] = f"REM {letter}"
    assert zx.listing() == "".join(f"{line:4} {text}\n" for line, text in sorted(expected.items()) if text)


def test_read_keeps_its_place_when_a_line_is_entered_before_or_after_it():
    zx = zxbasic.Spectrum()
    zx.enter("20 DATA 1,2,3\nREAD a\n30 CLS\nREAD b\n10 CLS\nREAD c")
    assert dict(zx.variables) == {"a": 1, "b": 2, "c": 3}


def test_the_question_never_has_the_cursor_or_the_answer_in_it():
    zx, seen = zxbasic.Spectrum(), set()

    class Typist:
        has_keys = has_viewer = True

        def frame(self):
            if zx.editing:
                seen.add(zx.question)
                zx.type("x" if len(zx.edit_line) < 60 else "\n")
            return 1

    zx.attach(Typist())
    assert zx.enter('INPUT "Name? "; LINE a$').report.code == "0"
    assert seen == {"Name? "}
