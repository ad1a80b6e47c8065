"""Each field of a launch can be changed, for all later runs."""

from dataclasses import replace

import numpy as np

from clcts.harness import (
    Arguments,
    Array,
    Buffer,
    DriverError,
    Error,
    Event,
    Fixture,
    Tag,
    Value,
    axes,
)
from clcts.harness.support import BufferFlags, MutableFields, reusable

from . import EXTENSION, suite
from .dispatches import (
    ARGUMENTS,
    FIELDS,
    GRIDS,
    OTHERS,
    ROOM,
    UPDATE,
    Mark,
    check,
    new_buffer,
    offered,
    ready,
    update,
)

DIMENSIONS = axes(dimensions=list(GRIDS))
NO_MORE_GROUPS = 1
_KEPT_GROUPS = Error.INVALID_OPERATION, Error.INVALID_WORK_GROUP_SIZE
WITH_ASSERTS = f"{EXTENSION}@0.9.1"


def _run_around(t: Fixture, mark: Mark, *names: str, **values: object) -> None:
    check(mark)
    update(t, mark.buffer, mark.change(*names, **values))
    check(mark)


@suite.test(
    Tag.KHRONOS,
    name="test_mutable_dispatch_{}",
    each={"global_offset": "offset", "local_size": "local"},
    cases=DIMENSIONS,
)
def test_range(t: Fixture, name: str, dimensions: int) -> None:
    """One part of the range changes, and the others stay."""
    _run_around(t, ready(t, FIELDS[name], dimensions), name)


@suite.test(Tag.KHRONOS, cases=axes(dimensions=list(GRIDS), to=("larger", "smaller", "odd")))
def test_mutable_dispatch_global_size(t: Fixture, dimensions: int, to: str) -> None:
    """The next run has just the new work-items."""
    if to == "odd":
        mark = Mark(t, new_buffer(t), FIELDS["items"], dimensions, has_groups=False)
        mark.buffer.finalize()
        mark.grid = replace(mark.grid, local=(1,) * dimensions)
        try:
            return _run_around(t, mark, items=(7, 5, 1)[:dimensions])
        except DriverError as error:
            if error.call != UPDATE or error.code not in _KEPT_GROUPS:
                raise
            t.skip("the driver keeps the work-groups that it chose, and they do not fit")
    _run_around(t, ready(t, FIELDS["items"], dimensions), items=OTHERS[dimensions][to])


@suite.test(Tag.KHRONOS, cases=axes(dimensions=list(GRIDS), given=("zero", "same")))
def test_mutable_dispatch_work_dim(t: Fixture, dimensions: int, given: str) -> None:
    """An update may repeat the count of dimensions, or leave it at 0."""
    mark = ready(t, FIELDS["items"], dimensions)
    update(t, mark.buffer, mark.change("items") | {"work_dim": dimensions * (given == "same")})
    check(mark)


@suite.test(Tag.KHRONOS, cases=axes(argument=("out", "source")))
def test_mutable_dispatch_global_arguments(t: Fixture, argument: str) -> None:
    """A launch uses the new buffer alone, and the one that it replaces may be released."""
    mark = ready(t, ARGUMENTS)
    old_out, old = mark.out, mark.given[argument == "source"]
    assert isinstance(old, Buffer)
    _run_around(t, mark, argument)
    mark.verify(old_out, np.zeros((ROOM, 4), np.uint32))
    old.release()
    check(mark)


@suite.test(Tag.KHRONOS)
def test_mutable_dispatch_null_arguments(t: Fixture) -> None:
    """A buffer may give way to NULL, and that to a buffer."""
    _run_around(t, mark := ready(t, ARGUMENTS), source=None)
    _run_around(t, mark, "source")


@suite.test(Tag.KHRONOS, cases=DIMENSIONS)
def test_mutable_command_full_dispatch(t: Fixture, dimensions: int) -> None:
    """Without a list of fields, all that the device can update may change at once."""
    names = [name for name, field in FIELDS.items() if field in offered(t)]
    _run_around(t, ready(t, dimensions=dimensions), *names)


@suite.test(Tag.KHRONOS, cases=axes(runs=("between", "after")))
def test_mutable_command_iterative_arg_update(t: Fixture, runs: str) -> None:
    """Updates of different arguments add up."""
    mark = ready(t, ARGUMENTS)
    for name in "key", "source", "out", "key":
        update(t, mark.buffer, mark.change(name))
        if runs == "between":
            check(mark)
    check(mark)


