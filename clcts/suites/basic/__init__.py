"""The basics of the kernel language. Upstream's tests of images are still to come."""

from clcts.harness import Suite

suite = Suite("basic", title="Basic", unfinished=True)
