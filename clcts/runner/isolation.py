"""Whether a worker can be trusted after a case. The symptom decides, and not what was expected."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from clcts.harness.cases.suite import Test
from clcts.records import Bug, CaseResult, Status

SHORT_AXIS = 3
# These find a wrong answer or a wrong number, and no data that is misplaced.
_ANSWER_CHECKS = {
    *("expect_info", "expect_at_least", "expect_any_form", "expect_members", "expect_answers"),
    *("expect_number", "expect_in_order", "expect_too_small", "expect_aligned", "expect_address"),
    *("expect_within", "expect_colours"),
}
# An invalid call was accepted, or a command that was accepted has failed.
_NO_REFUSALS = {
    *("CL_SUCCESS", "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"),
    *("CL_OUT_OF_RESOURCES", "CL_OUT_OF_HOST_MEMORY", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
}
_BEYOND_ITS_RANGE = {"before", "after", "outside"}


class Health(IntEnum):
    """A worker that is sound goes on. One that is suspect goes on until its test ends, and is then
    closed. One that is lost is replaced at once."""

    SOUND = 0
    SUSPECT = 1
    LOST = 2


def health_after(test: Test, case: CaseResult, bugs: Sequence[Bug] = ()) -> Health:
    """`bugs` are those that are known for the case, which may say that it does damage."""
    if case.status is Status.SKIP:
        return Health.SOUND
    if case.is_hang or case.status is Status.CRASH:
        return Health.LOST
    may_die = any(end in (Status.CRASH, Status.TIMEOUT) for bug in bugs for end in bug.ends)
    if case.status is not Status.FAIL or may_die or not case.symptoms:
        return Health.SUSPECT
    is_sound = all(_is_only_an_answer(text, test) for text in case.symptoms)
    return Health.SOUND if is_sound else Health.SUSPECT


def ways_of(test: Test, label: str, case: CaseResult) -> set[str]:
    """Its symptoms, alone and with each of its values on a short axis. Such an axis chooses what a
    case does, so a failure with another of its values may have another cause."""
    parts = zip(label.split("/")[1:], test.matrix.axes.values(), strict=True)
    choices = ["", *(part for part, axis in parts if len(axis) <= SHORT_AXIS)]
    return {f"{symptom}/{choice}" for symptom in case.symptoms for choice in choices}


def _is_only_an_answer(symptom: str, test: Test) -> bool:
    kind, *parts = symptom.split(":")
    if kind == "error":
        return parts[1].startswith("CL_") and parts[1] not in _NO_REFUSALS
    if kind == "check":
        is_answer = parts[0] in _ANSWER_CHECKS or test.only_computes
        return is_answer and _BEYOND_ITS_RANGE.isdisjoint(parts)
    return kind == "build"
