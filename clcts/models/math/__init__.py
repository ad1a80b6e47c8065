"""The math functions."""