@suite.test(Tag.KHRONOS, cases=axes(argument=("out", "key")))
def test_mutable_command_overwrite_update(t: Fixture, argument: str) -> None:
    """Of several updates of one argument, the last counts."""
    mark = ready(t, ARGUMENTS)
    for _ in range(3):
        update(t, mark.buffer, mark.change(argument))
    check(mark)


@suite.test(Tag.KHRONOS, cases=axes(field=list(FIELDS)))
def test_mutable_dispatch_updates_persist(t: Fixture, field: str) -> None:
    """An update holds for each later run, even after one that changes nothing."""
    _run_around(t, mark := ready(t, FIELDS[field]), field)
    check(mark)
    _run_around(t, mark)


@suite.test(Tag.KHRONOS, cases=axes(field=("key", "offset"), updated=("first", "last", "all")))
def test_mutable_command_multiple_dispatches(t: Fixture, field: str, updated: str) -> None:
    """One call changes any of a buffer's launches, each in its own way."""
    buffer = new_buffer(t)
    marks = [Mark(t, buffer, FIELDS[field], dimensions) for dimensions in GRIDS]
    buffer.finalize()
    check(*marks)
    chosen = {"first": marks[:1], "last": marks[-1:]}.get(updated, marks[::-1])
    update(t, buffer, *(mark.change(field) for mark in chosen))
    check(*marks)


@suite.test(Tag.KHRONOS)
def test_mutable_dispatch_set_kernel_arg(t: Fixture) -> None:
    """An update leaves the kernel object as it was, and a change to that leaves the launch."""
    mark = ready(t, ARGUMENTS)
    first_out, first_model, grid = mark.out, mark.model(), mark.grid
    update(t, mark.buffer, mark.change("out", "key"))
    t.queue.launch(mark.kernel, [], grid.items, local=grid.local, offset=grid.offset)
    mark.verify(first_out, first_model)
    mark.kernel.set_arguments([first_out, None, 6])
    _run_around(t, mark, "key")


_IN_FLIGHT = {
    f"{prefix}{name}": (bool(prefix), name)
    for prefix in ("", "simultaneous_")
    for name in ("in_order", "out_of_order", "cross_queue")
}


@suite.test(Tag.KHRONOS, name="test_mutable_dispatch_{}", each=_IN_FLIGHT)
def test_in_flight(t: Fixture, how: tuple[bool, str]) -> None:
    """A run that is enqueued keeps its values, and the one after the update has the new ones."""
    is_unordered, queues = how
    t.need(*["simultaneous_use"] * is_unordered)
    flags = BufferFlags.SIMULTANEOUS_USE_KHR if is_unordered else reusable(t.device)
    mark = Mark(t, buffer := new_buffer(t, flags, out_of_order=queues == "out_of_order"), ARGUMENTS)
    buffer.finalize()
    other = t.context.recording_queue() if queues == "cross_queue" else buffer.queue
    changes: list[tuple[Buffer, Array, Arguments]] = [(mark.out, mark.model(), {})]
    for _ in range(2):
        config = mark.change("out", "source", "key")
        changes.append((mark.out, mark.model(), config))
    gate, events = t.context.user_event(), list[Event]()
    for (_, _, config), queue in zip(changes, (buffer.queue, other, buffer.queue), strict=True):
        if config:
            update(t, buffer, config)
        events.append(buffer.run(queue, [gate, *([] if is_unordered else events[-1:])]))
        queue.flush()
    gate.set()
    other.finish()
    buffer.queue.finish()
    for out, model, _ in changes:
        mark.verify(out, model)


_ASSERTED = {
    "command_buffer": (True, False),
    "ndrange": (False, True),
    "ndrange_command_buffer": (True, True),
}


@suite.test(
    Tag.KHRONOS,
    name="test_{}_with_no_additional_work_groups",
    each=_ASSERTED,
    cases=DIMENSIONS,
    needs=[WITH_ASSERTS],
)
def test_asserted(t: Fixture, where: tuple[bool, bool], dimensions: int) -> None:
    """A range that is promised not to grow may shrink, and grow back."""
    of_buffer = [Value.COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS] * where[0]
    of_launch = [Value.MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS] * where[1]
    buffer = new_buffer(t, more=of_buffer)
    mark = Mark(t, buffer, MutableFields.GLOBAL_SIZE_KHR, dimensions, of_launch)
    buffer.finalize()
    _run_around(t, mark, items=OTHERS[dimensions]["smaller"])
    _run_around(t, mark, items=GRIDS[dimensions].items)
