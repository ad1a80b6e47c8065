"""Children, markers and user events that wait for each other, and the flags that delay a child."""

from collections.abc import Sequence

import numpy as np

from clcts.harness import UINT, Array, Fixture, KernelSet, Tag, axes

from . import suite
from .launch import PRELUDE, SLOW, SLOW_FACTOR, run

# A step changes the parent's cell in a way that shows its place in the order.
_STEPS = """
#define STEP(k) ^{ *cell = slowly(*cell, (k) == 1 ? slow : 1) + x + (k); }
#define STEP_LOCAL(k) ^(local void *a) { share(cell, x + (k), (k) == 1 ? slow : 1, a, a); }
#define STEP_LOCALS(k) ^(local void *a, local void *b) \\
    { share(cell, x + (k), (k) == 1 ? slow : 1, a, b); }
#define FOUR ndrange_1D(4, 4)
void share(global uint *cell, uint by, uint n, local uint *a, local uint *b)
{
    size_t me = get_local_id(0);
    b[me] = by * me;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[me] = by * me + (a != b);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        *cell = slowly(*cell, n) + a[0] + a[1] + a[2] + a[3] - b[0] - b[2] - b[3] - 4 * (a != b);
}
"""


def _child(block: str, waits: str = "", event: str = "", sizes: str = "") -> str:
    """`waits` is a count and a list."""
    event = f"{event} + 0" if event else ""  # some compilers take no array here
    events = f"{waits or '0, NULL'}, {event or 'NULL'}, " if waits or event else ""
    extent, rest = ("FOUR", f", {sizes}") if sizes else ("ONE", "")
    return f"s |= enqueue_kernel(QUEUE, flags, {extent}, {events}{block}{rest});"


def _marker(waits: str, event: str) -> str:
    return f"s |= enqueue_marker(QUEUE, {waits}, {event});"


_GATE = "e[0] = create_user_event();"
_OPEN = "set_user_event_status(e[0], CL_COMPLETE);"
_OPENER = "clk_event_t gate = e[0]; retain_event(gate);"
_OPENS = "^{ set_user_event_status(gate, CL_COMPLETE); release_event(gate); }"


def _held_by_one_of_two(gate: str, by_marker: bool = False) -> list[str]:
    """Step 2 waits for an empty child and for a user event, which is set after step 1. That starts
    late, so a step 2 that is not held has time to run first."""
    other = "e + 1" if gate == "e" else "e"
    return [
        f"clk_event_t gate = *({gate}) = create_user_event(); retain_event(gate);",
        _child("^{}", event=other),
        _marker("2, e", "e + 4") if by_marker else "",
        _child("STEP(2)", "1, e + 4" if by_marker else "2, e"),
        _child("^{ slowly(x, 20 * slow); }", f"1, {other}", "e + 2"),
        _child("STEP(1)", "1, e + 2", "e + 3"),
        _child(_OPENS, "1, e + 3"),
    ]


def _in_groups_of(query: str) -> list[str]:
    """Two work-groups of the size that a query on the block gives. The last item makes the step."""
    return [
        "void (^block)(void) = ^{ if (get_global_id(0) + 1 == get_global_size(0)) "
        "*cell = slowly(*cell, slow) + x + 1; };",
        f"uint size = min({query}(block), get_kernel_work_group_size(block));",
        "size = min(size, widest);",
        "s |= !size || enqueue_kernel(QUEUE, flags, ndrange_1D(2 * size, size), block);",
    ]


