"""The instructions of OpenCL.std that load and store."""

from dataclasses import replace
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    USHORT,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Operation,
    exactly,
)
from clcts.harness.support import ROUNDINGS, default_rounding
from clcts.models.halves import beside_halves, loaded, stored

from .building import at, cast, table
from .integers import TYPES
from .snippets import snippet
from .std import pointer_in, room_in

_SPACES = ("global", "local", "private", "generic")
_ONE = "%size_t:1"
# As a half it is a NaN.
_FILL = 0x7D7D


class _Row:
    """Scalars in the work-item's own memory. The instruction gets an offset of 1 from `%base`,
    which has only the alignment that it must, and so reaches those from `first` on."""

    def __init__(self, scalar: Element, space: str, step: int, is_aligned: bool = False) -> None:
        self._kind, self._space, self._skew = scalar.c_name, space, int(not is_aligned)
        self.first, self.end = step + self._skew, 2 * step + self._skew
        self.room = room_in(space, 3 * 16 * scalar.size)

    def begin(self, pointee: str = "") -> str:
        """`pointee` is the type that `%base` points to, if not that of the scalars."""
        kind, space = self._kind, self._space
        base = cast(pointee or kind, self.at(self._skew), space)
        lines = pointer_in(space, f"{kind}16[3]"), f"%row = {cast(kind, '%p', space)}"
        return "\n".join([*lines, f"%base = {base}"])

    def at(self, place: int) -> str:
        return at(self._kind, "%row", f"%uint:{place}", self._space)

    def put(self, width: int) -> str:
        """The lanes of `%x`, one at a time."""
        lanes = (
            [f"(OpCompositeExtract %{self._kind} %x {n})" for n in range(width)]
            if width > 1
            else ["%x"]
        )
        return "\n".join(f"OpStore {self.at(self.first + n)} {x}" for n, x in enumerate(lanes))

    def got(self, width: int) -> str:
        lanes = [f"OpLoad %{self._kind} {self.at(self.first + n)}" for n in range(width)]
        if width == 1:
            return lanes[0]
        return f"OpCompositeConstruct %{self._kind}{width} {' '.join(f'({x})' for x in lanes)}"

    def guard(self, value: str) -> str:
        return "\n".join(f"OpStore {self.at(n)} {value}" for n in (self.first - 1, self.end))

    def guards(self) -> str:
        both = (f"(OpLoad %{self._kind} {self.at(n)})" for n in (self.first - 1, self.end))
        return f"OpCompositeConstruct %{self._kind}2 {' '.join(both)}"


def _vloadn(scalar: Element, space: str, width: int) -> Operation:
    vector = scalar.vector(width)
    if space == "constant":
        text = f"OpExtInst %{vector.c_name} %std vloadn (OpUConvert %size_t %i)"
        text += f" {cast(scalar.c_name, '%in', space)} {width}"
        return snippet([vector], text, vector, lambda x: x, source=space)
    row = _Row(scalar, space, width)
    load = f"OpExtInst %{vector.c_name} %std vloadn {_ONE} %base {width}"
    text = f"{row.begin()}\n{row.put(width)}\n{load}"
    return snippet([vector], text, vector, lambda x: x, **row.room)


def _vstoren(scalar: Element, space: str, width: int) -> Operation:
    vector, row = scalar.vector(width), _Row(scalar, space, width)
    call = f"OpExtInst %void %std vstoren %x {_ONE} %base"
    text = "\n".join(
        [row.begin(), row.guard(f"%{scalar.c_name}:7"), call, row.got(width), row.guards()]
    )
    return snippet(
        [vector], text, [vector, scalar.vector(2)], lambda x: [x, 7], call=call, **row.room
    )


