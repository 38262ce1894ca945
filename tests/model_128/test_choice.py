"""Which model runs a program, and what is said about it."""

import warnings

import pytest

import zxbasic
from zxbasic import ListingError, Spectrum
from zxbasic.formats import list_program, program_blocks, read_listing, tap_bytes

pytestmark = pytest.mark.filterwarnings("error::zxbasic.ZXBasicWarning")


def tape(source, autostart=None):
    return program_blocks(b"tape", read_listing(source).program, autostart=autostart)


def loaded(source, autostart=None, **options):
    zx = Spectrum(**options)
    zx.load_bytes(tap_bytes(tape(source, autostart)))
    return zx


def notices(action):
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = action()
    return result, [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("10 LET play=2: LET spectrum=3: IF play THEN PRINT play*spectrum", "6\n"),
        ("10 LET PLAY=2: LET play on=4: PRINT PLAY;play on", "24\n"),
        ('10 REM PLAY "a"\n20 PRINT "x: PLAY ";"\\t\\u"', "x: PLAY ⓉⓊ\n"),
        ('10 PRINT "\\u": STOP\n20 \\{raw}\\u"abc"', "Ⓤ\n"),
    ],
)
def test_a_48k_listing_stays_so(source, output):
    zx = Spectrum()
    zx.load_bytes(source.encode())
    assert (zx.run().output, zx.model) == (output, "48")


@pytest.mark.parametrize(
    "statement",
    [
        'PLAY "a"',
        'play"a","b"',
        "PLAYa$",
        "IF play THEN Play STR$ play",
        "spectrum",
        "CAT !",
        'load!"a" code',
    ],
)
def test_a_listing_chooses_the_128k(statement):
    source = f"10 LET play=1\n20 {statement}\n"
    for take in (Spectrum.enter, lambda zx, text: zx.load_bytes(text.encode())):
        zx = Spectrum()
        _, (notice,) = notices(lambda: take(zx, source))  # noqa: B023
        assert zx.model == "128" and ":2: " in notice and "128K" in notice
        listed = zx.listing()
        assert "\\" not in listed and read_listing(listed).program == read_listing(source).program
    with pytest.raises(ListingError, match="128 BASIC"):
        zxbasic.run(source, model="48")


@pytest.mark.parametrize("model", [None, "48"])
@pytest.mark.parametrize("statement", ["FORMAT a$;n", 'FORMAT "p";300'])
def test_a_statement_that_interface_1_has_too_leaves_a_listing_on_the_48k(statement, model):
    zx = Spectrum(model=model)
    zx.load_bytes(f'10 PRINT "\\u": STOP\n20 {statement}'.encode())
    assert (zx.run().output, zx.model) == ("Ⓤ\n", "48")


def test_a_listing_that_comes_to_such_a_statement_goes_on_as_a_128k():
    zx = Spectrum()
    zx.load_bytes(b'10 IF 1 THEN FORMAT "p";300')
    result, (notice,) = notices(zx.run)
    assert (result.report.code, zx.model, "FORMAT" in notice) == ("0", "128", True)


def test_a_missing_let_is_still_named():
    with pytest.raises(ListingError, match="begins with LET"):
        zxbasic.run("10 play=1")


def test_a_typed_line_keeps_the_program_and_variables():
    zx = Spectrum()
    zx.enter("10 PRINT n\nLET n=4")
    result, (notice,) = notices(lambda: zx.enter('SAVE !"p": CAT !: GO TO 10'))
    assert (result.output.split(), zx.model) == (["p", "4"], "128")


@pytest.mark.parametrize(
    "source",
    [
        '10 PRINT "\\u": STOP\n20 CAT !',
        '10 PRINT "\\u": IF PEEK 2899=159 THEN CAT !',
        '10 PRINT "\\u": IF PEEK 2899<>159 THEN GO TO 30\n20 CAT !\n30 REM',
        '10 PRINT "\\u": GO TO 30\n20 SPECTRUM\n30 REM',
        '10 PRINT "\\u": STOP\n20 \\{raw}\\u)(',
    ],
)
def test_a_tape_that_runs_on_a_48k_still_does(source):
    zx = loaded(source)
    assert (zx.run().output, zx.model) == ("Ⓤ\n", "48")


def test_a_tape_that_cannot_avoid_128_basic_starts_on_it():
    zx, (notice,) = notices(lambda: loaded('5 STOP\n10 PRINT "\\u": GO SUB 30: CAT !\n30 RETURN', 10))
    assert notice == "line 10 has CAT !, so this is a 128K Spectrum"
    assert zx.run().output.strip() == "PLAY"


def test_otherwise_it_changes_when_the_statement_is_reached():
    source = "10 FOR i=1 TO 900: IF i>898 THEN SAVE !STR$ i CODE 0,1\n20 NEXT i: CAT !"
    zx = loaded(source.replace("CAT !", "IF i THEN CAT !"))
    assert zx.model == "48"
    result, (notice,) = notices(zx.run)
    assert (result.output.split(), zx.model) == (["899", "900"], "128")
    assert (
        result.statements == loaded(source.replace("CAT !", "IF i THEN CAT !"), model="128").run().statements
    )


def test_a_program_that_is_loaded_chooses_too():
    zx = Spectrum()
    zx.load_bytes(tap_bytes(tape('10 LOAD ""', 10) + tape('10 PRINT "\\t": CAT !', 10)))
    result, (notice,) = notices(zx.run)
    assert "SPECTRUM" in result.output and result.report.code == "0"


