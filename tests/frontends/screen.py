"""Just enough of a terminal to read what the terminal display writes."""

import re

_PIECE = re.compile(r"\x1b\[([?\d;]*)([A-Za-z])|([^\x1b])")
_ALTERNATE_SCREEN, _CURSOR, _WRAP, _PASTE = "?1049", "?25", "?7", "?2004"


class Screen:
    def __init__(self, columns, rows):
        self.columns, self.rows = columns, rows
        self.cells = {}  # (x, y): (character, ink, paper)
        self.history = []  # every place that has been written, and what with
        self.modes = {_ALTERNATE_SCREEN: False, _CURSOR: True, _WRAP: True, _PASTE: False}
        self._x = self._y = 0
        self._pen = (None, None)
        self._unfinished = ""

    @property
    def text(self):
        return "\n".join(
            "".join(self.cells.get((x, y), " ")[0] for x in range(self.columns)) for y in range(self.rows)
        )

    def feed(self, text):
        text, self._unfinished = re.fullmatch(r"(?s)(.*?)(\x1b\[?[?\d;]*|)", self._unfinished + text).groups()
        for numbers, command, character in _PIECE.findall(text):
            if command:
                self._obey(command, numbers)
            elif character == "\n":
                self._x, self._y = 0, self._y + 1
            elif character != "\r":
                self.cells[self._x, self._y] = (character, *self._pen)
                self.history.append(((self._x, self._y), self.cells[self._x, self._y]))
                self._x += 1

    def _obey(self, command, numbers):
        match command, numbers.split(";"):
            case "H", [row, column]:
                self._x, self._y = int(column) - 1, int(row) - 1
            case "m", ["38", "5", ink, "48", "5", paper]:
                self._pen = (int(ink), int(paper))
            case "m", _:
                self._pen = (None, None)
            case "J", _:
                self.cells.clear()
            case "K", _:
                self.cells = {at: c for at, c in self.cells.items() if at[1] != self._y or at[0] < self._x}
            case "h" | "l", [mode] if mode in self.modes:
                self.modes[mode] = command == "h"
