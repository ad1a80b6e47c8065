"""The modules of `spirv_new` and `generated` are valid, and leave out no instruction."""

import random
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest

from clcts.harness import Op
from clcts.harness.cl.device import FEATURES
from clcts.harness.offline.fitness import objection_to
from clcts.harness.support import REQUIRED, STD, Assembler, required_of
from clcts.runner.plan.catalog import Catalog
from clcts.suites.generated.families import FAMILIES
from clcts.suites.generated.generator import generate
from clcts.suites.spirv_new.building import EVERY
from clcts.suites.spirv_new.rewritings import REWRITINGS
from clcts.suites.spirv_new.rewritten import rewritten
from tests.support import lacking, model_device

VERSIONS = [f"spirv_1_{minor}" for minor in range(7)]
GRAPHICS = "no OpenCL image can be its operand"
WITHOUT_A_ROW = {
    "ImageFetch": GRAPHICS,  # its image must be Sampled 1
    "ImageTexelPointer": GRAPHICS,  # no atomic may take a pointer into an image
    "ImageQuerySamples": "multi-sampled images come only from OpenGL",
    "ExtInstWithForwardRefsKHR": "no extension of OpenCL has it",
    **dict.fromkeys(
        ["TypePipeStorage", "ConstantPipeStorage", "CreatePipeFromPipeStorage"],
        "pipes/test_pipes_pipe has it",
    ),
}


def device_with(features, bits=64):
    features = {*features, "spirv", *VERSIONS} - {"embedded"}
    return model_device(features, address_bits=bits)


def full_device(bits=64):
    extensions = {x for source in sources() for x in source.needs if x.startswith(("cl_", "__"))}
    return device_with({*FEATURES, *REQUIRED, *extensions}, bits)


@cache
def sources():
    """Each kernel of the suite, with all its cases."""
    Catalog().tests_of("spirv_new")
    found = []
    for groups in EVERY:
        kernels = {}
        for place in range(len(groups.axes)):
            if member := groups._member(place):
                kernels.setdefault((groups.name(place), member.frame), []).append(place)
        found += (groups.source((tuple(places),)) for places in kernels.values())
    return found


@cache
def modules(bits):
    device = full_device(bits)
    return [Assembler(x.text, device, x.needs).words().tobytes() for x in sources()]


def complaint(module):
    """The validator's OpenCL targets end at SPIR-V 1.2, and know no extension's capability."""
    validator = shutil.which("spirv-val") or lacking("spirv-val")
    version = f"{module[6]}.{module[5]}"

    def said(target):
        command = [validator, "--target-env", target, "-"]
        return subprocess.run(command, input=module, capture_output=True).stderr.decode()

    text = said("opencl2.2" if version <= "1.2" else f"spv{version}")
    text = said(f"spv{version}") if "is not allowed by OpenCL" in text else text
    # Older validators have only Vulkan's rule for the clock.
    return "" if "Scope must be Subgroup or Device" in text else text


def instructions(module):
    words, at = np.frombuffer(module, np.uint32).tolist(), 5
    while at < len(words):
        yield words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        at += words[at] >> 16


def rewritings(bits):
    device, rng = full_device(bits), random.Random(bits)
    return [
        code.data
        for way in REWRITINGS
        for version in ("1_1", "1_4")
        for code in rewritten(device, way, version, rng)
    ]


@pytest.mark.parametrize("bits", [64, pytest.param(32, marks=pytest.mark.slow)])
def test_every_module_is_valid(bits):
    assert len(modules(bits)) > 300
    assert [text for text in map(complaint, [*modules(bits), *rewritings(bits)]) if text] == []


@pytest.mark.slow
def test_a_case_needs_the_features_that_its_capabilities_do():
    unfit = {}
    for groups in sources() and EVERY:
        by_needs = {}
        for place in range(len(groups.axes)):
            if member := groups._member(place):
                by_needs.setdefault(
                    (frozenset(member.needs), member.frame, groups.name(place)), []
                ).append(place)
        for (needs, _, _), places in by_needs.items():
            # 64-bit addresses need such integers. A declared capability is checked as it runs.
            if "capability" in groups.axes.axes:
                continue
            also = {"int64", "sub_group_queries" if "subgroups" in needs else "spirv"}
            also |= {"images"} if "images_3d" in needs else set()
            also |= {"cl_khr_int64_base_atomics"} if "atomics_64" in needs else set()
            device = device_with(needs | also)
            source = groups.source((tuple(places),))
            module = Assembler(source.text, device, source.needs).words().tobytes()
            offered = required_of(device, lambda query: 2**32 - 1)
            offered |= {"SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float_min_max"}
            offered |= {"SPV_KHR_linkonce_odr"} if "odr" in groups.name(places[0]) else set()
            objection = objection_to(module, device, offered)
            if objection and "does not define" not in objection:
                unfit[objection] = groups._labels[places[0]]
    assert unfit == {}


def test_every_opcode_has_a_row_or_a_reason():
    used = {op for module in [*modules(64), *rewritings(64)] for op, _ in instructions(module)}
    assert {op.name for op in Op if op not in used} == WITHOUT_A_ROW.keys() & Op.__members__.keys()


def test_every_instruction_of_opencl_std_has_a_test():
    tests = Catalog().tests_of("spirv_new")
    used = {x[3] for module in modules(64) for op, x in instructions(module) if op == Op.ExtInst}
    assert used == {number for number, _ in STD.values()}
    assert [name for name in STD if f"spirv_new/test_std_{name}" not in tests] == ["printf"]


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.label)
def test_generated_modules_are_valid(family):
    for seed in range(4):
        device = device_with({*FEATURES}, 32 if seed % 2 else 64)
        program = generate(random.Random(seed), family.without(frozenset(["structure_arguments"])))
        rng, every = random.Random(seed), program.statements()
        part = program.keeping({x for x in every if rng.random() < 0.6}) if seed > 1 else program
        module = Assembler(part.assembly(), device, family.needs).words().tobytes()
        assert complaint(module) == "", seed
