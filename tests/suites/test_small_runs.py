"""Messages and sizes of the numeric tests, on a real driver."""

import re


def test_few_elements_bound_the_lanes(clcts, quirks):
    cases = "test_sin/scalar=half/width=4", "integer_clz/scalar=int/width=4"
    output = clcts("run", *cases, "--elements", 16, code=1, **quirks("launch_does_nothing"))
    assert re.findall(r"of (\d+) lanes are wrong", output) == ["64", "64"]


def test_a_function_with_two_results_is_named(clcts, quirks):
    output = clcts(
        "run",
        "test_fract/scalar=float/space=local/width=1",
        code=1,
        **quirks("launch_does_nothing"),
    )
    assert "`fract(x, p)` of float, as it returns" in output
