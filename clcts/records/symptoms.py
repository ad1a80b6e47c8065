"""How a case went wrong, in terms that do not depend on its data."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

# The kind of a line that --fail-on-output matches.
OUTPUT = "output"
KINDS = ("check", "error", "build", OUTPUT, "crash", "timeout")
# The detail of a crash of the whole machine.
TARGET_DOWN = "target down"
BUILDING_CALLS = ("clBuildProgram", "clCompileProgram", "clLinkProgram")
LAUNCHING_CALLS = ("clEnqueueNDRangeKernel", "clEnqueueTask", "clCommandNDRangeKernelKHR")

# A last part that most failures of a check lack, and that makes one another failure.
_MARKERS = ("again", "inside", "not_null", "object", "overdue", "size", "status")
_LONGEST_PART = 64
_WORDS_OF_A_LINE = 4
_PLAIN = "[a-z]+"
# As a checker names a fault: heap-use-after-free, VUID-VkBufferCreateInfo-size-00912.
_HYPHENATED = "[a-z]+(-[a-z]+)+(-[0-9]+)?"


@dataclass
class Symptom:
    """By its `kind`, `detail` is the name of the check, the code, the compiler's complaint, the
    line printed, or the signal. `site` is the test's line, or the driver's innermost frame.

    `text` is what known bugs and baselines match, such as `crash:clFinish:SIGSEGV`; it is empty if
    the run did not store enough to tell. `ulps` is how far the worst float lay outside its range.
    `command` is the one that seems at fault, and `said` is the driver's reason for a crash.
    """

    kind: str
    call: str = ""
    detail: str = ""
    site: str = ""
    text: str = ""
    ulps: int | None = None
    command: str = ""
    said: str = ""

    @staticmethod
    def of(kind: str, call: str = "", detail: str = "", damage: str = "") -> Symptom:
        """With its text. `damage` may have several parts, with colons between them."""
        ending = re.sub(r"^killed by |^the process (?=exited)| with status", "", detail)
        parts = {
            "check": [detail],
            "error": [call, detail.partition(" (")[0]],
            "build": [call, _first_words(detail, _PLAIN)],
            OUTPUT: [_first_words(detail, f"{_PLAIN}|{_HYPHENATED}")],
            "crash": [call or "no_call", ending],
            "timeout": [call or "no_call"],
        }[kind]
        words = (_word(part) for part in (kind, *parts, *damage.split(":")))
        return Symptom(kind, call, detail, text=":".join(filter(None, words)))


def _word(text: str) -> str:
    return "_".join(re.findall("[A-Za-z0-9]+", text))[:_LONGEST_PART].rstrip("_")


def _first_words(line: str, pattern: str) -> str:
    """Those that match. The others are names, paths and numbers, which vary."""
    words = [word.strip(".,:;!") for word in line.lower().split()]
    plain = [word for word in words if re.fullmatch(pattern, word) and word != "error"]
    return " ".join(plain[:_WORDS_OF_A_LINE])


def is_output(text: str) -> bool:
    return text.partition(":")[0] == OUTPUT


def is_fatal(text: str) -> bool:
    return text.lower().partition(":")[0] in ("crash", "timeout")


def is_among(text: str, patterns: Iterable[str]) -> bool:
    """A pattern is a glob, in any letter case, and may leave out the last parts."""
    return any(fnmatchcase(f"{text}:".lower(), f"{x}:*".lower()) for x in patterns)


def is_named(text: str, patterns: Iterable[str]) -> bool:
    """As `is_among`, except that a symptom does not stand for another that adds only a marker."""
    head, _, last = text.lower().rpartition(":")
    return is_among(text, (x for x in patterns if not (last in _MARKERS and x.lower() == head)))


def others_than(texts: Iterable[str], listed: list[str]) -> list[str]:
    """Those of a case's symptoms that a baseline's do not account for. Only the parts that both
    have are compared. Where a crash or a hang strikes goes by chance, so those all count as one.
    A match of --fail-on-output is accounted for only by name."""

    def is_listed(text: str) -> bool:
        return is_among(text, listed) or any(is_among(other, [text]) for other in listed)

    texts = [text for text in texts if text]
    if not listed or (any(map(is_fatal, texts)) and any(map(is_fatal, listed))):
        texts = [text for text in texts if is_output(text)]
    return [text for text in texts if not is_listed(text)]
