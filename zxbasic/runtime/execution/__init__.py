"""Putting the parts together and running them: the run loop, commands and snapshots."""
