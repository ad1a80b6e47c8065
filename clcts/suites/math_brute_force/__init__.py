"""The accuracy of the math functions and operators, and the results that are prescribed."""

from clcts.harness import ALL_WIDTHS, Effect, Suite

NAME = "math_brute_force"
# In the order by which upstream numbers them.
_FUNCTIONS = """
acos acosh acospi asin asinh asinpi atan atanh atanpi atan2 atan2pi cbrt ceil copysign cos cosh
cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb
isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal
isnotequal isordered isunordered ldexp lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag
modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt signbit sin sincos sinh
sinpi sqrt sqrt_cr tan tanh tanpi tgamma trunc half_cos half_divide half_exp half_exp2 half_exp10
half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan add
subtract negation reciprocal divide divide_cr multiply assignment not
"""
_SCALARS = {"d": "double", "f": "float", "g": "half", "r": "float_relaxed"}

suite = Suite(
    NAME,
    binary="math_brute_force/test_bruteforce",
    title="Math",
    words={"{}": Effect(numbered=[f"{NAME}/{x}" for x in _FUNCTIONS.split()], one_more=True)},
    letters={
        **{str(n): Effect(only=[f"{NAME}/*/width={n}"], last_of="width") for n in ALL_WIDTHS},
        **{letter: Effect(without=[f"{NAME}/*/scalar={x}"]) for letter, x in _SCALARS.items()},
        "s": Effect(sets="fail_fast"),
        "b": Effect(
            ignored="it only says who poisons upstream's results, and clcts poisons its own"
        ),
        "l": Effect(ignored="it only leaves out the checks of values, and clcts makes them all"),
        "v": Effect(ignored="it only adds to upstream's log"),
        "e": Effect(refused="clcts has one set of limits for relaxed math"),
        "z": Effect(refused="clcts takes the device's word on whether it flushes subnormals"),
    },
    only_computes=True,
)
