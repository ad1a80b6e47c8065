"""`python -m tools.facts cl.xml REVISION` writes facts.py and enums.py from the Khronos registry.

cl.xml is in the `xml` folder of KhronosGroup/OpenCL-Docs, and REVISION is that checkout's commit.
"""

import re
import textwrap
from pathlib import Path
from xml.etree.ElementTree import parse

import click

FOLDER = Path(__file__).parent.parent / "clcts" / "harness" / "cl"

# Each class, with its base, its members' prefix, and a pattern for the registry's groups.
# A constant goes to the first that matches.
ENUMS = {
    "Error": ("Constant", "CL_", "Error codes"),
    "MemFlags": ("Flags", "CL_MEM_", "cl_mem_flags"),
    "MapFlags": ("Flags", "CL_MAP_", "cl_map_flags"),
    "MigrationFlags": ("Flags", "CL_MIGRATE_MEM_OBJECT_", "cl_mem_migration_flags -"),
    "QueueFlags": ("Flags", "CL_QUEUE_", "cl_command_queue_properties"),
    "DeviceType": ("Flags", "CL_DEVICE_TYPE_", "cl_device_type"),
    "FloatFlags": ("Flags", "CL_FP_", "cl_device_fp_config"),
    "ExecutionFlags": ("Flags", "CL_EXEC_", "cl_device_exec_capabilities"),
    "SvmFlags": ("Flags", "CL_DEVICE_SVM_", "cl_device_svm_capabilities"),
    "AtomicFlags": ("Flags", "CL_DEVICE_ATOMIC_", "cl_device_atomic_capabilities"),
    "Affinity": ("Flags", "CL_DEVICE_AFFINITY_DOMAIN_", "cl_device_affinity_domain"),
    "Qualifiers": ("Flags", "CL_KERNEL_ARG_TYPE_", "cl_kernel_arg_type_qualifier"),
    "BufferFlags": ("Flags", "CL_COMMAND_BUFFER_", "cl_command_buffer_flags_khr"),
    "MutableFields": ("Flags", "CL_MUTABLE_DISPATCH_", "cl_mutable_dispatch_fields_khr"),
    "AllocFlags": ("Flags", "CL_MEM_ALLOC_", "cl_mem_alloc_flags_intel"),
    "BufferState": ("Constant", "CL_COMMAND_BUFFER_STATE_", "cl_command_buffer_state_khr"),
    "MemType": ("Constant", "CL_MEM_OBJECT_", "cl_mem_object_type"),
    "Execution": ("Constant", "CL_", "command execution status"),
    "Command": ("Constant", "CL_COMMAND_", "cl_command_type"),
    "BuildStatus": ("Constant", "CL_BUILD_", "cl_build_status"),
    "BinaryType": ("Constant", "CL_PROGRAM_BINARY_TYPE_", "cl_program_binary_type"),
    "ChannelOrder": ("Constant", "CL_", "cl_channel_order"),
    "ChannelType": ("Constant", "CL_", "cl_channel_type"),
    "Addressing": ("Constant", "CL_ADDRESS_", "cl_addressing_mode"),
    "Filter": ("Constant", "CL_FILTER_", "cl_filter_mode"),
    "Info": ("Constant", "CL_", r".*cl_\w+_info(_khr|_intel)?\b"),
    "Value": (
        "Constant",
        "CL_",
        r"cl_(context_properties|buffer_create_type|device_partition_property$|kernel_arg_a"
        r"|sampler_properties|queue_(properties|priority|throttle)|command_(buffer_)?properties"
        r"|semaphore_properties|external_semaphore_handle|mem_properties|unified_shared_memory_t)",
    ),
}
# Released under these names too.
ALSO = {
    "Value": (
        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
        "CL_KERNEL_ARG_TYPE_PIPE",
        "CL_QUEUE_PROPERTIES",
        "CL_RGBA",
        "CL_UNSIGNED_INT32",
    )
}
PROVIDERS = "opencl|cl_khr|cl_ext|cl_intel_(unified_shared_memory|required_subgroup_size)"
WITH_NONE = ("BufferFlags", "AllocFlags", "MemFlags", "MigrationFlags", "QueueFlags")
BASIC = {
    "int": "int32_t", "unsigned int": "uint32_t", "UINT": "uint32_t", "HANDLE": "void *",
    **{name: name for name in ("int32_t", "uint32_t", "int64_t", "uint64_t", "size_t", "intptr_t")},
}  # fmt: skip


def _text(element):
    return " ".join("".join(element.itertext()).split())


def _declared(element):
    """A parameter's or member's type and name. An array or a function is passed as a pointer."""
    text, name = _text(element), element.findtext("name") or "mem_object"
    if "(" in text or text.startswith("union"):
        return "void*", name
    kind, _, after = text.rpartition(name)
    return re.sub(r" ?\* ?", "*", kind.strip()), name + after


