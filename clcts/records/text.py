"""Makes text from drivers and users safe to show."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def clean(text: str, *, one_line: bool = False) -> str:
    """Spells out control characters and others that a terminal, UTF-8 or XML would not take."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    return text.replace("\n", "\\n") if one_line else text
