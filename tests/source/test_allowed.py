"""A listing may read only its own folder and those that are allowed, by whatever route it is read."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import zxbasic
from tests.systems import needs_links
from zxbasic import Spectrum, formats
from zxbasic.cli import main
from zxbasic.errors import ListingError
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.source.includes import files_of
from zxbasic.tools import editing

PEEKS = '#code "../home/secret.txt" 60000\n10 PRINT CHR$ PEEK 60000\n'
REFUSAL = "outside the program's folder; to let it be read, use --allow "


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("home/secret.txt", "Secret")
    write("home/lib.bas", "25 PRINT 2\n35 GO TO 45\n45 STOP\n")
    write("game/peeks.bas", PEEKS)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def link(path, target):
    Path(path).symlink_to(Path(target).absolute(), target_is_directory=Path(target).is_dir())


def command(*words, stdin=None):
    return CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    "row",
    [
        '#include "../home/lib.bas"',
        '#include "..\\home\\lib.bas"',
        '#include "{top}/home/lib.bas"',
        '#include "sub/../../home/lib.bas"',
        '#include "sub/nested.bas"',
        '#include "../game2/lib.bas"',
        '#include "../home/missing.bas"',
        '#code "../home/secret.txt" 60000',
        '#udg a "../home/secret.txt"',
        '#font "../home/secret.txt"',
        '#screen "../home/secret.txt"',
    ],
)
def test_no_directive_reads_outside(row, tmp_path):
    write("game/sub/nested.bas", '#include "../../home/lib.bas"\n')
    write("game2/lib.bas", "20 STOP\n")
    write("game/main.bas", row.format(top=tmp_path) + "\n10 PRINT 1\n")
    with pytest.raises(ListingError, match=REFUSAL):
        formats.read("game/main.bas")


@pytest.mark.parametrize(("name", "target"), [("lib.bas", "home/lib.bas"), ("in/lib.bas", "home")])
@needs_links
def test_links_are_resolved(name, target):
    link("game/" + name.split("/")[0], target)
    write("game/main.bas", f'#include "{name}"\n')
    with pytest.raises(ListingError, match=f"it links to a file {REFUSAL}.*home"):
        formats.read("game/main.bas")
    assert formats.read("game/main.bas", allow="home").program == formats.read("home/lib.bas").program


@needs_links
def test_the_whole_folder_may_be_read_by_any_path(tmp_path):
    write("game/main.bas", f'#include "sub/a.bas"\n#include "{tmp_path}/game/c.bas"\n')
    write("game/sub/a.bas", '#include "../b.bas"\n')
    write("game/b.bas", "10 CLS\n")
    write("game/c.bas", "20 STOP\n")
    link("alias", "game")
    assert formats.list_program(formats.read("alias/main.bas").program) == "  10 CLS\n  20 STOP\n"


@pytest.mark.parametrize(
    "words",
    [
        "run --headless",
        "repl",
        "profile",
        "list",
        "catalogue",
        "check",
        "renumber",
        "convert -o game/out.tap",
        "convert -o game/out.z80",
        "shrink -o game/out.tap",
    ],
)
def test_every_command_refuses_until_the_folder_is_allowed(words):
    refused = command(*words.split(), "game/peeks.bas")
    assert refused.exit_code and REFUSAL in refused.output and not list(Path("game").glob("out.*"))
    assert command(*words.split(), "game/peeks.bas", "--allow", "home", "--allow", "game").exit_code == 0


def test_renumber_rewrites_nothing_outside():
    write("game/main.bas", '1 PRINT 1\n#include "../home/lib.bas"\n')
    assert REFUSAL in command("renumber", "--in-place", "game/main.bas").output
    assert Path("home/lib.bas").read_text().startswith("25 PRINT 2")
    command("renumber", "--in-place", "game/main.bas", "--allow", "home")
    assert Path("home/lib.bas").read_text() == "20 PRINT 2\n30 GO TO 40\n40 STOP\n"


def test_text_with_no_file_has_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.chdir("game")
    for read in (zxbasic.run, zxbasic.parse, formats.read_listing):
        with pytest.raises(ListingError, match=REFUSAL):
            read(PEEKS)
        assert read(PEEKS, allow=[tmp_path / "home"])
    assert REFUSAL in command("run", "--headless", "-", stdin=PEEKS).output
    assert REFUSAL in command("repl", stdin=".open peeks\n").output
    assert command("repl", "--allow", "../home", stdin=".open peeks\nRUN\n").stdout.count("S\n") == 1


def test_one_folder_as_a_string_is_not_taken_letter_by_letter(tmp_path):
    with pytest.raises(ListingError, match=REFUSAL):
        Spectrum(allow=str(tmp_path / "game")).load("game/peeks.bas")


@pytest.mark.parametrize("keyword", ["LOAD", "MERGE"])
def test_a_listing_that_a_program_loads_is_held_to_the_rule(keyword):
    write("game/part.bas", '#include "../home/lib.bas"\n')
    write("game/main.bas", f'10 {keyword} "part"\n20 GO TO 25\n')
    refused = command("run", "--headless", "game/main.bas")
    assert REFUSAL in refused.output and not refused.stdout
    assert command("run", "--headless", "game/main.bas", "--allow", "home").stdout.endswith("\n2\n")


@needs_links
def test_load_and_save_follow_no_link_out_of_the_folder():
    formats.convert(["home/lib.bas"], "home/lib.tap", autostart=25)
    link("game/lib.tap", "home/lib.tap")
    write("game/main.bas", '10 LOAD "lib"\n')
    assert f"it links to a file {REFUSAL}" in command("run", "--headless", "game/main.bas").output
    assert command("run", "--headless", "game/main.bas", "--allow", "home").exit_code == 0
    Spectrum(save_dir="game").enter('SAVE "lib" CODE 0,1')
    assert len(formats.read("game/lib.tap").blocks) == 2


def test_a_zip_cannot_pass_off_its_own_file_as_one_on_disk():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("main.bas", PEEKS)
        archive.writestr("../home/secret.txt", "decoy")
    with pytest.raises(ListingError, match="there is no file"):
        formats.read_bytes(data.getvalue(), "game.zip")


def test_a_draft_keeps_the_assets_that_were_allowed(tmp_path):
    before = ProgramWorkspace(zx := Spectrum(allow="home"), tmp_path / "drafts")
    before.open(Path("game/peeks.bas"))
    zx.enter("20 STOP")
    before.note_edit()
    before.close()
    after = ProgramWorkspace(zx := Spectrum(), tmp_path / "drafts")
    after.recover(after.drafts()[0])
    assert zx.run().output == "S\n"
    assert REFUSAL in after.save(Path("game/new.bas"))
    after.close()


def test_a_folders_name_cannot_add_a_directive():
    hostile = 'a" 50000\n#code "/secret" 60000\n#/main.bas'
    listing = formats.read_listing('#code "x.bin" 40000\n10 STOP', hostile, read_file=lambda path: b"x")
    (row,) = listing.assets.directives(None).splitlines()
    assert row.count('"') == 2


def test_what_is_watched_is_what_may_be_read():
    write("game/main.bas", '#include "../home/lib.bas"\n')
    assert files_of("game/main.bas") == ["game/main.bas"]
    assert [Path(file).name for file in files_of("game/main.bas", ["home"])] == ["main.bas", "lib.bas"]


def test_convert_names_what_it_packs():
    write("game/main.bas", '#include "lib.bas"\n#code "bytes.bin" 60000\n10 STOP\n')
    write("game/lib.bas", "20 STOP\n")
    write("game/bytes.bin", "x")
    lib, code = Path("game/lib.bas"), Path("game/bytes.bin")
    for name in ("convert", "shrink"):
        assert (
            command(name, "game/main.bas", "-o", "a.tap").stderr == f"zxbasic: a.tap: packed {lib}, {code}\n"
        )
    assert formats.convert(["game/main.bas"], "a.bas") == [f"a.bas: packed {lib}"]
    assert REFUSAL in formats.convert(["game/main.bas"], "home/a.bas")[0]


def test_a_page_packs_only_what_is_allowed_and_names_it():
    write("game/main.bas", '10 LOAD "peeks"\n')
    assert REFUSAL in command("convert", "game/main.bas", "-o", "a.html").stderr
    packed = command("convert", "game/main.bas", "-o", "a.html", "--allow", "home").stderr
    assert f"packed {Path('game/peeks.bas')}, {Path('home/secret.txt')}" in packed


@pytest.mark.parametrize("allow", [(), ("home",)])
def test_an_editor_reads_no_further_even_if_the_file_is_open(allow, tmp_path):
    main_file, lib = str(tmp_path / "game/main.bas"), str(tmp_path / "home/lib.bas")
    files = editing.Workspace(allow=allow)
    files.set_text(lib, "25 PRINT n\n")
    files.set_text(main_file, '10 LET n=1\n#include "../home/lib.bas"\n')
    assert any(REFUSAL in each for each in files.diagnostics()[main_file]) == (not allow)
    assert files.document(lib).file == (main_file if allow else lib)
    edited = {span.file for span, _ in files.rename(editing.Place(main_file, 1, 8), "m")}
    assert edited == ({main_file, lib} if allow else {main_file})


def test_a_workspace_cannot_set_what_vs_code_allows():
    manifest = json.loads((Path(zxbasic.__file__).parents[1] / "editors/vscode/package.json").read_bytes())
    assert manifest["contributes"]["configuration"]["properties"]["zxbasic.allow"]["scope"] == "machine"
