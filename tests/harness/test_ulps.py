"""The measure of error, the rounding modes, and the draws, against exact fractions."""

import math
import signal
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import CORRECTLY_ROUNDED, Draws, Reference, Tolerance, converted
from clcts.harness.support import ROUNDINGS, sticky_sum
from clcts.harness.values.numeric.draws import PIECES
from clcts.harness.values.numeric.ulps import Exact

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

F2, F4, F8 = map(np.dtype, ("f2", "f4", "f8"))
DTYPES = st.sampled_from([F2, F4, F8])


def device(*lacking):
    return SimpleNamespace(
        has=lambda name: name != "embedded" and not any(x in name for x in lacking)
    )


def numbers(dtype):
    return st.floats(allow_nan=False, allow_infinity=False, width=8 * dtype.itemsize)


def unit(exact, dtype):
    """By the specification's definition: at a power of two, the smaller gap."""
    limits = np.finfo(dtype)
    exponent = next(
        (e for e in range(limits.maxexp - 1, limits.minexp, -1) if abs(exact) > Fraction(2) ** e),
        limits.minexp,
    )
    return Fraction(2) ** (exponent - limits.nmant)


def place(value, dtype):
    """Infinity is the step after the largest number."""
    return (
        int(np.sign(value)) * Fraction(2) ** np.finfo(dtype).maxexp
        if np.isinf(value)
        else Fraction(float(value))
    )


def by_fractions(exact, dtype, rounding):
    step, most = unit(exact, dtype), Fraction(float(np.finfo(dtype).max))
    to_whole = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}[rounding]
    value = to_whole(exact / step) * step
    if abs(value) <= most:
        return float(value)
    overflows = rounding == "rte" or rounding == ("rtp" if exact > 0 else "rtn")
    return math.copysign(math.inf if overflows else float(most), -1 if exact < 0 else 1)


@given(DTYPES, st.data())
def test_the_error_of_a_product(dtype, draw):
    x, y, got = (np.array([draw.draw(numbers(dtype))], dtype) for _ in range(3))
    got = draw.draw(st.sampled_from([got, np.nextafter(x * y, got)]))
    exact = Fraction(float(x[0])) * Fraction(float(y[0]))
    error = abs(place(got[0], dtype) - exact) / unit(exact, dtype)
    measured = Exact.by_mpfr(lambda mpfr, x, y: x * y, [x, y], dtype, 128)
    assert measured.nearest[0] == by_fractions(exact, dtype, "rte")
    if error < 1e100 and not np.isinf(measured.nearest[0]):
        assert measured.errors(got)[0] == pytest.approx(float(error), rel=1e-12, abs=1e-12)


@given(DTYPES, st.sampled_from([1, 2.5, 4, 16]), st.data())
def test_the_bounds_are_the_outermost_values_within_the_limit(dtype, ulps, draw):
    x, y = (np.array([draw.draw(numbers(dtype))], dtype) for _ in range(2))
    y = draw.draw(st.sampled_from([y, np.ones_like(y), np.nextafter(np.ones_like(y), y)]))
    exact = Fraction(float(x[0])) * Fraction(float(y[0]))
    measured = Exact.by_mpfr(lambda mpfr, x, y: x * y, [x, y], dtype, 128)
    for (bound,), away in zip(measured.within(ulps), (-np.inf, np.inf), strict=True):
        beyond = np.nextafter(bound, dtype.type(away))
        errors = [abs(place(v, dtype) - exact) / unit(exact, dtype) for v in (bound, beyond)]
        assert errors[0] <= ulps + Fraction(1, 2**40) or bound == measured.nearest[0]
        assert errors[1] > ulps or beyond == bound


@pytest.mark.parametrize(
    ("exact", "got", "error"),
    [
        (1.0, 1 + 2**-23, 2),  # at a power of two the unit is the smaller gap
        (1 + 2**-40, 1 + 2**-23, 1 - 2**-17),
        (1 - 2**-30, 1.0, 2**-6),
        (2.0**-160, 2.0**-149, 1 - 2**-11),
        (float(np.finfo(F4).max), math.inf, 1),
        (2.0**128, float(np.finfo(F4).max), 1),
        (2.0**200, math.inf, 0),
        (math.inf, 1e38, math.inf),
        (math.nan, math.nan, 0),
        (math.nan, 1.0, math.inf),
        (1.0, math.nan, math.inf),
    ],
)
def test_errors_at_the_edges(exact, got, error):
    wide = np.array([exact])
    for measured in Exact.of(wide, F4), Exact.by_mpfr(lambda mpfr, x: x, [wide], F4, 128):
        assert measured.errors(np.array([got], F4))[0] == error


@given(
    st.sampled_from(["f4", "f8", "i4", "i8", "u8"]),
    DTYPES,
    st.sampled_from(ROUNDINGS),
    st.integers(0, 2**32),
)
def test_conversions_round_once(code, dtype, rounding, key):
    (values,) = Draws(key, 64).operands([np.dtype(code)])
    values = values[np.isfinite(values)][:12]
    expected = [by_fractions(Fraction(x), dtype, rounding) for x in values.tolist()]
    assert converted(values, dtype, rounding).low[0].tolist() == expected


