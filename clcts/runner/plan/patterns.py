"""The regular expressions of `--flakes` and `--skips`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from time import process_time

from clcts.records import test_of

MATCH_SECONDS = 5
# For finding the patterns of a file that match no id.
SEARCH_SECONDS = 2
_NO_ID = "zq/zq"
_LONG_ID = "events/test_callback_on_error_enqueue_command/source=alloc_host_ptr/width=16"


class Patterns:
    """The `regex` package matches them: `re` can take years over `(\\w+/?)+x`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._patterns = []
        for text in texts:
            import regex

            self._patterns.append(regex.compile(text, regex.IGNORECASE))

    def match(self, case_id: str) -> bool:
        """Whether any is found in the id of the case, or of its test. One that takes too long
        matches nothing from then on."""
        for pattern in tuple(self._patterns):
            try:
                if any(
                    pattern.search(x, timeout=MATCH_SECONDS) for x in (case_id, test_of(case_id))
                ):
                    return True
            except TimeoutError:
                self._patterns.remove(pattern)
        return False


def fault_of(text: str) -> str:
    """What is wrong with a pattern, if anything."""
    import regex

    try:
        pattern = regex.compile(text, regex.IGNORECASE)
        pattern.search(_LONG_ID, timeout=MATCH_SECONDS)
        # A lookaround at the start, as in ^(?!events), may match nothing and yet choose.
        start = int(bool(re.search(r"\(\?<?[=!]", text)))
        found = pattern.search(_NO_ID, start, timeout=MATCH_SECONDS)
    except TimeoutError:
        return f"it takes over {MATCH_SECONDS} s to match one id"
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        return f"not a regular expression ({error})"
    if found and not found[0]:
        return "it can match nothing at all, and so matches every case; if that is meant, write .*"
    return ""


def in_time(patterns: Iterable[str], seconds: float = SEARCH_SECONDS) -> Iterator[str]:
    """The first ones, until so much processor time has gone by."""
    end = process_time() + seconds
    return takewhile(lambda _: process_time() < end, patterns)


def unmatched(texts: Sequence[str], case_ids: Iterable[str]) -> list[str]:
    """Patterns that match none of these. Each is tried on all the ids at once, a line each."""
    import regex

    names = list(case_ids)
    lines, dead = "\n".join([*dict.fromkeys(map(test_of, names)), *names]), []
    for text in in_time(texts):
        by_line = text.replace(r"\A", "^").replace(r"\Z", "$")
        with suppress(TimeoutError, regex.error):
            if not regex.search(by_line, lines, regex.I | regex.M, timeout=MATCH_SECONDS):
                dead.append(text)
    return dead
