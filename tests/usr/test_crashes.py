import warnings

import pytest

import zxbasic
from tests.usr.bench import spectrum


def run(rows, max_seconds=1):
    """The machine, the result, and all that the user is told."""
    zx = zxbasic.Spectrum()
    zx.enter(f'10 CLS: RANDOMIZE USR @go\n20 PRINT "back"\n#asm 60000\n{rows}\n#endasm')
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        result = zx.run(max_seconds=max_seconds)
    return zx, result, [str(notice.message) for notice in notices] + [str(zx.crash)] * bool(zx.crash)


def test_a_crash_names_its_usr_and_the_ret_and_the_push():
    _, result, told = run("go: ld hl,0\n push hl\n ret")
    assert result.status == "reset"
    assert told == [
        "USR 60000 (@go) at 10:2 has crashed, and reset the machine\n"
        'It last ran "ret" at @go+4 (<text>:6), which went to 0, '
        'left on the stack by "push hl" at @go+3 (<text>:5): is a POP missing?'
    ]


@pytest.mark.parametrize(
    ("code", "last"),
    [("00 c30000", '"jp $0000" at 40001'), ("c30100", '"jp $0001" at 40000'), ("c7", '"rst')],
)
def test_a_crash_in_code_with_no_source_gives_addresses(code, last):
    zx = spectrum("10 RANDOMIZE USR 40000", code)
    assert zx.run().status == "reset"
    assert zx.crash.message.startswith(
        f"USR 40000 at 10:1 has crashed, and reset the machine\nIt last ran {last}"
    )
    zx.enter("CLS")
    assert zx.crash is None


@pytest.mark.parametrize("line", ["NEW", "RANDOMIZE USR 0", "RANDOMIZE USR 4535", "RANDOMIZE USR 40000"])
def test_new_and_usr_0_are_no_crashes(line):
    zx = spectrum(f"10 {line}", "c3b711")
    assert (zx.run().status, zx.crash) == ("reset", None)


@pytest.mark.parametrize(
    ("start", "value"),
    [
        *(
            ("go:", value)
            for value in (1, 8, 3584, 4535, 6912, 16384, 20000, 22528, 30000, 60000, 62000, 65400)
        ),
        *(("go: halt\n halt\n call sub\n ret\nsub:", value) for value in (1, 8, 16384, 30000, 62000, 65400)),
    ],
)
def test_a_missing_pop_is_told_wherever_the_ret_goes(start, value):
    _, _, told = run(f"{start} ld hl,{value}\n push hl\nlast: ret")
    assert told
    assert all('"ret" at @last' in each and each.endswith("is a POP missing?") for each in told)


@pytest.mark.parametrize(
    "rows",
    [
        "go: pop hl\nlast: ret",
        "go: pop hl\n pop hl\nlast: ret",
        "go: pop hl\n pop hl\n pop hl\nlast: ret",
        "go: push bc\n call sub\n pop bc\n ret\nsub: pop hl\nlast: ret",
        "go: ld de,0\n push de\n call sub\n pop de\n ret\nsub: pop hl\nlast: ret",
    ],
)
def test_an_extra_pop_is_told(rows):
    (told,) = run(rows)[2]
    assert '"ret" at @last' in told
    assert told.endswith("is there a POP too many?")


@pytest.mark.parametrize(
    "rows",
    [
        "go: ld hl,on\n push hl\n ret\non: rst 8\n defb 10",  # a jump by RET, and then a report
        "go: push bc\n halt\n halt\n pop bc\n ret",
        "go: pop hl\n ld bc,5\n jp STACK_BC",  # a result of its own
        "go: call sub\n defb 0\n rst 8\n defb 10\nsub: pop hl\n inc hl\n push hl\n ret",
    ],
)
def test_sound_code_gets_no_warning(rows):
    _, result, told = run(rows)
    assert (result.status, told) == ("finished", [])


def test_a_subroutine_that_returns_to_the_start_of_its_usr_is_told():
    (told,) = run("go: call sub\n ret\nsub: push bc\nlast: ret", max_seconds=0.1)[2]
    assert 'is filling its stack, after "ret" at @last' in told


def test_a_ret_that_jumps_within_the_code_is_not_blamed_for_a_later_crash():
    (told,) = run("go: ld hl,on\n push hl\n ret\non: jp 0")[2]
    assert told.endswith('It last ran "jp $0000" at @on (<text>:7)')
