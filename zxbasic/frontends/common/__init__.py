"""What the front ends share: running a program frame by frame at a set speed, and keeping its edits."""
