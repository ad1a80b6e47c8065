"""The references of the numeric suites: against each other, and against independent values."""

import math
from dataclasses import replace
from decimal import Decimal, localcontext
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import DOUBLE, FLOAT, FLOATS, HALF, INTEGERS, Draws, Info, Operations
from clcts.harness.support.operations.work import worked_out
from clcts.models import conversions
from clcts.models.integers.functions import FUNCTIONS
from clcts.models.math.functions import BY_NAME
from clcts.models.math.models import PLAIN
from clcts.models.math.prescribed import HAS_ROWS, prescribed
from clcts.models.math.references import REFERENCES, divided
from clcts.suites.contractions.fusing import FORMS
from clcts.suites.conversions.converting import CONVERSIONS
from clcts.suites.math_brute_force.accuracy import RELAXED
from tests.hosts import references
from tests.support import CATALOG, NUMERIC

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FULL = SimpleNamespace(has=lambda name: name != "embedded", language="CL3.1")
TRUNCATING = SimpleNamespace(has=lambda name: name != "fp32_nearest", language="CL3.0")
FLUSHING = SimpleNamespace(
    has=lambda name: name != "embedded" and "denormals" not in name, language="CL3.0"
)
FINITE = st.floats(allow_nan=False, allow_infinity=False)


def sample(name, scalar, count):
    return [x[:count] for x in BY_NAME[name].inputs(scalar, Draws(7, 2048))]


@pytest.mark.parametrize("name", [name for name, reference in REFERENCES.items() if reference.mpfr])
def test_numpy_is_within_its_doubt_of_mpfr(name):
    for scalar in (x for x in FLOATS if not REFERENCES[name].is_slow(x.dtype)):
        inputs = references.operands(name, scalar, 600)
        wrong = references.strays(name, inputs)
        assert not len(wrong), [x[wrong[:3]] for x in inputs]


@pytest.mark.parametrize("name", sorted(HAS_ROWS))
def test_what_is_prescribed_is_what_mpfr_gives(name):
    inputs = sample(name, DOUBLE, 3000)
    is_given, values = prescribed(name, *inputs)
    exact = REFERENCES[name].exact([x[is_given] for x in inputs], DOUBLE.dtype, by_mpfr=True)
    assert (~np.isnan(values[is_given])).any()
    assert np.array_equal(exact.nearest, values[is_given], equal_nan=True)
    if not name.endswith("pi"):  # MPFR has none of those, so their zeros have no sign to go by
        is_zero = exact.nearest == 0
        assert np.array_equal(
            np.signbit(exact.nearest[is_zero]), np.signbit(values[is_given][is_zero])
        )


@pytest.mark.parametrize(
    ("name", "inputs", "result"),
    [
        ("sinpi", [-3], "-0.0"),
        ("sinpi", [2**60], "0.0"),
        ("cospi", [-2.5], "0.0"),
        ("tanpi", [-4], "-0.0"),
        ("tanpi", [3], "-0.0"),
        ("tanpi", [-0.5], "-inf"),
        ("tanpi", [-1.5], "inf"),
        ("acospi", [1], "0.0"),
        ("atan2pi", [-0.0, 0.0], "-0.0"),
        ("atan2pi", [-0.0, -0.0], "-1.0"),
        ("atan2pi", [-5, math.inf], "-0.0"),
    ],
)
def test_the_signs_that_opencl_adds(name, inputs, result):
    is_given, values = prescribed(name, *(np.array([x], float) for x in inputs))
    assert is_given[0] and str(values[0]) == result


