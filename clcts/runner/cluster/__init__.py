"""Runs tests on the workers of a Dask cluster."""
