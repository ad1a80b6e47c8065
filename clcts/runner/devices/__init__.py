"""Finds drivers, and chooses a device."""
