"""Variables that outlast a kernel: globals at program scope, and static ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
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

    def draw(self, t: Fixture, element: Element) -> Array:
        return t.array(element, len(PLACES), (0, self.limit) if self.limit else None)


_WORDS = "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"
KINDS = [
    *(Kind(s.label, tuple(map(s.vector, ALL_WIDTHS)), needs=s.needs) for s in ALL_SCALARS),
    Kind("bool", (UINT,), "bool", 2),
    *(Kind(name, (UINT,), name, 2**31) for name in _WORDS),
    *(Kind(f"atomic_{s.label}", (s,), f"atomic_{s.label}") for s in (INT, UINT, FLOAT)),
    *(
        Kind(f"atomic_{s.label}", (s,), f"atomic_{s.label}", needs=("atomics_64", *s.needs))
        for s in (LONG, ULONG, DOUBLE)
    ),
    *(
        Kind(f"atomic_{name}", (UINT,), f"atomic_{name}", 2**31, ("address_atomics",))
        for name in _WORDS
    ),
]
PLACES = "plain{n}", "qualified{n}", "array{n}[0]", "*pointer{n}", "*inner{n}()"
_VARIABLES = """
{type} plain{n}{0};
static global {type} qualified{n}{1};
{type} array{n}[2]{2};
volatile global {type} *global pointer{n} = &array{n}[1];
global {type} *inner{n}(void) {{ static global {type} kept{3}; return &kept; }}
"""
_RELAXED = "memory_order_relaxed, memory_scope_work_group"


def _program(kind: Kind, initial: list[Array] | None) -> str:
    """`get` and `put` have a buffer for each of the kind's types."""
    is_atomic = kind.label.startswith("atomic")
    load = f"atomic_load_explicit(&{{}}, {_RELAXED})" if is_atomic else "{}"
    store = f"atomic_store_explicit(&{{}}, {{}}, {_RELAXED})" if is_atomic else "{} = {}"
    text = pragmas(kind.needs)
    gets = puts = ""
    for n, element in enumerate(kind.stored):
        starts = [""] * 4
        if initial:
            rows = initial[n].reshape(len(PLACES), -1)[:, : element.width].tolist()
            a, b, c, d, e = (
                ("ATOMIC_VAR_INIT({})" if is_atomic else "{}").format(element.literal(*row))
                for row in rows
            )
            starts = [f" = {value}" for value in (a, b, f"{{{c}, {d}}}", e)]
            starts[-1] = "" if is_atomic else starts[-1]
        text += _VARIABLES.format(*starts, type=kind.c_name or element.c_name, n=n)
        for k, place in enumerate(PLACES):
            gets += f"    data{n}[{k}] = {load.format(place.format(n=n))};\n"
            puts += f"    {store.format(place.format(n=n), f'data{n}[{k}]')};\n"
    buffers = ", ".join(f"global {x.c_name} *data{n}" for n, x in enumerate(kind.stored))
    bodies = {"get": gets, "put": puts}
    return text + "".join(
        f"kernel void {name}({buffers})\n{{\n{x}}}\n" for name, x in bodies.items()
    )


def _built(t: Fixture, text: str) -> Program:
    """A program of the case's own, so that its variables are as they started."""
    program = t.context.program(text)
    t.context.build(program)
    return program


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
    first, second = ([kind.draw(t, element) for element in kind.stored] for _ in range(2))
    if kind.label.startswith("atomic"):  # ATOMIC_VAR_INIT is for program scope alone
        first[0][-1] = 0
    program = _built(t, _program(kind, first if start == "init" else None))
    get, put = program.kernel("get"), program.kernel("put")

    def expect(values: list[Array], when: str) -> None:
        buffers = [t.buffer(unlike=array) for array in values]
        t.queue.launch(get, buffers, 1)
        for buffer, array, element in zip(buffers, values, kind.stored, strict=True):
            t.expect_contents(
                buffer, array, f"the {element.label} variables {when}", element=element
            )

    expect(first if start == "init" else list(map(np.zeros_like, first)), "at the start")
    t.queue.launch(put, [t.buffer(holding=array) for array in second], 1)
    expect(second, "after a store")


COUNTERS = """
uint outer = 100;
uint bump(uint by) { static uint count = 7; return count += by; }
uint other(uint by) { static uint count; return count += 2 * by; }
kernel void step_on(uint by, global uint *out)
{
    static global uint count[2] = {1, 2};
    for (uint k = 0; k < 2; k++) { static uint turns; out[4] = ++turns; }
    out[0] = bump(by), out[1] = other(by), out[2] = count[1] += by, out[3] = outer -= by;
}
"""


def _counts(total: int, launches: int) -> Array:
    return uints([7 + total, 2 * total, 2 + total, 100 - total, 2 * launches])


@suite.test(Tag.KHRONOS, needs=GLOBALS, effort=100)
def test_progvar_func_scope(t: Fixture) -> None:
    """A static variable is set once, is its function's own, and lasts from launch to launch."""
    kernel, total = _built(t, COUNTERS).kernel("step_on"), 0
    for launch in range(1, 5):
        total += (by := t.rng.randint(1, 1000))
        t.compute(kernel, [by], _counts(total, launch), 1)


def _capacity(t: Fixture) -> None:
    size = min(t.query(t.device_id, Info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE), 2**26, t.room() // 4)
    program = _built(
        t,
        f"""uchar bytes[{size}];
kernel void put(global const uchar *in) {{ bytes[get_global_id(0)] = in[get_global_id(0)]; }}
kernel void get(global uchar *out) {{ out[get_global_id(0)] = bytes[get_global_id(0)]; }}""",
    )
    t.expect_at_least(
        program, Info.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size, argument=t.device_id
    )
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
