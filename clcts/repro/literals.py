"""Any bytes or text as C source, in a form that cannot end the literal or comment it is in."""

from __future__ import annotations

from clcts.records import clean

_ESCAPES = {ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"}


def string(value: str | bytes) -> str:
    data = value.encode(errors="backslashreplace") if isinstance(value, str) else value
    parts = (
        _ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in data
    )
    return f'"{"".join(parts)}"'


def lines(text: str) -> str:
    """A string literal for each line."""
    return "\n".join(f"    {string(line)}" for line in text.splitlines(keepends=True) or [""])


def hex_bytes(data: bytes) -> str:
    rows = (data[start : start + 28] for start in range(0, len(data), 28))
    return "\n    ".join('"\\x' + row.hex(" ").replace(" ", "\\x") + '"' for row in rows)


def comment(text: str) -> str:
    """For use inside /* and */."""
    text = clean(text, one_line=True).encode("ascii", "backslashreplace").decode()
    return text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?").rstrip("\\")