# Closed forms, and constants to more digits than a double has.
@pytest.mark.parametrize(
    ("name", "inputs", "value"),
    [
        ("sin", [1e22], "-0.852200849767188801772"),
        ("cos", [1], "0.540302305868139717401"),
        ("sinpi", [0.25], "0.707106781186547524401"),
        ("cospi", [-(2**40) - 0.75], "-0.707106781186547524401"),
        ("tanpi", [0.125], "0.414213562373095048802"),
        ("acospi", [0.5], "0.333333333333333333333"),
        ("atan2pi", [1, -1], "0.75"),
        ("erf", [1], "0.842700792949714869341"),
        ("erfc", [1], "0.157299207050285130659"),
        ("tgamma", [0.5], "1.772453850905516027298"),
        ("tgamma", [-0.5], "-3.544907701811032054596"),
        ("lgamma", [0.5], "0.572364942924700087072"),
        ("rootn", [-2, 3], "-1.259921049894873164767"),
        ("rootn", [2.0**1000, -10], str(Decimal(2) ** -100)),
        ("powr", [2, 0.5], "1.414213562373095048802"),
        ("asinh", [1], "0.881373587019543025233"),
    ],
)
def test_known_values(name, inputs, value):
    kinds = BY_NAME[name].operands
    columns = [
        np.array([x], "f8" if kind == "f" else "i4") for x, kind in zip(inputs, kinds, strict=True)
    ]
    for by_mpfr in False, True:
        assert REFERENCES[name].exact(columns, DOUBLE.dtype, by_mpfr).nearest[0] == float(value)


@given(st.sampled_from(["exp", "log", "log10", "sqrt"]), st.floats(1e-300, 700))
def test_mpfr_agrees_with_decimal_arithmetic(name, x):
    exact = REFERENCES[name].exact([np.array([x])], DOUBLE.dtype, by_mpfr=True)
    with localcontext() as context:
        context.prec = 60
        value = getattr(Decimal(x), "ln" if name == "log" else name)()
        rest = (value - Decimal(exact.nearest[0])) / Decimal(exact.unit[0])
    assert exact.nearest[0] == float(value)
    assert exact.rest[0] == pytest.approx(float(rest), abs=1e-12)


@given(FINITE, FINITE.filter(bool), st.integers(-600, 600))
def test_remainder_and_its_quotient(x, y, halves):
    for dividend in filter(math.isfinite, (x, y * halves / 2)):
        (rest,), (low,) = divided(np.array([dividend]), np.array([y]))
        whole = round(Fraction(dividend) / Fraction(y))
        assert str(rest) == str(math.remainder(dividend, y))
        assert low == abs(whole) % 128 * (-1 if whole < 0 else 1)


def _low_bits(x, size):
    return format(x % 2**size, f"0{size}b")


_BY_TEXT = {
    "clz": lambda size, x: size - len(_low_bits(x, size).lstrip("0")),
    "ctz": lambda size, x: size - len(_low_bits(x, size).rstrip("0")),
    "popcount": lambda size, x: _low_bits(x, size).count("1"),
    "rotate": lambda size, x, n: int((_low_bits(x, size) * 2)[n % size :][:size], 2),
    "mul_hi": lambda size, x, y: math.floor(Fraction(x * y, 2**size)),
    "rhadd": lambda size, x, y: math.ceil(Fraction(x + y, 2)),
    "abs_diff": lambda size, x, y: max(x, y) - min(x, y),
}


@pytest.mark.parametrize(
    "function", [f for f in FUNCTIONS if f.label in _BY_TEXT], ids=lambda f: f.label
)
def test_integer_models(function):
    for scalar in INTEGERS:
        operation, size = function.operation(scalar, 1), 8 * scalar.size
        inputs = [x[:200] for x in operation.inputs(Draws(3, 1024))]
        allowed = operation.model(FULL, *inputs)
        rows = zip(*(x.tolist() for x in inputs), strict=True)
        expected = [_BY_TEXT[function.label](size, *row) % 2**size for row in rows]
        assert [x % 2**size for x in allowed.low[0].tolist()] == expected
        assert np.array_equal(allowed.low, allowed.high)


