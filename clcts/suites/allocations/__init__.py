"""Large memory objects hold their data."""

from clcts.harness import Effect, Suite

suite = Suite(
    "allocations",
    title="Allocations",
    titles={"Allocations (single maximum)": "single", "Allocations (total maximum)": "multiple"},
    passes_unrun_upstream=["test_image*"],
    words={
        "single": Effect(only=["*/objects=single"], last_of="objects"),
        "multiple": Effect(only=["*/objects=multiple"], last_of="objects"),
        "{}": Effect(sets="repeat"),
        "*%": Effect(
            ignored="it scales upstream's share of the device's memory, where clcts takes at most"
            " 128 MiB and checks every byte"
        ),
        **dict.fromkeys(
            ["do_not_force_fill", "do_not_execute"],
            Effect(ignored="it only leaves out checks, and clcts makes them all"),
        ),
    },
)
