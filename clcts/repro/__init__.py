"""Turns the calls and checks of one case into a C program."""
