"""The regular expressions of `--flakes` and `--skips`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from clcts.errors import UsageProblem
from clcts.records import clean, test_of

MATCH_SECONDS = 5
_NO_ID = "zq/zq"


class Patterns:
    """The `regex` package matches them: `re` can take years over `(\\w+/?)+x`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._patterns = []
        for text in texts:
            import regex

            self._patterns.append(regex.compile(text, regex.IGNORECASE))

    def match(self, case_id: str) -> bool:
        """Whether any is found in the id of the case, or of its test."""
        for pattern in self._patterns:
            try:
                if any(
                    pattern.search(x, timeout=MATCH_SECONDS) for x in (case_id, test_of(case_id))
                ):
                    return True
            except TimeoutError:
                problem = f"the pattern {pattern.pattern} takes over {MATCH_SECONDS} s to match"
                raise UsageProblem(clean(problem, one_line=True)) from None
        return False


def fault_of(text: str) -> str:
    """What is wrong with a pattern, if anything."""
    import regex

    try:
        found = regex.compile(text).search(_NO_ID, timeout=MATCH_SECONDS)
    except (regex.error, RecursionError, OverflowError, TimeoutError, ValueError) as error:
        return f"not a regular expression ({error})"
    if found and not found[0] and not re.search(r"\(\?<?[=!]", text):
        return "it can match nothing at all, and so matches every case; if that is meant, write .*"
    return ""
