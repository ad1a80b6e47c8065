"""What a test is given: seeded data, objects that are cleaned up for it, and checks."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np

from clcts.system import host_memory

from .checks import Checks
from .cl.constants import Error, MemFlags
from .cl.outcomes import Skip
from .objects.context import Context
from .objects.host import HostBlock, HostMemory
from .objects.memory import Buffer, Image, Memory, Pipe, Shape
from .objects.ownership import Resource
from .objects.program import Kernel, Source
from .objects.queue import Mapping as Mapped
from .objects.queue import Queue, Waits
from .objects.session import Session
from .values import data
from .values.data import Bytes
from .values.elements import UCHAR, Element
from .values.matrix import TAKES_HOST

# A case holds its model, the host arrays and the driver's copies at once.
COPIES = 8

_BULK = 2**16


@dataclass(frozen=True)
class Step:
    """One operation of a sequence. Any subset of a sequence's steps must be valid use."""

    text: str
    run: Callable[[], None]


class Fixture(Checks):
    def __init__(
        self,
        session: Session,
        case_id: str,
        seed: int,
        elements: int,
        only_steps: Collection[int] | None = None,
        on_steps: Callable[[list[str]], None] = lambda texts: None,
    ) -> None:
        super().__init__(session.api)
        self.device = session.info
        self.elements = elements
        self._session = session
        self._owner = session.case
        self._key = data.case_key(seed, case_id)
        self._draws = 0
        self._only_steps = only_steps
        self._on_steps = on_steps

    # Contexts

    @cached_property
    def context(self) -> Context:
        """The context that cases share. A test may assign another, which the rest then uses."""
        return self._session.context()

    @property
    def queue(self) -> Queue:
        return self.context.queue

    def new_context(self) -> Context:
        """A context of the case's own, on the same device."""
        return self._session.new_context()

    def two_devices(self) -> Context:
        """A context with a second device, by partitioning if need be. Skips if there is none."""
        return self._session.two_devices()

    def partitioned(self, domain: str) -> Context:
        """A context of the sub-devices for one of `AFFINITY_DOMAINS`. Skips if not offered."""
        return self._session.partitioned(domain)

    # Skips and notes

    def skip(self, reason: str) -> NoReturn:
        raise Skip(reason)

    def note(self, text: str) -> None:
        """Says something that is no failure. It is shown with what the driver prints."""
        print(f"note: {text}", flush=True)

    def need(self, *features: str) -> None:
        self.context.info.need(features)

    def _fit_host(self, size: int) -> None:
        if size * COPIES > host_memory():
            raise Skip(f"the host has too little memory to check {size} bytes")

    def fit(self, size: int) -> None:
        """Skips unless the device can hold another memory object of this size."""
        info = self.context.info
        if size > info.max_allocation:
            raise Skip(f"{size} bytes exceed the largest allocation, {info.max_allocation}")
        room = info.global_memory * 3 // 4
        if info.shares_host_memory:
            room = min(room, host_memory() // 2)
        if self._owner.device_bytes + size > room:
            raise Skip(f"the device has too little memory for another {size} bytes")

    # Seeded data

    @cached_property
    def rng(self) -> random.Random:
        """For offsets, sizes and choices; seeded like the data."""
        return random.Random(self._key)

    def random(self, count: int, element: Element = UCHAR) -> Bytes:
        """The bytes of `count` elements, differing by position, lane, call and case."""
        size = count * element.size
        self._fit_host(size)
        self._draws += 1
        key = data.mix(self._key + self._draws)
        self._trace.drew(key, size, element.keep, element.force)
        return data.stream(key, size, element.keep, element.force)

    def random_span(self, count: int, unit: int = 1, least: int = 1) -> slice:
        """A range of at least `least` of `count` units, or of all there are; in bytes."""
        length = self.rng.randint(min(least, count), count)
        start = self.rng.randint(0, count - length)
        return slice(start * unit, (start + length) * unit)

    def steps(self, steps: Sequence[Step]) -> None:
        """Runs a sequence. If the case fails, the runner finds the few steps that matter."""
        self._on_steps([step.text for step in steps])
        for number, step in enumerate(steps, 1):
            if self._only_steps is None or number in self._only_steps:
                self._trace.comment(f"Step {number}: {step.text}")
                step.run()

    # Host memory

    def _allocate(self, size: int, skew: int = 0) -> HostMemory:
        self._fit_host(size)
        block = HostBlock(self._trace, size, max(self.context.info.alignment, 128), skew)
        self._owner.items.append(block)
        return block.memory()

    def host(self, holding: Bytes, skew: int = 0) -> HostMemory:
        """A guarded copy for the driver, so that it never sees the model. `skew` misaligns it."""
        memory = self._allocate(len(holding), skew)
        memory.store(holding)
        return memory

    def poisoned(self, expected: Bytes, skew: int = 0) -> HostMemory:
        """A guarded destination in which every byte differs from `expected`."""
        memory = self._allocate(len(expected), skew)
        memory.poison(expected)
        return memory

    # Device objects

    def buffer(
        self,
        flags: MemFlags = MemFlags.NONE,
        *,
        holding: Bytes | None = None,
        unlike: Bytes | None = None,
        size: int = 0,
    ) -> Buffer:
        """A buffer `holding` data, or poisoned to be `unlike` it, or else of undefined contents.

        Data goes in at creation if the flags take a host pointer, and otherwise by a write.
        """
        if int(flags) & MemFlags.IMMUTABLE_EXT.value:
            self.need("cl_ext_immutable_memory_objects")
        if holding is not None:
            self.fit(len(holding))
            host = self.host(holding)
        elif unlike is not None:
            self.fit(len(unlike))
            host = self.poisoned(unlike)
        else:
            self.fit(size)
            return self.context.buffer(flags, size)
        if int(flags) & int(TAKES_HOST):
            return self.context.buffer(flags, len(host), host)
        buffer = self.context.buffer(flags, len(host))
        buffer.host = host
        self.queue.write(buffer, host)
        return buffer

    def image(self, shape: Shape, holding: Bytes, flags: MemFlags = MemFlags.NONE) -> Image:
        """An image of four `uint` channels, loaded as `buffer` loads."""
        self.need("images")
        self.fit(shape.size)
        host = self.host(holding)
        if int(flags) & int(TAKES_HOST):
            return self.context.image(flags, shape, host)
        image = self.context.image(flags, shape)
        self.queue.write_image(image, host)
        return image

    def pipe(
        self, packet_size: int, capacity: int, flags: MemFlags = MemFlags.HOST_NO_ACCESS
    ) -> Pipe:
        self.fit(packet_size * capacity)
        return self.context.pipe(flags, packet_size, capacity)

    def kernel(self, source: Source, name: str) -> Kernel:
        return self.context.kernel(source, name)

    def group_size(self, *kernels: Kernel, dividing: int, most: int | None = None) -> int:
        """The largest divisor of `dividing` that every kernel allows on every device."""
        limits = [k.max_group_size(device) for k in kernels for device in self.context.devices]
        limit = min(*limits, self.context.info.max_group_size, most or dividing, dividing)
        candidates = np.arange(1, limit + 1)
        return int(candidates[dividing % candidates == 0][-1])

    # Reading back

    def read(
        self,
        memory: Buffer | Image,
        unlike: Bytes,
        offset: int = 0,
        *,
        queue: Queue | None = None,
        after: Waits = (),
    ) -> HostMemory:
        """A blocking read into a destination that is poisoned to be `unlike` what should come."""
        into = self.poisoned(unlike)
        if isinstance(memory, Image):
            (queue or self.queue).read_image(memory, into, after=after)
        else:
            (queue or self.queue).read(memory, into, offset, after=after)
        return into

    def expect_contents(
        self,
        memory: Buffer | Image,
        expected: Bytes,
        what: str = "the buffer",
        *,
        offset: int = 0,
        before: Bytes | None = None,
        span: slice | None = None,
        queue: Queue | None = None,
        after: Waits = (),
        in_bulk: bool = False,
    ) -> None:
        """Reads the object, from `offset` on, and compares that with the model.

        `in_bulk` is for when this read is not under test. A large buffer's last few bytes then get
        a read of their own, since drivers can take twenty times as long over an odd size.
        """
        bulk = len(expected) // _BULK * _BULK
        if in_bulk and isinstance(memory, Buffer) and 0 < bulk < len(expected):
            got = self.poisoned(expected)
            for start, stop in (0, bulk), (bulk, len(got)):
                (queue or self.queue).read(memory, got[start:stop], offset + start, after=after)
        else:
            got = self.read(memory, expected, offset, queue=queue, after=after)
        self.expect_equal(got, expected, what, before=before, span=span)
        self._owner.items.pop().release()

    # Validation

    def call(self, name: str, *arguments: object) -> None:
        """Any call, with any arguments, less `errcode_ret`. What it makes is cleaned up."""
        made: Resource
        first = arguments[0]
        if isinstance(first, Queue):
            first.touch()
        if name.startswith("clCreate"):
            made = Memory(self._owner, self.context.fate)
        elif name.startswith("clEnqueueMap"):
            queue = first if isinstance(first, Queue) else self.queue
            made = Mapped(queue, arguments[1])  # type: ignore[arg-type]
        else:
            self._api.call(name, *arguments)
            return
        made.create(name, *arguments)

    def expect_refusal(
        self,
        call: str,
        control: Mapping[str, object],
        broken: Mapping[str, object],
        code: Error,
        section: str,
    ) -> None:
        """`call` accepts the `control` arguments, and gives `code` once `broken` replaces some."""
        if not broken.keys() <= control.keys():
            raise ValueError(f"{call} has no parameter {broken.keys() - control.keys()}")
        self._trace.comment("The control, which is valid.")
        with self.scope():
            self.call(call, *control.values())
        with self.expect_error(code, call, section):
            self.call(call, *{**control, **broken}.values())

    # Lifetime

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Finishes the queues and releases what the block made, unless it raises."""
        mark = len(self._owner.items)
        yield
        self._owner.unwind(mark)

    def close(self, failed: bool) -> None:
        """Releases everything.

        A driver that failed, or had a command terminated, may go on using the case's host memory,
        so that is kept for a while.
        """
        items = self._owner.items
        if failed or any(isinstance(item, Context) and item.fate.terminated for item in items):
            self._session.quarantine.append(list(items))
        self._owner.unwind()
