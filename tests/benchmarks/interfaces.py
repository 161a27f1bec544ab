"""The same work on pictures from Python and from the command line, with a shape that nothing was tuned to."""

import subprocess
import sys
import warnings
from functools import partial

import neuralplay as npl
from tests.benchmarks.targets import Figure
from tests.benchmarks.workloads import seconds
from tests.formats.picture_files import bars, write_folder

HIDDEN = "c12x4p-c20x3-40"
COUNTS = 1000, 10_000  # pictures
SIDE = 24


def command(*arguments):
    subprocess.run([sys.executable, "-m", "neuralplay", *map(str, arguments)], check=True, capture_output=True)


def tasks(pictures, folder):
    """For each: its name, how Python does it, and the command that does the same. Both begin from files."""
    saved = folder / "trained.nplay"
    model = folder / "model.onnx"

    def train():
        npl.save(npl.resume(npl.load(pictures, hidden=HIDDEN, dropout=0.2, shift=1), 1), saved)

    settings = ["--hidden", HIDDEN, "--dropout", 0.2, "--shift", 1, "--epochs", 1]
    yield "read, train and save", train, ["train", pictures, *settings, "--out", saved]
    yield "predict", lambda: npl.predict(npl.load(saved), pictures), ["predict", saved, pictures]
    yield "export ONNX", lambda: npl.export(npl.load(saved), model), ["export", saved, model]
    vary = {"optimizer": ["adam", "rmsprop"]}
    compared = ["compare", saved, "--vary", "optimizer=adam,rmsprop", "--runs", 1, "--epochs", 1]
    yield "compare two runs", lambda: npl.compare(npl.load(saved), vary, runs=1, epochs=1), compared


def interfaces(folder):
    warnings.simplefilter("ignore", UserWarning)  # of what was read
    for count in COUNTS:
        pictures = folder / f"pictures-{count}"
        write_folder(pictures, *bars(count, SIDE))
        for name, in_python, arguments in tasks(pictures, folder):
            detail = f"{seconds(partial(command, *arguments)):.2f} s as a command"
            yield Figure(f"{name}, {count:,} pictures", seconds(in_python), "s in Python", detail=detail)
