"""Changes to a module that leave its meaning as it is."""

import copy
import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from clcts.harness import Op, SpirvModule
from clcts.harness.support import (
    CAPABILITY_NUMBERS,
    Id,
    Instruction,
    enumerant,
    functions_in,
    string,
)

Block: TypeAlias = list[Instruction]
# It changes a module in place, and may return others that are to be linked with it.
Rewriting: TypeAlias = Callable[[SpirvModule, random.Random], Sequence[SpirvModule] | None]

# The highest id that every consumer must take.
_MOST_IDS = 4_194_302
_FUNCTION = enumerant("StorageClass", "Function")
_NAMES = ("x", "x", "", "get_global_id", "printf", "llvm.trap", "größe", "a b", "n" * 1000, "main")
_OPENING = (Op.Label, Op.Phi, Op.Variable)
_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain, Op.InBoundsPtrAccessChain)


def _blocks(function: Sequence[Instruction]) -> list[Block]:
    starts = [at for at, one in enumerate(function) if one[0] == Op.Label]
    ends = [*starts[1:], len(function) - 1]
    return [list(function[at:end]) for at, end in zip(starts, ends, strict=True)]


def _with_blocks(m: SpirvModule, change: Callable[[list[Block]], list[Block]]) -> None:
    code: list[Instruction] = []
    for function in functions_in(m.sections["code"]):
        head = [one for one in function if one[0] in (Op.Function, Op.FunctionParameter)]
        code += [*head, *(x for block in change(_blocks(function)) for x in block), function[-1]]
    m.sections["code"] = code


def _sprinkle(m: SpirvModule, rng: random.Random, make: Callable[[], Instruction]) -> None:
    """Puts instructions between the others, past the phis and the variables of a block."""

    def sprinkled(block: Block) -> Iterator[Instruction]:
        for one in block:
            if one[0] not in _OPENING and rng.random() < 0.4:
                yield make()
            yield one

    _with_blocks(m, lambda blocks: [list(sprinkled(block)) for block in blocks])


def _every(m: SpirvModule) -> list[Instruction]:
    return [one for section in m.sections.values() for one in section]


