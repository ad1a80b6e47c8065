"""A call of printf: its text in OpenCL C, and the line that it must print."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from clcts.harness import (
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Element,
)

from .model import FLOATING, Conversion, parsed, pattern_of

# The signed, unsigned and floating-point type that each length modifier stands for.
TYPES = {
    "hh": (CHAR, UCHAR),
    "h": (SHORT, USHORT, HALF),
    "": (INT, UINT, FLOAT),
    "hl": (INT, UINT, FLOAT),
    "l": (LONG, ULONG, DOUBLE),
}
_ESCAPES = {"\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\", "?": "\\?"}


def quoted(text: str) -> str:
    """A string literal with a byte for each character."""
    parts = (_ESCAPES.get(c) or (c if " " <= c <= "~" else f"\\{ord(c):03o}") for c in text)
    return f'"{"".join(parts)}"'


def _usual_type(conversion: Conversion) -> Element:
    kind = 2 if conversion.letter in FLOATING else 0 if conversion.letter in "dic" else 1
    return TYPES[conversion.length][kind]


class Call:
    """The format gets a newline at its end. Each of `given` is an argument's scalar type, or the
    string for a `%s`. Where it is None or left out, the type is the one that the format names.
    `surplus` has strings that no conversion uses.

    With `constants`, the lanes of each argument are written in the call, and are not loaded.
    """

    def __init__(
        self, format: str, *given: Element | str | None, surplus: Sequence[str] = ()
    ) -> None:
        self.format, self.surplus = format + "\n", surplus
        self.constants: Sequence[Any] = ()
        self.parts = parsed(self.format)
        conversions = [part for part in self.parts if isinstance(part, Conversion)]
        padded = [*given, *[None] * (len(conversions) - len(given))]
        self.arguments = [
            (_usual_type(conversion) if one is None else one, conversion.lanes)
            for conversion, one in zip(conversions, padded, strict=True)
        ]

    @property
    def needs(self) -> set[str]:
        return {need for one, _ in self.arguments if isinstance(one, Element) for need in one.needs}

    def written(self, arguments: Sequence[str]) -> str:
        return f"printf({', '.join([quoted(self.format), *arguments, *map(quoted, self.surplus)])})"

    def with_literals(self, values: Sequence[Any]) -> str:
        """`values` has the lanes of each argument, or its string."""
        pairs = zip(self.arguments, values, strict=True)
        return self.written([_literal(one, lanes) for (one, _), lanes in pairs])


def _literal(scalar: Element | str, lanes: Any) -> str:
    return quoted(scalar) if isinstance(scalar, str) else scalar.vector(len(lanes)).literal(*lanes)


@dataclass
class Line:
    """What a call prints for these values. `truncated` has the types that round toward zero."""

    call: Call
    values: Sequence[Any]
    truncated: Collection[Element] = ()

    def _fields(self, every: bool) -> list[list[str]]:
        """The usual text in each place, or `every` one that is allowed."""
        fields: list[list[str]] = []
        arguments = zip(self.call.arguments, self.values, strict=True)
        for part in self.call.parts:
            if isinstance(part, str):
                fields.append([part])
                continue
            (scalar, _), lanes = next(arguments)
            if isinstance(scalar, str):
                fields.append([part.string(scalar)])
                continue
            for lane in lanes:
                fields += [self._converted(part, scalar, lane, every), [","]]
            fields.pop()
        return fields

    def _converted(self, part: Conversion, scalar: Element, value: Any, every: bool) -> list[str]:
        bits = 8 * scalar.size
        if part.letter == "c":
            return [part.character(value)]
        if part.letter not in FLOATING:
            return [part.integer(value, bits if part.length else 32)]
        if every:
            return list(dict.fromkeys(part.floating(value, bits, scalar in self.truncated)))
        return [part.usual(value, bits)]

    def __post_init__(self) -> None:
        self.text = "".join([texts[0] for texts in self._fields(every=False)])

    @cached_property
    def pattern(self) -> str:
        fields = self._fields(every=True)
        return "".join(map(pattern_of, fields)) if any(len(x) > 1 for x in fields) else ""

    @property
    def what(self) -> str:
        return self.call.with_literals(self.values)
