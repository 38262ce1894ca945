"""What the front ends share: running a program frame by frame, at a pace, until it ends or is changed."""
