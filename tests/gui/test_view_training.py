"""How training went: the loss, the scores, the table, Weights, Landscape and Compare."""

import re

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.experiment.edits.settings import set_learning
from neuralplay.gui.panels.scores import ScoresPanel
from tests.by_hand import HandNetwork
from tests.gui import lopsided
from tests.gui.lopsided import POINTS, THREE_CLASSES, THREE_LABELS, TWO_CLASSES, TWO_LABELS, read_number
from tests.gui.pixels import (
    Picture,
    assert_darker_where_larger,
    assert_shows_signed,
    grid,
    key_colours,
    nearest,
    on_plot,
    on_tile,
    word,
    words,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # `resume` passes on its diagnoses of these runs
T = TWO_LABELS[:, None]


def splits(project):
    """The inputs and the targets of the training rows, then of the test rows."""
    data = project.now.data
    return [(data.table.values[part.rows], data.table.targets[part.rows]) for part in (data.train, data.test)]


def test_the_loss_of_training_and_test_rows_on_both_scales(launch):
    project = set_learning(lopsided.built_in("circle", TWO_CLASSES, points=10), rate=0.05)
    train, test = splits(project)
    path = TWO_CLASSES.descent(*train, "cross_entropy", 0.05, 140)
    ui = launch(npl.resume(project, 140))
    plot, epochs = ui.loss.plot, np.array([15, 30, 50, 70, 90])
    losses = np.array([[path[epoch].loss(*rows, "cross_entropy") for epoch in epochs] for rows in (train, test)])
    for heights in losses, np.log10(losses):
        picture = Picture(plot)
        train_places, test_places = (on_plot(plot, np.column_stack([epochs, each])) for each in heights)
        assert picture.has_line(train_places, "black")
        assert "black" in key_colours(picture, word(plot, "train"))
        test_colours = {picture.line_colour(place) for place in test_places}
        assert not test_colours & {"black", "white"}
        assert test_colours <= key_colours(picture, word(plot, "test"))
        assert {picture.line_colour(place) for place in (train_places + test_places) / 2} == {"white"}
        ((_x, level),) = on_plot(plot, [(0, 0 if ui.loss.log.isChecked() else 1)])
        assert nearest(words(plot), (20, level)) == "1"
        ui.tick(ui.loss.log)


def table_text(panel):
    model = panel.table.model()
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


def test_the_scores_and_the_table_of_two_classes(launch):
    project = lopsided.built_in("moons", TWO_CLASSES, points=21, held_out=40)
    ui = launch(project)
    expected_rows, scores = [], sorted(words(ui.window.findChild(ScoresPanel)), key=lambda each: each.x)
    for name, (X, targets) in zip(("train", "test"), splits(project), strict=True):
        y = TWO_CLASSES.predict(X)
        is_right = ((y > 0.5) == targets)[:, 0]
        (level,) = [each.y for each in scores if each.text.endswith(name)]
        line = " ".join(each.text for each in scores if abs(each.y - level) < 5)
        loss, accuracy = re.search(r"loss ([0-9.]+) accuracy ([0-9.]+)%", line).groups()
        assert float(loss) == pytest.approx(TWO_CLASSES.loss(X, targets, "cross_entropy"), abs=6e-4)
        assert float(accuracy) == pytest.approx(100 * is_right.mean(), abs=0.06)
        expected_rows += zip(np.hstack([X, targets, y]), is_right, strict=True)

    for (*cells, mark), (numbers, is_right) in zip(table_text(ui.tab("Table")), expected_rows, strict=True):
        assert list(map(read_number, cells)) == pytest.approx(numbers, rel=6e-3, abs=1e-6)
        assert mark == ("✓" if is_right else "✗")


def test_the_table_of_three_classes_names_the_target_then_the_answer(launch):
    panel = launch(lopsided.three_classes()).tab("Table")
    classes = ["ant", "bee", "cat"]
    for cells, label, y in zip(table_text(panel), THREE_LABELS, THREE_CLASSES.predict(POINTS), strict=True):
        mark = "✓" if y.argmax() == label else "✗"
        assert cells[2:] == [classes[label], f"{classes[y.argmax()]} ({y.max():.2f})", mark]
    headings = sorted(words(panel.table.horizontalHeader()), key=lambda each: each.x)
    assert [each.text for each in headings] == ["x₁", "x₂", "target", "output"]


def test_weights_follows_the_selected_neuron(launch):
    path = TWO_CLASSES.descent(POINTS, T, "cross_entropy", 0.1, 40)
    ui = launch(npl.resume(lopsided.two_classes(rate=0.1), 40))
    plot, epochs = ui.tab("Weights").plot, [5, 15, 25, 38]
    for layer, neuron, names in (1, 0, ["w⁽²⁾₁", "w⁽²⁾₂", "b⁽²⁾"]), (0, 1, ["w⁽¹⁾₂,₁", "w⁽¹⁾₂,₂", "b⁽¹⁾₂"]):
        lopsided.select(ui, layer, neuron)
        picture, trails = Picture(plot), np.array([each.layers[layer][neuron] for each in path]).T
        for trail, colour in zip(trails, ["blue", "green", "black"], strict=True):
            assert picture.has_line(on_plot(plot, np.column_stack([epochs, trail[epochs]])), colour)
        for name, colour in zip(names, ["blue", "green", "black"], strict=True):
            assert colour in key_colours(picture, word(plot, name))


def test_the_landscape_is_darker_where_the_loss_is_worse(launch):
    X, targets = POINTS * (0.3, 0.15), np.array([[2.5], [-0.5], [1], [-2], [0.5], [1.5]])
    path = HandNetwork([[[1.5, -1, -0.8]]], ["identity"]).descent(X, targets, "squared", 0.1, 12)
    ui = launch(npl.resume(lopsided.project_of(path[0], X, targets, rate=0.1), 12))
    panel, now = ui.tab("Landscape"), path[-1].layers[0][0]
    plot = panel.plot
    assert [choice.currentText() for choice in panel.axes] == ["w₁", "w₂"]
    for pair in [0, 1], [2, 1]:
        ui.choose(panel.axes[0], ["w₁", "w₂", "b"][pair[0]])
        points, losses = now[pair] + grid((-2, 2), (-2, 2), 10), []
        for point in points:
            neuron = now.copy()
            neuron[pair] = point
            losses.append(HandNetwork([[neuron]], ["identity"]).loss(X, targets, "squared"))
        picture = Picture(plot)
        assert_darker_where_larger(picture.darkness(on_plot(plot, points), reach=2), losses)
        assert picture.colours(on_plot(plot, [now[pair]]))[0] == "orange"
        assert picture.has_line(on_plot(plot, [each.layers[0][0, pair] for each in path[2:5]]), "black")


def test_compare_draws_each_runs_surface_and_each_variants_median_loss(launch):
    rates, runs, epochs = [0.002, 0.05], 3, 20
    ui = launch(lopsided.two_classes(HandNetwork.random([2, 1], ["sigmoid"]), name="drawn"))
    ui.click(ui.toolbar.compare)
    window = ui.window.comparing
    ui.until(lambda: not window.running and not window.worker.busy)
    window.form.fill({"rate": list(map(str, rates))}, runs, epochs)
    ui.click(window.form.start)
    ui.until(lambda: not window.running and not window.worker.busy)

    surfaces, curves = Picture(window.surfaces), Picture(window.curves)
    tiles = np.reshape(surfaces.blocks(), (len(rates), runs))
    plane, some_epochs = grid((-5, 5), (-5, 5), 9), [2, 5, 9, 13]
    for rate, boxes, colour in zip(rates, tiles, ["blue", "orange"], strict=True):
        losses = []
        for seed, box in enumerate(boxes):
            start = npl.Network.random([2, 1], ["sigmoid"], seed)
            network = HandNetwork([np.column_stack([start.weights[0].T, start.biases[0]])], ["sigmoid"])
            path = network.descent(POINTS, T, "cross_entropy", rate, epochs)
            assert_shows_signed(surfaces, on_tile(box, plane), 2 * path[-1].predict(plane)[:, 0] - 1)
            losses.append([path[epoch].loss(POINTS, T, "cross_entropy") for epoch in some_epochs])
        assert nearest(words(window.surfaces), (boxes[0].left() - 20, boxes[0].center().y())) == str(rate)
        medians = np.column_stack([some_epochs, np.log10(np.median(losses, axis=0))])
        assert {curves.line_colour(place) for place in on_plot(window.curves, medians)} == {colour}
        assert colour in key_colours(curves, word(window.curves, str(rate)))