@given(numbers(F4), numbers(F4), numbers(F4), st.sampled_from(ROUNDINGS))
def test_a_sticky_sum_rounds_as_the_exact_one(x, y, z, rounding):
    for addend in z, float(np.float32(-x * y)), 2.0**-149:
        if math.isfinite(addend):
            total = sticky_sum(np.array([x * y]), np.array([addend]))
            exact = Fraction(x) * Fraction(y) + Fraction(addend)
            assert Exact.of(total, F4).rounded(rounding)[0] == by_fractions(exact, F4, rounding)


def verdicts(reference, rule, on, inputs, results):
    """As the check finds them, with all its opinions."""
    columns = [np.full(len(results), x, F4) for x in inputs]
    allowed = reference.allowed(columns, rule, on)
    return allowed.wider(np.arange(len(results))).holds(np.array(results, F4)).tolist()


PRODUCT = Reference(np.multiply, own=np.multiply)
OPERATOR = Tolerance(CORRECTLY_ROUNDED, operator=True, signed_zeros=True)


def test_a_flushing_device_may_zero_any_subnormal_operand():
    tiny, results = 2.0**-140, [2.0**-40, 0.0, -0.0, 2.0**-41]
    assert verdicts(PRODUCT, OPERATOR, device(), [tiny, 2.0**100], results) == [1, 0, 0, 0]
    assert verdicts(PRODUCT, OPERATOR, device("denormals"), [tiny, 2.0**100], results) == [
        1,
        1,
        1,
        0,
    ]
    assert verdicts(PRODUCT, OPERATOR, device("denormals"), [tiny, np.inf], [np.nan, 0]) == [1, 0]


def test_a_result_that_is_subnormal_before_rounding_may_be_flushed():
    least, flushing = 2.0**-126, device("denormals")
    assert verdicts(
        PRODUCT, OPERATOR, flushing, [least * (1 + 2**-23), 1 - 2**-23], [least, 0]
    ) == [1, 1]
    assert verdicts(PRODUCT, OPERATOR, flushing, [least, 1], [least, 0]) == [1, 0]
    assert verdicts(PRODUCT, OPERATOR, flushing, [-0.0, 1], [-0.0, 0]) == [1, 0]


def test_a_truncating_device_must_truncate_and_does_not_overflow():
    truncating, most = device("nearest"), np.finfo(F4).max
    results = [1.5 + 2**-23, 1.5 + 2**-22]
    assert verdicts(PRODUCT, OPERATOR, truncating, [1.5, 1 + 2**-23], results) == [1, 0]
    assert verdicts(PRODUCT, OPERATOR, device(), [1.5, 1 + 2**-23], results) == [0, 1]
    assert verdicts(PRODUCT, OPERATOR, truncating, [most, 2], [most, np.inf]) == [1, 0]


def test_only_an_operator_is_excused_for_want_of_infinities():
    finite = device("infinities")
    assert verdicts(PRODUCT, OPERATOR, finite, [np.inf, 0], [7]) == [1]
    assert verdicts(PRODUCT, Tolerance(4), finite, [np.inf, 0], [7]) == [0]


def test_a_signalling_nan_gets_no_verdict():
    x = np.array([0x7F800001, 0x7FC00001], np.uint32).view(F4)
    allowed = Reference(own=np.abs).allowed([x], Tolerance(0), device())
    assert allowed.wider(np.arange(2)).holds(np.ones(2, F4)).tolist() == [True, False]


def test_the_pieces_of_a_sweep_have_every_input():
    pairs = [np.dtype("u1"), np.dtype("i1")]
    pieces = (Draws(0, 1024, piece).operands(pairs) for piece in range(PIECES))
    assert (
        len({(x, y) for xs, ys in pieces for x, y in zip(xs.tolist(), ys.tolist(), strict=True)})
        == 2**16
    )
    # Of 32 bits, each piece has the next 1024 places of a permutation, for each sign and exponent.
    odd, size = 0x9E3779B1, 2**32 // PIECES
    for piece in 0, 1, PIECES - 1:
        bits = Draws(0, 1024, piece).operands([F4])[0].view(np.uint32)[:size].astype(np.int64)
        tops = (bits >> 23) * pow(odd, -1, 2**9) % 2**9
        places = (bits % 2**23 * pow(odd, -1, 2**23) - tops * odd % 2**23) % 2**23
        due = np.add.outer(np.arange(2**9) << 23, np.arange(1024 * piece, 1024 * (piece + 1)))
        assert np.array_equal(tops << 23 | places, due.ravel())


@given(
    st.lists(st.sampled_from(["f4", "f8", "i4", "u8"]), min_size=1, max_size=3),
    st.integers(0, 2**64 - 1),
)
def test_a_sample_is_seeded_and_fills_whole_vectors(codes, key):
    dtypes = list(map(np.dtype, codes))
    first, again = (Draws(key, 1024).operands(dtypes) for _ in range(2))
    assert [x.dtype for x in first] == dtypes
    assert all(len(x) == len(first[0]) >= 1024 and len(x) % 48 == 0 for x in first)
    assert [x.tobytes() for x in first] == [x.tobytes() for x in again]


def test_a_reference_leaves_a_drivers_handler_of_divisions_by_zero():
    script = """
import ctypes, signal, numpy as np
from clcts.harness.values.numeric.ulps import Exact
libc = ctypes.CDLL(None)
libc.signal(signal.SIGFPE, libc._exit)
Exact.by_mpfr(lambda mp, x: mp.sqrt(x), [np.ones(1)], np.dtype(np.float32), 100)
signal.raise_signal(signal.SIGFPE)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == signal.SIGFPE
