"""The predefined macros."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import (
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    UINT,
    ULONG,
    Allowed,
    Element,
    Fixture,
    Formula,
    Formulas,
    Info,
    Part,
    Tag,
)

from . import suite

FLOATS = {"FLT": FLOAT, "DBL": DOUBLE, "HALF": HALF}
SUFFIXES = {FLOAT: "_F", DOUBLE: "", HALF: "_H"}
MATHEMATICAL = {
    "E": math.e,
    "LOG2E": 1.4426950408889634074,
    "LOG10E": 0.43429448190325182765,
    "LN2": 0.69314718055994530942,
    "LN10": 2.3025850929940456840,
    "PI": math.pi,
    "PI_2": math.pi / 2,
    "PI_4": math.pi / 4,
    "1_PI": 0.31830988618379067154,
    "2_PI": 0.63661977236758134308,
    "2_SQRTPI": 1.1283791670955125739,
    "SQRT2": math.sqrt(2),
    "SQRT1_2": math.sqrt(0.5),
}


def _limits() -> dict[str, tuple[Element, float, tuple[str, ...]]]:
    """Each macro that the API has too: its type, its value, and what else it needs."""
    limits: dict[str, tuple[Element, float, tuple[str, ...]]] = {"CHAR_BIT": (INT, 8, ())}
    for name, bits in {"CHAR": 8, "SCHAR": 8, "SHRT": 16, "INT": 32, "LONG": 64}.items():
        signed, unsigned = (LONG, ULONG) if bits == 64 else (INT, UINT if bits == 32 else INT)
        limits[f"{name}_MIN"] = signed, -(2 ** (bits - 1)), ()
        limits[f"{name}_MAX"] = signed, 2 ** (bits - 1) - 1, ()
        limits[f"U{name.replace('SCHAR', 'CHAR')}_MAX"] = unsigned, 2**bits - 1, ()
    for name, scalar in FLOATS.items():
        info = np.finfo(scalar.dtype)
        numbers = {
            "DIG": info.precision,
            "MANT_DIG": info.nmant + 1,
            "MAX_10_EXP": math.floor(math.log10(info.max)),
            "MAX_EXP": info.maxexp,
            "MIN_10_EXP": math.ceil(math.log10(info.tiny)),
            "MIN_EXP": info.minexp + 1,
        } | ({} if scalar is DOUBLE else {"RADIX": 2})
        limits |= {f"{name}_{end}": (INT, n, scalar.needs) for end, n in numbers.items()}
        ends = {"MAX": info.max, "MIN": info.tiny, "EPSILON": info.eps}
        limits |= {f"{name}_{end}": (scalar, float(x), ()) for end, x in ends.items()}
    return limits


LIMITS = _limits()
CONSTANTS = LIMITS | {
    f"M_{name}{suffix}": (scalar, value, ())
    for scalar, suffix in SUFFIXES.items()
    for name, value in MATHEMATICAL.items()
}


def _constant(macro: str) -> Part:
    scalar, value, needs = CONSTANTS[macro]
    formulas = [Formula(macro, scalar, np.array(value, scalar.dtype))]
    return Part([*formulas, Formula(f"sizeof({macro})", UINT, scalar.size)], needs=needs)


NUMERIC = Formulas(_constant, items=1, macro=list(CONSTANTS))


@suite.test(Tag.KHRONOS, cases=NUMERIC.axes)
def test_kernel_numeric_constants(t: Fixture, macro: str) -> None:
    """Each limit and mathematical constant has its value and its size."""
    NUMERIC.check(t, macro)


def _in_directive(macro: str) -> Part:
    scalar, value, needs = LIMITS[macro]
    suffix = "u" if scalar.dtype.kind == "u" else ""
    number = f"{value + 1} - 1" if value < 0 else f"{value}{suffix}"
    choice = "#if {0} == {1}\n#define holds_{0} 1\n#else\n#define holds_{0} 0\n#endif"
    before = choice.format(macro, number)
    return Part([Formula(f"holds_{macro}", INT, 1)], before=before, needs=needs + scalar.needs)


INTEGERS = [macro for macro, (scalar, _, _) in LIMITS.items() if scalar.dtype.kind != "f"]
DIRECTIVES = Formulas(_in_directive, apart=["macro"], items=1, per_build=9, macro=INTEGERS)


@suite.test(cases=DIRECTIVES.axes)
def test_limits_in_directives(t: Fixture, macro: str) -> None:
    """Each integer limit has its value in #if."""
    DIRECTIVES.check(t, macro)


