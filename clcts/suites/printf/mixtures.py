"""Calls with several arguments of different types, and calls whose arguments are literals."""

from collections.abc import Sequence
from functools import cache

from clcts.harness import ALL_SCALARS, ALL_WIDTHS, Element, Fixture, Source, Tag, axes
from clcts.harness.support import needs_of

from . import suite
from .calls import TYPES, Call, Line
from .literals import and_literals
from .sheets import Sheet, buffer_size, check_calls, cost, truncated_types
from .text import PRINTABLE
from .values import coarse
from .vectors import specifier

INTEGERS = "%d", "%i", "%u", "%x", "%X", "%o"
FLOATS = "%f", "%F", "%.9f", "%e", "%E", "%g", "%G", "%.13a", "%.13A"


def _plain(scalar: Element, width: int = 1) -> str:
    """A conversion that shows the whole of a value."""
    letter = {"i": "d", "u": "x", "f": "e"}[scalar.dtype.kind]
    if width > 1:
        return f"%{specifier(scalar, width)}{letter}"
    length = "" if letter == "e" else next(x for x, types in TYPES.items() if scalar in types)
    return f"%{length}{letter}"


def _joined(t: Fixture, conversions: Sequence[str]) -> str:
    """With random text around each."""
    texts = ["".join(t.rng.choices(PRINTABLE, k=t.rng.randint(0, 6))) for _ in ("", *conversions)]
    return "".join(
        text.replace("%", "%%") + conversion
        for text, conversion in zip(texts, [*conversions, ""], strict=True)
    )


def _offered(t: Fixture) -> list[Element]:
    return [scalar for scalar in ALL_SCALARS if not t.device.lacks(scalar.needs)]


@suite.test(Tag.KHRONOS, cases=axes(of={"integers": INTEGERS, "all": INTEGERS + FLOATS}))
def test_mixed_format_random(t: Fixture, of: Sequence[str]) -> None:
    """Random formats of two to eight conversions, with text between them."""
    formats = [_joined(t, t.rng.choices(of, k=t.rng.randint(2, 8))) for _ in range(64)]
    calls = and_literals([Call(format) for format in formats], 6)
    check_calls(t, calls, lambda t, scalar: coarse(t, scalar)[-8:])


def _pair(first: Element, second: Element) -> Call:
    both = f"{_plain(first)} {_plain(second)}"
    return Call(f"{both} %d {both}", first, second, None, first, second)


@cache
def _pairs(offered: tuple[Element, ...]) -> Sheet:
    return Sheet(lambda: {a: [_pair(a, b) for b in offered] for a in offered})


@suite.test(cases=axes(first=ALL_SCALARS))
def test_argument_pairs(t: Fixture, first: Element) -> None:
    """A scalar of each type may follow one of each type, at an odd place and at an even one."""
    t.need(*first.needs)
    _pairs(tuple(_offered(t))).check(t, first, coarse)


COUNTS, KINDS = (9, 17, 32, 33, 100), ("int", "any")


@cache
def _long_calls(offered: tuple[Element, ...]) -> Sheet:
    def call(count: int, of: str) -> Call:
        kinds = [scalar for scalar in offered if of in ("any", scalar.label)]
        scalars = [kinds[place * 13 % len(kinds)] for place in range(count)]
        return Call(" ".join(map(_plain, scalars)), *scalars)

    return Sheet(lambda: {(count, of): [call(count, of)] for count in COUNTS for of in KINDS})


@suite.test(cases=axes(count=COUNTS, of=KINDS))
def test_many_arguments(t: Fixture, count: int, of: str) -> None:
    """A call may have more arguments than there are registers for."""
    sheet = _long_calls(tuple(_offered(t)))
    sheet.check(t, (count, of), lambda t, scalar: coarse(t, scalar)[-8:])


def _literal_lines(t: Fixture, scalar: Element, width: int) -> list[Line]:
    values, call = coarse(t, scalar).tolist(), Call(_plain(scalar, width), scalar)
    starts = range(0, len(values), width if width == 1 else 12)
    return [Line(call, [(values[at:] + values)[:width]], truncated_types(t)) for at in starts]


@suite.test(
    cases=axes(
        kind={"integer": "iu", "floating": "f"}, shape={"scalar": (1,), "vector": ALL_WIDTHS[1:]}
    )
)
def test_literal_arguments(t: Fixture, kind: str, shape: Sequence[int]) -> None:
    """Arguments that the compiler can work out are printed as any others are."""
    scalars = [scalar for scalar in _offered(t) if scalar.dtype.kind in kind]
    lines = [line for s in scalars for width in shape for line in _literal_lines(t, s, width)]
    if sum(map(cost, lines)) > buffer_size(t):
        lines = [t.rng.choice(lines)]
    body = "".join(f"    {line.what};\n" for line in lines)
    kernel = t.kernel(Source(f"kernel void say()\n{{\n{body}}}\n", needs=needs_of(scalars)), "say")
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [], 1)
        t.queue.finish()
    t.expect_lines(printed, lines)
