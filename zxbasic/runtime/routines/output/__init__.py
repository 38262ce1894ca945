"""What the ROM does with characters and pixels: channels, the two screens, the printer and the pen."""
