"""What a recorded launch says of itself."""

from clcts.harness import Command, Fixture, Info, Tag, axes
from clcts.harness.support import Answer

from . import suite
from .dispatches import FIELDS, GRIDS, Mark, offered, ready, update

_RANGE = {
    "global_work_offset": "offset",
    "global_work_size": "items",
    "local_work_size": "local",
}
_QUERIES = {
    "info_buffer": Info.MUTABLE_COMMAND_COMMAND_BUFFER_KHR,
    "info_queue": Info.MUTABLE_COMMAND_COMMAND_QUEUE_KHR,
    "info_type": Info.MUTABLE_COMMAND_COMMAND_TYPE_KHR,
    "kernel": Info.MUTABLE_DISPATCH_KERNEL_KHR,
    "dimensions": Info.MUTABLE_DISPATCH_DIMENSIONS_KHR,
}
DIMENSIONS = axes(dimensions=list(GRIDS))


def _expect(t: Fixture, mark: Mark, query: Info, answer: Answer) -> None:
    t.expect_info(mark.command, query, answer)
    t.expect_any_form(mark.command, query)


@suite.test(Tag.KHRONOS)
def test_mutable_command_info_device_query(t: Fixture) -> None:
    """A launch may be recorded with every field that the device says it can update."""
    t.expect_any_form(t.device_id, Info.DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR)
    ready(t, offered(t))


@suite.test(Tag.KHRONOS, each=_QUERIES, cases=DIMENSIONS)
def test_mutable_command(t: Fixture, query: Info, dimensions: int) -> None:
    """A launch tells how it was recorded."""
    mark = ready(t, dimensions=dimensions)
    answers = mark.buffer, mark.buffer.queue, Command.NDRANGE_KERNEL, mark.kernel, dimensions
    _expect(t, mark, query, answers[list(_QUERIES.values()).index(query)])


@suite.test(Tag.KHRONOS, cases=axes(given=("none", "fields")))
def test_mutable_command_properties_array(t: Fixture, given: str) -> None:
    """A launch gives back its properties, and nothing if it had none."""
    mark = ready(t, offered(t) if given == "fields" else None)
    listed = [*mark.properties, 0] if mark.properties else []
    _expect(t, mark, Info.MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, listed)


@suite.test(Tag.KHRONOS, each=list(_RANGE), cases=DIMENSIONS)
def test_mutable_command_info(t: Fixture, part: str, dimensions: int) -> None:
    """A launch tells its range, as it was recorded and after an update."""
    mark, name = ready(t, dimensions=dimensions), _RANGE[part]
    query = Info[f"MUTABLE_DISPATCH_{part.upper()}_KHR"]
    _expect(t, mark, query, getattr(mark.grid, name))
    if FIELDS[name] in offered(t):
        update(t, mark.buffer, mark.change(name))
        _expect(t, mark, query, getattr(mark.grid, name))