table(
    "std",
    {"vloadn": _vloadn},
    "It loads from a pointer that has only the alignment of a lane.",
    scalar=TYPES,
    space=(*_SPACES, "constant"),
    width=(2, 3, 16),
)
table(
    "std",
    {"vstoren": _vstoren},
    "It stores to a pointer that has only the alignment of a lane, and writes nothing else.",
    scalar=TYPES,
    space=_SPACES,
    width=(2, 3, 16),
)


def _step(name: str, width: int) -> int:
    return 4 if width == 3 and "a_half" in name else width


def _load_half(name: str, space: str, width: int = 1) -> Operation:
    step, kind = _step(name, width), FLOAT.vector(width)
    row, count = _Row(USHORT, space, step, "a_half" in name), f" {width}" if width > 1 else ""
    whole = Operation(
        [USHORT.vector(step)],
        {f"OpExtInst %{kind.c_name} %std {name} {_ONE} %base{count}": kind},
        lambda device, x: loaded(device, x[:, :width]),
        lambda draws: [draws.operands([np.dtype("f2")])[0].reshape(-1, step)],
        own_inputs=True,
    )
    if space != "constant":
        return replace(whole, first=f"{row.begin('half')}\n{row.put(step)}", **row.room)
    text = (
        f"OpExtInst %{kind.c_name} %std {name} (OpUConvert %size_t %i) {cast('half', '%in', space)}"
    )
    return replace(whole, results={text + count: kind}, source=space)


_LOADED = "Every half becomes the float of the same value."
table(
    "std", {"vload_half": partial(_load_half, "vload_half")}, _LOADED, space=(*_SPACES, "constant")
)
table(
    "std",
    {name: partial(_load_half, name) for name in ("vload_halfn", "vloada_halfn")},
    _LOADED,
    space=(*_SPACES, "constant"),
    width=ALL_WIDTHS[1:],
)


def _store_half(
    name: str, scalar: Element, rounding: str = "", space: str = "global", width: int = 1
) -> Operation:
    row = _Row(USHORT, space, _step(name, width), "a_half" in name)
    call = f"OpExtInst %void %std {name} %x {_ONE} %base {rounding.upper()}".strip()

    def inputs(d: Draws) -> list[Array]:
        (x,) = d.operands([scalar.dtype], partial(beside_halves, scalar))
        return [x[: d.count // width * width].reshape(-1, width)]

    def model(device: DeviceInfo, x: Array) -> list[Allowed]:
        roundings = {rounding} if rounding else {"rte", default_rounding(device, scalar.dtype)}
        return [
            stored(roundings, device, x.ravel()),
            exactly(np.full(2 * len(x), _FILL, np.uint16)),
        ]

    return Operation(
        [scalar.vector(width)],
        {row.got(width): USHORT.vector(width), row.guards(): USHORT.vector(2)},
        model,
        inputs,
        own_inputs=True,
        first="\n".join([row.begin("half"), row.guard(f"%ushort:{_FILL}"), call]),
        call=call,
        scale=0.5,
        **row.room,
    )


def _register_stores(suffix: str, **values: tuple[str, ...]) -> None:
    summary = "Each lane is rounded once, as asked, and nothing else is written."
    for names, widths in (
        (["vstore_half"], {}),
        (["vstore_halfn", "vstorea_halfn"], {"width": ALL_WIDTHS[1:]}),
    ):
        rows = {name + suffix: partial(_store_half, name + suffix) for name in names}
        table("std", rows, summary, per_kernel=2, scalar=(FLOAT, DOUBLE), **values, **widths)


_register_stores("", space=_SPACES)
_register_stores("_r", rounding=ROUNDINGS)


def _prefetch(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    text = f"""
        %p = {cast(vector.c_name, "%own")}
        OpStore %p %x
        OpExtInst %void %std prefetch %p {_ONE}
        OpLoad %{vector.c_name} %p Volatile"""
    return snippet([vector], text, vector, lambda x: x, spare=vector.size)


table("std", {"prefetch": _prefetch}, "It changes nothing.", scalar=TYPES, width=(1, 3, 16))
