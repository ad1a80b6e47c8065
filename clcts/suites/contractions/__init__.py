"""Whether a product and a sum are fused, as the pragma FP_CONTRACT allows or forbids."""

from clcts.harness import Effect, Suite

suite = Suite(
    "contractions",
    title="Contractions",
    passes_unrun_upstream=["*double*"],
    letters={
        "s{}": Effect(sets="seed"),
        "z": Effect(refused="clcts takes the device's word on whether it flushes subnormals"),
    },
    only_computes=True,
)
