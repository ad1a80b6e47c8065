"""Where a call may stand, where its operands and its format may come from, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from clcts.harness import INT, Buffer, Fixture, KernelSet, Local, Source, Tag, axes, uints

from . import suite

# One work-item runs the statements. `x` has four numbers, and `fixed` has the same.
TEMPLATE = """
kernel void $name(global int *x, constant int *fixed, local int *scratch, global int *result)
{
    $use
}
"""
PRELUDE = r"""
constant char named_format[] = "named %d\n";
void say_one(int value) { printf("called %d\n", value); }
__attribute__((noinline)) void say_two(int a, int b) { say_one(a); printf("then %d\n", b); }
int doubled(global int *value) { return *value *= 2; }
"""


@dataclass(frozen=True)
class Use:
    """`text` is what the statements print. In it, `{0}` to `{3}` are the numbers in `x`, and
    `{4}` is twice the first."""

    c_name: str
    text: str
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pointer:
    c_name: str
    needs: tuple[str, ...] = ()


SPACES = {
    "global": Use(r'printf("%d %+d\n", *x, x[3]);', "{0} +{3}\n"),
    "constant": Use(r'printf("%d %+d\n", *fixed, fixed[3]);', "{0} +{3}\n"),
    "local": Use(
        r'local int own; own = x[0]; *scratch = x[3]; printf("%d %+d\n", own, *scratch);',
        "{0} +{3}\n",
    ),
    "private": Use(
        r'int own[] = {x[0], x[1], x[2]}; printf("%i\n", own[x[3] > 0 ? 2 : x[3] & 1]);', "{2}\n"
    ),
    "generic": Use(
        r'*scratch = x[1]; int *p = x[0] > 0 ? (int *)scratch : x; printf("%d\n", *p);',
        "{1}\n",
        ("generic",),
    ),
}
POINTERS = {
    "global": Pointer("(global void *)x"),
    "constant": Pointer("(constant void *)fixed"),
    "local": Pointer("(local void *)scratch"),
    "private": Pointer("(private void *)&own"),
    "generic": Pointer("(void *)scratch", ("generic",)),
    "null": Pointer("(global void *)0"),
}
PLACES = {
    "loop": Use(r'for (int i = 0; i < 4; i++) printf("%d;", x[i]);', "{0};{1};{2};{3};"),
    "branch": Use(
        r'if (x[0] < 0) printf("less %d\n", x[1]); else printf("more %d\n", x[2]);', "more {2}\n"
    ),
    "switch": Use(
        """for (int i = 0; i < 3; i++) switch (i + (x[0] < 0)) {
        case 0: printf("a%d", x[i]); break;
        case 1: printf("b%d", x[i]); break;
        default: printf("c%d", x[i]);
    }""",
        "a{0}b{1}c{2}",
    ),
    "not_reached": Use('if (x[0] < 0) printf("never");', ""),
    "short_circuit": Use('x[0] > 0 || printf("never"); x[0] < 0 || printf("once");', "once"),
    "function": Use("say_two(x[0], x[1]); say_one(x[2]);", "called {0}\nthen {1}\ncalled {2}\n"),
    "barrier": Use(
        'printf("%d,", x[0]); barrier(CLK_GLOBAL_MEM_FENCE); printf("%d", x[1]);', "{0},{1}"
    ),
    "changed_later": Use('printf("%d,", x[0]); x[0] *= 2; printf("%d", x[0]);', "{0},{4}"),
    "as_argument": Use('printf("%d", (printf("%d,", x[0]), x[1]));', "{0},{1}"),
    "surplus": Use('printf("%d,", x[1], doubled(x), 1.5f); printf("%d", x[0]);', "{1},{4}"),
    "surplus_alone": Use('printf("a,", doubled(x), "b"); printf("%d", x[0]);', "a,{4}"),
    "surplus_vector": Use('printf("%d,", x[0], vload4(0, x)); printf("%d", x[1]);', "{0},{1}"),
    "empty_format": Use('printf(""); printf("", doubled(x)); printf("%d", x[0]);', "{4}"),
    "null_in_format": Use(r'printf("%d,\0%d", x[0], x[1]); printf("%d", x[2]);', "{0},{2}"),
    "named_format": Use("printf(named_format, x[0]);", "named {0}\n"),
    "joined_literals": Use('printf("%" "d" "%s", x[0], "a" "b");', "{0}ab"),
    "like_putchar": Use(r"""printf("a"); printf("%c", 'b'); printf("%s", "c");""", "abc"),
    "like_puts": Use(r'printf("a\n"); printf("%s\n", "b"); printf("%s", "c\n");', "a\nb\nc\n"),
    "comparison": Use('printf("%d %d", x[0] > 0, (bool)x[1]);', "1 1"),
}
RESULTS = Use(
    r"""result[0] = printf("text\n");
    result[1] = printf("%d %s %d\n", x[0], "and", x[1]);
    result[2] = printf("%v4hld", vload4(0, x));
    result[3] = printf("a");
    result[4] = printf("");""",
    "text\n{0} and {1}\n{0},{1},{2},{3}a",
)
SUCCESSES = uints([0] * 5)
SPACE_KERNELS = KernelSet(TEMPLATE, use=SPACES)
RESULT_KERNELS = KernelSet(TEMPLATE, use={"results": RESULTS})
PLACE_KERNELS = {
    "default": KernelSet(TEMPLATE, prelude=PRELUDE, use=PLACES),
    "unoptimised": KernelSet(TEMPLATE, prelude=PRELUDE, options="-cl-opt-disable", use=PLACES),
}
POINTER_KERNELS = KernelSet(
    TEMPLATE.replace(
        "$use",
        r"""int own = x[2];
    printf("%d [%p] %d\n", x[0], $pointer, x[1]);
    printf("[%60p]\n[%-60p]\n", $pointer, $pointer);""",
    ),
    pointer=POINTERS,
)


def _arguments(t: Fixture) -> tuple[list[int], list[Buffer | Local]]:
    numbers = t.array(INT, 4, between=(1, 2**30))
    x, fixed = t.buffer(holding=numbers), t.buffer(holding=numbers)
    return numbers.tolist(), [x, fixed, Local(4), t.buffer(unlike=SUCCESSES)]


def _expect_text(t: Fixture, kernel: tuple[Source, str], use: Use) -> Buffer:
    """Returns the kernel's `result`."""
    built, (numbers, arguments) = t.kernel(*kernel), _arguments(t)
    with t.capture_stdout() as printed:
        t.queue.launch(built, arguments, 1)
        t.queue.finish()
    t.expect_printed(printed, use.text.format(*numbers, 2 * numbers[0]))
    assert isinstance(arguments[-1], Buffer)
    return arguments[-1]


