"""Many picture files read at once, on several threads. One that cannot be read does not stop the rest."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from neuralplay.errors import InputError
from neuralplay.formats.files import problem_with, readable
from neuralplay.formats.pictures.decoding import without_warnings
from neuralplay.formats.progress import Progress
from neuralplay.text.translation import ngettext

T = TypeVar("T")

MOST_THREADS = 4  # each may hold a large picture
BATCH_BYTES = 2**18  # of files in one thread's job, so that a job is short and cancelling is quick
LARGEST_BATCH = 64
SMALL_FILE_BYTES = 4000  # for such files Python is the slow part, and threads would only wait for each other
MOST_NAMED = 5


def read_all(
    paths: Sequence[Path], read: Callable[[Path], T], progress: Progress, within: Path | None = None
) -> tuple[list[T | None], list[str]]:
    """What `read` gives for each file, or None; and what went wrong, with each file named from the folder `within`."""

    def attempt(path: Path) -> T | InputError:
        try:
            return read(path)
        except (OSError, InputError) as error:
            return InputError(problem_with(_name(path, within), error))

    usual_bytes = _usual_bytes(paths)
    size = min(max(BATCH_BYTES // usual_bytes, 1), LARGEST_BATCH)
    batches = [paths[first : first + size] for first in range(0, len(paths), size)]
    threads = 1 if usual_bytes < SMALL_FILE_BYTES else min(os.cpu_count() or 1, MOST_THREADS)
    results: list[T | InputError] = []
    with without_warnings():
        pool = ThreadPoolExecutor(threads)
        try:
            for batch in pool.map(lambda batch: [*map(attempt, batch)], batches):
                results += batch
                progress(len(results) / len(paths))
        finally:
            pool.shutdown(cancel_futures=True)
    problems = [str(result) for result in results if isinstance(result, InputError)]
    return [None if isinstance(result, InputError) else result for result in results], problems


def problem_notices(problems: Sequence[str]) -> list[str]:
    """A count, and the first few by name."""
    if not problems:
        return []
    message = ngettext("{count:,} picture could not be used.", "{count:,} pictures could not be used.", len(problems))
    return [message.format(count=len(problems)), *problems[:MOST_NAMED]]


def _usual_bytes(paths: Sequence[Path]) -> int:
    """The mean size of a few of the files."""
    some = paths[:: len(paths) // 20 + 1]
    total = sum(os.path.getsize(path) for path in some if os.path.isfile(path))  # noqa: PTH113, PTH202  (Path's may raise)
    return total // max(len(some), 1) + 1


def _name(path: Path, within: Path | None) -> str:
    return readable(path.relative_to(within).as_posix() if within else path)
