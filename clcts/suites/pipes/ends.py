"""The host's side of a kernel that writes or reads packets, one for each work-item.

Such a kernel takes its pipes, a buffer of packets and a buffer of statuses. An item whose status
is no longer odd does nothing, so the kernel can be launched again for the items that were refused.
"""

from collections.abc import Sequence

import numpy as np

from clcts.harness import (
    Buffer,
    Bytes,
    Element,
    Event,
    Fixture,
    HostMemory,
    Kernel,
    MemFlags,
    Pipe,
    Queue,
    Waits,
    repeated,
    uints,
)

DONE, REFUSED, WRONG, PENDING, IDLE = range(5)

PRELUDE = f"""\
#define DONE {DONE}u
#define REFUSED {REFUSED}u  /* no valid reservation, or a negative result */
#define WRONG {WRONG}u    /* a result that the specification does not allow */
#define IDLE {IDLE}u
#define WAITING(status) ((status) & 1)
#define PLAIN_STATUS(result) ((result) == 0 ? DONE : (result) < 0 ? REFUSED : WRONG)
#define INDEXED_STATUS(result) ((result) == 0 ? DONE : WRONG)
"""


class End:
    """One kernel on one end of a pipe.

    `local` is the work-group size, if the kernel needs one. `together` is how many neighbouring
    items reserve as one, or 0 if they make no reservations.
    """

    def __init__(
        self,
        t: Fixture,
        kernel: Kernel,
        pipes: Sequence[Pipe],
        packets: Buffer,
        items: int,
        *,
        local: int | None = None,
        together: int = 0,
        extra: Sequence[Buffer | int] = (),
    ) -> None:
        self._t = t
        self._kernel = kernel
        self._local = local
        self.together = together
        self._pending = repeated(uints(PENDING), 4 * items)
        self._statuses = t.buffer(MemFlags.COPY_HOST_PTR, holding=self._pending)
        self._arguments = [*pipes, packets, self._statuses, *extra]
        self.items = items
        self.packets = packets

    def start(self, after: Waits = (), *, queue: Queue | None = None) -> Event:
        return self._launch(0, self.items, after, queue)

    def _launch(
        self, first: int, items: int, after: Waits = (), queue: Queue | None = None
    ) -> Event:
        return (queue or self._t.queue).launch(
            self._kernel,
            self._arguments,
            items,
            local=self._local,
            offset=first,
            after=after,
            event=True,
        )

    def statuses(self, wanted: int | None = None) -> HostMemory:
        """Reads them, after giving refused reservations another try until `wanted` are done.

        A reservation that fits may be refused while others contend for the pipe. So the first
        that were refused, more each time, are tried alone; only if they all fail is that final.
        """
        done_before, alone = -1, 1
        while True:
            statuses = self._t.read(self._statuses, ~self._pending)
            numbers = statuses.data.view(np.uint32)
            done, refused = int(np.count_nonzero(numbers == DONE)), numbers == REFUSED
            enough = done >= (self.items if wanted is None else wanted)
            if enough or done == done_before or not self.together or not refused.any():
                return statuses
            if done_before < 0:
                self._t.note(f"{refused.sum()} reservations were refused; trying them again alone")
            done_before = done
            for group in np.unique(np.flatnonzero(refused) // self.together)[:alone].tolist():
                self._launch(group * self.together, self.together)
            alone *= 4
            self.start()

    def expect(self, wanted: int, verb: str, statuses: HostMemory | None = None) -> HostMemory:
        """Exactly `wanted` items succeeded, and the rest were refused in the specified way."""
        if statuses is None:
            statuses = self.statuses(wanted)
        self._t.expect_count(statuses, WRONG, 0, f"{verb}s with a result that is not allowed")
        self._t.expect_count(statuses, DONE, wanted, f"{verb}s that succeeded")
        self._t.expect_count(statuses, REFUSED, self.items - wanted, f"{verb}s that were refused")
        return statuses

    def expect_received(
        self,
        sent: Bytes,
        packet: Element,
        wanted: int | None = None,
        accepted: HostMemory | None = None,
    ) -> None:
        """`wanted` reads succeeded, by default all, and gave the packets that were `accepted`."""
        wanted = self.items if wanted is None else wanted
        statuses = self.statuses(wanted)
        got = self._t.read(self.packets, sent)
        self._t.expect_packets(got, sent, packet, accepted=accepted, received=statuses)
        self.expect(wanted, "read", statuses)
