"""The records of a run: what was asked, on which device, and how it went.

They are plain data. docs/formats.md describes them as they are stored; a field may be added, with
a default, but any other change needs a new `FORMAT_VERSION` and a way to read the old one.
"""

from .codec import decode, encode
from .request import Expectations, Planned, Request, suite_of, test_of
from .results import FAILING, FAILURES, SKIPPED_ON_REQUEST, CaseResult, Status, TestResult, Verdict
from .run import NOT_RUN, DeviceRecord, Run
from .text import clean

FORMAT_VERSION = 1

__all__ = [
    "FAILING", "FAILURES", "FORMAT_VERSION", "NOT_RUN", "SKIPPED_ON_REQUEST", "CaseResult",
    "DeviceRecord", "Expectations", "Planned", "Request", "Run", "Status", "TestResult", "Verdict",
    "clean", "decode", "encode", "suite_of", "test_of",
]  # fmt: skip
