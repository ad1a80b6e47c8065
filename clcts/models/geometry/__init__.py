"""The geometric functions."""
