"""Characters, strings, and the plain text of a format."""

from collections.abc import Callable

import numpy as np

from clcts.harness import CHAR, INT, UCHAR, Fixture, Tag, axes

from . import suite
from .calls import Call
from .literals import and_literals
from .sheets import Sheet
from .styles import calls_of
from .values import ordinary

PRINTABLE = "".join(map(chr, range(32, 127)))
CODES = {
    "printable": range(32, 127),
    "control": [*range(1, 32), 127],
    "high": range(128, 256),
    "beyond_a_byte": [0x141, 0x7FFFFF42, -0xBD, 0x10044],
}
CHARACTER_STYLES = {"plain": [""], "width": ["1", "4", "17"], "left": ["-", "-1", "-4"]}
CHARACTERS = Sheet(
    lambda: {
        name: and_literals([x for c in (INT, CHAR, UCHAR) for x in calls_of(styles, "", "c", c)], 1)
        for name, styles in CHARACTER_STYLES.items()
    }
)


@suite.test(Tag.KHRONOS, cases=axes(codes=CODES, style=list(CHARACTER_STYLES)))
def test_char(t: Fixture, codes: list[int], style: str) -> None:
    """%c writes its argument as one byte."""
    CHARACTERS.check(t, style, lambda t, scalar: np.array(codes).astype(scalar.dtype))


@suite.test()
def test_null_character(t: Fixture) -> None:
    """%c writes a null like any other byte, and the text goes on after it."""
    CHARACTERS.check(t, "width", lambda t, scalar: np.array([0, 65, 256]).astype(scalar.dtype))


def _strings(styles: tuple[str, ...], *texts: str) -> list[Call]:
    return [Call(f"[%{style}s]", text) for style in styles for text in texts]


_SHORT = "a", "four", "a larger one"
STRINGS: dict[str, Callable[[], list[Call]]] = {
    "plain": lambda: _strings(("",), *_SHORT, "abc", "seven..", "eight..."),
    "empty": lambda: _strings(("", "3", "-3", ".2"), ""),
    "width": lambda: _strings(("1", "4", "5", "40"), *_SHORT),
    "left": lambda: _strings(("-", "-4", "-5", "-40"), *_SHORT),
    "precision": lambda: _strings((".1", ".3", ".4", ".5", ".100", "6.2", "-6.2"), *_SHORT),
    "no_characters": lambda: _strings((".0", ".", "3.0", "-3."), *_SHORT),
    "percent": lambda: _strings(("",), "%", "%%", "%d", "%s%n", "100%% of %v4hlf"),
    "printable": lambda: _strings(("",), PRINTABLE, "\"'\\"),
    "control": lambda: _strings(("",), "a\tb", "a\nb\n", "\a\b\f\r\v\x1b"),
    "high": lambda: _strings(("", ".1", "4"), "\xc3\xa9", "\x80\xff"),
    "inner_null": lambda: _strings(("", "6", ".5"), "ab\0cd", "\0x"),
    "alone": lambda: [Call("%s", "by itself"), Call("%s", ""), Call("%%%s%%s", "between")],
    "several": lambda: [
        Call("%s%s%s", "one", "", "three"),
        Call("%s %d %s %x %s", "same", None, "same", None, "me"),
        Call("%s", "%s\n"),
    ],
    "surplus": lambda: [Call("nothing follows", surplus=["unused"])],
}
FORMATS = {
    "newline": ("",),
    "plain": ("x", "plain text", " spaces  "),
    "percent": ("%%", "%%%%", "a%%b%%c", "'%%'", "%%d %%s %%v4hlf", "%%%d%%%%%d%%", "%% 5d"),
    "printable": (PRINTABLE.replace("%", "%%"), '"%d"', "\\%d\\n", "{%d}:{0};%d,"),
    "control": ("a\t\tb", "a\n\nb", "\a\b\f\r\v\x1b", "\x01%d\x7f"),
    "high": ("\xc3\xa9", "\x80%d\xff"),
    "adjacent": ("%d%d%d", "%dd %uu %xx %dl %dh", "%dv4hld", "%d.5 %d5", "v4%d"),
    "alike": ("%d same", "%d same", "same", "%d sam", "%u same"),
}
STRING_SHEET = Sheet(lambda: {name: make() for name, make in STRINGS.items()})
FORMAT_SHEET = Sheet(lambda: {name: list(map(Call, texts)) for name, texts in FORMATS.items()})


@suite.test(Tag.KHRONOS, cases=axes(text=list(STRINGS)))
def test_string(t: Fixture, text: str) -> None:
    """%s copies a literal up to its null or the precision, whatever characters it holds."""
    STRING_SHEET.check(t, text, ordinary)


@suite.test(Tag.KHRONOS, cases=axes(text=list(FORMATS)))
def test_format_string(t: Fixture, text: str) -> None:
    """Ordinary characters are copied unchanged, and %% writes one %."""
    FORMAT_SHEET.check(t, text, ordinary)


def _long_call(length: int, place: str) -> Call:
    text = (PRINTABLE.replace("%", "") * 50)[:length]
    return Call(f"%d{text}%d") if place == "format" else Call("%d%s%d", None, text)


LENGTHS, PLACES = (300, 4000), ("format", "string")
LONG_SHEET = Sheet(lambda: {(n, x): [_long_call(n, x)] for n in LENGTHS for x in PLACES})


@suite.test(cases=axes(length=LENGTHS, place=PLACES))
def test_long_text(t: Fixture, length: int, place: str) -> None:
    """A long format or string is not cut short."""
    LONG_SHEET.check(t, (length, place), lambda t, scalar: ordinary(t, scalar)[:3])
