"""Runs commands in a rig."""

from pathlib import Path

from tests.support import Clcts

HERE = Path(__file__).parent
MISHAPS = HERE / "mishaps.py"


class Rig(Clcts):
    def __init__(self, name, folder):
        super().__init__(folder)
        self.name = name
        self.prefix = HERE / "rig", name
        self(program=self.prefix)

    def run(self, *words, **options):
        return self(*words, program=self.prefix, **options)

    def clcts(self, *words, **options):
        return self.run("clcts", *words, **options)

    def python(self, *words):
        return self.run("python" if self.name == "windows" else "python3", *words)

    def symptoms(self, out):
        """Of each test's one case that did not pass."""
        tests = self.tests(out).items()
        return {name: case["symptom"]["text"] for name, test in tests for case in test["cases"]}
