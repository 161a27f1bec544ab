import csv
import runpy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neuralplay as npl
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.optimizers import OPTIMIZERS
from neuralplay.data.features import FEATURES
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.settings import set_data, set_learning
from neuralplay.experiment.edits.weights import set_weight
from tests.formats.exported import (
    SCRIPTS,
    assert_onnx_agrees,
    assert_script_agrees,
    assert_trains_alike,
    needs_onnxruntime,
    raw_rows,
)
from tests.formats.samples import NASTY, write, write_birds, write_nasty

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def tie(_folder):
    project = npl.load("threshold-and")
    for index, weight in enumerate((0.1, 0.2, -0.3)):
        project = set_weight(project, index, weight)
    return project


PROJECTS = {
    "birds": lambda folder: npl.resume(npl.load(write_birds(folder / "birds.csv")), 5),
    "bird mass": lambda folder: npl.resume(npl.load(write_birds(folder / "birds.csv"), target="mass_g"), 5),
    "two targets": lambda folder: npl.load(write_birds(folder / "birds.csv"), target=["mass_g", "bill_mm"]),
    "nasty": lambda folder: npl.resume(npl.load(write_nasty(folder / "nasty.csv")), 20),
    "text only": lambda folder: npl.load(write(folder / "t.csv", [["a", "label"], *[["x", "p"], ["y", "q"]] * 9])),
    "features": lambda _: npl.resume(set_data(npl.load("circle"), features=list(FEATURES)), 2),
    "tie": tie,
    **{
        name: lambda _, name=name: npl.load(name)
        for name in ("threshold-xor", "line", "wave", "digits", "forward-pass")
    },
    **{
        name: lambda _, name=name: set_layer(npl.load("pinwheel"), 0, activation=name, leak=0.2, scale=1.5)
        for name in ACTIVATIONS
        if name != "softmax"
    },
}


@pytest.mark.parametrize("kind", SCRIPTS)
@pytest.mark.parametrize("name", PROJECTS)
def test_scripts_agree_with_the_app(name, kind, tmp_path):
    assert_script_agrees(PROJECTS[name](tmp_path), kind, tmp_path)


@needs_onnxruntime
@pytest.mark.parametrize("name", PROJECTS)
def test_onnx_agrees_with_the_app(name, tmp_path):
    assert_onnx_agrees(PROJECTS[name](tmp_path), tmp_path)


