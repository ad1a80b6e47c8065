"""The families of kernels. Each leaves most features out, so that one bug fails few cases."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """`statements` has the weight of each kind of statement, and `data` the kinds of variable
    beside scalars. A barrier that is reached lies only in the kinds that `barriers_in` names."""

    label: str
    statements: Mapping[str, int]
    data: tuple[str, ...] = ()
    barriers_in: tuple[str, ...] = ()
    expression_depth: int = 2

    @property
    def has_barriers(self) -> bool:
        return "exchange" in self.statements


_PLAIN = {"assign": 8, "branch": 2, "loop": 2}
_JUMPS = {"exit": 4, "label": 1}
_BARRIERS = {"barrier": 3, "exchange": 3}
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
    Family("values_across_barriers", _PLAIN | _BARRIERS, _DATA),
    Family("barriers_in_loops", _PLAIN | _BARRIERS | {"loop": 4}, ("arrays",), ("loop",)),
    Family(
        "barriers_in_branches",
        _PLAIN | _BARRIERS | {"branch": 4, "switch": 1, "loop": 1},
        barriers_in=("branch", "switch"),
    ),
    Family("barriers_in_functions", _PLAIN | _BARRIERS | {"call": 4}, _DATA, ("call",)),
    Family("barriers_and_exits", _PLAIN | _BARRIERS | _JUMPS | {"loop": 3, "call": 1}, (), _NESTS),
    Family("unreached_barriers", _PLAIN | {"loop": 5, "unreached": 4, "exit": 1, "call": 1}),
    Family("everything", _PLAIN | _BARRIERS | _JUMPS | {"switch": 1, "call": 2}, _DATA, _NESTS),
)
