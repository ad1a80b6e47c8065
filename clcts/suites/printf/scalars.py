"""Each conversion of a scalar, with each flag, width, precision and length."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from clcts.harness import (
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Element,
    Fixture,
    Tag,
    axes,
)

from . import suite
from .calls import Call
from .literals import NOT_FINITE, and_literals
from .sheets import Sheet, Values
from .styles import REPEATED_FLAGS, STYLES, calls_of, styles_of
from .values import (
    carries,
    denormals,
    extremes,
    fractions,
    infinities,
    nans,
    ordinary,
    style_carries,
    zeros,
)

INTEGER_LETTERS = "diuoxX"
INTEGER_VALUES = {"ordinary": ordinary, "zero": zeros}
INTEGERS = axes(style=styles_of(INTEGER_LETTERS), values=INTEGER_VALUES)
FLOATS = HALF, FLOAT, DOUBLE
FLOAT_LETTERS = {"f": "fF", "e": "eE", "g": "gG", "a": "aA"}
FLOAT_EDGES = {
    "zero": zeros,
    "fraction": fractions,
    "carry": carries,
    "extreme": extremes,
    "denormal": denormals,
}
LIMIT_STYLES = "plain", "width", "precision", "left", "plus", "space", "alternative", "zeros"
LENGTHS = {CHAR: "hh", UCHAR: "hh", SHORT: "h", USHORT: "h", LONG: "l", ULONG: "l"}


def _styled(style: str, calls: list[Call], numbers: Sequence[float] = ()) -> list[Call]:
    """The plain style has constants too."""
    return and_literals(calls, max(len(calls), 4), numbers) if style == "plain" else calls


@cache
def _integers(length: str, letters: str, scalar: Element | None = None) -> Sheet:
    each = 1 if scalar else 2
    return Sheet(
        lambda: {s: _styled(s, calls_of(STYLES[s], length, letters, scalar, each)) for s in STYLES}
    )


def _int_test(name: str, letters: str) -> None:
    def test(t: Fixture, style: str, values: Values) -> None:
        _integers("", letters).check(t, style, values, by_event=style == "width")

    test.__doc__ = f"{' and '.join('%' + x for x in letters)}, with each flag, width and precision."
    cases = axes(style=styles_of(letters), values=INTEGER_VALUES)
    suite.test(Tag.KHRONOS, name=f"test_{name}", cases=cases)(test)


_int_test("int", "di")
_int_test("unsigned", "u")
_int_test("octal", "o")
_int_test("hexadecimal", "xX")


@suite.test(Tag.KHRONOS, cases=INTEGERS, needs=["int64"])
def test_long(t: Fixture, style: str, values: Values) -> None:
    """Each integer conversion of 64 bits, with each flag, width and precision."""
    _integers("l", INTEGER_LETTERS).check(t, style, values)


@suite.test(Tag.KHRONOS, cases=INTEGERS, needs=["opencl_3_1"])
def test_size_t(t: Fixture, style: str, values: Values) -> None:
    """The length modifier z takes a size_t."""
    scalar = replace(ULONG if t.device.address_bits == 64 else UINT, c_name="size_t")
    _integers("z", INTEGER_LETTERS, scalar).check(t, style, values)


@suite.test(Tag.KHRONOS, cases=INTEGERS, needs=["opencl_3_1"])
def test_ptrdiff_t(t: Fixture, style: str, values: Values) -> None:
    """The length modifier t takes a ptrdiff_t."""
    scalar = replace(LONG if t.device.address_bits == 64 else INT, c_name="ptrdiff_t")
    _integers("t", INTEGER_LETTERS, scalar).check(t, style, values)


LENGTH_STYLES = "", "9", "-9", "09", ".7", "#"
LENGTH_SHEET = Sheet(
    lambda: {
        (scalar, letter): and_literals(calls_of(LENGTH_STYLES, length, letter, scalar), 2)
        for scalar, length in LENGTHS.items()
        for letter in INTEGER_LETTERS
    }
)


@suite.test(Tag.KHRONOS, cases=axes(scalar=list(LENGTHS), letters=("di", "u", "o", "xX")))
def test_length_specifier(t: Fixture, scalar: Element, letters: str) -> None:
    """hh, h and l convert an argument of either signedness to the type of the conversion."""
    for letter in letters:
        LENGTH_SHEET.check(t, (scalar, letter), ordinary)


NARROW = CHAR, UCHAR, SHORT, USHORT
PROMOTIONS = Sheet(lambda: {scalar: [Call("%d %i", scalar, scalar)] for scalar in NARROW})


@suite.test(cases=axes(scalar=NARROW))
def test_integer_promotion(t: Fixture, scalar: Element) -> None:
    """Without a length modifier, a narrow argument is printed as the int that it is promoted to."""
    PROMOTIONS.check(t, scalar, ordinary)


@cache
def _floats(scalar: Element) -> Sheet:
    letters = FLOAT_LETTERS.values()
    edges = "", ".0", ".1", ".2", ".3", ".15", "#", "#.0", "#.3", "+12.4", " 012.2", "-12"
    limits = {s: STYLES[s][::3] for s in LIMIT_STYLES}
    return Sheet(
        lambda: (
            {
                (x, s): _styled(s, calls_of(STYLES[s], "", x, scalar, 1))
                for x in letters
                for s in STYLES
            }
            | {x: calls_of(edges, "", x, scalar, 1) for x in letters}
            | {
                s: _styled(s, calls_of(some, "", "fEgAFeGa", scalar, 3), NOT_FINITE)
                for s, some in limits.items()
            }
        )
    )


@suite.test(
    Tag.KHRONOS,
    each=FLOATS,
    name="test_{}",
    cases=axes(letters=FLOAT_LETTERS, style=[*STYLES, "fraction", "extreme"]),
    family="printf_{}",
)
def test_floats(t: Fixture, scalar: Element, letters: str, style: str) -> None:
    """Each floating-point conversion, with each flag, width and precision, and at any size."""
    if style in STYLES:
        _floats(scalar).check(t, (letters, style), ordinary)
    else:
        _floats(scalar).check(t, letters, FLOAT_EDGES[style])


@suite.test(
    Tag.KHRONOS,
    each=FLOATS,
    name="test_{}_limits",
    cases=axes(values={"infinity": infinities, "nan": nans}, style=LIMIT_STYLES),
    family="printf_{}",
)
def test_limits(t: Fixture, scalar: Element, values: Values, style: str) -> None:
    """Infinities and NaNs have their names and signs, and are never padded with zeros."""
    _floats(scalar).check(t, style, values)


@suite.test(
    each=FLOATS,
    name="test_{}_edges",
    cases=axes(letters=FLOAT_LETTERS, values=FLOAT_EDGES),
    family="printf_{}",
)
def test_edges(t: Fixture, scalar: Element, letters: str, values: Values) -> None:
    """Zeros keep their signs, rounding carries, and the whole range of the type is printed."""
    _floats(scalar).check(t, letters, values)


REPEATED = {"integer": INTEGER_LETTERS, "float": "fFeEgGaA"}
REPEATED_SHEET = Sheet(lambda: {x: calls_of(REPEATED_FLAGS, "", x) for x in REPEATED.values()})


@suite.test(Tag.VALIDATION, cases=axes(letters=REPEATED))
def test_repeated_flags(t: Fixture, letters: str) -> None:
    """A flag that comes twice acts as one."""
    REPEATED_SHEET.check(t, letters, ordinary)


CARRY_STYLES = {"plain": ("", ".1", ".2", ".3"), "alternative": ("#", "#.1", "#.2", "#.3")}
CARRY_SHEET = Sheet(lambda: {key: calls_of(s, "", "gG") for key, s in CARRY_STYLES.items()})


@suite.test(cases=axes(style=list(CARRY_STYLES)))
def test_carry_to_exponent(t: Fixture, style: str) -> None:
    """%g chooses its style by the exponent of the rounded value."""
    CARRY_SHEET.check(t, style, style_carries)


# A conversion's letters, and a width or precision that a small buffer or counter cannot hold.
LARGE = {
    "width": ("dxfegac", ("127", "128", "-255", "256", "300")),
    "zeros": ("dxfe", ("0127", "0256", "0300")),
    "integer_precision": ("duox", (".22", ".40", ".64", ".130", ".260")),
    "f_precision": ("f", (".17", ".20", ".40", ".64", ".130", ".260")),
    "e_precision": ("e", (".16", ".20", ".40", ".64", ".130", ".260")),
    "g_precision": ("g", (".16", ".17", "#.17", "#.40", "#.130")),
    "a_precision": ("a", (".14", ".16", ".20", ".40", ".130")),
    "thousand": ("df", ("1000", "-1000")),
    "thousands": ("df", ("1023", "1025", "-1025", "4000")),
}
LARGE_SHEET = Sheet(lambda: {key: calls_of(s, "", x) for key, (x, s) in LARGE.items()})


@suite.test(cases=axes(field=list(LARGE)))
def test_large_field(t: Fixture, field: str) -> None:
    """A width or precision may be far larger than the value needs."""
    LARGE_SHEET.check(t, field, lambda t, scalar: ordinary(t, scalar)[3:9])
