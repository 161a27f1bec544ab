from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import neuralplay as npl
from neuralplay.core import chunks
from neuralplay.core.blas import BLAS_THREADS


def thread_counts():
    return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}


def counts_when_fixed_at(threads):
    with BLAS_THREADS.fixed_at(threads):
        return thread_counts()


def test_any_python_thread_can_fix_the_number_and_it_is_put_back():
    before = thread_counts()
    with ThreadPoolExecutor(1) as other:
        for threads in 1, 2, 1:
            assert counts_when_fixed_at(threads) <= {threads}
            assert other.submit(counts_when_fixed_at, threads).result() <= {threads}
        with BLAS_THREADS.fixed_at(1):
            assert other.submit(counts_when_fixed_at, 2).result() <= {2}
            assert thread_counts() <= {1}
    assert thread_counts() == before


@pytest.mark.parametrize(
    ("hidden", "dtype", "batch", "is_single"),
    [
        (npl.Dense(128), "float32", 64, True),
        (npl.Dense(128), "float32", 256, False),
        (npl.Dense(128), "float64", 64, False),
        (npl.Conv(2, 3), "float64", 256, True),
    ],
)
def test_train_leaves_blas_its_threads_only_where_they_help(monkeypatch, hidden, dtype, batch, is_single):
    seen = set()
    learn = chunks.learn

    def watched(*arguments):
        seen.add(BLAS_THREADS.is_single)
        learn(*arguments)

    monkeypatch.setattr(chunks, "learn", watched)
    network = npl.Network.of((1, 28, 28), [hidden, npl.Dense(1)], dtype=dtype)
    npl.train(network, np.zeros((256, 784)), np.zeros(256), epochs=1, batch=batch)
    assert seen == {is_single}
