"""What kernels print."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from clcts import system
from clcts.harness.cl.arguments import Handle
from clcts.harness.cl.outcomes import Failure, named

from .base import Checking

_SHOWN = 300
_TRACED = 2


class Printed(Handle):
    """Has `data` and `text` once its block has ended."""

    c_type = "struct printed *"
    data = b""
    text = ""


class Line(Protocol):
    """The output of one call, which ends in a newline. Each character stands for one byte."""

    @property
    def text(self) -> str:
        """The usual output."""

    @property
    def pattern(self) -> str:
        """Any other that is allowed, as a regular expression that means the same to POSIX and to
        Python; empty if there is none."""

    @property
    def what(self) -> str:
        """The call, for a message."""


def _damage(printed: Printed) -> str:
    return "wrong" if printed.data else "unwritten"


class PrintedChecks(Checking):
    @contextmanager
    def capture_stdout(self) -> Iterator[Printed]:
        """Collects all that the process writes to its standard output in the block."""
        printed = Printed()
        self._trace.step("start_capture", result=printed)
        with system.captured_stdout() as data:
            yield printed
        self._trace.step("end_capture", printed)
        printed.data, printed.text = bytes(data), data.decode(errors="backslashreplace")

    @named
    def expect_printed(self, printed: Printed, *allowed: str) -> None:
        """The text is exactly one of these."""
        self._check(
            "expect_printed", printed, printed.text if printed.text in allowed else allowed[0]
        )
        if printed.text not in allowed:
            wanted = [f"expected {text[:_SHOWN]!r}" for text in allowed]
            raise Failure(
                "the wrong text was printed",
                [f"printed  {printed.text[:_SHOWN]!r}", *wanted],
                damage=_damage(printed),
            )

    @named
    def expect_lines(self, printed: Printed, lines: Sequence[Line]) -> None:
        """These were printed, in this order, and nothing else. The C program gets the line that was
        wrong, or else the first few."""
        text, at, starts = printed.data.decode("latin-1"), 0, []
        for line in lines:
            starts.append(at)
            if text.startswith(line.text, at):
                at += len(line.text)
            elif line.pattern and (found := re.compile(line.pattern).match(text, at)):
                at = found.end()
            else:
                self._trace_line(printed, line, at)
                got = "".join(re.findall(".*\n?", text[at:])[: line.text.count("\n")])
                raise Failure(
                    f"{line.what[:_SHOWN]} printed {got[:_SHOWN]!a}, "
                    f"expected {line.text[:_SHOWN]!a}",
                    [f"also allowed: {line.pattern[:_SHOWN]!a}"] if line.pattern else [],
                    damage=_damage(printed),
                )
        for line, start in zip(lines[:_TRACED], starts, strict=False):
            self._trace_line(printed, line, start)
        self._check("expect_line_count", printed, text.count("\n", 0, at))
        if at < len(text):
            why = f"{text[at:][:_SHOWN]!a} was printed after all that was expected"
            raise Failure(why, damage="wrong")

    def _trace_line(self, printed: Printed, line: Line, start: int) -> None:
        number, text = printed.data.count(b"\n", 0, start), line.text.encode("latin-1")
        pattern = b"^" + line.pattern.encode("latin-1") if line.pattern else None
        self._check("expect_line", printed, number, line.what[:_SHOWN], text, len(text), pattern)

    @named
    def expect_intermixed(self, printed: Printed, lines: Sequence[str]) -> None:
        """These were printed by work-items that ran together: in any order, and perhaps one inside
        another. Each has `<` at its start, a newline at its end, and neither anywhere else. That
        shows whether they came whole; if not, only their characters can be counted."""
        whole = "".join(lines)
        if not whole.count("<") == whole.count("\n") == whole.count("\n<") + 1 == len(lines):
            raise ValueError("each line must start with its only < and end with its only newline")
        self._check("expect_intermixed", printed, whole)
        if re.fullmatch(r"(<[^<\n]*\n)*", printed.text):
            unit, got, wanted = "lines", Counter(re.findall(".*\n", printed.text)), Counter(lines)
        else:
            unit, got, wanted = "characters", Counter(printed.text), Counter(whole)
        if got != wanted:
            parts = {"missing": wanted - got, "unexpected": got - wanted}
            counts = " and ".join(f"{part.total()} are {name}" for name, part in parts.items())
            raise Failure(
                f"{wanted.total()} {unit} were to be printed: {counts}",
                [f"{name} {min(part)[:_SHOWN]!a}" for name, part in parts.items() if part],
                damage=_damage(printed),
            )
