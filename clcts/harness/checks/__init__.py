"""The checks that a test can make: the `expect_` half of the fixture."""

from .events import EventChecks
from .exact import ExactChecks
from .history import HistoryChecks
from .numbers import NumberChecks
from .printed import PrintedChecks
from .within import WithinChecks


class Checks(EventChecks, ExactChecks, HistoryChecks, NumberChecks, PrintedChecks, WithinChecks):
    pass
