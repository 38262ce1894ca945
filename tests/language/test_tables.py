"""The parser's tables are kept on disk where that is possible, and never needed."""

from tests.language.typing_in import typed
from zxbasic.language import ast
from zxbasic.language.tables import load_parser


def works(parser):
    return parser.parse(typed("NEXT i"), "statement") == ast.Next("i")


def test_tables_go_to_the_first_folder_that_will_take_them_and_are_used_again(tmp_path):
    (tmp_path / "file").touch()
    folders = [str(tmp_path / "file" / "cache"), str(tmp_path / "cache")]
    assert works(load_parser(folders))
    (tables,) = (tmp_path / "cache").iterdir()
    written = tables.stat().st_mtime_ns
    assert works(load_parser(folders))
    assert tables.stat().st_mtime_ns == written

    tables.write_bytes(tables.read_bytes()[:1000])
    assert works(load_parser(folders))
    assert tables.stat().st_size > 1000


def test_no_folder_is_needed():
    assert works(load_parser([]))
