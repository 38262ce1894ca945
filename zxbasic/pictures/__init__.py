"""Pictures: a screen as coloured pixels, and a picture file as a screen, as graphics or as a font."""
