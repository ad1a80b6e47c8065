"""The generated facts agree with the installed headers, and the queries with the facts."""

import re
import subprocess
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from clcts import system
from clcts.harness.cl import facts
from clcts.harness.cl.arguments import ctype_of
from clcts.harness.cl.constants import PREFIXES
from clcts.harness.cl.queries import queries
from clcts.harness.cl.signatures import provider_of, signature
from tests.support import lacking


@pytest.fixture(scope="module")
def header():
    path = Path("/usr/include/CL/cl.h")
    return path.read_text() if path.exists() else lacking("the OpenCL headers")


def test_constants_and_signatures_are_the_headers(header):
    checks = [
        f'_Static_assert({prefix}{name} == {int(value)}, "{name}");'
        for kind, prefix in PREFIXES.items()
        for name, value in kind.__members__.items()
        if re.search(rf"#define {prefix}{name}\s", header)
    ]
    declared = re.findall(r"^(cl[A-Z]\w+)\(", header, re.MULTILINE)
    for call in map(signature, declared):
        parameters = [*call.parameters.values(), *["cl_int*"] * call.has_error_code]
        if not any(re.search("pfn_|user_func", name) for name in call.parameters):
            checks.append(f"{call.result} {call.name}({', '.join(parameters) or 'void'});")
    assert len(checks) > 450
    source = "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n" + "\n".join(checks)
    done = subprocess.run(
        ["cc", "-fsyntax-only", "-xc", "-"], input=source, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_every_command_can_be_bound_and_every_query_decoded():
    assert len(facts.COMMANDS) >= 252
    for call in map(signature, facts.COMMANDS):
        assert all(map(ctype_of, call.parameters.values())), call.name
    assert all(query.unit and provider_of(f"CL_{query.name.name}") for query in queries().values())


def test_pyopencls_loader_is_the_one_for_this_python(tmp_path):
    """A distribution may install a module for each of its versions."""
    (tmp_path / "_cl.cpython-38-x86_64-linux-gnu.so").touch()
    assert system.pyopencls_loader(tmp_path) is None
    (folder := tmp_path / "both").mkdir()
    (folder / "_cl.cpython-38-x86_64-linux-gnu.so").touch()
    (ours := folder / f"_cl{EXTENSION_SUFFIXES[0]}").touch()
    assert system.pyopencls_loader(folder) == ours
