"""What a test declares, and how it is to run."""
