"""What every kind of layer, with each of its options, must do. Add a new one to LAYERS."""

import numpy as np
import pytest
from msgspec import structs
from numpy.testing import assert_allclose, assert_array_equal

import neuralplay as npl
from neuralplay.core import operations
from neuralplay.core.layers import LAYER_KINDS
from neuralplay.core.losses import LOSSES
from neuralplay.experiment import trainer
from neuralplay.experiment.edits.layers import set_layer
from tests.formats.exported import (
    SCRIPTS,
    assert_onnx_agrees,
    assert_script_agrees,
    assert_trains_alike,
    needs_onnxruntime,
)

LAYERS = {
    "dense": npl.Dense(3, "tanh"),
    "dense with a leak": npl.Dense(5, "leaky_relu", leak=0.3),
    "dense with a scale": npl.Dense(2, "elu", scale=2.0),
}


def project_with(layer):
    """It is the middle one of three hidden layers, so that a gradient must both reach it and pass through it."""
    project = npl.load("pinwheel", points=60, hidden="4-4-4", optimizer="momentum", batch=7)
    return set_layer(project, 1, **structs.asdict(layer))


@pytest.fixture(params=LAYERS)
def project(request):
    return project_with(LAYERS[request.param])


def test_these_layers_cover_every_kind_and_every_operation():
    used = set()
    for layer in LAYERS.values():
        now = project_with(layer).now
        assert now.network.layers[1] == layer
        used.update(map(type, now.network.trace(now.data.train.X).operations))
    defined = {each for each in vars(operations).values() if isinstance(each, type) and hasattr(each, "backward")}
    assert used == defined - {operations.Operation}
    assert {type(layer) for layer in LAYERS.values()} == set(LAYER_KINDS)


def test_its_gradient_matches_finite_differences(project):
    network = project.network
    X = project.now.data.train.X
    t = project.now.task.T.T
    trace = network.trace(X)
    trace.backward(t, "cross_entropy")

    def total_loss(params):
        z, _a = network.with_params(params).outputs(X)
        return LOSSES["cross_entropy"].of_rows(z, t, network.output).sum()

    nudges = 1e-6 * np.eye(network.params.size)
    slopes = [(total_loss(network.params + nudge) - total_loss(network.params - nudge)) / 2e-6 for nudge in nudges]
    assert_allclose(trace.gradient, slopes, rtol=1e-5, atol=1e-6)


def test_it_gives_the_same_in_an_ensemble(project):
    networks = [project.network, npl.resume(project, 1).network]
    ensemble = project.network.with_params(np.stack([network.params for network in networks]))
    X = project.now.data.train.X
    _z, a = ensemble.outputs(X)
    assert_allclose(a.mT, [network.predict(X) for network in networks], atol=1e-12)


def test_it_trains_the_same_in_chunks(project):
    chunked = project
    for batches in 1, 3, 7, 4:  # an epoch has 5
        chunked = trainer.train(chunked, chunked.now.after(batches)).project
    assert_array_equal(chunked.network.params, npl.resume(project, 3).network.params)


def test_it_trains_the_same_after_a_save(project, tmp_path):
    npl.save(npl.resume(project, 1), tmp_path / "layer.nplay")
    opened = npl.load(tmp_path / "layer.nplay")
    assert opened.network.layers == project.network.layers
    assert_array_equal(npl.resume(opened, 2).network.params, npl.resume(project, 3).network.params)


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_script_predicts_and_trains_the_same(project, kind, tmp_path):
    project = npl.resume(project, 1)
    assert_script_agrees(project, kind, tmp_path)
    assert_trains_alike(project, kind, tmp_path)


@needs_onnxruntime
def test_onnx_predicts_the_same(project, tmp_path):
    assert_onnx_agrees(npl.resume(project, 1), tmp_path)
