import numpy as np
import pytest

from neuralplay import runs, stepping
from neuralplay.arithmetic import markdown
from neuralplay.core.schedule import Position
from neuralplay.edits.settings import set_data, set_learning
from neuralplay.edits.weights import set_weight
from neuralplay.setups import examples


def place(stepped):
    return (
        stepped.project.now.position,
        stepped.walk and stepped.walk.step,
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
    path = [stepping.Stepped(start)]
    while path[-1].project.now.position < Position(2):
        before = path[-1]
        path.append(after := stepping.forward(before.project, before.walk, unit))
        assert (after.project is not before.project) == after.walk.updated
        assert "nan" not in markdown(after.walk, 3)
    assert place(path[-1])[2] == runs.train(start, Position(2)).project.now.network.params.tolist()
    assert np.array_equal(path[-1].walk.batch.new, path[-1].project.now.network.params)

    here = path.pop()
    for expected in reversed(path):
        here = stepping.back(here.project, here.walk, unit)
        assert place(here) == place(expected)


def test_stepping_back_over_an_edit_shows_the_weights_before_it():
    trained = runs.train(examples()["xor"].project(), Position(2)).project
    here = stepping.forward(set_weight(trained, 0, 9), None, "stage")
    here = stepping.back(here.project, here.walk, "stage")
    assert here.walk.following(here.project.now).updated
    assert np.array_equal(here.project.now.network.params, trained.now.network.params)
