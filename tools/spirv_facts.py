"""`python -m tools.spirv_facts FOLDER` writes the tables of SPIR-V's grammar.

The folder is include/spirv/unified1 of KhronosGroup/SPIRV-Headers.
"""

import json
from pathlib import Path

import click

from clcts.harness.values.spirv import environment

TARGET = Path(environment.__file__).with_name("grammar.py")
HEADING = '''"""The part of SPIR-V that OpenCL can reach, and every capability.

Written by tools/spirv_facts.py from the grammars of KhronosGroup/SPIRV-Headers. Lists are words
with spaces between them. An operand's kind ends in ? if it is optional, and in * for any number.
"""

# ruff: noqa: E501
# fmt: off

from enum import IntEnum
'''
# These follow from no one feature.
ALSO = """SubgroupDispatch AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT
    AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT"""
REACHED = {
    name
    for feature, names in [*environment.REQUIRED.items(), ("", ALSO)]
    if not feature.startswith("cl_intel")
    for name in names.split()
}


def _is_reached(entry):
    """It needs no capability or one of OpenCL's, and is core or comes with such a capability."""
    if "capabilities" in entry:
        has_own = not set(entry["capabilities"]).isdisjoint(REACHED)
        return has_own and not entry.get("opname", "").endswith("AMD")
    return entry.get("version") != "None"


def _kinds(operands):
    return " ".join(x["kind"] + x.get("quantifier", "") for x in operands)


def _origin(entry):
    """Its version, capabilities and extensions."""
    capabilities = (x for x in entry.get("capabilities", ()) if x in REACHED)
    version = entry.get("version", "1.0").replace("None", "")
    return version, " ".join(capabilities), " ".join(entry.get("extensions", ()))


def _table(comment, head, rows, indent="    "):
    lines = (f"{indent}{json.dumps(key)}: ({json.dumps(row)[1:-1]}),\n" for key, row in rows)
    return f"{comment}{head} {{\n{''.join(lines)}{indent[4:]}}}"


def _enum(name, members):
    return f"\n\nclass {name}(IntEnum):\n" + "".join(f"    {k} = {v}\n" for k, v in members)


def _enumerants(kind):
    rows = (
        (x["enumerant"], [int(str(x["value"]), 0), _kinds(x.get("parameters", ())), *_origin(x)])
        for x in filter(_is_reached, kind["enumerants"])
    )
    return _table("", f'    "{kind["kind"]}":', rows, 8 * " ") + ",\n"


def written(core, std):
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    instructions = [x for x in core["instructions"] if _is_reached(x)]
    used = {x["kind"] for one in instructions for x in one.get("operands", ())}
    for name in "Decoration", "ExecutionMode":
        entries = filter(_is_reached, kinds[name]["enumerants"])
        used |= {x["kind"] for one in entries for x in one.get("parameters", ())}
    used = (used | {"Scope", "MemorySemantics", "KernelEnqueueFlags"}) - {"Capability"}
    built_ins = filter(_is_reached, kinds["BuiltIn"]["enumerants"])
    tables = [
        _table(
            "# By name: the operands, the first version, capabilities of which it needs one, and\n"
            "# extensions that have it.\n",
            "INSTRUCTIONS: dict[str, tuple[str, str, str, str]] =",
            ((x["opname"], [_kinds(x.get("operands", ())), *_origin(x)]) for x in instructions),
        ),
        "# By kind and name: the value, and then as for an instruction.\n"
        "ENUMERANTS: dict[str, dict[str, tuple[int, str, str, str, str]]] = {\n"
        + "".join(_enumerants(kinds[name]) for name in sorted(used) if "enumerants" in kinds[name])
        + "}",
        _table(
            "# The instructions of OpenCL.std, by name: the number and the operands.\n",
            "STD: dict[str, tuple[int, str]] =",
            ((x["opname"], [x["opcode"], _kinds(x["operands"])]) for x in std["instructions"]),
        ),
        _table(
            "# By number: the name, the version that has it, and the extensions that do.\n",
            "CAPABILITIES: dict[int, tuple[str, str, str]] =",
            (
                (x["value"], [x["enumerant"], *_origin(x)[::2]])
                for x in kinds["Capability"]["enumerants"]
            ),
        ),
    ]
    return (
        HEADING
        + _enum("Op", ((x["opname"][2:], x["opcode"]) for x in instructions))
        + _enum("BuiltIn", ((x["enumerant"], x["value"]) for x in built_ins))
        + "".join(f"\n\n{table}" for table in tables)
        + "\n"
    )


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder):
    names = "spirv.core", "extinst.opencl.std.100"
    grammars = (json.loads((folder / f"{name}.grammar.json").read_bytes()) for name in names)
    TARGET.write_text(written(*grammars))


if __name__ == "__main__":
    main()
