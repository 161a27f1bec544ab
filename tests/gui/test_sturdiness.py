import errno
import os
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QSplitterHandle,
    QTabBar,
    QWidget,
)
from shiboken6 import delete

from neuralplay.formats.projects import nplay
from neuralplay.gui.crash_handler import reporting_errors
from neuralplay.gui.panels.diagram import painting
from neuralplay.gui.storage import preferences


def test_a_monkey_breaks_nothing():
    run = subprocess.run(
        [sys.executable, "-m", "tests.gui.monkey", "250", "0"], capture_output=True, text=True, check=False
    )
    assert run.stdout.endswith("250 actions, 0 problems\n"), run.stdout + run.stderr


def test_a_full_disk_keeps_the_old_file_and_asks_before_quitting(launch, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    ui = launch()
    (folder := tmp_path / "과제 폴더").mkdir()
    ui.window.files.save_to(path := folder / "내 실험.nplay")
    saved = ui.params
    ui.type(ui.neuron.rows[0].box, "7")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ui.command("save")
        assert "“내 실험.nplay” could not be written: No space" in ui.message
        assert not ui.window.close()
    assert "lose it" in ui.window.findChild(QMessageBox).text()
    assert (nplay.load(path).network.params.tolist(), list(folder.iterdir())) == (saved, [path])


@pytest.mark.parametrize("damage", [b"", b"\xff\x00{", b'{"text_size": 7, "layout": "wide"}'])
def test_damaged_preferences_and_autosaves_are_survived(launch, damage):
    launch("xor").window.close()
    for path in preferences.home().rglob("*.*"):
        path.write_bytes(damage)
    ui = launch()
    assert ui.lesson.isVisible()  # as at a first launch
    assert len(list(preferences.home().rglob("*.damaged"))) == 1


@pytest.mark.qt_no_exception_capture
def test_an_unforeseen_error_keeps_the_work_and_is_told_once(launch, monkeypatch):
    ui = launch()
    ui.type(ui.neuron.rows[0].box, "7")
    with reporting_errors(ui.window), monkeypatch.context() as patch:
        patch.setattr(painting, "paint", lambda *_: 1 / 0)
        ui.click(ui.toolbar.step)
        ui.until(lambda: ui.window.findChild(QMessageBox))
        ui.settle()
    (box,) = ui.window.findChildren(QMessageBox)
    assert "ZeroDivisionError" in box.detailedText()
    (autosave,) = preferences.home().glob("autosave/*/work.nplay")
    assert nplay.load(autosave).now.initial_params[0] == 7


@pytest.mark.parametrize("source", ["circle", "digits"])
def test_every_control_has_a_name_and_a_tooltip_and_ignores_the_wheel(launch, source):
    ui = launch(source)
    project, playback = ui.session.project, ui.session.frame().pacing.speed
    for widget in ui.window.workspace.findChildren(QWidget):
        is_heading = isinstance(widget, QTabBar) and widget.count() == 1
        is_part = isinstance(widget, QScrollBar) or isinstance(widget.parent(), QComboBox)
        if (
            isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | QTabBar)
            and widget.isVisible()
            and not (is_part or is_heading)
        ):
            name = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
            assert name
            assert widget.toolTip() or isinstance(widget, QTabBar), name
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, name
            turn = QWheelEvent(
                QPointF(5, 5),
                QPointF(5, 5),
                QPoint(),
                QPoint(0, -120),
                Qt.MouseButton.NoButton,
                Qt.KeyboardModifier.NoModifier,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(widget, turn)
    ui.settle()
    assert (ui.session.project, ui.session.frame().pacing.speed, ui.loss.isVisible()) == (project, playback, True)


def test_the_keyboard_edits_the_diagram_probes_and_draws(launch):
    ui, shift = launch("threshold-and"), Qt.KeyboardModifier.ShiftModifier
    for key, modifier in (
        (Qt.Key.Key_Down, shift),
        (Qt.Key.Key_Down, shift),
        (Qt.Key.Key_Plus, Qt.KeyboardModifier.NoModifier),
    ):
        ui.key(key, ui.diagram.canvas, modifier)
    assert ui.params == [0.4, 0.5, -0.6]
    ui.key(Qt.Key.Key_Return, ui.output.plot)
    assert ui.session.view.probe == (0.5, 0.5)
    ui.click(ui.data.choices["drawn"])
    for _step in range(6):
        ui.key(Qt.Key.Key_Right, ui.output.plot, shift)
    assert len(ui.now.data.values) > 4
    ui.command("undo")
    assert len(ui.now.data.values) == 2


def test_language_theme_and_text_size_change_without_losing_work(launch):
    ui = launch("circle")
    ui.click(ui.toolbar.step)
    project = ui.session.project
    try:
        ui.entry("language", "한국어")
        ui.entry("theme", "어둡게")
        ui.command("larger")
        assert (ui.toolbar.play.text(), ui.session.project) == ("학습", project)
        assert ui.window.grab().toImage().pixelColor(3, 300).lightness() < 60
        ui.command("shortcuts")
        assert "닫기" in [button.text() for button in ui.window.findChildren(QAbstractButton)]  # one of Qt's own
    finally:
        ui.window.choose(language="en", theme="light", text_size=100)
        ui.settle()


def test_the_layout_is_remembered_and_can_be_reset(launch):
    ui = launch()
    width = ui.output.width()
    handle = next(
        each
        for each in ui.window.workspace.findChildren(QSplitterHandle)
        if each.isVisible() and each.height() > 600 and each.x() > 800
    )
    ui.drag(handle, QPointF(3, 100), QPointF(-40, 100))
    assert (wider := ui.output.width()) > width + 30
    ui.window.close()
    again = launch()
    assert again.output.width() == pytest.approx(wider, abs=3)
    again.command("layout")
    assert again.output.width() == pytest.approx(width, abs=3)


@pytest.mark.parametrize("source", ["circle", "digits"])
def test_no_english_is_left_in_the_korean_window(launch, source):
    ui = launch(source)
    ui.window.choose(language="ko")
    try:
        ui.settle()
        for name in "matrices", "gallery", "hidden", "errors", "table", "weights", "landscape", "gradients":
            ui.session.reveal(name)
            ui.settle()
        for name in "compare", "add_step", "mark", "shortcuts", "about":
            ui.command(name)
        texts = set()
        for each in ui.window.findChildren(QObject):
            texts |= {
                getattr(each, name)()
                for name in ("text", "toolTip", "accessibleName")
                if hasattr(each, name) and not isinstance(each, QLineEdit)
            }
        assert len(texts) > 200
        assert [
            text
            for text in texts
            if re.search("[A-Za-z]{3,} [a-z]{2,}", re.sub("<.*?>", "", text)) and not re.search("[가-힣]", text)
        ] == []
    finally:
        ui.window.choose(language="en")
        ui.settle()


def test_the_answer_for_a_widget_that_has_gone_is_dropped(launch):
    ui = launch("and")
    gone, present = QLabel(), QLabel()
    for asker in gone, present:
        ui.session.query(asker, lambda: "answer", asker.setText)
    delete(gone)
    ui.settle()
    assert present.text() == "answer"
