"""What a platform and a device say of themselves."""

from clcts.harness import Effect, Suite

suite = Suite(
    "computeinfo",
    title="Compute Info",
    words={"-v": Effect(ignored="it only adds the image formats to upstream's log")},
)
