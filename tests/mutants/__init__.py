"""Measures the suites against drivers with one planted bug each."""
