"""A few instructions with an exact result, as an `Operation`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from clcts.harness import Allowed, Array, Draws, Element, Fixture, Operation, Tag

from . import suite
from .building import Instructions, needs_in

# By the summary that they share, and then by their names.
Sections: TypeAlias = Mapping[str, Mapping[str, Operation]]


def ordinary(d: Draws, kind: Element) -> Array:
    """A row for each work-item. Floats are normal, so that any device keeps their bits."""
    if kind.dtype.kind == "f":
        lanes = [d.binades(-8, 8).astype(kind.dtype) for _ in range(kind.width)]
    else:
        lanes = [d.choose(*d.numbers(kind.dtype)) for _ in range(kind.width)]
    return np.stack(lanes, axis=1)


def snippet(
    operands: Sequence[Element],
    text: str,
    results: Element | Sequence[Element],
    model: Callable[..., Any],
    *,
    valid: Callable[..., Sequence[Array]] = lambda *columns: columns,
    **more: Any,
) -> Operation:
    """The last lines of `text` give the results, one each. `model` gets the operands, with an axis
    for the lanes of a vector, and gives the result or a list of them. `valid` makes any operands
    valid ones, and `more` has further fields of the operation."""
    kinds = [results] if isinstance(results, Element) else results
    lines = [line.strip() for line in re.sub(r"\\\n *", "", text).splitlines() if line.strip()]

    def flat(columns: Sequence[Array]) -> list[Array]:
        return [x[:, 0] if x.shape[1] == 1 else x for x in columns]

    def inputs(d: Draws) -> list[Array]:
        columns = valid(*flat([ordinary(d, kind) for kind in operands]))
        pairs = zip(columns, operands, strict=True)
        return [x.astype(kind.dtype).reshape(d.n, -1) for x, kind in pairs]

    def allowed(device: object, *columns: Array) -> list[Allowed]:
        values, count = model(*flat(columns)), len(columns[0])
        bounds = []
        for value, kind in zip(
            [values] if isinstance(results, Element) else values, kinds, strict=True
        ):
            shape = (count, kind.width) if kind.width > 1 else (count,)
            lanes = np.broadcast_to(np.asarray(value).astype(kind.dtype), shape).ravel()
            bounds.append(Allowed.between(lanes, lanes))
        return bounds

    texts, first = lines[-len(kinds) :], "\n".join(lines[: -len(kinds)])
    named = dict(zip(texts, kinds, strict=True))
    return Operation(
        operands, named, allowed, inputs, own_inputs=True, first=first, scale=1 / 4, **more
    )


def register(tag: Tag, family: str, sections: Sections) -> None:
    """A test for each operation. They share a kernel."""
    rows = {name: row for section in sections.values() for name, row in section.items()}
    kernel = Instructions(lambda row: rows[row], row=list(rows))

    def add(name: str, summary: str) -> None:
        def test(t: Fixture) -> None:
            kernel.check(t, name)

        test.__doc__ = summary
        needs = needs_in(rows[name])
        suite.test(tag, name=f"test_{name}", needs=needs, family=family, effort=10)(test)

    for summary, section in sections.items():
        for name in section:
            add(name, summary)
