"""Inputs for arithmetic, and the results that the specification allows."""
