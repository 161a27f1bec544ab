"""Each speed target beside its yardstick, as medians. Run it with `python3 run.py bench`."""

import os
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.window import Watched, project_for
from tests.benchmarks.workloads import WORKLOADS, our_rate, sklearn_rate

REPEATS = 5


def report(what, figure, target, met):
    print(f"{what:28}{figure:52}{target:14}{'met' if met else 'MISSED'}", flush=True)


def main():
    yardstick = {}
    for name, target in {"gate": 20, "small": 10, "deep": 8, "digits": 4, "wide": 2}.items():
        pairs = [(our_rate(WORKLOADS[name]), sklearn_rate(WORKLOADS[name])) for _ in range(REPEATS)]
        ours, yardstick[name] = np.median(pairs, axis=0)
        ratio = ours / yardstick[name]
        report(
            f"train, {name}",
            f"{ratio:.1f}× ({ours:,.0f} against {yardstick[name]:,.0f} epochs/s)",
            f"{target}×",
            ratio >= target,
        )
    for name, target in {"small": 3.5, "deep": 2}.items():
        with Watched(project_for(WORKLOADS[name])) as watched:
            frames, slow, epochs = np.median([watched.flat_out(2) for _ in range(3)], axis=0)
        report(
            f"window, {name}",
            f"{frames:.0f} frames/s, 95% under {slow:.1f} ms",
            "55, 20 ms",
            frames >= 55 and slow < 20,
        )
        ratio = epochs / yardstick[name]
        report(f"window's training, {name}", f"{ratio:.1f}× ({epochs:,.0f} epochs/s)", f"{target}×", ratio >= target)


with TemporaryDirectory() as os.environ["NEURALPLAY_HOME"]:
    main()
