"""The format language: every text that the specification allows for one conversion of one value."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

# In a result, these stand for any digit, and for the inside of the brackets in `nan(...)`.
ANY_DIGIT, ANY_NAME = "\u2460", "\u2461"
# As in C99, a decimal result need only be right to this many significant digits.
EXACT_DIGITS = 17
FLOATING = "fFeEgGaA"
_SPECIFICATION = re.compile(r"%([-+ #0]*)(\d*)(\.\d*)?(?:v(\d+))?(hh|hl|h|l|z|t|)([a-zA-Z])")
_DIRECTIVE = re.compile(r"(%%|%[-+ #0-9.vhlzt]*[a-zA-Z])")
_SMALLEST_EXPONENT = {16: -14, 32: -126, 64: -1022}


@dataclass(frozen=True)
class Conversion:
    """A conversion specification. `lanes` is 1 without a vector specifier."""

    flags: str
    width: int
    precision: int | None
    lanes: int
    length: str
    letter: str

    def integer(self, value: int, bits: int) -> str:
        """`bits` is the size of the type that the length modifier names."""
        value %= 1 << bits
        is_signed = self.letter in "di"
        if is_signed and value >> bits - 1:
            value -= 1 << bits
        digits = format(abs(value), self.letter if self.letter in "oxX" else "d") if value else ""
        digits = digits.rjust(1 if self.precision is None else self.precision, "0")
        prefix = self._sign(value < 0) if is_signed else ""
        if "#" in self.flags and self.letter == "o" and not digits.startswith("0"):
            digits = "0" + digits
        elif "#" in self.flags and self.letter in "xX" and value:
            prefix = "0" + self.letter
        return self._padded(prefix, digits, with_zeros=self.precision is None)

    def character(self, value: int) -> str:
        return self._padded("", chr(value % 256))

    def string(self, text: str) -> str:
        return self._padded("", text.partition("\0")[0][: self.precision])

    def floating(self, value: float, bits: int, truncates: bool = False) -> Iterator[str]:
        """The usual text, and then the others. `bits` is the size of the argument, and `truncates`
        says that the device rounds that type toward zero."""
        sign, size, style = self._sign(math.copysign(1, value) < 0), abs(value), self.letter.lower()
        if math.isnan(value):
            signs = self._sign(False), "-"
            signs = signs[::-1] if sign == "-" else signs
            texts = (self._padded(s, name) for name in ("nan", f"nan({ANY_NAME})") for s in signs)
        elif math.isinf(value):
            texts = (self._padded(sign, name) for name in ("inf", "infinity"))
        elif style == "a":
            bodies = self._hexadecimal(size, _SMALLEST_EXPONENT[bits], truncates)
            texts = (self._padded(sign + "0x", body, with_zeros=True) for body in bodies)
        else:
            bodies = self._decimal(size, style, truncates)
            texts = (self._padded(sign, body, with_zeros=True) for body in bodies)
        return map(str.upper, texts) if self.letter.isupper() else texts

    def usual(self, value: float, bits: int) -> str:
        """A text that `floating` allows, by a quicker way where Python's format is the same."""
        if self.letter in "aA" or not math.isfinite(value):
            return next(self.floating(value, bits))
        return self._in_python % value

    @cached_property
    def _in_python(self) -> str:
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width or ''}{precision}{self.letter}"

    def _sign(self, is_negative: bool) -> str:
        return "-" if is_negative else next((x for x in "+ " if x in self.flags), "")

    def _padded(self, prefix: str, body: str, with_zeros: bool = False) -> str:
        if "-" in self.flags:
            return (prefix + body).ljust(self.width)
        if with_zeros and "0" in self.flags:
            return prefix + body.rjust(self.width - len(prefix), "0")
        return (prefix + body).rjust(self.width)

    def _pointed(self, digits: str, places: int, trims: bool = False) -> str:
        digits = digits.rjust(places + 1, "0")
        whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
        if "#" in self.flags:
            return f"{whole}.{fraction}"
        fraction = fraction.rstrip("0") if trims else fraction
        return f"{whole}.{fraction}" if fraction else whole

    def _decimal(self, size: float, style: str, truncates: bool) -> Iterator[str]:
        precision = 6 if self.precision is None else self.precision
        if style == "f":
            yield from (self._pointed(d, precision) for d in _digits(size, precision, truncates))
            return
        trims, exponent = style == "g", _exponent(size)
        places = max(precision - 1, 0) if trims else precision
        for digits in _digits(size, places - exponent, truncates):
            shown, digits = exponent + (len(digits) > places + 1), digits[: places + 1]
            if trims and -4 <= shown <= places:
                yield self._pointed(digits, places - shown, trims)
            else:
                yield f"{self._pointed(digits, places, trims)}e{shown:+03}"

    def _hexadecimal(self, size: float, smallest: int, truncates: bool) -> Iterator[str]:
        """The leading digit may be any but 0, and for a denormal 0 too. Without a precision, zeros
        may follow the digits that are needed."""
        own = math.frexp(size)[1] - 1
        exponents = [own, own - 1, own - 2, own - 3, *range(own + 1, smallest + 1)] if size else [0]
        top, bottom = size.as_integer_ratio()
        lowest_bit = (top & -top).bit_length() - bottom.bit_length() if size else 0
        for exponent in exponents:
            needed = max(-((lowest_bit - exponent) // 4), 0)
            for places in range(needed, 15) if self.precision is None else [self.precision]:
                for units in _rounded(*_scaled(top, bottom, 2, 4 * places - exponent), truncates):
                    forms = [(units, exponent)] if units < 16 ** (places + 1) else []
                    if exponent <= own and units == 16**places << own + 1 - exponent:
                        # It was rounded up to a power of two, which has forms of its own.
                        forms += [(16**places << n, own + 1 - n) for n in range(4)]
                    yield from (f"{self._pointed(f'{n:x}', places)}p{e:+}" for n, e in forms)


@cache
def parsed(format: str) -> tuple[str | Conversion, ...]:
    """A format's plain text and conversions, in order."""
    parts: list[str | Conversion] = []
    for place, part in enumerate(_DIRECTIVE.split(format)):
        if place % 2 and (found := _SPECIFICATION.fullmatch(part)):
            flags, width, dot, lanes, length, letter = found.groups()
            precision = None if dot is None else int(dot[1:] or 0)
            parts.append(
                Conversion(flags, int(width or 0), precision, int(lanes or 1), length, letter)
            )
        elif part != "%%" and "%" in part:
            raise ValueError(f"{format!r} is not a valid format")
        elif part:
            parts.append("%" if part == "%%" else part)
    return tuple(parts)


def pattern_of(texts: list[str]) -> str:
    """A regular expression for any of these results."""

    def one(text: str) -> str:
        text = re.sub(r"[.\[()*+?{|^$\\]", r"\\\g<0>", text).replace(ANY_DIGIT, "[0-9]")
        if ANY_NAME in text:  # its length is open, and so is that of the padding
            text = re.sub(r"^ +| +$", " *", text).replace(ANY_NAME, "[0-9A-Za-z_]*")
        return text

    return one(texts[0]) if len(texts) == 1 else f"({'|'.join(map(one, texts))})"


def _scaled(top: int, bottom: int, base: int, power: int) -> tuple[int, int]:
    return (top * base**power, bottom) if power >= 0 else (top, bottom * base**-power)


def _rounded(top: int, bottom: int, truncates: bool) -> list[int]:
    """The nearest integer. The specification does not say which way a tie goes."""
    below, rest = divmod(top, bottom)
    if 2 * rest == bottom:
        return [below + below % 2, below + 1 - below % 2]
    return [below] if 2 * rest < bottom else [below + 1, below] if truncates else [below + 1]


def _exponent(size: float) -> int:
    """That of the first significant decimal digit."""
    if not size:
        return 0
    top, bottom = size.as_integer_ratio()
    guess = len(str(top)) - len(str(bottom))
    top, bottom = _scaled(top, bottom, 10, -guess)
    return guess - (top < bottom)


def _digits(size: float, places: int, truncates: bool) -> list[str]:
    """The digits of `size` times 10 to the power of `places`, rounded to an integer."""
    top, bottom = _scaled(*size.as_integer_ratio(), 10, places)
    found = [str(units) for units in _rounded(top, bottom, truncates)]
    free = len(str(top // bottom)) - EXACT_DIGITS
    if free > 0:
        below = top // bottom // 10**free
        found += [f"{below}{ANY_DIGIT * free}", f"{below + 1}{'0' * free}"]
    return found
