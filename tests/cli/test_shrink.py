from pathlib import Path

from zxbasic.formats import program_blocks, read, read_listing, tap_bytes
from zxbasic.formats.tape import CODE, Header, data_block

COUNTING = (
    '10 REM counts\n20 LET total=0\n30 FOR i=1 TO 10: LET total=total+i: NEXT i\n40 PRINT "sum ";total\n'
)


def test_it_reports_the_bytes_and_the_time(zxbasic):
    Path("p.bas").write_text(COUNTING)
    result = zxbasic("shrink", "p.bas", "-o", "p.tap", "--numbers")
    sizes, time = result.stdout.splitlines()
    assert (result.exit_code, sizes) == (0, "p.bas: 91 bytes in 4 lines became 42 in 1 line: 53.8% smaller")
    assert time.startswith("  on a Spectrum, its first 23 statements took 0.")
    assert zxbasic("run", "--headless", "p.tap").stdout == "sum 55\n"


def test_packing_proves_the_lengths(zxbasic):
    Path("p.bas").write_text(COUNTING)
    assert zxbasic("shrink", "p.bas", "-o", "q.bas", "--lines", "2", "--width", "20").exit_code == 0
    assert Path("q.bas").read_text().splitlines()[-2:] == [
        "#   line 1 has 20 characters",
        "#   line 2 has 13 characters",
    ]
    result = zxbasic("run", "--headless", "q.bas")
    assert (result.stdout, result.stderr) == ("sum 55\n", "0 OK, 2:2\n")


def test_packing_says_by_how_much_it_missed(zxbasic):
    Path("p.bas").write_text(COUNTING)
    result = zxbasic("shrink", "p.bas", "-o", "q.bas", "--lines", "3", "--width", "9")
    assert result.exit_code == 1
    assert "missed by 2 lines: it needs 5" in result.stdout
    assert "missed by 1 character: line 5 has 10" in result.stdout


def test_each_program_on_a_tape_is_shrunk_and_other_files_are_copied(zxbasic):
    loader = read_listing('10 REM loads\n20 LOAD ""CODE\n30 LOAD ""').program
    code = [Header(CODE, b"code      ", 1, 40000, 0).block(), data_block(b"*")]
    game = read_listing("10 REM plays\n20 STOP\n30 PRINT PEEK 40000").program
    blocks = (
        program_blocks(b"loader    ", loader, b"", 20) + code + program_blocks(b"game      ", game, b"", 30)
    )
    Path("in.tap").write_bytes(tap_bytes(blocks))
    assert zxbasic("shrink", "in.tap", "-o", "out.tap").stdout.count("smaller") == 2
    assert read("out.tap").blocks[2:4] == code
    assert zxbasic("run", "--headless", "out.tap").stdout.endswith("42\n")


def test_a_program_that_another_merges_keeps_its_lines_and_names(zxbasic):
    main = read_listing('10 MERGE "": GO SUB 500: PRINT total: STOP').program
    part = read_listing("500 LET total=7\n510 RETURN").program
    Path("in.tap").write_bytes(
        tap_bytes(program_blocks(b"main      ", main) + program_blocks(b"part      ", part))
    )
    assert 'MERGE may join it to "main" in in.tap' in zxbasic("shrink", "in.tap", "-o", "out.tap").stdout
    assert zxbasic("run", "--headless", "out.tap").stdout.endswith("7\n")


def test_a_file_with_no_program_is_refused_and_nothing_is_written(zxbasic):
    Path("a.scr").write_bytes(bytes(6912))
    result = zxbasic("shrink", "a.scr", "-o", "out.tap")
    assert (result.exit_code, Path("out.tap").exists()) == (2, False)
    assert "holds no BASIC program" in result.stderr


def test_what_it_writes_loads_without_a_warning(zxbasic):
    Path("p.bas").write_text("10 PRINT 163;163;163")
    zxbasic("shrink", "p.bas", "-o", "q.bas", "--numbers")
    assert r'CODE "\t"' in Path("q.bas").read_text()
    assert zxbasic("check", "--strict", "q.bas").exit_code == 0
    assert zxbasic("list", "q.bas").output == Path("q.bas").read_text()


def test_it_writes_a_game_page(zxbasic):
    Path("p.bas").write_text(COUNTING)
    assert zxbasic("shrink", "p.bas", "-o", "p.html").exit_code == 0
    assert "<title>p</title>" in Path("p.html").read_text(encoding="utf-8")


def test_a_part_keeps_its_lines_when_it_is_given_alone_or_by_its_number(zxbasic):
    Path("main.bas").write_text('10 MERGE "level": GO TO 500\n')
    Path("level.bas").write_text("400 REM\n500 LET total=7\n510 PRINT total\n")
    zxbasic("convert", "main.bas", "level.bas", "-o", "both.tap")
    Path("elsewhere").mkdir()
    Path("both.tap").rename("elsewhere/both.tap")
    for arguments in (["level.bas"], ["elsewhere/both.tap", "--program", "2"]):
        assert "MERGE may join it to" in zxbasic("shrink", *arguments, "-o", "elsewhere/out.bas").stdout
        assert "500 LET total=7" in Path("elsewhere/out.bas").read_text()


def test_code_that_is_loaded_into_the_program_is_seen_from_its_header(zxbasic):
    code = [Header(CODE, b"code      ", 1, 23800, 0).block(), data_block(b"*")]
    Path("in.tap").write_bytes(
        tap_bytes(program_blocks(b"main", read_listing('10 LOAD ""CODE').program) + code)
    )
    assert "nothing was changed: LOAD CODE may change" in zxbasic("shrink", "in.tap", "-o", "out.tap").stdout


def test_packing_refuses_graphics_that_it_cannot_count(zxbasic):
    Path("p.bas").write_text("#udg a\n" + "XXXX....\n" * 8 + "10 CLS\n")
    result = zxbasic("shrink", "p.bas", "-o", "q.tap", "--lines", "10")
    assert (result.exit_code, Path("q.tap").exists()) == (2, False)
    assert "p.bas:1: --lines and --width cannot count the graphic a" in result.stderr


def test_a_trial_that_stops_at_machine_code_says_so(zxbasic):
    Path("p.bas").write_text("10 PRINT 1.0: PRINT 2\n20 RANDOMIZE USR 40000\n")
    result = zxbasic("shrink", "p.bas", "-o", "q.tap")
    assert "the trial went no further, as line 20 calls machine code" in result.stdout
