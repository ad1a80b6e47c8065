"""The two ways in which this suite's assembly text becomes kernels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from clcts.harness import Element, Failure, Fixture, Kernel, Operation, Operations, Source, axes
from clcts.harness.support import SPIRV, Assembler, Code, Frame, Groups, Member, needs_of, starts_of

from . import suite

# All of the suite's text, for the project's tests to validate.
EVERY: list[Groups] = []

# The place of a work-item in a range of one dimension and no offset.
ITEM = "%i = OpUConvert %uint (OpCompositeExtract %size_t (OpLoad %size_t3 %GlobalInvocationId) 0)"
_BRANCH = """\
{{
OpBranchConditional (OpIEqual %bool %part %uint:{part}) %start %past
%start:
{{
{text}
}}
OpBranch %last
%past:
}}
"""
_HEAD = """\
kernel $name (%{source}_uchar %in) (%global_uchar %out) (%global_uchar %spare) \\
    (%uint %pitch) (%uint %part) {shared} {{
%i = OpIAdd %uint (OpIMul %uint {row} {width}) {column}
"""


def built_in(name: str, axis: int = 0) -> str:
    """One axis of such as `GlobalSize`, as a `uint`."""
    return f"(OpUConvert %uint (OpCompositeExtract %size_t (OpLoad %size_t3 %{name}) {axis}))"


def at(kind: str, base: str, index: str = "%i", space: str = "global") -> str:
    """A pointer to an element of the array at `base`."""
    return f"(OpInBoundsPtrAccessChain %{space}_{kind} {base} {index})"


def cast(kind: str, pointer: str, space: str = "global") -> str:
    return f"(OpBitcast %{space}_{kind} {pointer})"


def scalar_of(element: Element) -> str:
    return element.c_name.rstrip("0123456789")


def frame(head: str, needs: Sequence[str], tail: str = "", *, has_barriers: bool = False) -> Frame:
    """Its members are picked by `%part`. Those for another version are in another program.

    They come one after another, as a compiler may limit how deep branches nest. But with barriers
    each leaves the row, as a compiler may copy all that follows a barrier in a branch.
    """
    version = "".join(f"; {need}\n" for need in needs if need.startswith("spirv_"))
    return Frame(
        version + head,
        _BRANCH if has_barriers else _BRANCH.replace("%last", "%past"),
        f"OpBranch %last\n%last:\n{tail}\n}}",
    )


@contextmanager
def showing(text: str) -> Iterator[None]:
    """A failure in the block shows these instructions."""
    try:
        yield
    except Failure as failure:
        lines = [f"  {line.strip()}" for line in text.splitlines() if line.strip()]
        if lines and lines[0] not in failure.details:
            failure.details = [*failure.details, "the instructions:", *lines]
        raise


def _column(kind: Element, buffer: str, space: str, start: int) -> str:
    """Where the array of an operand or a result begins. Vectors of three are packed."""
    bytes_ = at("uchar", buffer, f"(OpIMul %uint %pitch %uint:{start})", space)
    return cast(scalar_of(kind) if kind.padding else kind.c_name, bytes_, space)


def _lines(operation: Operation) -> Iterator[str]:
    index, source = "(OpUConvert %size_t %i)", operation.source
    operands = zip("xyzw", operation.operands, starts_of(operation.operands), strict=False)
    for name, kind, start in operands:
        column = _column(kind, "%in", source, start)
        if kind.padding:
            yield f"%{name} = OpExtInst %{kind.c_name} %std vloadn {index} {column} 3"
        else:
            yield f"%{name} = OpLoad %{kind.c_name} {at(kind.c_name, column, space=source)}"
    if operation.spare:
        yield f"%own = {at('uchar', '%spare', f'(OpIMul %uint %i %uint:{operation.spare})')}"
    if operation.shared:
        first = f"(OpIMul %uint {built_in('LocalInvocationId')} %uint:{operation.shared})"
        yield f"%mine = {at('uchar', cast('uchar', '%shared', 'local'), first, 'local')}"
    yield operation.first
    yield from (f"%result{n} = {text}" for n, text in enumerate(operation.results))
    kinds = operation.results.values()
    for n, (kind, start) in enumerate(zip(kinds, starts_of(kinds), strict=False)):
        column = _column(kind, "%out", "global", start)
        if kind.padding:
            yield f"OpExtInst %void %std vstoren %result{n} {index} {column}"
        else:
            yield f"OpStore {at(kind.c_name, column)} %result{n}"


def needs_in(operation: Operation) -> tuple[str, ...]:
    return needs_of([operation, *operation.operands, *operation.results.values()])


def _member_of(operation: Operation) -> Member:
    # A local argument is aligned for the type that it points to.
    widest = next((x.c_name for x in operation.operands if x.size > 64), "float16")
    head = _HEAD.format(
        source=operation.source,
        shared=f"(%local_{widest} %shared)" if operation.shared else "",
        row=built_in("GlobalInvocationId", 1),
        width=built_in("GlobalSize"),
        column=built_in("GlobalInvocationId"),
    )
    needs, text = needs_in(operation), "\n".join(filter(None, _lines(operation)))
    return Member(text, frame(head, needs), needs, options=operation.options)


class Instructions(Operations):
    """An `Operation` has assembly text: its results are instructions, and its operands `%x`, `%y`,
    `%z` and `%w`. The work-item is `%i`, and its block `%start`. `%own` points to its `spare`
    bytes, and `%mine` to its `shared` ones."""

    _language = SPIRV
    _member_of = staticmethod(_member_of)

    def __init__(self, make: Callable[..., Operation], **values: Any) -> None:
        super().__init__(make, **values)
        EVERY.append(self._groups)

    def check(self, t: Fixture, *case: object, **changes: object) -> None:
        operation = self._make(**self._groups.values(self._groups.place(*case)))
        with showing("\n".join([operation.first, *operation.results])):
            super().check(t, *case, **changes)


def table(
    prefix: str,
    rows: Mapping[str, Callable[..., Operation]],
    summary: str,
    *,
    per_kernel: int = 6,
    **values: Iterable[Any],
) -> None:
    """A test for each row, which makes the operation of a case from its `values`. Among those,
    `apart` is no axis but as for `Operations`."""
    apart = list(values.pop("apart", ()))
    names, cases = list(rows), axes(**values)
    for first in range(0, len(names), per_kernel):
        some = {name.lower(): rows[name] for name in names[first : first + per_kernel]}
        kernel = Instructions(lambda row, **case: row(**case), apart=apart, row=some, **values)

        def test(t: Fixture, row: object, kernel: Instructions = kernel, **case: object) -> None:
            kernel.check(t, row, *case.values())

        test.__doc__, family = summary, f"{prefix} {names[first]}"
        name = f"test_{prefix}_{{}}"
        suite.test(each=some, name=name, cases=cases, family=family, effort=15)(test)


class Modules(Groups):
    """`make` gives a case's `Member`, or its text. Without a frame that has `kernel $name`, and
    whatever else it needs; a program then has up to `most` of them."""

    def __init__(
        self,
        make: Callable[..., Member | str | None],
        *,
        apart: Sequence[str] | None = None,
        most: int = 32,
        **values: Iterable[object],
    ) -> None:
        def member(**case: object) -> Member | None:
            made = make(**case)
            made = Member(made) if isinstance(made, str) else made
            if not made or made.frame:
                return made
            return Member(f"{{\n{made.text}\n}}", needs=made.needs, options=made.options)

        apart = list(values) if apart is None else apart
        super().__init__(axes(**values), member, apart=apart, most=most, language=SPIRV)
        EVERY.append(self)

    @contextmanager
    def running(self, t: Fixture, *case: object) -> Iterator[Kernel]:
        """A failure in the block shows the case's text."""
        with showing(self.member(place := self.place(*case)).text):
            yield self.kernel(t.context, place)

    def alone(self, *case: object) -> Source:
        return self.source(((self.place(*case),),))

    def code(self, t: Fixture, *case: object) -> Code:
        """The module of this case alone."""
        t.need(*(source := self.alone(*case)).needs)
        return Code(Assembler(source.text, t.device, source.needs).words().tobytes(), source.text)