def renumbered(m: SpirvModule, rng: random.Random) -> None:
    numbers = [0, *rng.sample(range(1, _MOST_IDS // 16), m.last_id)]
    for one in _every(m):
        one[:] = [Id(numbers[word]) if isinstance(word, Id) else word for word in one]
    m.last_id = _MOST_IDS


def _name(m: SpirvModule, choose: Callable[[int], str]) -> None:
    for number in sorted({word for one in _every(m) for word in one if isinstance(word, Id)}):
        m.emit(Op.Name, number, *string(choose(number)), section="names")
    for one in m.sections["globals"]:
        if one[0] == Op.TypeStruct:
            m.emit(Op.MemberName, one[1], 1, *string("member"), section="names")


def named(m: SpirvModule, rng: random.Random) -> None:
    kernel = m.sections["entry points"][0][2]
    _name(m, lambda number: "subject" if number == kernel else f"thing{number}")


def named_oddly(m: SpirvModule, rng: random.Random) -> None:
    """Names mean nothing, even those of built-in functions, and need not differ."""
    _name(m, lambda number: _NAMES[number % len(_NAMES)])


def with_lines(m: SpirvModule, rng: random.Random) -> None:
    m.emit(Op.String, file := m.new_id(), *string("a folder/a file.cl"), section="debug")
    _sprinkle(m, rng, lambda: rng.choice([[Op.Line, file, rng.randrange(999), 7], [Op.NoLine]]))


def with_source(m: SpirvModule, rng: random.Random) -> None:
    without_source(m, rng)
    m.emit(Op.String, file := m.new_id(), *string("kernel.cl"), section="debug")
    m.emit(Op.SourceExtension, *string("cl_khr_byte_addressable_store"), section="debug")
    language = enumerant("SourceLanguage", "OpenCL_C")
    m.emit(Op.Source, language, 102000, file, *string("kernel void"), section="debug")
    m.emit(Op.SourceContinued, *string(" other(void) {}"), section="debug")


def without_source(m: SpirvModule, rng: random.Random) -> None:
    m.sections["debug"] = []


def processed(m: SpirvModule, rng: random.Random) -> None:
    m.emit(Op.ModuleProcessed, *string("by nothing"), section="processes")


def functions_reordered(m: SpirvModule, rng: random.Random) -> None:
    m.sections["code"] = [one for x in reversed(functions_in(m.sections["code"])) for one in x]
    for name in "header", "decorations":
        rng.shuffle(m.sections[name])


def _dominators(blocks: Sequence[Block]) -> dict[int, set[int]]:
    """By its label, those of the blocks that come before each on every way to it."""
    labels = [block[0][1] for block in blocks]
    sources = {
        label: [b[0][1] for b in blocks if any(isinstance(x, Id) and x == label for x in b[-1])]
        for label in labels
    }
    found = {label: set(labels) for label in labels[1:]} | {labels[0]: {labels[0]}}
    for label in labels[1:] * len(labels):
        found[label] = {label} | found[label].intersection(*(found[x] for x in sources[label]))
    return found


def blocks_reordered(m: SpirvModule, rng: random.Random) -> None:
    """A block need only follow those that dominate it."""

    def reordered(blocks: list[Block]) -> list[Block]:
        before, order = _dominators(blocks), list[Block]()
        while blocks:
            placed = {block[0][1] for block in order}
            ready = [b for b in blocks if before[b[0][1]] - placed == {b[0][1]}]
            order.append(rng.choice([ready[-1], *ready]))
            blocks.remove(order[-1])
        return order

    _with_blocks(m, reordered)


def with_nops(m: SpirvModule, rng: random.Random) -> None:
    _sprinkle(m, rng, lambda: [Op.Nop])


def with_dead_code(m: SpirvModule, rng: random.Random) -> None:
    """Values and a function that nothing uses, and blocks that nothing reaches."""

    def unused() -> Instruction:
        return [Op.IMul, m.uint, m.new_id(), m.number(rng.randrange(99)), m.number(3)]

    _sprinkle(m, rng, unused)
    _with_blocks(m, lambda blocks: [*blocks, [[Op.Label, m.new_id()], unused(), [Op.Unreachable]]])
    m.value(Op.Function, m.uint, 0, m.type(Op.TypeFunction, m.uint))
    m.sections["code"] += [[Op.Label, m.new_id()], [Op.ReturnValue, m.number(1)], [Op.FunctionEnd]]


def phis_as_variables(m: SpirvModule, rng: random.Random) -> None:
    def without_phis(blocks: list[Block]) -> list[Block]:
        by_label = {block[0][1]: block for block in blocks}
        for phi in [one for block in blocks for one in block if one[0] == Op.Phi]:
            _, kind, result, *pairs = phi
            variable = m.new_id()
            blocks[0].insert(
                1, [Op.Variable, m.type(Op.TypePointer, _FUNCTION, kind), variable, _FUNCTION]
            )
            for value, label in zip(pairs[::2], pairs[1::2], strict=True):
                by_label[label].insert(-1, [Op.Store, variable, value])
            phi[:] = [Op.Load, kind, result, variable]
        return blocks

    _with_blocks(m, without_phis)


def specialisable(m: SpirvModule, rng: random.Random) -> None:
    """All but the constants that a type or an index into a structure has."""
    shaping = (one for one in _every(m) if one[0] in (Op.TypeArray, *_CHAINS))
    fixed = {word for one in shaping for word in one if isinstance(word, Id)}
    for one in m.sections["globals"]:
        if one[0] == Op.ConstantComposite:
            one[0] = Op.SpecConstantComposite
        elif one[0] == Op.Constant and one[2] not in fixed:
            one[0] = Op.SpecConstant
            if rng.random() < 0.5:
                m.decorate(one[2], "SpecId", int(one[2]))


def with_hints(m: SpirvModule, rng: random.Random) -> None:
    """Every address is aligned for a byte."""
    controls = [enumerant("FunctionControl", name) for name in ("Inline", "DontInline")]
    aligned, others = enumerant("MemoryAccess", "Aligned"), ("None", "Volatile", "Nontemporal")
    for one in m.sections["code"]:
        if one[0] == Op.Function:
            one[3] = rng.choice(controls)
        elif one[0] in (Op.Load, Op.Store) and one[-1] not in m.built_ins.values():
            one += [aligned | enumerant("MemoryAccess", rng.choice(others)), 1]
        elif one[0] == Op.BranchConditional:
            one += [rng.randrange(1, 99), rng.randrange(99)]


def without_linkage(m: SpirvModule, rng: random.Random) -> None:
    """A built-in variable needs only its BuiltIn decoration."""
    kept = enumerant("Decoration", "BuiltIn")
    m.sections["decorations"] = [one for one in m.sections["decorations"] if one[2] == kept]
    m.sections["header"].remove([Op.Capability, CAPABILITY_NUMBERS["Linkage"]])


def decorated_by_groups(m: SpirvModule, rng: random.Random) -> None:
    constant, group = enumerant("Decoration", "Constant"), m.new_id()
    targets = [one[1] for one in m.sections["decorations"] if one[2] == constant]
    m.sections["decorations"] = [one for one in m.sections["decorations"] if one[2] != constant]
    m.decorate(group, "Constant")
    m.sections["decorations"] += [[Op.DecorationGroup, group], [Op.GroupDecorate, group, *targets]]


def linked(m: SpirvModule, rng: random.Random) -> list[SpirvModule]:
    """Each function but the kernel goes to a module of its own."""
    functions, kernel = functions_in(m.sections["code"]), m.sections["entry points"][0][2]

    def keeping(part: SpirvModule, own: int) -> SpirvModule:
        part.sections["code"] = []
        for function in functions:
            if (name := function[0][2]) == own:
                part.sections["code"] = function
            elif name != kernel:
                heads = (Op.Function, Op.FunctionParameter, Op.FunctionEnd)
                part.sections["declarations"] += [one for one in function if one[0] in heads]
            if name != kernel:
                linkage = enumerant("LinkageType", "Export" if name == own else "Import")
                part.decorate(name, "LinkageAttributes", *string(f"part{name}"), linkage)
        if own != kernel:
            part.sections["entry points"] = []
        return part

    others = [keeping(copy.deepcopy(m), x[0][2]) for x in functions if x[0][2] != kernel]
    keeping(m, kernel)
    return others


def all_at_once(m: SpirvModule, rng: random.Random) -> None:
    for rewriting in (
        phis_as_variables,
        with_hints,
        blocks_reordered,
        functions_reordered,
        with_dead_code,
        named,
        renumbered,
    ):
        rewriting(m, rng)


REWRITINGS: dict[str, Rewriting] = {
    "unchanged": lambda m, rng: None,
    **{
        rewriting.__name__: rewriting
        for rewriting in (
            *(renumbered, named, named_oddly, with_lines, with_source, without_source, processed),
            *(functions_reordered, blocks_reordered, with_nops, with_dead_code, phis_as_variables),
            *(specialisable, with_hints, without_linkage, decorated_by_groups, linked, all_at_once),
        )
    },
}
