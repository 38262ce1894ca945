"""Keeping a run in files: its pictures, its sound and what it printed."""
