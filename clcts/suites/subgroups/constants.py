"""Operands that a compiler knows to be constant or uniform, for which it has other code."""

from collections.abc import Callable

import numpy as np

from clcts.harness import UINT, Array, Fixture, axes, exactly
from clcts.models.subgroups.functions import KINDS
from clcts.models.subgroups.layout import SHAPES, statements, survey

from . import suite
from .collectives import need_extension

LITERALS = 0, 1, 2, 3, 4, 8, 16
# Each function's extension, and the lane whose value a lane gets, given the largest size.
MOVES: dict[str, tuple[str, Callable[[Array, int, int], Array]]] = {
    "broadcast": ("", lambda lane, k, widest: lane * 0 + k),
    "shuffle": ("shuffle", lambda lane, k, widest: lane * 0 + k),
    "shuffle_xor": ("shuffle", lambda lane, k, widest: lane ^ k),
    "shuffle_up": ("shuffle_relative", lambda lane, k, widest: lane - k),
    "shuffle_down": ("shuffle_relative", lambda lane, k, widest: lane + k),
    "rotate": ("rotate", lambda lane, k, widest: (lane + k) % widest),
}
MOVERS = statements(
    lambda function: [f"x = sub_group_{function}(x, {k});" for k in LITERALS],
    apart=["function"],
    most=1,
    function=list(MOVES),
)


@suite.test(cases=axes(function=list(MOVES)), effort=50)
def test_constant_lane(t: Fixture, function: str) -> None:
    """A lane, mask or distance may be a literal."""
    extension, lanes = MOVES[function]
    need_extension(t, extension)
    layout = survey(t, SHAPES["64"], MOVERS, function)
    x = t.array(UINT, len(layout.teams))
    for nth, k in enumerate(LITERALS):
        if k < layout.teams.sizes.min():
            source = layout.teams.at(lanes(layout.teams.lane, k, layout.widest))
            layout.expect(t, x, x, exactly(x[source], source < 0), f"{function} by {k}", nth)


OPERATIONS = "add", "mul", "min", "max", "and", "or", "xor"
UNIFORM = statements(
    lambda operation: [f"x = sub_group_non_uniform_{kind}_{operation}(*all_k);" for kind in KINDS],
    apart=["operation"],
    diverges=True,
    operation=OPERATIONS,
)


@suite.test(cases=axes(operation=OPERATIONS), effort=20)
def test_uniform_operand(t: Fixture, operation: str) -> None:
    """An operand that is the same for all counts once for each active work-item."""
    need_extension(t, "non_uniform_arithmetic")
    layout = survey(t, SHAPES["101"], UNIFORM, operation).diverging(t)
    teams, x = layout.teams, t.array(UINT, len(layout.teams))
    k = np.full_like(x, x[0] | 1)
    for nth, kind in enumerate(KINDS):
        model = np.where(teams.active, teams.combined(operation, kind, k), x)
        layout.expect(t, x, k, exactly(model), f"the {kind}", nth)
