"""The output, and the views beside it: Hidden and Errors."""

import numpy as np

from tests.by_hand import HandNetwork, sigmoid
from tests.gui import lopsided
from tests.gui.lopsided import POINTS, THREE_CLASSES, THREE_LABELS, TWO_CLASSES, TWO_LABELS
from tests.gui.pixels import (
    CLASS_COLOURS,
    Picture,
    assert_shows_classes,
    assert_shows_signed,
    grid,
    nearest,
    on_plot,
    word,
    words,
)

PLANE = grid((-5.5, 5.5), (-5.5, 5.5))


def clear_of(points, others, distance):
    """Those points that none of the others would cover."""
    return points[np.linalg.norm(points[:, None] - others, axis=2).min(axis=1) > distance]


OPEN_GROUND = clear_of(PLANE, POINTS, 1.2)


def assert_has_markers(plot, points, labels):
    """A marker is darker than any surface."""
    picture, places = Picture(plot), on_plot(plot, points)
    assert picture.colours(places).tolist() == CLASS_COLOURS[labels].tolist()
    assert np.ptp(picture.fills(places), axis=1).min() > 120


def assert_axes_are_named(plot, across, up):
    """The name of what runs across is lower and further right than that of what runs up."""
    across, up = word(plot, across), word(plot, up)
    assert across.x > up.x
    assert across.y > up.y


def test_two_classes_their_points_and_the_boundary(launch):
    plot = launch(lopsided.two_classes()).output.plot
    picture = Picture(plot)
    assert_shows_signed(picture, on_plot(plot, OPEN_GROUND), 2 * TWO_CLASSES.predict(OPEN_GROUND)[:, 0] - 1)
    assert_has_markers(plot, POINTS, TWO_LABELS)
    assert_axes_are_named(plot, "x₁", "x₂")
    origin, right, above = on_plot(plot, [(0, 0), (1, 0), (0, 1)])
    assert right[0] > origin[0]
    assert above[1] < origin[1]

    for x2 in -5, 1, 5:
        line = np.column_stack([np.linspace(-6, 6, 1000), np.full(1000, x2)])
        crossing = line[abs(TWO_CLASSES.predict(line) - 0.5).argmin()]
        assert picture.line_colour(on_plot(plot, [crossing])[0]) in ("black", "grey")


def test_a_hard_edge_shows_only_the_answer(launch):
    ui = launch(lopsided.two_classes())
    ui.tick(ui.output.hard_edge)
    y = TWO_CLASSES.predict(OPEN_GROUND)[:, 0]
    assert_shows_signed(Picture(ui.output.plot), on_plot(ui.output.plot, OPEN_GROUND), np.sign(y - 0.5))


def test_three_classes_their_points_and_the_legend(launch):
    ui = launch(lopsided.three_classes())
    plot, legend = ui.output.plot, ui.output.legend
    assert_shows_classes(Picture(plot), on_plot(plot, OPEN_GROUND), THREE_CLASSES.predict(OPEN_GROUND))
    assert_has_markers(plot, POINTS, THREE_LABELS)
    assert read_legend(legend) == ["orange", "ant", "blue", "bee", "green", "cat"]