@dataclass(frozen=True)
class Shape:
    """A line of which only a pattern is known. `text` is an example."""

    what: str
    text: str
    pattern: str


def _expect_pointers(t: Fixture, pointer: Pointer) -> None:
    kernel, (numbers, arguments) = t.kernel(*POINTER_KERNELS[pointer]), _arguments(t)
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, arguments, 1)
        t.queue.finish()
    a, b = numbers[:2]
    lines: Sequence[Shape] = [
        Shape("%d [%p] %d", f"{a} [0x10] {b}\n", f"{a} \\[[ -~]+] {b}\n"),
        Shape("[%60p]", f"[{'0x10':>60}]\n", "\\[ [ -~]{58}[!-~]]\n"),
        Shape("[%-60p]", f"[{'0x10':<60}]\n", "\\[[!-~][ -~]{58} ]\n"),
    ]
    t.expect_lines(printed, lines)


@suite.test(Tag.KHRONOS, cases=axes(use=SPACES | {f"{k}_pointer": p for k, p in POINTERS.items()}))
def test_address_space(t: Fixture, use: Use | Pointer) -> None:
    """A value may come from any address space, and %p prints a pointer to any."""
    if isinstance(use, Pointer):
        _expect_pointers(t, use)
    else:
        _expect_text(t, SPACE_KERNELS[use], use)


@suite.test(Tag.KHRONOS)
def test_return_value(t: Fixture) -> None:
    """A call that succeeds returns 0, and not a count."""
    result = _expect_text(t, RESULT_KERNELS[RESULTS], RESULTS)
    t.expect_numbers(t.read(result, SUCCESSES), [0] * 5, "the results of printf")


@suite.test(cases=axes(kernels=PLACE_KERNELS, use=PLACES))
def test_statement(t: Fixture, kernels: KernelSet, use: Use) -> None:
    """A call prints each time it is reached, and evaluates all its arguments once."""
    _expect_text(t, kernels[use], use)
