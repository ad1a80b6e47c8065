"""Models of ranges, of collective functions and of atomic updates."""
