import csv
import runpy
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neuralplay as npl
from neuralplay.core.activations import ACTIVATIONS
from neuralplay.data.features import FEATURES
from neuralplay.edits.layers import set_layer
from neuralplay.edits.settings import set_data, set_learning
from neuralplay.edits.weights import set_cut, set_weight
from tests.formats.samples import NASTY, write, write_birds, write_nasty

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SCRIPTS = ["numpy", pytest.param("torch", marks=pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch"))]


def tie(_folder):
    project = npl.load("threshold-and")
    for index, weight in enumerate((0.1, 0.2, -0.3)):
        project = set_weight(project, index, weight)
    return project


PROJECTS = {
    "birds": lambda folder: npl.resume(npl.load(write_birds(folder / "birds.csv")), 5),
    "bird mass": lambda folder: npl.resume(npl.load(write_birds(folder / "birds.csv"), target="mass_g"), 5),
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


def raw_rows(table):
    labels = table.heading.categories
    return [
        [None if np.isnan(x) else labels[i][int(x)] if i in labels else x for i, x in enumerate(row)]
        for row in table.values[:60].tolist()
    ]


def assert_agrees(project, predictions, outputs):
    data = project.now.data
    assert_allclose(outputs, project.network.predict(data.encode(data.values[:60])), atol=1e-9)
    expected = npl.predict(project, raw_rows(data.table))
    assert predictions == (pytest.approx(expected, abs=1e-7) if data.table.is_regression else expected)


@pytest.mark.parametrize("kind", SCRIPTS)
@pytest.mark.parametrize("name", PROJECTS)
def test_scripts_agree_with_the_app(name, kind, tmp_path):
    project = PROJECTS[name](tmp_path)
    npl.export(project, path := tmp_path / "network.py", kind)
    script, rows = runpy.run_path(str(path)), raw_rows(project.now.data.table)
    assert_agrees(project, script["predict"](rows), script["outputs"](rows))


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="onnxruntime has no build for this Python")
@pytest.mark.parametrize("name", PROJECTS)
def test_onnx_agrees_with_the_app(name, tmp_path):
    import onnxruntime

    project = PROJECTS[name](tmp_path)
    npl.export(project, path := tmp_path / "network.onnx")
    table, session = project.now.data.table, onnxruntime.InferenceSession(path)
    texts = list(table.heading.categories)
    feed = {
        "rows": np.delete(table.values[:60], texts, axis=1),
        "texts": np.array([[row[i] or "" for i in texts] for row in raw_rows(table)], dtype=object),
    }
    predictions, outputs = session.run(None, {each.name: feed[each.name] for each in session.get_inputs()})
    assert_agrees(project, predictions.tolist(), outputs)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("xor", {"optimizer": "adam"}),
        ("pinwheel", {"loss": "squared", "optimizer": "momentum"}),
        ("wave", {"reduction": "sum", "rate": 0.001}),
        ("line", {}),
    ],
)
def test_the_numpy_script_goes_on_training_as_the_app_would(name, settings, tmp_path):
    project = set_cut(set_learning(set_data(npl.load(name), held_out=0), batch=None, **settings), 0, True)
    npl.export(project, path := tmp_path / "network.py")
    script, table = runpy.run_path(str(path)), project.now.data.table
    script["train"](
        table.values.tolist(), table.targets[:, 0].astype(int if table.classes else float).tolist(), epochs=5
    )
    assert_allclose(
        np.concatenate([W.T.ravel() for W in script["WEIGHTS"]]), npl.resume(project, 5).network.params, atol=1e-9
    )


def test_csv_keeps_text_as_text(tmp_path):
    project = PROJECTS["nasty"](tmp_path)
    npl.export(project, path := tmp_path / "out.csv", "predictions")
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header == ["part", 'say "hi" now', NASTY[1], "'=1+1", "prediction"]
    assert {row[2] for row in rows} == {NASTY[1], "'=1+1"}
    npl.export(project, path)
    assert float(path.read_text("utf-8-sig").splitlines()[-1].split(",")[1]) == pytest.approx(project.scores.train_loss)
