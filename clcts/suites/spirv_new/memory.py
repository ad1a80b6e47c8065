"""Variables, pointers, access chains, copies, and the decorations of those."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import FLOAT, INT, UCHAR, UINT, USHORT, Array, Operation, Tag

from .building import at, cast
from .control import TWO
from .integers import as_number
from .snippets import Sections, register, snippet

FOUR = UINT.vector(4)
_WORDS = f"%words = {cast('uint', '%own')}"


def _word(index: str) -> str:
    return at("uint", "%words", index if index[0] in "%(" else f"%uint:{index}")


def _chain(op: str, shape: str) -> Operation:
    """Into the second of two structures. It loads one word, and stores another."""
    offset = 48 if shape == "uint4" else 24
    base, steps = ("%second", "") if "Ptr" not in op else ("%first", "%uint:1 ")
    text = f"""
        %S = OpTypeStruct %uchar %{shape}
        %first = {cast("S", "%own")}
        %second = {at("S", "%first", "%uint:1")}
        %lanes = {cast("uint", at("uchar", "%own", f"%uint:{offset}"))}
        OpExtInst %void %std vstoren %x %size_t:0 %lanes
        %p = Op{op} %global_uint {base} {steps}%uint:1 %y
        %old = OpLoad %uint %p
        OpStore %p %z
        OpCopyObject %uint %old
        OpExtInst %uint4 %std vloadn %size_t:0 %lanes 4"""

    def model(x: Array, y: Array, z: Array) -> list[Array]:
        return [x[np.arange(len(x)), y], np.where(np.arange(4) == y[:, None], z[:, None], x)]

    return snippet(
        [FOUR, UINT, UINT], text, [UINT, FOUR], model, valid=lambda x, y, z: [x, y % 4, z],
        spare=64, call=f"Op{op} %global_uint {base} {steps}%uint:1 %y",
    )  # fmt: skip


def _two_pointers(decoration: str, is_same: bool) -> Operation:
    text = f"""
        %f = function %uint DontInline (%global_uint %p @{decoration}) (%global_uint %q \\
            @{decoration}) (%uint %a) (%uint %b) {{
        OpStore %p %a
        OpStore %q %b
        OpReturnValue (OpIAdd %uint (OpLoad %uint %p) (OpIMul %uint (OpLoad %uint %q) %uint:3))
        }}
        {_WORDS}
        OpFunctionCall %uint %f %words {_word("0" if is_same else "1")} %x %y"""
    return snippet(TWO, text, UINT, lambda x, y: (y if is_same else x) + 3 * y, spare=8)


def _aligned(decorate: str, *needs: str) -> Operation:
    """Beside a byte, so that it is not aligned by chance."""
    text = f"""
        %byte = OpVariable %private_uchar Function
        %v = OpVariable %private_uchar[3] Function
        {decorate}
        OpStore %byte %x Volatile
        OpStore (OpInBoundsAccessChain %private_uchar %v %uint:1) %x Volatile
        OpBitwiseAnd %uint (OpConvertPtrToU %uint %v) %uint:63
        OpLoad %uchar (OpInBoundsAccessChain %private_uchar %v %uint:1) Volatile"""
    return snippet([UCHAR], text, [UINT, UCHAR], lambda x: [0, x], needs=needs, call=decorate)


def _packed(decorate: str) -> Operation:
    """The second of two structures of five bytes."""
    text = f"""
        {decorate}
        %S = OpTypeStruct %uint %uchar
        %second = {at("S", cast("S", "%own"), "%uint:1")}
        OpStore %second (OpCompositeConstruct %S %x %y) Aligned 1
        OpBitcast %uint (OpExtInst %uchar4 %std vloadn %size_t:0 {at("uchar", "%own", "%uint:5")} 4)
        OpLoad %uchar {at("uchar", "%own", "%uint:9")} Volatile"""
    return snippet([UINT, UCHAR], text, [UINT, UCHAR], lambda *x: x, spare=16, call="CPacked")


def _table(space: str, storage: str, *needs: str) -> Operation:
    text = f"""
        %Row = OpTypeStruct %uchar %uint
        %second = OpConstantComposite %Row %uchar:1 %uint:4000000000
        %rows = OpConstantComposite %Row[3] %Row:null %second \\
            (OpConstantComposite %Row %uchar:2 %uint:77)
        %table = OpVariable %{space}_Row[3] {storage} %rows \\
            {"" if space == "private" else "@Constant"}
        OpLoad %uint (OpInBoundsAccessChain %{space}_uint %table %x %uint:1)"""
    rows = np.array([0, 4000000000, 77])
    return snippet([UINT], text, UINT, lambda x: rows[x], valid=lambda x: [x % 3], needs=needs)


def _unchanged(text: str, *needs: str, spare: int = 0) -> Operation:
    """It gives `%x`."""
    return snippet(TWO, text, UINT, lambda x, y: x, needs=needs, spare=spare)


def _copies(operands: tuple[str, ...], *needs: str) -> Operation:
    """Each way copies a word of its own, whole and then by size."""
    lines = [_WORDS, "%v = OpVariable %private_uint Function"]
    ways = [(op, size, x) for x in operands for op, size in (("", ""), ("Sized", "%size_t:4"))]
    for n, (op, size, access) in enumerate(ways):
        lines.append(f"OpStore %v (OpIAdd %uint %x %uint:{n})")
        lines.append(f"OpCopyMemory{op} {_word(str(n))} %v {size} {access}")
    lines += [f"OpLoad %uint {_word(str(n))} Volatile" for n in range(len(ways))]
    return snippet(
        [UINT], "\n".join(lines), [UINT] * len(ways), lambda x: [x + n for n in range(len(ways))],
        spare=64, needs=needs,
    )  # fmt: skip


_CHAINS = {
    "access_chain": "AccessChain",
    "access_chain_inbounds": "InBoundsAccessChain",
    "ptr_access_chain": "PtrAccessChain",
    "ptr_access_chain_inbounds": "InBoundsPtrAccessChain",
}
KHRONOS: Sections = {
    "A chain leads to the word that its indices name at run time.": {
        f"{name}_{label}": _chain(op, shape)
        for name, op in _CHAINS.items()
        for label, shape in (("array", "uint[4]"), ("vector", "uint4"))
    },
    "A decoration has its effect, and no other.": {
        "decorate_aliased": _two_pointers("Aliased", True),
        "decorate_restrict": _two_pointers("Restrict", False),
        "decorate_alignment": _aligned("OpDecorate %v Alignment 64"),
        "decorate_constant": _table("constant", "UniformConstant"),
        "decorate_cpacked": _packed("OpDecorate %S CPacked"),
        "spirv14_nonwriteable_decoration": _unchanged(
            """
            %v = OpVariable %private_uint Function %uint:42 @NonWritable
            OpISub %uint (OpIAdd %uint %x (OpLoad %uint %v)) %uint:42""",
            "spirv_1_4",
        ),
        "spirv14_usersemantic_decoratestring": _unchanged(
            """
            %v = OpVariable %private_uint Function
            OpDecorateString %v UserSemantic "a word"
            OpStore %v %x
            OpLoad %uint %v""",
            "spirv_1_4",
        ),
        "spirv14_usersemantic_memberdecoratestring": _unchanged(
            """
            %S = OpTypeStruct %uint %uint
            OpMemberDecorateString %S 1 UserSemantic "a member"
            %v = OpVariable %private_S Function
            OpStore %v (OpCompositeConstruct %S %y %x)
            OpLoad %uint (OpInBoundsAccessChain %private_uint %v %uint:1)""",
            "spirv_1_4",
        ),
        **{
            f"spirv16_uniformdecoration_{name}": _unchanged(
                f"""
                %same = OpIAdd %uint %pitch %uint:1
                {decorate}
                OpISub %uint (OpISub %uint (OpIAdd %uint %x %same) %pitch) %uint:1""",
                "spirv_1_6",
            )
            for name, decorate in (
                ("uniform", "OpDecorate %same Uniform"),
                ("uniformid", "OpDecorateId %same UniformId Workgroup"),
            )
        },
    },
    "A variable keeps its value while it lives.": {
        "op_lifetime_simple": snippet(
            TWO,
            """
            %v = OpVariable %private_uint Function
            %w = OpVariable %private_uint Function
            OpLifetimeStart %v 0
            OpStore %v %x Volatile
            OpLifetimeStart %w 0
            OpStore %w %y Volatile
            %first = OpLoad %uint %v Volatile
            OpLifetimeStop %v 0
            OpLifetimeStart %v 0
            OpStore %v %uint:3 Volatile
            %second = OpIMul %uint (OpLoad %uint %w Volatile) (OpLoad %uint %v Volatile)
            OpLifetimeStop %w 0
            OpLifetimeStop %v 0
            OpISub %uint %first %second""",
            UINT,
            lambda x, y: x - 3 * y,
        ),
    },
    "A copy may have memory operands for both sides, or for each.": {
        "spirv14_copymemory_memory_operands": _copies(
            ("", "Volatile", "Volatile Volatile", "Aligned 4 Volatile|Aligned 2"), "spirv_1_4"
        ),
    },
    "Pointers compare as their addresses do, and differ by whole elements.": {
        "spirv14_ptrops": snippet(
            TWO,
            f"""{_WORDS}
            %p = {_word("%x")}
            %q = {_word("%y")}
            {as_number("OpPtrEqual %bool %p %q", 1)}
            {as_number("OpPtrNotEqual %bool %p %q", 1)}
            OpSConvert %int (OpPtrDiff %size_t %p %q)""",
            [UCHAR, UCHAR, INT],
            lambda x, y: [x == y, x != y, x - y],
            valid=lambda x, y: [x % 5, y % 5],
            spare=32,
            needs=("spirv_1_4",),
        ),
    },
    "A pointer comes back from its bits.": {
        "spirv15_ptr_bitcast": _unchanged(
            f"""{_WORDS}
            OpStore (OpBitcast %global_uint (OpBitcast %words_t %words)) %x
            OpLoad %uint (OpBitcast %global_uint (OpBitcast %size_t %words)) Volatile""",
            "spirv_1_5",
            spare=4,
        ),
    },
}


def _sized_copy(x: Array, y: Array, z: Array) -> Array:
    places = np.arange(16)
    return np.where((places >= 1) & (places <= z[:, None]), np.roll(x, -2, axis=1), y)


def _generic(text: str, results: int, model: Callable[..., Any]) -> Operation:
    """`%p` is generic. The operand picks `%v`, `%far` or `%near`, which hold 0, 1 and 2."""
    first = f"""
        %v = OpVariable %private_uint Function
        %far = {cast("uint", "%own")}
        %near = {cast("uint", "%mine", "local")}
        OpStore %v %uint:0
        OpStore %far %uint:1
        OpStore %near %uint:2
        %others = OpSelect %generic_uint (OpIEqual %bool %x %uint:1) \\
            (OpPtrCastToGeneric %generic_uint %far) (OpPtrCastToGeneric %generic_uint %near)
        %p = OpSelect %generic_uint (OpIEqual %bool %x %uint:0) \\
            (OpPtrCastToGeneric %generic_uint %v) %others"""
    kinds = [UINT] * results if results > 1 else UINT
    return snippet(
        [UINT], f"{first}\n{text}", kinds, model, valid=lambda x: [x % 3],
        spare=4, shared=4, needs=("generic",),
    )  # fmt: skip


_CLASSES = {
    "private": ("Function", "%v"),
    "global": ("CrossWorkgroup", "%far"),
    "local": ("Workgroup", "%near"),
}


def _address(pointer: str) -> str:
    return f"(OpConvertPtrToU %size_t {pointer})"


def _explicit_cast(space: str) -> str:
    """1 for the pointer that it was made of, and 2 for a null one."""
    storage, pointer = _CLASSES[space]
    made = _address(f"(OpGenericCastToPtrExplicit %{space}_uint %p {storage})")
    is_null = f"(OpIEqual %bool {made} {_address(f'%{space}_uint:null')})"
    otherwise = f"(OpSelect %uint {is_null} %uint:2 %uint:0)"
    return f"OpSelect %uint (OpIEqual %bool {made} {_address(pointer)}) %uint:1 {otherwise}"


_NODE = """
    OpTypeForwardPointer %link CrossWorkgroup
    %Node = OpTypeStruct %uint %link
    %link = OpTypePointer CrossWorkgroup %Node"""
_GROUP = "OpDecorate %group {}\n%group = OpDecorationGroup\n"
register(
    Tag.EXTENDED,
    "memory",
    {
        "A variable begins with its initialiser.": {
            "variable_initialised_private": _table("private", "Function"),
            "variable_initialised_global": _table("global", "CrossWorkgroup", "program_variables"),
            "variable_initialised_with_address": snippet(
                [UINT],
                """
                %table = OpVariable %constant_uint[3] UniformConstant \\
                    (OpConstantComposite %uint[3] %uint:4 %uint:5 %uint:6)
                %inside = OpSpecConstantOp %constant_uint InBoundsPtrAccessChain \\
                    %table %uint:0 %uint:1
                %pointer = OpVariable %constant_constant_uint UniformConstant %inside
                OpLoad %uint (OpInBoundsPtrAccessChain %constant_uint \\
                    (OpLoad %constant_uint %pointer) %x)""",
                UINT,
                lambda x: 5 + x,
                valid=lambda x: [x % 2],
            ),
        },
        "Memory operands change no value.": {
            "copy_memory_operands": _copies(
                ("", "Volatile", "Aligned 1", "Volatile|Aligned|Nontemporal 4")
            ),
            "load_and_store_operands": _unchanged(
                f"""
                %p = {cast("uint", at("uchar", "%own", "%uint:4"))}
                OpStore %p %y Volatile|Aligned 4
                OpStore %p %x Nontemporal|Aligned 1
                OpLoad %uint %p Volatile|Aligned|Nontemporal 2""",
                spare=8,
            ),
        },
        "A copy moves so many bytes, and no more.": {
            "copy_memory_of_structure": snippet(
                [USHORT, FLOAT.vector(3)],
                f"""
                %S = OpTypeStruct %ushort %float3[2]
                %v = OpVariable %private_S Function
                %w = OpVariable %private_S Function
                OpStore %v (OpCompositeConstruct %S %x \\
                    (OpCompositeConstruct %float3[2] %float3:null %y))
                OpCopyMemory {cast("S", "%own")} %v
                OpCopyMemory %w {cast("S", "%own")} Volatile
                OpCompositeExtract %ushort (OpLoad %S %w) 0
                OpCompositeExtract %float3 (OpLoad %S %w) 1 1""",
                [USHORT, FLOAT.vector(3)],
                lambda *x: x,
                spare=48,
            ),
            "copy_memory_sized_at_run_time": snippet(
                [UCHAR.vector(16), UCHAR.vector(16), UINT],
                f"""
                %v = OpVariable %private_uchar16 Function
                OpStore %v %x
                OpStore {cast("uchar16", "%own")} %y
                %from = {at("uchar", cast("uchar", "%v", "private"), "%uint:3", "private")}
                OpCopyMemorySized {at("uchar", "%own", "%uint:1")} %from %z
                OpLoad %uchar16 {cast("uchar16", "%own")}""",
                UCHAR.vector(16),
                _sized_copy,
                valid=lambda x, y, z: [x, y, z % 14],
                spare=16,
            ),
        },
        "An index is signed, whatever its size.": {
            f"access_chain_by_{kind}": snippet(
                TWO,
                f"""{_WORDS}
                OpStore (OpPtrAccessChain %global_uint {_word("7")} (OpSConvert %{kind} \\
                    (OpSNegate %uint %y))) %x
                OpLoad %uint {_word("(OpISub %uint %uint:7 %y)")} Volatile""",
                UINT,
                lambda x, y: x,
                valid=lambda x, y: [x, y % 8],
                spare=32,
            )
            for kind in ("uchar", "ushort", "uint")
        },
        "A pointer comes back from its address.": {
            "pointer_to_integer_and_back": snippet(
                TWO,
                f"""{_WORDS}
                %address = OpIAdd %size_t {_address("%words")} %size_t:4
                OpStore (OpConvertUToPtr %global_uint %address) %x
                OpLoad %uint {_word("1")} Volatile
                OpISub %uchar (OpConvertPtrToU %uchar {_word("1")}) \\
                    (OpConvertPtrToU %uchar %words)""",
                [UINT, UCHAR],
                lambda x, y: [x, 4],
                spare=8,
            ),
            "forward_pointer": snippet(
                TWO,
                f"""{_NODE}
                %first = OpBitcast %link %own
                %second = OpInBoundsPtrAccessChain %link %first %uint:1
                OpStore %first (OpCompositeConstruct %Node %x %second)
                OpStore %second (OpCompositeConstruct %Node %y %first)
                %next = OpCompositeExtract %link (OpLoad %Node %first Volatile) 1
                %again = OpCompositeExtract %link (OpLoad %Node %next Volatile) 1
                OpCompositeExtract %uint (OpLoad %Node %next) 0
                OpCompositeExtract %uint (OpLoad %Node %again) 0""",
                TWO,
                lambda x, y: [y, x],
                spare=32,
            ),
        },
        "A generic pointer knows its storage class.": {
            "generic_load": _generic("OpLoad %uint %p", 1, lambda x: x),
            "generic_cast_to_pointer": _generic(
                "\n".join(
                    f"OpLoad %uint (OpGenericCastToPtr %{space}_uint "
                    f"(OpPtrCastToGeneric %generic_uint {x}))"
                    for space, (_, x) in _CLASSES.items()
                ),
                3,
                lambda x: [0, 1, 2],
            ),
            "generic_cast_to_pointer_explicit": _generic(
                "\n".join(map(_explicit_cast, _CLASSES)),
                3,
                lambda x: [2 - (x == n) for n in range(3)],
            ),
            # A valid mask for global memory has its bit, and one for local memory has that one.
            "generic_memory_semantics": _generic(
                """
                %wanted = OpSelect %uint (OpIEqual %bool %x %uint:1) %uint:0x200 \\
                    (OpIMul %uint %x %uint:0x80)
                OpBitwiseAnd %uint (OpGenericPtrMemSemantics %uint %p) %wanted""",
                1,
                lambda x: np.array([0, 0x200, 0x100])[x],
            ),
        },
        "A type has the size that its layout gives it.": {
            "size_of": snippet(
                [UINT],
                f"""
                %S = OpTypeStruct %uchar %uint3 %ushort
                OpSizeOf %uint {cast("S", "%own")}
                OpSizeOf %uint {cast("ushort[5]", "%own")}""",
                TWO,
                lambda x: [48, 10],
                spare=48,
                needs=("spirv_1_1",),
            ),
        },
        "A decoration has its effect, and no other.": {
            "decorate_by_group": _aligned(
                _GROUP.format("Alignment 64") + "OpGroupDecorate %group %byte %v"
            ),
            "decorate_type_by_group": _packed(
                _GROUP.format("CPacked") + "OpGroupDecorate %group %S"
            ),
            "decorate_alignment_by_id": _aligned(
                "OpDecorateId %v AlignmentId %uint:64", "spirv_1_2"
            ),
            "decorate_members": _unchanged(
                f"""
                %S = OpTypeStruct %uint %uint
                OpMemberDecorate %S 0 Volatile
                {_GROUP.format("Volatile")}OpGroupMemberDecorate %group %S 1
                OpStore {cast("S", "%own")} (OpCompositeConstruct %S %y %x)
                OpCompositeExtract %uint (OpLoad %S {cast("S", "%own")}) 1""",
                spare=8,
            ),
            "decorate_volatile": _two_pointers("Volatile", True),
            "decorate_no_alias": _two_pointers("FuncParamAttr NoAlias", False),
            "decorate_no_capture": _two_pointers("FuncParamAttr NoCapture", True),
            "decorate_max_byte_offset": _unchanged(
                f"""
                %f = function %uint DontInline (%global_uint %p @MaxByteOffset 8 \\
                    @FuncParamAttr NoWrite) {{
                OpReturnValue (OpLoad %uint {at("uint", "%p", "%uint:1")})
                }}
                {_WORDS}
                OpStore {_word("1")} %x
                OpFunctionCall %uint %f %words""",
                "spirv_1_1",
                spare=8,
            ),
        },
    },
)
