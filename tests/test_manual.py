"""docs/writing-tests.md shows the whole public API, and its examples run."""

import re

from clcts import harness
from tests.support import ROOT

PAGE = (ROOT / "docs" / "writing-tests.md").read_text()
EXAMPLES = re.findall(r"(?s)```python\n(.*?)```", PAGE)


def test_the_page_shows_every_export():
    prose = re.sub(r"(?s)```.*?```", "", PAGE)
    shown = re.findall(r"\w+", " ".join([*EXAMPLES, *re.findall(r"`([^`]+)`", prose)]))
    assert set(harness.__all__) - set(shown) == set()


def test_each_example_is_a_test_that_passes(clcts):
    head = 'import numpy as np\nfrom clcts.harness import *\nsuite = Suite("manual")\n'
    clcts.write("manual.py", head + "\n".join(EXAMPLES))
    output = clcts("run", "manual.py", "--quick", "--strict")
    assert f"PASSED {len(EXAMPLES)} of {len(EXAMPLES)}" in output
