"""Says where a case is when it crashes or hangs. Only a second run of such a case has one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clcts import system
from clcts.harness.cl.arguments import Handle, Handles, Numbers, Out, Struct, Text
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.signatures import signature_for
from clcts.harness.cl.trace import Call, Trace
from clcts.harness.objects.host import HostMemory
from clcts.harness.objects.image import Image
from clcts.harness.objects.memory import Buffer

from .protocol import Examined

SHOWN_COMMANDS, SHOWN_FRAMES, SHOWN_ITEMS = 6, 10, 6


def _named(call: Call) -> dict[str, object]:
    return dict(
        zip(signature_for(call.name, call.arguments).parameters, call.arguments, strict=False)
    )


class Examiner(Trace):
    """`report` is called from the handler of a fatal signal, or once `seconds` have passed."""

    def __init__(self, report: Callable[[Examined], None], seconds: int) -> None:
        self._in_flight: Call | None = None
        self._pending: list[Call] = []
        self._kernels: dict[int, tuple[Handle, str]] = {}
        system.on_crash_or_hang(lambda *seen: report(self._examined(*seen)), seconds)

    def call(self, name: str, arguments: Sequence[object], result: Handle | None) -> None:
        self._in_flight = Call(name, arguments)
        if name == "clCreateKernel" and result is not None and isinstance(arguments[1], bytes):
            self._kernels[id(result)] = result, arguments[1].decode(errors="backslashreplace")

    def returned(self, code: int) -> None:
        call, self._in_flight = self._in_flight, None
        if code or not call:
            return
        given = _named(call)
        if call.name == "clFinish" or any(x is True for k, x in given.items() if "blocking" in k):
            self._pending = [x for x in self._pending if x.arguments[0] is not call.arguments[0]]
        elif call.name.startswith("clEnqueue"):
            self._pending.append(call)

    def _value(self, value: object) -> str:
        match value:
            case None | bool():
                return {None: "NULL", True: "CL_TRUE", False: "CL_FALSE"}[value]
            case int():
                return c_name(value)
            case HostMemory():
                return f"<{len(value)} bytes>"
            case Image():
                return f"<{value.shape.text}>"
            case Buffer():
                return f"<buffer of {value.size} bytes>"
            case Handle():
                known = self._kernels.get(id(value))
                return f"<kernel {known[1]}>" if known else f"<{value.c_type}>"
            case Out():
                return "<out>"
            case Numbers() | Handles():
                items = value.values if isinstance(value, Numbers) else value.items
                more = ["..."] if len(items) > SHOWN_ITEMS else []
                return f"{{{', '.join([*map(self._value, items[:SHOWN_ITEMS]), *more])}}}"
            case Struct():
                return f"{{{', '.join(f'{k}={self._value(x)}' for k, x in value.fields.items())}}}"
            case Text():
                return f"<{sum(len(text or '') for text in value.texts)} characters>"
        return f"{value!r:.60}".removeprefix("b")

    def _text(self, call: Call) -> str:
        pairs = _named(call).items()
        return f"{call.name}({', '.join(f'{name}={self._value(x)}' for name, x in pairs)})"

    def _examined(self, frames: list[str], is_late: bool) -> Examined:
        call, pending = self._in_flight, self._pending
        lines = [f"in flight: {self._text(call)}"] if call else ["no call was in flight"]
        if pending:
            lines.append(f"enqueued, and not known to have finished: {len(pending)}")
            lines += [f"  {self._text(one)}" for one in pending[-SHOWN_COMMANDS:]]
        lines += (["native frames:"] if frames else []) + [f"  {x}" for x in frames[:SHOWN_FRAMES]]
        site = next((frame for frame in frames if not frame.startswith(system.C_LIBRARIES)), "")
        return Examined(call.name if call else "", site, lines, is_late)
