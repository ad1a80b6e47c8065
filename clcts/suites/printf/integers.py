"""Two calls with constant arguments, each in a program of its own."""

from clcts.harness import Fixture, Source, axes, uints

from . import suite

# The arguments of printf, and what it prints.
CALLS = {"padded": ('"%5d|", -42', "  -42|"), "vector": ('"%v2hlx|", (uint2)(10, 255)', "a,ff|")}


@suite.test(cases=axes(call=CALLS))
def test_printf_integers(t: Fixture, call: tuple[str, str]) -> None:
    """The text is out once the queue has finished, and printf returns 0."""
    kernel = t.kernel(
        Source(f"kernel void say(global int *r) {{ *r = printf({call[0]}); }}"), "say"
    )
    result = t.buffer(unlike=uints(0))
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [result], 1)
        t.queue.finish()
    t.expect_printed(printed, call[1])
    t.expect_contents(result, uints(0))
