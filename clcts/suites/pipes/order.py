"""The orders that the specification does promise, seen by draining with one work-item."""

from clcts.harness import (
    UINT,
    Buffer,
    Bytes,
    Fixture,
    Kernel,
    MemFlags,
    Pipe,
    Source,
    axes,
    repeated,
    uints,
)

from . import PIPES, suite
from .ends import DONE, PENDING, PRELUDE, End
from .forms import WORK_GROUP, Kernels, need_sub_groups
from .serial import WAYS, Serial

RUN = 7
ROUNDS = 3

KERNELS = Source(
    PRELUDE
    + f"""
#define RUN {RUN}
#define ROUNDS {ROUNDS}
#define WRITER(name) \\
    kernel void name(write_only pipe uint p, global uint *data, global uint *status)

uint write_run(write_only pipe uint p, global uint *data)
{{
    reserve_id_t id = reserve_write_pipe(p, RUN);
    if (!is_valid_reserve_id(id))
        return REFUSED;
    int result = 0;
    for (uint k = 0; k < RUN; k++)
        result |= write_pipe(p, id, k, &data[k]);
    commit_write_pipe(p, id);
    return INDEXED_STATUS(result);
}}

WRITER(run_each)
{{
    size_t i = get_global_id(0);
    if (WAITING(status[i]))
        status[i] = write_run(p, &data[i * RUN]);
}}

WRITER(item_in_turn)
{{
    for (uint round = 0; round < ROUNDS; round++)
        status[round] = write_run(p, &data[round * RUN]);
}}

WRITER(barrier_in_turn)
{{
    for (uint turn = 0; turn < get_local_size(0); turn++) {{
        if (get_local_id(0) == get_local_size(0) - 1 - turn)
            status[turn] = write_run(p, &data[turn * RUN]);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }}
}}

WRITER(work_group_in_turn)
{{
    for (uint round = 0; round < ROUNDS; round++) {{
        size_t i = round * get_local_size(0) + get_local_id(0);
        reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));
        status[i] = REFUSED;
        if (is_valid_reserve_id(id)) {{
            status[i] = INDEXED_STATUS(write_pipe(p, id, get_local_id(0), &data[i]));
            work_group_commit_write_pipe(p, id);
        }}
    }}
}}

/* Backwards and twice: first with the wrong packets, then with the right ones. */
WRITER(write_revisiting)
{{
    reserve_id_t id = reserve_write_pipe(p, RUN);
    if (!is_valid_reserve_id(id))
        return;
    for (int k = RUN - 1; k >= 0; k--) {{
        uint wrong = ~data[k];
        status[k] = INDEXED_STATUS(write_pipe(p, id, k, &wrong));
    }}
    for (uint k = 0; k < RUN; k++)
        status[k * 3 % RUN] |= INDEXED_STATUS(write_pipe(p, id, k * 3 % RUN, &data[k * 3 % RUN]));
    commit_write_pipe(p, id);
}}

/* The pipe has no qualifier, and reaches a function. */
int take(pipe uint p, reserve_id_t id, uint slot, uint *packet)
{{
    return read_pipe(p, id, slot, packet);
}}

kernel void read_revisiting(pipe uint p, global uint *data, global uint *status)
{{
    reserve_id_t id = reserve_read_pipe(p, RUN);
    if (!is_valid_reserve_id(id))
        return;
    local uint staged;
    for (int k = RUN - 1; k >= 0; k--) {{
        status[k] = INDEXED_STATUS(take(p, id, k, &staged));
        data[k] = staged;
    }}
    for (uint k = 0; k < RUN; k++) {{
        uint slot = k * 3 % RUN, packet;
        status[RUN + slot] = INDEXED_STATUS(take(p, id, slot, &packet));
        data[RUN + slot] = packet;
    }}
    commit_read_pipe(p, id);
}}
"""
)

NULL_ID = Source("""
kernel void null_is_valid(global uint *answer)
{
    answer[0] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
}
""")

FIRST_SUB_GROUP = Source(
    PRELUDE
    + f"""
kernel void sub_group_in_turn(write_only pipe uint p, global uint *data, global uint *status,
                              global uint *size)
{{
    if (get_sub_group_id() != 0)
        return;
    if (get_sub_group_local_id() == 0)
        *size = get_sub_group_size();
    for (uint round = 0; round < {ROUNDS}; round++) {{
        size_t i = round * get_sub_group_size() + get_sub_group_local_id();
        reserve_id_t id = sub_group_reserve_write_pipe(p, get_sub_group_size());
        status[i] = REFUSED;
        if (is_valid_reserve_id(id)) {{
            status[i] = INDEXED_STATUS(write_pipe(p, id, get_sub_group_local_id(), &data[i]));
            sub_group_commit_write_pipe(p, id);
        }}
    }}
}}
""",
    needs=("subgroups",),
)


def _one_group(
    t: Fixture, kernel: Kernel, pipe: Pipe, packets: Buffer, items: int, successes: int
) -> None:
    pending = uints([PENDING] * successes)
    statuses = t.buffer(MemFlags.COPY_HOST_PTR, holding=pending)
    t.queue.launch(kernel, [pipe, packets, statuses], items, local=items)
    t.expect_count(t.read(statuses, ~pending), DONE, successes, "transfers that succeeded")


