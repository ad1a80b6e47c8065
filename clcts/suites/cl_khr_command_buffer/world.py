"""Some memory objects with their models, random commands on them, and buffers that record those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from clcts.harness import (
    PIXEL_SIZE,
    Argument,
    Buffer,
    Bytes,
    Event,
    Fixture,
    HostMemory,
    Image,
    Kernel,
    Layout,
    MemFlags,
    MemType,
    Queue,
    Shape,
    Source,
    Value,
    Waits,
    repeated,
    sizes,
)
from clcts.harness.support import BufferFlags, CommandBuffer

SIZE = 4096
SHAPES = {"2d": Shape(MemType.IMAGE2D, 13, 7), "3d": Shape(MemType.IMAGE3D, 7, 5, 3)}
PATTERNS = (1, 2, 4, 8, 16, 32, 64, 128)
# Rounds of a loop that take a work-item some milliseconds.
SLOW = 2**21

# The host gives only even numbers of rounds, but the compiler cannot know that.
TURN = Source("""
kernel void turn(global uchar *data, global const uchar *other, uint key, uint rounds)
{
    uint x = key;
    for (uint k = 0; k < rounds; k++)
        x = x * x + k;
    size_t i = get_global_id(0) + (x & rounds & 1);
    data[i] = data[i] * 3 + other[i] + key;
}
""")


class World:
    """An object is made when it is first named: `buffer`, `svm`, `2d` or `3d`, and a digit."""

    def __init__(self, t: Fixture) -> None:
        self.t = t
        self.models: dict[str, Bytes] = {}
        self._objects: dict[str, Buffer | Image | HostMemory] = {}

    def __getitem__(self, name: str) -> Buffer | Image | HostMemory:
        t, shape = self.t, SHAPES.get(name[:-1])
        if name not in self._objects:
            self.models[name] = data = t.random(shape.size if shape else SIZE).copy()
            if name.startswith("svm"):
                self._objects[name] = t.context.svm(MemFlags.READ_WRITE, SIZE).memory
                self._load(name)
            else:
                self._objects[name] = t.image(shape, data) if shape else t.buffer(holding=data)
        return self._objects[name]

    def model(self, name: str) -> Bytes:
        assert self[name] is not None
        return self.models[name]

    def two(self, first: str, second: str = "") -> tuple[str, str]:
        """The names of two objects of these kinds."""
        numbers = self.t.rng.sample(range(3), 2)
        return f"{first}{numbers[0]}", f"{second or first}{numbers[1]}"

    def _load(self, name: str) -> None:
        queue, thing, data = self.t.queue, self[name], self.t.host(self.models[name])
        if isinstance(thing, HostMemory):
            queue.enqueue("clEnqueueSVMMemcpy", (True, thing, data, SIZE))
        elif isinstance(thing, Image):
            queue.write_image(thing, data)
        else:
            queue.write(thing, data)
        queue.finish()

    def scramble(self) -> None:
        """Gives each object other contents, so that a run cannot pass for the one before."""
        for name, model in self.models.items():
            model[:] = self.t.random(len(model))
            self._load(name)

    def verify(self, when: str = "after the run") -> None:
        for name, thing in self._objects.items():
            model, what = self.models[name], f"{name}, {when}"
            if isinstance(thing, HostMemory):
                got = self.t.poisoned(model)
                self.t.queue.enqueue("clEnqueueSVMMemcpy", (True, got, thing, SIZE))
                self.t.expect_equal(got, model, what)
            else:
                self.t.expect_contents(thing, model, what)


@dataclass(frozen=True)
class Planned:
    """A command. `arguments` are those of its `call`, and `apply` does the same to the models."""

    call: str
    arguments: Sequence[object]
    source: str
    target: str
    apply: Callable[[], None]

    def enqueue(self, queue: Queue, after: Waits = ()) -> Event:
        """As a plain command."""
        self.apply()
        return queue.enqueue(self.call, self.arguments, after, event=True)


def _moving(source: Bytes, target: Bytes) -> Callable[[], None]:
    def apply() -> None:
        target[...] = source.reshape(target.shape)

    return apply


def _shared(w: World, name: str, span: slice) -> HostMemory:
    memory = w[name]
    assert isinstance(memory, HostMemory)
    return memory[span]


def copy(w: World, kind: str = "buffer") -> Planned:
    (a, b), span = w.two(kind), w.t.random_span(SIZE)
    size = span.stop - span.start
    to = slice(start := w.t.rng.randint(0, SIZE - size), start + size)
    call, arguments = "clEnqueueCopyBuffer", [w[a], w[b], span.start, start, size]
    if kind == "svm":
        call, arguments = (
            "clEnqueueSVMMemcpy",
            [False, _shared(w, b, to), _shared(w, a, span), size],
        )
    return Planned(call, arguments, a, b, _moving(w.models[a][span], w.models[b][to]))


def fill(w: World, unit: int = 0, kind: str = "buffer") -> Planned:
    unit, (name, _) = unit or w.t.rng.choice(PATTERNS[:-1]), w.two(kind)
    if unit == 128:
        w.t.need("int64")
    pattern, span = w.t.random(unit), w.t.random_span(SIZE // unit, unit)
    size, given = span.stop - span.start, w.t.host(pattern)
    call, arguments = "clEnqueueFillBuffer", [w[name], given, unit, span.start, size]
    if kind == "svm":
        call, arguments = "clEnqueueSVMMemFill", [_shared(w, name, span), given, unit, size]
    return Planned(
        call, arguments, "", name, _moving(repeated(pattern, size), w.models[name][span])
    )


def copy_rect(w: World) -> Planned:
    (a, b), number = w.two("buffer"), w.t.rng.randint
    region = number(2, 13), number(2, 5), number(2, 3)
    first, second = (
        Layout((number(1, 3), number(0, 2), number(0, 2)), row, row * number(7, 12))
        for row in w.t.rng.sample(range(16, 30), 2)
    )
    pitches = first.row_pitch, first.slice_pitch, second.row_pitch, second.slice_pitch
    arguments = w[a], w[b], sizes(*first.origin), sizes(*second.origin), sizes(*region), *pitches
    apply = _moving(first.view(w.models[a], region), second.view(w.models[b], region))
    return Planned("clEnqueueCopyBufferRect", arguments, a, b, apply)


def _region(w: World, *names: str) -> list[int]:
    shapes = [SHAPES[name[:-1]].region for name in names if name[:-1] in SHAPES]
    return [w.t.rng.randint(1, min(sides)) for sides in zip(*shapes, strict=True)]


def _part(w: World, name: str, region: list[int]) -> tuple[object, Bytes]:
    """An origin or an offset at which the object has room for the region, and the model there."""
    model = w.model(name)
    if not (shape := SHAPES.get(name[:-1])):
        size = region[0] * region[1] * region[2] * PIXEL_SIZE
        offset = PIXEL_SIZE * w.t.rng.randint(0, (SIZE - size) // PIXEL_SIZE)
        return offset, model[offset : offset + size]
    origin = [w.t.rng.randint(0, a - b) for a, b in zip(shape.region, region, strict=True)]
    spans = [slice(start, start + side) for start, side in zip(origin, region, strict=True)]
    texels = model.reshape(*shape.region[::-1], PIXEL_SIZE)
    return sizes(*origin), texels[tuple(spans[::-1])]


def copy_image(w: World, source: str = "2d", target: str = "2d") -> Planned:
    """Either may be `buffer`."""
    a, b = w.two(source, target)
    region = _region(w, a, b)
    (start, before), (to, after) = _part(w, a, region), _part(w, b, region)
    name, places = "CopyImage", [start, to, sizes(*region)]
    if source == "buffer":
        name = "CopyBufferToImage"
    elif target == "buffer":
        name, places = "CopyImageToBuffer", [start, sizes(*region), to]
    return Planned(f"clEnqueue{name}", (w[a], w[b], *places), a, b, _moving(before, after))


def fill_image(w: World, kind: str = "2d") -> Planned:
    (name, _), pixel = w.two(kind), w.t.random(PIXEL_SIZE)
    origin, part = _part(w, name, region := _region(w, name))
    arguments = w[name], w.t.host(pixel), origin, sizes(*region)
    return Planned(
        "clEnqueueFillImage", arguments, "", name, _moving(repeated(pixel, part.size), part)
    )


def launch(
    w: World,
    names: tuple[str, str] | None = None,
    *,
    slow: bool = False,
    kernel: Kernel | None = None,
) -> Planned:
    """No two commute if they have the same `names`, as all change the middle of the target."""
    (a, b), t, key = names or w.two("buffer"), w.t, w.t.rng.getrandbits(32)
    middle = SIZE // 2
    span = slice(middle - t.rng.randint(1, middle), middle + t.rng.randint(1, middle))
    if slow:  # one work-item, so that a device has units left to run what should wait
        span = slice(middle, middle + 1)
    kernel = kernel or t.fresh_kernel(TURN, "turn")
    given: list[Argument] = [w[b], w[a], key, SLOW * slow]
    kernel.set_arguments(given)

    def apply() -> None:
        w.models[b][span] = w.models[b][span] * 3 + w.models[a][span] + key % 256

    arguments = kernel, 1, sizes(span.start), sizes(span.stop - span.start), None
    return Planned("clEnqueueNDRangeKernel", arguments, a, b, apply)


turn = partial(launch, names=("buffer1", "buffer0"))


def barrier(w: World) -> Planned:
    return Planned("clEnqueueBarrierWithWaitList", (), "", "", lambda: None)


@dataclass(frozen=True)
class Kind:
    label: str
    plan: Callable[[World], Planned]
    needs: tuple[str, ...] = ()


_IMAGES, _SVM = ("images",), ("recorded_svm",)
KINDS = {
    kind.label: kind
    for kind in (
        Kind("kernel", launch),
        Kind("copy", copy),
        Kind("copy_rect", copy_rect),
        Kind("fill", fill),
        Kind("copy_image", copy_image, _IMAGES),
        Kind("buffer_to_image", partial(copy_image, source="buffer"), _IMAGES),
        Kind("image_to_buffer", partial(copy_image, target="buffer"), _IMAGES),
        Kind("fill_image", fill_image, _IMAGES),
        Kind("svm_copy", partial(copy, kind="svm"), _SVM),
        Kind("svm_fill", partial(fill, kind="svm"), _SVM),
    )
}
BARRIER = Kind("barrier", barrier)


def kinds_of(t: Fixture) -> list[Kind]:
    return [kind for kind in KINDS.values() if not t.device.lacks(kind.needs)]


@dataclass
class Script:
    """A command buffer, and what it has recorded."""

    world: World
    queue: Queue
    flags: BufferFlags = BufferFlags.NONE
    commands: list[Planned] = field(default_factory=list)

    def __post_init__(self) -> None:
        properties = (Value.COMMAND_BUFFER_FLAGS_KHR, self.flags) if self.flags else ()
        self.buffer = CommandBuffer(self.queue, properties)

    def add(self, command: Planned, after: Waits = (), *, point: bool = False) -> Event:
        self.commands.append(command)
        return self.buffer.commands.enqueue(command.call, command.arguments, after, point)

    def holding(self, *commands: Planned) -> Script:
        """Records them, each after the one before, and finalizes the buffer."""
        latest: list[Event] = []
        for command in commands:
            is_last = command is commands[-1]
            latest = [self.add(command, latest, point=not is_last)]
        self.buffer.finalize()
        return self

    def run(self, queue: Queue | None = None, after: Waits = (), event: bool = True) -> Event:
        for command in self.commands:
            command.apply()
        return self.buffer.run(queue, after, event)

    def check(self, queue: Queue | None = None, runs: int = 2) -> None:
        """Nothing has run yet, and each run does it all to the data of its time."""
        self.queue.finish()
        self.world.verify("before any run")
        for number in range(runs):
            if number:
                self.world.scramble()
            self.run(queue, event=False)
            (queue or self.queue).finish()
            self.world.verify(f"after run {number + 1}")


def new_script(t: Fixture, flags: BufferFlags = BufferFlags.NONE, **queue: bool) -> Script:
    """In a world of its own. `queue` has the properties of its queue."""
    return Script(World(t), t.context.recording_queue(**queue), flags)


def one_turn(t: Fixture, flags: BufferFlags = BufferFlags.NONE, **queue: bool) -> Script:
    script = new_script(t, flags, **queue)
    return script.holding(turn(script.world))


ORDERS = {"in_order": False, "out_of_order": True}
