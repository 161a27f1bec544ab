"""The entries of the Export menus."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from neuralplay.analysis.preflight import Advice
from neuralplay.errors import InputError
from neuralplay.formats.exports import export
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.worker import Worker
from neuralplay.gui.widgets.figures import Figure
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _

Entries = Iterator[tuple[str, Callable[[], object]]]  # each a text, and what choosing it does


def file_exports(window: QWidget, session: Session, worker: Worker) -> Entries:
    def write(kind: str, path: Path) -> None:
        if path.exists() and path.name == session.project.now.data.table.heading.source:
            message = _("“{name}” is the table that this network learns from. Choose another name.")
            session.show_error(InputError(message.format(name=path.name)))
            return
        worker.start(partial(export, session.project, path, kind), lambda _none: _announce(session, path))

    scripts = _("Python scripts (*.py)")
    tables = _("CSV tables (*.csv)")
    for kind, text, file_filter, suggested_name in (
        ("numpy", _("NumPy script…"), scripts, "network.py"),
        ("torch", _("PyTorch module…"), scripts, "network_torch.py"),
        ("onnx", _("ONNX model…"), _("ONNX models (*.onnx)"), "network.onnx"),
        ("csv", _("Loss history as CSV…"), tables, "loss.csv"),
        ("predictions", _("Predictions as CSV…"), tables, "predictions.csv"),
    ):
        chosen = partial(write, kind)
        yield text, partial(choose_file, window, _("Export"), [file_filter], chosen, Path(suggested_name), saving=True)


def picture_exports(window: QWidget, session: Session, worker: Worker, copying: bool) -> Entries:
    """One for each figure that is on show."""
    for panel in window.findChildren(Panel):
        if _figure_of(panel) is None:
            continue
        if copying:
            yield panel.title, partial(_with_figure, session, partial(_figure_of, panel), partial(_copy, session))
        else:
            yield (
                f"{panel.title}…",
                partial(save_picture, window, session, worker, partial(_figure_of, panel), panel.name),
            )


def save_picture(
    window: QWidget, session: Session, worker: Worker, find_figure: Callable[[], Figure | None], name: str
) -> None:
    def write(path: Path, figure: Figure) -> None:
        worker.start(figure.paint_for(path), lambda _none: _announce(session, path))

    def chosen(path: Path) -> None:
        _with_figure(session, find_figure, partial(write, path))

    kinds = [_("PNG pictures (*.png)"), _("SVG drawings (*.svg)"), _("PDF documents (*.pdf)")]
    choose_file(window, _("Save a picture"), kinds, chosen, Path(name), saving=True)


def _figure_of(panel: Panel) -> Figure | None:
    is_on_show = isValid(panel) and panel.isVisible() and not panel.is_blank
    return panel.figure(panel.frame) if is_on_show else None


def _with_figure(session: Session, find_figure: Callable[[], Figure | None], use: Callable[[Figure], None]) -> None:
    """It is found only now, since the project may have changed while a menu or a dialog was open."""
    try:
        figure = find_figure()
        if figure is None:
            raise InputError(_("That picture is no longer on show."))
        use(figure)
    except InputError as error:
        session.show_error(error)


def _copy(session: Session, figure: Figure) -> None:
    QGuiApplication.clipboard().setImage(figure.image())
    session.show_message(Advice(_("The picture is on the clipboard.")))


def _announce(session: Session, path: Path) -> None:
    session.show_message(Advice(_("“{name}” is written.").format(name=path.name)))
