"""The suites that ship with clcts: one package each, which defines `suite`."""
