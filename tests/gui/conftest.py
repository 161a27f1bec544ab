import pytest

from neuralplay.experiment.presets import examples
from neuralplay.gui.app import application, event_loop_settings
from neuralplay.gui.main_window import MainWindow
from neuralplay.gui.storage.preferences import prefer
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    return application()


@pytest.fixture
def launch(qtbot, themed):
    """Opens a window on an example's name, a project, or the default."""
    windows = []

    prefer(welcomed=True)

    def open_window(source=None):
        project = examples()[source].project() if isinstance(source, str) else source
        windows.append(window := MainWindow(project))
        window.showNormal()
        window.resize(1366, 740)
        window.activateWindow()
        qtbot.waitActive(window)
        driver = Driver(qtbot, window)
        driver.settle()
        return driver

    with event_loop_settings():
        yield open_window
        for window in windows:
            window.close()
            window.deleteLater()
