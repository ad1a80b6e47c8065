"""The largest allocations leave the host running."""

from unittest.mock import Mock

import numpy as np
import pytest

from clcts import system
from clcts.harness import Fixture
from clcts.harness.cl.outcomes import Skip
from clcts.suites.allocations.filled import BANDS_PER_FINISH, Bands


@pytest.fixture
def leave(tmp_path, monkeypatch):
    """Sets the MiB that the host has free."""
    monkeypatch.setattr(system.posix, "_MEMORY_INFO", tmp_path / "meminfo")
    monkeypatch.setattr(system, "free_memory", lambda: 100 << 20)
    return lambda mib: (tmp_path / "meminfo").write_text(f"MemAvailable: {mib << 10} kB\n")


def test_filling_finishes_the_queue_and_stops_when_memory_runs_out(leave):
    t = Mock(random=lambda size: np.zeros(size, np.uint8))
    t.spare_the_host = lambda: Fixture.spare_the_host(t)
    bands = Bands(t, 1, 16 * 3 * BANDS_PER_FINISH, 16)
    leave(26)
    assert len(list(bands)) == 3 * BANDS_PER_FINISH
    assert t.queue.finish.call_count == 2
    leave(24)
    with pytest.raises(Skip, match="running out of memory"):
        list(bands)
