"""What must be measured in a process of its own: starting up, resting, and peak memory."""

import subprocess
import sys
import time

import numpy as np

# Each prints a line at its first painted frame.
ONE_PLOT = """
import os, PySide6.QtWidgets, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event); print(flush=True); os._exit(0)
app = pg.mkQApp(); plot = Plot(); plot.plot([1, 3, 2]); plot.show(); app.exec()
"""
OUR_WINDOW = """
import os, sys, time
from neuralplay import cli
from neuralplay.gui import workspace
from PySide6.QtCore import QTimer
display = workspace.Workspace.display
def rest(began=None):
    if began is None:
        return QTimer.singleShot(3000, lambda began=time.process_time(): rest(began))
    print((time.process_time() - began) / 3, resident("VmRSS"), flush=True); os._exit(0)
def first(self, frame):
    workspace.Workspace.display = display
    display(self, frame)
    QTimer.singleShot(0, lambda: (print(flush=True), QTimer.singleShot(2000, rest) if sys.argv[1:] else os._exit(0)))
workspace.Workspace.display = first
cli.main(["and"])
"""
RESIDENT = """
def resident(name):
    return next(int(line.split()[1]) / 1024 for line in open("/proc/self/status") if line.startswith(name))
"""
BARE_READ = "import pandas; pandas.read_csv(sys.argv[1])"
OUR_READ = "import neuralplay, warnings; warnings.simplefilter('ignore'); neuralplay.load(sys.argv[1])"


def seconds_to_first_line(code):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return time.perf_counter() - start


def idle():
    """The share of a core, and the resident megabytes, of a window at rest."""
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", RESIDENT + OUR_WINDOW, "rest"]).split()))


def reading(code, path):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", f"import sys\n{RESIDENT}\n{code}\nprint(resident('VmHWM'))", path]
    )
    return time.perf_counter() - start, float(peak)


def write_large_table(path):
    """60,000 rows of a label and 784 pixels, a fifth of them inked, as in MNIST."""
    rng = np.random.default_rng(0)
    texts = np.array([str(value) for value in range(256)], dtype=object)
    with path.open("w") as file:
        print("label", *(f"pixel{index}" for index in range(784)), sep=",", file=file)
        for _block in range(60):
            pixels = rng.integers(1, 256, (1000, 784)) * (rng.random((1000, 784)) < 0.2)
            file.writelines(
                ",".join(row) + "\n" for row in texts[np.column_stack([rng.integers(10, size=1000), pixels])].tolist()
            )
