"""Reads our assembly language for SPIR-V. docs/spirv.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

# A word, or an instruction in brackets.
Term: TypeAlias = "str | list[Term]"

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|;.*|[()]|[^\s()]+')


@dataclass
class Line:
    """`result` is the name that it defines, and `body` has the lines between its braces."""

    text: str
    result: str
    terms: list[Term]
    body: list[Line] | None = field(default=None)


def _terms(tokens: Iterator[str]) -> list[Term]:
    terms: list[Term] = []
    for token in tokens:
        if token == ")":
            break
        terms.append(_terms(tokens) if token == "(" else token)
    return terms


def _block(texts: Iterator[str]) -> list[Line]:
    lines: list[Line] = []
    for text in texts:
        tokens = [token for token in _TOKEN.findall(text) if token[0] != ";"]
        if tokens == ["}"]:
            break
        if len(tokens) == 1 and tokens[0].endswith(":"):
            tokens = [tokens[0][:-1], "=", "OpLabel"]
        result = ""
        if tokens[1:2] == ["="]:
            result, tokens = tokens[0][1:], tokens[2:]
        if tokens[-1:] == ["{"]:
            lines.append(Line(text, result, _terms(iter(tokens[:-1])), _block(texts)))
        elif terms := _terms(iter(tokens)):
            lines.append(Line(text, result, terms[0] if isinstance(terms[0], list) else terms))
    return lines


def parse(text: str) -> list[Line]:
    """A line that ends in a backslash goes on in the next. Its instruction may be in brackets."""
    return _block(iter(text.replace("\\\n", " ").splitlines()))
