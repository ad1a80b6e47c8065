"""Source text, however it is cut up, and however long it or its names are."""

import numpy as np

from clcts.harness import Fixture, Handles, Info, Tag, axes

from . import suite
from .queries import expect_answer
from .terms import (
    HEAD,
    TAIL,
    adding,
    built,
    calling,
    compiled,
    expect_parts,
    expect_terms,
    function,
    kernel,
    simple,
    term,
)

LINES = [HEAD, "", *(adding(term(number)) for number in range(4)), "", TAIL]
WHOLE = "".join(LINES)
JUNK = "@ no part of the source"

Pieces = tuple[list[str], list[int] | None]


def _counted(texts: list[str], every: int = 1) -> Pieces:
    """Some of the strings have a length, and go on beyond it."""
    lengths = [len(text) if n % every == 0 else 0 for n, text in enumerate(texts)]
    return [
        text + (JUNK if length else "") for text, length in zip(texts, lengths, strict=True)
    ], lengths


UPSTREAMS: dict[str, Pieces] = {
    "program": ([WHOLE], [len(WHOLE)]),
    "multistring": (LINES, [len(line) for line in LINES]),
    "null_terminated": ([WHOLE], None),
    "null_terminated_multi_line": (LINES, None),
    "null_terminated_partial_multi_line": _counted(LINES, 2),
    "discreet_length": _counted(LINES),
}
OTHERS: dict[str, Pieces] = {
    "one_counted": _counted([WHOLE]),
    "one_of_length_zero": ([WHOLE], [0]),
    "all_of_length_zero": (LINES, [0] * len(LINES)),
    "last_counted": ([*LINES[:-1], TAIL + JUNK], [0] * (len(LINES) - 1) + [len(TAIL)]),
    "each_letter": _counted(list(WHOLE)),
    "cut_in_words": ([WHOLE[at : at + 5] for at in range(0, len(WHOLE), 5)], None),
    "empty_strings": (["", *LINES[:3], "", *LINES[3:], ""], None),
    "no_final_newline": ([WHOLE.strip() + " // the end"], None),
    "crlf": ([WHOLE.replace("\n", "\r\n")], None),
    "spliced_lines": ([WHOLE.replace("31", "3\\\n1")], None),
    "long_comment": ([f"/* {'%s %n ' * 50_000}*/", WHOLE], None),
}


@suite.test(Tag.KHRONOS, each=UPSTREAMS, name="test_load_{}_source", effort=100)
def _load(t: Fixture, pieces: Pieces) -> None:
    """Every string counts, up to its length or else its end."""
    (program := t.context.program(*pieces)).build(t.context.devices, None)
    expect_parts(t, program, range(4))


@suite.test(Tag.KHRONOS, effort=100)
def test_load_two_kernel_source(t: Fixture) -> None:
    """Each of two strings has a kernel."""
    program = built(t, [kernel(adding(term(n)), f"kernel{n}") for n in range(2)])
    for n in range(2):
        expect_parts(t, program, [n], f"kernel{n}")


def _joined(pieces: Pieces) -> str:
    texts, lengths = pieces
    return "".join(text[: lengths[n] or None] if lengths else text for n, text in enumerate(texts))


@suite.test(Tag.KHRONOS, cases=axes(pieces=UPSTREAMS))
def test_get_program_source(t: Fixture, pieces: Pieces) -> None:
    """A program gives back its strings, joined."""
    expect_answer(t, t.context.program(*pieces), Info.PROGRAM_SOURCE, _joined(pieces))


@suite.test(cases=axes(pieces=OTHERS), effort=100)
def test_source_pieces(t: Fixture, pieces: Pieces) -> None:
    """Strings may be empty, or end anywhere, and the source is the same once it is built."""
    (program := t.context.program(*pieces)).build(t.context.devices, "")
    expect_parts(t, program, range(4))
    t.expect_info(program, Info.PROGRAM_SOURCE, _joined(pieces))


