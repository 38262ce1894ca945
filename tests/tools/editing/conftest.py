import pytest

from zxbasic.tools.editing import Document, FileText, Place


@pytest.fixture
def at():
    """Makes a document of some texts, and the place of the `¦` in one of them."""

    def make(main, **includes):
        texts = {"main.bas": main} | {f"{name}.bas": text for name, text in includes.items()}
        places = [
            Place(file, *FileText(text).place(text.index("¦"))) for file, text in texts.items() if "¦" in text
        ]
        texts = {file: text.replace("¦", "") for file, text in texts.items()}

        def read_file(path):
            if path not in texts:
                raise FileNotFoundError(path)
            return texts[path]

        return Document(texts["main.bas"], "main.bas", read_file=read_file), places[0] if places else None

    return make
