import csv
import tracemalloc

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.analysis.comparison import runner
from neuralplay.analysis.comparison.runner import Comparison
from neuralplay.analysis.comparison.success import Success
from neuralplay.analysis.comparison.summaries import quartiles, questions
from neuralplay.cli import main
from neuralplay.core.batches import Position
from neuralplay.core.chunks import Training
from neuralplay.data.table import Table
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.settings import set_stop
from neuralplay.experiment.picture_project import picture_project
from tests.formats.picture_files import bars


@pytest.mark.parametrize(
    ("source", "vary"),
    [
        ("xor", {"hidden": ["2", "3-3"]}),
        ("moons", {"penalty": ["l1:0.01"], "optimizer": ["adam"]}),
        ("iris", {"batch": ["7", "all"]}),
        ("wave", {"data": ["plane", "pinwheel"]}),
    ],
)
def test_a_compared_run_matches_the_same_run_trained_alone(source, vary, monkeypatch):
    monkeypatch.setattr(runner, "ENSEMBLE_NUMBERS", 9000)  # so that a variant takes several ensembles
    for row in npl.compare(npl.load(source), vary, runs=4, epochs=15):
        alone = npl.resume(npl.load(source, **{name: row[name] for name in [*vary, "seed"]}), 15)
        assert [row[name] for name in alone.scores._fields] == pytest.approx(alone.scores, nan_ok=True)
        weights = np.concatenate([W.ravel() for W in alone.network.weights])
        assert (row["weight_size"], row["zero_weights"]) == pytest.approx(
            (np.sqrt(np.mean(weights**2)), (weights == 0).sum())
        )


def test_epochs_and_corrections_to_succeed():
    for row in npl.compare(npl.load("line", rate=1), runs=5, epochs=100)[1:]:
        start = npl.load("line", rate=1, seed=row["seed"])
        epochs = trainer.train(set_stop(start, when="accuracy"), trainer.FOREVER).project.now.position.epoch
        losses = Training(start.now.task, start.now.train_state).run_to(Position(epochs))
        assert (row["epochs_to_succeed"], row["corrections"]) == (epochs, round(losses.sum() * 100))


@pytest.mark.filterwarnings("ignore:Training diverged")
@pytest.mark.filterwarnings("ignore:The loss is growing")
def test_a_run_that_diverges_is_marked_and_harms_no_other():
    project = npl.load("plane", points=20, rate=0.135, batch="all")
    rows = npl.compare(project, runs=12, epochs=400)
    assert {row["diverged"] for row in rows} == {0, 1}
    for row in rows:
        alone = npl.resume(npl.load("plane", points=20, rate=0.135, batch="all", seed=row["seed"]), 400)
        assert row["diverged"] == (alone.now.position.epoch < 400)
        assert row["diverged"] or row["train_loss"] == pytest.approx(alone.scores.train_loss, abs=1e-20)


def test_xor_gets_stuck_less_with_more_neurons_and_the_command_agrees(capsys):
    rows = npl.compare(npl.load("xor"), questions()["xor"].vary, runs=40, epochs=300)
    two, _three, four = np.reshape([row["success"] for row in rows], (3, 40)).mean(axis=1)
    assert two < 0.9 < four
    with pytest.raises(SystemExit):
        main(["compare", "xor", "--vary", "hidden=2,3,4", "--runs", "40", "--epochs", "300"])
    printed = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [float(row["train_loss"]) for row in printed] == [row["train_loss"] for row in rows]


def test_memory_does_not_grow_with_the_runs():
    def peak(count):
        tracemalloc.start()
        npl.compare(npl.load("clusters", points=20_000, batch="all"), runs=count, epochs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(96) < 1.3 * peak(24)


@pytest.mark.parametrize(
    ("vary", "count", "message"),
    [
        ({"rate": [1, 2]}, 12_501, "25,000"),
        ({"size": [1]}, 1, "no setting called"),
        ({"noise": [1]}, 1, "generated shapes"),
    ],
)
def test_refusals(vary, count, message):
    with pytest.raises(npl.InputError, match=message):
        npl.compare(npl.load("xor"), vary, count)


def test_the_median_of_an_even_number_of_runs_lies_between_two_and_ignores_those_that_diverged():
    losses = np.array([[8, 1, np.nan, 4, 2], [5, 1, 9, 4, 2]])  # (epochs, runs)
    _lower, median, _upper = quartiles(losses.T)
    assert median.tolist() == [3, 4]


def test_a_runs_figures_are_all_of_one_epoch_whenever_they_are_read():
    pictures, labels = bars(200)
    project = picture_project(Table.of_pictures(pictures[:, None], labels, ("lying", "standing"), "bars"))
    comparison = Comparison(project, {}, 1, epochs=8, success=Success("test", "accuracy", 0.9))
    while not comparison.finished:
        comparison.advance(1e-4)
        figures = {name: values.item() for name, values in comparison.results().figures.items()}
        assert not figures["epochs_to_succeed"] > figures["epochs"]
        if figures["epochs_to_succeed"] == figures["epochs"]:
            assert figures["test_accuracy"] >= 0.9
    assert figures["epochs_to_succeed"] > 0
