"""Statements and functions, each with its OpenCL C and its SPIR-V beside its meaning.

No jump enters a loop or a branch from outside, since a driver may refuse irreducible control flow.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from clcts.harness import Array
from clcts.harness.support import SPACES

from .datatypes import GLOBAL, LOCAL, Integer, declare, pointer_id, type_id
from .expressions import Expression, Place, compare
from .machine import Machine

Block: TypeAlias = tuple["Statement", ...]
Functions: TypeAlias = Mapping[str, "Function"]


@dataclass(frozen=True, eq=False)
class Statement:
    blocks: tuple[Block, ...] = field(default=(), kw_only=True)

    def lines(self) -> list[str]:
        raise NotImplementedError

    def code(self) -> list[str]:
        """Lines of SPIR-V that begin and end inside a block. A label is `%at_` and its name."""
        raise NotImplementedError

    def run(self, m: Machine, functions: Functions) -> None:
        """Leaves those items active which go on to the next statement."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        return self.lines()[0]

    @property
    def labels(self) -> tuple[str, ...]:
        """Where a jump from inside it can land."""
        return ()

    @property
    def target(self) -> str | None:
        """The label of a statement around it, without which it means nothing."""
        return None


def indented(block: Iterable[Statement]) -> list[str]:
    return [f"    {line}" for statement in block for line in statement.lines()]


def code_of(block: Iterable[Statement]) -> list[str]:
    return [line for statement in block for line in statement.code()]


def scoped(*lines: str) -> list[str]:
    return ["{", *lines, "}"]


def _falling_into(label: str) -> list[str]:
    return [f"OpBranch %{label}", f"%{label}:"]


def words(lines: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(lines)))


def run(block: Iterable[Statement], m: Machine, functions: Functions) -> None:
    for statement in block:
        if not m.active.any():
            return
        statement.run(m, functions)


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks:
            yield from walk(inner)


def pruned(block: Block, kept: Collection[Statement], labels: tuple[str, ...]) -> Block:
    """What is kept of a statement that goes takes its place, less the jumps that needed it."""
    result: list[Statement] = []
    for statement in block:
        if statement not in kept:
            result += (s for inner in statement.blocks for s in pruned(inner, kept, labels))
        elif statement.target in (None, *labels):
            inside = (*labels, *statement.labels)
            blocks = tuple(pruned(inner, kept, inside) for inner in statement.blocks)
            result.append(replace(statement, blocks=blocks))
    return tuple(result)


@dataclass(frozen=True, eq=False)
class Assign(Statement):
    place: Place
    source: Expression

    def lines(self) -> list[str]:
        return [f"{self.place.text} = {self.source.text};"]

    def code(self) -> list[str]:
        kind, source = self.place.type, self.source
        value = source.code_as(kind) if isinstance(kind, Integer) else source.code
        return [f"OpStore {self.place.pointer} {value}"]

    def run(self, m: Machine, functions: Functions) -> None:
        self.place.store(m, self.source.value(m), m.active)


@dataclass(frozen=True, eq=False)
class Barrier(Statement):
    spaces: tuple[str, ...]

    def lines(self) -> list[str]:
        return [f"barrier({' | '.join(f'CLK_{s.upper()}_MEM_FENCE' for s in self.spaces)});"]

    def code(self) -> list[str]:
        memories = {LOCAL: "|WorkgroupMemory", GLOBAL: "|CrossWorkgroupMemory"}
        semantics = "".join(memories[space] for space in self.spaces)
        return [f"OpControlBarrier Workgroup Workgroup Ordered{semantics}"]

    def run(self, m: Machine, functions: Functions) -> None:
        m.barrier(self.spaces)


@dataclass(frozen=True, eq=False)
class Jump(Statement):
    """A break, continue, goto or return."""

    text: str
    label: str

    def lines(self) -> list[str]:
        return [self.text]

    def code(self) -> list[str]:
        return scoped(f"OpBranch %at_{self.label}", "%unreached:")

    def run(self, m: Machine, functions: Functions) -> None:
        m.jump(self.label)

    @property
    def target(self) -> str:
        return self.label


@dataclass(frozen=True, eq=False)
class Together(Statement):
    """Statements that are kept or dropped as one."""

    parts: Block

    def lines(self) -> list[str]:
        return [line for part in self.parts for line in part.lines()]

    def code(self) -> list[str]:
        return code_of(self.parts)

    def run(self, m: Machine, functions: Functions) -> None:
        run(self.parts, m, functions)

    @property
    def title(self) -> str:
        lines = [line.strip() for line in self.lines()]
        return " ".join(lines if len(lines) <= 3 else [*lines[:2], "..."])