@given(st.sampled_from(INTEGERS), st.sampled_from(FLOATS), st.booleans(), st.integers(0, 999))
def test_floats_to_integers(target, source, saturates, key):
    (x,) = conversions.inputs(source, target, Draws(key, 64))
    x, limits = x[np.isfinite(x)][:50], np.iinfo(target.dtype)
    for rounding, to_whole in {"rte": round, "rtp": math.ceil, "default": math.trunc}.items():
        allowed = conversions.model(conversions.Target(target, saturates), rounding, FULL, x)
        for value, low, high in zip(
            x.tolist(), *allowed.low.tolist(), *allowed.high.tolist(), strict=True
        ):
            whole = to_whole(value)
            clamped = min(max(whole, limits.min), limits.max)
            is_defined = saturates or clamped == whole
            assert (low, high) == ((clamped, clamped) if is_defined else (limits.min, limits.max))


def test_a_truncating_device_truncates_conversions_and_products():
    target, x = conversions.Target(FLOAT), np.array([2**24 + 3], "i4")
    for device, value in (FULL, 2**24 + 4), (TRUNCATING, 2**24 + 2):
        assert conversions.model(target, "default", device, x).low[0, 0] == value
    terms = [np.array([x], "f4") for x in (1.5, 1 + 2**-23, -1.5)]
    for device, value in (FULL, 2**-22), (TRUNCATING, 2**-23):
        assert FORMS[0].unfused(False, device, *terms).low[0, 0] == value


def accepts(allowed, result):
    """As the check finds it, with its second opinions."""
    opinions = [allowed, allowed.wider and allowed.wider(np.array([0]))]
    opinions.append(allowed.exactly and allowed.exactly(0))
    return any(x.holds(np.array([result], allowed.dtype))[0] for x in opinions if x)


def holds(name, build, inputs, result, device=FULL, edges=False):
    function = BY_NAME[name]
    kinds = (function.element(kind, build.scalar, 1) for kind in function.operands)
    columns = [np.array([x], kind.dtype) for x, kind in zip(inputs, kinds, strict=True)]
    return accepts(function.model(build, 1, edges, device, *columns)[0], result)


MOST, MOST_HALF = float(np.finfo("f4").max), 65504
TRUNCATING_HALVES = SimpleNamespace(has=lambda name: name not in ("embedded", "fp16_nearest"))
TRUNCATING_BOTH = SimpleNamespace(has=lambda name: not name.endswith("nearest"))


@pytest.mark.parametrize(
    ("name", "inputs", "truncated", "nearest"),
    [
        ("fma", [1.5, 1 + 2**-23, 0], 1.5 + 2**-23, 1.5 + 2**-22),
        ("fma", [-1, 1, 2**-100], -1 + 2**-24, -1),
        ("fma", [MOST, 2, 0], MOST, math.inf),
        ("fdim", [1, 2**-30], 1 - 2**-24, 1),
        ("fdim", [MOST, -MOST], MOST, math.inf),
        ("fract", [-0.25 - 2**-25], 0.75 - 2**-24, 0.75),
    ],
)
def test_fma_fdim_and_fract_round_as_the_device_does(name, inputs, truncated, nearest):
    for device, right, wrong in (TRUNCATING, truncated, nearest), (FULL, nearest, truncated):
        for edges in False, True:
            assert holds(name, PLAIN[1], inputs, right, device, edges)
            assert not holds(name, PLAIN[1], inputs, wrong, device, edges)


def test_the_roundings_that_a_truncating_device_may_choose():
    def verdicts(name, build, inputs, results, device):
        return [holds(name, build, inputs, x, device) for x in results]

    halves, tiny = [1 - 2**-11, 1], [2**-149, 2**-148]
    assert verdicts("fma", PLAIN[0], [1, 1, -(2**-14)], halves, TRUNCATING_HALVES) == [1, 0]
    assert verdicts("fdim", PLAIN[0], [1, 2**-14], halves, TRUNCATING_HALVES) == [1, 1]
    assert verdicts("fdim", PLAIN[0], [1, 2**-14], halves, TRUNCATING_BOTH) == [1, 0]
    assert verdicts("ldexp", PLAIN[1], [1.75, -149], tiny, TRUNCATING) == [1, 1]
    assert verdicts("divide", PLAIN[1], [MOST, 0.25], [MOST, math.inf], TRUNCATING) == [1, 1]


