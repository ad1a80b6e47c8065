"""The integer operators and functions."""
