"""A call's error rules as a table, which becomes a test with a case for each."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from clcts.harness.cases.matrix import axes
from clcts.harness.cases.suite import Suite, Tag
from clcts.harness.cl.arguments import Handles, ctype_of
from clcts.harness.cl.enums import Error
from clcts.harness.cl.signatures import signature
from clcts.harness.fixture import Fixture

Arguments: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Rule:
    """`change` has the arguments that break the rule, or makes them from the valid ones. `also` has
    the errors of other rules that the change cannot help breaking, and `also_before_3_1` those of
    rules that OpenCL 3.1 dropped."""

    code: Error | None
    change: Arguments | Callable[[Fixture, Arguments], Arguments]
    needs: tuple[str, ...] = ()
    also: tuple[Error, ...] = ()
    also_before_3_1: tuple[Error, ...] = ()


def invalid(**change: object) -> Rule:
    """These arguments give CL_INVALID_VALUE."""
    return Rule(Error.INVALID_VALUE, change)


@dataclass(frozen=True)
class Control:
    """A valid call. `make` gives its arguments by their names in the registry, less any that are
    NULL or 0. `undo` follows a call that succeeded."""

    call: str
    section: str
    make: Callable[[Fixture], Arguments]
    undo: Callable[[Fixture, Arguments], object] = lambda t, valid: None

    def given(self, **arguments: object) -> Control:
        """The same call with these among its valid arguments."""
        return replace(self, make=lambda t: self.make(t) | arguments)

    def arguments(self, given: Arguments, t: Fixture | None = None) -> list[object]:
        """With `t`, for the device's revision of an extension."""
        parameters = t.parameters(self.call) if t else signature(self.call).parameters
        if unknown := given.keys() - parameters.keys():
            raise ValueError(f"{self.call} has no parameter {', '.join(unknown)}")
        return [given.get(name, ctype_of(kind)().value) for name, kind in parameters.items()]

    def expect_refusal(self, t: Fixture, rule: Rule, **more: object) -> None:
        """`more` has arguments for the refused call alone."""
        t.need(*rule.needs)
        valid = self.make(t)

        def broken() -> Arguments:
            return (rule.change(t, valid) if callable(rule.change) else rule.change) | more

        control = dict(zip(t.parameters(self.call), self.arguments(valid, t), strict=True))
        also = rule.also if t.device.has("opencl_3_1") else rule.also + rule.also_before_3_1
        undo = partial(self.undo, t, valid)
        t.expect_refusal(self.call, control, broken, rule.code, self.section, also=also, undo=undo)

    def test(
        self,
        suite: Suite,
        name: str,
        rules: Mapping[str, Rule],
        tag: Tag = Tag.VALIDATION,
        *,
        needs: Sequence[str] = (),
    ) -> None:
        """Registers a test with the axis `rule`."""

        def function(t: Fixture, rule: Rule) -> None:
            self.expect_refusal(t, rule)

        function.__doc__ = f"{self.call} takes valid arguments, and refuses these."
        family = self.make.__module__
        suite.test(tag, name=name, cases=axes(rule=rules), needs=needs, family=family)(function)


def _waiting(count: int, *, foreign: bool = False) -> Callable[[Fixture, Arguments], Arguments]:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        done = (t.foreign_context() if foreign else t.context).queue.marker()
        done.wait()
        return {"num_events_in_wait_list": count, "event_wait_list": Handles([done])}

    return change


# The rules that enqueue calls share.
ENQUEUE_RULES = {
    "null_queue": Rule(Error.INVALID_COMMAND_QUEUE, {"command_queue": None}),
    "foreign_event": Rule(Error.INVALID_CONTEXT, _waiting(1, foreign=True)),
    "wait_list_missing": Rule(Error.INVALID_EVENT_WAIT_LIST, {"num_events_in_wait_list": 1}),
    "wait_count_zero": Rule(Error.INVALID_EVENT_WAIT_LIST, _waiting(0)),
    "null_event": Rule(
        Error.INVALID_EVENT_WAIT_LIST,
        {"num_events_in_wait_list": 1, "event_wait_list": Handles([None], "cl_event")},
    ),
}

# And those of the calls that answer queries.
QUERY_RULES = {"unknown_name": invalid(param_name=0x7FFF), "no_room": invalid(param_value_size=0)}


def asking(t: Fixture, name: int, **subjects: object) -> Arguments:
    """Valid arguments for a query of these subjects."""
    return {**subjects, "param_name": name, "param_value_size": 4096, "param_value": t.output(4096)}
