"""Every small nest of branches, loops and switches, with each way out and with barriers.

Where a random kernel has many statements and may need shrinking, each of these has only a few.
"""

from dataclasses import dataclass
from functools import cache

from clcts.harness import Fixture, KernelSet

from . import BUILDS, suite
from . import expressions as e
from .body import stirred
from .datatypes import GLOBAL, LOCAL, READ_ONLY, UINT, Pointer
from .expressions import Expression
from .families import CONSTRUCTS
from .machine import Grid
from .program import Program
from .random_kernels import check_launch, draw_launch
from .statements import (
    Assign,
    Barrier,
    Block,
    Declare,
    Function,
    If,
    Jump,
    Labelled,
    Loop,
    Statement,
    Switch,
)

NAME = "$name"
# A group for each outcome of the three uniform decisions.
GRID = Grid((19,), (64,))
EXITS = ("none", "leave_inner", "leave_outer", "return", "untaken_return")
BARRIERS = ("none", "around", "within")


@dataclass(frozen=True)
class Level:
    """A statement that holds others. It `is_uniform` if a whole group decides alike in it."""

    kind: str
    is_uniform: bool

    @property
    def label(self) -> str:
        return f"{'uniform' if self.is_uniform else 'divergent'}_{self.kind}"


LEVELS = [Level(kind, x) for kind in ("if", "loop", "switch") for x in (True, False)]


def _number(value: int) -> Expression:
    return e.constant(value, UINT)


class _Writer:
    """Writes one shape. Each piece of work changes `x`, and stores it in a row of its own."""

    def __init__(self) -> None:
        self.declarations: list[Declare] = []
        self.rows = 0
        self.given = e.variable(Pointer(UINT, READ_ONLY), "in")
        self.out = e.variable(Pointer(UINT, GLOBAL), "out")
        self.me = self._declared("me", e.work_item("get_local_id", 0))
        self.item = self._declared("item", e.work_item("get_global_id", 0))
        self.items = self._declared("items", e.work_item("get_global_size", 0))
        self.group = self._declared("group", e.work_item("get_group_id", 0))
        # The compiler cannot tell that this is 0 for every item.
        self.zero = self._declared("zero", e.element(self.given, self.item))
        own = e.element(self.given, e.binary("+", self.items, self.item))
        self.x, self.own = self._declared("x", own), self._declared("own", own)

    def _declared(self, name: str, source: Expression) -> e.Place:
        self.declarations.append(Declare(variable := e.variable(UINT, name), source))
        return variable

    def work(self) -> Block:
        cell = e.binary("+", e.binary("*", _number(self.rows), self.items), self.item)
        self.rows += 1
        return stirred(self.x, _number(self.rows)), Assign(e.element(self.out, cell), self.x)

    def decider(self, is_uniform: bool, depth: int) -> Expression:
        """From 0 to 3. At the outer level it is an id, of which a compiler knows most."""
        varying = self.own if depth else self.me
        source = self.group if is_uniform else varying
        return e.binary("&", e.shift(">>", source, _number(2 * depth)), _number(3))

    def around(self, level: Level, depth: int, inside: Block) -> Statement:
        decider = self.decider(level.is_uniform, depth)
        if level.kind == "if":
            subject = decider if level.is_uniform or depth else self.me
            return If(e.compare("<", subject, _number(3)), blocks=(inside, ()))
        if level.kind == "loop":
            return Loop("for", self._declared(f"i{depth}", _number(0)), decider, blocks=(inside,))
        # It has each case and no default, which the optimiser can prove to be unreachable.
        leave = Jump("break;", f"after_s{depth}")
        arms = [(*block, leave) for block in (self.work(), inside, self.work(), self.work())]
        return Switch(f"s{depth}", decider, (0, 1, 2, 3), blocks=tuple(arms))

    def leaving(self, way: str, is_uniform: bool, outer: Level, inner: Level) -> Block:
        if way == "none":
            return ()
        if way == "untaken_return":
            # Only an item that does not get here would make the store.
            nobody = e.compare("==", self.me, e.binary("+", _number(GRID.size), self.zero))
            store = If(e.compare("==", self.me, _number(3)), blocks=(self.work(), ()))
            return If(nobody, blocks=((Jump("return;", NAME),), ())), store
        if way == "return":
            jump = Jump("return;", NAME)
        elif way == "leave_inner" and inner.kind != "if":
            jump = Jump("break;", "after_i1" if inner.kind == "loop" else "after_s1")
        elif way == "leave_outer" and outer.kind == "loop" and inner.kind != "loop":
            jump = Jump("continue;", "next_i0")
        else:
            label = "past1" if way == "leave_inner" else "past0"
            jump = Jump(f"goto {label};", label)
        taken = e.compare("<", self.decider(is_uniform, 2), _number(2))
        return (If(taken, blocks=((jump,), ())),)


