"""What kernels print."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from clcts import system
from clcts.harness.cl.arguments import Handle
from clcts.harness.cl.outcomes import Failure

from .base import Checking

_SHOWN = 300


class Printed(Handle):
    """Has `text` once its block has ended."""

    c_type = "struct printed *"
    text = ""


class PrintedChecks(Checking):
    @contextmanager
    def capture_stdout(self) -> Iterator[Printed]:
        """Collects all that the process writes to its standard output in the block."""
        printed = Printed()
        self._trace.step("start_capture", result=printed)
        with system.captured_stdout() as data:
            yield printed
        self._trace.step("end_capture", printed)
        printed.text = data.decode(errors="backslashreplace")

    def expect_printed(self, printed: Printed, *allowed: str) -> None:
        """The text is exactly one of these."""
        self._check(
            "expect_printed", printed, printed.text if printed.text in allowed else allowed[0]
        )
        if printed.text not in allowed:
            wanted = [f"expected {text[:_SHOWN]!r}" for text in allowed]
            raise Failure(
                "the wrong text was printed", [f"printed  {printed.text[:_SHOWN]!r}", *wanted]
            )
