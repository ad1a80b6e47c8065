"""OpenCL objects that a case owns. Each method makes one call."""
