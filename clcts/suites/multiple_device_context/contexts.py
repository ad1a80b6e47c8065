"""Contexts that live side by side keep their work apart."""

from functools import partial

from clcts.harness import Binary, Execution, Fixture, MemFlags, Relay, Tag, axes

from . import suite

COUNTS = {"two": 2, "three": 3, "four": 4, "multiple": 16}
LEAST = 4


def _relay(t: Fixture, binaries: list[Binary]) -> Relay:
    """In a new context. The first two programs come from source, and the rest from a binary."""
    context = t.new_context()
    if len(binaries) < 2:
        (program := context.program(Relay.SOURCE.text)).build([], "")
        binaries.append(program.binary())
    else:
        (program := context.program_from_binary(binaries[0])).build([], "")
    t.progress()
    return Relay(t, context, program.kernel("turn"))


def _interleave(t: Fixture, count: int, binaries: list[Binary]) -> None:
    relays = [_relay(t, binaries) for _ in range(count)]
    for _ in range(4):
        for relay in t.rng.sample(relays, count):
            relay.turn()
            t.progress()
    for relay in relays:
        relay.verify()
        for thing in relay.context, relay.context.queue, relay.kernel.program:
            thing.release()


def _as_many_as_fit(t: Fixture, count: int) -> None:
    while count > LEAST and not t.fits(partial(_interleave, t, count, [])):
        count //= 2
        t.note(f"the driver ran out of memory, so {count} contexts are tried")
    if count <= LEAST:
        binaries: list[Binary] = []
        for _ in range(2):
            with t.scope():
                _interleave(t, count, binaries)


@suite.test(Tag.KHRONOS, each=COUNTS, name="test_context_{}_contexts_same_device", effort=500)
def _contexts(t: Fixture, count: int) -> None:
    """Contexts on one device, each with its own data, take turns. Each goes before its objects."""
    _as_many_as_fit(t, count)


@suite.test(large=True)
def test_contexts_large(t: Fixture) -> None:
    """Up to 200 contexts on one device take turns."""
    _as_many_as_fit(t, 200)


@suite.test(cases=axes(released=("older", "newer"), work=("done", "pending")), effort=200)
def test_context_outlives_sibling(t: Fixture, released: str, work: str) -> None:
    """Destroying a context leaves another's programs, data and pending work alone."""
    binaries: list[Binary] = []
    if released == "newer":
        kept = _relay(t, binaries)
        kept.turn()
        if work == "done":
            kept.verify()
        with t.scope():
            other = _relay(t, binaries)
            other.go_round([other.context.queue])
    else:
        context = t.new_context()
        buffer = context.buffer(MemFlags.COPY_HOST_PTR, 64, t.host(t.random(64)))
        kept = _relay(t, binaries)
        kept.turn()
        if work == "done":
            kept.verify()
        for thing in buffer, context.queue, context:
            thing.release()
    kept.go_round([kept.context.queue] * 2)


@suite.test(effort=200)
def test_held_context_holds_no_other(t: Fixture) -> None:
    """Work that waits for a user event in one context does not hold up another context."""
    binaries: list[Binary] = []
    held, free = _relay(t, binaries), _relay(t, binaries)
    gate = held.context.user_event()
    waiting = held.turn(after=[gate])
    done = free.turn()
    free.context.queue.flush()
    t.expect_reaches(done, Execution.COMPLETE)
    t.expect_held(waiting)
    gate.set()
    held.verify()
    free.verify()
