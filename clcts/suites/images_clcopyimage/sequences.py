"""Random sequences of commands on images and buffers, against their models."""

from collections.abc import Callable
from functools import partial

from clcts.harness import (
    IMAGE_TYPES,
    PITCHES,
    PLAIN,
    Fixture,
    MapFlags,
    MemType,
    Queue,
    Step,
    Twin,
    any_box,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import RGBA_INTEGERS, any_pitches, any_place, may_write

from . import suite
from .between_images import largest_copy

STEPS = 120
VERBS = (
    "read",
    "write",
    "fill",
    "copy",
    "copy",
    "map",
    "to_buffer",
    "from_buffer",
    "look",
    "paint",
)
MAP_FLAGS = (MapFlags.READ, MapFlags.WRITE, MapFlags.WRITE_INVALIDATE_REGION)


class Sequence:
    """Images of one format, and a buffer that could hold any of them. The format is of integers,
    which have one conversion, so that the models never need the driver's answer."""

    def __init__(self, t: Fixture, kind: MemType, queues: list[Queue]) -> None:
        self.t, self.queues, pixel = t, queues, t.rng.choice(RGBA_INTEGERS)
        runs = (PLAIN, kind), (PITCHES, kind), (PLAIN, MemType.IMAGE2D)
        self.twins = [run.twins(t, each, pixel, "either")[0] for run, each in runs]
        self.contents = t.random(max(twin.shape.size for twin in self.twins) + 64 * pixel.size)
        self.buffer, self._latest = t.buffer(holding=self.contents), t.queue

    def _action(self, verb: str, twin: Twin) -> tuple[str, Callable[[], object]]:
        t, box = self.t, any_box(self.t, twin.shape)
        if verb in ("read", "write"):
            pitches = t.rng.choice([(0, 0), any_pitches(t, twin.shape.sized(box[1]))])
            return f"{box} {pitches}", partial(getattr(twin, verb), box, pitches, blocking=False)
        if verb == "fill":
            colour = t.colours(twin.shape.pixel, 1, beyond=False)[0]
            return f"{box} {colour}", partial(twin.fill, box, colour, deferred=True)
        if verb == "copy":
            source = t.rng.choice([other for other in self.twins if other is not twin])
            box = any_box(t, source.shape, largest_copy(source, twin))
            to = any_place(t, twin.shape, box[1])
            text = f"at {to} from image {self.twins.index(source)} {box}"
            return text, partial(twin.copy, source, box, to)
        if verb == "map":
            flags = t.rng.choice(MAP_FLAGS)
            return f"{box} {flags.label}", lambda: twin.map(box, flags).unmap()
        if verb.endswith("buffer"):
            offset = t.rng.randint(0, 64) * twin.shape.pixel.size
            move = partial(getattr(twin, verb), box, self.buffer, self.contents, offset)
            return f"{box} {offset}", move
        if verb == "paint" and may_write(t, twin.shape):
            return "", partial(expect_writes, twin, deferred=True)
        return "", partial(expect_reads, twin)

    def _on(self, queue: Queue, action: Callable[[], object]) -> None:
        """Only an event orders it after the commands of another queue."""
        if queue is not self._latest:
            done = self._latest.marker()
            self._latest.flush()
            queue.barrier(after=[done], event=False)
            self._latest = queue
        with self.t.context.through(queue):
            action()

    def expect(self) -> None:
        with self.t.context.through(self._latest):
            for number, twin in enumerate(self.twins):
                twin.expect(f"image {number}")
            self.t.expect_contents(self.buffer, self.contents)

    def step(self) -> Step:
        rng = self.t.rng
        verb, image, queue = rng.choice(VERBS), rng.randrange(3), rng.randrange(len(self.queues))
        text, action = self._action(verb, self.twins[image])
        run = partial(self._on, self.queues[queue], action)
        return Step(f"queue {queue}: {verb} image {image} {text}".strip(), run)


@suite.test(cases=axes(queues=("one", "three", "two_devices"), kind=IMAGE_TYPES), effort=100)
def test_image_sequence(t: Fixture, queues: str, kind: MemType) -> None:
    """A random sequence of transfers, fills, maps and kernels agrees with the models."""
    if queues == "two_devices":
        t.context = t.two_devices()
    extra = [t.context.new_queue() for _ in range(2 if queues == "three" else 0)]
    sequence = Sequence(t, kind, [*t.context.queues, *extra])
    t.steps([sequence.step() for _ in range(STEPS)])
    sequence.expect()
