"""Random writes, reads and reservations, against a model queue.

How many packets a step moves is settled when it runs, so any subset of the steps is valid. No step
has a two-argument read or write refused: the `test_pipe_survives_refused_` tests have those alone.
"""

from clcts.harness import UINT, Fixture, Step, axes

from . import PIPES, suite
from .serial import WAYS, Serial

STEPS = 60
KINDS = ("write", "write", "write", "read", "read", "count", "overfill", "overdraw")


class _Model:
    def __init__(self, t: Fixture, capacity: int, total: int) -> None:
        self._t = t
        self._capacity = capacity
        self._pipe = Serial(t, t.pipe(UINT.size, capacity))
        self._queues = [t.queue, t.context.new_queue()]
        self._data = t.random(total, UINT).reshape(-1, UINT.size)
        self._written = self._read = 0

    def step(self) -> Step:
        rng = self._t.rng
        kind, most, queue = rng.choice(KINDS), rng.randint(1, 24), rng.randrange(2)
        way = rng.choice(WAYS[1:] if kind.startswith("over") else WAYS)
        texts = {
            "count": "ask both ends for the count",
            "overfill": f"reserve one slot more than is free ({way})",
            "overdraw": f"reserve one packet more than is stored ({way})",
        }

        def run() -> None:
            self._pipe.switch_to(self._queues[queue])
            self._run(kind, way, most)

        text = texts.get(kind, f"{kind} up to {most} packets ({way})")
        return Step(f"{text}, on queue {queue}", run)

    def _run(self, kind: str, way: str, most: int) -> None:
        stored = self._written - self._read
        free = self._capacity - stored
        if kind == "write":
            packets = self._data[self._written : self._written + min(most, free)]
            self._written += len(packets)
            if len(packets):
                self._pipe.write(packets.ravel(), way)
        elif kind == "read":
            self._take(min(most, stored), way)
        elif kind == "count":
            self._pipe.expect_counts(stored, self._capacity)
        elif kind == "overfill":
            self._pipe.write(self._t.random(free + 1, UINT), way, refused=True)
        elif kind == "overdraw":
            self._pipe.read(self._t.random(stored + 1, UINT), way, refused=True)

    def _take(self, count: int, way: str) -> None:
        if count:
            self._pipe.read(self._data[self._read : self._read + count].ravel(), way)
        self._read += count

    def run(self) -> None:
        self._t.steps([self.step() for _ in range(STEPS)])
        self._take(self._written - self._read, "plain")
        self._pipe.expect_counts(0, self._capacity)


@suite.test(cases=axes(sequence=range(4)), needs=PIPES, family="pipes of one int")
def test_pipe_sequence(t: Fixture, sequence: int) -> None:
    """A random sequence that uses each slot at most once agrees with a model queue."""
    capacity = t.rng.randint(100, 300)
    _Model(t, capacity, capacity).run()


@suite.test(needs=PIPES, throwaway=True)
def test_pipe_wrapping_sequence(t: Fixture) -> None:
    """A random sequence that goes round a small pipe many times agrees with a model queue."""
    _Model(t, t.rng.randrange(5, 32, 2), 24 * STEPS).run()
