"""An operation's operands, and what they may give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.data import Array
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.draws import Draws
from clcts.harness.values.numeric.screen import Screen

from .kernel import Operation, Screened

# Cases that differ only on these share their work.
SHARED_AXES = ("width", "space")
# Fewer are not worth a screen.
SCREENED_LANES = 4096


@dataclass
class Work:
    """Operands as they were `drawn` and as one case has them, and the `model` of what they may
    give. With `is_own` no other case may use that. `passed` has for each result the latest values
    found right, and `laid` the operands and the poison as a whole launch has them."""

    key: object
    drawn: list[Array]
    inputs: Sequence[Array]
    model: Callable[..., Allowed | Sequence[Allowed]]
    screens: Sequence[Screen] | None
    is_own: bool
    passed: dict[int, list[HostMemory]] = field(default_factory=dict)
    laid: dict[object, tuple[HostMemory, Array]] = field(default_factory=dict)

    def allowed_at(self, lanes: Array | slice) -> Sequence[Allowed]:
        with np.errstate(all="ignore"):
            allowed = self.model(*(x[lanes] for x in self.inputs))
        return [allowed] if isinstance(allowed, Allowed) else allowed

    @cached_property
    def allowed(self) -> Sequence[Allowed]:
        return self.allowed_at(slice(None))

    def poisons(self) -> list[Array]:
        return [x.poison() for x in self.screens or self.allowed]


def worked_out(
    operation: Operation, key: object, drawn: list[Array] | None, draws: Draws, device: DeviceInfo
) -> Work:
    dtypes, width = [operand.dtype for operand in operation.operands], operation.width
    with np.errstate(all="ignore"):
        drawn = drawn or list(
            operation.inputs(draws) if operation.inputs else draws.operands(dtypes)
        )
        inputs = [
            np.repeat(x[::width], width) if operand.width < width and x.ndim == 1 else x
            for x, operand in zip(drawn, operation.operands, strict=True)
        ]
        model, screens = operation.model, None
        if isinstance(model, Screened) and len(inputs[0]) >= SCREENED_LANES:
            screens = model.screens(device, *inputs)
    is_own = operation.own_model or operation.is_mixed
    work = Work(key, drawn, inputs, partial(model, device), screens, is_own)
    work.poisons()  # the long part, for which the caller keeps --timeout away
    return work
