"""Measures clcts. Nothing here passes or fails."""