def _beside_host(macro: str) -> Part:
    scalar, _, needs = LIMITS[macro]
    relations = f"(int3)(a < {macro}, a == {macro}, a > {macro})"

    def model(v: Any) -> Any:
        return np.hstack([v.a < v.a[0], v.a == v.a[0], v.a > v.a[0]])

    return Part([Formula(relations, INT.vector(3), model)], {"a": scalar}, needs=needs)


BESIDE_HOST = Formulas(_beside_host, items=3, macro=list(LIMITS))


@suite.test(Tag.KHRONOS, cases=BESIDE_HOST.axes)
def test_host_numeric_constants(t: Fixture, macro: str) -> None:
    """Each of the API's limits equals the kernel's, and other values compare with it rightly."""
    scalar, value, _ = LIMITS[macro]
    limit = np.array([value], scalar.dtype)
    others = [np.nextafter(limit, 1), -limit] if scalar.dtype.kind == "f" else [limit ^ 1, ~limit]
    BESIDE_HOST.check(t, macro, a=np.concatenate([limit, *others]))


def _either(*values: int) -> Callable[[Any], Allowed]:
    column = np.array(values, np.int32)[:, None]
    return lambda v: Allowed(column, column, np.zeros(1, bool))


def _special(macro: str, scalar: Element, value: float) -> Part:
    formulas = [
        Formula(macro, scalar, value),
        Formula(f"sizeof({macro})", UINT, scalar.size),
        Formula(f"-{macro}", scalar, -value),
        Formula(f"a < {macro}", INT, lambda v: v.a < value),
        Formula(f"a != {macro}", INT, lambda v: v.a != value),
        Formula(
            f"(int3)(isinf({macro}), isnan({macro}), isnormal({macro}))",
            INT.vector(3),
            np.array([math.isinf(value), math.isnan(value), math.isfinite(value)]),
        ),
    ]
    for other, (kind, number) in EXTREMES.items():
        if kind is FLOAT and (math.isfinite(number) or not math.isfinite(value)):
            relations = ", ".join(f"{macro} {sign} {other}" for sign in ("<", "==", ">", "!="))
            truths = value < number, value == number, value > number, value != number
            formulas.append(Formula(f"(int4)({relations})", INT.vector(4), np.array(truths)))
    needs = ("fp32_infinities",) if scalar is FLOAT and not math.isfinite(value) else ()
    return Part(formulas, {"a": scalar}, needs=needs)


EXTREMES = {
    "MAXFLOAT": (FLOAT, float(np.finfo(np.float32).max)),
    "HUGE_VALF": (FLOAT, math.inf),
    "INFINITY": (FLOAT, math.inf),
    "NAN": (FLOAT, math.nan),
    "HUGE_VAL": (DOUBLE, math.inf),
}
FOLDED = {
    "INFINITY - INFINITY": math.nan,
    "INFINITY / INFINITY": math.nan,
    "INFINITY * 0.0f": math.nan,
    "0.0f / 0.0f": math.nan,
    "nextafter(MAXFLOAT, INFINITY)": math.inf,
    "nextafter(-MAXFLOAT, -INFINITY)": -math.inf,
}
SPECIAL = {macro: _special(macro, *extreme) for macro, extreme in EXTREMES.items()} | {
    "folded": Part([Formula(x, FLOAT, n) for x, n in FOLDED.items()], needs=("fp32_infinities",)),
    "overflow": Part(
        [Formula("MAXFLOAT + MAXFLOAT", FLOAT, math.inf)], needs=("fp32_infinities", "fp32_nearest")
    ),
    "FP_ILOGB0": Part([Formula("FP_ILOGB0", INT, _either(-(2**31), 1 - 2**31))]),
    "FP_ILOGBNAN": Part([Formula("FP_ILOGBNAN", INT, _either(-(2**31), 2**31 - 1))]),
}
SPECIALS = Formulas(lambda macro: SPECIAL[macro], items=1, macro=list(SPECIAL))


