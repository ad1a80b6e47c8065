"""One module, rewritten in legal ways, at each version."""

import random

import numpy as np

from clcts.harness import UINT, DeviceInfo, Fixture, axes
from clcts.harness.support import Assembler, Code, version_word

from . import suite
from .building import ITEM, at
from .kernels import ITEMS, VERSIONS
from .rewritings import REWRITINGS

_TABLE = (3, 141, 59265, 35897932)
SUBJECT = f"""
%Pair = OpTypeStruct %uchar %uint
%table = OpVariable %constant_uint[4] UniformConstant \\
    (OpConstantComposite %uint[4] {" ".join(f"%uint:{x}" for x in _TABLE)}) @Constant
%stir = function %uint (%uint %a) (%uint %b) {{
    OpBranchConditional (OpULessThan %bool %a %b) %less %more
    %less:
    %gap = OpISub %uint %b %a
    OpBranch %end
    %more:
    %cell = OpInBoundsAccessChain %constant_uint %table (OpBitwiseAnd %uint %a %uint:3)
    %mixed = OpBitwiseXor %uint %a (OpLoad %uint %cell)
    OpBranch %end
    %end:
    OpReturnValue (OpPhi %uint %gap %less %mixed %more)
}}
%fold = function %uint (%private_Pair %pair) {{
    %count = OpUConvert %uint (OpLoad %uchar (OpInBoundsAccessChain %private_uchar %pair %uint:0))
    %first = OpLoad %uint (OpInBoundsAccessChain %private_uint %pair %uint:1)
    OpBranch %loop
    %loop:
    %a = OpPhi %uint %first %entry %b %body
    %b = OpPhi %uint %uint:2718281828 %entry %stirred %body
    %k = OpPhi %uint %uint:0 %entry %next %body
    OpBranchConditional (OpULessThan %bool %k %count) %body %end
    %body:
    %stirred = OpFunctionCall %uint %stir %a %b
    %next = OpIAdd %uint %k %uint:1
    OpBranch %loop
    %end:
    OpReturnValue (OpIAdd %uint (OpIMul %uint %a %uint:31) %b)
}}
kernel subject (%global_uint %in) (%global_uint %out) {{
    {ITEM}
    %pair = OpVariable %private_Pair Function
    %x = OpLoad %uint {at("uint", "%in")}
    OpSwitch (OpUMod %uint %x %uint:5) %other 1 %one 3 %three
    %one:
    %shifted = OpShiftRightLogical %uint %x %uint:9
    OpBranch %end
    %three:
    %turned = OpExtInst %uint %std rotate %x %uint:9
    OpBranch %end
    %other:
    OpBranch %end
    %end:
    %y = OpPhi %uint %shifted %one %turned %three %x %other
    %rounds = OpUConvert %uchar (OpBitwiseAnd %uint %i %uint:7)
    OpStore %pair (OpCompositeConstruct %Pair %rounds %y)
    OpStore {at("uint", "%out")} (OpFunctionCall %uint %fold %pair)
}}"""


def _result(item: int, x: int) -> int:
    a, b = {1: x >> 9, 3: (x << 9 | x >> 23) % 2**32}.get(x % 5, x), 2718281828
    for _ in range(item & 7):
        a, b = b, b - a if a < b else a ^ _TABLE[a & 3]
    return (a * 31 + b) % 2**32


def rewritten(device: DeviceInfo, way: str, version: str, rng: random.Random) -> list[Code]:
    """The modules to link, or only one."""
    assembler = Assembler(SUBJECT, device, [f"spirv_{version}"])
    modules = [assembler.module, *(REWRITINGS[way](assembler.module, rng) or ())]
    text = f"{SUBJECT}\nIt was then rewritten: {way}."
    return [Code(m.words(version_word(assembler.version)).tobytes(), text) for m in modules]


@suite.test(each=list(REWRITINGS), cases=axes(version=VERSIONS), effort=100)
def test_rewritten(t: Fixture, way: str, version: str) -> None:
    """A module gives the same answer after a change that leaves its meaning."""
    if way == "processed" and version == "1_0":
        t.skip("SPIR-V 1.0 lacks OpModuleProcessed")
    codes, data = rewritten(t.device, way, version, t.rng), t.array(UINT, ITEMS)
    programs = [t.context.program_from_il(code, built=len(codes) == 1) for code in codes]
    if len(programs) > 1:
        t.need("linker")
        for program in programs:
            program.compile(t.context.devices)
        programs = [t.context.link(programs)]
    expected = np.array([_result(*pair) for pair in enumerate(data.tolist())], np.uint32)
    t.compute(programs[0].kernel("subject"), [data], expected, ITEMS)
