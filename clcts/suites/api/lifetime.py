"""References are counted, and what is in use outlasts its release."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from clcts.harness import (
    UINT,
    Addressing,
    Binary,
    Filter,
    Fixture,
    Handles,
    Info,
    MemFlags,
    MemType,
    Relay,
    Resource,
    Shape,
    Tag,
    axes,
)

from . import suite
from .contexts import with_callback
from .memory import image_of
from .programs import BOTH, FIRST, expect_runs
from .samplers import SAMPLE


@dataclass(frozen=True)
class Kind:
    count: Info
    make: Callable[[Fixture], Resource]


def _user_event(t: Fixture) -> Resource:
    (event := t.context.user_event()).set()
    return event


KINDS = {
    "context": Kind(
        Info.CONTEXT_REFERENCE_COUNT,
        lambda t: t.call("clCreateContext", None, 1, Handles([t.device_id]), None, None),
    ),
    "queue": Kind(Info.QUEUE_REFERENCE_COUNT, lambda t: t.context.new_queue()),
    "mem_object": Kind(Info.MEM_REFERENCE_COUNT, lambda t: t.buffer(size=64)),
    "sub_buffer": Kind(
        Info.MEM_REFERENCE_COUNT, lambda t: t.buffer(size=64).sub_buffer(slice(0, 8))
    ),
    "image": Kind(Info.MEM_REFERENCE_COUNT, lambda t: image_of(t, MemType.IMAGE2D)[0]),
    "sampler": Kind(
        Info.SAMPLER_REFERENCE_COUNT,
        lambda t: t.context.sampler(Addressing.CLAMP, Filter.NEAREST, normalized=False),
    ),
    "program": Kind(Info.PROGRAM_REFERENCE_COUNT, lambda t: t.context.program(FIRST)),
    "kernel": Kind(Info.KERNEL_REFERENCE_COUNT, lambda t: t.fresh_kernel(BOTH, "first")),
    "user_event": Kind(Info.EVENT_REFERENCE_COUNT, _user_event),
}


def _count(t: Fixture, kind: Kind, most: int) -> None:
    thing, references = kind.make(t), []
    t.expect_info(thing, kind.count, 1)
    for _ in range(most):
        references.append(thing.retained())
        t.expect_info(thing, kind.count, 1 + len(references))
    while references:
        references.pop().release()
        t.expect_info(thing, kind.count, 1 + len(references))


RETAINS = {
    f"{name}_{label}": (KINDS[name], most)
    for name in ("queue", "mem_object")
    for label, most in (("single", 1), ("multiple", 9))
}


@suite.test(Tag.KHRONOS, each=RETAINS)
def test_retain(t: Fixture, retains: tuple[Kind, int]) -> None:
    """A new object has one reference, and each retain and release counts."""
    _count(t, *retains)


@suite.test(cases=axes(kind=KINDS))
def test_references(t: Fixture, kind: Kind) -> None:
    """Every kind of object counts each retain and release, beyond 256 references."""
    _count(t, kind, 260)


@suite.test(Tag.KHRONOS)
def test_retain_mem_object_set_kernel_arg(t: Fixture) -> None:
    """A kernel holds no reference to its arguments."""
    buffer, kernel = t.buffer(size=64), t.fresh_kernel(BOTH, "first")
    callback = buffer.on_destroy()
    kernel.set_arguments([buffer])
    buffer.release()
    t.expect_called(callback, buffer)


@suite.test(Tag.KHRONOS, cases=axes(of=("buffer", "image")))
def test_mem_object_destructor_callback(t: Fixture, of: str) -> None:
    """An object's destructors are called once each, the latest first."""
    memory = t.buffer(size=64) if of == "buffer" else image_of(t, MemType.IMAGE2D)[0]
    callbacks = [memory.on_destroy() for _ in range(3)]
    memory.release()
    for callback in callbacks:
        t.expect_called(callback, memory)
    for earlier, later in itertools.pairwise(callbacks):
        t.expect_called_before(later, earlier, "the destructors")


@suite.test(Tag.KHRONOS, effort=100)
def test_release_kernel_order(t: Fixture) -> None:
    """A kernel keeps its program, which may be released first."""
    (program := t.context.program(FIRST)).build([], None)
    kernel = program.kernel("first")
    program.release()
    t.expect_info(kernel, Info.KERNEL_PROGRAM, program)
    expect_runs(t, kernel, "first")


@suite.test(Tag.KHRONOS, effort=100)
def test_release_during_execute(t: Fixture) -> None:
    """Launches that are under way keep their kernel, program and buffer."""
    (program := t.context.program(Relay.SOURCE.text)).build([], None)
    relay, gate = Relay(t, kernel=program.kernel("turn")), t.context.user_event()
    for n in range(200):
        relay.turn(after=[gate][: n == 0])
    read = t.queue.read(relay.buffer, got := t.poisoned(relay.model), blocking=False)
    gate.set()  # nothing but an event may be released before that
    for thing in relay.buffer, relay.kernel, program:
        thing.release()
    read.wait()
    t.expect_equal(got, relay.model)


@suite.test(needs=["images"])
def test_release_image_during_execute(t: Fixture) -> None:
    """Launches that are under way keep their image and sampler."""
    pixels, relay, gate = t.array(UINT.vector(4), 8), Relay(t), t.context.user_event()
    sampler = t.context.sampler(Addressing.CLAMP_TO_EDGE, Filter.NEAREST, normalized=True)
    image, out = t.image(Shape(MemType.IMAGE2D, 8), pixels), t.buffer(unlike=pixels[7])
    kernel = t.fresh_kernel(SAMPLE, "sample")
    for n in range(200):
        relay.turn(after=[gate][: n == 0])
    t.queue.task(kernel, [out, image, sampler])
    gate.set()
    for thing in image, sampler:
        thing.release()
    t.context.sampler(Addressing.CLAMP, Filter.NEAREST, normalized=False)
    t.context.image(MemFlags.COPY_HOST_PTR, image.shape, t.poisoned(pixels))
    t.expect_contents(out, pixels[7])


@suite.test(Tag.KHRONOS, effort=1000)
def test_repeated_setup_cleanup(t: Fixture) -> None:
    """Contexts, with all that a launch needs, are made and destroyed over and over."""
    binary: Binary | None = None
    for n in range(12):
        with t.scope():
            context = with_callback(t)
            from_binary = binary and n % 6 and context.program_from_binary(binary)
            (program := from_binary or context.program(Relay.SOURCE.text)).build([], None)
            binary = binary or program.binary()
            Relay(t, context, program.kernel("turn")).go_round([context.queue])
        t.progress()
