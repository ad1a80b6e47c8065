"""Variables that outlast a kernel: globals at program scope, and static ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    UCHAR,
    UINT,
    ULONG,
    Array,
    Element,
    Fixture,
    Info,
    Program,
    Tag,
    axes,
    uints,
)
from clcts.harness.support import pragmas

from . import suite

GLOBALS = ["program_variables"]


@dataclass(frozen=True)
class Kind:
    """A type of variable. It is `stored` so in buffers, and holds values below `limit`."""

    label: str
    stored: tuple[Element, ...]
    c_name: str = ""
    limit: int = 0
    needs: tuple[str, ...] = ()

    def on(self, t: Fixture) -> "Kind":
        """One that is as wide as an address gets 31 bits, unless the device has 64 for it."""
        is_wide = t.device.address_bits == 64 and t.device.has("int64")
        if self.label.removeprefix("atomic_") in _WORDS and not is_wide:
            return replace(self, stored=(UINT,), limit=2**31)
        return self

    def draw(self, t: Fixture, element: Element) -> Array:
        return t.array(element, len(PLACES), (0, self.limit) if self.limit else None)


_WORDS = {"size_t": ULONG, "ptrdiff_t": LONG, "intptr_t": LONG, "uintptr_t": ULONG}
KINDS = [
    *(Kind(s.label, tuple(map(s.vector, ALL_WIDTHS)), needs=s.needs) for s in ALL_SCALARS),
    Kind("bool", (UINT,), "bool", 2),
    *(Kind(name, (s,), name) for name, s in _WORDS.items()),
    *(Kind(f"atomic_{s.label}", (s,), f"atomic_{s.label}") for s in (INT, UINT, FLOAT)),
    *(
        Kind(f"atomic_{s.label}", (s,), f"atomic_{s.label}", needs=("atomics_64", *s.needs))
        for s in (LONG, ULONG, DOUBLE)
    ),
    *(
        Kind(f"atomic_{name}", (s,), f"atomic_{name}", needs=("address_atomics",))
        for name, s in _WORDS.items()
    ),
]
_POINTED_AT = "*(pointer{n} ? pointer{n} : array{n} + 1)"
PLACES = "plain{n}", "qualified{n}", "array{n}[0]", _POINTED_AT, "*inner{n}()"
_VARIABLES = """
{type} plain{n}{0};
static global {type} qualified{n}{1};
{type} array{n}[2]{2};
volatile global {type} *global pointer{n}{3};
global {type} *inner{n}(void) {{ static global {type} kept{4}; return &kept; }}
"""
_RELAXED = "memory_order_relaxed, memory_scope_work_group"


def _program(kind: Kind, initial: list[Array] | None) -> str:
    """`get` and `put` have a buffer for each of the kind's types. `get` also tells which pointers
    are null, and `put` first aims them at an element of the arrays."""
    is_atomic = kind.label.startswith("atomic")
    load = f"atomic_load_explicit(&{{}}, {_RELAXED})" if is_atomic else "{}"
    store = f"atomic_store_explicit(&{{}}, {{}}, {_RELAXED})" if is_atomic else "{} = {}"
    text = pragmas(kind.needs)
    gets = puts = ""
    for n, element in enumerate(kind.stored):
        starts = [""] * 5
        if initial:
            rows = initial[n].reshape(len(PLACES), -1)[:, : element.width].tolist()
            a, b, c, d, e = (
                ("ATOMIC_VAR_INIT({})" if is_atomic else "{}").format(element.literal(*row))
                for row in rows
            )
            starts = [f" = {value}" for value in (a, b, f"{{{c}, {d}}}", f"&array{n}[1]", e)]
            starts[-1] = "" if is_atomic else starts[-1]
        text += _VARIABLES.format(*starts, type=kind.c_name or element.c_name, n=n)
        gets += f"    nulls[{n}] = !pointer{n};\n"
        puts += f"    pointer{n} = array{n} + aim;\n"
        for k, place in enumerate(PLACES):
            gets += f"    data{n}[{k}] = {load.format(place.format(n=n))};\n"
            puts += f"    {store.format(place.format(n=n), f'data{n}[{k}]')};\n"
    buffers = ", ".join(f"global {x.c_name} *data{n}" for n, x in enumerate(kind.stored))
    bodies = {f"get({buffers}, global uint *nulls)": gets, f"put({buffers}, uint aim)": puts}
    return text + "".join(f"kernel void {head}\n{{\n{x}}}\n" for head, x in bodies.items())


def _built(t: Fixture, text: str) -> Program:
    """A program of the case's own, so that its variables are as they started."""
    program = t.context.program(text)
    t.context.build(program)
    return program


def _expect_storage(t: Fixture, program: Program, least: int) -> None:
    name = Info.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
    t.expect_at_least(program, name, least, argument=t.device_id)


