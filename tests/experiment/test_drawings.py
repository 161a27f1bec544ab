import numpy as np
import pytest

import neuralplay as npl
from neuralplay.analysis.preflight import preflight
from neuralplay.core.batches import Position
from neuralplay.errors import InputError
from neuralplay.experiment.edits import drawings
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.settings import set_data
from neuralplay.experiment.replay import rewind
from neuralplay.experiment.trainer import train
from neuralplay.formats.projects import nplay


def picture(seed):
    return np.random.default_rng(seed).integers(0, 256, 28 * 28)


def trained(project):
    return train(project, Position(project.now.position.epoch + 1)).project


def pictures_in(project, rows):
    return {each.tobytes() for each in project.now.data.values[rows]}


def with_drawings(count):
    project = drawings.start_drawings(npl.load("and"))
    for number in range(count):
        project = drawings.add_drawing(project, picture(number), number % 2)
    return project


def test_what_has_trained_is_never_held_out_as_the_set_changes():
    project = drawings.add_class(with_drawings(0), "C")
    rng = np.random.default_rng(0)
    have_trained = set()
    for number in range(40):
        label = int(rng.integers(3))
        if number % 5 == 4:
            project = drawings.take_back_drawing(project, label)
        else:
            project = drawings.add_drawing(project, picture(number), label)
        project = set_data(project, validation=30)
        split = project.now.data.split
        assert not have_trained & pictures_in(project, np.append(split.test, split.validation))
        project = trained(project)
        have_trained |= pictures_in(project, split.train)
    assert len(split.test) == sum(count // 4 for count in drawings.drawing_counts(project.now.data)) > 0


def test_taking_back_goes_through_the_same_sets_to_the_empty_one():
    project = with_drawings(10)
    for count in reversed(range(10)):
        project = drawings.take_back_drawing(project, count % 2)
        assert np.array_equal(project.now.data.values, with_drawings(count).now.data.values)
    assert drawings.drawing_counts(project.now.data) == [0, 0]
    assert drawings.take_back_drawing(project, 0) is project


def test_edits_keep_the_weights_and_a_class_grows_the_output():
    before = trained(with_drawings(4))
    after = drawings.rename_class(drawings.add_drawing(before, picture(9), 1), 0, "ring")
    assert np.array_equal(after.network.params, before.network.params)
    after = drawings.add_class(after, " a  box ")
    assert after.now.data.table.classes == ("ring", "B", "a box")
    assert np.array_equal(after.network.weights[-1][:, :2], before.network.weights[-1])
    assert (after.network.output.neurons, after.now.position) == (3, before.now.position)


@pytest.mark.parametrize("count", [0, 9])
def test_a_saved_set_can_be_added_to(count, tmp_path):
    project = trained(drawings.add_class(trained(with_drawings(count)), "<b>원"))
    nplay.save(project, tmp_path / "set.nplay")
    opened = nplay.load(tmp_path / "set.nplay")
    assert opened.now.data.table.heading == project.now.data.table.heading
    assert np.array_equal(opened.now.data.values, project.now.data.values)
    assert sum(drawings.drawing_counts(drawings.add_drawing(opened, picture(99), 2).now.data)) == count + 1


@pytest.mark.parametrize(
    ("edit", "arguments", "reason"),
    [
        (drawings.add_drawing, (np.zeros(784), 0), "Draw on the pad first"),
        (drawings.add_drawing, (picture(0), 1), "in the set already"),
        (drawings.add_drawing, (picture(5), 2), "gone"),
        (drawings.add_class, ("  ",), "needs a name"),
        (drawings.rename_class, (0, "B"), "already"),
    ],
)
def test_refusals_say_why(edit, arguments, reason):
    with pytest.raises(InputError, match=reason):
        edit(with_drawings(2), *arguments)


def test_an_empty_set_has_the_scale_of_its_first_drawing():
    assert with_drawings(0).now.data.encode(np.full((1, 784), 255.0)).max() == 1


def test_an_empty_set_does_not_train_and_the_past_is_offered_the_later_drawings():
    pictures = np.random.default_rng(0).integers(256, size=(3, 28 * 28))
    project = drawings.start_drawings(npl.load("xor"))
    assert preflight(project).blocks
    project = npl.resume(drawings.add_drawing(drawings.add_drawing(project, pictures[0], 0), pictures[1], 1), 2)
    project = npl.resume(drawings.add_drawing(project, pictures[2], 1), 2)
    past = rewind(project, Position(1))
    assert preflight(past).blocks
    assert drawings.drawing_counts(npl.resume(preflight(past).fix(past), 1).now.data) == [1, 2]


@pytest.mark.parametrize("label", [0, 1, 2])
def test_removing_a_class_leaves_the_others_as_they_were(label, tmp_path):
    project = drawings.add_class(with_drawings(10), "C")
    project = trained(drawings.add_drawing(project, picture(99), 2))
    before = project.now
    kept = [index for index in range(3) if index != label]

    fewer = drawings.remove_class(project, label)
    assert fewer.now.data.table.classes == tuple("ABC"[index] for index in kept)
    assert drawings.drawing_counts(fewer.now.data) == [[5, 5, 1][index] for index in kept]
    assert np.array_equal(fewer.network.weights[-1], before.network.weights[-1][:, kept])
    assert pictures_in(fewer, fewer.now.data.test.rows) <= pictures_in(project, before.data.test.rows)

    onward = trained(trained(fewer))
    nplay.save(onward, tmp_path / "set.nplay")
    replayed = rewind(npl.load(tmp_path / "set.nplay"), Position(2))
    assert np.array_equal(replayed.network.params, trained(fewer).network.params)
    with pytest.raises(InputError, match="needs two classes"):
        drawings.remove_class(fewer, 0)


def test_a_lone_sigmoid_goes_on_as_the_second_class_that_is_left():
    project = set_layer(drawings.add_class(with_drawings(4), "C"), 2, activation="sigmoid")
    fewer = drawings.remove_class(project, 0)
    assert np.array_equal(fewer.network.weights[-1], project.network.weights[-1][:, [2]])
