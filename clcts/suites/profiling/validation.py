"""When a command has no times."""

from clcts.harness import (
    BUFFER_SAMPLES,
    QUERY_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    Rule,
    Sample,
    Tag,
    asking,
    axes,
)
from clcts.harness.support import Query, queries_of, sections

from . import suite
from .times import STAGES

CALL = "clGetEventProfilingInfo"
QUERIES = queries_of(CALL)


def _of_a_copy(t: Fixture) -> Arguments:
    event = BUFFER_SAMPLES["copy"].prepare(t).run(t.context.new_queue(profiling=True))
    event.wait()
    return asking(t, STAGES[0], event=event)


Control(CALL, sections.PROFILING, _of_a_copy).test(
    suite,
    "test_profiling_info_errors",
    QUERY_RULES | {"null_event": Rule(Error.INVALID_EVENT, {"event": None})},
)


@suite.test(Tag.VALIDATION, cases=axes(query=QUERIES))
def test_profiling_info_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    t.expect_too_small(_of_a_copy(t)["event"], query.name, sections.PROFILING)


@suite.test(Tag.VALIDATION, cases=axes(why=("plain_queue", "held"), command=BUFFER_SAMPLES))
def test_command_without_times(t: Fixture, why: str, command: Sample) -> None:
    """There are none without profiling, nor before the command is complete."""
    trial, gate = command.prepare(t), t.context.user_event()
    event = trial.run(t.context.new_queue(profiling=why == "held"), [gate])
    if why != "held":
        gate.set()
        event.wait()
    for stage in STAGES:
        t.expect_no_answer(event, stage, Error.PROFILING_INFO_NOT_AVAILABLE, sections.PROFILING)


@suite.test(Tag.VALIDATION, cases=axes(query=QUERIES, event=("unset", "set")))
def test_user_event_without_times(t: Fixture, query: Query, event: str) -> None:
    """A user event has none."""
    gate = t.context.user_event()
    if event == "set":
        gate.set()
    t.expect_no_answer(gate, query.name, Error.PROFILING_INFO_NOT_AVAILABLE, sections.PROFILING)