# The statements, how many steps they make, and how many events of `e` they leave to release.
PLANS: dict[str, tuple[Sequence[str], int, int]] = {
    "simple": ([_child("STEP(1)")], 1, 0),
    "block_variable": (["void (^block)(void) = STEP(1);", _child("block")], 1, 0),
    "local_argument": ([_child("STEP_LOCAL(1)", sizes="16")], 1, 0),
    "local_arguments": ([_child("STEP_LOCALS(1)", sizes="20, 16 + x % 3 * 100")], 1, 0),
    "wait_list": ([_child("STEP(1)", event="e"), _child("STEP(2)", "1, e")], 2, 1),
    "wait_list_and_locals": (
        [_child("STEP_LOCALS(1)", "", "e", "16, 16"), _child("STEP_LOCAL(2)", "1, e", sizes="16")],
        2,
        1,
    ),
    "largest_group": (_in_groups_of("get_kernel_work_group_size"), 1, 0),
    "preferred_group": (_in_groups_of("get_kernel_preferred_work_group_size_multiple"), 1, 0),
    "chain": (
        [
            _child("STEP(1)", event="e"),
            "for (uint k = 1; k < 4; k++)",
            _child("STEP(k + 1)", "1, e + k - 1", "e + k"),
        ],
        4,
        4,
    ),
    "gate_first": (_held_by_one_of_two("e"), 2, 4),
    "gate_last": (_held_by_one_of_two("e + 1"), 2, 4),
    "marker_with_gate_first": (_held_by_one_of_two("e", by_marker=True), 2, 5),
    "marker_with_gate_last": (_held_by_one_of_two("e + 1", by_marker=True), 2, 5),
    "user_event": ([_GATE, _child("STEP(1)", "1, e"), _OPEN], 1, 1),
    "user_event_set_before": ([_GATE, _OPEN, _child("STEP(1)", "1, e")], 1, 1),
    "user_event_set_by_child": (
        [
            _GATE,
            _OPENER,
            _child("STEP(2)", "1, e"),
            _child("STEP(1)", event="e + 1"),
            _child(_OPENS, "1, e + 1"),
        ],
        2,
        2,
    ),
    "mixed_events": (
        [
            _GATE,
            _child("STEP(1)", event="e + 1"),
            _marker("1, e + 1", "e + 2"),
            _child("STEP(2)", "3, e"),
            _OPEN,
        ],
        2,
        3,
    ),
    "marker_on_child": (
        [_child("STEP(1)", event="e"), _marker("1, e", "e + 1"), _child("STEP(2)", "1, e + 1")],
        2,
        2,
    ),
    "marker_on_user_event": (
        [
            _GATE,
            _OPENER,
            _marker("1, e", "e + 1"),
            _child("STEP(2)", "1, e + 1"),
            _child("STEP(1)", event="e + 2"),
            _child(_OPENS, "1, e + 2"),
        ],
        2,
        3,
    ),
    "marker_on_mixed_events": (
        [
            _GATE,
            _child("STEP(1)", event="e + 1"),
            _marker("2, e", "e + 2"),
            _child("STEP(2)", "1, e + 2"),
            _OPEN,
        ],
        2,
        3,
    ),
    "event_covers_grandchild": (
        [
            _child("^{ enqueue_kernel(QUEUE, NO_WAIT, ONE, STEP(1)); }", event="e"),
            _child("STEP(2)", "1, e"),
        ],
        2,
        1,
    ),
    "retained": (
        [
            _child("STEP(1)", event="e"),
            "retain_event(*e); release_event(*e);",
            _child("STEP(2)", "1, e"),
        ],
        2,
        1,
    ),
    "capture_is_a_copy": (
        [
            _GATE,
            "struct { uint k[3]; } box = {{9, 1, 9}};",
            _child("STEP(box.k[1])", "1, e"),
            "box.k[1] = 5, x = ~x;",
            _OPEN,
        ],
        1,
        1,
    ),
    "valid_events": (
        [
            _GATE,
            _child("STEP(1)", "1, e", "e + 1"),
            "s |= !is_valid_event(e[0]) || !is_valid_event(e[1]);",
            _OPEN,
        ],
        1,
        2,
    ),
}


def _parent(plan: str) -> str:
    statements, _, events = PLANS[plan]
    body = "\n    ".join([*statements, *(f"release_event(e[{n}]);" for n in range(events))])
    return f"""
kernel void $name(global const uint *in, uint slow, uint flag, uint widest,
                  global int *status, global uint *cells)
{{
    kernel_enqueue_flags_t flags = flag == 0 ? NO_WAIT
        : flag == 1 ? CLK_ENQUEUE_FLAGS_WAIT_KERNEL : CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP;
    size_t i = get_global_id(0);
    global uint *cell = cells + i;
    uint x = in[i];
    int s = 0;
    clk_event_t e[5];
    {body}
    status[i] = s;
}}"""


