"""Cutting work into pieces, and sharing them between threads, changes no result."""

import threading
import time
import tracemalloc
import weakref

import numpy as np
import pytest

import neuralplay as npl
from neuralplay.core import buffers, pieces
from neuralplay.core.backprop import Trace
from neuralplay.core.batches import Position
from neuralplay.core.blas import BLAS_THREADS
from neuralplay.core.settings import Learning
from neuralplay.core.training import TrainState, Updater


def trained(dtype):
    layers = [npl.Conv(5, 3, pool=2, padding="same"), npl.Conv(4, 2, pool=2), npl.Dense(7), npl.Dense(3, "softmax")]
    network = npl.Network.of((2, 11, 9), layers, dtype=dtype)
    rng = np.random.default_rng(0)
    X, T = rng.normal(size=(26, 2, 11, 9)), np.eye(3)[rng.integers(3, size=26)]
    return npl.train(network, X, T, epochs=2, optimizer="adam", rate=0.01, penalty="l1:0.001").network.params


def test_pieces_train_to_the_same_last_digit(monkeypatch):
    whole = trained("float64")
    monkeypatch.setattr(pieces, "PIECE_SIZE", 50)
    monkeypatch.setattr(pieces, "FEW_NUMBERS", 0)
    assert np.array_equal(trained("float64"), whole)


def test_the_update_waits_for_gradients_that_are_found_on_the_sideline(monkeypatch):
    whole = trained("float64")
    hand_over = pieces._hand_over
    handed_over = []

    def hand_over_late(work):
        handed_over.append(work)
        return hand_over(lambda: (time.sleep(0.002), work()))

    monkeypatch.setattr(buffers, "SIDELINE_PRODUCT", 0)
    monkeypatch.setattr(pieces, "_hand_over", hand_over_late)
    assert np.array_equal(trained("float64"), whole)
    assert handed_over


def test_a_pass_is_freed_without_the_garbage_collector(monkeypatch):
    """The window collects only every few seconds, and a pass may hold gigabytes."""
    monkeypatch.setattr(buffers, "SIDELINE_PRODUCT", 0)
    layers = [npl.Conv(2, 3, pool=2), npl.Conv(2, 2), npl.Dense(3, dropout=0.5, batch_norm=True), npl.Dense(1)]
    network = npl.Network.of((1, 8, 8), layers)
    trace = Trace(network.layout, network.params, 4, is_training=True, shift=1)
    parts = [weakref.ref(part) for part in (*trace.operations, *trace.layers)]
    del trace
    assert [part() for part in parts] == [None] * len(parts)


def test_huge_convolutions_are_evaluated_a_few_rows_at_a_time(monkeypatch):
    network = npl.Network.of((1, 8, 8), [npl.Conv(16, 7, padding="same")] * 2 + [npl.Dense(1)])
    monkeypatch.setattr("neuralplay.core.network.AMPLE_PASS_NUMBERS", 2 * network.layout.numbers)
    tracemalloc.start()
    network.predict(np.zeros((64, 64)))
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * network.layout.numbers * network.params.itemsize


def test_products_in_strips_and_halves_differ_only_by_rounding(monkeypatch):
    whole = trained("float32")
    for name, value in {"SMALL_PRODUCT": 9000, "NARROWEST_STRIP": 1, "LARGE_PRODUCT": 1}.items():
        monkeypatch.setattr(buffers, name, value)
    np.testing.assert_allclose(trained("float32"), whole, atol=1e-4)


def test_the_second_thread_takes_a_piece_and_its_error_is_raised():
    both_have_begun = threading.Barrier(2, timeout=30)

    def work(_piece):
        both_have_begun.wait()
        if threading.current_thread() is not threading.main_thread():
            np.log(np.zeros(1))

    with BLAS_THREADS.fixed_at(1), np.errstate(all="raise"), pytest.raises(FloatingPointError):
        pieces.in_halves(work, -1, np.zeros(2))


def test_adams_means_do_not_decay_into_denormal_numbers():
    network = npl.Network.of(1, [npl.Dense(1)], dtype="float32")
    updater = Updater(TrainState.fresh(network, "adam", Position()), Learning(optimizer="adam"), np.zeros(2, bool))
    for count in range(1000):
        updater.update(np.full(2, count == 0, np.float32), np.ones((), np.float32))
        sizes = np.abs(updater.optimizer_state)
        assert ((sizes == 0) | (sizes >= np.finfo(np.float32).tiny)).all()
