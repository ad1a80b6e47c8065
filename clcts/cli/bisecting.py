"""`--bisect`: exit codes as `git bisect run` reads them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clcts.records import Run

UNTESTED, ABORT = 125, 128
# In place of the usual codes for bad usage, and for a job that could not be done.
CODES = {2: ABORT, 3: UNTESTED}


def code_of(run: Run, code: int) -> int:
    """A commit is bad only if a case showed it to be, and good only if one ran."""
    from clcts.records import FAILURES, Status

    tests = run.tests()
    if code == 1:
        red = (case for test in tests for case in test.cases if case.unexpected)
        return 1 if any(case.status in FAILURES for case in red) else UNTESTED
    return UNTESTED if not code and all(test.status is Status.SKIP for test in tests) else code
