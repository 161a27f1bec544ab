"""The real window, with its default panels."""

import sys
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from neuralplay.core.settings import Learning
from neuralplay.data.dataset import DataSettings
from neuralplay.data.features import FEATURES
from neuralplay.gui.app import application
from neuralplay.gui.diagram.canvas import DiagramCanvas
from neuralplay.gui.window import Window
from neuralplay.setups import NetworkSetup, Setup


def project_for(workload):
    inputs, *hidden, _outputs = workload.sizes
    return Setup(
        data=DataSettings("spiral", points=2 * workload.rows, features=tuple(FEATURES)[:inputs]),
        network=NetworkSetup(tuple(hidden), "tanh", "tanh"),
        learning=Learning(loss="squared", rate=0.03, batch=workload.batch),
    ).project()


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class Watched:
    """A window that notes the time of each frame that is painted with new weights."""

    def __init__(self, project):
        application()
        sys.setswitchinterval(0.0005)
        self.window = Window(project)
        self.session, self.times, self._params = self.window.session, [], None
        self._canvas = self.window.findChild(DiagramCanvas)
        self._paint, self._canvas.paintEvent = self._canvas.paintEvent, self._painted

    def __enter__(self):
        self.window.show()
        wait(0.4)
        return self

    def __exit__(self, *error):
        self.window.close()
        self.window.deleteLater()
        wait(0.05)

    def _painted(self, event):
        self._paint(event)
        if (params := self._canvas.frame.network.params) is not self._params:
            self._params = params
            self.times.append(time.perf_counter())

    def flat_out(self, seconds):
        """Frames a second, the 95th percentile of a frame in ms, and epochs a second."""
        self.session.pace.speed = None
        self.session.play()
        wait(0.3)
        self.times.clear()
        epoch, start = self.session.project.now.position.epoch, time.perf_counter()
        wait(seconds)
        elapsed, gaps = time.perf_counter() - start, 1000 * np.diff(self.times)
        return (
            len(self.times) / elapsed,
            np.percentile(gaps, 95),
            (self.session.project.now.position.epoch - epoch) / elapsed,
        )
