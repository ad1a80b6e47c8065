"""Branches, switches, loops, phis and calls."""

import numpy as np

from clcts.harness import (
    CHAR,
    FLOAT,
    INT,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Array,
    Element,
    Operation,
    Tag,
)

from .integers import as_number
from .snippets import Sections, register, snippet
from .values import ALWAYS

TWO = [UINT, UINT]
_SELECTIONS = {"none": "None", "flatten": "Flatten", "dont_flatten": "DontFlatten"}
_LOOPS = {"none": "None", "unroll": "Unroll", "dont_unroll": "DontUnroll"}
# Each is true of a loop that goes round 4, 8, 12 or 16 times.
_LOOPS_OF_1_4 = (
    "MinIterations 4",
    "MaxIterations 16",
    "IterationMultiple 4",
    "PeelCount 3",
    "PartialCount 3",
)


def _if(merge: str = "", weights: str = "") -> Operation:
    text = f"""
        %less = OpULessThan %bool %x %y
        {merge}
        OpBranchConditional %less %yes %no {weights}
        %yes:
        %gap = OpISub %uint %y %x
        OpBranch %end
        %no:
        %mixed = OpBitwiseXor %uint %x (OpIMul %uint %y %uint:3)
        OpBranch %end
        %end:
        OpPhi %uint %gap %yes %mixed %no"""
    return snippet(TWO, text, UINT, lambda x, y: np.where(x < y, y - x, x ^ y * 3))


def _switch(merge: str = "", kind: Element = UINT) -> Operation:
    """Two cases share a block, one falls through, and one differs from another in its top bit."""
    top = 1 << 8 * kind.size - 1
    cases = np.array([1, top + 1, 2 * top - 1, 6, 7, 0, top, 2], kind.dtype)
    text = f"""
        {merge}
        OpSwitch %x %other 1 %one {top + 1} %high {2 * top - 1} %ones 6 %shared 7 %shared
        %one:
        OpBranch %high
        %high:
        %so_far = OpPhi %uint %uint:10 %one %y %start
        %more = OpIAdd %uint %so_far %uint:1
        OpBranch %end
        %ones:
        OpBranch %end
        %shared:
        OpBranch %end
        %other:
        OpBranch %end
        %end:
        OpPhi %uint %more %high %uint:20 %ones %uint:30 %shared %y %other"""

    def model(x: Array, y: Array) -> Array:
        return np.select(
            [x == case for case in cases[:5]], [11, y + 1, 20, 30, 30], y.astype(np.int64)
        )

    return snippet(
        [kind, UINT], text, UINT, model, valid=lambda x, y: [cases[np.arange(len(x)) % 8], y]
    )


def _rounds(x: Array, count: Array) -> Array:
    for k in range(count.max()):
        x = np.where(k < count, x * 3 + k, x)
    return x


def _while(control: str, tests_in_header: bool) -> Operation:
    test = "OpBranchConditional %more %body %end"
    text = f"""
        OpBranch %header
        %header:
        %k = OpPhi %uint %uint:0 %start %next %latch
        %sum = OpPhi %uint %x %start %grown %latch
        %more = OpULessThan %bool %k %y
        OpLoopMerge %end %latch {control}
        {test if tests_in_header else f"OpBranch %check{chr(10)}%check:{chr(10)}{test}"}
        %body:
        %grown = OpIAdd %uint (OpIMul %uint %sum %uint:3) %k
        OpBranch %latch
        %latch:
        %next = OpIAdd %uint %k %uint:1
        OpBranch %header
        %end:
        OpCopyObject %uint %sum"""
    return snippet(TWO, text, UINT, _rounds, valid=lambda x, y: [x, y % 11])