@dataclass(frozen=True, eq=False)
class If(Statement):
    """Its blocks are the two sides."""

    condition: Expression

    def lines(self) -> list[str]:
        yes, no = map(indented, self.blocks)
        return [f"if ({self.condition.text}) {{", *yes, *(["} else {", *no] if no else []), "}"]

    def code(self) -> list[str]:
        yes, no = map(code_of, self.blocks)
        branch = f"OpBranchConditional {self.condition.truth} %yes %no"
        return scoped(branch, "%yes:", *yes, "OpBranch %end", "%no:", *no, *_falling_into("end"))

    def run(self, m: Machine, functions: Functions) -> None:
        holds, after = self.condition.holds(m), m.nobody
        for side, block in zip((m.active & holds, m.active & ~holds), self.blocks, strict=True):
            m.active = side
            run(block, m, functions)
            after = after | m.active
        m.active = after


@dataclass(frozen=True, eq=False)
class Switch(Statement):
    """It has a block for each of `cases`, in which None is the default."""

    name: str
    selector: Expression
    cases: tuple[int | None, ...]

    def lines(self) -> list[str]:
        lines = [f"switch ({self.selector.text}) {{"]
        for case, block in zip(self.cases, self.blocks, strict=True):
            lines += ["default:" if case is None else f"case {case}:", *indented(block)]
        return [*lines, *([] if self.blocks[-1] else ["    ;"]), "}"]

    def code(self) -> list[str]:
        after, arms = f"at_after_{self.name}", {x: f"arm{n}" for n, x in enumerate(self.cases)}
        cases = " ".join(f"{case} %{arm}" for case, arm in arms.items() if case is not None)
        lines = [f"OpSwitch {self.selector.code} %{arms.get(None, after)} {cases}", "%arm0:"]
        for block, following in zip(self.blocks, [*arms.values(), after][1:], strict=True):
            lines += [*code_of(block), *_falling_into(following)]
        return scoped(*lines)

    def run(self, m: Machine, functions: Functions) -> None:
        selector = self.selector.value(m)[:, 0].astype(np.int64)
        others = ~np.isin(selector, [case for case in self.cases if case is not None])
        entering, m.active = m.active, m.nobody
        for case, block in zip(self.cases, self.blocks, strict=True):
            m.active = m.active | entering & (others if case is None else selector == case)
            run(block, m, functions)
        if None not in self.cases:
            m.active = m.active | entering & others
        m.land(f"after_{self.name}")

    @property
    def labels(self) -> tuple[str, ...]:
        return (f"after_{self.name}",)


@dataclass(frozen=True, eq=False)
class Loop(Statement):
    """Counts up to a limit, which is worked out anew each time. Nothing else sets the counter."""

    FORMS = ("for", "while", "do", "goto")

    form: str
    counter: Place
    limit: Expression

    def lines(self) -> list[str]:
        i, limit, body = self.counter, self.limit, indented(self.blocks[0])
        return {
            "for": [f"for ({i} = 0; {i} < {limit}; {i}++) {{", *body, "}"],
            "while": [f"{i} = 0;", f"while ({i} < {limit}) {{", f"    {i}++;", *body, "}"],
            "do": [f"{i} = 0;", "do {", *body, f"}} while (++{i} < {limit});"],
            "goto": [f"{i} = 0;", f"again_{i}:", *body, f"if (++{i} < {limit}) goto again_{i};"],
        }[self.form]

    def code(self) -> list[str]:
        i, kind = self.counter, type_id(self.counter.type)
        step = [f"OpStore {i.pointer} (OpIAdd {kind} {i.code} {kind}:1)"]
        test = f"OpBranchConditional {compare('<', i, self.limit).truth} %body %at_after_{i}"
        first = "test" if self.form in ("for", "while") else "body"
        before, after = (step, []) if self.form == "while" else ([], step)
        body = [
            "%body:",
            *before,
            *code_of(self.blocks[0]),
            *_falling_into(f"at_next_{i}"),
            *after,
            "OpBranch %test",
        ]
        blocks = ["%test:", test, *body] if first == "test" else [*body, "%test:", test]
        return scoped(
            f"OpStore {i.pointer} {kind}:0", f"OpBranch %{first}", *blocks, f"%at_after_{i}:"
        )

    def run(self, m: Machine, functions: Functions) -> None:
        counter, done = self.counter, m.nobody
        below = compare("<", counter, self.limit)
        counter.store(m, np.zeros((len(m.items), 1)), m.active)
        going = below.holds(m) if self.form in ("for", "while") else m.everybody
        while True:
            done, m.active = done | m.active & ~going, m.active & going
            if not m.active.any():
                break
            if self.form == "while":
                counter.store(m, counter.value(m) + 1, m.active)
            run(self.blocks[0], m, functions)
            m.land(f"next_{counter}")
            if self.form != "while":
                counter.store(m, counter.value(m) + 1, m.active)
            going = below.holds(m)
        m.active = done
        m.land(f"after_{counter}")

    @property
    def title(self) -> str:
        return f"{self.form} loop, while {self.counter} < {self.limit}"

    @property
    def labels(self) -> tuple[str, ...]:
        return f"next_{self.counter}", f"after_{self.counter}"


