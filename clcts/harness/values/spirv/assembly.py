"""Assembles text into a `SpirvModule`, and declares whatever the text takes for granted."""

from __future__ import annotations

import json
import re
from collections import ChainMap, deque
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.values.data import Bytes
from clcts.harness.values.elements import ALL_SCALARS

from .grammar import CAPABILITIES, ENUMERANTS, INSTRUCTIONS, STD, BuiltIn, Op
from .module import CAPABILITY_NUMBERS, Instruction, SpirvModule, enumerant, string, version_word
from .syntax import Line, Term, parse

# The `language` of a `Source` that is assembly text.
SPIRV = "SPIR-V"
SPACES = {
    "global": "CrossWorkgroup",
    "local": "Workgroup",
    "private": "Function",
    "constant": "UniformConstant",
    "generic": "Generic",
}
_DTYPES = {scalar.c_name: scalar.dtype for scalar in ALL_SCALARS}
_OF_SCALARS = {"1": "Int8", "2": "Int16", "8": "Int64", "f2": "Float16Buffer", "f8": "Float64"}
# What a feature allows that no one word shows.
_OF_NEEDS = {"fp16": "Float16", "atomics_64": "Int64Atomics"}
_SECTIONS = {
    "extensions": "Extension",
    "imports": "ExtInstImport",
    "modes": "ExecutionMode.*",
    "debug": "String|Source.*",
    "names": "(Member)?Name",
    "processes": "ModuleProcessed",
    "decorations": ".*Decorat.*",
    "globals": "(Type|Constant|SpecConstant).*",
}
_SECTION_OF = {
    op: section for op in Op for section, names in _SECTIONS.items() if re.fullmatch(names, op.name)
}
_CHANGE_THE_TYPE = Op.UConvert, Op.SConvert, Op.Bitcast
_FUNCTION_SPACE = enumerant("StorageClass", "Function")


def version_for(device: DeviceInfo, needs: Iterable[str]) -> str:
    """The one that is needed, as with `spirv_1_4`, or else the oldest that the device lists."""
    device.need(["spirv"])
    named = [x[len("spirv_") :].replace("_", ".") for x in needs if x.startswith("spirv_")]
    version = max(named) if named else device.spirv_versions[0]
    device.need([f"spirv_{version.replace('.', '_')}"])
    return version


