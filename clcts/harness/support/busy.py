"""Work that is still on the device when later commands are enqueued."""

from __future__ import annotations

from clcts.harness.fixture import Fixture
from clcts.harness.objects.event import Event
from clcts.harness.objects.program import Source
from clcts.harness.objects.queue import Queue, Waits

# At the default --elements that takes some milliseconds, on a CPU and on a GPU.
_ROUNDS_PER_ELEMENT = 256
_FEWEST_ROUNDS, _MOST_ROUNDS = 1 << 20, 1 << 24

_CHURN = Source("""
kernel void churn(global uint *number, uint rounds)
{
    uint x = *number;
    for (uint i = 0; i < rounds; i++)
        x = x * x + i;
    *number = x;
}
""")


def keep_busy(t: Fixture, queue: Queue, after: Waits = ()) -> Event:
    """Launches a long kernel, and flushes it. A driver can hold a command for a user event on the
    host, but it must hold one for this on the device."""
    rounds = min(max(t.elements * _ROUNDS_PER_ELEMENT, _FEWEST_ROUNDS), _MOST_ROUNDS)
    arguments = t.buffer(holding=t.random(4)), rounds
    event = queue.launch(t.kernel(_CHURN, "churn"), arguments, 1, after=after, event=True)
    queue.flush()
    return event