def test_a_truncating_device_has_the_embedded_limit_and_no_more():
    steps = range(-6, 7)
    results = [1.5 + n * 2**-23 for n in steps]
    verdicts = [holds("sqrt", PLAIN[1], [2.25], x, TRUNCATING) for x in results]
    assert verdicts == [abs(n) <= 4 for n in steps]


POLES = [
    *((name, [0], -1) for name in ("log", "log2", "log10", "logb")),
    *((name, [0], 1) for name in ("rsqrt", "tgamma", "lgamma", "reciprocal")),
    *((name, [0, -1], 1) for name in ("pow", "pown", "powr", "rootn")),
    ("log1p", [-1], -1),
    ("atanh", [1], 1),
    ("tanpi", [0.5], 1),
]
# The larger operands overflow a double too.
OVERFLOWS = [
    *((name, [x], 1) for name in ("exp", "exp2", "exp10", "expm1", "cosh") for x in (130, 2000)),
    *((name, [9, y], 1) for name in ("pow", "pown", "powr") for y in (50, 2000)),
    *(("tgamma", [x], 1) for x in (40, 2000)),
    *(("sinh", [-x], -1) for x in (130, 2000)),
]


@pytest.mark.parametrize(("name", "inputs", "sign"), POLES + OVERFLOWS)
def test_a_truncating_device_owes_infinities(name, inputs, sign):
    """Only a half that overflows may be the largest number."""
    for each in {name, f"half_{name}"} & BY_NAME.keys():
        assert holds(each, PLAIN[1], inputs, sign * math.inf, TRUNCATING)
        assert not holds(each, PLAIN[1], inputs, sign * MOST, TRUNCATING)
    overflows = (name, inputs, sign) in OVERFLOWS
    assert holds(name, PLAIN[0], inputs, sign * math.inf, TRUNCATING_HALVES)
    assert holds(name, PLAIN[0], inputs, sign * MOST_HALF, TRUNCATING_HALVES) == overflows


@pytest.mark.parametrize(
    ("form", "inputs", "exact", "other_too"),
    [
        (0, [1, 1, -1], 0.0, False),
        (0, [-1, 0, -0.0], -0.0, True),
        (1, [-1, 0, -0.0], 0.0, False),
        (3, [-1, 0, -0.0], 0.0, True),  # the product may be +0, and -0 less that is -0
        (4, [1, 1, -1], -0.0, True),
        (4, [-1, 0, -0.0], 0.0, True),  # the sum may be +0
    ],
)
def test_only_an_embedded_float_operation_may_lose_the_sign_of_a_zero(
    form, inputs, exact, other_too
):
    for device, scalar in (TRUNCATING, FLOAT), (TRUNCATING, DOUBLE), (FULL, FLOAT):
        allowed = FORMS[form].exact(device, *(np.array([x], scalar.dtype) for x in inputs))
        is_waived = other_too and device is TRUNCATING and scalar is FLOAT
        assert accepts(allowed, exact)
        assert accepts(allowed, -exact) == is_waived


def test_an_embedded_product_may_be_plus_zero_only_in_float():
    for build in PLAIN:
        assert holds("multiply", build, [-1, 0], 0.0, TRUNCATING, True) == (build.scalar is FLOAT)
        assert not holds("multiply", build, [1, 0], -0.0, TRUNCATING, True)


def test_a_conversion_to_the_same_type_does_not_flush():
    for scalar in HALF, FLOAT:
        least = np.finfo(scalar.dtype).smallest_subnormal
        operation = CONVERSIONS._make(scalar, conversions.Target(scalar), "rte", 1)
        (allowed,) = operation.model(ODD, np.array([least]))
        assert accepts(allowed, least) and not accepts(allowed, 0)