@suite.test(
    Tag.KHRONOS,
    each=("init", "uninit"),
    cases=axes(kind=KINDS),
    needs=GLOBALS,
    effort=100,
    family="progvar_{}",
)
def test_progvar_prog_scope(t: Fixture, start: str, kind: Kind) -> None:
    """A global variable starts with its initialiser or zero, and keeps what a kernel stores."""
    kind = kind.on(t)
    first, second, third = ([kind.draw(t, element) for element in kind.stored] for _ in range(3))
    if kind.label.startswith("atomic"):  # ATOMIC_VAR_INIT is for program scope alone
        first[0][-1] = 0
    program = _built(t, _program(kind, first if start == "init" else None))
    get, put = program.kernel("get"), program.kernel("put")

    def expect(values: list[Array], when: str, is_null: bool = False) -> None:
        buffers = [t.buffer(unlike=array) for array in values]
        nulls = uints([is_null] * len(values))
        t.compute(get, buffers, nulls, 1, f"whether the pointers are null {when}")
        for buffer, array, element in zip(buffers, values, kind.stored, strict=True):
            t.expect_contents(
                buffer, array, f"the {element.label} variables {when}", element=element
            )

    initial = first if start == "init" else list(map(np.zeros_like, first))
    expect(initial, "at the start", is_null=start == "uninit")
    t.queue.launch(put, [*(t.buffer(holding=array) for array in second), 1], 1)
    expect(second, "after a store")
    t.queue.launch(put, [*(t.buffer(holding=array) for array in third), 0], 1)
    expect([array[[0, 1, 3, 3, 4]] for array in third], "after a store to the arrays' starts")
    size = 1 if kind.label == "bool" else sum(element.size for element in kind.stored)
    _expect_storage(t, program, len(PLACES) * size + len(kind.stored) * t.device.address_bits // 8)


COUNTERS = """
uint outer = 100;
uint bump(uint by) { static uint count = 7; return count += by; }
uint other(uint by) { static uint count; return count += 2 * by; }
kernel void step_on(uint by, global uint *out)
{
    static global uint count[2] = {1, 2};
    static struct { char step; int16 lanes; } wide = {3, (int16)((int8)(1), (int8)(50))};
    out[5] = wide.lanes.sf += wide.step;
    for (uint k = 0; k < 2; k++) { static uint turns; out[4] = ++turns; }
    out[0] = bump(by), out[1] = other(by), out[2] = count[1] += by, out[3] = outer -= by;
}
"""


def _counts(total: int, launches: int) -> Array:
    return uints([7 + total, 2 * total, 2 + total, 100 - total, 2 * launches, 50 + 3 * launches])


@suite.test(Tag.KHRONOS, needs=GLOBALS, effort=100)
def test_progvar_func_scope(t: Fixture) -> None:
    """A static variable is set once, is its function's own, and lasts from launch to launch."""
    program = _built(t, COUNTERS)
    kernel, total = program.kernel("step_on"), 0
    for launch in range(1, 5):
        total += (by := t.rng.randint(1, 1000))
        t.compute(kernel, [by], _counts(total, launch), 1)
    _expect_storage(t, program, _counts(0, 0).nbytes)


def _capacity(t: Fixture) -> None:
    size = min(t.query(t.device_id, Info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE), 2**26, t.room() // 4)
    program = _built(
        t,
        f"""uchar bytes[{size}];
kernel void put(global const uchar *in) {{ bytes[get_global_id(0)] = in[get_global_id(0)]; }}
kernel void get(global uchar *out) {{ out[get_global_id(0)] = bytes[get_global_id(0)]; }}""",
    )
    _expect_storage(t, program, size)
    data = t.random(size)
    t.queue.launch(program.kernel("put"), [t.buffer(holding=data)], size)
    t.compute(program.kernel("get"), [], data, size)


_RECORDS = "typedef struct Node { uchar tag; uint words[2]; global struct Node *next; } Node;\n"
_DEFINED = "Node last = {3, {4}}, nodes[] = {{1, {5, 6}, &nodes[1]}, {2, {7, 8}, &last}};\n"
_WALK = """extern Node nodes[];
kernel void walk(uint by, global uint *out)
{
    for (global Node *p = nodes; p; p = p->next)
        *out++ = p->tag + 16 * *p->words + (p->words[1] += by);
}
"""


def _walk(t: Fixture, program: Program) -> None:
    kernel = program.kernel("walk")
    for launch in 1, 2:
        t.compute(kernel, [1000], uints(np.array([87, 122, 67]) + 1000 * launch), 1)
    _expect_storage(t, program, 3 * (UCHAR.size + 2 * UINT.size))


def _linked(t: Fixture) -> None:
    t.need("linker")
    programs = [t.context.program(_RECORDS + text) for text in (_WALK, _DEFINED)]
    for program in programs:
        program.compile(t.context.devices, f"-cl-std={t.device.language}")
    _walk(t, t.context.link(programs))


def _two_programs(t: Fixture) -> None:
    for program in [_built(t, _RECORDS + _DEFINED + _WALK) for _ in range(2)]:
        _walk(t, program)


def _from_binary(t: Fixture) -> None:
    first = _built(t, _RECORDS + _DEFINED + _WALK)
    _walk(t, first)
    second = t.context.program_from_binary(first.binary())
    second.build(t.context.devices, "")
    _walk(t, second)


def _new_kernels(t: Fixture) -> None:
    program = _built(t, COUNTERS)
    for launch in 1, 2, 3:
        kernel = program.kernel("step_on")
        t.compute(kernel, [5], _counts(5 * launch, launch), 1)
        kernel.release()


@suite.test(
    Tag.KHRONOS,
    cases=axes(
        use={
            "capacity": _capacity,
            "structures": lambda t: _walk(t, _built(t, _RECORDS + _DEFINED + _WALK)),
            "linked": _linked,
        }
    ),
    needs=GLOBALS,
    effort=100,
)
def test_progvar_prog_scope_misc(t: Fixture, use: Callable[[Fixture], None]) -> None:
    """A variable may be as large as the device says, be a structure, or lie in another unit."""
    use(t)


@suite.test(
    cases=axes(
        use={"two_programs": _two_programs, "binary": _from_binary, "new_kernels": _new_kernels}
    ),
    needs=GLOBALS,
    effort=100,
)
def test_progvar_lifetime(t: Fixture, use: Callable[[Fixture], None]) -> None:
    """The variables belong to the program object: not to its kernels, its source or its binary."""
    use(t)
