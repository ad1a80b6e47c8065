"""The accuracy of the math functions and operators, and the results that are prescribed."""

from clcts.harness import ALL_WIDTHS, Suite

suite = Suite(
    "math_brute_force",
    binary="math_brute_force/test_bruteforce",
    title="Math",
    words={f"-{width}": [f"math_brute_force/*/width={width}"] for width in ALL_WIDTHS},
    only_computes=True,
)
