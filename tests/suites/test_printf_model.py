"""The model of printf's formats, against the C library's."""

import ctypes
import math
import re

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from clcts.suites.printf.calls import quoted
from clcts.suites.printf.model import parsed, pattern_of

LIBC = ctypes.CDLL(None)
STYLES = st.tuples(
    st.text("-+ #0", max_size=3),
    st.sampled_from(["", "1", "7", "30"]),
    st.sampled_from(["", ".", ".0", ".1", ".4", ".9", ".20"]),
).map("".join)
BITS = {"hh": 8, "h": 16, "": 32, "l": 64}


def by_libc(format, value):
    room = ctypes.create_string_buffer(1000)
    LIBC.snprintf(room, ctypes.c_size_t(len(room)), format.encode(), value)
    return room.value.decode()


@given(
    STYLES, st.sampled_from(list(BITS)), st.sampled_from("diuoxX"), st.integers(-(2**63), 2**63 - 1)
)
def test_integers_are_as_in_c(style, length, letter, value):
    assume("#" not in style or letter in "oxX")
    (conversion,) = parsed(format := f"%{style}{length}{letter}")
    assert conversion.integer(value, BITS[length]) == by_libc(format, ctypes.c_int64(value))


@given(STYLES, st.sampled_from("fFeEgGaA"), st.floats(allow_subnormal=False))
def test_what_c_prints_for_a_double_is_allowed(style, letter, value):
    assume("#" not in style or letter not in "gG")  # glibc drops zeros after a carry
    (conversion,) = parsed(format := f"%{style}{letter}")
    allowed = pattern_of(list(conversion.floating(value, 64)))
    assert re.fullmatch(allowed, by_libc(format, ctypes.c_double(value)))
    assert re.fullmatch(allowed, conversion.usual(value, 64))


@given(st.sampled_from(["%.9e", "%.9g", "%.6a", "%a"]), st.floats(2**-100, 2**100, width=32))
def test_the_next_float_is_not_allowed(format, value):
    (conversion,) = parsed(format)
    neighbour = float(np.nextafter(np.float32(value), np.float32(math.inf)))
    allowed = pattern_of(list(conversion.floating(value, 32)))
    assert not re.fullmatch(allowed, by_libc(format, ctypes.c_double(neighbour)))


@pytest.mark.parametrize(
    ("format", "value", "text", "is_allowed"),
    [
        ("%f", -math.inf, "-infinity", True),
        ("%f", -math.inf, "inf", False),
        ("%08F", math.inf, "00000INF", False),
        ("%e", math.nan, "-nan(quiet)", True),
        ("%a", 1.0, "0x8p-3", True),
        ("%a", 1.0, "0x0.8p+1", False),
        ("%.0f", 2.5, "3", True),
        ("%f", -0.0, "0.000000", False),
        ("%#.2g", 99.75, "1.0e+02", True),
    ],
)
def test_what_the_specification_leaves_open(format, value, text, is_allowed):
    allowed = pattern_of(list(parsed(format)[0].floating(value, 32)))
    assert bool(re.fullmatch(allowed, text)) == is_allowed


@pytest.mark.parametrize("format", ["%", "%*d", "%lld", "a%5"])
def test_a_format_outside_the_language_is_refused(format):
    with pytest.raises(ValueError, match="not a valid format"):
        parsed(format)


@given(st.binary())
def test_a_quoted_string_stays_one_literal_of_the_same_bytes(data):
    literal = quoted(data.decode("latin-1"))
    assert re.fullmatch(r'"([^"\\?\n]|\\.)*"', literal)
    assert (
        literal[1:-1].replace("\\?", "\\077").encode().decode("unicode_escape").encode("latin-1")
        == data
    )
