"""The accuracy of the math functions."""

from clcts.harness import Suite

suite = Suite(
    "math_brute_force", binary="math_brute_force/test_bruteforce", title="Math", unfinished=True
)