def test_the_next_program_is_back_on_the_48k():
    zx, _ = notices(lambda: loaded("10 CAT !"))
    zx.load_bytes(b"10 PRINT CHR$ 164,PEEK 23388")
    assert (zx.run().output.split(), zx.model) == (["Ⓤ", "0"], "48")


def test_a_chosen_48k_says_why_it_stops():
    result, (notice,) = notices(loaded('10 CLS: ERASE !"a"', model=48).run)
    assert (str(result.report), notice) == (
        "C Nonsense in BASIC, 10:2",
        "line 10 has ERASE !, which only 128 BASIC can run",
    )


def test_an_unknown_model():
    with pytest.raises(ValueError, match="48 or 128"):
        Spectrum(model="+3")


def test_spectrum_leaves_128_basic_for_good():
    zx = Spectrum(model="128")
    zx.enter('10 LET a=1: SPECTRUM : PRINT "never"\n20 PRINT a;"\\t": OUT 32765,17: LPRINT 1: CAT !')
    assert str(zx.run().report) == "0 OK, 10:2"
    result, _ = notices(lambda: zx.enter("GO TO 20"))
    assert (result.output, str(result.report), zx.model) == ("1Ⓣ\n", "C Nonsense in BASIC, 20:4", "128")
    assert len(zx.printer.rows) == 8


@pytest.mark.parametrize(
    "pages",
    [
        "FOR i=0 TO 7: OUT 32765,16+i: NEXT i",
        "POKE 23388,20",
        "OUT 32765,24",
        "FOR i=0 TO 8: READ b: POKE 4e4+i,b: NEXT i: RANDOMIZE USR 4e4: DATA 1,253,127,62,19,237,121,24,254",
    ],
)
def test_paging_gets_one_message(pages):
    if "USR" in pages:
        pytest.importorskip("skoolkit")
    result, (notice,) = notices(lambda: zxbasic.run(f"10 {pages}", model="128", max_seconds=2))
    assert "pages the 128K's memory" in notice and result.report.code == "A"
    result, (notice,) = notices(lambda: zxbasic.run(f"10 {pages}: PRINT 1", max_seconds=2))
    assert "tries to page the 128K's memory" in notice and "goes on as a 48K" in notice
    assert result.output == ("" if "USR" in pages else "1\n")  # that code never returns


@pytest.mark.parametrize(
    "statements",
    [
        "OUT 32765,16: OUT 32765,48: POKE 23388,16",
        "FOR p=0 TO 252: OUT p,1: NEXT p",
        "FOR a=23296 TO 23551: POKE a,17: NEXT a",
        "FOR a=23551 TO 23296 STEP -1: POKE a,24: NEXT a",
        "FOR a=23296 TO 23551: POKE a,0: NEXT a",
    ],
)
def test_a_48k_program_that_pages_nothing_gets_no_notice(statements):
    assert notices(lambda: zxbasic.run(f"10 {statements}"))[1] == []


def test_a_48k_keeps_what_is_poked_at_23388_and_warns_again_for_the_next_program():
    zx = Spectrum()
    for _ in range(2):
        zx.load_bytes(b"10 POKE 23388,17: OUT 32765,17: PRINT PEEK 23388")
        result, (notice,) = notices(zx.run)
        assert notice.startswith("POKE 23388,17 ") and result.output == "17\n"


def test_the_serial_printer_leaves_the_system_variables_alone():
    zx = Spectrum(model="128")
    before = bytes(zx.memory[23296:23552])
    zx.enter('10 LPRINT "a",1;TAB 40;"\\a";CHR$ 164: LPRINT "end";')
    zx.run()
    assert zx.printer.text == "a       1" + " " * 31 + "? PLAY\nend\n"
    zx.enter("COPY")
    assert bytes(zx.memory[23296:23552]) == before


def test_the_disc_outlasts_new_and_belongs_to_each_copy():
    zx = Spectrum()
    before = zx.copy()
    notices(lambda: zx.enter('SAVE !"a" CODE 0,1'))
    other = zx.copy()
    other.enter('ERASE !"a"')
    zx.enter("NEW")
    assert (zx.enter("CAT !").output.strip(), other.enter("CAT !").output) == ("a", "")
    zx.restore(before)
    assert (zx.model, zx.enter("PRINT CHR$ 164").output) == ("48", "Ⓤ\n")


def test_junk_is_listed_as_graphics():
    program = read_listing('10 \\{raw}\\u)(\n20 PRINT "\\u"').program
    assert "PLAY" not in list_program(program) and read_listing(list_program(program)).program == program


def test_machine_code_stops_at_the_out_that_pages():
    pytest.importorskip("skoolkit")
    zx = Spectrum(model="128")
    zx.memory[40000:40013] = bytes.fromhex("01fd7f 3e11 ed79 3250c3 18fe 00")  # page, then write to 50000
    result, _ = notices(lambda: zx.enter("RANDOMIZE USR 40000"))
    assert (result.report.code, zx.memory[50000]) == ("A", 0)


def test_the_spectrums_own_editor_refuses_play_only_on_a_chosen_48k():
    for model, is_refused in (("48", True), (None, False)):
        zx = Spectrum(model=model)
        zx.type('10 PLAY "c"\n')
        notices(lambda: zx.command_line(max_seconds=5))  # noqa: B023
        assert (zx.editing, bool(zx.lines)) == (is_refused, not is_refused)