@suite.test(Tag.KHRONOS, cases=SPECIALS.axes)
def test_kernel_limit_constants(t: Fixture, macro: str) -> None:
    """The largest value, infinity and NaN have their values and sizes, and fold rightly."""
    SPECIALS.check(t, macro)


def _initialiser(macro: str) -> Part:
    scalar, value = EXTREMES[macro]
    before = f"constant {scalar.c_name} fixed[] = {{{macro}}};"
    return Part([Formula("fixed[i]", scalar, value)], before=before, needs=SPECIAL[macro].needs)


INITIALISERS = Formulas(_initialiser, apart=["macro"], items=1, per_build=1, macro=list(EXTREMES))


@suite.test(cases=INITIALISERS.axes, effort=30)
def test_limit_constant_expressions(t: Fixture, macro: str) -> None:
    """Each of them is a constant expression, so it may initialise a constant."""
    INITIALISERS.check(t, macro)


def _defined(macro: str, value: Callable[[Any], object]) -> Part:
    """The macro is 1, or else it is not defined."""
    before = (
        f"#ifdef {macro}\n#define value_{macro} {macro}\n#else\n#define value_{macro} -7\n#endif"
    )
    return Part([Formula(f"value_{macro}", INT, lambda v: 1 if value(v) else -7)], before=before)


def _text(expression: str, text: str, before: str = "") -> Part:
    codes = enumerate(f"{text}\0".encode())
    return Part([Formula(f"{expression}[{at}]", INT, code) for at, code in codes], before=before)


def _language(v: Any) -> int:
    return int(v.device.language[2:].replace(".", "")) * 10


def _version(v: Any) -> Allowed:
    """Above 2.0, any value from 200 on will do."""
    own = 100 * v.device.level[0] + 10 * v.device.level[1]
    return Allowed.between(*np.array([min(own, 200), own if own <= 200 else 2**31 - 1], np.int32))


PREDEFINED = {
    "line": Part([Formula("line", INT, 701)], before="#line 700\n\nconstant int line = __LINE__;"),
    "file": _text("file", "a b.c", '#line 1 "a b.c"\nconstant char file[] = __FILE__;'),
    "func": _text("named()", "named", "constant char *named(void) { return __func__; }"),
    "opencl_version": Part([Formula("__OPENCL_VERSION__", INT, _version)]),
    "opencl_c_version": Part([Formula("__OPENCL_C_VERSION__", INT, _language)]),
    "cl_version_1": Part([Formula(f"CL_VERSION_1_{n}", INT, 100 + 10 * n) for n in range(3)]),
    "cl_version_2_0": Part([Formula("CL_VERSION_2_0", INT, 200)], needs=("opencl_c_2",)),
    "cl_version_3_0": Part([Formula("CL_VERSION_3_0", INT, 300)], needs=("opencl_3_0",)),
    "endian_little": _defined("__ENDIAN_LITTLE__", lambda v: v.is_little),
    "image_support": _defined("__IMAGE_SUPPORT__", lambda v: v.device.has("images")),
    "fast_relaxed_math": _defined("__FAST_RELAXED_MATH__", lambda v: False),
    "null": Part(
        [
            Formula(
                "global uchar *none = NULL; (int2)(in == NULL, !none)", INT.vector(2), np.arange(2)
            )
        ],
        needs=("opencl_c_2",),
    ),
    **{
        name: Part(
            [Formula(f"{name}_(out); a + out[0]", INT, lambda v: v.a + 5)],
            {"a": INT},
            before=f"{macro}(4, float4) void {name}_(global uchar *p) {{ *p = 5; }}",
        )
        for name, macro in {"kernel_exec": "kernel_exec", "prefixed_exec": "__kernel_exec"}.items()
    },
}
MACROS = Formulas(lambda macro: PREDEFINED[macro], apart=["macro"], items=1, macro=list(PREDEFINED))


@suite.test(Tag.KHRONOS, cases=MACROS.axes, needs=["source"])
def test_kernel_preprocessor_macros(t: Fixture, macro: str) -> None:
    """Each predefined macro fits the source, the language's version and the device."""
    MACROS.check(t, macro, is_little=t.query(t.device_id, Info.DEVICE_ENDIAN_LITTLE))
