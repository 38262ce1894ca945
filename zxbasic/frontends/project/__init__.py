"""A user's program as files: its listing, its drafts, what a key saves, and the bundled samples."""
