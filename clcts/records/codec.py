"""Dataclasses to and from JSON values, with their types checked on the way in."""

from __future__ import annotations

import dataclasses
import types
import typing
from enum import Enum
from functools import cache
from typing import Any, TypeVar

_Record = TypeVar("_Record")

_hints = cache(typing.get_type_hints)


def encode(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, list | frozenset):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    return encode(vars(value)) if dataclasses.is_dataclass(value) else value


def decode(kind: type[_Record], value: object) -> _Record:
    """Raises ValueError if `value` is not a `kind`. Unknown fields are ignored."""
    return typing.cast(_Record, _decode(kind, value))


def _decode(kind: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        return None if value is None else _decode(arguments[0], value)
    if origin in (list, frozenset) and isinstance(value, list):
        return origin(_decode(arguments[0], item) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _decode(arguments[1], item) for key, item in value.items()}
    if origin is None and issubclass(kind, Enum):
        return kind(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = _hints(kind)
        fields = {name: _decode(hints[name], value[name]) for name in hints if name in value}
        try:
            return kind(**fields)
        except TypeError as error:
            raise ValueError(f"a field of {kind.__name__} is missing") from error
    if type(value) is kind or (kind is float and type(value) is int and abs(value) < 2**1000):
        return value
    raise ValueError(f"expected {getattr(kind, '__name__', kind)}, found {value!r:.40}")