class Registry:
    def __init__(self, path):
        self.root = parse(path).getroot()
        self.providers = {}
        self.groups = {}
        for source in *self.root.iterfind("feature"), *self.root.iterfind("extensions/extension"):
            provider = source.get("name").replace("CL_VERSION", "opencl")
            for block in source.iterfind("require"):
                for item in *block.iterfind("command"), *block.iterfind("enum"):
                    self.providers.setdefault(item.get("name"), provider)
                    self.groups.setdefault(item.get("name"), block.get("comment") or "")
        self.values = {}
        for enum in self.root.iterfind("enums/enum"):
            if enum.get("bitpos"):
                self.values[enum.get("name")] = 1 << int(enum.get("bitpos"))
            elif re.fullmatch(r"-?(0x[0-9A-Fa-f]+|[0-9]+)", enum.get("value")):
                self.values[enum.get("name")] = int(enum.get("value"), 0)

    def commands(self):
        for command in self.root.iterfind("commands/command"):
            result, name = _declared(command.find("proto"))
            pairs = map(_declared, command.iterfind("param"))
            listed = ", ".join(
                f"{kind}{'*' * ('[' in word)} {word.partition('[')[0]}" for kind, word in pairs
            )
            yield name, (self.providers.get(name, ""), result, listed)

    def types(self):
        """The plain C type behind each name of a number or a handle."""
        found = dict(BASIC)
        named = [kind for kind in self.root.iterfind("types/type") if kind.findtext("name")]
        for kind in named * 3:  # a name may be used before it is defined
            name = kind.findtext("name")
            if "*" in _text(kind):
                found[name] = "void *"
            elif kind.findtext("type") in found:
                found[name] = found[kind.findtext("type")]
        return dict(sorted(found.items()))

    def enums(self):
        """Those of the `PROVIDERS`."""
        found = {name: [] for name in ENUMS}
        for constant, group in self.groups.items():
            if constant in self.values and re.match(PROVIDERS, self.providers[constant]):
                fits = (n for n, (_, prefix, pattern) in ENUMS.items()
                        if re.match(pattern, group) and constant.startswith(prefix))  # fmt: skip
                if name := next(fits, None):
                    found[name].append(constant)
        return {name: [*constants, *ALSO.get(name, ())] for name, constants in found.items()}


def _table(name, annotation, remark, rows):
    lines = "".join(f"    {key!r}: {value!r},\n" for key, value in rows).replace("'", '"')
    return f"\n# {remark}\n{name}: dict[str, {annotation}] = {{\n{lines}}}\n"


def _facts(registry, heading, revision):
    provided = {}
    for constant in dict.fromkeys(c for constants in registry.enums().values() for c in constants):
        provided.setdefault(registry.providers[constant], []).append(constant)
    wrapped = (
        f'    "{provider}": """\n'
        + textwrap.fill(" ".join(names), 100, initial_indent=" " * 8, subsequent_indent=" " * 8)
        + '\n    """,\n'
        for provider, names in provided.items()
    )
    extensions = (x.get("name") for x in registry.root.iterfind("extensions/extension"))
    shared = " ".join(sorted(x for x in extensions if re.match("cl(es)?_(khr|ext)_", x)))
    return "".join(
        [
            f'{heading}\n# ruff: noqa: E501\n# fmt: off\n\nREVISION = "{revision}"\n',
            _table(
                "COMMANDS",
                "tuple[str, str, str]",
                "The version or extension that provides each, its result, and its parameters.",
                registry.commands(),
            ),
            _table("TYPES", "str", "The plain C type behind each.", registry.types().items()),
            "\n# The constants of enums.py, by the version or extension that provides them.\n",
            f"CONSTANTS: dict[str, str] = {{\n{''.join(wrapped)}}}\n",
            "\n# Those that are not one vendor's.\n",
            f'EXTENSIONS = """\n{textwrap.indent(textwrap.fill(shared, 96), " " * 4)}\n"""\n',
        ]
    )


def _enums(registry, heading):
    parts = [f"{heading}\nfrom .constants import Constant, Flags, prefixed\n"]
    for name, constants in registry.enums().items():
        base, prefix, _ = ENUMS[name]
        parts.append(f'\n\n@prefixed("{prefix}")\nclass {name}({base}):\n')
        parts += ["    NONE = 0\n"] * (name in WITH_NONE)
        for constant in constants:
            value = registry.values[constant]
            if base == "Constant" or value & (value - 1) == 0:
                number = f"0x{value:X}" if value > 255 or base == "Flags" else value
                parts.append(f"    {constant.removeprefix(prefix)} = {number}\n")
    return "".join(parts)


@click.command()
@click.argument("xml", type=click.Path(exists=True, dir_okay=False))
@click.argument("revision")
def main(xml, revision):
    registry = Registry(xml)
    source = f"Written by tools/facts.py from cl.xml of KhronosGroup/OpenCL-Docs {revision}."
    heading = f'"""OpenCL\'s {{}}.\n\n{source}\n"""\n'
    facts = _facts(registry, heading.format("commands and types"), revision)
    (FOLDER / "facts.py").write_text(facts)
    (FOLDER / "enums.py").write_text(
        _enums(registry, heading.format("constants, named as in cl.h without their prefix"))
    )


if __name__ == "__main__":
    main()
