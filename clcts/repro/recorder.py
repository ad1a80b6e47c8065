"""Writes each call and check of a case as C, just before it happens, so a crash loses nothing."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clcts.harness.cl.arguments import (
    Code,
    Handle,
    Handles,
    Live,
    Numbers,
    Out,
    Records,
    Struct,
    Symbol,
    Text,
)
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.enums import Error
from clcts.harness.cl.signatures import Signature, plain_type, revised_in, signature, signature_for
from clcts.harness.cl.trace import Call, Trace
from clcts.harness.objects.host import HostBlock, HostMemory
from clcts.harness.values.data import Bytes

from . import literals
from .arrays import SHORT, Describer, Draw
from .declarations import entry_point

LITERAL_LIMIT = 8 * 2**20
_KEPT_SIZE = 2**20
_MOST_PIECES = 24
# The macros that take numbers, with the place of the first.
_NUMBERS_FROM = {"EXPECT_ONE_OF": 3, "EXPECT_IN_ORDER": 1, "EXPECT_NUMBER": 1}


class Recorder(Trace):
    """Lines of JSON, each `[kind, text]`: `top` for file scope, `body` for main, `end` where the
    case failed, `mark` and `rewind`, and `refusal` or `omission` for what C cannot say, and
    `need` for a feature."""

    is_on = True

    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8")
        self._describer = Describer()
        self._names: dict[int, tuple[object, str]] = {}
        self._arrays: dict[bytes, str] = {}
        self._numbers: Counter[str] = Counter()
        self._afterwards: list[str] = []
        self._expected: int | None = Error.SUCCESS
        self._also: Sequence[int] = ()
        self._literal_bytes = 0
        self._ignoring = self._stopped = False
        self._marked = False, self._names, self._arrays, 0
        self._kept: tuple[str, list[str]] | None = None

    def _emit(self, kind: str, text: str) -> None:
        if not self._stopped:
            self._file.write(json.dumps([kind, text]) + "\n")
            self._file.flush()

    def _statement(self, text: str) -> None:
        for line in text, *self._afterwards:
            self._emit("body", line)
        self._afterwards.clear()

    def call(self, name: str, arguments: Sequence[object], result: Handle | None) -> None:
        if not self._stopped:
            self._statement(self._call(name, arguments, result))

    def _call(self, name: str, arguments: Sequence[object], result: Handle | None) -> str:
        facts, parts = signature_for(name, arguments), []
        if since := revised_in(name):
            self._revised(facts, since)
        asks = facts.has_error_code and len(arguments) == len(facts.parameters)
        for c_type, argument in zip([*facts.parameters.values(), ""], arguments, strict=False):
            is_address = c_type == "cl_mem_device_address_ext"
            part = self._number(argument) if is_address else self._expression(argument)
            needs_cast = isinstance(argument, HostMemory) and not c_type.endswith("void*")
            parts.append(f"(void *)({part})" if needs_cast else part)
        call = f"{name}({', '.join(parts + (['&status'] if asks else []))})"
        wanted = "ANY_ERROR" if self._expected is None else c_name(Error(self._expected))
        is_plain = self._expected == Error.SUCCESS and not self._also
        if result is not None:
            macro = "LINK" if name == "clLinkProgram" else "REFUSE" if asks else "ALLOCATE"
            made = (
                f"CREATE({call})"
                if is_plain and macro == "REFUSE"
                else f"{macro}({call}, {wanted})"
            )
            return f"{_declaration(result.c_type, self._name(result))} = {made};"
        if self._ignoring or facts.result == "void":
            return f"watch({literals.string(name)}), {call};"
        if is_plain and name in ("clBuildProgram", "clCompileProgram"):
            return f"BUILD({parts[0]}, {call});"
        return f"CALL({call});" if is_plain else f"EXPECT({call}, {wanted});"

    def _revised(self, facts: Signature, since: str) -> None:
        """The program has one form of the call, and so needs a revision with that form."""
        is_old = facts != signature(facts.name)
        self.need(f"no {since}" if is_old else since)
        if is_old and id(facts) not in self._names:
            self._names[id(facts)] = facts, facts.name
            self._emit("top", entry_point(facts))

    def returned(self, code: int) -> None:
        is_wrong = code == 0 if self._expected is None else code != self._expected
        if is_wrong and not self._ignoring and code not in self._also:
            self.stop()
        self._expected, self._also, self._ignoring = Error.SUCCESS, (), False

    def inside(self, callback: Handle, calls: Sequence[Call]) -> None:
        """The function reaches the variables of main through an array."""
        if self._stopped:
            return
        function, array = self._fresh("inside"), self._fresh("kept")
        self._kept = array, []
        body = "".join(f"    {self._call(*call, None)}\n" for call in calls)
        names, self._kept = self._kept[1], None
        self._emit(
            "top",
            f"static void *{array}[{len(names)}];\n\nstatic void {function}(void)\n{{\n{body}}}\n",
        )
        for index, name in enumerate(names):
            self._emit("body", f"{array}[{index}] = {name};")
        self._emit("body", f"{self._name(callback)}->inside = {function};")

    def mark(self) -> None:
        self._emit("mark", "")
        self._marked = self._stopped, dict(self._names), dict(self._arrays), self._literal_bytes

    def rewind(self) -> None:
        self._stopped, names, arrays, self._literal_bytes = self._marked
        self._names, self._arrays = dict(names), dict(arrays)
        self._emit("rewind", "")

    def stop(self) -> None:
        self._emit("end", "")
        self._stopped = True

    def expect_error(self, code: int | None, also: Sequence[int] = ()) -> None:
        self._expected, self._also = code, also
        for other in also:
            self.step("also_allow", other)

    def ignore_error(self) -> None:
        self._ignoring = True

    def step(self, name: str, *arguments: object, result: object = None) -> None:
        if self._stopped:
            return
        first_number = _NUMBERS_FROM.get(name, len(arguments))
        parts = [
            *map(self._expression, arguments[:first_number]),
            *map(self._number, arguments[first_number:]),
        ]
        call = f"{name}({', '.join(parts)});"
        if isinstance(result, Handle):
            call = f"{_declaration(result.c_type, self._name(result))} = {call}"
        self._statement(call)

    def drew(self, key: int, size: int, keep: int, force: int) -> None:
        self._describer.draws.append(Draw(key, size, keep, force))

    def need(self, feature: str) -> None:
        self._emit("need", feature)

    def comment(self, text: str) -> None:
        self._emit("body", f"/* {literals.comment(text)} */")

    def opaque_check(self, what: str, passed: bool) -> None:
        self._emit("omission" if passed else "refusal", f'its check for "{what}" needs Python')

    def _fresh(self, stem: str) -> str:
        self._numbers[stem] += 1
        return f"{stem}{self._numbers[stem]}"

    def _name(self, thing: object, stem: str = "") -> str:
        if id(thing) not in self._names:
            kind = "Host" if isinstance(thing, HostBlock) else type(thing).__name__.strip("_")
            stem = stem or re.sub(r"(?<!^)(?=[A-Z])", "_", kind).lower()
            self._names[id(thing)] = thing, self._fresh(stem)
        name = self._names[id(thing)][1]
        if self._kept:
            array, names = self._kept
            if name not in names:
                names.append(name)
            return f"{array}[{names.index(name)}]"
        return name

    def _number(self, value: object) -> str:
        """A handle or an answer as the number that it is when the program runs."""
        if isinstance(value, Live):
            terms = (
                f"{'+-'[sign < 0]} "
                + (
                    f"number_at({self._expression(x)}, {len(x)})"
                    if isinstance(x, HostMemory)
                    else self._number(x)
                )
                for sign, x in value.terms
            )
            return " ".join(terms).removeprefix("+ ")
        text = self._expression(value)
        return text if isinstance(value, int) else f"(uintptr_t)({text})"

    def _expression(self, value: object) -> str:
        match value:
            case None:
                return "NULL"
            case bool():
                return "CL_TRUE" if value else "CL_FALSE"
            case int():
                return c_name(value)
            case str() | bytes():
                return literals.string(value)
            case Symbol():
                return value.name
            case HostMemory():
                offset = int(value) - int(value.root)
                return self._name(value.root) + (f" + {offset}" if offset else "")
            case Code():
                return self._code(value)
            case Records():
                return self._records(value)
            case Handle():
                return self._name(value)
            case Numbers():
                return f"({value.c_type}[]){{{', '.join(map(self._number, value.values))}}}"
            case Out():
                return self._outputs(value)
            case Handles():
                return f"({value.c_type}[]){{{', '.join(map(self._expression, value.items))}}}"
            case Struct():
                fields = (f".{name} = {self._expression(x)}" for name, x in value.fields.items())
                return f"&({value.c_type}){{{', '.join(fields)}}}"
            case Text():
                name = self._fresh("source")
                texts = ("    NULL" if t is None else literals.lines(t) for t in value.texts)
                listed = ",\n".join(texts)
                self._emit("top", f"static const char *{name}[] = {{\n{listed}}};")
                return name
            case np.ndarray():
                return f"{self._array(value)}, {len(value)}"
        raise TypeError(f"no C for {value!r}")

    def _records(self, records: Records) -> str:
        members = "".join(f" {_declaration(kind, name)};" for name, kind in records.members.items())
        rows = (
            ", ".join(f".{name} = {self._expression(x)}" for name, x in row.items())
            for row in records.rows
        )
        return f"(struct {{{members} }}[]){{{', '.join(f'{{{row}}}' for row in rows)}}}"

    def _code(self, code: Code) -> str:
        """SPIR-V is read as words, so it is aligned for them."""
        if id(code) not in self._names:
            text = "".join(
                f"   {literals.comment(line)}\n" for line in code.text.strip().splitlines()
            )
            head = f"static const _Alignas(8) unsigned char {self._name(code)}[]"
            self._emit(
                "top", f"/* Made of this:\n{text}*/\n{head} =\n    {literals.hex_bytes(code.data)};"
            )
        return self._name(code)

    def _outputs(self, out: Out) -> str:
        if len(out.items) == 1:
            name = self._name(out.items[0])
            self._emit("body", f"{out.c_type} {name} = NULL;")
            return f"&{name}"
        name = self._fresh("parts")
        self._emit("body", f"{out.c_type} {name}[{len(out.items)}] = {{NULL}};")
        for index, item in enumerate(out.items):
            self._names[id(item)] = item, f"{name}[{index}]"
        return name

    def _array(self, data: Bytes) -> str:
        """A variable that holds these bytes. Small ones are kept for their next use."""
        if len(data) <= 24:
            return literals.hex_bytes(data.tobytes())
        data = np.ascontiguousarray(data)
        digest = hashlib.sha256(data.data).digest() if len(data) <= _KEPT_SIZE else b""
        if digest in self._arrays:
            return self._arrays[digest]
        name = self._fresh("data")
        self._emit("body", f"unsigned char *{name} = allocate({len(data)});")
        pieces = self._describer.pieces(data)
        if len(pieces) > _MOST_PIECES and len(data) < SHORT * len(pieces):
            self._emit("body", f"memcpy({name}, {self._bytes(data.tobytes())}, {len(data)});")
            pieces = []
        for piece in pieces:
            place = f"{name} + {piece.at}" if piece.at else name
            if piece.draw:
                stream = f"{self._stream(piece.draw)}, {piece.start}, {piece.salt:#04x}"
                self._emit("body", f"put_seeded({place}, {piece.size}, {stream});")
            elif len(piece.pattern) == piece.size:
                self._emit("body", f"memcpy({place}, {self._bytes(piece.pattern)}, {piece.size});")
            else:
                pattern = f"{self._bytes(piece.pattern)}, {len(piece.pattern)}"
                self._emit("body", f"put_repeated({place}, {piece.size}, {pattern});")
        if digest:
            self._arrays[digest] = name
        else:
            self._afterwards.append(f"free({name});")
        return name

    def _stream(self, draw: Draw) -> str:
        if id(draw) not in self._names:
            fields = ", ".join(f"{number:#x}u" for number in (draw.key, draw.keep, draw.force))
            name = self._name(draw, "stream")
            self._emit("top", f"static const uint64_t {name}[] = {{{fields}}};")
        return self._name(draw)

    def _bytes(self, data: bytes) -> str:
        self._literal_bytes += len(data)
        if self._literal_bytes > LITERAL_LIMIT:
            limit = LITERAL_LIMIT >> 20
            self._emit("refusal", f"its data needs over {limit} MiB of literals; lower --elements")
            self.stop()
            return '""'
        if len(data) <= 24:
            return literals.hex_bytes(data)
        name = self._fresh("bytes")
        self._emit("top", f"static const char {name}[] =\n    {literals.hex_bytes(data)};")
        return name


def _declaration(c_type: str, name: str) -> str:
    c_type = plain_type(c_type) if c_type.endswith(("_khr", "_intel")) else c_type  # not in cl.h
    return f"{c_type}{name}" if c_type.endswith("*") else f"{c_type} {name}"
