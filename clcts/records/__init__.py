"""The records of a run: what was asked, on which device, and how it went.

They are plain data. docs/formats.md describes them as they are stored; a field may be added, with
a default, but any other change needs a new `FORMAT_VERSION` and a way to read the old one.
"""

from .bugs import Bug, Findings, is_between, version_numbers
from .codec import decode, encode
from .ids import suite_of, test_of
from .request import (
    CACHE_MODES,
    DEVICE_KINDS,
    DEVICE_VARIABLES,
    MODES,
    Expectations,
    Planned,
    Request,
)
from .results import (
    FAILING,
    FAILURES,
    LEFT_OUT,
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
from .symptoms import (
    BUILDING_CALLS,
    KINDS,
    LAUNCHING_CALLS,
    OUTPUT,
    TARGET_DOWN,
    Symptom,
    is_among,
    is_fatal,
    is_named,
    is_output,
    others_than,
)
from .text import clean

__all__ = [
    "BUILDING_CALLS",
    "CACHE_MODES",
    "DEVICE_KINDS",
    "DEVICE_VARIABLES",
    "EXIT_ID",
    "FAILING",
    "FAILURES",
    "FORMAT_VERSION",
    "KINDS",
    "LAUNCHING_CALLS",
    "LEFT_OUT",
    "MODES",
    "OUTPUT",
    "REQUIRE",
    "TARGET_DOWN",
    "Bug",
    "CaseResult",
    "Cause",
    "DeviceRecord",
    "Expectations",
    "Findings",
    "Pictures",
    "Planned",
    "Request",
    "Run",
    "Status",
    "Stop",
    "Symptom",
    "TestResult",
    "Verdict",
    "WorstError",
    "clean",
    "decode",
    "encode",
    "from_ranges",
    "is_among",
    "is_between",
    "is_fatal",
    "is_named",
    "is_output",
    "others_than",
    "pack",
    "result_key",
    "suite_of",
    "test_of",
    "to_ranges",
    "unpack",
    "version_numbers",
    "worst_of",
]
