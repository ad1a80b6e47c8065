"""Random sequences of valid operations, against a model."""

from collections.abc import Sequence

from clcts.harness import HOST_FLAGS, Fixture, axes

from . import suite
from .operations import Operation, Operations, Part

STEPS = 150
KINDS = (
    Operations.read,
    Operations.write,
    Operations.rewrite,
    Operations.read_mapped,
    Operations.change_mapped,
    Operations.write_mapped,
    Operations.replace_mapped,
    Operations.copy_within,
    Operations.rect,
    Operations.kernel,
    *[Operations.copy, Operations.fill] * 2,
)
MIGRATING = (*KINDS, Operations.migrate, Operations.migrate)
# How many sub-buffers each parent has, and the operations. With few sub-buffers, the steps meet on
# one object more often.
SHAPES = {
    "plain": (0, MIGRATING),
    "overlapping": (3, KINDS),
    "overlapping_migrated": (3, MIGRATING),
}


@suite.test(cases=axes(queues=("one", "three", "two_devices"), buffers=SHAPES, sequence=range(3)))
def test_buffer_sequence(
    t: Fixture, queues: str, buffers: tuple[int, Sequence[Operation]], sequence: int
) -> None:
    """A random sequence over parents and overlapping sub-buffers agrees with a model."""
    sub_buffers, kinds = buffers
    if queues == "two_devices":
        t.context = t.two_devices()
    extra = [t.context.new_queue() for _ in range(2 if queues == "three" else 0)]
    step = t.context.info.alignment
    parents, parts = [], []
    for name in "ab":
        model = t.random(t.rng.randint(8 * step, 8 * step + 20_000))
        buffer = t.buffer(t.rng.choice(list(HOST_FLAGS.values())), holding=model)
        parents.append(Part(name, buffer, model, buffer))
        for number in range(sub_buffers):
            start = step * t.rng.randint(0, 7)
            span = slice(start, t.rng.randint(start + 1, len(model)))
            parts.append(parents[-1].cut(f"{name}{number}@{start}", span))

    operations = Operations(t, parents + parts, [*t.context.queues, *extra])
    t.steps([operations.step(kinds) for _ in range(STEPS)])

    for part in parents + parts:
        operations.expect(part)
