"""What the playground's graphics panel shows, and the changes to a project that drawing makes."""

from itertools import count

from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.project import Project
from zxbasic.frontends.web.project_text import ProjectText
from zxbasic.machine.font import FONT
from zxbasic.machine.memory import UDG_COUNT
from zxbasic.source.assets import CELL, drawn_rows
from zxbasic.tools.editing import drawing
from zxbasic.tools.editing.graphics import graphics


def figures(text: ProjectText) -> list[dict[str, object]]:
    return [
        {
            "title": each.title,
            "isFont": each.is_font,
            "rows": each.rows,
            "file": projects.key_of(text.project, each.span.file),
            "place": text.place(each.span) if each.span.row else None,
        }
        for each in drawing.figures(text.main)
    ]


def draw(text: ProjectText, title: str, pixels: list[tuple[int, int, bool]]) -> dict[str, object]:
    """The "edits" to the text, or a file's new "contents" in base 64. Raises CannotDraw."""
    figure = next((each for each in drawing.figures(text.main) if each.title == title), None)
    if figure is None or any(max(x, y) >= len(figure.rows) for x, y, _ in pixels):
        raise drawing.CannotDraw(f"{title} is no longer in the program.")
    edits, contents = drawing.redraw(text.main, figure, figure.with_pixels(pixels))
    changes = [{**(text.place(span) or {}), "insert": new} for span, new in edits]
    return {"edits": changes, "contents": projects.encoded({"": contents})[""] if contents else None}


def new_graphic(text: ProjectText) -> dict[str, object]:
    """The "rows" that give a blank graphic, with the first letter that is free, and its "title"."""
    taken = graphics(text.main)
    index = next((index for index in range(UDG_COUNT) if index not in taken), None)
    if index is None:
        raise drawing.CannotDraw(f"All {UDG_COUNT} graphics are in use.")
    letter = chr(ord("a") + index)
    rows = [f'# PRINT "\\{letter}" shows this graphic.', f"#udg {letter}", *drawn_rows(bytes(CELL))]
    return {"title": drawing.title_of(False, index), "rows": "\n".join(rows), "files": {}}


def new_font(project: Project) -> dict[str, object]:
    """The "rows" and "files" that give a new font, which starts as the Spectrum's own, and its "title"."""
    names = (f"font{number if number > 1 else ''}.ch8" for number in count(1))
    name = next(name for name in names if name not in map(str.lower, project["files"]))
    title = drawing.title_of(True, ord("A") - ord(" "))
    return {"title": title, "rows": f'#font "{name}"', "files": projects.encoded({name: FONT})}
