"""The two pipe tests of the withdrawn OpenCL C++ suite, in OpenCL C and in SPIR-V."""

from collections.abc import Callable, Collection
from functools import cache

from clcts.harness import UINT, Element, Fixture, Kernel, MemFlags, Source, axes, repeated, uints

from . import PIPES, suite
from .ends import PRELUDE, End
from .forms import ENDS, need_sub_groups
from .spirv import pipe_module

MODES = ("plain", "pairs", "work_group", "sub_group")
# Capacity and count; `n` stands for --elements, made even.
SIZES = {
    **{
        f"{count}_of_{capacity}": (capacity, count)
        for capacity, count in (
            (2, 2),
            (10, 8),
            (256, 254),
            (12345, 12344),
            (65536, 65536),
            (65541, 65536),
            (262144, 262144),
        )
    },
    "n": (0, 0),
}
CASES = axes(mode=MODES, size=SIZES)

_KERNEL = """
kernel void {end}_{mode}({end}_only pipe uint p, global uint *data, global uint *status,
                         global uint *maximum)
{{
    size_t i = get_global_id(0);
    maximum[i] = get_pipe_max_packets(p);
    if ({resting}!WAITING(status[i]))
        return;
{body}}}
"""
_BODIES = {
    "plain": """\
    int result = {end}_pipe(p, &data[i]);
    status[i] = PLAIN_STATUS(result);
""",
    "pairs": """\
    uint outcome = REFUSED;
    reserve_id_t id = reserve_{end}_pipe(p, 2);
    if (is_valid_reserve_id(id)) {{
        int first = {end}_pipe(p, id, SLOT(0, 2), &data[i]);
        outcome = INDEXED_STATUS(first | {end}_pipe(p, id, SLOT(1, 2), &data[i + 1]));
        commit_{end}_pipe(p, id);
    }}
    status[i] = status[i + 1] = outcome;
""",
    "group": """\
    uint outcome = REFUSED;
    reserve_id_t id = {mode}_reserve_{end}_pipe(p, {size});
    if (is_valid_reserve_id(id)) {{
        outcome = INDEXED_STATUS({end}_pipe(p, id, SLOT({lane}, {size}), &data[i]));
        {mode}_commit_{end}_pipe(p, id);
    }}
    status[i] = outcome;
""",
}
_GROUPS = {
    "work_group": {"size": "get_local_size(0)", "lane": "get_local_id(0)"},
    "sub_group": {"size": "get_sub_group_size()", "lane": "get_sub_group_local_id()"},
}
_SLOTS = {"write": "(k)", "read": "((n) - 1 - (k))"}


@cache
def _source(*modes: str) -> Source:
    parts = [PRELUDE]
    for end in ENDS:
        parts.append(f"\n#undef SLOT\n#define SLOT(k, n) {_SLOTS[end]}\n")
        for mode in modes:
            body = _BODIES.get(mode, _BODIES["group"])
            body = body.format(end=end, mode=mode, **_GROUPS.get(mode, {}))
            resting = "i % 2 || " if mode == "pairs" else ""
            parts.append(_KERNEL.format(end=end, mode=mode, resting=resting, body=body))
    return Source("".join(parts), needs=("subgroups",) if "sub_group" in modes else ())


def _round_trip(
    t: Fixture,
    mode: str,
    size: tuple[int, int],
    build: Callable[[int], list[Kernel]],
    asking: Collection[str] = ENDS,
) -> None:
    """Readers take their reserved slots in reverse. `build` gives the kernels for a capacity."""
    if mode == "sub_group":
        need_sub_groups(t)
    even = max(t.elements - t.elements % 2, 2)
    capacity, count = size[0] or even, size[1] or even
    pipe, data = t.pipe(UINT.size, capacity, MemFlags.NONE), t.random(count, UINT)
    kernels = build(capacity)
    local = t.group_size(*kernels, dividing=count, most=256)
    run = {"pairs": 2, "work_group": local}.get(mode, 1)
    expected = data.view("u4").reshape(-1, run)[:, ::-1].ravel().view("u1")
    maxima = repeated(uints(capacity), 4 * count)

    buffers = t.buffer(holding=data), t.buffer(unlike=expected)
    for end, kernel, packets in zip(ENDS, kernels, buffers, strict=True):
        seen = t.buffer(unlike=maxima)
        side = End(
            t,
            kernel,
            [pipe],
            packets,
            count,
            local=local if mode in _GROUPS else None,
            together={"plain": 0, "pairs": 2}.get(mode, local),
            extra=[seen],
        )
        side.start()
        side.expect(count, end)
        if end in asking:
            t.expect_contents(seen, maxima, f"the maximum that each item saw at the {end} end")

    got = t.read(buffers[1], expected)
    t.expect_packets(got, data, UINT)
    if run > 1:
        what = f"the order, taking each reservation's {run} packets as one"
        t.expect_packets(got, expected, Element("run", "run", run * UINT.size), what)


@suite.test(cases=CASES, needs=PIPES)
def test_pipes_pipe(t: Fixture, mode: str, size: tuple[int, int]) -> None:
    """Packets pass through a pipe argument singly, in pairs, by work-group and by sub-group."""
    source = _source(mode) if mode == "sub_group" else _source(*MODES[:3])
    _round_trip(t, mode, size, lambda _: [t.kernel(source, f"{end}_{mode}") for end in ENDS])


def _from_spirv(
    t: Fixture, mode: str, storage: int | None, asking: Collection[str], stripped: bool = False
) -> list[Kernel]:
    module = pipe_module(mode, t.device.address_bits, storage, asking, stripped)
    program = t.context.program_from_il(t.host(module))
    return [program.kernel(f"{end}_packets") for end in ENDS]


@suite.test(cases=CASES, needs=(*PIPES, "spirv", "pipe_storage"))
def test_pipes_pipe_storage(t: Fixture, mode: str, size: tuple[int, int]) -> None:
    """The same through a pipe that a SPIR-V module keeps at program scope."""
    _round_trip(t, mode, size, lambda capacity: _from_spirv(t, mode, capacity, ENDS))


@suite.test(cases=axes(mode=MODES, asks=ENDS), needs=(*PIPES, "spirv"))
def test_pipes_pipe_spirv(t: Fixture, mode: str, asks: str) -> None:
    """The SPIR-V of the storage test, with the pipe as an argument. One end asks its maximum."""
    size = SIZES["n" if asks == "write" else "8_of_10"]
    _round_trip(t, mode, size, lambda _: _from_spirv(t, mode, None, [asks]), [asks])


@suite.test(needs=(*PIPES, "spirv"))
def test_pipes_pipe_spirv_both_ask(t: Fixture) -> None:
    """One SPIR-V module asks for the maximum of both a write-only and a read-only pipe."""
    _round_trip(t, "plain", SIZES["8_of_10"], lambda _: _from_spirv(t, "plain", None, ENDS))


@suite.test(needs=(*PIPES, "spirv"))
def test_pipes_pipe_spirv_stripped(t: Fixture) -> None:
    """A work-group reserves as one in a module without OpSource, which is only for debuggers."""
    mode = "work_group"
    _round_trip(t, mode, SIZES["8_of_10"], lambda _: _from_spirv(t, mode, None, (), True), ())