def test_only_a_relaxed_build_may_ignore_the_sign_of_a_zero():
    for name, inputs, result in ("signbit", [-0.0], 0), ("copysign", [1, -0.0], 1):
        assert holds(name, RELAXED, inputs, result)
        assert not holds(name, PLAIN[1], inputs, result)


def test_a_function_without_a_limit_must_write_and_keep_its_edge_cases():
    assert holds("lgamma", PLAIN[1], [5], 1234)
    assert not holds("lgamma", PLAIN[1], [5], -7777)
    assert not holds("lgamma", PLAIN[1], [-3], 1234)


ODD = SimpleNamespace(has=lambda name: not name.startswith("fp"), language="CL3.0")


@pytest.mark.slow
@pytest.mark.parametrize("suite", NUMERIC)
def test_every_model_judges_lanes_and_agrees_with_its_second_opinions(suite, monkeypatch):
    """On a full device, and on an embedded one that flushes, truncates and has no infinities."""

    def check(self, t, *case, **changes):
        operation = self._make(**dict(zip(self.axes.axes, case, strict=True)))
        work = worked_out(replace(operation, **changes), None, None, Draws(5, 1024), t.device)
        judged = [~x.holds(x.poison()) for x in work.allowed]
        assert t.device is ODD or np.any(np.concatenate(judged)), t.name
        for allowed, lanes in zip(work.allowed, judged, strict=True):
            some = np.flatnonzero(lanes)[:8]
            if allowed.wider and len(some):
                assert allowed.wider(some).holds(allowed.low[0, some]).all(), t.name
            for lane in some if allowed.exactly else ():
                assert allowed.exactly(lane).holds(allowed.high[0, [lane]])[0], (t.name, lane)

    monkeypatch.setattr(Operations, "check", check)
    for test in CATALOG.tests_of(suite).values():
        labels = list(test.matrix.labels())
        for device, label in (FULL, labels[len(labels) // 2]), (ODD, labels[0]):
            t = SimpleNamespace(device=device, name=test.id + label)
            t.need = t.skip = t.expect_answers = t.device_id = lambda *texts: None
            t.query = lambda _, name: [] if name is Info.DEVICE_EXTENSIONS_WITH_VERSION else 3
            test.function(t, *test.fixed, **test.matrix.arguments(label))


@pytest.mark.parametrize("device", [FULL, FLUSHING], ids=["full", "flushing"])
@pytest.mark.parametrize("build", [*PLAIN[:2], RELAXED], ids=lambda build: build.label)
def test_a_screen_passes_only_what_the_model_allows_and_understates_no_error(device, build):
    rng, passed = np.random.default_rng(5), 0
    for function in BY_NAME.values():
        inputs = [x[:768] for x in function.inputs(build.scalar, Draws(7, 256))]
        screens = function.screens(build, device, *inputs) or []
        models = function.model(build, 1, False, device, *inputs) if screens else []
        for screen, allowed in zip(screens, models, strict=True):
            bits = screen.nearest.view(f"i{screen.nearest.itemsize}")
            reach = int(min(screen.ulps, 8192)) + 2
            near = (rng.integers(-x, x + 1, len(bits)).astype(bits.dtype) for x in (0, 1, reach))
            for values in *(bits + x for x in near), (-screen.nearest).view(bits.dtype):
                values = values.view(screen.nearest.dtype)
                is_passed = (errors := screen.errors(values)) < np.inf
                assert allowed.holds(values)[is_passed].all(), function.label
                if accuracy := allowed.accuracy:
                    lanes = is_passed & accuracy.counted
                    true = accuracy.exact.errors(values)[lanes]
                    assert (errors[lanes] >= true * (1 - 1e-6) - 1e-9).all(), function.label
                passed += is_passed.sum()
            assert not (screen.errors(screen.poison()) < np.inf).any(), function.label
    assert passed > 10_000
