"""Work on large arrays, done piece by piece. It only makes things fast: the pieces add up to the same work.

A piece fits in the processor's cache, and a second thread takes half of the pieces. Where the cuts fall depends only
on the arrays' sizes, so the result is the same on any number of cores.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, partial

import numpy as np

from neuralplay.core.arrays import Array
from neuralplay.core.blas import BLAS_THREADS

PIECE_SIZE = 2**19  # numbers, of all the arrays. For fewer, handing work to a thread takes longer than doing it.
FEW_NUMBERS = 10_000  # in the first array. For these, even adding up the sizes would show in the time.
LONG_RUN = 256  # numbers that lie together

Work = Callable[..., object]


def in_pieces(work: Work, axis: int, *arrays: Array) -> None:
    """Call `work(*arrays)` on slices along an axis, which they all share."""
    if arrays[0].size > FEW_NUMBERS:
        count = sum(array.size for array in arrays) // PIECE_SIZE
        if count > 1:
            _work_off(work, _cut(arrays, axis, count))
            return
    work(*arrays)


def in_halves(work: Work, axis: int, *arrays: Array) -> None:
    """The same in two pieces, for a matrix product, which cuts itself to fit the cache."""
    _work_off(work, _cut(arrays, axis, 2))


@contextmanager
def in_long_runs() -> Iterator[None]:
    """NumPy copies a view with gaps to a buffer before it works on it. For long runs of numbers, that halves its speed."""
    with np.errstate():  # which puts the buffer's size back
        np.setbufsize(LONG_RUN)
        yield


class Sideline:
    """Work whose result is not needed yet. The second thread does it, while the first goes on."""

    def __init__(self) -> None:
        self._begun: list[tuple[Future[object], Work]] = []

    def begin(self, work: Work, *arrays: Array) -> None:
        job = partial(work, *arrays)
        if BLAS_THREADS.is_single:
            self._begun.append((_hand_over(job), job))
        else:
            job()

    def finish(self) -> None:
        while self._begun:
            helping, job = self._begun.pop()
            if helping.cancel():  # the second thread has not come to it, as may happen on a busy machine
                job()
            else:
                helping.result()


def _cut(arrays: Sequence[Array], axis: int, count: int) -> list[list[Array]]:
    """The axis is counted from the end."""
    length = arrays[0].shape[axis]
    count = min(count, length)
    index = [slice(None)] * -axis
    pieces = []
    for piece in range(count):
        index[0] = slice(length * piece // count, length * (piece + 1) // count)
        pieces.append([array[..., *index] for array in arrays])  # type: ignore[arg-type]
    return pieces


def _work_off(work: Work, pieces: list[list[Array]]) -> None:
    """While BLAS may start threads of its own, it has the other cores."""

    def take_pieces() -> None:
        for piece in waiting:  # which both threads take from
            work(*piece)

    waiting = iter(pieces)
    if not BLAS_THREADS.is_single:
        take_pieces()
        return
    helping = _hand_over(take_pieces)
    try:
        take_pieces()
    finally:
        if not helping.cancel():
            helping.result()


def _hand_over(work: Work) -> Future[object]:
    return _helper(os.getpid()).submit(copy_context().run, work)  # the context has NumPy's error settings


@cache
def _helper(_process: int) -> ThreadPoolExecutor:
    """A forked process has no threads, and so needs its own."""
    return ThreadPoolExecutor(max_workers=1)
