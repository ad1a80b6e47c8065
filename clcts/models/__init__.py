"""The built-in functions with their inputs and their models, for OpenCL C and SPIR-V alike."""
