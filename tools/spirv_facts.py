"""`python -m tools.spirv_facts spirv.core.grammar.json` writes the api suite's table of
capabilities.

The grammar is in include/spirv/unified1 of KhronosGroup/SPIRV-Headers.
"""

import json
from pathlib import Path

import click

TARGET = Path(__file__).parent.parent / "clcts" / "suites" / "api" / "spirv_facts.py"
HEADING = '''"""SPIR-V's capabilities.

Written by tools/spirv_facts.py from the grammar of KhronosGroup/SPIRV-Headers.
"""

# ruff: noqa: E501
# fmt: off

# By number: the name, the version that has it if any does, and the extensions that do.
CAPABILITIES: dict[int, tuple[str, str, str]] = {
'''


@click.command()
@click.argument("grammar", type=click.File("rb"))
def main(grammar):
    kinds = {kind["kind"]: kind for kind in json.load(grammar)["operand_kinds"]}
    rows = []
    for one in kinds["Capability"]["enumerants"]:
        version = one.get("version", "1.0").replace("None", "")
        facts = map(json.dumps, [one["enumerant"], version, " ".join(one.get("extensions", ()))])
        rows.append(f"    {one['value']}: ({', '.join(facts)}),\n")
    TARGET.write_text(HEADING + "".join(rows) + "}\n")


if __name__ == "__main__":
    main()
