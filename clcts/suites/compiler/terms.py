"""Programs whose every part adds a term of its own to one number, in an order that shows."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from clcts.harness import POINTER_SIZE, Bytes, Fixture, Info, Op, Program, SpirvModule, uints

HEAD = "kernel void result(global uint *out, uint x)\n{\n"
TAIL = "    *out = x;\n}\n"
BROKEN = f"{HEAD}    x = undeclared;\n{TAIL}"
# The ids of the module's specialisation constants: a term, and whether to add it.
TERM_ID, SWITCH_ID = 7, 12
_SPEC_ID = 1


def term(number: int) -> int:
    return (number + 1) * 2654435761 % 2**31


def adding(*expressions: int | str) -> str:
    return "".join(f"    x = x * 31 + ({expression});\n" for expression in expressions)


def kernel(body: str, name: str = "result") -> str:
    return HEAD.replace("result", name) + body + TAIL


def simple(number: int = 0) -> str:
    return kernel(adding(term(number)))


def function(number: int) -> str:
    return f"uint part{number}(uint x)\n{{\n{adding(term(number))}    return x;\n}}\n"


def calling(numbers: Iterable[int]) -> str:
    return kernel("".join(f"    x = part{number}(x);\n" for number in numbers))


def declaring(numbers: Iterable[int]) -> str:
    return "".join(f"uint part{number}(uint x);\n" for number in numbers)


def quoted(folder: Path) -> str:
    """For -I. Quotes have a test of their own, so they are used only if they must be."""
    return f'"{folder}"' if " " in str(folder) else str(folder)


def module(t: Fixture) -> Bytes:
    """For clCreateProgramWithIL. Skips if the device does not take it."""
    t.need("opencl_2_1", "spirv")
    return assembled(t.device.address_bits)


def assembled(address_bits: int) -> Bytes:
    """`simple` as SPIR-V, with its term as a specialisation constant."""
    m = SpirvModule(address_bits)
    added = m.value(Op.SpecConstant, m.uint, term(0), section="globals")
    is_added = m.value(Op.SpecConstantTrue, m.truth, section="globals")
    for constant, number in (added, TERM_ID), (is_added, SWITCH_ID):
        m.emit(Op.Decorate, constant, _SPEC_ID, number, section="decorations")
    with m.kernel("result", m.global_uints, m.uint) as (out, x):
        chosen = m.value(Op.Select, m.uint, is_added, added, m.number(0))
        scaled = m.value(Op.IMul, m.uint, x, m.number(31))
        m.emit(Op.Store, out, m.value(Op.IAdd, m.uint, scaled, chosen))
    return m.words(0x00010000)


def built(t: Fixture, text: str | Sequence[str], options: str | None = "") -> Program:
    program = t.context.program(text)
    program.build(t.context.devices, options)
    return program


def compiled(
    t: Fixture, text: str, options: str | None = "", headers: Mapping[str, str] = {}
) -> Program:
    program = t.context.program(text)
    embedded = {name: t.context.program(header) for name, header in headers.items()}
    program.compile(t.context.devices, options, embedded)
    t.progress()
    return program


def reloaded(t: Fixture, program: Program) -> Program:
    """A program from its binary. Asked for its size alone, the list of binaries is one pointer."""
    t.call("clGetProgramInfo", program, Info.PROGRAM_BINARIES, 0, None, size := t.output())
    t.expect_number("the size of CL_PROGRAM_BINARIES", t.number(size), POINTER_SIZE)
    return t.context.program_from_binary(program.binary())


def expect_terms(t: Fixture, program: Program, terms: Iterable[int], name: str = "result") -> None:
    """Runs a kernel and lets go of it, so that the program may be built again."""
    start = number = t.rng.getrandbits(32)
    for one in terms:
        number = (number * 31 + one) % 2**32
    out = t.buffer(unlike=uints([number]))
    with program.kernel(name) as made:
        t.queue.task(made, [out, start])
        t.queue.finish()
    t.expect_numbers(t.read(out, uints([number])), [number], f"the result, from {start}")


def expect_parts(
    t: Fixture, program: Program, numbers: Iterable[int], name: str = "result"
) -> None:
    expect_terms(t, program, map(term, numbers), name)
