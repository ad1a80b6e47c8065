"""How the benchmark counts a program that does not end well."""

import pytest

from benchmarks import peer
from benchmarks.measure import measure


@pytest.mark.parametrize(
    ("script", "limit", "note"),
    [
        ("exit 0", 60, ""),
        ("exit 1", 60, "failed"),
        ("kill -SEGV $$", 60, "crashed"),
        ("exec sleep 600", 0, "stopped"),
    ],
)
def test_each_end_has_its_note(script, limit, note):
    assert peer.note_of(measure(["sh", "-c", script], limit=limit).code) == note
