"""The checks that a test can make: the `expect_` half of the fixture."""

from .events import EventChecks
from .exact import ExactChecks
from .history import HistoryChecks
from .numbers import NumberChecks
from .printed import PrintedChecks
from .texels import TexelChecks


class Checks(EventChecks, ExactChecks, HistoryChecks, NumberChecks, PrintedChecks, TexelChecks):
    pass
