"""Declares what cl.h may lack: extensions, and anything newer than OpenCL 3.0."""

from __future__ import annotations

import re
from functools import cache

from clcts.harness.cl import facts
from clcts.harness.cl.constants import PREFIXES
from clcts.harness.cl.signatures import Signature, plain_type, provider_of, signature

_IN_EVERY_HEADER = re.compile(r"opencl_([12]_\d|3_0)")


@cache
def _constants() -> dict[str, int]:
    return {
        prefix + name: int(member)
        for kind, prefix in PREFIXES.items()
        for name, member in kind.__members__.items()  # type: ignore[attr-defined]
    }


def entry_point(call: Signature) -> str:
    plain = map(plain_type, call.parameters.values())
    types = ["const void *" if kind == "void *" else kind for kind in plain]
    listed = ", ".join(types + (["cl_int *"] if call.has_error_code else []))
    found = f'entry_point("{call.name}", {int(call.is_core)})'
    return f"#define {call.name} (({plain_type(call.result)} (*)({listed})){found})\n"


def declarations(code: str) -> str:
    lines = []
    for name in dict.fromkeys(
        re.findall(r"\b(?:CL_\w+|cl[A-Z]\w+|cl_\w+_(?:khr|ext|intel))\b", code)
    ):
        if provider_of(name) and not _IN_EVERY_HEADER.fullmatch(provider_of(name)):
            lines.append(f"#ifndef {name}\n#define {name} {_constants()[name]:#x}\n#endif\n")
        elif name in facts.TYPES:
            lines.append(f"#define {name} {plain_type(name)}\n")
        elif name in facts.COMMANDS and not _IN_EVERY_HEADER.fullmatch(signature(name).provider):
            lines += [] if f"#define {name} " in code else [entry_point(signature(name))]
    return "".join(lines)
