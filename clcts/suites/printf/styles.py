"""What may stand between the % and the length modifier, in groups that each try one thing."""

import itertools
from collections.abc import Sequence

from clcts.harness import Element

from .calls import Call

_MANY = 20
_FIELDS = "", "1", "7", "25", ".0", ".3", "12.5", "4.9"


def _flagged(flag: str) -> list[str]:
    return [flag + field for field in _FIELDS]


def _combined() -> list[str]:
    """Each set of two or more flags, in two orders."""
    sets = ["".join(s) for size in range(2, 6) for s in itertools.combinations("-+ #0", size)]
    return [*(f"{s}14" for s in sets), *(f"{s[::-1]}11.4" for s in sets)]


STYLES = {
    "plain": [""],
    "width": ["1", "2", "5", "10", "20", "33", "70"],
    "precision": [".1", ".2", ".5", ".05", ".10", ".13", ".15", "8.3", "3.8", "6.6"],
    "no_digits": [".0", ".", "6.0", "6."],
    "left": _flagged("-"),
    "plus": _flagged("+"),
    "space": _flagged(" "),
    "alternative": _flagged("#"),
    "zeros": _flagged("0"),
    "flags": _combined(),
}
# "Zero or more flags, in any order" does not plainly let one come twice.
REPEATED_FLAGS = "--9", "0009", "-0-9"


def styles_of(letters: str) -> list[str]:
    """The groups that mean something for any of these conversions."""
    return [name for name in STYLES if name != "alternative" or set(letters) - set("diu")]


def calls_of(
    styles: Sequence[str], length: str, letters: str, scalar: Element | None = None, each: int = 8
) -> list[Call]:
    """`length` may start with a vector specifier. Brackets show the padding. The letters take
    turns, so many for `each` style; but a lone style has all, and one in a long list has one."""
    calls: list[Call] = []
    opening = "" if length.startswith("v") else "["  # text before a vector has its own test
    each = len(letters) if len(styles) == 1 else 1 if len(styles) > _MANY else each
    for style in styles:
        defined = [letter for letter in letters if "#" not in style or letter not in "diu"]
        if len(defined) > each:
            defined = [defined[(len(calls) + k) % len(defined)] for k in range(each)]
        calls += [Call(f"{opening}%{style}{length}{letter}]", scalar) for letter in defined]
    return calls
