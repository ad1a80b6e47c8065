"""The process that loads a driver and runs cases, and the way to it."""
