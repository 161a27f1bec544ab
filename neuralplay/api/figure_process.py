"""Figures for the Python API are drawn in a process of their own.

Qt starts only once in a process, on one thread, and either with a screen or without. Started for a figure,
it would leave the caller unable to open a window, or to export from another thread.
"""

import atexit
import json
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.projects import nplay


class FigureProcess:
    """It starts at the first figure and stays, so that only that one waits for Qt to load."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()
        atexit.register(self._stop)

    def export(self, project: Project, name: str, path: Path, kind: str) -> None:
        with self._lock, TemporaryDirectory() as folder:
            process = self._started()
            project_path = Path(folder, "project")
            nplay.save(project, project_path)
            assert process.stdin and process.stdout
            try:
                print(json.dumps([str(project_path), name, str(path.resolve()), kind]), file=process.stdin, flush=True)
                answer = process.stdout.readline()
            except BaseException:  # after Ctrl-C, its answer would be taken for the next figure's
                self._stop()
                raise
        if not answer:
            raise RuntimeError("The process that draws figures has ended. It wrote the reason to standard error.")
        if problem := json.loads(answer):
            raise InputError(problem)

    def _started(self) -> subprocess.Popen[str]:
        if self._process is None or self._process.poll() is not None:
            self._stop()
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


def serve() -> None:
    """Read a request from each line, and answer with a line: what went wrong, if anything did."""
    from neuralplay.gui.app import export_figure

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's
    for line in sys.stdin:
        project_path, name, path, kind = json.loads(line)
        problem = ""
        try:
            export_figure(nplay.load(Path(project_path)), name, Path(path), kind)
        except InputError as error:
            problem = str(error)
        print(json.dumps(problem), flush=True)


FIGURE_PROCESS = FigureProcess()
