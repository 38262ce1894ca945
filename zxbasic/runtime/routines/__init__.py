"""What the ROM does, as Python that knows nothing of compiling: output, the editor, strings and jumps."""
