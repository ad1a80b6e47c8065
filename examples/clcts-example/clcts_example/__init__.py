"""An example of a private suite."""

from clcts.harness import HOST_FLAGS, UINT, Fixture, MemFlags, Source, Suite, axes, uints

suite = Suite("example")

KERNELS = Source("""
kernel void shift(global uint *data, uint bits) { data[get_global_id(0)] <<= bits; }
""")


@suite.test(cases=axes(bits=(1, 31, 33), flags=HOST_FLAGS))
def test_shift(t: Fixture, bits: int, flags: MemFlags) -> None:
    """A shift uses its count modulo the width of the type."""
    data = t.random(t.elements, UINT)
    buffer = t.buffer(flags, holding=data)

    t.queue.launch(t.kernel(KERNELS, "shift"), [buffer, bits], t.elements)

    t.expect_contents(buffer, uints(data.view("u4") << bits % 32), before=data)
