"""vload and vstore."""

from clcts.harness import SCALARS, UINT, Element, Fixture, KernelSet

from . import suite

MOVE = KernelSet(
    """
kernel void $name(global const $scalar *from, global $scalar *to, uint pitch)
{
    size_t x = get_global_id(0), row = get_global_id(1) * pitch;
    vstore$width(vload$width(x, from + row), x, to + row);
}""",
    scalar=SCALARS,
    width=(2, 3, 4, 8, 16),
)


@suite.test(cases=MOVE.axes)
def test_vload_vstore_rows(t: Fixture, scalar: Element, width: int) -> None:
    """Vectors move whole in rows aligned only to a scalar, and the last column is left alone."""
    pitch = 33 * width + 1
    data, model = t.array(scalar, (7, pitch)), t.array(scalar, (7, pitch))
    source, target = t.buffer(holding=data), t.buffer(holding=model)
    t.queue.launch(t.kernel(*MOVE[scalar, width]), [source, target, UINT(pitch)], (33, 7))
    model[:, :-1] = data[:, :-1]
    t.expect_contents(target, model)