@cache
def shape(outer: Level, inner: Level, exit: str, barriers: str) -> tuple[Program, set[str]]:
    """With the constructs that it has. A barrier stands only where all of a group or none of it
    comes, so an exit before one is uniform if it can be."""
    w, constructs = _Writer(), set[str]()
    in_outer = barriers == "within" and outer.is_uniform
    in_inner = in_outer and inner.is_uniform
    is_uniform = barriers != "none" and outer.is_uniform and inner.is_uniform
    parts = exit not in ("none", "untaken_return") and not is_uniform
    in_outer &= not (parts and exit in ("leave_outer", "return"))
    at_end = barriers != "none" and not (parts and exit == "return")

    def barrier(is_there: bool, *levels: Level) -> Block:
        if not is_there:
            return ()
        places = ("loops" if level.kind == "loop" else "branches" for level in levels)
        constructs.update(["barriers", *(f"barriers_in_{place}" for place in places)])
        if is_uniform and exit not in ("none", "untaken_return"):
            constructs.add("barriers_in_branches")
        return (Barrier((LOCAL,)),)

    def labelled(depth: int, statement: Statement) -> Statement:
        is_target = any(f"past{depth};" in line for line in statement.lines())
        return Labelled(f"past{depth}", blocks=((statement,),)) if is_target else statement

    innermost = (
        *w.work(),
        *barrier(in_inner, outer, inner),
        *w.leaving(exit, is_uniform, outer, inner),
        *w.work(),
    )
    middle = labelled(1, w.around(inner, 1, innermost)), *barrier(in_outer, outer), *w.work()
    nest = labelled(0, w.around(outer, 0, middle))
    body = *barrier(barriers != "none"), nest, *barrier(at_end), *w.work()
    parameters = w.given, w.out, e.variable(Pointer(UINT, LOCAL), "room")
    kernel = Function(NAME, parameters, tuple(w.declarations), body, is_kernel=True)
    if inner.kind == "loop":
        constructs.add("nested_loops")
    if barriers != "none" and exit == "untaken_return":
        constructs.add("untaken_returns")
    if barriers != "none" and "switch" in (outer.kind, inner.kind):
        constructs.add("full_switches")
    return Program((), (kernel,), UINT, 2, w.rows), constructs


def _register(outer: Level) -> None:
    kernels = KernelSet(
        lambda **case: shape(outer, **case)[0].source(),
        options=BUILDS["optimised"],
        per_build=len(EXITS) * len(BARRIERS),
        inner=LEVELS,
        exit=EXITS,
        barriers=BARRIERS,
    )

    @suite.test(
        name=f"test_shape_{outer.label}", cases=kernels.axes, effort=30, constructs=CONSTRUCTS
    )
    def _nest(t: Fixture, inner: Level, exit: str, barriers: str) -> None:
        """Two nested statements do what the interpreter works out, and store nothing else."""
        program, constructs = shape(outer, inner, exit, barriers)
        if gone := t.avoided & constructs:
            t.skip(f"it has {min(gone)}, which a known bug or --avoid leaves out")
        kernel = t.kernel(*kernels[inner, exit, barriers])
        check_launch(t, program, kernel, draw_launch(t.rng, program, GRID))


for _outer in LEVELS:
    _register(_outer)
