"""What every check does."""

from __future__ import annotations

from typing import NamedTuple

from clcts.harness.cl.api import Api
from clcts.harness.objects.ownership import Owner


class Measured(NamedTuple):
    """The worst error of some results, and its limit, in ULP. Either may be infinite."""

    name: str
    ulps: float
    limit: float
    inputs: str


class Checking:
    """`count` says how many checks have been made. Each tells the trace the name of its twin in
    repro/helpers.c, and then raises `Failure` if it must."""

    def __init__(self, api: Api, owner: Owner) -> None:
        self._api = api
        self._owner = owner
        self._trace = api.trace
        self.count = 0
        self.measured: list[Measured] = []

    def _check(self, name: str, *arguments: object) -> None:
        self.count += 1
        self._trace.step(name, *arguments)
