"""Headers, on disk and embedded."""

from clcts.harness import Fixture, Handles, Tag, Text, axes

from . import suite
from .terms import adding, built, compiled, expect_parts, kernel, quoted, term

INCLUDING = '#include "addend.h"\n' + kernel(adding("TERM"))


def defining(number: int) -> str:
    return f"#define TERM {term(number)}\n"


@suite.test(Tag.KHRONOS, cases=axes(headers=(2, 17, 256)), needs=["linker"], effort=200)
def test_multiple_embedded_headers(t: Fixture, headers: int) -> None:
    """Each of many headers is found by its name, which has up to three folders."""
    texts = {"deep/" * (n % 4) + f"part{n}.h": adding(term(n)) for n in range(headers)}
    text = kernel("".join(f'#include "{name}"\n' for name in texts))
    shuffled = dict(t.rng.sample(list(texts.items()), headers))
    expect_parts(t, t.context.link([compiled(t, text, headers=shuffled)]), range(headers))


@suite.test(Tag.KHRONOS, effort=200)
def test_options_include_directory(t: Fixture) -> None:
    """A program that is built again with another -I takes its header from there."""
    program = t.context.program(INCLUDING)
    for number in range(2):
        program.build(t.context.devices, f"-I {quoted(t.files({'addend.h': defining(number)}))}")
        expect_parts(t, program, [number])


@suite.test(Tag.KHRONOS, effort=100)
def test_preprocessor_include(t: Fixture) -> None:
    """A header may be named by its whole path."""
    path = t.files({"addend.h": defining(0)}) / "addend.h"
    expect_parts(t, built(t, INCLUDING.replace("addend.h", str(path))), [0])


FOLDERS = {
    "with_spaces": "my  own headers",
    "long": "/".join(["deep" * 10] * 12),
    "like_options": "to-create-library-cl-std=CL9.9-Werror",
}


@suite.test(
    cases=axes(folder=("quoted", *FOLDERS, "last_of_many", "first_of_two", "after_a_missing")),
    effort=100,
)
def test_include_options(t: Fixture, folder: str) -> None:
    """-I takes a folder in quotes, and several are searched in order."""
    if folder in ("quoted", "with_spaces"):
        t.need("opencl_3_0")
    name = FOLDERS.get(folder, "a")
    root = t.files({f"{name}/addend.h": defining(0), "b/addend.h": defining(1), "c/other.h": ""})
    wanted = (
        f'-I "{root / name}"'
        if folder in ("quoted", "with_spaces")
        else f"-I {quoted(root / name)}"
    )
    options = {
        "last_of_many": f"-I {quoted(root / 'c')} " * 40 + wanted,
        "first_of_two": f"{wanted} -I {quoted(root / 'b')}",
        "after_a_missing": f"-I {quoted(root / 'none')} {wanted}",
    }
    expect_parts(t, built(t, INCLUDING, f"{options.get(folder, wanted)} -D UNUSED=1"), [0])


@suite.test(
    cases=axes(header=("on_disk", "embedded", "by_path"), program=("same", "new")), effort=200
)
def test_changed_header(t: Fixture, header: str, program: str) -> None:
    """The same source and options give another result once the header has changed."""
    folder = t.files({})
    is_by_path = header == "by_path"
    text = INCLUDING.replace("addend.h", str(folder / "addend.h")) if is_by_path else INCLUDING
    made = t.context.program(text)
    for number in range(2):
        made = made if program == "same" else t.context.program(text)
        if header != "embedded":
            t.put_files(folder, {"addend.h": defining(number)})
            made.build(t.context.devices, "" if is_by_path else f"-I {quoted(folder)}")
            expect_parts(t, made, [number])
        else:
            made.compile(t.context.devices, "", {"addend.h": t.context.program(defining(number))})
            expect_parts(t, t.context.link([made]), [number])


EMBEDDINGS = {
    "in_angle_brackets": ("<addend.h>", {"addend.h": defining(0)}),
    "in_a_folder": ("<my/own/addend.h>", {"addend.h": defining(1), "my/own/addend.h": defining(0)}),
    "nested": ('"outer.h"', {"addend.h": defining(0), "outer.h": '#include "addend.h"\n'}),
    "unused_and_broken": ('"addend.h"', {"broken.h": "#error unused\n", "addend.h": defining(0)}),
    "no_final_newline": ('"addend.h"', {"addend.h": defining(0).strip()}),
    "before_the_disk": ('"addend.h"', {"addend.h": defining(0)}),
}


@suite.test(cases=axes(header=[*EMBEDDINGS]), needs=["linker"], effort=100)
def test_embedded_headers(t: Fixture, header: str) -> None:
    """Embedded headers may have folders and include each other, and come before those of -I."""
    name, headers = EMBEDDINGS[header]
    on_disk = header == "before_the_disk"
    options = f"-I {quoted(t.files({'addend.h': defining(1)}))}" if on_disk else ""
    program = compiled(t, INCLUDING.replace('"addend.h"', name), options, headers)
    expect_parts(t, t.context.link([program]), [0])


@suite.test(needs=["linker"], effort=100)
def test_embedded_header_twice(t: Fixture) -> None:
    """Of two headers with one name, the first counts."""
    program, headers = (
        t.context.program(INCLUDING),
        [t.context.program(defining(n)) for n in (0, 1)],
    )
    lists = 2, Handles(headers), Text("addend.h", "addend.h")
    t.call("clCompileProgram", program, 0, None, None, *lists, None, None)
    expect_parts(t, t.context.link([program]), [0])
