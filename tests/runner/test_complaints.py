"""A build's symptom comes from its log."""

import pytest

from clcts.harness import DriverError
from clcts.runner.worker.symptoms import symptom_of


@pytest.mark.parametrize("stray", [b"", b"\xc0\n\xbfx\x1a\x7f", b"\x01\nabcd\xff"])
def test_stray_bytes_at_the_end_of_a_log_change_nothing(stray):
    failure = DriverError("clLinkProgram", -67)
    log = b"Linking failed\nUnrecognized link options: " + stray
    failure.log = log.decode(errors="backslashreplace")
    assert symptom_of(failure).text == "build:clLinkProgram:unrecognized_link_options"
