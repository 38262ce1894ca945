"""The servers that editors talk to."""
