"""Inputs and verdicts do not depend on the host's own arithmetic."""

import math
import sys
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import gmpy2
import numpy as np
import pytest

from clcts.harness import DOUBLE, FLOAT, HALF, Draws, Handle, Numbers, Reference, Tolerance
from clcts.harness.cl import x87
from clcts.harness.cl.arguments import SIZE_MAX
from clcts.harness.cl.outcomes import Skip
from clcts.harness.support import portable
from clcts.harness.values.numeric import floats, simd
from clcts.models import conversions
from clcts.models.math.functions import BY_NAME
from clcts.models.math.models import PLAIN
from clcts.models.math.references import REFERENCES
from tests.harness.test_checks import checks, host
from tests.hosts import inputs
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FULL = SimpleNamespace(has=lambda name: name != "embedded", language="CL3.1")


def test_a_seed_gives_the_pinned_inputs():
    """After a change of inputs, write inputs.txt again, and compare it with each rig's."""
    lines = Path(inputs.__file__).with_suffix(".txt").read_text().splitlines()
    assert inputs.digests() == dict(map(str.split, lines))


def worst_error(function, operands, results):
    with gmpy2.context(precision=128):
        pairs = zip(operands.tolist(), results.tolist(), strict=True)
        return max(abs(function(x) - y) / math.ulp(y) for x, y in pairs)


def test_our_exp2_and_log2_keep_their_limits():
    d = Draws(1, 8192)
    powers = d.choose(d.between(-1080, 1023), d.binades(-60, 1))
    assert worst_error(gmpy2.exp2, powers, portable.exp2(powers)) <= 2
    sizes = d.choose(abs(d.binades(-1074, 1024)), 1 + d.binades(-52, -1))
    assert worst_error(gmpy2.log2, sizes, portable.log2(sizes)) <= 4
    whole = np.arange(-1074, 1024)
    assert portable.exp2(whole).tolist() == [math.ldexp(1, n) for n in whole.tolist()]
    assert np.array_equal(portable.log2(portable.exp2(whole)), whole)


def test_our_exp2_and_log2_at_their_ends():
    ends = np.array([-np.inf, np.inf, np.nan, 0])
    np.testing.assert_equal(portable.exp2(ends), [0, np.inf, np.nan, 1])
    np.testing.assert_equal(portable.log2(ends), [np.nan, np.inf, np.nan, -np.inf])
    assert portable.exp2(np.array([1100]), np.array([2.0**-1074])) == 2**26


def test_scaling_and_products_round_once(monkeypatch):
    d = Draws(2, 4096)
    x, y, exponents = d.binades(-1074, -1000), d.binades(-8, 8), d.below(1100) - 1100
    pairs = zip(y.tolist(), exponents.tolist(), strict=True)
    assert portable.scaled(y, exponents).tolist() == [float(Fraction(a) / 2**-n) for a, n in pairs]
    exact = [float(Fraction(a) * Fraction(b)) for a, b in zip(x, y, strict=True)]
    monkeypatch.setattr(x87, "IS_IN_USE", True)
    assert portable.product(x, y).tolist() == exact


def test_a_multiple_of_pi_is_the_nearest_double():
    counts = np.trunc(Draws(3, 4096).binades(0, 60))
    results = portable.product_by_sum(counts, math.pi, 1.2246467991473532e-16)
    assert worst_error(lambda n: n * gmpy2.const_pi(), counts, results) <= 0.5


def test_the_sign_of_a_nan_moves_no_input():
    assert np.array_equal(*(Draws(4, 64).near(x, FLOAT.dtype) for x in (np.nan, -np.nan)))


def test_a_conversion_is_aimed_at_the_tie_that_overflows():
    (values,) = conversions.inputs(FLOAT, HALF, Draws(5, 16384))
    assert np.count_nonzero(abs(values) == 65520) > 100


@pytest.fixture
def narrow_host(monkeypatch):
    monkeypatch.setattr(floats, "_HAS_LONG_DOUBLE", False)
    monkeypatch.setattr(np, "longdouble", np.float64)


@pytest.mark.parametrize("name", ["sin", "pow", "divide", "ldexp", "sqrt"])
def test_doubles_lose_no_accuracy_without_a_long_double(name, narrow_host):
    operands = [x[:200] for x in BY_NAME[name].inputs(DOUBLE, Draws(6, 1024))]
    usual, exact = (REFERENCES[name].exact(operands, DOUBLE.dtype, x) for x in (False, True))
    np.testing.assert_equal((usual.nearest, usual.rest), (exact.nearest, exact.rest))


def test_a_sample_is_as_large_without_a_long_double(narrow_host):
    assert [BY_NAME[name].operation(PLAIN[2], 1).scale for name in ("sin", "erf")] == [4, 0.5]


def test_a_double_is_not_judged_by_a_reference_that_is_no_wider(narrow_host):
    with pytest.raises(Skip, match="no type wider than double"):
        Reference(np.sin).allowed([np.ones(1)], Tolerance(4), FULL)


def test_without_gmpy2_a_lane_in_doubt_skips_and_the_rest_pass(monkeypatch):
    monkeypatch.setitem(sys.modules, "gmpy2", None)
    x = np.array([0.5, 2], "f4")
    allowed = REFERENCES["sin"].allowed([x], Tolerance(4), FULL)
    checks()._expect_within(host(np.sin(x).view("u1")), allowed, "it", [x], 1, "", "")
    with pytest.raises(Skip, match="gmpy2 does not load"):
        checks()._expect_within(host(x.view("u1")), allowed, "it", [x], 1, "", "")


@pytest.mark.slow
def test_a_run_without_gmpy2_says_what_it_skips(clcts):
    clcts.write("gmpy2.py", "raise ImportError('there is none')")
    path = f"{clcts.folder}:{ROOT}"
    assert "spirv_new" in clcts("list", PYTHONPATH=path)
    cases = (f"math_brute_force/test_erf/scalar={x}/width=1" for x in ("float", "double"))
    output = clcts("run", *cases, PYTHONPATH=path)
    assert "1 skipped: only MPFR can judge a result, and gmpy2 does not load" in output
    assert "erf passed" in output


def test_faulty_vector_code_is_an_error_that_names_its_remedy(monkeypatch):
    simd.expect_no_fault()
    monkeypatch.setattr(simd, "FAULT", "divides integers wrongly")
    with pytest.raises(RuntimeError, match="NPY_DISABLE_CPU_FEATURES="):
        simd.expect_no_fault()


def test_a_list_of_properties_holds_any_pointer():
    assert Numbers("cl_context_properties", Handle(SIZE_MAX - 7))[0] == -8
