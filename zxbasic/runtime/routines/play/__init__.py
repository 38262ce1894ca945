"""The music of PLAY: `reader.py` reads one string, and `tune.py` plays several of them together."""
