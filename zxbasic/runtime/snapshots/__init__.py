"""Snapshots of a run: what a real Spectrum would hold in its memory and registers at the same point."""
