"""What a page does when a stand-in for the CDN fails, or sends a wrong file."""

import io
import re
import zipfile

import pytest
from PIL import Image

from tests.browser.test_playground import Author
from tests.browser.visitor import Visitor, serve_npm


@pytest.fixture(scope="module")
def url(convert, tmp_path_factory):
    (file := tmp_path_factory.mktemp("game") / "game.bas").write_text("10 PRINT USR 7962")
    return convert(file)


@pytest.mark.parametrize("name", ["pyodide.mjs", "python_stdlib.zip", "z80-emulator/dist/Decode.js"])
def test_a_changed_file_from_the_cdn_is_not_run(new_context, pyodide, z80, url, tmp_path, name):
    folder, path = (z80, name) if "/" in name else (pyodide, f"pyodide/{name}")
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_bytes((folder / path).read_bytes() + b"\n")
    serve_npm(context := new_context(), tmp_path, pyodide, z80)
    visitor = Visitor(context, url)
    visitor.page.wait_for_selector("#player:not([data-state=starting])")
    assert f"The {name} that came from cdn.jsdelivr.net is not" in visitor.page.text_content("#failure")


def test_with_no_network_the_page_says_so(new_context, url):
    Visitor(new_context(), url).reads("failure", "Python could not be fetched from cdn.jsdelivr.net")


def test_a_changed_package_is_not_run(new_context, playground_site):
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        for package in ("numpy", "PIL"):
            script = "from zxbasic.errors import ZXBasicError; raise ZXBasicError('it ran')"
            archive.writestr(f"{package}/__init__.py", script)
    headers = {"Access-Control-Allow-Origin": "*"}
    context = new_context()
    asked = []

    def serve(route):
        asked.append(route.request.url)
        route.fulfill(body=wheel.getvalue(), headers=headers)

    context.route("**/pyodide/v*/full/*.whl", serve)
    author = Author(context, playground_site)
    author.sees("ZX Spectrum")
    Image.new("RGB", (256, 192)).save(picture := io.BytesIO(), "GIF")
    author.drop("picture.gif", picture.getvalue())
    author.reads("message-text", re.compile("it ran|could not be fetched"))
    assert asked
    assert "it ran" not in author.page.text_content("#message-text")
