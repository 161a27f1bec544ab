"""What the targets do not name: every action that a user waits for, at several sizes, and a long run."""

import subprocess
import sys
from functools import partial

import numpy as np

import neuralplay as npl
from neuralplay.core.batches import Position
from neuralplay.core.settings import Learning
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.layers import insert_layer, remove_layer
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.edits.settings import choose_data, set_data
from neuralplay.experiment.edits.weights import new_weights, set_weight
from neuralplay.experiment.picture_project import picture_project
from neuralplay.experiment.presets import NetworkSetup, Setup
from neuralplay.formats.exports import EXPORTS, export
from neuralplay.gui.panels.diagram.editor import DiagramEditor
from tests.benchmarks.processes import RESIDENT
from tests.benchmarks.targets import Figure, medians
from tests.benchmarks.window import Watched, random_table
from tests.benchmarks.workloads import seconds

TABS = [
    "matrices",
    "gallery",
    "hidden",
    "errors",
    "accuracy",
    "table",
    "weights",
    "gradients",
    "landscape",
    "slope",
    "chain",
    "code",
]


def shape(points, hidden, activation, optimizer, batch):
    return Setup(
        DataSettings("moons", points=points),
        network=NetworkSetup(hidden, activation),
        learning=Learning(optimizer=optimizer, rate=0.001, batch=batch),
    ).project()


def large_filters():
    """Colour pictures of the largest size, and about thirty times the usual work for each."""
    rng = np.random.default_rng(0)
    pictures = rng.integers(256, size=(1000, 3, 32, 32), dtype=np.uint8)
    table = Table.of_pictures(pictures, rng.integers(7, size=1000), tuple("abcdefg"), "random")
    return npl.resume(with_options(picture_project(table), {"hidden": "c48x5p-c96x3p-200"}), 1)


SIZES = {
    "usual": lambda: npl.resume(shape(500, (6, 5), "elu", "momentum", 7), 50),
    "ten times": lambda: npl.resume(shape(5000, (60, 50), "leaky_relu", "adam", 24), 10),
    "most points": lambda: npl.resume(shape(100_000, (6, 5), "sigmoid", "sgd", 500), 2),
    "largest network": lambda: npl.resume(shape(500, (512,) * 12, "relu", "adam", 125), 1),
    "largest table": lambda: npl.resume(
        Setup(DataSettings(held_out=20), network=NetworkSetup((32,)), learning=Learning(batch=256)).project(
            random_table(29_000, 2048, 100)
        ),
        1,
    ),
    "MNIST": lambda: trainer.train(npl.load("mnist"), Position(0, 640)).project,
    "large filters": large_filters,
}


def steps(watched, folder):
    session, window = watched.session, watched.window

    def step(unit, move):
        session.set_pacing(unit=unit)
        move()

    def save_picture(kind):
        figure = window.findChild(DiagramEditor).figure(session.frame())
        window.files.worker.start(figure.paint_for(folder / "out", kind), lambda _none: None)

    yield "set a weight", partial(session.edit, set_weight, 0, 0.3)
    yield "remove a layer", partial(session.edit, remove_layer, 0)
    yield "add a layer", partial(session.edit, insert_layer, 0)
    for _edit in range(2):
        yield "undo", session.undo
    for unit in "stage", "sample", "batch", "epoch":
        yield f"step a {unit}", partial(step, unit, session.step)
        yield f"step back a {unit}", partial(step, unit, session.step_back)
    for tab in TABS:
        yield f"show {tab}", partial(session.reveal, tab)
    for tab in "diagram", "output", "loss_plot", "activation_plot", "neuron":
        session.reveal(tab)
    watched.settle()
    yield "save", partial(window.files.save_to, folder / "work.nplay")
    yield "autosave", window.files.autosaver.save
    yield "open", partial(window.files.open, folder / "work.nplay")
    for kind in EXPORTS:
        yield (
            f"export {kind}",
            partial(
                window.files.worker.start, partial(export, session.project, folder / "out", kind), lambda _none: None
            ),
        )
    for kind in "png", "svg", "pdf":
        yield f"export {kind}", partial(save_picture, kind)
    yield "open Compare", window.compare
    window.comparing.close()
    yield "capture a step", window.teaching.add_step
    window.teaching.editor.close()
    for name in "present", "stop presenting":
        yield name, window.toggle_presenting
    yield "new weights", partial(session.restart, new_weights)
    yield "held out", partial(session.edit, set_data, held_out=30)
    yield "switch data", partial(session.restart, partial(choose_data, name="pinwheel"))
    yield "open a lesson", partial(window.controller.start, "lesson-9")


def actions(folder):
    """For each action, the longest that the window does not answer, and how long the whole takes."""
    for size, make in SIZES.items():
        with Watched(make()) as watched:
            for name, act in steps(watched, folder):
                frozen, whole = watched.freeze(act)
                yield Figure(f"{name}, {size}", frozen, "ms frozen", at_most=100, detail=f"{whole:,.0f} ms in all")
    for name, arguments in {
        "--help": ["-m", "neuralplay", "--help"],
        "import neuralplay": ["-c", "import neuralplay"],
        "import numpy": ["-c", "import numpy"],
    }.items():
        yield Figure(
            name,
            1000
            * medians(
                lambda arguments=arguments: seconds(lambda: subprocess.check_output([sys.executable, *arguments]))
            ),
            "ms",
        )


def soak(_folder):
    """Ten minutes of two-conv, flat out. Memory counts from before the window, since PyTorch is in this process too."""
    exec(RESIDENT, scope := {})
    before = scope["resident"]("VmRSS")
    with Watched(npl.load("mnist")) as watched:
        watched.open_tabs()
        for minute in range(1, 11):
            frames, slow, _epochs = watched.flat_out(60)
            added = scope["resident"]("VmRSS") - before
            history = watched.session.project.history.nbytes / 2**20
            detail = f"95% under {slow:.1f} ms; {added:.0f} MB added, of which {history:.0f} are the history"
            yield Figure(f"minute {minute}", frames, "frames/s", at_least=30, detail=detail)
