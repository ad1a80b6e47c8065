"""Kernels in C++ for OpenCL."""

from clcts.harness import UINT, Fixture, Info, Source, Suite, Tag, axes, uints

EXTENSION = "cl_ext_cxx_for_opencl"

suite = Suite(
    EXTENSION,
    needs=[EXTENSION, "source"],
    binary=f"extensions/{EXTENSION}/test_{EXTENSION}",
    title=EXTENSION,
)

# What each has at program scope, and an expression of `x` that gives 3 * x + 7.
FEATURES = {
    "template": (
        "template <typename T, int N> T times(T x) { return x * N; }",
        "times<uint, 3>(x) + 7",
    ),
    "method": (
        "struct Line { uint a, b; uint at(uint x) const { return a * x + b; } };",
        "Line{3, 7}.at(x)",
    ),
    "operator": (
        "struct N { uint n; };\nN operator+(N a, N b) { return {3 * a.n + b.n}; }",
        "(N{x} + N{7}).n",
    ),
    "overload": ("uint f(uint x) { return 3 * x; }\nuint f(float) { return 7; }", "f(x) + f(1.0f)"),
    "reference": ("void triple(uint &x) { x *= 3; }", "(triple(x), x + 7)"),
    "lambda": ("", "[=](uint b) { return 3 * x + b; }(7)"),
    "constexpr": ("namespace n { constexpr uint seven() { return 7; } }", "3 * x + n::seven()"),
    "inheritance": (
        "struct A { uint a = 3; };\nstruct B : A { uint at(uint x) { return a * x + 7; } };",
        "B().at(x)",
    ),
}


def _source(before: str, expression: str) -> Source:
    text = f"""{before}
kernel void apply(global const uint *in, global uint *out)
{{
    uint x = in[get_global_id(0)];
    out[get_global_id(0)] = {expression};
}}"""
    return Source(text, language="CLC++")


@suite.test(Tag.KHRONOS, cases=axes(feature=FEATURES), effort=50)
def test_cxx_for_opencl_ext(t: Fixture, feature: tuple[str, str]) -> None:
    """With -cl-std=CLC++, a kernel that uses C++ builds and gives the right results."""
    x = t.array(UINT, 101)
    t.compute(t.kernel(_source(*feature), "apply"), [x], 3 * x + 7, len(x))


@suite.test(Tag.KHRONOS, effort=50)
def test_cxx_for_opencl_ver(t: Fixture) -> None:
    """The macro has the version that the device reports."""
    version = t.query(t.device_id, Info.DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT)
    number = 100 * (version >> 22) + 10 * (version >> 12 & 0x3FF) + (version & 0xFFF)
    kernel = t.kernel(_source("", "__OPENCL_CPP_VERSION__"), "apply")
    t.compute(kernel, [uints([0])], uints([number]), 1, "__OPENCL_CPP_VERSION__")
