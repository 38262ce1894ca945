"""What every host shares: its options, opening a window, keeping to a speed, and running frame by frame."""
