"""For pictures, the output is a pad to draw on, with the network's answer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QToolButton

from neuralplay.analysis.saliency import saliency
from neuralplay.core.arrays import Array
from neuralplay.data.dataset import Dataset
from neuralplay.errors import InputError
from neuralplay.experiment.edits.drawings import add_drawing, is_drawn_set, start_drawings
from neuralplay.experiment.state import Node
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.panels.pad import incoming, words
from neuralplay.gui.panels.pad.bars import ClassBars, bars_figure
from neuralplay.gui.panels.pad.classes import ClassButtons
from neuralplay.gui.panels.pad.sheet import NO_SHEET, InkSheet, row_after, sheet_of
from neuralplay.gui.panels.pad.surface import PadPicture, Surface, as_shades
from neuralplay.gui.plotting import ink
from neuralplay.gui.plotting.pictures import picture_image
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, check, push, tool
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Aside, Readout
from neuralplay.text.translation import _

SIDE_WIDTH = 250  # of the controls, when they stand beside the pad
CONTROLS_HEIGHT = 100  # when they stand under it
HEIGHT_FOR_BARS = 420
SALIENCY_GAIN = 1.4  # so that a few large gradients do not leave all the others pale


class PadPanel(Panel):
    """The pad shows the probed picture. What is drawn on it becomes the probe."""

    name = "pad"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Output"))

    def build(self) -> None:
        self._gesture: object = None  # the drag that makes the last stroke
        self._last_row: int | None = None  # of the last of the data's pictures that was on show
        self._sheet = NO_SHEET  # until the first frame
        self.setAcceptDrops(True)

        self.answer = Readout(bold=True, fitted=True)
        self.origin = Aside(RIGHT)
        self.surface = Surface(self._draw, self._shift)
        self.pad = self.surface.pad
        self.confidence = Aside()
        self.arrows = self._arrow_buttons()
        self.classes = ClassButtons(self.session, self._add_to)
        self.clear = push(_("Clear and draw"), _("Wipe the pad, to draw again."), self._wipe)
        self.next = push(_("Next picture"), _("Show another picture from the data."), self._show_next)
        explanation = _("The gradient of the answer's score: how much a little more of each pixel would change it.")
        self.matter = check(_("Which pixels matter"), explanation, lambda on: self.session.set_view(shows_saliency=on))
        self.key = Aside()
        self.more = MenuButton(_("More"), _("Read a picture file, or draw examples of your own."), small=True)
        self.more.options.addAction(_("Read a picture file…"), self._choose_file)
        self.more.options.addAction(_("Paste a picture"), self._paste)
        self.more.options.addAction(_("Draw examples for classes of your own"), self._start_set)
        self.bars = ClassBars(self.frame)
        self.bars.hide()  # until there are classes, and room
        self.controls = {"saliency": [self.matter], "pad_menu": [self.more], "arrows": [*self.arrows.values()]}

        controls = column(
            row(self.confidence, *self.arrows.values(), spacing=0),
            self.classes,
            row(self.clear, self.next),
            row(self.matter, None, self.more, spacing=0),
            self.key,
            self.bars,
            spacing=4,
        )
        controls.setStretchFactor(self.bars, 100)
        controls.addStretch(1)  # for when there are no bars
        self._controls = holding(controls)
        self._body = column(self.surface, self._controls, spacing=2)
        self._body.setStretch(0, 1)
        column(row(self.answer, self.origin), self._body, spacing=4, parent=self)

    def _arrow_buttons(self) -> dict[str, QToolButton]:
        buttons = {}
        for arrow, explanation, right, down in [
            ("←", _("Shift the picture left."), -1, 0),
            ("↑", _("Shift the picture up."), 0, -1),
            ("↓", _("Shift the picture down."), 0, 1),
            ("→", _("Shift the picture right."), 1, 0),
        ]:
            button = tool(arrow, explanation, partial(self._shift, right, down), style="quiet")
            button.setAccessibleName(explanation)
            button.setAutoRepeat(True)
            button.setFixedSize(theme.px(20), theme.px(20))
            buttons[arrow] = button
        return buttons

    # What it shows

    def wanted(self, frame: Frame) -> bool:
        return frame.data.table.heading.picture > 0

    def display(self, frame: Frame) -> None:
        if self.changed("data", frame.data):
            self._take_data(frame)
        if frame.view.probe != self._sheet.probe:
            self._take_probe(frame, self._sheet.style)
        if self.changed("layout", self.size(), frame.data):
            self._arrange(frame.data)
        hovered = frame.view.hovered
        if hovered and hovered.layer == 0 and not frame.network.convolutions:
            self._show_weights(frame, hovered)
        else:
            self._show_picture(frame)
        self.bars.display(frame)

    def figure(self, frame: Frame) -> Figure:
        square = self.surface.beside if self.surface.has_two_squares else self.pad
        parts = [FigurePart.of(square)]
        if frame.data.table.classes:
            parts.append(bars_figure(frame, square.width()))
        return Figure(self.answer.text(), parts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _take_data(self, frame: Frame) -> None:
        """A drawing that is under way goes on, since the last one may only now have joined its set."""
        style = ink.style_of(frame.data)  # the sheet keeps it, so that a stroke is answered at once
        if not self._sheet.strokes or self._sheet.style != style:
            self._take_probe(frame, style)

    def _take_probe(self, frame: Frame, style: ink.InkStyle) -> None:
        self._sheet = sheet_of(np.array(frame.view.probe), frame.data, style)

    def _arrange(self, data: Dataset) -> None:
        room_beside = self.width() - theme.px(SIDE_WIDTH)
        is_wide = room_beside > max(self.height() - theme.px(CONTROLS_HEIGHT), theme.px(SIDE_WIDTH) / 2)
        if is_wide:
            self._body.setDirection(QBoxLayout.Direction.LeftToRight)
            self._body.setSpacing(12)
            self._controls.setFixedWidth(theme.px(SIDE_WIDTH))
        else:
            self._body.setDirection(QBoxLayout.Direction.TopToBottom)
            self._body.setSpacing(2)
            self._controls.setMaximumWidth(self.maximumWidth())
            self._controls.setMinimumWidth(0)
        is_large = is_wide and self.height() > theme.px(HEIGHT_FOR_BARS)
        self.bars.setVisible(is_large and bool(data.table.classes))
        self.classes.setVisible(is_drawn_set(data))
        if is_drawn_set(data):
            self.classes.show_set(data)

    def _show_weights(self, frame: Frame, node: Node) -> None:
        """The picture that a neuron of the first layer looks for."""
        weights = frame.matrices[0][node.neuron, :-1].reshape(frame.network.input_shape)
        self.surface.show_scene(PadPicture(shades=as_shades(weights)))
        self.forget("scene")  # so that the probe's is drawn again afterwards
        self.answer.setText(frame.now.title(node))
        self.origin.say("")

    def _show_picture(self, frame: Frame) -> None:
        sheet = self._sheet
        answer = words.answer_of(frame)
        name = words.name_of(answer, frame.data)
        self.matter.setChecked(frame.view.shows_saliency)
        wants_saliency = frame.view.shows_saliency and "saliency" not in frame.hidden_controls
        shows_saliency = wants_saliency and not sheet.is_blank
        if self.changed("scene", sheet, frame.network if shows_saliency else None):
            picture = picture_image(sheet.probe, frame.data)
            shades = _saliency_shades(frame, answer) if shows_saliency else None
            self.surface.show_scene(PadPicture(picture, shades, sheet.strokes, words.shift(sheet)))
            self.origin.say(*words.origin(sheet, frame.data))
            self.key.say(*words.saliency_key(frame.data))
        if sheet.is_blank:
            self.answer.setText(_("Draw, then add it to a class") if is_drawn_set(frame.data) else _("Draw on the pad"))
            self.confidence.say("")
        else:
            self.answer.setText(_("It sees {answer}").format(answer=name))
            self.confidence.say(*words.confidence(frame))
        self.key.setVisible(wants_saliency)

    # What the user does

    def _put(self, sheet: InkSheet) -> None:
        if self._sheet.row is not None:
            self._last_row = self._sheet.row
        self._sheet = sheet
        self.session.set_view(probe=sheet.probe)
        self.session.redraw()  # a stroke may have grown without changing a pixel

    def _draw(self, x: float, y: float) -> None:
        starts_stroke = self._gesture is not self.pad.gesture
        self._gesture = self.pad.gesture
        self._put(self._sheet.with_point(x, y, starts_stroke))

    def _shift(self, right: int, down: int) -> None:
        if not self._sheet.is_blank:
            self._put(self._sheet.moved(right, down))
        self.pad.setFocus()

    def _wipe(self) -> None:
        style = self._sheet.style
        self._put(InkSheet(style, style.blank))
        self.pad.setFocus()

    def _show_next(self) -> None:
        last_row = self._last_row if self._sheet.row is None else self._sheet.row
        data = self.frame.data
        next_row = row_after(last_row, data)
        self._put(InkSheet(self._sheet.style, data.values[next_row], row=next_row))

    def _start_set(self) -> None:
        self.session.restart(start_drawings)

    def _add_to(self, label: int) -> None:
        self.session.edit_then(partial(add_drawing, pixels=self._sheet.probe, label=label), self._wipe)

    # Pictures from outside

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Anything else is left to the window."""
        event.setAccepted(incoming.picture_in(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if (source := incoming.picture_in(event.mimeData())) is not None:
            self._read(source)
            event.acceptProposedAction()

    def event(self, event: QEvent) -> bool:
        action = self._own_action(event) if isinstance(event, QKeyEvent) else None
        if action is None:
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            action()
        event.accept()  # so that it is no shortcut of the window's
        return True

    def _own_action(self, event: QKeyEvent) -> Callable[[], None] | None:
        """Paste is the pad's while the clipboard holds a picture, and Undo is while the pad has strokes."""
        if event.matches(QKeySequence.StandardKey.Paste) and incoming.copied_picture() is not None:
            return self._paste
        if event.matches(QKeySequence.StandardKey.Undo) and self._sheet.strokes:
            return lambda: self._put(self._sheet.without_last_stroke())
        return None

    def _paste(self) -> None:
        source = incoming.copied_picture()
        if source is None:
            self.session.show_error(InputError(_("First copy a picture, or its file.")))
        else:
            self._read(source)

    def _choose_file(self) -> None:
        patterns = " ".join(f"*{ending}" for ending in incoming.ENDINGS)
        choose_file(self, _("Open"), [f"{_('Pictures')} ({patterns})"], self._read)

    def _read(self, source: Path | QImage) -> None:
        data = self.frame.data
        style = self._sheet.style
        name = source.name if isinstance(source, Path) else _("pasted picture")

        def show(picture: Array) -> None:
            if self.frame.data.table is data.table:
                self._put(InkSheet(style, picture, file_name=name))

        self.session.query(self, partial(incoming.read, source, data), show)


def _saliency_shades(frame: Frame, answer: float) -> Array:
    x = frame.data.encode(np.array([frame.view.probe]))[0]
    gradient = saliency(frame.network, x, int(answer) if frame.data.table.classes else None)
    return np.clip(SALIENCY_GAIN * as_shades(gradient.reshape(frame.network.input_shape)), -1, 1)
