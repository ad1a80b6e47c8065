"""The records of a run: what was asked, on which device, and how it went.

They are plain data. docs/formats.md describes them as they are stored; a field may be added, with
a default, but any other change needs a new `FORMAT_VERSION` and a way to read the old one.
"""

from .codec import decode, encode
from .request import DEVICE_VARIABLES, Expectations, Planned, Request, suite_of, test_of
from .results import (
    FAILING,
    FAILURES,
    CaseResult,
    Cause,
    Pictures,
    Status,
    TestResult,
    Verdict,
    WorstError,
    result_key,
    worst_of,
)
from .run import EXIT_ID, FORMAT_VERSION, REQUIRE, DeviceRecord, Run, Stop
from .stored import from_ranges, pack, to_ranges, unpack
from .text import clean

__all__ = [
    "DEVICE_VARIABLES",
    "EXIT_ID",
    "FAILING",
    "FAILURES",
    "FORMAT_VERSION",
    "REQUIRE",
    "CaseResult",
    "Cause",
    "DeviceRecord",
    "Expectations",
    "Pictures",
    "Planned",
    "Request",
    "Run",
    "Status",
    "Stop",
    "TestResult",
    "Verdict",
    "WorstError",
    "clean",
    "decode",
    "encode",
    "from_ranges",
    "pack",
    "result_key",
    "suite_of",
    "test_of",
    "to_ranges",
    "unpack",
    "worst_of",
]
