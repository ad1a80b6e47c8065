"""Compiles OpenCL C with a program other than the driver, and keeps what comes of that."""
