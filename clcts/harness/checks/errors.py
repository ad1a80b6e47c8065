"""The check that a call is refused."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from clcts.harness.cl.api import Watch
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.enums import Error
from clcts.harness.cl.outcomes import DriverError, Failure, error_name

from .base import Checking


class ErrorChecks(Checking):
    @contextmanager
    def expect_error(self, code: Error | None, call: str, section: str) -> Iterator[None]:
        """The block's first `call` returns `code`, as `section` specifies; with None, any error.

        A failure before that call stands as it is. A block that never makes it is a fault in the
        test.
        """
        self.count += 1
        wanted = "an error" if code is None else c_name(code)
        self._trace.comment(f'The specification, "{section}", requires {wanted}.')
        watch = self._api.watch = Watch(call, code)
        details = []
        try:
            yield
        except Failure as failure:
            if isinstance(failure, DriverError) and failure.call == call:
                details = failure.details
            elif not watch.answers or watch.answers[-1] or code is Error.SUCCESS:
                raise
            # Otherwise the call was accepted, and that is the failure to report.
        finally:
            self._api.watch = None
        if not watch.answers:
            raise RuntimeError(f"the block that should have called {call} did not")
        got = watch.answers[-1]
        if got != code if code is not None else not got:
            wanted = wanted if code is None else error_name(code)
            raise Failure(
                f"{call} returned {error_name(got)}, expected {wanted}",
                [f'specification: "{section}"', *details],
            )
