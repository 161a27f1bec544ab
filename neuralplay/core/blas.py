"""How many threads the library behind NumPy's matrix products (BLAS) may use.

Threads split a sum in different places, which changes its last digit. A run that is to be replayed
must therefore train with a number of threads that does not depend on how the program was started.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController


class BlasThreads:
    """The setting belongs to the whole process, so it is put back only when the last user has finished."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._controller: Any = None
        self._limit: Any = None

    @contextmanager
    def fixed_at(self, threads: int = 1) -> Iterator[None]:
        with self._lock:
            self._controller = self._controller or ThreadpoolController()
            if self._users == 0:
                self._limit = self._controller.limit(limits=threads, user_api="blas")
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._limit.restore_original_limits()


BLAS_THREADS = BlasThreads()
