"""The ways in which an atomic function can be called: its signature, orders and scope."""

from dataclasses import dataclass
from itertools import product

ORDERS = ("relaxed", "acquire", "release", "acq_rel", "seq_cst")
# Narrowest first.
SCOPES = ("sub_group", "work_group", "device", "all_svm_devices", "all_devices")
NEEDS = {
    "": ("order_seq_cst", "scope_device"),
    "acquire": ("order_acq_rel",),
    "release": ("order_acq_rel",),
    "acq_rel": ("order_acq_rel",),
    "seq_cst": ("order_seq_cst",),
    "sub_group": ("subgroups",),
    "device": ("scope_device",),
    "all_svm_devices": ("scope_all_devices",),
    "all_devices": ("scope_all_devices", "opencl_3_0"),
}
_ON_FAILURE = {"acquire": 2, "acq_rel": 2, "seq_cst": 3}


@dataclass(frozen=True)
class Form:
    """Without `orders` it is the function that is not `_explicit`. `expected` is the space of a
    compare's value."""

    orders: tuple[str, ...] = ()
    scope: str = ""
    expected: str = ""

    @property
    def reach(self) -> str:
        return self.scope or "device"

    @property
    def needs(self) -> set[str]:
        return {
            need for word in (*(self.orders or [""]), self.reach) for need in NEEDS.get(word, ())
        }

    def call(self, function: str, *arguments: str) -> str:
        orders = [f"memory_order_{order}" for order in self.orders]
        scope = [f"memory_scope_{self.scope}"] if self.scope else []
        name = f"{function}_explicit" if orders else function
        return f"{name}({', '.join([*arguments, *orders, *scope])})"


def _orders(key: str) -> list[tuple[str, ...]]:
    if key.startswith("compare"):
        failures = ("relaxed", "acquire", "seq_cst")
        return [(order, f) for order in ORDERS for f in failures[: _ON_FAILURE.get(order, 1)]]
    barred = {"load": "release", "store": "acquire", "flag_clear": "acquire"}.get(key)
    return [(order,) for order in ORDERS if not barred or order not in (barred, "acq_rel")]


def forms(
    key: str, offered: frozenset[str], turn: int | None, shared: bool, expected: str
) -> list[Form]:
    """Those that a device offers. With a `turn` they are the three signatures, with an order and a
    scope that differ from turn to turn; without, every combination. If the cells can be `shared`
    with the host, one has the scope for that."""
    if key == "init":
        return [Form(("relaxed",), "work_group")]
    orders = [o for o in _orders(key) if Form(o, "work_group").needs <= offered]
    scopes = [s for s in SCOPES if Form(("relaxed",), s).needs <= offered]
    pairs = list(product(orders, ["", *scopes]))
    if turn is not None:
        scope = scopes[turn % len(scopes)]
        if shared and "all_svm_devices" in scopes:
            scope = "all_svm_devices"
        pairs = [(orders[turn % len(orders)], ""), (orders[turn // 2 % len(orders)], scope)]
    found = [Form(*pair, expected) for pair in [((), ""), *pairs]]
    return [form for form in found if form.needs <= offered]