STARTS = {"no_wait": 0, "wait_kernel": 1, "wait_work_group": 2}
PARENTS = KernelSet(_parent, prelude=PRELUDE + _STEPS, plan=list(PLANS))


def stepped(cells: Array, x: Array, steps: int) -> Array:
    for k in range(1, steps + 1):
        cells = cells * (SLOW_FACTOR if k == 1 else 3) + x + k
    return cells


@suite.test(Tag.KHRONOS, cases=axes(plan=list(PLANS), flag=STARTS), effort=20)
def test_enqueue_block(t: Fixture, plan: str, flag: int) -> None:
    """Each child runs once, with the values that it captured, after all that it waits for."""
    t.need_group([4])
    for parents in 1, 9:
        cells, x = t.array(UINT, (2, parents))
        model = stepped(cells, x, PLANS[plan][1])
        run(
            t,
            t.kernel(*PARENTS[plan]),
            [x, SLOW, flag, t.device.max_group_size],
            cells,
            model,
            parents,
        )


FORMS = {
    "simple": "^{ COPY; }",
    "event": "0, NULL, &e, ^{ COPY; }",
    "local": "^(local void *p) { COPY; }, 8",
    "event_local": "0, NULL, &e, ^(local void *p) { COPY; }, 8",
    "nested_local": "^(local void *p) { COPY; }, 8",
}
# Which work-items enqueue, and the cells that their child copies.
FLAGS = {
    "wait_kernel": ("i == 0", "0", "get_global_size(0)"),
    "wait_work_group": ("get_local_id(0) == 0", "i", "get_local_size(0)"),
}


# The flag is used by the kernel that the host enqueued, or by a child with that kernel's range.
_DIRECT = "work_$name(in, slow, status, cells);"
_NESTED = f"""void (^block)(void) = ^{{ {_DIRECT} }};
    ndrange_t range = ndrange_1D(get_global_size(0), get_local_size(0));
    if (get_kernel_work_group_size(block) < get_local_size(0))
        block();
    else if (get_global_id(0) == 0)
        enqueue_kernel(QUEUE, NO_WAIT, range, block);"""


def _flagged(flag: str, form: str) -> str:
    who, first, count = FLAGS[flag]
    return f"""
void work_$name(global const uint *in, uint slow, global int *status, global uint *cells)
{{
    size_t i = get_global_id(0), first = {first}, items = get_global_size(0);
    clk_event_t e;
    status[i] = 0;
    if ({who}) {{
        status[i] = enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_{flag.upper()}, ndrange_1D({count}),
                                   {FORMS[form]});
        {"release_event(e);" if "event" in form else ""}
    }}
    cells[i] = slowly(in[i], slow);
}}
kernel void $name(global const uint *in, uint slow, global int *status, global uint *cells)
{{
    {_NESTED if form.startswith("nested") else _DIRECT}
}}"""


_COPY = "#define COPY cells[items + first + get_global_id(0)] = cells[first + get_global_id(0)]\n"
FLAGGED = KernelSet(_flagged, prelude=PRELUDE + _COPY, flag=list(FLAGS), form=list(FORMS))


@suite.test(Tag.KHRONOS, cases=FLAGGED.axes, effort=20)
def test_enqueue_flags(t: Fixture, flag: str, form: str) -> None:
    """A child sees all that its parent's kernel or work-group wrote, even after the enqueue."""
    kernel = t.kernel(*FLAGGED[flag, form])
    grid = t.grid(kernel, (13,), (12,))
    x = t.array(UINT, len(grid))
    model = np.tile(x * SLOW_FACTOR, 2)
    run(t, kernel, [x, SLOW], ~model, model, len(grid), grid.local[0])