def _do(control: str, need: str) -> Operation:
    text = f"""
        OpBranch %loop
        %loop:
        %k = OpPhi %uint %uint:0 %start %next %loop
        %sum = OpPhi %uint %x %start %grown %loop
        %grown = OpIAdd %uint (OpIMul %uint %sum %uint:3) %k
        %next = OpIAdd %uint %k %uint:1
        %more = OpULessThan %bool %next %y
        OpLoopMerge %end %loop {control}
        OpBranchConditional %more %loop %end
        %end:
        OpCopyObject %uint %grown"""
    return snippet(
        TWO, text, UINT, _rounds, valid=lambda x, y: [x, 4 + y % 13 // 4 * 4], needs=(need,)
    )


def _phi(count: int) -> Operation:
    """The pairs are not in the order of their blocks."""
    lines = ["OpBranch %test0"]
    for n in range(count):
        branch = f"OpBranchConditional (OpIEqual %bool %y %uint:{n}) %end %test{n + 1}"
        lines += [f"%test{n}:", f"%value{n} = OpIMul %uint %x %uint:{2 * n + 3}"]
        lines.append(branch if n < count - 1 else "OpBranch %end")
    pairs = " ".join(f"%value{n} %test{n}" for n in reversed(range(count)))
    text = "\n".join([*lines, "%end:", f"OpPhi %uint {pairs}"])
    return snippet(TWO, text, UINT, lambda x, y: x * (2 * y + 3), valid=lambda x, y: [x, y % count])


def _call(control: str) -> Operation:
    text = f"""
        %f = function %uint {control} (%uint %a) (%uint %b) {{
        OpReturnValue (OpISub %uint (OpIMul %uint %a %uint:5) %b)
        }}
        OpFunctionCall %uint %f %y (OpFunctionCall %uint %f %x %y)"""
    return snippet(TWO, text, UINT, lambda x, y: 5 * y - (5 * x - y))


def _past(dead_block: str) -> Operation:
    text = f"""
        %v = OpVariable %private_uint Function
        OpStore %v %x
        OpBranch %later
        %dead:
        OpStore %v %y
        {dead_block}
        %later:
        OpStore %v (OpIMul %uint (OpLoad %uint %v) %uint:3)
        OpBranch %last
        %last:
        OpIAdd %uint (OpLoad %uint %v) %y"""
    return snippet(TWO, text, UINT, lambda x, y: 3 * x + y)


KHRONOS: Sections = {
    "Only the blocks that a branch leads to run.": {
        "op_branch_simple": _past("OpBranch %later"),
        "op_label_simple": _past("OpBranch %last"),
        "op_unreachable_simple": _past("OpUnreachable"),
        "op_branch_conditional": _if(),
        "op_branch_conditional_weighted": _if(weights="1 1000"),
    },
    "A selection takes the right way, whatever its hint.": {
        f"op_selection_merge_{name}_{label}": make(f"OpSelectionMerge %end {control}")
        for name, make in (("if", _if), ("swith", _switch))
        for label, control in _SELECTIONS.items()
    },
    "A loop goes round as often as it must, whatever its hint.": {
        **{f"op_loop_merge_branch_{label}": _while(x, False) for label, x in _LOOPS.items()},
        **{
            f"op_loop_merge_branch_conditional_{label}": _while(x, True)
            for label, x in _LOOPS.items()
        },
        **{
            f"spirv14_loop_control_{x.split()[0].lower()}": _do(x, "spirv_1_4")
            for x in _LOOPS_OF_1_4
        },
    },
    "A phi has the value of the block that came before.": {
        f"op_phi_{count}_blocks": _phi(count) for count in (2, 3, 4)
    },
    "A call gives the function's result, whatever its hint.": {
        "function_none": _call("None"),
        "function_inline": _call("Inline"),
        "function_noinline": _call("DontInline"),
        "function_pure": _call("Pure"),
        "function_const": _call("Const"),
        "function_pure_ptr": snippet(
            TWO,
            """
            %f = function %uint Pure|DontInline (%private_uint %p) {
            OpReturnValue (OpIMul %uint (OpLoad %uint %p) %uint:3)
            }
            %v = OpVariable %private_uint Function
            OpStore %v %x
            %before = OpFunctionCall %uint %f %v
            OpStore %v %y
            OpISub %uint (OpFunctionCall %uint %f %v) %before""",
            UINT,
            lambda x, y: 3 * y - 3 * x,
        ),
    },
    "A true hint changes no result.": {
        "op_assume": snippet(
            TWO,
            """
            OpAssumeTrueKHR (OpULessThan %bool %x %uint:16)
            OpIAdd %uint (OpUDiv %uint %x %uint:8) %y""",
            UINT,
            lambda x, y: x // 8 + y,
            valid=lambda x, y: [x % 16, y],
            needs=("cl_khr_expect_assume",),
        ),
        "op_expect": snippet(
            [UINT, UCHAR.vector(3), USHORT.vector(8)],
            f"""
            OpExpectKHR %uint %x %uint:0
            OpExpectKHR %uchar3 %y %uchar3:1
            OpExpectKHR %ushort8 %z %ushort8:0
            {as_number("OpExpectKHR %bool (OpSLessThan %bool %x %uint:0) %true", 1)}""",
            [UINT, UCHAR.vector(3), USHORT.vector(8), UCHAR],
            lambda x, y, z: [x, y, z, x >> 31],
            needs=("cl_khr_expect_assume",),
        ),
    },
}


def _swapped(x: Array, y: Array, z: Array) -> list[Array]:
    return [np.where(z % 2, y, x), np.where(z % 2, x, y), z % 2 == 0]


_RECORD = "%Record = OpTypeStruct %uchar %uint[2] %float"
_SECOND_WORD = "(OpInBoundsAccessChain %private_uint {} %uint:1 %uint:1)"
register(
    Tag.EXTENDED,
    "control",
    {
        "A switch compares all the bits of its selector.": {
            f"switch_on_{kind.label}": _switch(kind=kind) for kind in (UCHAR, USHORT, ULONG)
        },
        "A branch may have one way only.": {
            "switch_without_cases": snippet(
                TWO, "OpSwitch %x %only\n%only:\nOpPhi %uint %y %start", UINT, lambda x, y: y
            ),
            "switch_to_one_block": snippet(
                TWO,
                "OpSwitch %x %only 0 %only 1 %only\n%only:\nOpPhi %uint %y %start",
                UINT,
                lambda x, y: y,
            ),
            "branch_to_unreachable": snippet(
                TWO,
                f"""
                OpBranchConditional {ALWAYS} %on %never
                %never:
                OpUnreachable
                %on:
                OpIAdd %uint %x %y""",
                UINT,
                lambda x, y: x + y,
            ),
        },
        "The phis of a block take their values at once.": {
            "phis_that_swap": snippet(
                [UINT, UINT, UINT],
                f"""
                OpBranch %loop
                %loop:
                %a = OpPhi %uint %x %start %b %loop
                %b = OpPhi %uint %y %start %a %loop
                %even = OpPhi %bool %true %start %odd %loop
                %k = OpPhi %uint %uint:0 %start %next %loop
                %odd = OpLogicalNot %bool %even
                %next = OpIAdd %uint %k %uint:1
                OpBranchConditional (OpULessThan %bool %k %z) %loop %end
                %end:
                OpCopyObject %uint %a
                OpCopyObject %uint %b
                {as_number("OpCopyObject %bool %even", 1)}""",
                [UINT, UINT, UCHAR],
                _swapped,
                valid=lambda x, y, z: [x, y, z % 7],
            ),
            "phis_of_composites": snippet(
                [UINT, UINT],
                """
                %S = OpTypeStruct %uchar %uint[2]
                %v = OpVariable %private_uint Function %uint:5
                %w = OpVariable %private_uint Function %uint:6
                %s = OpCompositeInsert %S %x %S:null 1 1
                OpBranchConditional (OpULessThan %bool %x %y) %less %end
                %less:
                OpBranch %end
                %end:
                %whole = OpPhi %S %s %less %S:null %start
                %pointer = OpPhi %private_uint %v %less %w %start
                OpCompositeExtract %uint %whole 1 1
                OpLoad %uint %pointer""",
                TWO,
                lambda x, y: [np.where(x < y, x, 0), np.where(x < y, 5, 6)],
            ),
        },
        "A loop goes round as often as it must, whatever its hint.": {
            "loop_control_dependencylength": _do("DependencyLength 1", "spirv_1_1"),
            "loop_controls_together": _do(
                "Unroll|MinIterations|MaxIterations|PartialCount 2 16 3", "spirv_1_4"
            ),
        },
        "Arguments and results of any type go through a call unchanged.": {
            "call_with_composites": snippet(
                [UINT, FLOAT, UCHAR.vector(3)],
                f"""{_RECORD}
                %f = function %Record DontInline (%uint[2] %a) (%float %b) (%bool %c) \\
                    (%uchar3 %d) {{
                %byte = OpSelect %uchar %c (OpCompositeExtract %uchar %d 2) %uchar:9
                OpReturnValue (OpCompositeConstruct %Record %byte %a %b)
                }}
                %is_odd = OpINotEqual %bool (OpBitwiseAnd %uint %x %uint:1) %uint:0
                %r = OpFunctionCall %Record %f (OpCompositeConstruct %uint[2] %i %x) %y %is_odd %z
                OpCompositeExtract %uchar %r 0
                OpCompositeExtract %uint %r 1 1
                OpCompositeExtract %float %r 2""",
                [UCHAR, UINT, FLOAT],
                lambda x, y, z: [np.where(x & 1, z[:, 2], 9), x, y],
            ),
            "call_with_extended_arguments": snippet(
                [CHAR, USHORT],
                """
                %f = function %short DontInline (%char %a @FuncParamAttr Sext) (%ushort %b \\
                    @FuncParamAttr Zext) @FuncParamAttr Sext {
                OpReturnValue (OpIAdd %short (OpSConvert %short %a) %b)
                }
                OpSConvert %int (OpFunctionCall %short %f %x %y)""",
                INT,
                lambda x, y: (x.astype(np.int32) + y).astype(SHORT.dtype),
            ),
        },
        "A function has its own copy of what is passed by value, and writes the caller's result.": {
            "call_by_value": snippet(
                TWO,
                f"""{_RECORD}
                %f = function %void DontInline (%private_Record %r @FuncParamAttr Sret) \\
                    (%private_Record %a @FuncParamAttr ByVal) (%uint %b) {{
                %word = {_SECOND_WORD.format("%a")}
                OpStore %word (OpIAdd %uint (OpLoad %uint %word) %b) Volatile
                OpCopyMemory %r %a
                OpReturn
                }}
                %given = OpVariable %private_Record Function %Record:null
                %made = OpVariable %private_Record Function
                OpStore {_SECOND_WORD.format("%given")} %x
                OpFunctionCall %void %f %made %given %y
                OpLoad %uint {_SECOND_WORD.format("%made")}
                OpLoad %uint {_SECOND_WORD.format("%given")}""",
                TWO,
                lambda x, y: [x + y, x],
            ),
        },
    },
)
