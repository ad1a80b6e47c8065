"""The log and each output format. Reporters know records only."""