def _pipe_and_data(t: Fixture, count: int) -> tuple[Pipe, Bytes]:
    return t.pipe(UINT.size, count), t.random(count, UINT)


@suite.test(cases=axes(write=WAYS, read=WAYS), needs=PIPES, family="pipes of one int")
def test_pipe_first_in_first_out(t: Fixture, write: str, read: str) -> None:
    """Packets come out in the order that they went in, across several kernels."""
    made, data = _pipe_and_data(t, 1000)
    pipe = Serial(t, made)
    for part in data[:4], data[4:1204], data[1204:]:
        pipe.write(part, write)
    for part in data[:2000], data[2000:2004], data[2004:]:
        pipe.read(part, read)


@suite.test(cases=axes(by=("item", "work_group")), needs=PIPES)
def test_pipe_reservation_is_unbroken(t: Fixture, by: str) -> None:
    """Each of many reservations is one run of packets in index order."""
    pipe, data = _pipe_and_data(t, RUN * t.elements)
    if by == "item":
        kernel, packets = t.kernel(KERNELS, "run_each"), t.buffer(holding=data)
        writer, run = End(t, kernel, [pipe], packets, t.elements, together=1), RUN
    else:
        writer = Kernels(t, WORK_GROUP, UINT, forms=(WORK_GROUP,), most_local=64).writer(pipe, data)
        run = writer.together
    writer.start()
    writer.expect(writer.items, "write")
    Serial(t, pipe).drain(data, run)


@suite.test(cases=axes(by=("item", "barrier", "work_group")), needs=PIPES)
def test_pipe_reservations_keep_order(t: Fixture, by: str) -> None:
    """Reservations keep program order in an item or a work-group, and across a barrier."""
    kernel = t.kernel(KERNELS, f"{by}_in_turn")
    items = 1 if by == "item" else t.group_size(kernel, dividing=32)
    successes = items if by == "barrier" else items * ROUNDS
    pipe, data = _pipe_and_data(t, successes * (1 if by == "work_group" else RUN))
    _one_group(t, kernel, pipe, t.buffer(holding=data), items, successes)
    Serial(t, pipe).read(data)


@suite.test(needs=(*PIPES, "subgroups"))
def test_pipe_subgroup_reservations_keep_order(t: Fixture) -> None:
    """One sub-group's reservations keep program order, each in index order."""
    need_sub_groups(t)
    kernel = t.kernel(FIRST_SUB_GROUP, "sub_group_in_turn")
    items = t.group_size(kernel, dividing=64)
    pipe, data = _pipe_and_data(t, ROUNDS * items)
    pending = uints([PENDING] * ROUNDS * items)
    statuses, size = t.buffer(holding=pending), t.buffer(holding=uints(0))

    t.queue.launch(kernel, [pipe, t.buffer(holding=data), statuses, size], items, local=items)

    lanes = min(max(int(t.read(size, ~uints(0)).data.view("u4")[0]), 1), items)
    t.expect_count(t.read(statuses, ~pending), DONE, ROUNDS * lanes, "writes that succeeded")
    Serial(t, pipe).read(data[: 4 * ROUNDS * lanes])


@suite.test(cases=axes(end=("write", "read")), needs=PIPES)
def test_pipe_slots_in_any_order(t: Fixture, end: str) -> None:
    """Reserved slots may be visited in any order and again, from any address space."""
    pipe, data = _pipe_and_data(t, RUN)
    kernel = t.kernel(KERNELS, f"{end}_revisiting")
    if end == "write":
        _one_group(t, kernel, pipe, t.buffer(holding=data), 1, RUN)
        Serial(t, pipe).read(data)
        return
    Serial(t, pipe).write(data)
    twice = repeated(data, 2 * len(data))
    output = t.buffer(unlike=twice)
    _one_group(t, kernel, pipe, output, 1, 2 * RUN)
    t.expect_contents(output, twice, "the packets, read twice")


@suite.test(needs=PIPES)
def test_pipe_null_reservation(t: Fixture) -> None:
    """CLK_NULL_RESERVE_ID is not a valid reservation."""
    answer = t.buffer(unlike=uints(0))
    t.queue.launch(t.kernel(NULL_ID, "null_is_valid"), [answer], 1)
    t.expect_numbers(t.read(answer, uints(0)), [0], "is_valid_reserve_id(CLK_NULL_RESERVE_ID)")


@suite.test(cases=axes(to=("queue", "device")), needs=PIPES, family="pipes of one int")
def test_pipe_crosses(t: Fixture, to: str) -> None:
    """A pipe's contents carry over to another queue or device once the first has finished."""
    if to == "device":
        t.context = t.two_devices()
        t.need("pipes")
    made, data = _pipe_and_data(t, 300)
    pipe = Serial(t, made)
    other = t.context.new_queue(len(t.context.devices) - 1)
    pipe.write(data[:800])
    pipe.switch_to(other)
    pipe.read(data[:400])
    pipe.write(data[800:])
    pipe.switch_to(t.queue)
    pipe.read(data[400:])
