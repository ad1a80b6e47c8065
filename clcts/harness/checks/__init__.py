"""The checks that a test can make: the `expect_` half of the fixture."""

from .errors import ErrorChecks
from .events import EventChecks
from .exact import ExactChecks
from .printed import PrintedChecks
from .within import WithinChecks


class Checks(ErrorChecks, EventChecks, ExactChecks, PrintedChecks, WithinChecks):
    pass
