"""The families of kernels. Each leaves most features out, so that one bug fails few cases."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

# What a kernel can do without, so that a driver's known bug does not strike it at random.
CONSTRUCTS = (
    "barriers",
    "barriers_in_branches",
    "barriers_in_calls",
    "barriers_in_exits",
    "barriers_in_loops",
    "unreached_barriers",
    "exchanges",
    "calls",
    "nested_loops",
    "loops_in_calls",
    "chosen_pointers",
    "run_time_indices",
    "floats_across_barriers",
    "min_and_max",
    "chars",
    "shorts",
    "structure_arguments",
    "structure_copies",
    "structure_parameters",
    "sub_group_functions",
    "sub_group_size",
    "untaken_returns",
    "full_switches",
    "vectors_in_loops",
)
_BARRIERS_IN = {
    "branch": "barriers_in_branches",
    "switch": "barriers_in_branches",
    "label": "barriers_in_branches",
    "loop": "barriers_in_loops",
    "call": "barriers_in_calls",
}
_STATEMENTS = {
    "barrier": {"barriers"},
    "exchange": {"barriers", "exchanges"},
    "unreached": {"unreached_barriers"},
    "call": {"calls"},
}


@dataclass(frozen=True)
class Family:
    """`statements` has the weight of each kind of statement, and `data` the kinds of variable
    beside scalars. A barrier that is reached lies only in the kinds that `barriers_in` names. It is
    `about` some constructs, and has no point without one of those."""

    label: str
    statements: Mapping[str, int]
    data: tuple[str, ...] = ()
    barriers_in: tuple[str, ...] = ()
    expression_depth: int = 2
    about: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    avoided: frozenset[str] = frozenset()

    def without(self, avoided: frozenset[str]) -> "Family":
        if "floats_across_barriers" in avoided and "reals" in self.statements:
            avoided |= {"barriers"}
        return replace(
            self,
            statements={
                k: n
                for k, n in self.statements.items()
                if avoided.isdisjoint(_STATEMENTS.get(k, ()))
            },
            barriers_in=tuple(x for x in self.barriers_in if _BARRIERS_IN[x] not in avoided),
            avoided=avoided,
        )

    @property
    def has_barriers(self) -> bool:
        return "barrier" in self.statements


_PLAIN = {"assign": 8, "branch": 2, "loop": 2}
_JUMPS = {"exit": 4, "label": 1}
_BARRIERS = {"barrier": 3, "exchange": 3}
_REALS = {"assign": 2, "branch": 2, "loop": 2, "reals": 8, "barrier": 1}
_DATA = ("arrays", "structures", "vectors", "pointers")
_NESTS = ("branch", "switch", "loop", "label", "call")

FAMILIES = (
    Family("integers", _PLAIN | {"assign": 24}, expression_depth=3),
    Family("loops", _PLAIN | _JUMPS | {"loop": 4, "call": 1}),
    Family("switches", _PLAIN | {"switch": 4, "exit": 2}),
    Family("private_arrays", _PLAIN, ("arrays",)),
    Family("vectors", _PLAIN | {"call": 2}, ("vectors",)),
    Family("structures", _PLAIN | {"call": 3}, ("structures", "arrays", "vectors")),
    Family("kernel_arguments", _PLAIN | {"call": 1}, ("arguments",)),
    Family("pointers", _PLAIN | {"call": 2}, ("pointers", "structures", "arrays")),
    Family("values_across_barriers", _PLAIN | _BARRIERS, _DATA, about=("barriers",)),
    Family(
        "barriers_in_loops",
        _PLAIN | _BARRIERS | {"loop": 4},
        ("arrays",),
        ("loop",),
        about=("barriers", "barriers_in_loops"),
    ),
    Family(
        "barriers_in_branches",
        _PLAIN | _BARRIERS | {"branch": 4, "switch": 1, "loop": 1},
        barriers_in=("branch", "switch"),
        about=("barriers", "barriers_in_branches"),
    ),
    Family(
        "barriers_in_functions",
        _PLAIN | _BARRIERS | {"call": 4},
        _DATA,
        ("call",),
        about=("barriers", "barriers_in_calls", "calls"),
    ),
    Family(
        "barriers_and_exits",
        _PLAIN | _BARRIERS | _JUMPS | {"loop": 3, "call": 1},
        (),
        _NESTS,
        about=("barriers", "barriers_in_branches"),
    ),
    Family(
        "unreached_barriers",
        _PLAIN | {"loop": 5, "unreached": 4, "exit": 1, "call": 1},
        about=("unreached_barriers",),
    ),
    Family("idioms", _PLAIN | {"assign": 16}, ("idioms",)),
    Family("floats", _REALS, ("floats",), ("loop",)),
    Family("doubles", _REALS, ("doubles",), ("loop",), needs=("fp64",)),
    Family("atomics", _PLAIN | _JUMPS | {"tally": 8, "switch": 1}, ("tallies",)),
    Family(
        "sub_groups",
        _PLAIN | {"collective": 8},
        ("tallies",),
        about=("sub_group_functions",),
        needs=("subgroups",),
    ),
    Family("everything", _PLAIN | _BARRIERS | _JUMPS | {"switch": 1, "call": 2}, _DATA, _NESTS),
)
