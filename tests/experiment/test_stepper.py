import numpy as np
import pytest

from neuralplay.analysis.working import markdown
from neuralplay.core.batches import Position
from neuralplay.experiment import stepper, trainer
from neuralplay.experiment.edits.settings import set_data, set_learning
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.presets import examples
from neuralplay.text.numbers import format_fixed


def place(stepped):
    return (
        stepped.project.now.position,
        stepped.cursor and stepped.cursor.step,
        stepped.project.now.network.params.tolist(),
    )


@pytest.mark.parametrize("unit", ["stage", "sample", "batch"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("circle", {"optimizer": "adam", "penalty": "l2"}),
        ("pinwheel", {"optimizer": "momentum", "penalty": "l1"}),
        ("pinwheel", {"loss": "squared", "reduction": "sum"}),
        ("line", {}),
        ("threshold-xor", {}),
        ("wave", {"batch": None}),
    ],
)
def test_stepping_ends_on_trains_weights_and_back_retraces_it(name, settings, unit):
    start = set_learning(set_data(examples()[name].project(), points=14), **{"batch": 3} | settings)
    path = [stepper.Stepped(start)]
    while path[-1].project.now.position < Position(2):
        before = path[-1]
        path.append(after := stepper.forward(before.project, before.cursor, unit))
        assert (after.project is not before.project) == after.cursor.updated
        assert format_fixed(np.nan) not in markdown(after.cursor, 3)
    assert place(path[-1])[2] == trainer.train(start, Position(2)).project.now.network.params.tolist()
    assert np.array_equal(path[-1].cursor.batch.new, path[-1].project.now.network.params)

    here = path.pop()
    for expected in reversed(path):
        here = stepper.back(here.project, here.cursor, unit)
        assert place(here) == place(expected)


def test_stepping_back_over_an_edit_shows_the_weights_before_it():
    trained = trainer.train(examples()["xor"].project(), Position(2)).project
    here = stepper.forward(set_weight(trained, 0, 9), None, "stage")
    here = stepper.back(here.project, here.cursor, "stage")
    assert here.cursor.following(here.project.now).updated
    assert np.array_equal(here.project.now.network.params, trained.now.network.params)
