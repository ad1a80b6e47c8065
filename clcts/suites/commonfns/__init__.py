"""The common functions: clamp, min, max, mix, step, smoothstep, sign, degrees and radians."""

from clcts.harness import Suite

suite = Suite("commonfns", title="Common Functions", only_computes=True, quick=270)
