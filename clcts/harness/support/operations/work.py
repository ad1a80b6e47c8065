"""An operation's operands, and what they may give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.values.data import Array
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.draws import Draws

from .kernel import Operation

# Cases that differ only on these share their work.
SHARED_AXES = ("width", "space")


@dataclass
class Work:
    """Operands as they were `drawn` and as one case has them, and what they may give. With `is_own`
    no other case may use that. `passed` has for each result the latest values found right."""

    key: object
    drawn: list[Array]
    inputs: Sequence[Array]
    allowed: Sequence[Allowed]
    is_own: bool
    passed: dict[int, Array] = field(default_factory=dict)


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
        allowed = operation.model(device, *inputs)
    is_own = operation.own_model or operation.is_mixed
    return Work(key, drawn, inputs, [allowed] if isinstance(allowed, Allowed) else allowed, is_own)
