"""SPIR-V: its grammar, what OpenCL asks of it, and a writer of modules."""
