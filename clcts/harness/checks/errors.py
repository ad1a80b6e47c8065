"""The check that a call is refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clcts.harness.cl.api import Watch
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.enums import Error
from clcts.harness.cl.outcomes import DriverError, Failure, error_name

from .base import Checking


class ErrorChecks(Checking):
    @contextmanager
    def expect_error(
        self, code: Error | None, call: str, section: str, *, also: Sequence[Error] = ()
    ) -> Iterator[list[int]]:
        """The block's first `call` returns `code`, as `section` specifies; with None, any error.
        `also` has what else it may return. The list that is yielded gets what it did.

        A failure before that call stands as it is. A block that never makes it is a fault in the
        test.
        """
        self.count += 1
        wanted = "an error" if code is None else " or ".join(map(c_name, [code, *also]))
        self._trace.comment(f'The specification, "{section}", requires {wanted}.')
        watch = self._api.watch = Watch(call, code, also)
        details = []
        try:
            yield watch.answers
        except Failure as failure:
            if isinstance(failure, DriverError) and failure.call == call:
                details = failure.details
            elif not watch.answers or watch.answers[-1] or Error.SUCCESS in (code, *also):
                raise
            # Otherwise the call was accepted, and that is the failure to report.
        finally:
            self._api.watch = None
        if not watch.answers:
            raise RuntimeError(f"the block that should have called {call} did not")
        got = watch.answers[-1]
        if got not in (code, *also) if code is not None else not got:
            wanted = wanted if code is None else " or ".join(map(error_name, [code, *also]))
            wrong = Failure(
                f"{call} returned {error_name(got)}, expected {wanted}",
                [f'specification: "{section}"', *details],
            )
            wrong.call, wrong.code = call, got
            raise wrong
