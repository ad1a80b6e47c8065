"""Conversions between all the arithmetic types, with and without saturation, in each rounding."""

from clcts.harness import ALL_WIDTHS, Suite

suite = Suite(
    "conversions",
    title="Conversions",
    words={f"-{width}": [f"conversions/*/width={width}"] for width in ALL_WIDTHS},
    only_computes=True,
)
