"""python3 run.py bench [--json] [GROUP ...]"""

import argparse
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.actions import actions, soak
from tests.benchmarks.against_torch import mnist, untuned
from tests.benchmarks.defaults import defaults
from tests.benchmarks.interfaces import interfaces
from tests.benchmarks.pictures import pictures
from tests.benchmarks.targets import TARGETS
from tests.benchmarks.teaching import marking

USUAL = TARGETS | {"mnist": mnist, "pictures": pictures, "marking": marking}
GROUPS = USUAL | {"untuned": untuned, "interfaces": interfaces, "defaults": defaults, "actions": actions, "soak": soak}

parser = argparse.ArgumentParser(prog="python3 run.py bench", description="Measure neuralplay's speed.")
parser.add_argument(
    "groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; by default all but the last five"
)
parser.add_argument("--json", action="store_true", help="print one JSON list, at the end")
options = parser.parse_args()
if unknown := set(options.groups) - set(GROUPS):
    parser.error(f"there is no group called {min(unknown)}")

figures = []
with TemporaryDirectory() as folder:
    os.environ["NEURALPLAY_HOME"] = folder
    for group in options.groups or USUAL:
        for figure in GROUPS[group](Path(folder)):
            figures.append(figure._asdict() | {"met": figure.met})
            target = f"≥ {figure.at_least}" if figure.at_least else f"≤ {figure.at_most}" if figure.at_most else ""
            verdict = target and ("met" if figure.met else "MISSED")
            if not options.json:
                print(
                    f"{figure.what:36}{figure.value:8.2f} {figure.unit:12}{target:9}{verdict:8}{figure.detail}",
                    flush=True,
                )
if options.json:
    print(json.dumps(figures, indent=1))