class Assembler:
    """`module` has the text's instructions, and `version` is the module's. `given` has the
    values that the host is to give each specialisation constant in turn, each after its size."""

    def __init__(self, text: str, device: DeviceInfo, needs: Sequence[str] = ()) -> None:
        self.version = version_for(device, needs)
        self.module = SpirvModule(device.address_bits)
        self.given: dict[int, list[tuple[int, int]]] = {}
        is_old = not device.has("opencl_2_0")
        # The scope of an atomic and the order of a barrier, as every such device has them.
        self._aliases = {
            "Widest": "Device" if is_old or device.has("scope_device") else "Workgroup",
            "Ordered": "SequentiallyConsistent" if is_old else "AcquireRelease",
        }
        self._dtypes = _DTYPES | {"size_t": np.dtype(f"u{device.address_bits // 8}")}
        self._names: ChainMap[str, int | None] = ChainMap()
        self._granted: dict[str, int] = {}
        self._numbers: dict[int, np.dtype[Any]] = {self.module.uint: np.dtype("u4")}
        self._numbers[self.module.size_t] = self._dtypes["size_t"]
        self._vectors: dict[int, tuple[int, int]] = {}
        self._type_of: dict[int, int] = {}
        self._code: list[Instruction] = self.module.sections["globals"]
        self._variables: list[Instruction] = []
        for need in sorted(_OF_NEEDS.keys() & needs):
            self._capability(_OF_NEEDS[need])
        self._block(parse(text))
        if not any(op == Op.Source for op, *_ in self.module.sections["debug"]):
            # It means nothing, but compilers write it, and so only a test of that leaves it out.
            major, minor = map(int, min(device.language, "CL3.0")[2:].split("."))
            language = enumerant("SourceLanguage", "OpenCL_C"), 100_000 * major + 1000 * minor
            self.module.emit(Op.Source, *language, section="debug")

    def words(self) -> Bytes:
        return self.module.words(version_word(self.version))

    # Lines

    def _block(self, lines: Sequence[Line], given: dict[str, int] | None = None) -> None:
        """Its names are its own, and may be used before they are defined."""
        own = dict.fromkeys(line.result for line in lines if line.result)
        self._names = self._names.new_child(own | (given or {}))
        for line in lines:
            try:
                if not line.terms:
                    self._block(line.body or [])
                elif line.terms[0] in ("kernel", "function"):
                    self._function(line)
                else:
                    self._instruction(line.terms, line.result)
            except (LookupError, AssertionError) as error:
                raise ValueError(f"cannot assemble `{line.text.strip()}`: {error!r}") from error
        self._names = self._names.parents

    def _function(self, line: Line) -> None:
        m, (terms, decorations) = self.module, _split(line.terms)
        is_kernel, function = terms[0] == "kernel", self._result(line.result)
        returned = m.type(Op.TypeVoid) if is_kernel else self._id(terms[1])
        controls = deque[Term](x for x in terms[2:] if isinstance(x, str)) or deque(["None"])
        parameters, given = [], {"self": function}
        for (kind, name), own in (_split(x) for x in terms[2:] if isinstance(x, list)):
            given[str(name)[1:]] = parameter = m.new_id()
            self._type_of[parameter] = self._id(kind)
            parameters.append([Op.FunctionParameter, self._type_of[parameter], parameter])
            self._decorate(parameter, own)
        signature = m.type(Op.TypeFunction, returned, *(x[1] for x in parameters))
        control = self._operands("FunctionControl", controls)
        head = [[Op.Function, returned, function, *control, signature], *parameters]
        self._decorate(function, decorations)
        if line.body is None:
            m.sections["declarations"] += [*head, [Op.FunctionEnd]]
            return
        outer, self._code, self._variables = (self._code, self._variables), [], []
        given["entry"] = m.new_id()
        self._block(line.body, given)
        head += [[Op.Label, given["entry"]], *self._variables]
        last: list[Instruction] = [[Op.Return]] if is_kernel else []
        m.sections["code"] += [*head, *self._code, *last, [Op.FunctionEnd]]
        self._code, self._variables = outer
        if is_kernel:
            m.entry_point(function, str(terms[1]))

    def _instruction(self, whole: Sequence[Term], name: str = "") -> int:
        """Returns its result."""
        m, ((opname, *terms), decorations) = self.module, _split(whole)
        if opname in ("OpCapability", "OpExtension"):
            (self._capability if opname == "OpCapability" else self._extension)(_word(terms[0]))
            return 0
        kinds, *origin = INSTRUCTIONS[str(opname)]
        op, rest = Op[str(opname)[2:]], deque(terms)
        self._need(*origin)
        kind = [self._id(rest.popleft())] if "IdResultType" in kinds else []
        own = " ".join(x for x in kinds.split() if not x.startswith("IdResult"))
        operands = self._operands(own, rest, *kind)
        assert not rest, "too many operands"
        if op in _CHANGE_THE_TYPE and self._type_of.get(operands[0]) == kind[0]:
            op = Op.CopyObject  # as it may be for one width of address alone
        is_shared = op.name.startswith("Type") and op not in (Op.TypeStruct, Op.TypeForwardPointer)
        if is_shared and not (name and self._names[name]):
            result = m.type(op, *operands)
            self._define(name, result)
            return result
        result = self._result(name) if "IdResult" in kinds.split() else 0
        code = m.sections[_SECTION_OF[op]] if op in _SECTION_OF else self._code
        if op is Op.Variable:
            code = self._variables if operands[0] == _FUNCTION_SPACE else m.sections["globals"]
        code.append([op, *kind, *([result] if result else []), *operands])
        self._type_of |= dict(zip([result], kind, strict=False))
        self._decorate(result, decorations)
        return result

    def _decorate(self, target: int, decorations: Iterable[list[Term]]) -> None:
        for terms in decorations:
            if terms[0] == "Given":
                self._specialise(target, terms[1:])
                continue
            operands = self._operands("Decoration", deque(terms))
            self.module.emit(Op.Decorate, target, *operands, section="decorations")

    def _specialise(self, constant: int, values: Sequence[Term]) -> None:
        """Gives it the next SpecId."""
        kind, number = self._type_of[constant], len(self.given) + 1
        self.module.decorate(constant, "SpecId", number)
        size = 1 if kind == self.module.truth else self._numbers[kind].itemsize
        literals = (self._literal(self.module.uint if size == 1 else kind, x) for x in values)
        self.given[number] = [
            (size, sum(x << 32 * n for n, x in enumerate(one))) for one in literals
        ]

    # Operands

    def _operands(self, kinds: str, terms: deque[Term], result_type: int = 0) -> list[int]:
        words: list[int] = []
        for kind in kinds.split():
            count = {"?": min(len(terms), 1), "*": len(terms)}.get(kind[-1], 1)
            for _ in range(count):
                if terms or kind[-1] != "*":
                    words += self._operand(kind.rstrip("?*"), terms, result_type, words)
        return words

    def _operand(self, kind: str, terms: deque[Term], result: int, before: list[int]) -> list[int]:
        if kind == "PairLiteralIntegerIdRef":  # a case, as wide as the selector
            case = self._literal(self._type_of[before[0]], terms.popleft())
            return [*case, self._id(terms.popleft())]
        if kind.startswith("Pair"):
            return self._operands(" ".join(re.findall("IdRef|LiteralInteger", kind)), terms)
        term = terms.popleft()
        if kind in ("IdScope", "IdMemorySemantics") and isinstance(term, str) and term[0] != "%":
            return [self.module.number(*self._enumerants(kind[2:], term, terms))]
        if kind.startswith("Id"):
            return [self._id(term)]
        word = _word(term)
        match kind:
            case "LiteralInteger":
                return [int(word, 0)]
            case "LiteralString":
                return string(word)
            case "LiteralContextDependentNumber":
                return self._literal(result, word)
            case "LiteralExtInstInteger":
                return [STD[word][0], *self._operands(STD[word][1], terms)]
            case "LiteralSpecConstantOpInteger":
                own = INSTRUCTIONS[f"Op{word}"][0].split(maxsplit=2)[2]
                return [Op[word], *self._operands(own, terms)]
        return self._enumerants(kind, word, terms)

    def _enumerants(self, kind: str, word: str, terms: deque[Term]) -> list[int]:
        """Their bits together, and then the parameters of each."""
        rows = sorted(ENUMERANTS[kind][self._aliases.get(x, x)] for x in word.split("|"))
        words = [sum(row[0] for row in rows)]
        for _, parameters, *origin in rows:
            self._need(*origin)
            words += self._operands(parameters, terms)
        return words

    def _literal(self, kind: int, term: Term) -> list[int]:
        dtype, text = self._numbers[kind], _word(term)
        if dtype.kind == "f":
            number = int(np.array(float(text), dtype).view(f"u{dtype.itemsize}"))
        else:
            number = int(text, 0) % 2 ** (8 * dtype.itemsize)
        return [number] if dtype.itemsize < 8 else [number % 2**32, number >> 32]

    # Names

    def _result(self, name: str) -> int:
        result = (name and self._names[name]) or self.module.new_id()
        self._define(name, result)
        return result

    def _define(self, name: str, result: int) -> None:
        if name:
            next(names for names in self._names.maps if name in names)[name] = result

    def _id(self, term: Term) -> int:
        if isinstance(term, list):
            return self._instruction(term)
        assert term[0] == "%", f"{term} is no id"
        return self._named(term[1:])

    def _named(self, name: str) -> int:
        if name in self._names:
            return self._result(name)
        m, (kind, _, value) = self.module, name.partition(":")
        space, _, target = name.partition("_")
        if value:
            return self._constant(self._named(kind), value)
        if space in SPACES:
            storage = self._enumerants("StorageClass", SPACES[space], deque())
            return m.type(Op.TypePointer, *storage, self._named(target))
        if found := re.fullmatch(r"(.+)\[(\d+)\]", name):
            return m.type(Op.TypeArray, self._named(found[1]), m.number(int(found[2])))
        if name not in self._granted:
            self._granted[name] = self._grant(name)
        return self._granted[name]

    def _grant(self, name: str) -> int:
        m = self.module
        if name == "std":
            m.emit(Op.ExtInstImport, std := m.new_id(), *string("OpenCL.std"), section="imports")
            return std
        if name == "words_t":
            return self._named("uint" if m.size_t == m.uint else "uint2")
        if name in ("true", "false"):
            return m.constant(Op[f"Constant{name.title()}"], m.truth)
        if name in ("void", "bool"):
            return m.type(Op[f"Type{name.title()}"])
        if name in BuiltIn.__members__:
            self._need(*ENUMERANTS["BuiltIn"][name][2:])
            return m.input(BuiltIn[name])[0]
        if found := re.fullmatch(r"([a-z_]+)(2|3|4|8|16)", name):
            lane, count = self._named(found[1]), int(found[2])
            if count > 4:
                self._capability("Vector16")
            self._vectors[vector := m.type(Op.TypeVector, lane, count)] = lane, count
            return vector
        dtype = self._dtypes[name]
        bits, is_float = 8 * dtype.itemsize, dtype.kind == "f"
        if capability := _OF_SCALARS.get(f"{'f' if is_float else ''}{dtype.itemsize}"):
            self._capability(capability)
        scalar = m.type(Op.TypeFloat, bits) if is_float else m.type(Op.TypeInt, bits, 0)
        self._numbers[scalar] = dtype
        return scalar

    def _constant(self, kind: int, text: str) -> int:
        """A vector has a value for each lane, or one for all."""
        m = self.module
        if text == "null":
            constant = m.constant(Op.ConstantNull, kind)
        elif kind in self._vectors:
            (lane, count), texts = self._vectors[kind], text.split(",")
            lanes = [self._constant(lane, x) for x in (texts * count)[:count]]
            constant = m.constant(Op.ConstantComposite, kind, *lanes)
        elif kind == m.truth:
            constant = self._named(text)
        else:
            constant = m.constant(Op.Constant, kind, *self._literal(kind, text))
        self._type_of[constant] = kind
        return constant

    # Capabilities

    def _need(self, version: str, capabilities: str, extensions: str) -> None:
        """Declares the first of each list, unless the module has one or the version needs none."""
        names, header = capabilities.split(), self.module.sections["header"]
        if names and not any([Op.Capability, CAPABILITY_NUMBERS[x]] in header for x in names):
            self._capability(names[0])
        if extensions and not "" < version <= self.version:
            self._extension(extensions.split()[0])

    def _capability(self, name: str) -> None:
        _, version, extensions = CAPABILITIES[CAPABILITY_NUMBERS[name]]
        self.module.once(Op.Capability, CAPABILITY_NUMBERS[name], section="header")
        self._need(version, "", extensions)

    def _extension(self, name: str) -> None:
        self.module.once(Op.Extension, *string(name), section="extensions")


def _word(term: Term) -> str:
    assert isinstance(term, str), "an instruction stands for an id"
    return json.loads(term) if term[0] == '"' else term


def _split(terms: Sequence[Term]) -> tuple[list[Term], list[list[Term]]]:
    """Its own terms, and those of each decoration, which begins with @."""
    parts: list[list[Term]] = [[]]
    for term in terms:
        if isinstance(term, str) and term[0] == "@":
            parts.append([term[1:]])
        else:
            parts[-1].append(term)
    return parts[0], parts[1:]
