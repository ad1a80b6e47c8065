"""The compiler's macros agree with what the device says of itself."""

import re
from collections.abc import Callable, Sequence

from clcts.harness import AtomicFlags, Fixture, Info, Source, Tag, axes, uints

from . import suite
from .terms import adding, built, expect_terms, kernel

# Those that change the language, and so have a macro.
_NAMES = """
    3d_image_writes byte_addressable_store depth_images device_enqueue_local_arg_types
    extended_async_copies extended_bit_ops fp16 fp64 gl_msaa_sharing global_int32_base_atomics
    global_int32_extended_atomics int64_base_atomics int64_extended_atomics integer_dot_product
    kernel_clock local_int32_base_atomics local_int32_extended_atomics mipmap_image
    mipmap_image_writes select_fprounding_mode srgb_image_writes subgroup_ballot
    subgroup_clustered_reduce subgroup_extended_types subgroup_non_uniform_arithmetic
    subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle subgroup_shuffle_relative subgroups
"""
EXTENSIONS = _NAMES.split()


def _bits(name: Info, mask: int = -1) -> Callable[[Fixture], bool]:
    return lambda t: bool(t.query(t.device_id, name) & mask)


def _has(feature: str) -> Callable[[Fixture], bool]:
    return lambda t: t.device.has(feature)


def _dot_product(bit: int) -> Callable[[Fixture], bool]:
    offers = _bits(Info.DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, bit)
    return lambda t: t.device.has("cl_khr_integer_dot_product") and offers(t)


