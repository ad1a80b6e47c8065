"""The vector specifier."""

import itertools

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    SHORT,
    Array,
    Element,
    Fixture,
    Tag,
    axes,
)

from . import suite
from .calls import TYPES, Call
from .literals import and_literals
from .sheets import Sheet
from .styles import calls_of
from .values import fractions, infinities, nans, ordinary, zeros

WIDTHS = ALL_WIDTHS[1:]
VECTORS = axes(scalar=ALL_SCALARS, width=WIDTHS)
# Each applies to every lane.
STYLES = "12", "-12", ".4", "2.2", "+", "#", "012"


def specifier(scalar: Element, width: int) -> str:
    """The vector specifier and length modifier of a type."""
    return f"v{width}" + next(x for x, types in TYPES.items() if x and scalar in types)


def _plain(scalar: Element, width: int) -> list[Call]:
    length = specifier(scalar, width)
    if scalar.dtype.kind == "f":
        return calls_of([".3"], length, "FEGaA", scalar) + calls_of([""], length, "feg", scalar)
    return calls_of([""], length, "diuoxX", scalar)


def _styled(scalar: Element, width: int) -> list[Call]:
    letters = {"f": "feg", "i": "di", "u": "xuo"}[scalar.dtype.kind]
    styles = [style for style in STYLES if scalar.dtype.kind != "u" or style != "+"]
    return calls_of(styles, specifier(scalar, width), letters, scalar, 1)


PLAIN = Sheet(lambda: {(s, w): and_literals(_plain(s, w), 1) for s in ALL_SCALARS for w in WIDTHS})
STYLED = Sheet(lambda: {(s, w): _styled(s, w) for s in ALL_SCALARS for w in WIDTHS})


def _down_to_zero(t: Fixture, scalar: Element) -> Array:
    small = [fractions(t, scalar)[:8]] if scalar.dtype.kind == "f" else []
    return np.concatenate([ordinary(t, scalar)[-8:], zeros(t, scalar), *small])


@suite.test(Tag.KHRONOS, cases=VECTORS, family="printf_vector")
def test_vector(t: Fixture, scalar: Element, width: int) -> None:
    """Each conversion prints the lanes of each vector type in order, with commas between them."""
    PLAIN.check(t, (scalar, width), ordinary)
    STYLED.check(t, (scalar, width), _down_to_zero)


@suite.test(cases=axes(scalar=(HALF, FLOAT, DOUBLE), width=WIDTHS))
def test_vector_limits(t: Fixture, scalar: Element, width: int) -> None:
    """An infinity, a NaN or a zero in one lane leaves the others as they are."""
    kinds = infinities, nans, zeros, ordinary
    values = np.concatenate([kind(t, scalar)[:6] for kind in kinds])
    PLAIN.check(t, (scalar, width), lambda t, scalar: values)


@suite.test(cases=VECTORS, family="printf_vector")
def test_vector_style(t: Fixture, scalar: Element, width: int) -> None:
    """Flags, a width and a precision apply to each lane."""
    STYLED.check(t, (scalar, width), ordinary)


SPACED = Sheet(lambda: {s: [Call(f"% v3hl{x}")] for s, x in ((INT, "d"), (FLOAT, "e"))})


@suite.test(cases=axes(scalar=(INT, FLOAT)))
def test_vector_space_flag(t: Fixture, scalar: Element) -> None:
    """The space flag applies to each lane too."""
    SPACED.check(t, scalar, ordinary)


def _modest(t: Fixture, scalar: Element) -> Array:
    """For where the values are not under test. No integer has a sign, or over 31 bits."""
    if scalar.dtype.kind == "f":
        return ordinary(t, scalar)[:9]
    most = 2 ** min(8 * scalar.size - 1, 31)
    return np.array(t.rng.sample(range(1, most), 9), scalar.dtype)


def _among(place: str, scalar: Element, width: int) -> list[Call]:
    length = specifier(scalar, width)
    own = f"%.2{length}f" if scalar.dtype.kind == "f" else f"%{length}d"
    if place == "last":
        return [Call(f"%d{own}"), Call(f"%hhu %.1f %s{own}", None, None, "text")]
    if place == "before_string":
        return [Call(f"{own} %.1f %s %hhu", None, None, "text")]
    return [Call(f"{own} %d"), Call(f"%v2hhd{own}{own}%v4hlx{own}%v8hu")]


PLACES = "last", "followed", "before_string"
BY_BITS = {"8": (CHAR,), "16": (SHORT, HALF), "32": (INT, FLOAT), "64": (LONG, DOUBLE)}
AMONG = Sheet(
    lambda: {
        (place, scalar, width): _among(place, scalar, width)
        for place, width, scalars in itertools.product(PLACES, WIDTHS, BY_BITS.values())
        for scalar in scalars
    }
)


@suite.test(cases=axes(place=PLACES, bits=BY_BITS, width=WIDTHS))
def test_vector_among_arguments(
    t: Fixture, place: str, bits: tuple[Element, ...], width: int
) -> None:
    """A vector takes its own room among a call's arguments, and no more."""
    t.need(*bits[0].needs)
    for scalar in bits:
        if not t.device.lacks(scalar.needs):
            AMONG.check(t, (place, scalar, width), _modest)


TEXTS = {"first": "at %v2hld", "after_scalar": "%d, %v4hhx;", "after_vector": "%v2hd and %.1v2hlf"}
TEXT_SHEET = Sheet(lambda: {name: [Call(format)] for name, format in TEXTS.items()})


@suite.test(cases=axes(place=list(TEXTS)))
def test_text_before_vector(t: Fixture, place: str) -> None:
    """Plain text before a vector's conversion is printed."""
    TEXT_SHEET.check(t, place, _modest)
