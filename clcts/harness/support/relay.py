"""A buffer that queues take turns to change, for tests of contexts, devices and queues."""

from __future__ import annotations

from collections.abc import Sequence

from clcts.harness.cl.enums import MemFlags
from clcts.harness.fixture import Fixture
from clcts.harness.objects.context import Context
from clcts.harness.objects.event import Event
from clcts.harness.objects.program import Kernel, Source
from clcts.harness.objects.queue import Queue, Waits
from clcts.harness.values.elements import UINT

ITEMS = 1024


class Relay:
    """No two turns commute, so the result shows each that is lost, repeated or out of order.

    `kernel` is `turn`, from a program of `SOURCE` that the test has made itself.
    """

    SOURCE = Source(
        """
kernel void turn(global uint *data, uint key)
{
    size_t i = get_global_id(0);
    data[i] = data[i] * 3 + key;
}
""",
        language=None,
    )

    def __init__(
        self, t: Fixture, context: Context | None = None, kernel: Kernel | None = None
    ) -> None:
        self._t = t
        self.context = context or t.context
        self.kernel = kernel or self.context.kernel(self.SOURCE, "turn")
        self.model = t.array(UINT, ITEMS).copy()
        flags = MemFlags.COPY_HOST_PTR
        self.buffer = self.context.buffer(flags, self.model.nbytes, t.host(self.model))

    def turn(self, queue: Queue | None = None, after: Waits = ()) -> Event:
        key = self._t.rng.getrandbits(32)
        self.model = self.model * 3 + key
        queue = queue or self.context.queue
        return queue.launch(self.kernel, [self.buffer, key], ITEMS, after=after, event=True)

    def go_round(self, queues: Sequence[Queue], *, by_events: bool = False) -> None:
        """A turn on each, ordered by clFinish or else by events alone. Then checks the result."""
        latest: list[Event] = []
        for queue in queues:
            event = self.turn(queue, latest)
            latest = [event] if by_events else []
            (queue.flush if by_events else queue.finish)()
        self.verify(self._t.rng.choice(queues), latest)

    def verify(self, queue: Queue | None = None, after: Waits = ()) -> None:
        queue = queue or self.context.queue
        self._t.expect_contents(self.buffer, self.model, queue=queue, after=after)
