"""Large memory objects hold their data."""

from clcts.harness import Suite

suite = Suite(
    "allocations",
    title="Allocations",
    passes_unrun_upstream=["test_image*"],
    words={
        "single": ["*/objects=single"],
        "multiple": ["*/objects=multiple"],
        "*%": (),
        "do_not_force_fill": (),
        "do_not_execute": (),
    },
)
