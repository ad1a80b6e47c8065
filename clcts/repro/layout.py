"""Puts the helpers that a program uses below it, so that a reader meets the calls first."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

WIDTH = 116
_FOLDER = Path(__file__).with_name("helpers")
# In an order in which each uses only those before it. That of the system comes before them.
_FILES = "calls", "data", "printed", "kernels", "queries", "events", "programs", "shared"
_MARKER = re.compile(r"^/\* helper: ([\w ]+) \*/\n", re.MULTILINE)
_FUNCTION = re.compile(
    r"^(?:/\*[^*]*(?:\*[^/][^*]*)*\*/\n)?"  # its comment
    r"static (?P<result>[\w ]+) (?P<stars>\**)(?P<name>\w+)\((?P<parameters>[^{;]*)\)\s"
    r"\{(?:.*\}\n|(?s:.*?)^\}\n)",
    re.MULTILINE,
)


def _used_by(main: str, system: str) -> str:
    """The preamble, and each helper that something after it names."""
    texts = ((_FOLDER / f"{name}.c").read_text("utf-8") for name in ("opening", system, *_FILES))
    preamble, *rest = _MARKER.split("\n".join(texts))
    kept, used = [], main
    for names, text in reversed(list(zip(rest[::2], rest[1::2], strict=True))):
        if any(re.search(rf"\b{name}\b", used) for name in names.split()):
            kept.append(text)
            used += text
    return preamble + "".join(reversed(kept))


def _prototypes(functions: list[re.Match[str]]) -> str:
    """One declaration for each type of result."""
    by_result: dict[str, list[str]] = {}
    for function in functions:
        types = re.sub(r"(?:(?<=\*)| )\w+(?=,|$)", "", " ".join(function["parameters"].split()))
        declarator = f"{function['stars']}{function['name']}({types})"
        by_result.setdefault(function["result"], []).append(declarator)
    text = " ".join(f"static {result} {', '.join(some)};" for result, some in by_result.items())
    return textwrap.fill(text, WIDTH + 24, subsequent_indent="    ") + "\n"


def helpers(main: str, system: str) -> tuple[str, str]:
    """What must stand above `main`, and the functions that go below it."""
    text = _used_by(main, system)
    functions = list(_FUNCTION.finditer(text))
    above = re.sub(r"\n+", "\n", _FUNCTION.sub("", text)).lstrip()
    named = [x for x in functions if re.search(rf"\b{x['name']}\b", above + main)]
    return above + _prototypes(named), "".join(function[0] for function in functions)
