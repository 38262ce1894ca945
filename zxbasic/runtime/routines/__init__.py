"""What the ROM does, as Python that knows nothing of translating: output, the editor, strings and jumps."""
