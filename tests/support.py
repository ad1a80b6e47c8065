"""Runs clcts as a user does, in a process of its own."""

import json
import os
import re
import subprocess
import sys
import time
from dataclasses import fields
from pathlib import Path

import pytest

from clcts.harness import DeviceInfo
from clcts.runner.plan.catalog import Catalog

CATALOG = Catalog()
ROOT = Path(__file__).parent.parent
TOY = Path(__file__).parent / "toy"
DATA = Path(__file__).parent / "data"
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
HOST_API = (
    *("api", "compiler", "profiling", "svm", "thread_dimensions", "device_partition"),
    *("multiple_device_context", "allocations", "computeinfo", "device_timer"),
)
NUMERIC = (
    *("commonfns", "contractions", "conversions", "geometrics", "half", "integer_ops"),
    *("math_brute_force", "relationals", "select"),
)
UNEXPECTED = re.compile(r"(?m)^ .*\b(?:failed|crashed|timed out|unexpectedly|a fault.*|flake\)):.*")


def lacking(what):
    """Skips, unless CI has said that everything is installed."""
    (pytest.fail if os.environ.get("STRICT_TESTS") else pytest.skip)(f"this test needs {what}")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


class Clcts:
    """Commands run in `folder`, with `variables` added to a clean environment."""

    def __init__(self, folder, **variables):
        self.folder = folder
        foreign = ("OCL_ICD_", "OPENCL_", "CL_", "CLCTS_", "PYTHONPATH", "PYTHONDONTWRITE")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        self.variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        self.variables |= variables

    def shell(self, command, **options):
        return self(command, program=["sh", "-c"], **options)

    def start(self, *words, program=("clcts",), **variables):
        return subprocess.Popen(
            [*map(str, program), *map(str, words)],
            cwd=self.folder,
            env={k: str(v) for k, v in (self.variables | variables).items() if v is not None},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def __call__(self, *words, code=0, **options):
        """The output, after checking the exit code."""
        with self.start(*words, **options) as process:
            try:
                output, _ = process.communicate(timeout=600)
            finally:
                process.kill()
        # A long log's end names what went wrong, but not how.
        assert process.returncode == code, "\n".join(
            [output[-3000:], f"exit {process.returncode}", *UNEXPECTED.findall(output)[:10]]
        )
        assert "Traceback" not in output or code == 3, output
        return output

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def rows(self, name):
        """The status of each id in a CSV file."""
        return dict(line.split(",")[:2] for line in self.read(name).splitlines())

    def results(self, out):
        return json.loads(self.read(f"{out}/results.json"))

    def tests(self, out):
        """By name, without the suite and `test_`."""
        tests = self.results(out)["tests"]
        return {test["id"].partition("/")[2].removeprefix("test_"): test for test in tests}

    def verdicts(self, out):
        """Those of the tests, and of each case that did not pass."""
        results = [r for test in self.tests(out).values() for r in (test, *test["cases"])]
        return {result["id"]: result["verdict"] for result in results}

    def toy_log(self):
        """Each toy case that has run: its name, process and data."""
        path = self.folder / "toy.log"
        return [line.split() for line in path.read_text().splitlines()] if path.exists() else []


def model_device(features=(), **facts):
    """A device of OpenCL 3.0 that no driver has."""
    blanks = {field.name: 0 for field in fields(DeviceInfo)} | {"unanswered": {}, "revisions": {}}
    texts = dict.fromkeys(["name", "version", "driver_version"], "a model")
    own = {"features": sorted(features), "level": [3, 0], "language": "CL3.0", "address_bits": 64}
    return DeviceInfo(**blanks | texts | own | facts)
