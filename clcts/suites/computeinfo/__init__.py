"""What a platform and a device say of themselves."""

from clcts.harness import Suite

suite = Suite("computeinfo", title="Compute Info", words={"-v": ()})
