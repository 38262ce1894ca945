"""The parser's tables are kept on disk where that is possible, and never needed."""

import shutil
from pathlib import Path

import platformdirs

from tests.language.typing_in import typed
from zxbasic.language import ast, parse_tables
from zxbasic.language.parse_tables import load_parser


def works(parser):
    return parser.parse(typed("NEXT i"), "statement") == ast.Next("i")


def test_tables_go_to_the_first_folder_that_will_take_them_and_are_used_again(tmp_path):
    (tmp_path / "file").touch()
    folders = [str(tmp_path / "file" / "cache"), str(tmp_path / "cache")]
    assert works(load_parser(folders))
    (saved,) = (tmp_path / "cache").iterdir()
    written = saved.stat().st_mtime_ns
    assert works(load_parser(folders))
    assert saved.stat().st_mtime_ns == written

    saved.write_bytes(saved.read_bytes()[:1000])
    assert works(load_parser(folders))
    assert saved.stat().st_size > 1000


def test_no_folder_is_needed():
    assert works(load_parser([]))


def test_the_users_cache_folder_is_used_if_the_packages_cannot_be(tmp_path, monkeypatch):
    shutil.copy(Path(parse_tables.__file__).with_name("grammar.lark"), tmp_path)
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(parse_tables, "_HERE", str(tmp_path))
    monkeypatch.setattr(platformdirs, "user_cache_dir", lambda name, **_: str(tmp_path / "Caches" / name))
    assert works(load_parser())
    assert len(list((tmp_path / "Caches" / "zxbasic").iterdir())) == 1
