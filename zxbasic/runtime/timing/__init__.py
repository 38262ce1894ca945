"""What each step of its work costs the ROM."""
