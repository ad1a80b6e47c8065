"""What OpenCL's constants have in common, and how C spells them. enums.py has the constants."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum, IntFlag
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

PREFIXES: dict[type, str] = {}


class Constant(IntEnum):
    @property
    def label(self) -> str:
        """For a case's id."""
        return self.name.lower()


class Flags(IntFlag):
    @property
    def label(self) -> str:
        return "_".join(str(flag.name).lower() for flag in _members(self)) or "none"


def prefixed(prefix: str) -> Callable[[_Class], _Class]:
    """Says what cl.h has before each member's name."""

    def note(kind: _Class) -> _Class:
        PREFIXES[kind] = prefix
        return kind

    return note


def _members(flags: IntFlag) -> list[IntFlag]:
    return [flag for flag in type(flags) if flag and flag in flags]


def c_name(value: int) -> str:
    """A number as C would spell it: by name if it is a constant."""
    prefix = PREFIXES.get(type(value), "CL_")
    if isinstance(value, IntFlag):
        known = _members(value)
        rest = int(value) - sum(map(int, known))
        names = [f"{prefix}{flag.name}" for flag in known] + ([hex(rest)] if rest else [])
        return " | ".join(names) or "0"
    if isinstance(value, IntEnum):
        return prefix + value.name
    return str(int(value)) if value < 1 << 32 else hex(value)


def name_like(value: int, sample: int) -> str:
    """Names `value` as a constant of the same kind as `sample`, if there is one."""
    try:
        return c_name(type(sample)(value) if isinstance(sample, Constant | Flags) else value)
    except ValueError:
        return str(value)