@dataclass(frozen=True, eq=False)
class Labelled(Statement):
    """A block with a label at its end."""

    label: str

    def lines(self) -> list[str]:
        return ["{", *indented(self.blocks[0]), "}", f"{self.label}:;"]

    def code(self) -> list[str]:
        return scoped(*code_of(self.blocks[0]), *_falling_into(f"at_{self.label}"))

    def run(self, m: Machine, functions: Functions) -> None:
        run(self.blocks[0], m, functions)
        m.land(self.label)

    @property
    def title(self) -> str:
        return f"{self.label}:"

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,)


@dataclass(frozen=True, eq=False)
class Call(Statement):
    result: Place
    name: str
    arguments: tuple[Expression, ...]

    def lines(self) -> list[str]:
        return [f"{self.result} = {self.name}({', '.join(a.text for a in self.arguments)});"]

    def code(self) -> list[str]:
        given = " ".join(argument.code for argument in self.arguments)
        call = f"(OpFunctionCall {type_id(self.result.type)} %{self.name} {given})"
        return [f"OpStore {self.result.pointer} {call}"]

    def run(self, m: Machine, functions: Functions) -> None:
        function = functions[self.name]
        function.run(m, functions, [argument.value(m) for argument in self.arguments])
        self.result.store(m, function.parameters[0].value(m), m.active)


@dataclass(frozen=True, eq=False)
class Declare(Statement):
    """A variable with its initialiser, or with the statements that fill it."""

    variable: Place
    source: Expression | None
    filling: Block = ()

    def lines(self) -> list[str]:
        space = "local " if self.variable.space == LOCAL else ""
        source = f" = {self.source.text}" if self.source else ""
        declared = f"{space}{declare(self.variable.type, self.variable.text)}{source};"
        return [declared, *Together(self.filling).lines()]

    def code(self) -> list[str]:
        variable, storage = self.variable, SPACES[self.variable.space]
        lines = [
            f"{variable.pointer} = OpVariable {pointer_id(variable.type, variable.space)} {storage}"
        ]
        lines += Assign(variable, self.source).code() if self.source else []
        return [*lines, *code_of(self.filling)]

    def run(self, m: Machine, functions: Functions) -> None:
        if self.source:
            self.variable.store(m, self.source.value(m), m.everybody)
        run(self.filling, m, functions)


@dataclass(frozen=True, eq=False)
class Function:
    """One that is not a kernel returns what has become of its first parameter."""

    name: str
    parameters: tuple[Place, ...]
    declarations: tuple[Declare, ...]
    body: Block
    is_kernel: bool = False

    @cached_property
    def _statements(self) -> Block:
        """The body, after the declarations that it needs."""
        statements, used = list(self.body), words(indented(self.body))
        for declaration in reversed(self.declarations):
            if declaration.variable.text in used:
                statements.insert(0, declaration)
                used |= words(declaration.lines())
        return tuple(statements)

    def lines(self) -> list[str]:
        result = self.parameters[0]
        head = f"kernel void {self.name}" if self.is_kernel else declare(result.type, self.name)
        parameters = ", ".join(declare(p.type, p.text) for p in self.parameters)
        last = [] if self.is_kernel else [f"    return {result};"]
        return [f"{head}({parameters})", "{", *indented(self._statements), *last, "}"]

    def code(self) -> list[str]:
        """Each parameter is copied to a variable."""
        result, parameters = self.parameters[0], self.parameters
        head = (
            f"kernel {self.name}"
            if self.is_kernel
            else f"%{self.name} = function {type_id(result.type)}"
        )
        lines = [
            f"{head} {' '.join(f'({type_id(p.type)} {p.pointer}_given)' for p in parameters)} {{"
        ]
        for parameter in parameters:
            lines += [
                *Declare(parameter, None).code(),
                f"OpStore {parameter.pointer} {parameter.pointer}_given",
            ]
        last = [] if self.is_kernel else [f"OpReturnValue {result.code}"]
        return [*lines, *code_of(self._statements), *_falling_into(f"at_{self.name}"), *last, "}"]

    def run(self, m: Machine, functions: Functions, arguments: Sequence[Array]) -> None:
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            parameter.store(m, argument, m.everybody)
        run(self._statements, m, functions)
        m.land(self.name)

    def keeping(self, kept: Collection[Statement]) -> Function:
        return replace(self, body=pruned(self.body, kept, (self.name,)))