_ATOMICS = Info.DEVICE_ATOMIC_MEMORY_CAPABILITIES
FEATURES = {
    "3d_image_writes": _has("cl_khr_3d_image_writes"),
    "atomic_order_acq_rel": _bits(_ATOMICS, AtomicFlags.ORDER_ACQ_REL),
    "atomic_order_seq_cst": _bits(_ATOMICS, AtomicFlags.ORDER_SEQ_CST),
    "atomic_scope_device": _bits(_ATOMICS, AtomicFlags.SCOPE_DEVICE),
    "atomic_scope_all_devices": _bits(_ATOMICS, AtomicFlags.SCOPE_ALL_DEVICES),
    "device_enqueue": _has("device_queues"),
    "ext_image_unorm_int_2_101010": _has("cl_ext_image_unorm_int_2_101010"),
    "fp64": _bits(Info.DEVICE_DOUBLE_FP_CONFIG),
    "generic_address_space": _bits(Info.DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
    "images": _has("images"),
    "int64": _has("int64"),
    "integer_dot_product_input_4x8bit": _dot_product(2),
    "integer_dot_product_input_4x8bit_packed": _dot_product(1),
    "pipes": _has("pipes"),
    "program_scope_global_variables": _bits(Info.DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
    "read_write_images": _has("images_read_write"),
    "subgroups": _has("sub_group_queries"),
    "work_group_collective_functions": _bits(Info.DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
}
COUPLINGS = {
    "3d_image_writes": ["images"],
    "read_write_images": ["images"],
    "pipes": ["generic_address_space"],
    "device_enqueue": ["generic_address_space"],
}
# What OpenCL C 2.0 has, and what more it has on a device with images.
FEATURES_OF_2_0 = [
    *(name for name in FEATURES if name.startswith("atomic_")),
    "device_enqueue",
    "generic_address_space",
    "pipes",
    "program_scope_global_variables",
    "work_group_collective_functions",
]
IMAGE_FEATURES_OF_2_0 = ["3d_image_writes", "read_write_images"]
# The texts before 3.0.11 lack this one.
LATER_COUPLINGS = {"device_enqueue": ["program_scope_global_variables"]}
PREDEFINED: dict[str, Callable[[Fixture], int]] = {
    "__OPENCL_VERSION__": lambda t: 100 * t.device.level[0] + 10 * t.device.level[1],
    "__ENDIAN_LITTLE__": _bits(Info.DEVICE_ENDIAN_LITTLE),
    "__EMBEDDED_PROFILE__": _has("embedded"),
    "__IMAGE_SUPPORT__": _has("images"),
    "CL_VERSION_1_0": lambda t: 100,
    "CL_VERSION_1_1": lambda t: 110,
    "CL_VERSION_1_2": lambda t: 120,
}
EXTENSION_MACROS = [*(f"cl_khr_{name}" for name in EXTENSIONS), "cles_khr_int64"]
MACROS = [
    *EXTENSION_MACROS,
    *(f"__opencl_c_{name}" for name in FEATURES),
    *PREDEFINED,
]
VERSIONS = {
    f"{major}_{minor}": (major, minor)
    for major, minor in [(1, 0), (1, 1), (1, 2), (2, 0), (3, 0), (3, 1)]
}


def _probe(enabled: Sequence[str] = ()) -> Source:
    """A kernel that gives the value of any of `MACROS`: 1 for an extension, or 0 if absent. The
    extensions in `enabled` are looked for between their two pragmas."""
    cases = ""
    for n, name in enumerate(MACROS):
        value = 1 if name.startswith("cl") else name
        case = f"#ifdef {name}\n    if (n == {n}) *out = {value};\n#endif\n"
        pragma = f"#pragma OPENCL EXTENSION {name}"
        cases += f"{pragma} : enable\n{case}{pragma} : disable\n" if name in enabled else case
    return Source(f"kernel void probe(global uint *out, uint n)\n{{\n    *out = 0;\n{cases}}}\n")


PROBE = _probe()


def _expect_macro(t: Fixture, name: str, value: int, probe: Source = PROBE) -> None:
    out = t.buffer(unlike=uints([value]))
    t.queue.task(t.kernel(probe, "probe"), [out, MACROS.index(name)])
    t.expect_numbers(t.read(out, uints([value])), [int(value)], f"the macro {name}")


@suite.test(Tag.KHRONOS, effort=100, needs=["source"])
def test_compiler_defines_for_extensions(t: Fixture) -> None:
    """Each extension of the language that the device lists has its macro and its pragmas."""
    text = t.query(t.device_id, Info.DEVICE_EXTENSIONS)
    holds = not re.search(r"[^\S ]", text)
    t.expect_answers(holds, "CL_DEVICE_EXTENSIONS has white space other than spaces")
    probe = _probe(listed := [name for name in EXTENSION_MACROS if t.device.has(name)])
    for name in listed:
        _expect_macro(t, name, 1, probe)


@suite.test(cases=axes(extension=EXTENSIONS), needs=["source"])
def test_extension_macro(t: Fixture, extension: str) -> None:
    """An extension's macro is there if, and only if, the device lists it."""
    _expect_macro(t, f"cl_khr_{extension}", t.device.has(f"cl_khr_{extension}"))


@suite.test(Tag.KHRONOS, cases=axes(feature=[*FEATURES]), needs=["source", "opencl_3_0"])
def test_features_macro(t: Fixture, feature: str) -> None:
    """A feature's macro, its place in the list of features and its own query all agree."""
    name, is_offered = f"__opencl_c_{feature}", FEATURES[feature](t)
    _expect_macro(t, name, is_offered)
    listed = name in dict(t.query(t.device_id, Info.DEVICE_OPENCL_C_FEATURES))
    t.expect_answers(listed == is_offered, f"CL_DEVICE_OPENCL_C_FEATURES is wrong about {name}")
    if feature == "int64":
        holds = is_offered or not FEATURES["fp64"](t)
        t.expect_answers(holds, "an embedded device has doubles, but lacks cles_khr_int64")


def _listed_features(t: Fixture) -> set[str]:
    listed = dict(t.query(t.device_id, Info.DEVICE_OPENCL_C_FEATURES))
    return {name.removeprefix("__opencl_c_") for name in listed}


@suite.test(Tag.KHRONOS, needs=["source", "opencl_3_0"])
def test_features_macro_coupling(t: Fixture) -> None:
    """A feature comes with those that it needs."""
    names = _listed_features(t)
    later = LATER_COUPLINGS if t.device.has("opencl_3_1") else {}
    for feature, needed in [*COUPLINGS.items(), *later.items()]:
        holds = feature not in names or names.issuperset(needed)
        t.expect_answers(holds, f"the feature {feature} is listed without all of {needed}")


@suite.test(Tag.KHRONOS, effort=100, needs=["source"])
def test_image_macro(t: Fixture) -> None:
    """In the default language __IMAGE_SUPPORT__ is 1 on a device with images, and else absent."""
    probe = Source(PROBE.text.replace("\n", "\r\n"), language=None)
    _expect_macro(t, "__IMAGE_SUPPORT__", t.device.has("images"), probe)


@suite.test(cases=axes(macro={name.strip("_"): name for name in PREDEFINED}), needs=["source"])
def test_predefined_macros(t: Fixture, macro: str) -> None:
    """The macros for the version, the byte order and the profile have the device's values."""
    if macro == "__OPENCL_VERSION__" and t.device.has("opencl_2_1"):
        out = t.buffer(holding=uints([0]))
        t.queue.task(t.kernel(PROBE, "probe"), [out, MACROS.index(macro)])
        t.queue.read(out, got := t.host(uints([0])))
        t.expect_in_order(f"200, the macro {macro}, and 999", 200, t.number(got), 999)
    else:
        _expect_macro(t, macro, PREDEFINED[macro](t))


def languages(t: Fixture) -> set[tuple[int, int]]:
    """The versions of OpenCL C that the device offers."""
    if t.device.has("opencl_3_0"):
        listed = t.query(t.device_id, Info.DEVICE_OPENCL_C_ALL_VERSIONS)
        return {(number >> 22, number >> 12 & 0x3FF) for _, number in listed}
    return {version for version in VERSIONS.values() if version <= _named_language(t)}


def _named_language(t: Fixture) -> tuple[int, int]:
    found = re.match(r"OpenCL C (\d)\.(\d)", t.query(t.device_id, Info.DEVICE_OPENCL_C_VERSION))
    return (int(found[1]), int(found[2])) if found else (0, 0)


def _expect_consistent_versions(t: Fixture) -> None:
    """Each entry is of OpenCL C, and a device names 2.0 or later only with all that 2.0 has."""
    names = {name for name, _ in t.query(t.device_id, Info.DEVICE_OPENCL_C_ALL_VERSIONS)}
    t.expect_answers(names == {"OpenCL C"}, f"the versions have the names {sorted(names)}")
    needed = FEATURES_OF_2_0 + (IMAGE_FEATURES_OF_2_0 if t.device.has("images") else [])
    lacking = sorted(set(needed) - _listed_features(t))
    holds = not lacking or _named_language(t) < (2, 0)
    t.expect_answers(holds, f"CL_DEVICE_OPENCL_C_VERSION is 2.0 or later without {lacking}")


@suite.test(Tag.KHRONOS, cases=axes(version=VERSIONS), effort=100, needs=["source"])
def test_opencl_c_versions(t: Fixture, version: tuple[int, int]) -> None:
    """Each version that the device must offer is listed, and each that is listed can be chosen."""
    level = tuple(t.device.level)
    is_required = version <= level and (version != (2, 0) or level < (3, 0))
    if version not in languages(t) and not is_required and version > _named_language(t):
        t.skip("the device does not offer this version of OpenCL C")
    t.expect_answers(version in languages(t), f"OpenCL C {version[0]}.{version[1]} is not listed")
    if version == (1, 0):  # which no option chooses, so this case has the rules of the whole list
        if t.device.has("opencl_3_0"):
            _expect_consistent_versions(t)
        return
    line = adding("__OPENCL_C_VERSION__")
    if version == (1, 1):  # which need not have the macro
        line = f"#ifdef __OPENCL_C_VERSION__\n{line}#else\n{adding('CL_VERSION_1_1')}#endif\n"
    program = built(t, kernel(line), "-cl-std=CL{}.{}".format(*version))
    expect_terms(t, program, [100 * version[0] + 10 * version[1]])


@suite.test(effort=100, needs=["source"])
def test_default_language(t: Fixture) -> None:
    """Without -cl-std the language is OpenCL C 1.2."""
    expect_terms(t, built(t, kernel(adding("__OPENCL_C_VERSION__"))), [120])
