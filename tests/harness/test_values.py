"""The models: bounds against exact arithmetic."""

import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from clcts.harness import Allowed, within_ulps
from clcts.harness.values.numeric.allowed import ordered
from clcts.harness.values.numeric.draws import edge_values
from clcts.harness.values.numeric.floats import around

FULL = SimpleNamespace(has=lambda feature: True)
FLUSHING = SimpleNamespace(has=lambda feature: "denormals" not in feature)
DTYPES = st.sampled_from(list(map(np.dtype, ("f2", "f4", "f8"))))


def numbers(dtype):
    return st.floats(allow_nan=False, allow_infinity=False, width=8 * dtype.itemsize)


@given(DTYPES, st.data())
def test_keys_keep_the_order_of_values(dtype, draw):
    pair = np.array(sorted(draw.draw(st.tuples(numbers(dtype), numbers(dtype)))), dtype)
    low, high = ordered(pair)
    assert low < high or pair[0] == pair[1]
    assert list(np.argsort(ordered(np.array([0.0, -0.0], dtype)))) == [1, 0]
    assert list(np.argsort(ordered(np.array([2**63 - 1, -(2**63), 0])))) == [1, 2, 0]


@given(st.floats(-1e38, 1e38), st.sampled_from([0.5, 1, 2.5, 4, 8192]))
def test_bounds_are_the_outermost_floats_within_the_error(exact, ulps):
    allowed = around(np.array([exact]), ulps, np.dtype("f4"))
    fraction, exponent = math.frexp(exact)
    exponent = max(exponent - 1 - (abs(fraction) == 0.5), -126) if exact else -126
    margin = Fraction(ulps) * Fraction(2) ** (exponent - 23)
    for bound, away in (allowed.low[0, 0], -np.inf), (allowed.high[0, 0], np.inf):
        beyond = np.nextafter(bound, np.float32(away))
        errors = [abs(Fraction(float(value)) - Fraction(exact)) for value in (bound, beyond)]
        assert errors[0] <= margin * (1 + Fraction(1, 2**20))
        assert errors[1] > margin


@given(DTYPES, st.data())
def test_numpy_never_allows_more_than_mpfr(dtype, draw):
    x = np.array([draw.draw(numbers(dtype) | st.sampled_from(list(edge_values(dtype))))], dtype)
    quick = within_ulps(np.sin, [x], 4, FULL)
    exact = quick.exactly(0) if quick.exactly else quick
    assert exact.holds(quick.low[0]) and exact.holds(quick.high[0])
    # Just below a power of two, one may take the unit to be twice what the other does.
    gap = int(ordered(quick.low)[0, 0]) - int(ordered(exact.low)[0, 0])
    assert np.isnan(exact.low).any() or gap <= 5


def test_sin_of_a_huge_double():
    """The value is from K. C. Ng, "Argument Reduction for Huge Arguments: Good to the Last Bit"."""
    allowed = within_ulps(np.sin, [np.array([1e22])], 0.5, FULL).exactly(0)
    assert allowed.low[0, 0] == allowed.high[0, 0] == -0.8522008497671888


@given(st.lists(st.integers(-128, 127), min_size=1, max_size=2), st.booleans())
@example([127, -128], True)
def test_poison_is_none_of_several_allowed_values(choices, is_one_array):
    low = np.array(choices, "i1")[:, None]
    allowed = Allowed(low, low if is_one_array else low.copy(), np.zeros(1, bool))
    assert allowed.poison()[0] not in choices


def test_only_a_flushing_device_may_give_zero_for_a_denormal():
    x, zero = np.array([1e-39, 1e-30], "f4"), np.array([-0.0, 0.0], "f4")
    assert list(within_ulps(np.sin, [x], 4, FULL).holds(zero)) == [False, False]
    assert list(within_ulps(np.sin, [x], 4, FLUSHING).holds(zero)) == [True, False]


@given(st.sampled_from(["f2", "f4", "i1", "u2", "i8"]), st.binary(min_size=64, max_size=64))
def test_poison_is_never_allowed_and_a_nan_only_for_a_nan(code, data):
    values = np.frombuffer(data, code)
    allowed = Allowed.between(values, values)
    assert allowed.holds(values).all()
    assert not allowed.holds(allowed.poison()).any()
