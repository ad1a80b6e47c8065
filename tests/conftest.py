import json
import platform
import subprocess

import pytest
from hypothesis import settings

from clcts.runner.expectations.known_bugs import all_findings
from tests import layer
from tests.support import TOY, Clcts, lacking

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def devices(tmp_path_factory):
    with Clcts(tmp_path_factory.mktemp("devices")).start("devices", "--json") as process:
        return json.JSONDecoder().raw_decode(process.stdout.read())[0]["devices"]


def _library(devices, platform_name):
    found = (d["library"] for d in devices if platform_name in d["platform"] and d["kind"] == "cpu")
    return next(found, None)


@pytest.fixture(scope="session")
def intel(devices):
    if platform.machine() != "x86_64":
        pytest.skip("Intel's runtime is for x86-64 only")
    return _library(devices, "Intel") or lacking("Intel's CPU runtime")


@pytest.fixture(scope="session")
def pocl(devices):
    return _library(devices, "Portable") or lacking("PoCL")


@pytest.fixture(scope="session")
def driver(devices):
    return _library(devices, "Intel") or _library(devices, "Portable") or lacking("a CPU driver")


@pytest.fixture(scope="session")
def quirks():
    """Gives the variables for some quirks of the layer."""
    try:
        layer.library()
    except (OSError, subprocess.CalledProcessError):
        lacking("a C compiler and the OpenCL headers")
    return layer.environment


@pytest.fixture
def bare(tmp_path):
    """clcts, left to find its own drivers."""
    return Clcts(tmp_path)


@pytest.fixture
def clcts(tmp_path, driver):
    """clcts on one real driver."""
    return Clcts(tmp_path, OCL_ICD_VENDORS=driver)


@pytest.fixture
def toy(tmp_path, devices, driver):
    """The same with the toy suite installed, on PoCL if it is there, which starts sooner."""
    driver = _library(devices, "Portable") or driver
    return Clcts(tmp_path, OCL_ICD_VENDORS=driver, PYTHONPATH=TOY, TOY_LOG=tmp_path / "toy.log")


@pytest.fixture
def known_pocl(pocl, devices):
    versions = {findings.driver_version for findings in all_findings()}
    if not any(d["library"] == pocl and d["driver_version"] in versions for d in devices):
        pytest.skip("no findings are recorded for this version of PoCL")
    return pocl
