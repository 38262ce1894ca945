"""A project in the playground: its files, its zip, its tapes, and where its messages lead."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from zxbasic import Spectrum, formats, run
from zxbasic.errors import FileError
from zxbasic.formats.tape import CODE, UNUSED, Header, data_block, program_blocks
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.web import playground
from zxbasic.frontends.web.project import contents_of, new_project
from zxbasic.frontends.web.project_files import opened


def output(contents):
    zx = Spectrum()
    zx.load_contents(contents)
    return zx.run(max_seconds=600).output


def program(name, text):
    return program_blocks(name, formats.read_listing(text).program, b"", 10)


def ending(bench, project):
    bench.start(project, {})
    return next(each["ending"] for each in iter(bench.player.tick, None) if each.get("ending"))


def text_at(text, place):
    return text[place["from"] : place["to"]]


BYTES = [Header(CODE, b"data      ", 1, 40000, UNUSED).block(), data_block(b"\7")]
TAPE = [
    *program(b"loader", '10 LOAD "" CODE: LOAD ""'),
    *BYTES,
    *program(b"game", '10 PRINT "the game has ";PEEK 40000: REM and is the longer'),
    *program(b"other", '10 PRINT "another, and the longest of all the programs that are on the tape"'),
]

# Zips

PROJECTS = {
    "flat": ('#include "a.bas"', {"a.bas": b'10 PRINT "right"'}),
    "a folder that is only named": ('#include "lib/a.bas"', {"a.bas": b'10 PRINT "right"'}),
    "namesakes": (
        '#include "x/a.bas"\n#include "y/a.bas"',
        {"x/a.bas": b'10 PRINT "ri";', "y/a.bas": b'20 PRINT "ght"'},
    ),
    "the folder above": ('#include "../lib/a.bas"', {"a.bas": b'10 PRINT "right"'}),
    "an unused listing": ('10 PRINT "right"', {"a.bas": b'10 PRINT "wrong"'}),
    "an unused tape": ('10 PRINT "right"', {"a.tap": tap_bytes(TAPE)}),
    "a part that is LOADed": ('10 LOAD "a"', {"a.bas": b'10 PRINT "right"'}),
    "assembly": ('#code "a.asm"\n10 PRINT CHR$ PEEK @at;"ight"', {"a.asm": b'at: db "r"'}),
}


@pytest.mark.filterwarnings("ignore:game.zip. read")  # of a file that the program does not use
@pytest.mark.parametrize(("text", "files"), PROJECTS.values(), ids=PROJECTS)
def test_a_zip_runs_and_comes_back_whole(bench, text, files):
    project = new_project("game.bas", text, files)
    data = bench.zip(project)["data"]
    assert output(formats.read_bytes(data, "game.zip")).endswith("right\n")
    assert not [name for name in zipfile.ZipFile(io.BytesIO(data)).namelist() if ".." in name]
    back = opened({"copy.zip": data}).project
    assert (back["name"], back["text"]) == ("game", text)
    assert sorted(back["files"].values()) == sorted(project["files"].values())
    assert bench.tape(back) == bench.tape(project)


def test_a_program_with_a_mistake_goes_out_and_comes_back(bench):
    project = new_project("game.bas", '10 LOAD "a": PRNT', {"a.bas": b"10 STOP"})
    made = bench.zip(project)
    assert "game.bas:1:" in made["warnings"][0]
    assert opened({"game.zip": made["data"]}).project == project


def test_anyones_zip_opens_with_all_its_files():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for path in sorted((Path(__file__).parents[2] / "examples/floe").iterdir()):
            archive.write(path, f"floe/{path.name}")
    project, floe = opened({"a.zip": stream.getvalue()}).project, dict(playground.examples())["Floe"]
    assert (project["name"], project["files"]) == ("floe", floe["files"])


def test_floe_is_read_and_drawn_on_without_numpy_or_pillow(tmp_path):
    script = """