def read_legend(legend):
    """Its words and its patches of colour, from left to right."""
    picture = Picture(legend)
    parts = []
    for x in range(legend.width()):
        colour, *others = picture.colours_near((x, legend.height() // 2), across=1, up=1)
        if colour in CLASS_COLOURS and not others:  # a letter's edge may be tinted, but it is too thin to count
            parts.append((x, colour))
    parts += [(each.x, each.text) for each in words(legend)]
    names = [name for _x, name in sorted(parts)]
    return [name for name, before in zip(names, [None, *names], strict=False) if name != before]


def test_a_regression_its_points_and_its_scale(launch):
    network = HandNetwork([[[0.3, -0.15, 0.2]], [[3, 5]]], ["tanh", "identity"])
    targets = np.array([8, 2, 2.3, 5, 7.6, 2])  # 2 is full orange, 5 the background, and 8 full blue
    ui = launch(lopsided.project_of(network, POINTS, targets))
    plot = ui.output.plot
    picture = Picture(plot)
    assert_shows_signed(picture, on_plot(plot, OPEN_GROUND), (network.predict(OPEN_GROUND)[:, 0] - 5) / 3)
    assert picture.colours(on_plot(plot, POINTS)).tolist() == ["blue", "orange", "orange", "white", "blue", "orange"]
    assert read_legend(ui.output.legend) == ["2", "orange", "blue", "8"]


def test_a_slice_of_a_table_with_its_axes_swapped(launch):
    network = HandNetwork([[[1, 2.5, -1, -3, 0], [-2, -3, 1, -1, 0.5], [1.5, 1, -2, 3.5, -1]]], ["softmax"])
    ui = launch(lopsided.built_in("iris", network, held_out=90))
    plot, data = ui.output.plot, ui.now.data
    training = data.table.values[data.train.rows]
    lopsided.probe(ui, kept := [6.1, 4.3, 3.2, 2.4])
    ranges = {1: (2.1, 4.3), 3: (0.2, 2.4)}
    for across, up in (1, 3), (3, 1):
        ui.choose(ui.output.axes[0], data.table.columns[across])
        if across == 1:  # the second time, the two change places by themselves
            ui.choose(ui.output.axes[1], data.table.columns[up])
        points = clear_of(grid(ranges[across], ranges[up]), training[:, [across, up]], 0.13)
        rows = np.tile(kept, (len(points), 1))
        rows[:, [across, up]] = points
        probabilities = network.predict((rows - training.mean(axis=0)) / training.std(axis=0))
        assert_shows_classes(Picture(plot), on_plot(plot, points), probabilities)
        assert_axes_are_named(plot, data.table.columns[across], data.table.columns[up])
        labels = data.table.targets[data.train.rows, 0].astype(int)
        picture, places = Picture(plot), on_plot(plot, training[:, [across, up]])
        assert np.mean(picture.colours(places) == CLASS_COLOURS[labels]) > 0.8  # some cover others


def test_one_input_gives_a_curve_through_the_points(launch):
    network = HandNetwork([[[1.2, 1.5], [0.9, -1.8]], [[2, -1.1, 1]]], ["tanh", "identity"])
    rows = np.array([[-4, 2.5], [-1, -1], [2, 0.5], [4, 4]])
    plot = launch(lopsided.project_of(network, rows[:, :1], rows[:, 1])).output.plot
    xs = np.linspace(-3.5, 4.5, 12)[:, None]
    picture = Picture(plot)
    assert picture.has_line(on_plot(plot, np.hstack([xs, network.predict(xs)])), "black")
    assert set(picture.colours(on_plot(plot, rows))) == {"blue"}


def test_a_hovered_neuron_takes_the_outputs_place(launch):
    ui = launch(lopsided.two_classes())
    plot = ui.output.plot
    for neuron in 0, 1:
        lopsided.hover(ui, 0, neuron)
        h = TWO_CLASSES.forward(OPEN_GROUND)[0].a[:, neuron]
        assert_shows_signed(Picture(plot), on_plot(plot, OPEN_GROUND), h)


def test_the_probe_is_ringed(launch):
    ui = launch(lopsided.two_classes())
    lopsided.probe(ui, [3, 5])
    plot = ui.output.plot
    picture, (x, y) = Picture(plot), on_plot(plot, [(3, 5)])[0]
    for dx, dy in (-10, 0), (10, 0), (0, -10), (0, 10):
        assert "black" in picture.colours_near((x + dx, y + dy), 6, 6)


def test_hidden_puts_each_row_at_its_two_activations(launch):
    plot = launch(lopsided.two_classes()).tab("Hidden").plot
    h = TWO_CLASSES.forward(POINTS)[0].a
    assert_has_markers(plot, h, TWO_LABELS)
    ground = clear_of(grid((-1, 1), (-1, 1)), h, 0.2)
    *weights, bias = TWO_CLASSES.layers[1][0]
    assert_shows_signed(Picture(plot), on_plot(plot, ground), 2 * sigmoid(ground @ weights + bias) - 1)


def test_hidden_sees_a_wide_layer_along_the_next_layers_weights(launch):
    hidden = [[0.45, 0.2, -0.5], [0.1, -0.4, -0.4], [-0.2, 0.1, 0.3]]
    network = HandNetwork([hidden, [[-2, 1, 2, 0.5]]], ["tanh", "sigmoid"])
    plot = launch(lopsided.two_classes(network)).tab("Hidden").plot
    across = network.forward(POINTS)[0].a @ [-2, 1, 2] / 3  # the weights' length is 3
    picture = Picture(plot)
    for (x, _y), label in zip(on_plot(plot, [(each, 0) for each in across]), TWO_LABELS, strict=True):
        line = [(x, y) for y in range(plot.height())]
        is_marker = np.ptp(picture.fills(line), axis=1) > 120
        assert CLASS_COLOURS[label] in picture.colours(line)[is_marker]


def test_the_confusion_matrix_has_a_row_for_each_actual_class(launch):
    counts = np.array([[5, 7, 0], [0, 6, 4], [0, 0, 9]])  # (actual, predicted)
    centres = np.array([[4, 3], [-4, 2], [1, -4]])
    assert THREE_CLASSES.predict(centres).argmax(axis=1).tolist() == [0, 1, 2]
    actual, predicted = np.repeat(np.argwhere(counts), counts[counts > 0], axis=0).T
    classes = ["ant", "bee", "cat"]
    plot = launch(lopsided.project_of(THREE_CLASSES, centres[predicted], actual, classes)).tab("Errors").plot

    xs, ys = np.sort(on_plot(plot, [(0, 0), (1, 1), (2, 2)]), axis=0).T  # from the left, and from the top
    picture, texts = Picture(plot), words(plot)
    beside_the_numbers = [(x + (xs[1] - xs[0]) / 3, y) for y in ys for x in xs]
    colours = picture.colours(beside_the_numbers).reshape(3, 3)
    assert colours.tolist() == [["blue", "orange", "white"], ["white", "blue", "orange"], ["white", "white", "blue"]]
    for row, column in np.argwhere(counts):
        assert nearest(texts, (xs[column], ys[row])) == str(counts[row, column])
    names = [each for each in texts if each.text in classes]
    assert [nearest(names, (0, y)) for y in ys] == classes
    assert [nearest(names, (x, plot.height())) for x in xs] == classes
    assert_axes_are_named(plot, "predicted", "actual")


def test_predicted_runs_across_and_actual_runs_up(launch):
    network = HandNetwork([[[0.6, -0.3, 5]]], ["identity"])
    actual = np.array([9, 1, 7, 3, 2, 8])
    plot = launch(lopsided.project_of(network, POINTS, actual)).tab("Errors").plot
    points = np.column_stack([network.predict(POINTS), actual])
    picture = Picture(plot)
    assert set(picture.colours(on_plot(plot, points))) == {"blue"}
    assert "blue" not in picture.colours(on_plot(plot, points[:, ::-1]))
    assert_axes_are_named(plot, "predicted", "actual")
