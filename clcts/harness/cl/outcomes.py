"""The ways a case ends other than by passing."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

from .constants import name_like
from .enums import Error

_Check = TypeVar("_Check", bound=Callable[..., Any])


def error_name(code: int) -> str:
    name = name_like(code, Error.SUCCESS)
    return f"{name} ({code})" if name.startswith("CL_") else f"error {code}"


class Pictures(NamedTuple):
    """Rows of RGBA bytes, in Base64. `corner` is the x and y of the first texel."""

    corner: list[int]
    width: int
    expected: str
    actual: str
    difference: str


class Failure(Exception):
    """The driver is wrong. `message` is one line; `details` may be several.

    The rest is its symptom, which must not depend on the data. If a `call` gave the wrong status,
    that is `code`, and for a build there may be a `log`. Otherwise `check` names the check that
    failed. `damage` says in a word or two what was found. For floats, `ulps` is how far the worst
    one lies outside what is allowed.
    """

    call, code, log, check = "", 0, "", ""
    ulps: int | None = None
    pictures: Pictures | None = None

    def __init__(self, message: str, details: Sequence[str] = (), *, damage: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.details = list(details)
        self.damage = damage


def named(check: _Check) -> _Check:
    """Puts a check's name on its failures. Where one check uses another, the outer name stays."""

    @wraps(check)
    def checked(*arguments: Any, **options: Any) -> Any:
        try:
            return check(*arguments, **options)
        except Failure as failure:
            failure.check = check.__name__
            raise

    return cast(_Check, checked)


class DriverError(Failure):
    """An OpenCL call returned an error."""

    def __init__(self, call: str, code: int) -> None:
        super().__init__(f"{call} returned {error_name(code)}")
        self.call = call
        self.code = code


class BadReturn(Failure):
    """A call gave the right status, or none, but something else about it is wrong."""

    def __init__(self, call: str, damage: str, message: str, code: int = 0) -> None:
        super().__init__(message, damage=damage)
        self.call = call
        self.code = code


class WrongLane(Failure):
    """A result is not allowed. `share` is how far through all the lanes it is, from 0 up to 1."""

    share = 0.0


class Overdue(Failure):
    """Something that has no deadline did not happen in the whole of --timeout."""


class Skip(Exception):
    """The case does not apply here. `lacking` has the features that it needs in vain."""

    def __init__(self, reason: str, lacking: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.lacking = list(lacking)


class NotCompiled(Skip):
    """An offline compiler gave no program that the device must take. That is no verdict on the
    driver. Unless it `is_final`, a part of the source may yet compile."""

    def __init__(self, reason: str, log: str = "", *, is_final: bool = False) -> None:
        super().__init__(reason)
        self.log = log
        self.is_final = is_final
