"""Whether a product and a sum are fused, as the pragma FP_CONTRACT allows or forbids."""

from clcts.harness import Suite

suite = Suite(
    "contractions",
    title="Contractions",
    passes_unrun_upstream=["*double*"],
    words={"-s[0-9]*": []},
    only_computes=True,
)