@pytest.mark.parametrize("kind", SCRIPTS)
@pytest.mark.parametrize("penalty", ["none", "l1:0.01", "l2:0.01"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_scripts_go_on_training_with_each_optimiser_and_penalty(optimizer, penalty, kind, tmp_path):
    project = npl.load("pinwheel", points=90, optimizer=optimizer, penalty=penalty, rate=0.02, seed=3)
    assert_trains_alike(project, kind, tmp_path)


@pytest.mark.parametrize("kind", SCRIPTS)
@pytest.mark.parametrize("activation", [name for name in ACTIVATIONS if name != "softmax"])
def test_scripts_go_on_training_with_each_activation(activation, kind, tmp_path):
    project = npl.load("xor", hidden="5-4", activation=activation, batch=1)
    assert_trains_alike(set_layer(project, 0, leak=0.2, scale=1.5), kind, tmp_path)


OTHER_TASKS = {
    "softmax, squared": lambda _: npl.load("pinwheel", points=90, loss="squared"),
    "summed, in order": lambda _: set_learning(npl.load("wave"), reduction="sum", rate=0.001, shuffle=False),
    "perceptron": lambda _: npl.load("line", hidden=3, noise=40),
    "table": lambda folder: npl.load(write_birds(folder / "birds.csv")),
    "two targets": lambda folder: npl.load(write_birds(folder / "birds.csv"), target=["mass_g", "bill_mm"]),
}


@pytest.mark.parametrize("kind", SCRIPTS)
@pytest.mark.parametrize("name", OTHER_TASKS)
def test_scripts_go_on_training_with_each_loss_and_kind_of_data(name, kind, tmp_path):
    assert_trains_alike(OTHER_TASKS[name](tmp_path), kind, tmp_path)


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_script_knows_a_label_by_its_meaning_and_refuses_one_that_it_does_not_know(kind, tmp_path):
    npl.export(npl.resume(npl.load("xor")), path := tmp_path / "network.py", kind)
    script, rows = runpy.run_path(str(path)), [[0, 0], [0, 1], [1, 0], [1, 1]]
    for answers in np.array([0.0, 1.0, 1.0, 0.0]), [False, True, True, False], pd.Series(["0", "1", "1", "0"]):
        script["train"](rows, answers, epochs=50)
        assert script["predict"](rows) == [0, 1, 1, 0]
    with pytest.raises(ValueError, match="'yes' is not one of the classes"):
        script["train"](rows, [0, "yes", 1, 0])


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_script_matches_frames_and_series_by_name(kind, tmp_path):
    project = PROJECTS["birds"](tmp_path)
    npl.export(project, path := tmp_path / "network.py", kind)
    predict, frame = runpy.run_path(str(path))["predict"], pd.read_csv(tmp_path / "birds.csv").iloc[::-1, ::-1]
    expected = npl.predict(project, raw_rows(project.now.data.table, None)[::-1])
    assert predict(frame) == predict([row for _index, row in frame.iterrows()]) == expected
    assert predict(frame.to_dict()) == predict(frame.itertuples()) == predict(frame.to_records()) == expected
    assert predict(frame.iloc[0]) == expected[:1]
    with pytest.warns(UserWarning, match="never met 'Atlantis'"):
        predict(frame.assign(island="Atlantis"))
    with pytest.raises(ValueError, match="needs a value for each"):
        predict(frame.drop(columns="sex"))


def test_csv_keeps_text_as_text(tmp_path):
    project = PROJECTS["nasty"](tmp_path)
    npl.export(project, path := tmp_path / "out.csv", "predictions")
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header == ["part", 'say "hi" now', NASTY[1], "'=1+1", "prediction"]
    assert {row[2] for row in rows} == {NASTY[1], "'=1+1"}
    npl.export(project, path)
    assert float(path.read_text("utf-8-sig").splitlines()[-1].split(",")[1]) == pytest.approx(project.scores.train_loss)


@pytest.mark.parametrize(("separator", "written"), [(",", '"{0},000원"'), (";", "{0},5 cm")])
def test_python_and_a_script_read_numbers_as_the_training_file_wrote_them(tmp_path, separator, written):
    cells = [written.format(100 + 7 * row) for row in range(20)]
    (path := tmp_path / "t.csv").write_text(
        "".join(f"{cell}{separator}{i * i}\n" for i, cell in enumerate(cells)), "utf-8"
    )
    project = npl.resume(npl.load(path, header=False), 5)
    npl.export(project, tmp_path / "network.py")
    predict, frame = (
        runpy.run_path(str(tmp_path / "network.py"))["predict"],
        pd.read_csv(path, sep=separator, header=None),
    )
    expected = project.now.answers(project.now.data.table.values)[:, 0]
    assert_allclose([predict(frame), npl.predict(project, frame)], [expected, expected])


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_script_takes_stray_words_among_numbers_as_missing_but_refuses_another_unit(kind, tmp_path):
    cells = [f"{row} cm" for row in range(200)] + ["5+", "unknown", "<1", "–"]
    path = write(tmp_path / "t.csv", [["size", "cost"], *([cell, row * row] for row, cell in enumerate(cells))])
    project = npl.resume(npl.load(path, target="cost"), 1)
    npl.export(project, tmp_path / "network.py", kind)
    predict = runpy.run_path(str(tmp_path / "network.py"))["predict"]
    with pytest.warns(UserWarning, match="counts as missing"):
        answers = predict(pd.read_csv(path))
    assert_allclose(answers, project.now.answers(project.now.data.values)[:, 0])
    with pytest.raises(ValueError, match="km"):
        predict([["5 km"]])
