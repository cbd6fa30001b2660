"""A package of plug-ins, good and bad. The good one is the manual's example."""

import re

from tests.data import ROOT

FAULTY = """
import os, time

class Failing:
    def score(self, pairs):
        return [1 / (len(pairs) == 1)]

class Hanging:
    def score(self, pairs):
        time.sleep(0 if len(pairs) == 1 else 60)
        return [1]

class Crashing:
    def score(self, pairs):
        return [1] if len(pairs) == 1 else os._exit(3)

class Waiting:
    def score(self, pairs):
        folder = os.path.dirname(__file__)
        if len(pairs) > 1:
            with open(f"{folder}/calls", "a") as calls:
                calls.write("call\\n")
            for _ in range(1200):
                time.sleep(0 if os.path.exists(f"{folder}/go") else 0.1)
        return list(range(len(pairs)))

class Short:
    def score(self, pairs):
        return [1]
"""


def install_plugins(folder, version="1.0"):
    manual = (ROOT / "docs/own-measures.md").read_text()
    (folder / "letters.py").write_text(re.search(r"```python\n(# letters.*?)```", manual, re.S)[1])
    (folder / "faulty.py").write_text(FAULTY)
    entries = [re.search(r'^letters = ".*"', manual, re.M)[0].replace('"', "")]
    entries += [f"{name.lower()} = faulty:{name}" for name in re.findall(r"class (\w+)", FAULTY)]
    facts = folder / "letters-1.dist-info"
    facts.mkdir(exist_ok=True)
    (facts / "METADATA").write_text(f"Metadata-Version: 2.1\nName: letters\nVersion: {version}\n")
    (facts / "entry_points.txt").write_text("\n".join(["[relatum.measures]", *entries]))