@suite.test(effort=100)
def test_source_is_copied(t: Fixture) -> None:
    """The text may be overwritten once the program is made."""
    text = np.frombuffer(WHOLE.encode() + b"\0", np.uint8)
    memory = t.host(text)
    program = t.call(
        "clCreateProgramWithSource", t.context, 1, Handles([memory], "const char *"), None
    )
    memory.poison(text)
    program.build([], "")
    expect_parts(t, program, range(4))


@suite.test(Tag.KHRONOS, cases=axes(lines=(64, 4096)), effort=300)
def test_large_compile(t: Fixture, lines: int) -> None:
    """Each of thousands of strings is a line."""
    # A plain sum: a chain of so many products can keep an optimiser busy for minutes.
    summing = [f"    sum += {term(n)}u * __LINE__;\n" for n in range(lines)]
    first_line = HEAD.count("\n") + 2
    total = sum(term(n) * (first_line + n) for n in range(lines))
    program = built(t, [HEAD, "    uint sum = 0;\n", *summing, adding("sum"), TAIL])
    expect_terms(t, program, [total % 2**32])


LETTERS = [2**n for n in range(5, 12)]


def _name(length: int, end: str = "z") -> str:
    return ("name_" * length)[: length - 1] + end


@suite.test(Tag.KHRONOS, cases=axes(letters=LETTERS), effort=100)
def test_kernel_name_size(t: Fixture, letters: int) -> None:
    """A kernel with a long name runs, and knows its name. The longest also survives a link."""
    name = _name(letters)
    program = built(t, text := kernel(adding(term(0)), name))
    expect_parts(t, program, [0], name)
    expect_answer(t, program.kernel(name), Info.KERNEL_FUNCTION_NAME, name)
    if letters == LETTERS[-1] and t.device.has("linker"):
        expect_parts(t, t.context.link([compiled(t, text)]), [0], name)


TWINS = {
    "long": (_name(200, "a"), _name(200, "b")),
    "longer_than_a_file_name": (_name(300, "a"), _name(300, "b")),
    "one_starts_the_other": ("run_more", "run"),
    "by_case": ("run", "Run"),
    "one_letter": ("a", "b"),
    "of_the_c_library": ("puts", "strlen"),
    "like_mangled": ("Z3runPj", "run_workgroup"),
}


@suite.test(cases=axes(names=TWINS), effort=100)
def test_kernel_names_differ(t: Fixture, names: tuple[str, str]) -> None:
    """Kernels whose names are much alike are told apart."""
    program = built(t, [kernel(adding(term(n)), name) for n, name in enumerate(names)])
    for n, name in enumerate(names):
        expect_parts(t, program, [n], name)


@suite.test(cases=axes(of=("function", "argument", "macro", "header")), effort=100)
def test_long_names(t: Fixture, of: str) -> None:
    """Other names may be long too: 300 letters, or 100 for a header."""
    name = _name(300)
    if of == "function":
        program = built(t, (function(0) + calling([0])).replace("part0", name))
    elif of == "argument":
        program = built(t, simple().replace("out", name), "-cl-kernel-arg-info")
        t.expect_info(program.kernel("result"), Info.KERNEL_ARG_NAME, name, argument=0)
    elif of == "macro":
        program = built(t, kernel(adding(name)), f"-D {name}={term(0)}")
    else:
        text = f'#include "{name[:98]}.h"\n{calling([0])}'
        program = t.context.link([compiled(t, text, headers={f"{name[:98]}.h": function(0)})])
    expect_parts(t, program, [0])


@suite.test(effort=300)
def test_many_kernels(t: Fixture) -> None:
    """A program may have a hundred kernels, each its own."""
    names = [f"kernel{n}" for n in range(100)]
    program = built(t, [kernel(adding(term(n)), name) for n, name in enumerate(names)])
    t.expect_info(program, Info.PROGRAM_NUM_KERNELS, len(names))
    for n in 0, 1, 64, 99:
        expect_parts(t, program, [n], names[n])