import json, sys
sys.modules.update(numpy=None, PIL=None)
from zxbasic.frontends.web.workbench import Workbench
bench, floe = Workbench(sys.argv[1]), json.load(sys.stdin)
floe["files"]["font.png"] = bench.draw(floe, "Character space", [(1, 0, True)])["contents"]
bench.start(floe, {})
print(bench.player.zx.assets.font.data[0])
"""
    floe = json.dumps(dict(playground.examples())["Floe"])
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path], input=floe, capture_output=True, text=True
    )
    assert done.stdout == "64\n", done.stderr


def test_the_listing_alone_is_not_downloaded_in_silence(bench):
    assert "without a.bas" in bench.listing(new_project("m.bas", "", {"a.bas": b""}))["warnings"][0]


# Tapes


def test_a_tape_opens_at_its_main_program_and_offers_the_others(bench):
    project, remarks = opened({"t.tap": tap_bytes(TAPE)})
    assert "the game has" in project["text"]
    assert "has 3 programs" in remarks[0]
    project["text"] = project["text"].replace("has", "still has")
    assert "the game still has 7" in output(contents_of(project))
    back = opened({"t.zip": bench.zip(project)["data"]}).project
    assert "the game still has 7" in output(contents_of(back))

    assert [number for number, _ in bench.view(project, "t.tap")["programs"]] == [1, 3, 4]
    assert output(contents_of(bench.program_on_tape(project, "t.tap", 4))).startswith("another")


@pytest.mark.parametrize("block", [1, 3, 5])
def test_damage_is_told_of(block):
    blocks = [each[:-1] + bytes([each[-1] ^ (at == block)]) for at, each in enumerate(TAPE)]
    project, remarks = opened({"t.tap": tap_bytes(blocks)})
    assert f"block {block + 1} " in remarks[0]
    assert "bad checksum" in remarks[0]
    assert "the game has" in project["text"]


def test_a_tape_that_version_2_stored_still_has_its_loader_as_its_text():
    old = new_project("t.tap", '#autostart 10\n  10 LOAD ""CODE : POKE 40000,9: LOAD ""\n', {}, "t.tap")
    old["files"] = opened({"t.tap": tap_bytes(TAPE)}).project["files"]
    assert "the game has 9" in output(contents_of(old))


# Files


@pytest.mark.parametrize(
    "name", ["", "../a.bas", "/a.bas", 'a"b', "A.BAS", "main", "a\nb", ".hidden", "x" * 200]
)
def test_a_bad_or_taken_name_is_refused(bench, name):
    with pytest.raises(FileError, match="name has|already has"):
        bench.new_file(new_project("main.bas", "", {"a.bas": b""}), name)


def test_a_new_file_gets_the_row_that_names_it_unless_it_has_one(bench):
    project = new_project("main.bas", '#include "b.bas"', {})
    rows = [bench.new_file(project, name)["directive"] for name in ("a", "b", "c.asm", "notes.txt")]
    assert rows == ['#include "a.bas"', "", '#code "c.asm"', ""]


def test_a_dropped_file_keeps_its_name_and_its_folder(bench):
    project = new_project("main.bas", '#code "blob" 50000\n#include "lib/a.bas"', {"lib/a.bas": b"10 CLS"})
    assert set(bench.open(project, {"blob": b"\1", "a.bas": b"10 STOP"})["attached"]) == {"blob", "lib/a.bas"}


def test_the_rows_that_name_a_file_follow_it(bench):
    files = {"a.bas": b'#udg a "s.bin"\n10 PRINT "a.bas"', "s.bin": bytes(8)}
    renamed = bench.rename_file(new_project("m.bas", '#include "a.bas"', files), "a.bas", "lib/b")
    assert renamed["key"] == "lib/b.bas"
    assert dict(renamed["texts"]) == {
        "": '#include "lib/b.bas"',
        "a.bas": '#udg a "../s.bin"\n10 PRINT "a.bas"',
    }


def test_graphics_that_look_like_text_are_not_edited_as_text(bench):
    project = new_project(
        "m.bas", '#udg a "s.bin"\n#include "part.zxb"', {"s.bin": b"<BBBBBB<", "part.zxb": b"CLS"}
    )
    assert ("text" in bench.view(project, "s.bin"), bench.view(project, "part.zxb")) == (
        False,
        {"text": "CLS"},
    )


# Messages


def test_mistakes_in_includes_and_assembly_have_their_files_and_rows(bench):
    files = {"a.bas": b"10 CLS\n20 PRNT", "b.asm": b"go: ld a,1\n ld q,\n", "alone.bas": b"\n\n10 LET"}
    project = new_project("m.bas", '#include "lib/a.bas"\n#code "b.asm"', files)
    found = json.loads(bench.check(project, "b.asm"))
    assert {(each["file"], each["row"]) for each in found["marks"]} >= {("a.bas", 2), ("b.asm", 2)}
    assert [4, 6, "mnemonic"] in found["words"]
    assert json.loads(bench.check(project, "alone.bas"))["marks"][-1]["row"] == 3
    place = bench.place_named_in(project, "lib/a.bas:2:4: what is PRNT?")
    assert place == {"file": "a.bas", "row": 2, "from": 10, "to": 10}


def test_a_report_is_explained_and_placed_in_its_include(bench):
    include = "10 CLS\n20 CLS: PRINT 1/0: STOP"
    project = new_project("m.bas", '#include "a.bas"', {"a.bas": include.encode()})
    explained = bench.explain(project, ending(bench, project))
    assert "division by zero" in explained["markdown"]
    assert (explained["place"]["file"], text_at(include, explained["place"])) == ("a.bas", "PRINT 1/0")


def test_a_report_from_a_tape_is_placed_in_its_listing(bench):
    project = opened({"t.tap": tap_bytes(program(b"a", "10 CLS: READ a") + BYTES)}).project
    explained = bench.explain(project, ending(bench, project))
    assert text_at(project["text"], explained["place"]) == "READ a"


@pytest.mark.filterwarnings("ignore::zxbasic.errors.ZXBasicWarning")
@pytest.mark.parametrize(("statement", "words"), [('LOAD "lost"', "LOAD"), ("STOP", "CONTINUE goes on")])
def test_a_stop_and_a_missing_file_are_explained_and_placed(bench, statement, words):
    project = new_project("m.bas", f"10 CLS: {statement}: CLS", {})
    explained = bench.explain(project, ending(bench, project))
    assert (words in explained["markdown"], explained["isQuiet"]) == (True, False)
    assert text_at(project["text"], explained["place"]) == statement


def test_stop_does_not_wait_out_a_beep(bench):
    bench.start(new_project("m.bas", "10 BEEP 10,0: GO TO 10", {}), {})
    bench.player.tick()
    bench.player.press_break()
    updates = []
    while not (updates and updates[-1].get("ending")):
        updates.append(bench.player.tick())
    assert updates[-1]["ending"]["report"].startswith("L BREAK")
    assert len([each for each in updates if each["delay"] > 0]) <= 1
    assert [bench.player.tick()["delay"] for _ in range(20)][-1] > 0


# The guide and the manual


def test_the_guide_builds_a_game_around_what_the_user_has_typed(bench):
    project = new_project("m.bas", '# mine\n10 PRINT "my own"\n40 REM quiet', {})
    text = bench.with_lesson(project, len(bench.guide()))
    assert [row.split()[0] for row in text.splitlines()] == ["#", *map(str, range(10, 101, 10))]
    result = run(text, inputs=[str(guess) for guess in range(1, 21)])
    assert (result.output.splitlines()[0], str(result.report)) == ("my own", "0 OK, 100:1")


@pytest.mark.parametrize(("query", "title"), [("draw", "DRAW"), ("random", "RND"), ("cirlce", "CIRCLE")])
def test_a_search_finds_the_entry_that_is_meant_first(bench, query, title):
    assert json.loads(bench.manual(query))[0][1] == title


def test_each_title_in_the_manual_finds_its_own_entry(bench):
    titles = [title for _, title, _ in json.loads(bench.manual(""))]
    assert [json.loads(bench.manual(title))[0][1] for title in titles] == titles
