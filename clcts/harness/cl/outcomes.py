"""The ways a case ends other than by passing."""

from collections.abc import Sequence
from typing import NamedTuple

from .constants import name_like
from .enums import Error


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
    """The driver is wrong. `message` is one line; `details` may be several. If a `call` gave the
    wrong status, that is `code`, and for a build there may be a `log`."""

    call, code, log = "", 0, ""
    pictures: Pictures | None = None

    def __init__(self, message: str, details: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.details = list(details)


class DriverError(Failure):
    """An OpenCL call returned an error."""

    def __init__(self, call: str, code: int) -> None:
        super().__init__(f"{call} returned {error_name(code)}")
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
