"""Kernels that move several packets from one work-item or one work-group, so in a known order."""

from functools import cache

from clcts.harness import UINT, Bytes, Element, Fixture, MemFlags, Pipe, Queue, Source, uints

from .ends import DONE, PENDING, REFUSED, WRONG
from .forms import ENDS, preamble

# `plain` moves packets one by one; the others make one reservation for them all.
WAYS = ("plain", "batch", "work_group")

_KERNELS = """
kernel void {end}_plain({end}_only pipe {type} p, global {type} *data, global uint *status, uint n)
{{
    for (uint i = 0; i < n; i++) {{
        int result = {end}_pipe(p, &data[i]);
        status[i] = PLAIN_STATUS(result);
    }}
}}

kernel void {end}_batch({end}_only pipe {type} p, global {type} *data, global uint *status, uint n)
{{
    reserve_id_t id = reserve_{end}_pipe(p, n);
    bool valid = is_valid_reserve_id(id);
    for (uint i = 0; i < n; i++)
        status[i] = valid ? INDEXED_STATUS({end}_pipe(p, id, i, &data[i])) : REFUSED;
    if (valid)
        commit_{end}_pipe(p, id);
}}

kernel void {end}_work_group({end}_only pipe {type} p, global {type} *data, global uint *status,
                             uint n)
{{
    reserve_id_t id = work_group_reserve_{end}_pipe(p, n);
    bool valid = is_valid_reserve_id(id);
    for (uint i = get_local_id(0); i < n; i += get_local_size(0))
        status[i] = valid ? INDEXED_STATUS({end}_pipe(p, id, i, &data[i])) : REFUSED;
    if (valid)
        work_group_commit_{end}_pipe(p, id);
}}

kernel void {end}_end_counts({end}_only pipe {type} p, global uint *answer)
{{
    answer[0] = get_pipe_num_packets(p);
    answer[1] = get_pipe_max_packets(p);
}}
"""


@cache
def _source(packet: Element) -> Source:
    kernels = (_KERNELS.format(end=end, type=packet.c_name) for end in ENDS)
    return Source(preamble([packet]) + "".join(kernels), needs=packet.needs)


class Serial:
    """Checked operations on one pipe. Nothing contends, so every refusal is final."""

    def __init__(self, t: Fixture, pipe: Pipe, packet: Element = UINT) -> None:
        self._t = t
        self._pipe = pipe
        self._packet = packet
        self.queue: Queue = t.queue

    def switch_to(self, queue: Queue) -> None:
        self.queue.finish()
        self.queue = queue

    def write(self, data: Bytes, way: str = "plain", *, refused: bool = False) -> None:
        self._move("write", way, data, refused)

    def read(self, expected: Bytes, way: str = "plain", *, refused: bool = False) -> None:
        self._move("read", way, expected, refused)

    def drain(self, expected: Bytes, run: int) -> None:
        """Reads everything, and expects unbroken runs of `run` packets, the runs in any order."""
        self._move("read", "plain", expected, False, run)

    def _move(self, end: str, way: str, data: Bytes, refused: bool, run: int = 0) -> None:
        t, count = self._t, len(data) // self._packet.size
        kernel = t.kernel(_source(self._packet), f"{end}_{way}")
        items = t.group_size(kernel, dividing=8) if way == "work_group" else 1
        pending = uints([PENDING] * count)
        packets = t.buffer(MemFlags.COPY_HOST_PTR, holding=data if end == "write" else ~data)
        statuses = t.buffer(MemFlags.COPY_HOST_PTR, holding=pending)

        self.queue.launch(kernel, [self._pipe, packets, statuses, count], items, local=items)

        got = t.read(statuses, ~pending, queue=self.queue)
        t.expect_count(got, WRONG, 0, f"{end}s with a result that is not allowed")
        t.expect_count(got, DONE, 0 if refused else count, f"{end}s that succeeded")
        t.expect_count(got, REFUSED, count if refused else 0, f"{end}s that were refused")
        if end == "write" or refused:
            return
        arrived = t.read(packets, data, queue=self.queue)
        t.expect_packets(arrived, data, self._packet)
        if run:
            whole = Element("run", "run", run * self._packet.size)
            t.expect_packets(arrived, data, whole, f"the order, taking {run} packets as one")
        else:
            t.expect_equal(arrived, data, "the order of the packets")

    def expect_counts(self, stored: int, capacity: int) -> None:
        """Both ends report these, while no kernel is changing the pipe."""
        t, expected = self._t, uints([stored, capacity])
        for end in ENDS:
            answer = t.buffer(MemFlags.COPY_HOST_PTR, unlike=expected)
            kernel = t.kernel(_source(self._packet), f"{end}_end_counts")
            self.queue.launch(kernel, [self._pipe, answer], 1)
            got = t.read(answer, expected, queue=self.queue)
            t.expect_numbers(got, [stored, capacity], f"the count and maximum at the {end} end")
